/* Finds a project's .asd files. It reports nothing: a file that cannot be read gets a tag that says
 * so, and what is missing is found out by playing or checking. */
#include "base/file.h"
#include "base/unicode.h"
#include "formats/sniff.h"
#include "sprite/library.h"

typedef struct {
    const char *path, *stem; /* Both from the asset folder. */
    bool is_script;
} FolderEntry;

typedef struct {
    LIST(FolderEntry) entries;
    Map images, scripts; /* From a stem. */
    NameList names;
    bool has_scripts, is_indexed;
} Folder;

typedef struct {
    SpriteLibrary *library;
    const char *root, *shown_root;
    Map folders, known_assets, followed;
    LIST(Folder *) opened;
    Arena arena;
} Finder;

/* `path` as the disk spells it. */
static Folder *list_folder(Finder *f, const char *path) {
    Folder *folder = map_get_pointer(&f->folders, hash_bytes(str_from(path)));
    if (folder) return folder;
    folder = ARENA_NEW(&f->arena, Folder);
    map_put_pointer(&f->folders, hash_bytes(str_from(path)), folder);
    LIST_PUSH(f->opened, folder);
    folder->names = file_list(&f->arena, path_join(&f->arena, f->root, path));
    LIST_EACH (name, folder->names) folder->has_scripts |= path_has_extension(*name, ".asd");
    return folder;
}

static Folder *index_folder(Finder *f, const char *path) {
    Folder *folder = list_folder(f, path);
    for (uint32_t i = 0; !folder->is_indexed && i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        bool is_script = path_has_extension(name, ".asd") || path_has_extension(name, ".ks");
        if (!is_script && !path_is_image(name)) continue;
        FolderEntry entry = {path_join(&f->arena, path, name), sprite_stem(&f->arena, name),
                             is_script};
        LIST_ADD(&f->arena, folder->entries, entry);
        Map *stems = is_script ? &folder->scripts : &folder->images;
        uint64_t key = hash_bytes(str_from(entry.stem));
        if (!map_get(stems, key)) map_put_pointer(stems, key, entry.path);
    }
    folder->is_indexed = true;
    return folder;
}

/* How the disk spells a folder's path. */
static const char *find_folder(Finder *f, const char *path) {
    if (!*path) return path;
    const char *parent = find_folder(f, path_parent(&f->arena, path));
    if (!parent) return NULL;
    const char *exact = path_join(&f->arena, parent, path_name(path));
    if (file_kind(path_join(&f->arena, f->root, exact)) == FILE_DIRECTORY) return exact;
    const char *folded = unicode_fold(&f->arena, str_from(path_name(path)));
    const Folder *listed = list_folder(f, parent);
    LIST_EACH (name, listed->names) {
        if (strcmp(unicode_fold(&f->arena, str_from(*name)), folded) == 0)
            return path_join(&f->arena, parent, *name);
    }
    return NULL;
}

/* Like an asset, it cannot be a link that leads out of the asset folder. */
static bool is_inside(Finder *f, const char *path) {
    const char *file = file_real_path(&f->arena, path_join(&f->arena, f->root, path));
    const char *root = file_real_path(&f->arena, f->root);
    return file && root && str_starts_with(str_from(file), path_join(&f->arena, root, ""));
}

static const char *find_file(Finder *f, const char *path, bool is_script) {
    enum { PATH_LIMIT = 1024 };
    if (!path || strlen(path) > PATH_LIMIT) return NULL;
    const char *parent = find_folder(f, path_parent(&f->arena, path));
    if (!parent) return NULL;
    const Folder *folder = index_folder(f, parent);
    const char *found =
        map_get_pointer(is_script ? &folder->scripts : &folder->images,
                        hash_bytes(str_from(sprite_stem(&f->arena, path_name(path)))));
    return found && is_inside(f, found) ? found : NULL;
}

static AsdFile *read_script(Finder *f, const char *path) {
    SpriteLibrary *library = f->library;
    static const AsdFile AT_ROOT = {.path = ""};
    AsdFile *file = sprite_library_file(library, &AT_ROOT, str_from(path));
    if (file) return file;
    Buffer bytes = {0};
    Buffer text = {0};
    const char *failure = file_read(path_join(&f->arena, f->root, path), ASD_SIZE_LIMIT, &bytes);
    if (!failure && !unicode_decode(buffer_str(&bytes), "CP932", &text))
        failure = "from here on it is neither Unicode nor CP932";
    size_t before_nul = strlen(buffer_str(&text).data);
    if (before_nul < text.size) {
        buffer_truncate(&text, before_nul);
        failure = "it is not text; UTF-16 needs a byte order mark";
    }
    if (failure) buffer_format(&text, "%c%s", ASD_UNREADABLE, failure);
    file = sprite_library_add_file(library, str_from(path),
                                   str_from(path_join(&f->arena, f->shown_root, path)),
                                   buffer_str(&text));
    asd_parse(file, &library->arena);
    buffer_free(&bytes);
    buffer_free(&text);
    return file;
}

static void add_cell(Finder *f, const char *path, Span span) {
    Program *program = f->library->program;
    Str composed = str_from(unicode_compose(&f->arena, str_from(path)));
    sprite_library_add_image(f->library, composed);
    if (map_get(&f->known_assets, hash_bytes(composed))) return;
    map_put(&f->known_assets, hash_bytes(composed), 1);
    LIST_PUSH(program->assets, (Asset){.kind = ASSET_IMAGE,
                                       .path = str_copy(&program->arena, composed),
                                       .file = path_join(&program->arena, f->root, path),
                                       .span = span});
}

/* What one image's animation needs. */
typedef struct {
    SpriteImage *image;
    Span span;
    LIST(AsdFile *) files;
} Needs;

static void want(Finder *f, Needs *needs, const AsdFile *from, Str storage, bool is_script) {
    const char *path = NULL;
    for (int which = 0; which < 2 && !path; which++)
        path = find_file(f, sprite_storage_path(&f->arena, from, storage, which), is_script);
    if (path && !is_script) add_cell(f, path, needs->span);
    if (!path || !is_script) return;
    AsdFile *file = read_script(f, path);
    uint64_t pair = hash_mix(hash_mix(0, (uintptr_t)needs->image), (uintptr_t)file);
    if (!map_get(&f->followed, pair)) LIST_PUSH(needs->files, file);
    map_put(&f->followed, pair, 1);
}

/* A name that is computed can be that of any file whose name begins as the image's does. */
static void want_relatives(Finder *f, Needs *needs, bool is_script) {
    const AsdFile *own = needs->image->file;
    const char *stem = sprite_stem(&f->arena, path_name(own->path));
    const Folder *folder = index_folder(f, path_parent(&f->arena, own->path));
    LIST_EACH (entry, folder->entries) {
        if (entry->is_script == is_script && str_starts_with(str_from(entry->stem), stem))
            want(f, needs, own, str_from(path_name(entry->path)), is_script);
    }
}

/* `passed` gathers the names of the macro parameters that stand for a `storage`. */
static void follow_tag(Finder *f, Needs *needs, const AsdFile *file, const Tag *tag, Map *passed) {
    bool is_script = tag->kind == TAG_JUMP || tag->kind == TAG_CALL || tag->kind == TAG_RETURN;
    uint64_t storage = asd_name_hash(str_from("storage"));
    for (uint32_t i = 0; i < tag->attribute_count; i++) {
        const Attribute *attribute = &tag->attributes[i];
        bool is_passed = tag->kind == TAG_OTHER && map_get(passed, attribute->name);
        if (attribute->name != storage && !is_passed) continue;
        if (attribute->kind == ATTRIBUTE_PARAMETER) map_put(passed, attribute->parameter, 1);
        for (int as_script = is_script; as_script <= (tag->kind != TAG_LOADCELL); as_script++) {
            if (attribute->kind == ATTRIBUTE_COMPUTED)
                want_relatives(f, needs, as_script);
            else if (attribute->text.size)
                want(f, needs, file, attribute->text, as_script);
        }
    }
}

static void follow(Finder *f, Needs *needs) {
    Map passed = {0};
    bool uses_cells = false;
    /* Until no more parameters turn up, since a macro can be used before it is written. */
    for (uint32_t known = UINT32_MAX, round = 0; known != passed.count && round < 8; round++) {
        known = passed.count;
        for (uint32_t i = 0; i < needs->files.count; i++) {
            const AsdFile *file = needs->files.items[i];
            LIST_EACH (tag, file->tags) {
                follow_tag(f, needs, file, tag, &passed);
                uses_cells |= tag->kind == TAG_LOADCELL || tag->kind == TAG_COPY;
            }
        }
    }
    if (uses_cells)
        want(f, needs, needs->image->file, sprite_default_cell(&f->arena, needs->image), false);
    map_free(&passed);
}

static void discover_image(Finder *f, Asset asset) {
    const char *prefix = path_join(&f->arena, f->root, "");
    if (!asset.file || !str_starts_with(str_from(asset.file), prefix)) return;
    const char *path = asset.file + strlen(prefix);
    if (!list_folder(f, path_parent(&f->arena, path))->has_scripts) return;
    const char *script = find_file(f, path, true);
    if (!script || !path_has_extension(script, ".asd")) return;
    Needs needs = {.image = sprite_library_add_image(f->library, str_from(asset.path)),
                   .span = asset.span};
    needs.image->file = read_script(f, script);
    LIST_PUSH(needs.files, needs.image->file);
    follow(f, &needs);
    LIST_FREE(needs.files);
}

void sprites_discover(SpriteLibrary *library, const char *root, const char *shown_root) {
    Finder finder = {.library = library, .root = root, .shown_root = shown_root};
    Program *program = library->program;
    library->is_loaded = true;
    LIST_EACH (asset, program->assets)
        if (asset->kind == ASSET_IMAGE)
            map_put(&finder.known_assets, hash_bytes(str_from(asset->path)), 1);
    for (uint32_t i = 0, count = program->assets.count; i < count; i++)
        if (program->assets.items[i].kind == ASSET_IMAGE)
            discover_image(&finder, program->assets.items[i]);
    if (library->files.count) sprite_library_attach(library);
    LIST_EACH (folder, finder.opened) {
        map_free(&(*folder)->images);
        map_free(&(*folder)->scripts);
    }
    LIST_FREE(finder.opened);
    map_free(&finder.folders);
    map_free(&finder.known_assets);
    map_free(&finder.followed);
    arena_destroy(&finder.arena);
}
