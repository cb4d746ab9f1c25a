/* The files that belong to a language by where they lie: recordings that are named after a line,
 * and its own versions of other assets. */
#include "base/folder.h"
#include "base/unicode.h"
#include "formats/sniff.h"
#include "studio/languages.h"

const char *languages_add_asset(Languages *languages, AssetKind kind, const char *path, Span span) {
    Program *program = &languages->runtime->vm->program;
    if (!languages->assets.count) {
        LIST_EACH (asset, program->assets)
            map_put(&languages->assets, hash_mix(hash_bytes(str_from(asset->path)), asset->kind),
                    1);
    }
    const char *root =
        path_join(&languages->arena, languages->project->folder, languages->project->assets);
    Asset asset = {kind, unicode_compose(&program->arena, str_from(path)),
                   path_join(&program->arena, root, path), .span = span};
    uint64_t key = hash_mix(hash_bytes(str_from(asset.path)), kind);
    if (!map_get(&languages->assets, key)) LIST_PUSH(program->assets, asset);
    map_put(&languages->assets, key, 1);
    return asset.path;
}

static Str without_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? (Str){path, (size_t)(dot - path)} : str_from(path);
}

/* A name is an id, or ends in one after a separator: `nagi_012_t3f9a1c02b.ogg`. */
static StableId id_of_file(const char *path) {
    Str stem = without_extension(path_name(path));
    if (stem.size < STABLE_ID_LENGTH) return 0;
    const char *id = stem.data + stem.size - STABLE_ID_LENGTH;
    return id == stem.data || strchr("_- .", id[-1]) ? stable_id_parse((Str){id, STABLE_ID_LENGTH})
                                                     : 0;
}

static Span span_of_file(Languages *languages, const char *path) {
    const char *name = path_join(&languages->arena, languages->project->assets, path);
    uint32_t start = sources_add(languages->diags->sources, name, str_from(""))->base;
    return (Span){start, start};
}

static void attach_recordings(Languages *languages, Edition *edition) {
    Map paths = {0};
    LIST_EACH (recording, edition->recordings) {
        const CatalogEntry *entry =
            recording->id ? catalog_find(runtime_identify(languages->runtime), recording->id)
                          : NULL;
        if (!entry || entry->kind != CATALOG_LINE) continue;
        const char *earlier = map_get_pointer(&paths, recording->id);
        if (earlier)
            diag_help(diag_report(languages->diags, E8546, entry->span,
                                  "this line has two recordings: `%s` and `%s`", earlier,
                                  recording->path),
                      "keep the take that you want, and move the other out of the asset folder");
        else
            map_put_pointer(
                &paths, recording->id,
                languages_add_asset(languages, ASSET_VOICE, recording->path, entry->span));
    }
    for (uint32_t line = 1; paths.count && line <= languages->runtime->vm->program.lines.count;
         line++) {
        const CatalogEntry *entry = catalog_line(runtime_identify(languages->runtime), line);
        const char *path = entry ? map_get_pointer(&paths, entry->id) : NULL;
        if (path) edition_add_entry(edition, locale_key(KEY_VOICE, line), str_from(path));
    }
    map_free(&paths);
}

/* Neither a picture nor a sound: a font that the settings name, its licence, an artist's source. */
static bool is_other_file(const char *path) {
    return !path_is_sound(path) && !path_is_image(path);
}

static uint64_t name_key(Arena *arena, Str path) {
    return hash_bytes(str_from(unicode_fold(arena, path)));
}

/* A language's version may be in another format, but rain.webp does not stand in for rain.ogg. */
static uint64_t stem_key(Arena *arena, const char *path) {
    return hash_mix(name_key(arena, without_extension(path)), path_is_image(path));
}

/* By name_key and by stem_key. */
static Map index_assets(Languages *languages) {
    const Program *program = &languages->runtime->vm->program;
    Map index = {0};
    for (uint32_t i = 0; i < program->assets.count; i++) {
        const char *path = program->assets.items[i].path;
        uint64_t stem = stem_key(&languages->arena, path);
        if (!is_other_file(path) && !map_get(&index, stem)) map_put(&index, stem, i + 1);
        map_put(&index, name_key(&languages->arena, str_from(path)), i + 1);
    }
    return index;
}

static bool replace_asset(Languages *languages, Edition *edition, const Map *index,
                          const char *path, const char *inner) {
    Arena *arena = &languages->arena;
    uint64_t found = map_get(index, name_key(arena, str_from(inner)));
    if (!found) found = map_get(index, stem_key(arena, inner));
    if (!found) return false;
    Asset original = languages->runtime->vm->program.assets.items[found - 1];
    edition_add_entry(edition, locale_key(KEY_ASSET, hash_bytes(str_from(original.path))),
                      str_from(languages_add_asset(languages, original.kind, path,
                                                   span_of_file(languages, path))));
    return true;
}

static void add_own_files(Languages *languages, Edition *edition, const char *root,
                          const char *folder) {
    Arena *arena = &languages->arena;
    NameList files = folder_files(arena, root, folder);
    Map index = files.count ? index_assets(languages) : (Map){0};
    LIST_EACH (file, files) {
        const char *inner = *file + strlen(folder) + 1;
        bool is_voice =
            path_is_sound(inner) &&
            str_starts_with(str_from(unicode_fold(arena, str_from(inner))), VOICE_FOLDER "/");
        StableId id = is_voice ? id_of_file(inner) : 0;
        bool is_used = map_get(&index, name_key(arena, str_from(*file))) ||
                       (!id && !is_other_file(inner) &&
                        replace_asset(languages, edition, &index, *file, inner));
        if (is_voice)
            LIST_ADD(arena, edition->recordings, (Recording){id, *file});
        else if (!is_used && !is_other_file(inner))
            diag_report(languages->diags, W8545, span_of_file(languages, *file),
                        "this file replaces nothing: the game uses no asset `%s`", inner);
    }
    map_free(&index);
}

void edition_add_files(Languages *languages, Edition *edition) {
    Arena *arena = &languages->arena;
    const char *root = path_join(arena, languages->project->folder, languages->project->assets);
    const char *voices =
        edition == languages->editions.items ? folder_find(arena, root, VOICE_FOLDER) : NULL;
    NameList files = voices ? folder_files(arena, root, voices) : (NameList){0};
    LIST_EACH (file, files) {
        if (path_is_sound(*file))
            LIST_ADD(arena, edition->recordings, (Recording){id_of_file(*file), *file});
    }
    NameList folders = file_list(arena, path_join(arena, root, LANGUAGE_FOLDER));
    LIST_EACH (folder, folders) {
        const char *code = language_tag(arena, str_from(*folder));
        if (code && strcmp(code, edition->code) == 0)
            add_own_files(languages, edition, root, path_join(arena, LANGUAGE_FOLDER, *folder));
    }
    attach_recordings(languages, edition);
}
