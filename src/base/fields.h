/* Splitting text at a separator. */
#pragma once

#include "base/str.h"

/* Takes what comes before `separator`, and the separator. */
static inline Str str_take_field(Str *text, char separator) {
    const char *end = memchr(text->data, separator, text->size);
    Str field = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = (Str){field.data + field.size + (end != NULL), text->size - field.size - (end != NULL)};
    return field;
}
