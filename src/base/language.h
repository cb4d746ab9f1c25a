/* Matching a wanted language to those on offer. */
#pragma once

#include <stdint.h>

/* Higher is a better match, and zero is another language. `offered` is a BCP 47 tag; `wanted` may
 * also be a POSIX locale, such as zh_TW.UTF-8. */
uint32_t language_closeness(const char *offered, const char *wanted);
