/* Real time. */
#pragma once

#include <stdint.h>

/* Since some fixed moment; it never goes back. */
uint64_t clock_microseconds(void);
