/* Private: a pack's index. Each table is described once, by a function that writes or reads it
 * according to the Packer. Writing runs twice: the first time only gathers the places and shapes
 * that are mentioned, since their tables must come first. */
#pragma once

#include "base/wire.h"
#include "vm/vm.h"

typedef enum { PACK_GATHERING, PACK_WRITING, PACK_READING } PackMode;

/* A source file in outline: for each line, the last column that is mentioned. */
typedef struct {
    IndexList widths;
    IndexList starts; /* The offset that each line will have in the pack's own sources. */
} Outline;

typedef struct {
    PackMode mode;
    Vm *vm;
    Sources *sources;
    Buffer out;
    Wire in;
    const char *problem; /* More to say than that it failed. */

    Interner file_names;
    LIST(Outline) outlines; /* By the number of the file's name. */
    Map outline_numbers;    /* From the address of a name. */
    uint32_t last_given, last_offset;

    LIST(Shape *) shapes; /* Parts before wholes, except around a cycle. */
    Map shape_numbers;
    LIST(int32_t) natives; /* From the pack's numbers to the Vm's. */
} Packer;

static inline bool pack_reads(const Packer *p) {
    return p->mode == PACK_READING;
}

/* Each of these writes what it is given and returns it, or ignores it and returns what it reads. */

static inline uint64_t pack_number(Packer *p, uint64_t number, uint64_t most) {
    if (pack_reads(p)) return wire_number(&p->in, most);
    wire_add_number(&p->out, number);
    return number;
}

static inline int64_t pack_signed(Packer *p, int64_t number) {
    if (pack_reads(p)) return wire_signed(&p->in);
    wire_add_signed(&p->out, number);
    return number;
}

static inline uint32_t pack_count(Packer *p, uint32_t count) {
    return (uint32_t)pack_number(p, count, MIN(p->in.rest.size, INT32_MAX));
}

#define PACK_FIELD(p, field, most) ((field) = (__typeof__(field))pack_number(p, field, most))

/* What is read is borrowed from the pack. */
Str pack_bytes(Packer *p, Str bytes);
const char *pack_name(Packer *p, const char *name);
Span pack_span(Packer *p, Span span);
/* Never NULL, unless reading has failed. */
const Shape *pack_shape(Packer *p, const Shape *shape);
const Shape *pack_optional_shape(Packer *p, const Shape *shape);

/* The tables. */
void pack_places(Packer *p);
void pack_shapes(Packer *p);
void pack_constants(Packer *p);

/* Whether shape_value can be given any index below the shape's size. */
bool shape_is_safe_to_list(const Shape *shape);

/* Both add the reason for a failure to `error`. Where the assets lie is left to the caller. */
bool pack_write_index(Vm *vm, Sources *sources, Buffer *index, Buffer *error);
/* Moves `index` past what it reads. */
bool pack_read_index(Vm *vm, Sources *sources, Wire *index, Buffer *error);
