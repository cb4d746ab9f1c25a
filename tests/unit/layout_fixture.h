/* Short ways to lay text out and to look at the result. */
#pragma once

#include "base/file.h"
#include "base/random.h"
#include "text_fixture.h"

#define LAY_OUT_RUNS(desc, ...)                                                                    \
    lay_out_runs(desc, (TextRun[]){__VA_ARGS__}, COUNT_OF(((TextRun[]){__VA_ARGS__})))

#define UNWRAPPED ((TextLayoutDesc){0})

static inline void lay_out_runs(TextLayoutDesc desc, const TextRun *runs, uint32_t count) {
    desc.runs = runs;
    desc.run_count = count;
    text_layout(typesetter, &desc, &layout);
}

static inline TextRun plain(const char *text) {
    return (TextRun){.text = str_from(text), .style = {.font = squares, .size = 10}};
}

static inline TextRun with_ruby(const char *text, const char *reading) {
    TextRun run = plain(text);
    run.reading = str_from(reading);
    return run;
}

static inline TextLayoutDesc box(float width) {
    return (TextLayoutDesc){.width = width};
}

static inline PlacedGlyph glyph(uint32_t index) {
    assert_true(index < layout.glyphs.count);
    return layout.glyphs.items[index];
}

static inline TextLine line(uint32_t index) {
    assert_true(index < layout.lines.count);
    return layout.lines.items[index];
}

/* `expected` has "|" wherever a line should end. */
static inline void assert_wraps(float width, const char *expected) {
    Buffer text = {0};
    Buffer wrapped = {0};
    for (const char *c = expected; *c; c++) {
        if (*c != '|') buffer_add_char(&text, *c);
    }
    lay_out(plain(buffer_str(&text).data), box(width));
    size_t done = 0;
    for (uint32_t i = 1; i < layout.lines.count; i++) {
        size_t start = layout.graphemes.items[line(i).first_grapheme].offset;
        buffer_format(&wrapped, "%.*s|", (int)(start - done), buffer_str(&text).data + done);
        done = start;
    }
    buffer_add(&wrapped, str_from(buffer_str(&text).data + done));
    assert_string_equal(wrapped.data, expected);
    buffer_free(&text);
    buffer_free(&wrapped);
}

static inline const char *pick(Random *random, const char *const *choices, size_t count) {
    return choices[random_up_to(random, count - 1)];
}

/* From a Debian package that tools/setup.sh installs. */
static inline Font *installed_font(const char *name) {
    Buffer path = {0}, bytes = {0};
    Font *font = NULL;
    buffer_format(&path, "/usr/share/fonts/%s", name);
    assert_null(file_read(path.data, FONT_FILE_LIMIT, &bytes));
    assert_null(font_load(buffer_str(&bytes), &font));
    buffer_free(&path);
    buffer_free(&bytes);
    return font;
}
