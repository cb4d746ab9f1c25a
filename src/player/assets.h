/* The game's files, loaded when they are first needed. Only those that the program names can be
 * reached. A file that cannot be loaded becomes a diagnostic at the line that names it. */
#pragma once

#include "formats/image.h"
#include "formats/sound.h"
#include "text/font.h"
#include "vm/vm.h"

typedef struct {
    const Program *program;
    Diagnostics *diags;
    Diagnostic *failure; /* The first, if any file has failed. */
    Map by_path;
    struct AssetState *states; /* One for each of the program's assets. */
    struct Worker *worker;
    LIST(struct OpeningSound *) openings;
} Assets;

void assets_init(Assets *assets, const Program *program, Diagnostics *diags);
void assets_destroy(Assets *assets);

/* NULL if the program has no such asset. The functions below accept that, and fail quietly. */
const Asset *assets_find(const Assets *assets, Str path);
/* Reports that the asset cannot be used. Returns false. */
bool assets_fail(Assets *assets, const Asset *asset, const char *reason);

bool assets_decode_image(Assets *assets, const Asset *asset, Image *image);
/* The caller closes it. */
Sound *assets_open_sound(Assets *assets, const Asset *asset);
/* Opens the first few of these on another thread, and forgets those of the last call. */
void assets_prepare_sounds(Assets *assets, const Asset *const *sounds, uint32_t count);
double assets_sound_ms(Assets *assets, const Asset *asset);
/* It lasts as long as the Assets. */
Font *assets_font(Assets *assets, const Asset *asset);
