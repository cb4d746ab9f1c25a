/* What tells one build of a game from another, as far as a snapshot is concerned. It leaves out
 * source positions and the numbers of builtins, which a pack does not keep. */
#include "story/runtime.h"

static uint64_t mix_name(uint64_t hash, const char *name) {
    return hash_mix(hash, hash_bytes(str_from(name)));
}

/* A snapshot holds variants by number, so renaming or reordering them makes another build. */
static uint64_t mix_shape(uint64_t hash, const Shape *shape, Map *met) {
    if (!shape || map_get(met, (uintptr_t)shape)) return hash;
    map_put(met, (uintptr_t)shape, 1);
    hash = hash_mix(hash_mix(hash, (uint64_t)shape->low), (uint64_t)shape->high);
    for (uint32_t v = 0; v < shape->variant_count; v++) {
        const ShapeVariant *variant = &shape->variants[v];
        hash = mix_name(hash, variant->name);
        for (uint32_t f = 0; f < variant->field_count; f++) {
            const ShapeField *field = &variant->fields[f];
            hash = mix_shape(mix_name(hash, field->name ? field->name : ""), field->shape, met);
        }
    }
    return mix_shape(hash, shape->element, met);
}

static uint64_t mix_function(uint64_t hash, const Vm *vm, const Function *function) {
    hash = mix_name(hash, function->name);
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        Instruction in = function->code[pc];
        hash = hash_mix(hash, map_pair((uint32_t)in.a << 16 | in.rep << 8 | in.op, in.number));
        hash = in.op == OP_NATIVE ? mix_name(hash, vm->natives.items[in.x].name)
                                  : hash_mix(hash, (uint32_t)in.x);
    }
    return hash;
}

uint64_t runtime_build_hash(Runtime *runtime) {
    if (runtime->build_hash) return runtime->build_hash;
    const Program *program = &runtime->vm->program;
    uint64_t hash = 0;
    Map met = {0};
    LIST_EACH (function, program->functions) hash = mix_function(hash, runtime->vm, *function);
    LIST_EACH (constant, program->constants) hash = hash_mix(hash, value_hash(*constant));
    LIST_EACH (global, program->globals)
        hash = mix_shape(mix_name(hash, global->name), global->shape, &met);
    LIST_EACH (site, program->sites) {
        if (site->kind != SITE_SAY) hash = mix_shape(hash, site->answer, &met);
    }
    map_free(&met);
    return runtime->build_hash = hash | 1;
}
