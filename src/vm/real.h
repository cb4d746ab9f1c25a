/* `f64` values. One is held without allocating, as what passes for an integer: it is scaled down so
 * that the top bit of its exponent is clear, and that bit is turned into the tag. So it keeps all
 * 53 bits, its size is below 2^513, and it is never infinite or NaN. */
#pragma once

#include <string.h>

#include "vm/value.h"

#define REAL_SCALE 0x1p512

/* Sums and comparisons can work on these as they are. */
static inline double value_scaled_real(Value value) {
    uint64_t bits = (uint64_t)value >> 2 | (uint64_t)value << 62;
    double scaled;
    memcpy(&scaled, &bits, sizeof scaled);
    return scaled;
}

/* The result is no integer, and must not be kept, if the number is out of range. */
static inline Value value_from_scaled_real(double scaled) {
    uint64_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    return (Value)(bits << 2 | bits >> 62);
}

static inline double value_real(Value value) {
    return value_is_int(value) ? value_scaled_real(value) * REAL_SCALE : 0;
}

/* False if it is out of range. */
static inline bool real_to_value(double number, Value *value) {
    Value made = value_from_scaled_real(number / REAL_SCALE);
    if (value_is_int(made)) *value = made;
    return value_is_int(made);
}

/* A short real is the upper half of a scaled one, which is all of a round number. */
static inline bool real_to_short(Value value, int32_t *half) {
    *half = (int32_t)(uint32_t)((uint64_t)value >> 34 | ((uint64_t)value & 3) << 30);
    return (uint32_t)((uint64_t)value >> 2) == 0;
}

static inline double short_scaled_real(int32_t half) {
    uint64_t bits = (uint64_t)(uint32_t)half << 32;
    double scaled;
    memcpy(&scaled, &bits, sizeof scaled);
    return scaled;
}

/* The nearest to an exact number. False if it is out of range. */
bool real_from_number(Value number, Value *value);
/* The fewest digits that read back as the same number. */
void real_format(double number, Buffer *out);

struct Vm;
void real_register_builtins(struct Vm *vm);
