/* The names of languages: BCP 47 tags, such as `ja`, `pt-BR` and `zh-Hant`. */
#pragma once

#include "base/str.h"

/* In its usual spelling: "pt_br" gives "pt-BR". NULL if it is not a tag. */
const char *language_tag(Arena *arena, Str text);
