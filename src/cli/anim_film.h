/* The pictures of `butai anim`: cels drawn without a GPU, and saved as one file. */
#pragma once

#include "formats/image.h"
#include "sprite/cel.h"
#include "vm/program.h"

typedef struct {
    int64_t ms;
    Image image;
} FilmFrame;

/* Set `program` in a zeroed one. */
typedef struct {
    const Program *program;
    Image *sources; /* One for each asset, decoded on first use. */
    LIST(FilmFrame) frames;
    Problem problem; /* Once it has text, nothing more is added. */
} Film;

/* Does nothing if the picture is the same as the last. */
void film_add(Film *film, const Cel *cel, int64_t ms);
/* An animated WebP that lasts until `end_ms`. */
bool film_encode_webp(Film *film, int64_t end_ms, Buffer *out);
/* A PNG of the frames in rows, edge to edge. */
bool film_encode_sheet(Film *film, Buffer *out);
void film_free(Film *film);
