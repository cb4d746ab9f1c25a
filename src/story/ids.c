/* The file is lines of text. `[path::Scene]` begins a scene, and each entry after it is its id,
 * kind, speaker and words, between tabs. Those under `[retired path::Scene]` are gone, and are kept
 * so that their ids are never given again. No line depends on a count or on its position, so any
 * merge of two such files is one too. */
#include "story/ids.h"

#include "base/fields.h"
#include "base/file.h"
#include "base/unicode.h"
#include "base/wire.h"
#include "story/align.h"

#define HEADING "butai-ids "
#define RETIRED "retired "
#define ATTACHMENT "ids"
enum { IDS_VERSION = 1, IDS_SIZE_LIMIT = 256 << 20, ID_BITS = 5 * (STABLE_ID_LENGTH - 1) };

typedef struct {
    Buffer text;
    OldEntries entries, retired;
    Map taken; /* Every id, old or new. */
    Arena arena;
} IdsFile;

static void free_file(IdsFile *file) {
    buffer_free(&file->text);
    LIST_FREE(file->entries);
    LIST_FREE(file->retired);
    map_free(&file->taken);
    arena_destroy(&file->arena);
}

static const char PLAIN[] = "\\\t\n\r ", ESCAPED[] = "\\tnrs";

/* Editors strip spaces from the ends of lines, so a last one is escaped too. */
static void add_escaped(Buffer *out, Str text) {
    for (size_t i = 0; i < text.size; i++) {
        const char *special = memchr(PLAIN, text.data[i], sizeof PLAIN - (i + 1 < text.size) - 1);
        if (special) buffer_add_char(out, '\\');
        buffer_add_char(out, special ? ESCAPED[special - PLAIN] : text.data[i]);
    }
}

static Str unescape(Arena *arena, Str text) {
    if (!memchr(text.data, '\\', text.size)) return text;
    char *plain = arena_alloc(arena, text.size);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *special = text.data[i] == '\\' && i + 1 < text.size
                                  ? memchr(ESCAPED, text.data[i + 1], sizeof ESCAPED - 1)
                                  : NULL;
        plain[size++] = special ? PLAIN[special - ESCAPED] : text.data[i];
        i += special != NULL;
    }
    return (Str){plain, size};
}

/* With the marks of a merge that was left unresolved: both sides of it are read. */
static bool is_remark(Str line) {
    return !line.size || strchr("#<=>|", line.data[0]);
}

static bool read_entry(IdsFile *file, Str line, OldEntry entry) {
    entry.id = stable_id_parse(str_take_field(&line, '\t'));
    Str kind = str_take_field(&line, '\t');
    while (entry.kind < CATALOG_KIND_COUNT && !str_is(kind, CATALOG_KIND_NAMES[entry.kind]))
        entry.kind++;
    if (!entry.id || entry.kind == CATALOG_KIND_COUNT) return false;
    entry.speaker = unescape(&file->arena, str_take_field(&line, '\t'));
    entry.source = unescape(&file->arena, line);
    entry.fingerprint = catalog_fingerprint(entry.kind, entry.speaker, entry.source);
    if (entry.is_retired)
        LIST_PUSH(file->retired, entry);
    else
        LIST_PUSH(file->entries, entry);
    return true;
}

static const char *read_lines(IdsFile *file, Arena *arena) {
    OldEntry section = {.scene = str_from("")};
    Str rest = buffer_str(&file->text);
    for (uint32_t number = 1; rest.size; number++) {
        Str line = str_trim_end(str_take_field(&rest, '\n'));
        if (is_remark(line)) continue;
        const char *problem = NULL;
        uint64_t version;
        if (line.data[0] == '[' && str_ends_with(line, "]")) {
            section.is_retired = str_starts_with(line, "[" RETIRED);
            size_t skipped = section.is_retired ? sizeof RETIRED : 1;
            section.scene = (Str){line.data + skipped, line.size - skipped - 1};
        } else if (str_starts_with(line, HEADING)) {
            str_take_field(&line, ' ');
            if (!str_to_unsigned(line, &version) || version > IDS_VERSION)
                problem = "it was written by a newer Butai";
        } else if (!read_entry(file, line, section)) {
            problem = "this is not an id, a kind, a speaker and words, between tabs";
        }
        if (problem) return str_format(arena, IDS_FILE_NAME ":%u: %s", number, problem);
    }
    return NULL;
}

static const char *read_file(IdsFile *file, const char *path, Arena *arena) {
    if (!path || file_kind(path) == FILE_MISSING) return NULL;
    Buffer bytes = {0};
    const char *failure = file_read(path, IDS_SIZE_LIMIT, &bytes);
    if (!failure && !unicode_decode(buffer_str(&bytes), NULL, &file->text))
        failure = "it is not UTF-8 text";
    buffer_free(&bytes);
    if (failure) return str_format(arena, "cannot read " IDS_FILE_NAME ": %s", failure);
    failure = read_lines(file, arena);
    LIST_EACH (entry, file->retired) LIST_PUSH(file->entries, *entry);
    return failure;
}

/* `tries` remembers how far each seed has got, for a scene that repeats one line many times. */
static StableId make_id(const Catalog *catalog, const CatalogEntry *entry, Map *taken, Map *tries) {
    Str scene = path_last_segment(str_from(catalog->scenes.items[entry->scene].name));
    uint64_t seed =
        hash_mix(entry->fingerprint, entry->kind == CATALOG_NAME ? 0 : hash_bytes(scene));
    for (uint64_t count = map_get(tries, seed);; count++) {
        StableId id = hash_mix(seed, count) >> (64 - ID_BITS);
        if (!id || map_get(taken, id)) continue;
        if (count) map_put(tries, seed, count);
        map_put(taken, id, 1);
        return id;
    }
}

static void make_missing_ids(Catalog *catalog, Map *taken) {
    Map tries = {0};
    LIST_EACH (entry, catalog->entries) {
        if (!entry->id) entry->id = make_id(catalog, entry, taken, &tries);
    }
    map_free(&tries);
}

static void assign_from(Catalog *catalog, IdsFile *file) {
    uint32_t *old_of = align_entries(catalog, &file->entries);
    for (uint32_t i = 0; i < catalog->entries.count; i++) {
        CatalogEntry *entry = &catalog->entries.items[i];
        entry->id = file->entries.count && old_of[i] ? file->entries.items[old_of[i] - 1].id : 0;
        /* A merge can leave one id on two lines. */
        if (map_get(&file->taken, entry->id)) entry->id = 0;
        entry->is_recorded = entry->id != 0;
        if (entry->id) map_put(&file->taken, entry->id, 1);
    }
    LIST_EACH (entry, file->entries) map_put(&file->taken, entry->id, 1);
    make_missing_ids(catalog, &file->taken);
    memory_free(old_of);
}

/* A built game orders its scenes in its own way, so entries go by the numbers that lead to them. */
static void each_reachable(Catalog *catalog, void (*visit)(void *, CatalogEntry *), void *context) {
    const Program *program = &catalog->vm->program;
    for (uint32_t line = 1; line <= program->lines.count; line++)
        visit(context, (CatalogEntry *)catalog_line(catalog, line));
    for (uint32_t site = 0; site < program->sites.count; site++) {
        const CatalogEntry *entry = catalog_site(catalog, site);
        visit(context, (CatalogEntry *)entry);
        visit(context, entry ? (CatalogEntry *)catalog_name(catalog, entry->speaker) : NULL);
    }
    LIST_EACH (function, program->functions) {
        for (uint32_t pc = 0; (*function)->kind == KIND_SCENE && pc < (*function)->code_size;
             pc++) {
            Frame frame = {*function, (*function)->code + pc, 0};
            if (frame.pc->op == OP_CALL || frame.pc->op == OP_CALL_VALUE)
                visit(context, (CatalogEntry *)catalog_frame(catalog, &frame));
        }
    }
}

static void write_id(void *out, CatalogEntry *entry) {
    wire_add_number(out, entry ? entry->id << 1 | entry->is_recorded : 0);
}

static void read_id(void *wire, CatalogEntry *entry) {
    uint64_t number = wire_number(wire, ((uint64_t)2 << ID_BITS) - 1);
    if (!entry || number < 2) return;
    entry->id = number >> 1;
    entry->is_recorded = number & 1;
}

void ids_attach(Runtime *runtime) {
    Buffer bytes = {0};
    wire_add_number(&bytes, IDS_VERSION);
    wire_add_word(&bytes, runtime_build_hash(runtime));
    each_reachable(runtime_identify(runtime), write_id, &bytes);
    program_attach(&runtime->vm->program, ATTACHMENT, buffer_str(&bytes));
    buffer_free(&bytes);
}

static void assign_from_attachment(Runtime *runtime, Wire wire) {
    Catalog *catalog = runtime->catalog;
    wire_number(&wire, IDS_VERSION);
    runtime->build_hash = wire_word(&wire);
    each_reachable(catalog, read_id, &wire);
    Map taken = {0};
    make_missing_ids(catalog, &taken);
    map_free(&taken);
}

static void identify(Runtime *runtime, IdsFile *file) {
    Catalog *catalog = runtime_catalog(runtime);
    catalog->is_identified = true;
    catalog->problem = read_file(file, runtime->ids_path, &catalog->arena);
    assign_from(catalog, file);
    map_free(&catalog->by_id);
}

void ids_assign(Runtime *runtime) {
    Str attached = program_attachment(&runtime->vm->program, ATTACHMENT);
    IdsFile file = {0};
    if (attached.data)
        assign_from_attachment(runtime, (Wire){.rest = attached});
    else
        identify(runtime, &file);
    runtime->catalog->is_identified = true;
    free_file(&file);
}

static void write_entry(Buffer *out, OldEntry entry, OldEntry *previous) {
    if (!previous->id || entry.is_retired != previous->is_retired ||
        !str_equal(entry.scene, previous->scene))
        buffer_format(out, "\n[%s%.*s]\n", entry.is_retired ? RETIRED : "", STR_ARG(entry.scene));
    char id[STABLE_ID_LENGTH + 1];
    stable_id_format(entry.id, id);
    buffer_format(out, "%s\t%s\t", id, CATALOG_KIND_NAMES[entry.kind]);
    add_escaped(out, entry.speaker);
    buffer_add_char(out, '\t');
    add_escaped(out, entry.source);
    buffer_truncate(out, str_trim_end(buffer_str(out)).size);
    buffer_add_char(out, '\n');
    *previous = entry;
}

/* A scene's retired entries stay beside it, so two branches seldom touch the same lines. */
static void write_retired(Buffer *out, IdsFile *file, const IndexList *indices,
                          OldEntry *previous) {
    LIST_EACH (index, *indices) {
        OldEntry entry = file->entries.items[*index];
        entry.is_retired = true;
        write_entry(out, entry, previous);
    }
}

static void write_file(const Catalog *catalog, IdsFile *file, Buffer *out) {
    buffer_format(out,
                  HEADING "%d\n# The ids that saves, translations and voices go by. Butai writes "
                          "this file: commit it.\n# In a merge, keep the lines of both sides.\n",
                  IDS_VERSION);
    Map in_use = {0};
    LIST_EACH (entry, catalog->entries) map_put(&in_use, entry->id, 1);
    IndexList *retired = ARENA_ARRAY(&file->arena, IndexList, catalog->scenes.count + 1);
    for (uint32_t i = 0; i < file->entries.count; i++) {
        const OldEntry *entry = &file->entries.items[i];
        if (map_get(&in_use, entry->id)) continue;
        map_put(&in_use, entry->id, 1);
        const CatalogScene *scene = catalog_scene(catalog, entry->scene);
        LIST_ADD(&file->arena,
                 retired[scene ? scene - catalog->scenes.items : catalog->scenes.count], i);
    }
    OldEntry previous = {0};
    for (uint32_t s = 0; s < catalog->scenes.count; s++) {
        const CatalogScene *scene = &catalog->scenes.items[s];
        for (uint32_t i = scene->first; i < scene->first + scene->count; i++) {
            const CatalogEntry *entry = &catalog->entries.items[i];
            if (entry->is_std) continue;
            write_entry(out,
                        (OldEntry){.id = entry->id,
                                   .kind = entry->kind,
                                   .scene = str_from(scene->name),
                                   .speaker = entry->speaker,
                                   .source = entry->source},
                        &previous);
        }
        write_retired(out, file, &retired[s], &previous);
    }
    write_retired(out, file, &retired[catalog->scenes.count], &previous);
    map_free(&in_use);
}

const char *ids_update(Runtime *runtime) {
    if (!runtime->ids_path) return "a built game has no " IDS_FILE_NAME;
    IdsFile file = {0};
    identify(runtime, &file);
    Catalog *catalog = runtime->catalog;
    const char *failure = catalog->problem;
    Buffer text = {0};
    if (!failure) write_file(catalog, &file, &text);
    if (!failure && !str_equal(buffer_str(&text), buffer_str(&file.text))) {
        failure = file_replace(runtime->ids_path, buffer_str(&text));
        if (failure)
            failure = str_format(&catalog->arena, "cannot write " IDS_FILE_NAME ": %s", failure);
    }
    LIST_EACH (entry, catalog->entries) entry->is_recorded |= !failure && !entry->is_std;
    buffer_free(&text);
    free_file(&file);
    return failure;
}
