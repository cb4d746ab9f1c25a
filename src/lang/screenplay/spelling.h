/* Text as writers type it. A full-width sign or letter counts as the ASCII one, and names match
 * whatever their width, case, kana and spacing. */
#pragma once

#include "base/map.h"

/* Equal for spellings of one name. 0 for one with no letters. */
typedef uint64_t Key;

/* A name in the form in which it is compared. */
typedef struct {
    const uint16_t *units;
    uint32_t count;
} Folded;

/* The first character, made narrow; 0 at the end. */
uint32_t first_character(Str text);
uint32_t last_character(Str text);
Str without_last(Str text);
/* Moves past the first character, and returns it made narrow. */
uint32_t take_character(Str *text);
/* Moves past `spelling`, whose letters are in lower case, if the text begins with it. */
bool take(Str *text, const char *spelling);
static inline bool begins(Str text, const char *spelling) {
    return take(&text, spelling);
}
/* Whether the text is one of the spellings, which are parted by spaces. */
bool is_one_of(Str text, const char *spellings);
/* Whether `c` is one of the characters. */
bool is_among(uint32_t c, const char *characters);
/* The text from the first of the characters on; empty, at its end, if it has none. */
Str find_any(Str text, const char *characters);
/* The next run between spaces or commas, or the inside of a quotation. Its data is NULL at the end.
 */
Str take_word(Str *text);
Str trim(Str text);
bool is_letter(uint32_t c);
bool is_kanji(uint32_t c);
/* The part of `text` before `rest`, which lies in it. */
static inline Str before(Str text, Str rest) {
    return (Str){text.data, (size_t)(rest.data - text.data)};
}

/* From the start of `first` to the end of `last`. */
static inline Str spanning(Str first, Str last) {
    return (Str){first.data, (size_t)(last.data + last.size - first.data)};
}

/* Takes digits, with a sign and a fraction, as a count of thousandths. */
bool take_number(Str *text, int64_t *thousandths);
bool read_integer(Str text, int64_t *value);
/* In milliseconds. A number without a unit is seconds, if `allows_bare`. */
bool read_duration(Str text, bool allows_bare, uint32_t *ms);
bool read_color(Str text, uint32_t *rgb);

Folded fold_name(Arena *arena, Str name);
Key name_key(Str name);
/* The key of the English word that a word of the screenplay language stands for. */
Key word_key(Str word);
/* That English word, or the word itself. */
Str word_meaning(Str word);
static inline bool word_is(Str word, const char *english) {
    return word_key(word) == word_key(str_from(english));
}
/* Whether `candidate` is within a typo or two of `name`. Their first `fixed` units must agree. */
bool is_near_miss(Folded name, Folded candidate, uint32_t fixed);
/* The name as a Kagari identifier, which is no keyword. */
const char *identifier_for(Arena *arena, Str name);
