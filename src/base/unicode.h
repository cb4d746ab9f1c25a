/* Bytes to text, and text to a form in which spellings can be compared. */
#pragma once

#include "base/str.h"

/* Appends `bytes` to `text` as UTF-8 with "\n" line ends. A byte order mark decides the encoding.
 * Without one the bytes are UTF-8 or, if they are not and `legacy` is given, that encoding.
 * On failure `text` ends where the first bad byte is. */
bool unicode_decode(Str bytes, const char *legacy, Buffer *text);
bool unicode_knows_encoding(const char *name);
/* Equal for names that differ only in letter case or Unicode normalisation. */
const char *unicode_fold(Arena *arena, Str text);
/* Equal for names that differ only in Unicode normalisation. */
const char *unicode_compose(Arena *arena, Str text);
