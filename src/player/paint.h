/* Draws an element tree on a canvas. */
#pragma once

#include "draw/canvas.h"
#include "ui/ui.h"

enum { LABEL_CACHE_SIZE = 64 };

/* Laid-out texts that belong to no element, kept from frame to frame. A zeroed one is ready. */
typedef struct {
    struct {
        uint64_t key;
        RichText text;
    } labels[LABEL_CACHE_SIZE], sign;
} PaintCache;

typedef struct {
    Canvas *canvas;
    const UiContext *context;
    const StageFrame *frame; /* What the story's screen shows; NULL while there is no game. */
    const struct Minigame *minigame; /* These two may be NULL. */
    const struct Balloons *balloons;
    PaintCache *cache;
    /* The image to draw for a path that an element names. It is given the host's context. */
    Str (*find_image)(void *context, uint64_t identity, Str path);
} PaintDesc;

void paint_ui(const PaintDesc *desc, const Ui *ui);
/* The story's screen alone. */
void paint_screen(const PaintDesc *desc);
void paint_cache_free(PaintCache *cache);
