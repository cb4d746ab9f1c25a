#include "lang/manifest/manifest.h"

#include "base/file.h"
#include "base/unicode.h"
#include "lang/manifest/language_tag.h"
#include "lang/manifest/semver.h"
#include "lang/manifest/toml.h"

enum { NUMBER_LIMIT = 100000000 };

typedef enum {
    KEY_NAME,
    KEY_VERSION,
    KEY_LANGUAGE, /* These three are required. */
    KEY_ENTRY,
    KEY_SCRIPT_LANGUAGE,
    KEY_ASSETS,
    KEY_SYSTEM_FONTS,
    KEY_ENCODING,
    KEY_OUT_DIR,
    KEY_TARGETS,
    KEY_RUNTIMES,
    KEY_STATE_CAP,
    KEY_SCREEN_CAP,
    KEY_RECURSION_DEPTH,
    KEY_KEYFRAME_CHECK,
    KEY_SATURATION_CHECK,
    KEY_COUNT,
} Key;

static const struct {
    const char *table, *name;
    TomlKind kind;
    const char *example; /* For a list, also its only valid element. */
} KEYS[KEY_COUNT] = {
    {"project", "name", TOML_STRING, "\"my-game\""},
    {"project", "version", TOML_STRING, "\"0.1.0\""},
    {"toolchain", "kagari", TOML_STRING, "\"0.1\""},
    {"project", "entry", TOML_STRING, "\"src/main.kix\""},
    {"project", "language", TOML_STRING, "\"ja\""},
    {"assets", "dir", TOML_STRING, "\"assets\""},
    {"assets", "system-fonts", TOML_BOOL, "true"},
    {"assets", "encoding", TOML_STRING, "\"CP932\""},
    {"build", "out-dir", TOML_STRING, "\"target\""},
    {"build", "targets", TOML_ARRAY, "[\"v0\"]"},
    {"build", "runtime-compatibility", TOML_ARRAY, "[\"native_v0\"]"},
    {"build", "state-cap", TOML_INTEGER, "200000"},
    {"build", "screen-cap", TOML_INTEGER, "64"},
    {"build", "recursion-depth", TOML_INTEGER, "2048"},
    {"build", "keyframe-check", TOML_BOOL, "true"},
    {"build", "saturation-check", TOML_BOOL, "true"},
};

typedef struct {
    Project *project;
    Source *source;
    Diagnostics *diags;
    bool seen[KEY_COUNT];
    bool malformed;
} Reader;

static bool is_table(const char *name) {
    for (int key = 0; key < KEY_COUNT; key++) {
        if (strcmp(KEYS[key].table, name) == 0) return true;
    }
    return false;
}

static void report_unknown(Reader *reader, const TomlEntry *entry) {
    Span span = source_span_at(reader->source, entry->key_line, entry->key_column);
    span.end = MIN(span.end, span.start + (uint32_t)strlen(entry->key));
    if (!*entry->table && is_table(entry->key)) {
        diag_report(reader->diags, E1033, span, "`%s` must be a table: `[%s]`", entry->key,
                    entry->key);
        return;
    }
    Diagnostic *diag = diag_report(reader->diags, E1033, span, "unknown %s `%s`",
                                   entry->kind == TOML_TABLE ? "table" : "key", entry->key);
    NearMiss search = {.word = str_from(entry->key)};
    for (int key = 0; key < KEY_COUNT; key++) {
        if (str_is(search.word, KEYS[key].name))
            diag_help(diag, "it belongs under `[%s]`", KEYS[key].table);
        if (!*entry->table) near_miss_offer(&search, str_from(KEYS[key].table));
        if (strcmp(entry->table, KEYS[key].table) == 0)
            near_miss_offer(&search, str_from(KEYS[key].name));
    }
    diag_near_miss(diag, span, &search);
}

static const char *take_path(Arena *arena, const char *text, const char **path) {
    if (!*text || path_is_absolute(str_from(text)))
        return "must be a path relative to the manifest";
    char *copy = str_copy(arena, str_from(text));
    for (char *c = copy; (c = strchr(c, '\\')) != NULL;) *c = '/';
    const char *normal = path_normalize(arena, str_from(copy));
    *path = normal ? normal : copy;
    return NULL;
}

static const char *take_number(int64_t number, uint32_t *setting) {
    *setting = (uint32_t)number;
    return number >= 1 && number <= NUMBER_LIMIT ? NULL : "must be from 1 to 100,000,000";
}

/* Returns what is wrong with the value, if anything. */
static const char *take_value(Project *project, Key key, const TomlEntry *entry) {
    Arena *arena = &project->arena;
    const char *unused;
    switch (key) {
    case KEY_NAME:
        project->name = str_copy(arena, str_from(entry->text));
        return entry->text[strspn(entry->text, " ")] ? NULL : "must not be empty";
    case KEY_VERSION:
        return semver_is_valid(entry->text) ? NULL : "must be a version of three numbers";
    case KEY_LANGUAGE: {
        SemverMatch match = semver_match(entry->text, LANGUAGE_VERSION);
        return match == SEMVER_MET     ? NULL
               : match == SEMVER_UNMET ? "excludes Kagari " LANGUAGE_VERSION
                                         ", the version that Butai implements"
                                       : "must be a version requirement";
    }
    case KEY_ENTRY:
        if (path_has_extension(entry->text, ".kis") || path_has_extension(entry->text, ".kix") ||
            path_has_extension(entry->text, ".play")) {
            return take_path(arena, entry->text, &project->entry);
        }
        return "must name a `.kis`, `.kix` or `.play` file";
    case KEY_SCRIPT_LANGUAGE:
        project->language = language_tag(arena, str_from(entry->text));
        return project->language ? NULL : "must be a language's tag";
    case KEY_ASSETS: return take_path(arena, entry->text, &project->assets);
    case KEY_OUT_DIR: return take_path(arena, entry->text, &unused);
    case KEY_ENCODING:
        project->encoding = str_copy(arena, str_from(entry->text));
        return unicode_knows_encoding(entry->text) ? NULL : "names no known encoding";
    case KEY_SYSTEM_FONTS: project->system_fonts = entry->number; return NULL;
    case KEY_KEYFRAME_CHECK: project->keyframe_check = entry->number; return NULL;
    case KEY_SATURATION_CHECK: project->saturation_check = entry->number; return NULL;
    case KEY_STATE_CAP: return take_number(entry->number, &project->state_cap);
    case KEY_SCREEN_CAP: return take_number(entry->number, &project->screen_cap);
    case KEY_RECURSION_DEPTH: return take_number(entry->number, &project->recursion_depth);
    default: return entry->number ? NULL : "must not be empty";
    }
}

static void read_key(Reader *reader, Key key, const TomlEntry *entry) {
    Project *project = reader->project;
    Span span = source_span_at(reader->source, entry->line, entry->column);
    const char *problem;
    if (entry->kind == TOML_STRING && strlen(entry->text) != (size_t)entry->number) {
        problem = "contains a NUL character";
    } else if (entry->is_element) {
        bool known =
            entry->kind == TOML_STRING &&
            strcmp(KEYS[key].example, str_format(&project->arena, "[\"%s\"]", entry->text)) == 0;
        problem =
            known || KEYS[key].kind != TOML_ARRAY ? NULL : "has a value that is not supported";
    } else {
        problem = entry->kind == KEYS[key].kind ? take_value(project, key, entry)
                                                : "has a value of the wrong type";
    }
    reader->seen[key] = true;
    if (key == KEY_ENTRY) project->entry_span = span;
    if (!problem) return;
    diag_help(
        diag_report(reader->diags, E1033, span, "`%s.%s` %s", entry->table, entry->key, problem),
        "for example: `%s = %s`", entry->key, KEYS[key].example);
}

static void read_entry(void *context, const TomlEntry *entry) {
    Reader *reader = context;
    if (entry->kind == TOML_MALFORMED) {
        reader->malformed = true;
        diag_report(reader->diags, E1033,
                    source_span_at(reader->source, entry->line, entry->column), "%s", entry->text);
        return;
    }
    /* The keys of an unknown table are not worth a report each. */
    if (*entry->table ? !is_table(entry->table) : entry->kind == TOML_TABLE && is_table(entry->key))
        return;
    for (int key = 0; key < KEY_COUNT; key++) {
        if (strcmp(KEYS[key].table, entry->table) != 0 || strcmp(KEYS[key].name, entry->key) != 0)
            continue;
        read_key(reader, (Key)key, entry);
        return;
    }
    report_unknown(reader, entry);
}

bool manifest_apply(Project *project, Source *manifest, Diagnostics *diags) {
    Span top = source_span_at(manifest, 1, 1);
    if (manifest->text.size > TOML_SIZE_LIMIT) {
        diag_report(diags, E1033, top, "the manifest is over %d KiB", TOML_SIZE_LIMIT >> 10);
        return false;
    }
    uint32_t errors = diags->error_count;
    Reader reader = {.project = project, .source = manifest, .diags = diags};
    toml_visit(manifest->text.data, manifest->text.size, read_entry, &reader);
    Diagnostic *missing = NULL;
    for (int key = 0; key <= KEY_LANGUAGE && !reader.malformed; key++) {
        if (reader.seen[key]) continue;
        if (!missing)
            missing = diag_report(diags, E1033, top, "the manifest lacks `%s.%s`", KEYS[key].table,
                                  KEYS[key].name);
        diag_help(missing, "under `[%s]`, add `%s = %s`", KEYS[key].table, KEYS[key].name,
                  KEYS[key].example);
    }
    return diags->error_count == errors;
}
