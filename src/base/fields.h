/* Taking parts off a text. */
#pragma once

#include "base/str.h"

/* Takes what comes before `separator`, and the separator. */
static inline Str str_take_field(Str *text, char separator) {
    const char *end = memchr(text->data, separator, text->size);
    Str field = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = (Str){field.data + field.size + (end != NULL), text->size - field.size - (end != NULL)};
    return field;
}

/* `Scene` of `a::b::Scene`: a name without its modules, which survives a move to another file. */
static inline Str path_last_segment(Str path) {
    size_t start = path.size;
    while (start && path.data[start - 1] != ':') start--;
    return (Str){path.data + start, path.size - start};
}

static inline Str str_trim_end(Str text) {
    while (text.size && (text.data[text.size - 1] == ' ' || text.data[text.size - 1] == '\t'))
        text.size--;
    return text;
}
