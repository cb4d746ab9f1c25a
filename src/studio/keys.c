#include "studio/keys.h"

#include "field/map.h"
#include "story/function_name.h"

static void add_places(const Program *program, const Asset *asset, Map *keys) {
    FieldMap map = {0};
    if (field_map_read(&map, field_map_attachment(program, str_from(asset->path)))) {
        LIST_EACH (place, map.places) map_put(keys, hash_bytes(place->name), 1);
    }
    field_map_free(&map);
}

static bool takes_label(const Function *callee) {
    if (!callee->is_std) return false;
    const char *name = function_short_name(callee);
    return !strcmp(name, "lip_sync") || !strcmp(name, "anim_start") || !strcmp(name, "anim");
}

/* A label is the last string among its call's arguments. */
static void add_labels(const Program *program, const Function *function, Map *keys) {
    Str latest = {0};
    uint32_t holder = 0;
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        Instruction in = function->code[pc];
        if (in.op == OP_CONSTANT && value_is(program->constants.items[in.x], OBJECT_STRING)) {
            latest = value_str(program->constants.items[in.x]);
            holder = in.a;
        } else if (in.op == OP_CALL) {
            if (latest.size && holder >= in.a && takes_label(program->functions.items[in.x]))
                map_put(keys, hash_bytes(latest), 1);
            latest.size = 0;
        }
    }
}

void find_asset_keys(const Program *program, Map *keys) {
    LIST_EACH (asset, program->assets) {
        if (asset->kind == ASSET_MAP) add_places(program, asset, keys);
    }
    LIST_EACH (function, program->functions) {
        if ((*function)->kind == KIND_CONST) add_labels(program, *function, keys);
    }
}
