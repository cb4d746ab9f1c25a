/* Draws an element tree on a canvas. */
#pragma once

#include "draw/canvas.h"
#include "ui/ui.h"

enum { LABEL_CACHE_SIZE = 64 };

/* The laid-out labels of entities, kept from frame to frame. A zeroed one is ready. */
typedef struct {
    struct {
        uint64_t key;
        RichText text;
    } labels[LABEL_CACHE_SIZE];
} LabelCache;

/* `frame` is what its stage elements show. */
void paint_ui(Canvas *canvas, const Ui *ui, const StageFrame *frame, LabelCache *cache);
void label_cache_free(LabelCache *cache);
