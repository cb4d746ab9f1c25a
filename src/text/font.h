/* Fonts. A font, and whatever uses it, belongs to one thread at a time. */
#pragma once

#include "base/str.h"

typedef struct Font Font;

/* Well above the largest CJK collections. */
enum { FONT_FILE_LIMIT = 128 << 20 };

/* Loads a TTF, an OTF or the first font of a TTC, and keeps a copy of the bytes. Returns NULL, or
 * else the reason, such as "it is not a TTF, OTF or TTC font". */
const char *font_load(Str bytes, Font **font);
/* Loads BIZ UDPGothic with its bold face. Returns NULL, or else the reason. */
const char *font_load_default(Font **font);
/* Where font_load_default looks, in place of the installed font's folder. The string must last. */
void font_set_default_directory(const char *directory);
/* Accepts NULL. */
void font_destroy(Font *font);
