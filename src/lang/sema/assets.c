/* Finds the file that `asset` or `system_font` names. Names are matched against directory
 * listings here, not by the file system, so a game finds the same files everywhere. */
#include <stdlib.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/unicode.h"
#include "lang/sema/shaders.h"

/* A directory's entries, by their names with letter case and normalisation folded. */
typedef struct Listing {
    NameList names;
    const char **folded;
} Listing;

static const Listing *list_directory(Checker *c, const char *directory) {
    Arena *arena = c->types->arena;
    uint64_t key = hash_bytes(str_from(directory));
    Listing *listing = map_get_pointer(&c->sema->asset_listings, key);
    if (listing) return listing;
    listing = ARENA_NEW(arena, Listing);
    listing->names = file_list(arena, directory);
    listing->folded = ARENA_ARRAY(arena, const char *, listing->names.count);
    map_put_pointer(&c->sema->asset_listings, key, listing);
    for (uint32_t i = 0; i < listing->names.count; i++) {
        listing->folded[i] = unicode_fold(arena, str_from(listing->names.items[i]));
        /* Under the pair's key: the first entry that folds to this name. */
        uint64_t entry = hash_mix(key, hash_bytes(str_from(listing->folded[i])));
        if (!map_get(&c->sema->asset_listings, entry))
            map_put(&c->sema->asset_listings, entry, i + 1);
    }
    return listing;
}

/* The entry's name as the directory spells it; NULL after a report. */
static const char *find_entry(Checker *c, const char *directory, Str name, const Ir *literal) {
    const Listing *listing = list_directory(c, directory);
    const char *folded = unicode_fold(c->arena, name);
    uint64_t first = map_get(&c->sema->asset_listings, hash_mix(hash_bytes(str_from(directory)),
                                                                hash_bytes(str_from(folded))));
    const char *found = first ? listing->names.items[first - 1] : NULL;
    if (found && str_is(name, found)) return found;
    NearMiss search = {.word = name};
    uint32_t matches = 0;
    for (uint32_t i = 0; i < listing->names.count && !c->diags->overflowed; i++) {
        if (str_is(name, listing->names.items[i])) return listing->names.items[i];
        matches += strcmp(listing->folded[i], folded) == 0;
        if (!found) near_miss_offer(&search, str_from(listing->names.items[i]));
    }
    if (matches == 1) return found;
    Str path = value_str(literal->value);
    Diagnostic *diag = REPORT(c, E1027, literal->span,
                              matches ? "several assets are `%s` but for case or accents"
                                      : "there is no asset `%s`",
                              path.data);
    diag_label(diag, "looked in `%s`", *directory ? directory : ".");
    if (search.best.data) diag_help(diag, "did you mean `%.*s`?", STR_ARG(search.best));
    return NULL;
}

static bool locate_asset(Checker *c, const Ir *literal, Asset *asset) {
    const Project *project = c->types->names->project;
    const char *top = unicode_fold(c->arena, (Str){asset->path, strcspn(asset->path, "/")});
    if (strchr(asset->path, '/') && (strcmp(top, "std") == 0 || strcmp(top, "system-fonts") == 0)) {
        diag_help(REPORT(c, E1032, literal->span,
                         "the asset folder `%s` is reserved for the engine", top),
                  "give the folder another name");
        return false;
    }
    const char *root = path_join(c->arena, project->folder, project->assets);
    const char *actual = "";
    for (const char *rest = asset->path; *rest; rest += *rest == '/') {
        Str name = {rest, strcspn(rest, "/")};
        const char *entry = find_entry(c, path_join(c->arena, root, actual), name, literal);
        if (!entry) return false;
        actual = path_join(c->arena, actual, entry);
        rest += name.size;
    }
    asset->file = path_join(c->arena, root, actual);
    asset->path = unicode_compose(c->arena, str_from(actual));
    if (file_kind(asset->file) != FILE_REGULAR) {
        REPORT(c, E1027, literal->span, "the asset `%s` is not a file", asset->path);
        return false;
    }
    if (folder_holds(c->arena, root, asset->file)) return true;
    diag_help(REPORT(c, E1029, literal->span, "`%s` is a link that leads out of the asset folder",
                     asset->path),
              "copy the file in, or point `[assets] dir` at its folder");
    return false;
}

static const char *variable_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static NameList font_directories(Arena *arena) {
    NameList list = {0};
    const char *home = variable_or("HOME", "/");
    LIST_ADD(arena, list,
             path_join(arena, variable_or("XDG_DATA_HOME", path_join(arena, home, ".local/share")),
                       "fonts"));
    LIST_ADD(arena, list, path_join(arena, home, ".fonts"));
    for (const char *rest = variable_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"); *rest;
         rest += *rest == ':') {
        Str entry = {rest, strcspn(rest, ":")};
        if (entry.size) LIST_ADD(arena, list, path_join(arena, str_copy(arena, entry), "fonts"));
        rest += entry.size;
    }
    return list;
}

static bool locate_system_font(Checker *c, const Ir *literal, Asset *asset) {
    if (!c->types->names->project->system_fonts) {
        diag_help(REPORT(c, E1031, literal->span, "the manifest sets `system-fonts = false`"),
                  "copy the font into the assets and use `asset`");
        return false;
    }
    NameList directories = font_directories(c->arena);
    LIST_EACH (directory, directories) {
        asset->file = path_join(c->arena, *directory, asset->path);
        if (file_kind(asset->file) != FILE_REGULAR) continue;
        asset->path = path_join(c->arena, "system-fonts", asset->path);
        return true;
    }
    Diagnostic *diag =
        REPORT(c, E1030, literal->span, "the font `%s` is not installed", asset->path);
    LIST_EACH (directory, directories) diag_note(diag, (Span){0}, "looked in `%s`", *directory);
    return false;
}

static void record_asset(Checker *c, Asset asset) {
    Program *program = &c->sema->vm->program;
    uint64_t key = hash_mix(hash_bytes(str_from(asset.path)), asset.kind);
    if (map_get(&c->sema->assets, key)) return;
    map_put(&c->sema->assets, key, 1);
    asset.path = str_copy(&program->arena, str_from(asset.path));
    asset.file = str_copy(&program->arena, str_from(asset.file));
    LIST_PUSH(program->assets, asset);
}

void resolve_asset(Checker *c, Ir *ir) {
    const Ir *literal = ir->operands[0];
    Str path = value_str(literal->value);
    Asset asset = {.path = path_normalize(c->arena, path), .span = literal->span};
    bool is_shader =
        ir->type->kind == TYPE_NAMED && type_implements(c->types, ir->type, KNOWN_SHADER);
    ir->kind = IR_VALUE;
    ir->count = 0;
    if (!path.size) {
        REPORT(c, E1028, literal->span, "the path is empty");
    } else if (!asset.path) {
        diag_help(REPORT(c, E1029, literal->span, "this path leads out of the %s",
                         ir->op ? "font folders" : "asset folder"),
                  "write it relative to %s", ir->op ? "a font folder" : "that folder");
    } else if (is_shader && c->def->is_std) {
        resolve_shader(c, ir, &asset);
    } else if (ir->op ? locate_system_font(c, literal, &asset) : locate_asset(c, literal, &asset)) {
        Heap *heap = &c->sema->vm->heap;
        ir->value = heap_freeze(heap, heap_bytes(heap, OBJECT_ASSET, str_from(asset.path)));
        if (ir->type->kind != TYPE_NAMED || !type_implements(c->types, ir->type, KNOWN_ASSET_TRAIT))
            return;
        asset.kind = (AssetKind)(ir->type->def->known - KNOWN_IMAGE);
        if (is_shader)
            resolve_shader(c, ir, &asset);
        else
            record_asset(c, asset);
    }
}
