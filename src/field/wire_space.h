/* Lengths, angles and points in stored form. They come back bit for bit. */
#pragma once

#include "base/wire.h"
#include "field/space.h"

static inline void wire_add_real(Buffer *out, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    wire_add_word(out, bits);
}

/* Fails on a number that no field has a use for. */
static inline double wire_real(Wire *wire) {
    uint64_t bits = wire_word(wire);
    double number;
    memcpy(&number, &bits, sizeof number);
    return fabs(number) <= 1e5 ? number : (double)wire_fail(wire);
}

static inline void wire_add_point(Buffer *out, Vec3 point) {
    wire_add_real(out, point.x);
    wire_add_real(out, point.y);
    wire_add_real(out, point.z);
}

static inline Vec3 wire_point(Wire *wire) {
    Vec3 point = {.x = wire_real(wire)};
    point.y = wire_real(wire);
    point.z = wire_real(wire);
    return point;
}
