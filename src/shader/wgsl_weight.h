/* Private: a rough measure of what WGSL costs a driver to compile and to run. */
#pragma once

#include "shader/wgsl.h"

typedef struct {
    const Wgsl *wgsl;
    WgslFault *fault;
    uint64_t *weights; /* By declaration; 0 until it is reached. */
    uint32_t *heights; /* The longest chain of declarations that each begins. */
    uint32_t depth, tallest;
    uint64_t item_weight;
} Scales;

bool wgsl_is_light(const Wgsl *wgsl, WgslFault *fault);

Scales scales_create(const Wgsl *wgsl, WgslFault *fault);
void scales_free(Scales *scales);
/* The weight of a stretch of tokens, in a file that is light. */
uint32_t scales_weigh(Scales *scales, uint32_t at, uint32_t end);
