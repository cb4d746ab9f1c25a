#include "base/wire.h"

enum { LONGEST_NUMBER = 10, WORD_BYTES = 8 };

void wire_add_number(Buffer *out, uint64_t number) {
    if (UNLIKELY(out->size + LONGEST_NUMBER >= out->capacity)) buffer_reserve(out, LONGEST_NUMBER);
    for (; number >= 0x80; number >>= 7) out->data[out->size++] = (char)(number | 0x80);
    out->data[out->size++] = (char)number;
    out->data[out->size] = '\0';
}

void wire_add_signed(Buffer *out, int64_t number) {
    wire_add_number(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void wire_add_word(Buffer *out, uint64_t word) {
    for (int i = 0; i < WORD_BYTES; i++) buffer_add_char(out, (char)(word >> 8 * i));
}

void wire_add_str(Buffer *out, Str bytes) {
    wire_add_number(out, bytes.size);
    buffer_add(out, bytes);
}

uint64_t wire_fail(Wire *wire) {
    *wire = (Wire){{"", 0}, true};
    return 0;
}

uint64_t wire_long_number(Wire *wire, uint64_t most) {
    uint64_t number = 0;
    for (size_t i = 0; i < MIN(wire->rest.size, LONGEST_NUMBER); i++) {
        uint8_t byte = (uint8_t)wire->rest.data[i];
        number |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte >= 0x80) continue;
        wire->rest = (Str){wire->rest.data + i + 1, wire->rest.size - i - 1};
        return number <= most ? number : wire_fail(wire);
    }
    return wire_fail(wire);
}

static Str take(Wire *wire, uint64_t size) {
    if (size > wire->rest.size) size = wire_fail(wire);
    if (!size) return (Str){"", 0};
    Str taken = {wire->rest.data, size};
    wire->rest = (Str){taken.data + size, wire->rest.size - size};
    return taken;
}

uint64_t wire_word(Wire *wire) {
    Str bytes = take(wire, WORD_BYTES);
    uint64_t word = 0;
    for (size_t i = 0; i < bytes.size; i++) word |= (uint64_t)(uint8_t)bytes.data[i] << 8 * i;
    return word;
}

Str wire_str(Wire *wire) {
    return take(wire, wire_number(wire, UINT64_MAX));
}
