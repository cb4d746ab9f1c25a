/* Text back to bytes, for commands that rewrite a person's file. */
#pragma once

#include "base/str.h"

/* Appends `text` with the encoding, byte order mark and line ends of `original`, which
 * unicode_decode took with `legacy`. False unless the result decodes to just that text. */
bool encode_like(Str text, Str original, const char *legacy, Buffer *bytes);
