/* The fonts and the typesetter that the text tests share. */
#pragma once

#include "near.h"
#include "square_font.h"
#include "text/layout.h"

static Font *gothic, *squares;
static Typesetter *typesetter;
static TextLayout layout;

static inline int open_fonts(void **state __attribute__((unused))) {
    Buffer bytes = square_font(false);
    bool failed = font_load_default(&gothic) || font_load(buffer_str(&bytes), &squares);
    buffer_free(&bytes);
    typesetter = typesetter_create(gothic);
    return failed;
}

static inline int close_fonts(void **state __attribute__((unused))) {
    text_layout_free(&layout);
    typesetter_destroy(typesetter);
    font_destroy(gothic);
    font_destroy(squares);
    return 0;
}

static inline void lay_out(TextRun run, TextLayoutDesc desc) {
    desc.runs = &run;
    desc.run_count = 1;
    text_layout(typesetter, &desc, &layout);
}
