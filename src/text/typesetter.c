/* The making of a typesetter, and the language that it works in. */
#include <assert.h>
#include <unicode/uloc.h>

#include "text/shaping.h"

Typesetter *typesetter_create(Font *default_font) {
    Typesetter *typesetter = NEW(Typesetter);
    UErrorCode status = U_ZERO_ERROR;
    typesetter->default_font = default_font;
    typesetter->characters = ubrk_open(UBRK_CHARACTER, "ja", NULL, 0, &status);
    typesetter->lines = ubrk_open(UBRK_LINE, "ja@lb=strict", NULL, 0, &status);
    typesetter->bidi = ubidi_open();
    typesetter->buffer = hb_buffer_create();
    typesetter->reading.is_reading = true;
    assert(U_SUCCESS(status));
    return typesetter;
}

void typesetter_set_up(Typesetter *typesetter, const TypesetterSetup *setup) {
    typesetter->setup = *setup;
    typesetter->setup.language = NULL;
    typesetter->setup.language_fonts = NULL;
    typesetter->language_fonts.count = typesetter->spares.count = 0;
    for (uint32_t i = 0; i < setup->language_font_count; i++) {
        if (setup->language_fonts[i])
            LIST_PUSH(typesetter->language_fonts, setup->language_fonts[i]);
    }
    bool is_known = setup->language && *setup->language && strcmp(setup->language, "und") != 0;
    typesetter->language = is_known ? hb_language_from_string(setup->language, -1) : NULL;
    typesetter->language_is_right_to_left = is_known && uloc_isRightToLeft(setup->language);
    typesetter->language_is_western = is_known && strncmp(setup->language, "ja", 2) != 0 &&
                                      strncmp(setup->language, "zh", 2) != 0;
    map_free(&typesetter->faces);
    estimator_destroy(typesetter->estimator);
    typesetter->estimator = NULL;
}

static void free_shaped(Shaped *shaped) {
    buffer_free(&shaped->text);
    LIST_FREE(shaped->cells);
    LIST_FREE(shaped->run_starts);
    LIST_FREE(shaped->glyphs);
}

void typesetter_destroy(Typesetter *typesetter) {
    if (!typesetter) return;
    LIST_FREE(typesetter->language_fonts);
    LIST_FREE(typesetter->spares);
    map_free(&typesetter->faces);
    map_free(&typesetter->vertical_forms);
    estimator_destroy(typesetter->estimator);
    ubrk_close(typesetter->characters);
    ubrk_close(typesetter->lines);
    ubidi_close(typesetter->bidi);
    hb_buffer_destroy(typesetter->buffer);
    free_shaped(&typesetter->base);
    free_shaped(&typesetter->reading);
    LIST_FREE(typesetter->ruby);
    LIST_FREE(typesetter->missing);
    LIST_FREE(typesetter->bidi_text);
    LIST_FREE(typesetter->levels);
    LIST_FREE(typesetter->order);
    memory_free(typesetter);
}
