/* Measures, packs and describes arguments. */
#include "shader/arguments.h"

#include <math.h>

#include "vm/number.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

enum { OVER_LIMIT = ARGUMENT_BYTE_LIMIT + 16, WORD = 4 };

static uint32_t array_length(Value layout) {
    return (uint32_t)MIN((uint64_t)value_int(value_field(layout, 1)), OVER_LIMIT);
}

/* Every part takes at least a word and the sum stops at the limit, which bounds the work. */
static Footprint measure(Value layout, int depth) {
    if (depth > LAYOUT_DEPTH_LIMIT) return (Footprint){OVER_LIMIT, WORD};
    Footprint whole = {0, WORD};
    switch (value_tag(layout)) {
    case LAYOUT_PAIR: return (Footprint){2 * WORD, 2 * WORD};
    case LAYOUT_COLOR: return (Footprint){4 * WORD, 4 * WORD};
    case LAYOUT_TOO_LARGE: return (Footprint){OVER_LIMIT, WORD};
    case LAYOUT_ARRAY:
        whole = measure(value_field(layout, 0), depth + 1);
        whole.size *= MAX(array_length(layout), 1);
        break;
    case LAYOUT_STRUCT:
        for (uint32_t i = 0; i < layout_field_count(layout) && whole.size < OVER_LIMIT; i++) {
            Footprint field = measure(layout_field(layout, i), depth + 1);
            whole.size = align_up(whole.size, field.alignment) + field.size;
            whole.alignment = MAX(whole.alignment, field.alignment);
        }
        break;
    default: break;
    }
    whole.size = align_up(MIN(MAX(whole.size, WORD), OVER_LIMIT), whole.alignment);
    return whole;
}

Footprint layout_footprint(Value layout) {
    return measure(layout, 0);
}

const char *layout_wgsl_name(Value layout) {
    static const char *const NAMES[] = {
        [LAYOUT_UNIT] = "KgNoArgs", [LAYOUT_BOOL] = "u32",       [LAYOUT_U32] = "u32",
        [LAYOUT_I32] = "i32",       [LAYOUT_NUMBER] = "f32",     [LAYOUT_ANGLE] = "f32",
        [LAYOUT_DURATION] = "f32",  [LAYOUT_PAIR] = "vec2<f32>", [LAYOUT_COLOR] = "vec4<f32>"};
    return value_tag(layout) < COUNT_OF(NAMES) ? NAMES[value_tag(layout)] : NULL;
}

static double channel(Value color, uint32_t index) {
    return (uint8_t)value_int(value_field(color, index)) / 255.0;
}

/* One of the floats that a value becomes. A colour is premultiplied, in linear light. */
static double component(LayoutKind kind, Value value, uint32_t index) {
    if (kind == LAYOUT_NUMBER) return number_to_double(value);
    if (kind == LAYOUT_COLOR) {
        double level = channel(value, index);
        if (index == 3) return level;
        return channel(value, 3) *
               (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    double unit = kind == LAYOUT_ANGLE ? RADIANS_PER_DEGREE : kind == LAYOUT_DURATION ? 0.001 : 1;
    return number_to_double(value_field(value, index)) * unit;
}

static void pack(Value layout, Value from, Value to, double progress, char *out) {
    LayoutKind kind = value_tag(layout);
    if (kind == LAYOUT_ARRAY) {
        Value element = value_field(layout, 0);
        size_t stride = layout_footprint(element).size;
        for (uint32_t i = 0; i < array_length(layout); i++)
            pack(element, value_field(from, i), value_field(to, i), progress, out + i * stride);
    } else if (kind == LAYOUT_STRUCT) {
        for (uint32_t i = 0, offset = 0; i < layout_field_count(layout); i++) {
            Value field = layout_field(layout, i);
            Footprint footprint = layout_footprint(field);
            offset = align_up(offset, footprint.alignment);
            pack(field, value_field(from, i), value_field(to, i), progress, out + offset);
            offset += footprint.size;
        }
    } else if (kind >= LAYOUT_NUMBER && kind <= LAYOUT_COLOR) {
        for (uint32_t i = 0; i < layout_footprint(layout).size / WORD; i++) {
            double start = component(kind, from, i);
            double mixed = start + (component(kind, to, i) - start) * progress;
            /* An easing may overshoot, but a colour cannot. */
            if (kind == LAYOUT_COLOR) mixed = fmin(fmax(mixed, 0), 1);
            memcpy(out + (size_t)i * WORD, &(float){(float)fmin(fmax(mixed, -1e30), 1e30)}, WORD);
        }
    } else {
        memcpy(out, &(uint32_t){(uint32_t)value_int(to)}, WORD);
    }
}

Str arguments_pack(Arena *arena, Value layout, uint32_t size, Value from, Value to,
                   double progress) {
    uint32_t room = MAX(layout_footprint(layout).size, size);
    if (room > ARGUMENT_BYTE_LIMIT || !size || size % WORD) return (Str){0};
    char *bytes = arena_alloc(arena, room);
    pack(layout, from, to, progress, bytes);
    return (Str){bytes, size};
}

static void describe_leaf(LayoutKind kind, Value value, Buffer *out) {
    switch (kind) {
    case LAYOUT_UNIT: break;
    case LAYOUT_BOOL: buffer_add(out, str_from(value ? "true" : "false")); break;
    case LAYOUT_ANGLE:
    case LAYOUT_DURATION:
        number_format(value_field(value, 0), out);
        buffer_add(out, str_from(kind == LAYOUT_ANGLE ? "°" : " ms"));
        break;
    case LAYOUT_PAIR:
        for (uint32_t i = 0; i < 2; i++) {
            buffer_add(out, str_from(i ? ", " : "("));
            number_format(value_field(value, i), out);
        }
        buffer_add_char(out, ')');
        break;
    case LAYOUT_COLOR:
        buffer_add_char(out, '#');
        for (uint32_t i = 0; i < (channel(value, 3) < 1 ? 4 : 3); i++)
            buffer_format(out, "%02x", (uint8_t)value_int(value_field(value, i)));
        break;
    default: number_format(value, out); break;
    }
}

static void describe(Value layout, Value value, bool is_outermost, size_t stop, Buffer *out) {
    LayoutKind kind = value_tag(layout);
    if (kind != LAYOUT_ARRAY && kind != LAYOUT_STRUCT) {
        describe_leaf(kind, value, out);
        return;
    }
    bool is_array = kind == LAYOUT_ARRAY;
    uint32_t count = is_array ? array_length(layout) : layout_field_count(layout);
    if (!is_outermost) buffer_add_char(out, is_array ? '[' : '{');
    for (uint32_t i = 0; i < count; i++) {
        if (i) buffer_add(out, str_from(", "));
        if (out->size > stop) {
            buffer_add(out, str_from("..."));
            break;
        }
        if (!is_array) buffer_format(out, "%.*s: ", STR_ARG(layout_field_name(layout, i)));
        describe(is_array ? value_field(layout, 0) : layout_field(layout, i), value_field(value, i),
                 false, stop, out);
    }
    if (!is_outermost) buffer_add_char(out, is_array ? ']' : '}');
}

void arguments_describe(Value layout, Value arguments, Buffer *out) {
    enum { READABLE_SIZE = 200 };
    if (layout_footprint(layout).size > ARGUMENT_BYTE_LIMIT)
        buffer_add(out, str_from("..."));
    else
        describe(layout, arguments, true, out->size + READABLE_SIZE, out);
}
