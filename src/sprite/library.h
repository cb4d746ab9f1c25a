/* A game's .asd files and the images that they move and copy from. sprites_discover fills it from a
 * project; a built game has it as an attachment. */
#pragma once

#include "sprite/asd.h"
#include "sprite/cel.h"
#include "vm/program.h"

typedef struct {
    const char *path;
    AsdFile *file; /* NULL if it is only copied from. */
    bool is_measured;
    uint32_t width, height;
} SpriteImage;

typedef enum { USE_CLIP, USE_START, USE_STOP, USE_WAIT } SpriteUseKind;

/* Something that a render was seen to do during a check. */
typedef struct {
    SpriteUseKind kind;
    SpriteImage *image;
    uint8_t segment;
    const AsdLabel *label; /* Where the segment started, if that is known. */
    bool is_stopping;      /* Of a wait. */
    CelRect window;
    Span span;
} SpriteUse;

/* Set `program` in a zeroed one. */
typedef struct SpriteLibrary {
    Program *program;
    LIST(SpriteImage *) images;
    LIST(AsdFile *) files;
    LIST(SpriteUse) uses;
    Interner recipes; /* Those that have been made with `lip_sync` or `clipped`, for checking. */
    Map images_by_path, images_by_name, files_by_name, found, assets, noted_uses, loops;
    bool is_loaded;
    Arena arena;
} SpriteLibrary;

void sprite_library_free(SpriteLibrary *library);
/* Whether the game has any .asd file. Call it before reading the lists. */
bool sprite_library_load(SpriteLibrary *library);

/* NULL unless the image has an .asd file. */
SpriteImage *sprite_library_find(SpriteLibrary *library, Str path);
/* A `storage` is looked for beside the file that names it, and then in the asset folder. Letter
 * case and the extension do not matter. NULL if there is none. */
SpriteImage *sprite_library_cell(SpriteLibrary *library, const AsdFile *from, Str storage);
AsdFile *sprite_library_file(SpriteLibrary *library, const AsdFile *from, Str storage);
/* What `loadcell` loads by default: the image's name with `_a`. */
Str sprite_default_cell(Arena *arena, const SpriteImage *image);
/* Reads the header once. False if that cannot be done. */
bool sprite_library_measure(SpriteLibrary *library, SpriteImage *image);
/* Calls `visit` with the path of each image that an `ImageAsset` can show. */
void sprite_library_list(SpriteLibrary *library, Str path, void (*visit)(void *context, Str path),
                         void *context);
/* Repeats are dropped. */
void sprite_library_note(SpriteLibrary *library, SpriteUse use);

/* discover.c. Finds the .asd file of each of the program's images, and what those need in turn,
 * which it adds to the program. `root` is the asset folder, and `shown_root` how to name it to
 * people. */
void sprites_discover(SpriteLibrary *library, const char *root, const char *shown_root);

/* For discover.c. */
SpriteImage *sprite_library_add_image(SpriteLibrary *library, Str path);
AsdFile *sprite_library_add_file(SpriteLibrary *library, Str path, Str name, Str text);
void sprite_library_attach(SpriteLibrary *library);
/* A path in the form that names are matched in. */
const char *sprite_stem(Arena *arena, const char *path);
/* The `which`th place, of two, where a `storage` may be. NULL if that leaves the asset folder. */
const char *sprite_storage_path(Arena *arena, const AsdFile *from, Str storage, int which);
