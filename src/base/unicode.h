/* Bytes to text, and text to a form in which spellings can be compared. */
#pragma once

#include "base/str.h"

/* Appends `bytes` to `text` as UTF-8 with "\n" line ends. A byte order mark decides the encoding.
 * Without one the bytes are UTF-8 or, if they are not and `legacy` is given, that encoding.
 * On failure `text` ends where the first bad byte is. */
bool unicode_decode(Str bytes, const char *legacy, Buffer *text);
bool unicode_knows_encoding(const char *name);
/* The bytes of the text's first character if it shows nothing and has no width, or else 0. Web
 * pages, joined files and old editors leave those behind. */
size_t unicode_unseen_size(Str text);
/* The same for those and for white space of any width. */
size_t unicode_blank_size(Str text);
/* Without the blanks around it. */
Str unicode_trim(Str text);
/* Equal for names that differ only in letter case or Unicode normalisation. */
const char *unicode_fold(Arena *arena, Str text);
/* Equal for names that differ only in Unicode normalisation. */
const char *unicode_compose(Arena *arena, Str text);
