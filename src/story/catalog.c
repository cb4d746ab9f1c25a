#include "story/catalog.h"

const char *const CATALOG_KIND_NAMES[CATALOG_KIND_COUNT] = {"line", "history", "arm",  "name", "ui",
                                                            "step", "choice",  "draw", "call"};

uint32_t catalog_line_id(const Catalog *catalog, Value text) {
    uint32_t line = value_is_int(text) ? 0 : value_object(text)->line;
    return line <= catalog->vm->program.lines.count ? line : 0;
}

uint64_t catalog_fingerprint(CatalogKind kind, Str speaker, Str source) {
    uint64_t hash = hash_mix(MAX(kind, CATALOG_UI), hash_bytes(source));
    return speaker.size ? hash_mix(hash, hash_bytes(speaker)) : hash;
}

bool choice_is_numbered(Value choice) {
    Str id = value_str(value_field(choice, 0));
    const char *dot = strrchr(id.data, '.');
    uint64_t number;
    return str_to_unsigned(str_from(dot ? dot + 1 : id.data), &number);
}

void catalog_destroy(Catalog *catalog) {
    if (!catalog) return;
    LIST_FREE(catalog->entries);
    LIST_FREE(catalog->scenes);
    LIST_FREE(catalog->blanks);
    LIST_FREE(catalog->prompts);
    LIST_FREE(catalog->results);
    map_free(&catalog->by_name);
    map_free(&catalog->by_call);
    map_free(&catalog->by_id);
    map_free(&catalog->by_scene_name);
    arena_destroy(&catalog->arena);
    memory_free(catalog);
}

static const CatalogEntry *entry_at(const Catalog *catalog, uint64_t number) {
    return number ? &catalog->entries.items[number - 1] : NULL;
}

const CatalogEntry *catalog_line(const Catalog *catalog, uint32_t line) {
    return line <= catalog->vm->program.lines.count ? entry_at(catalog, catalog->by_line[line])
                                                    : NULL;
}

const CatalogEntry *catalog_text(const Catalog *catalog, Value text) {
    if (catalog_line_id(catalog, text))
        return catalog_line(catalog, catalog_line_id(catalog, text));
    return value_is(text, OBJECT_STRING) ? catalog_name(catalog, value_str(text)) : NULL;
}

const CatalogEntry *catalog_name(const Catalog *catalog, Str words) {
    return entry_at(catalog, map_get(&catalog->by_name, hash_bytes(words)));
}

const CatalogEntry *catalog_site(const Catalog *catalog, uint32_t site) {
    return site < catalog->vm->program.sites.count ? entry_at(catalog, catalog->by_site[site])
                                                   : NULL;
}

const CatalogEntry *catalog_frame(const Catalog *catalog, const Frame *frame) {
    if (frame->pc->op == OP_STEP || frame->pc->op == OP_DRAW)
        return catalog_site(catalog, (uint32_t)frame->pc->x);
    uint32_t pc = (uint32_t)(frame->pc - frame->function->code);
    return entry_at(catalog, map_get(&catalog->by_call, map_pair(frame->function->index, pc)));
}

const CatalogScene *catalog_scene(const Catalog *catalog, Str name) {
    uint64_t number = map_get(&catalog->by_scene_name, hash_bytes(name));
    return number ? &catalog->scenes.items[number - 1] : NULL;
}

const CatalogEntry *catalog_find(Catalog *catalog, StableId id) {
    if (!catalog->by_id.count) {
        for (uint32_t i = catalog->entries.count; i-- > 0;)
            map_put(&catalog->by_id, catalog->entries.items[i].id, i + 1);
    }
    return id ? entry_at(catalog, map_get(&catalog->by_id, id)) : NULL;
}

/* Douglas Crockford's base 32, which leaves out the letters that are mistaken for digits. */
static const char ID_DIGITS[] = "0123456789abcdefghjkmnpqrstvwxyz";

void stable_id_format(StableId id, char text[STABLE_ID_LENGTH + 1]) {
    text[0] = 't';
    for (int i = STABLE_ID_LENGTH - 1; i > 0; i--, id >>= 5) text[i] = ID_DIGITS[id & 31];
    text[STABLE_ID_LENGTH] = '\0';
}

StableId stable_id_parse(Str text) {
    if (text.size != STABLE_ID_LENGTH || (text.data[0] | 0x20) != 't') return 0;
    StableId id = 0;
    for (size_t i = 1; i < text.size; i++) {
        char c = text.data[i];
        const char *digit = c ? strchr(ID_DIGITS, c >= 'A' ? c | 0x20 : c) : NULL;
        if (!digit) return 0;
        id = id << 5 | (StableId)(digit - ID_DIGITS);
    }
    return id;
}
