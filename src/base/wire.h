/* Numbers and strings as bytes that mean the same on every machine. A number is a LEB128 varint; a
 * string is its size, then its bytes. */
#pragma once

#include "base/str.h"

void wire_add_number(Buffer *out, uint64_t number);
void wire_add_signed(Buffer *out, int64_t number);
/* Eight bytes, least first: for hashes, and for what is filled in later. */
void wire_add_word(Buffer *out, uint64_t word);
void wire_add_str(Buffer *out, Str bytes);

/* Reads untrusted bytes. After the first failure every read gives zero or an empty string, so it is
 * enough to look at `failed` before relying on what was read. */
typedef struct {
    Str rest;
    bool failed;
} Wire;

/* Marks the failure, and returns zero. */
uint64_t wire_fail(Wire *wire);
uint64_t wire_long_number(Wire *wire, uint64_t most);

/* Fails on a number above `most`. */
static inline uint64_t wire_number(Wire *wire, uint64_t most) {
    uint8_t first = wire->rest.size ? (uint8_t)*wire->rest.data : 0x80;
    if (first >= 0x80 || first > most) return wire_long_number(wire, most);
    wire->rest = (Str){wire->rest.data + 1, wire->rest.size - 1};
    return first;
}

static inline int64_t wire_signed(Wire *wire) {
    uint64_t folded = wire_number(wire, UINT64_MAX);
    return (int64_t)(folded & 1 ? ~(folded >> 1) : folded >> 1);
}

/* A number below `count`. */
static inline uint32_t wire_index(Wire *wire, uint32_t count) {
    return (uint32_t)(count ? wire_number(wire, count - 1) : wire_fail(wire));
}

/* The length of a list whose items take a byte or more each, so it is safe to allocate. */
static inline uint32_t wire_count(Wire *wire) {
    return (uint32_t)wire_number(wire, MIN(wire->rest.size, INT32_MAX));
}

uint64_t wire_word(Wire *wire);
/* Borrowed from the input. */
Str wire_str(Wire *wire);
