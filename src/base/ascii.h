/* Classes of ASCII characters. Unlike <ctype.h>, they take any byte or code point, and no locale
 * changes them. */
#pragma once

#include <stdbool.h>

static inline bool ascii_is_digit(int c) {
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_upper(int c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool ascii_is_lower(int c) {
    return c >= 'a' && c <= 'z';
}

static inline bool ascii_is_letter(int c) {
    return ascii_is_lower(c | ('a' - 'A'));
}

static inline int ascii_to_lower(int c) {
    return ascii_is_upper(c) ? c + ('a' - 'A') : c;
}
