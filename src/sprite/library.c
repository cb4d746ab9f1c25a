#include "sprite/library.h"

#include "base/file.h"
#include "base/unicode.h"
#include "base/wire.h"
#include "formats/image.h"
#include "sprite/recipe.h"

static const char ATTACHMENT[] = "sprites";
/* Spellings of names that are remembered. Scripts can make up any number. */
enum { FOUND_LIMIT = 1 << 16 };

void sprite_library_free(SpriteLibrary *library) {
    LIST_EACH (file, library->files) asd_free(*file);
    LIST_FREE(library->images);
    LIST_FREE(library->files);
    LIST_FREE(library->uses);
    interner_free(&library->recipes);
    Map *maps[] = {&library->images_by_path, &library->images_by_name, &library->files_by_name,
                   &library->found,          &library->assets,         &library->noted_uses,
                   &library->loops};
    for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
    arena_destroy(&library->arena);
}

/* KiriKiri's own formats count, since scripts still name them after the images are converted. */
static Str without_extension(Arena *arena, const char *path) {
    static const char *const EXTENSIONS[] = {".png",  ".jpg",  ".jpeg", ".webp", ".bmp", ".tlg",
                                             ".tlg5", ".tlg6", ".eri",  ".gif",  ".asd", ".ks"};
    const char *dot = strrchr(path_name(path), '.');
    const char *folded = dot ? unicode_fold(arena, str_from(dot)) : "";
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (dot && strcmp(folded, EXTENSIONS[i]) == 0) return (Str){path, (size_t)(dot - path)};
    return str_from(path);
}

const char *sprite_stem(Arena *arena, const char *path) {
    return unicode_fold(arena, without_extension(arena, path));
}

static uint64_t name_key(const char *path) {
    Arena arena = {0};
    uint64_t key = hash_bytes(str_from(sprite_stem(&arena, path)));
    arena_destroy(&arena);
    return key;
}

Str sprite_default_cell(Arena *arena, const SpriteImage *image) {
    return str_from(
        str_format(arena, "%.*s_a", STR_ARG(without_extension(arena, path_name(image->path)))));
}

SpriteImage *sprite_library_add_image(SpriteLibrary *library, Str path) {
    SpriteImage *image = map_get_pointer(&library->images_by_path, hash_bytes(path));
    if (image) return image;
    image = ARENA_NEW(&library->arena, SpriteImage);
    image->path = str_copy(&library->arena, path);
    LIST_PUSH(library->images, image);
    map_put_pointer(&library->images_by_path, hash_bytes(path), image);
    map_put_pointer(&library->images_by_name, name_key(image->path), image);
    return image;
}

AsdFile *sprite_library_add_file(SpriteLibrary *library, Str path, Str name, Str text) {
    Arena *arena = &library->arena;
    AsdFile *file = ARENA_NEW(arena, AsdFile);
    *file = (AsdFile){.path = str_copy(arena, path),
                      .name = str_copy(arena, name),
                      .text = {str_copy(arena, text), text.size}};
    LIST_PUSH(library->files, file);
    map_put_pointer(&library->files_by_name, name_key(file->path), file);
    return file;
}

/* A built game has many, and shows few at a time. */
static AsdFile *parsed(SpriteLibrary *library, AsdFile *file) {
    if (file && !file->is_parsed) asd_parse(file, &library->arena);
    return file;
}

void sprite_library_attach(SpriteLibrary *library) {
    Buffer bytes = {0};
    Map numbers = {0};
    wire_add_number(&bytes, library->files.count);
    LIST_EACH (file, library->files) {
        wire_add_str(&bytes, str_from((*file)->path));
        wire_add_str(&bytes, str_from((*file)->name));
        wire_add_str(&bytes, (*file)->text);
        map_put(&numbers, (uintptr_t)*file, numbers.count + 1);
    }
    LIST_EACH (image, library->images) {
        wire_add_str(&bytes, str_from((*image)->path));
        wire_add_number(&bytes, (*image)->file ? map_get(&numbers, (uintptr_t)(*image)->file) : 0);
    }
    program_attach(library->program, ATTACHMENT, buffer_str(&bytes));
    buffer_free(&bytes);
    map_free(&numbers);
}

bool sprite_library_load(SpriteLibrary *library) {
    if (library->is_loaded) return library->files.count;
    Wire wire = {.rest = program_attachment(library->program, ATTACHMENT)};
    library->is_loaded = wire.rest.size;
    for (uint32_t count = wire_count(&wire); count-- && !wire.failed;) {
        Str path = wire_str(&wire);
        Str name = wire_str(&wire);
        Str text = wire_str(&wire);
        text.size = MIN(text.size, 4 * (size_t)ASD_SIZE_LIMIT);
        sprite_library_add_file(library, path, name, text);
    }
    while (wire.rest.size) {
        SpriteImage *image = sprite_library_add_image(library, wire_str(&wire));
        uint64_t number = wire_number(&wire, library->files.count);
        image->file = number ? library->files.items[number - 1] : NULL;
    }
    return library->files.count;
}

SpriteImage *sprite_library_find(SpriteLibrary *library, Str path) {
    if (!sprite_library_load(library)) return NULL;
    SpriteImage *image = map_get_pointer(&library->images_by_path, hash_bytes(recipe_image(path)));
    return image && parsed(library, image->file) ? image : NULL;
}

const char *sprite_storage_path(Arena *arena, const AsdFile *from, Str storage, int which) {
    const char *folder = which ? "" : path_parent(arena, from->path);
    return path_normalize(arena, str_from(path_join(arena, folder, str_copy(arena, storage))));
}

static void *find_named(SpriteLibrary *library, const Map *names, const AsdFile *from,
                        Str storage) {
    uint64_t key = hash_mix(hash_mix(hash_bytes(storage), (uintptr_t)from), (uintptr_t)names);
    void *found = map_get_pointer(&library->found, key);
    if (found) return found;
    Arena arena = {0};
    for (int which = 0; which < 2 && !found; which++) {
        const char *path = sprite_storage_path(&arena, from, storage, which);
        if (path) found = map_get_pointer(names, name_key(path));
    }
    arena_destroy(&arena);
    if (found && library->found.count < FOUND_LIMIT) map_put_pointer(&library->found, key, found);
    return found;
}

SpriteImage *sprite_library_cell(SpriteLibrary *library, const AsdFile *from, Str storage) {
    return find_named(library, &library->images_by_name, from, storage);
}

AsdFile *sprite_library_file(SpriteLibrary *library, const AsdFile *from, Str storage) {
    return parsed(library, find_named(library, &library->files_by_name, from, storage));
}

bool sprite_library_measure(SpriteLibrary *library, SpriteImage *image) {
    if (image->is_measured) return image->width;
    image->is_measured = true;
    const Program *program = library->program;
    for (uint32_t i = 0, known = library->assets.count; !known && i < program->assets.count; i++)
        map_put(&library->assets, hash_bytes(str_from(program->assets.items[i].path)), i + 1);
    uint64_t number = map_get(&library->assets, hash_bytes(str_from(image->path)));
    Buffer storage = {0};
    Str bytes;
    Image header = {0};
    if (number &&
        !asset_view(&program->assets.items[number - 1], IMAGE_FILE_LIMIT, &storage, &bytes) &&
        image_probe(bytes, &header, &(Problem){0})) {
        image->width = header.width;
        image->height = header.height;
    }
    buffer_free(&storage);
    return image->width;
}

static void list_cells(SpriteLibrary *library, const SpriteImage *image,
                       void (*visit)(void *context, Str path), void *context) {
    Arena arena = {0};
    SpriteImage *cell =
        sprite_library_cell(library, image->file, sprite_default_cell(&arena, image));
    if (cell) visit(context, str_from(cell->path));
    arena_destroy(&arena);
    LIST_EACH (tag, image->file->tags) {
        const Attribute *storage = tag->kind == TAG_LOADCELL ? tag_attribute(tag, "storage") : NULL;
        if (!storage || storage->kind != ATTRIBUTE_TEXT) continue;
        cell = sprite_library_cell(library, image->file, storage->text);
        if (cell) visit(context, str_from(cell->path));
    }
}

void sprite_library_list(SpriteLibrary *library, Str path, void (*visit)(void *context, Str path),
                         void *context) {
    const SpriteImage *image = sprite_library_find(library, path);
    visit(context, recipe_take(&path, RECIPE_PART));
    if (image) list_cells(library, image, visit, context);
    for (RecipePart part; recipe_next_part(&path, &part);) {
        while (part.images.size) visit(context, recipe_take(&part.images, RECIPE_FIELD));
    }
}

void sprite_library_note(SpriteLibrary *library, SpriteUse use) {
    const uint64_t parts[] = {
        use.kind,       (uintptr_t)use.image, use.segment,  use.is_stopping,  (uintptr_t)use.label,
        use.span.start, use.window.x,         use.window.y, use.window.width, use.window.height};
    uint64_t key = hash_bytes((Str){(const char *)parts, sizeof parts});
    if (map_get(&library->noted_uses, key)) return;
    map_put(&library->noted_uses, key, 1);
    LIST_PUSH(library->uses, use);
}
