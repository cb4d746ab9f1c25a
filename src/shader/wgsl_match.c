/* Compares a file's `Args` with the layout of a `#[shader_arg]` struct, member by member. */
#include "shader/arguments.h"
#include "shader/wgsl.h"

typedef struct {
    const Wgsl *wgsl;
    bool is_generic;
    uint32_t *size;
    /* Of an array that ends `Args`: its bytes and, if it has no length, those of one item. */
    uint32_t tail_size, open_stride;
    WgslFault *fault;
    Buffer subject; /* The way from the Kagari struct to the field in hand. */
} Match;

/* Where a type is written, and what is written once aliases are followed. */
typedef struct {
    Str written;
    uint32_t at;
} WgslType;

static Str text_between(const Wgsl *wgsl, uint32_t first, uint32_t end) {
    Str start = wgsl_token(wgsl, first).text, last = wgsl_token(wgsl, MAX(end, first + 1) - 1).text;
    return (Str){start.data, (size_t)(last.data + last.size - start.data)};
}

static WgslType read_type(const Wgsl *wgsl, uint32_t at) {
    WgslType type = {text_between(wgsl, at, wgsl_item_end(wgsl, at)), at};
    for (int hops = 0; hops < LAYOUT_DEPTH_LIMIT; hops++) {
        const WgslDeclaration *alias = wgsl_lookup(wgsl, type.at);
        if (!alias || !wgsl_is(wgsl, alias->first, "alias")) break;
        type.at = alias->name + 2;
    }
    return type;
}

static bool is_named(const Wgsl *wgsl, uint32_t at, const char *name) {
    enum { STEM = 4 }; /* The length of `vec2`. */
    if (!str_starts_with(str_from(name), "vec")) return wgsl_is(wgsl, at, name);
    Str word = wgsl_token(wgsl, at).text;
    if (word.size < STEM || memcmp(word.data, name, STEM) != 0) return false;
    return word.size == STEM ? wgsl_is(wgsl, read_type(wgsl, at + 2).at, "f32")
                             : word.size == STEM + 1 && word.data[STEM] == 'f';
}

static bool differs(Match *match, WgslType type, const char *wanted) {
    return wgsl_fail(match->fault, type.written, "`%s` arrives as %s, not `%.*s`",
                     match->subject.data, wanted, (int)MIN(type.written.size, 60),
                     type.written.data);
}

static bool match_type(Match *match, Value layout, WgslType type, bool is_last);

static bool match_array(Match *match, Value layout, WgslType type, bool is_last) {
    const Wgsl *wgsl = match->wgsl;
    if (!wgsl_is(wgsl, type.at, "array")) return differs(match, type, "an array");
    uint32_t comma = wgsl_item_end(wgsl, type.at + 2);
    int64_t given = value_int(value_field(layout, 1)), length;
    if (!wgsl_is(wgsl, comma, ",") || !wgsl_evaluate(wgsl, comma + 1, &length)) length = given;
    if (is_last) {
        uint32_t stride = layout_footprint(value_field(layout, 0)).size;
        match->tail_size = stride * (uint32_t)MIN(MAX(length, 1), ARGUMENT_BYTE_LIMIT + 1);
        if (!wgsl_is(wgsl, comma, ",")) match->open_stride = stride;
    }
    if (length != given && !(length > given && is_last && match->is_generic)) {
        return wgsl_fail(match->fault, type.written, "`%s` has %lld items, not %lld",
                         match->subject.data, (long long)given, (long long)length);
    }
    buffer_add(&match->subject, str_from("[0]"));
    return match_type(match, value_field(layout, 0), read_type(wgsl, type.at + 2), false);
}

/* The number in a member's `@align` or `@size`, or else `otherwise`. */
static uint32_t attribute(const Wgsl *wgsl, uint32_t first, const char *name, uint32_t otherwise) {
    uint32_t end = wgsl_skip_attributes(wgsl, first), at = wgsl_next(wgsl, first, end, name);
    int64_t value;
    return at < end && wgsl_evaluate(wgsl, at + 2, &value) && value > 0 ? (uint32_t)value
                                                                        : otherwise;
}

static bool match_struct(Match *match, Value layout, WgslType type, bool is_outermost) {
    const Wgsl *wgsl = match->wgsl;
    const WgslDeclaration *declared = wgsl_lookup(wgsl, type.at);
    if (!declared || !wgsl_is(wgsl, declared->first, "struct"))
        return differs(match, type, "a struct");
    size_t subject_size = match->subject.size;
    uint32_t count = layout_field_count(layout), index = 0, offset = 0;
    Footprint whole = layout_footprint(layout);
    for (uint32_t at = declared->name + 2; at + 1 < declared->end; index++) {
        uint32_t name = wgsl_skip_attributes(wgsl, at), end = wgsl_item_end(wgsl, name);
        /* Broken syntax is for the validator to report. */
        if (!wgsl_is(wgsl, name + 1, ":") || wgsl_is(wgsl, end, ";") ||
            wgsl_next(wgsl, name + 2, end, ":") < end)
            return true;
        Str member = wgsl_token(wgsl, name).text;
        if (index == count) {
            return wgsl_fail(match->fault, member, "`%s` has no field for the member `%.*s`",
                             match->subject.data, STR_ARG(member));
        }
        Value field = layout_field(layout, index);
        buffer_format(&match->subject, ".%.*s", STR_ARG(layout_field_name(layout, index)));
        if (!match_type(match, field, read_type(wgsl, name + 2),
                        is_outermost && index + 1 == count))
            return false;
        Footprint footprint = layout_footprint(field);
        offset = align_up(offset, footprint.alignment);
        uint32_t alignment = attribute(wgsl, at, "align", footprint.alignment);
        if (offset % alignment || (!is_outermost && alignment > whole.alignment) ||
            attribute(wgsl, at, "size", footprint.size) != footprint.size) {
            return wgsl_fail(match->fault, text_between(wgsl, at, name),
                             "`%s` arrives without the padding that this asks for",
                             match->subject.data);
        }
        if (is_outermost) whole.alignment = MAX(whole.alignment, alignment);
        offset += is_outermost && match->tail_size ? match->tail_size : footprint.size;
        buffer_truncate(&match->subject, subject_size);
        at = end + 1;
    }
    if (is_outermost) {
        /* An open array ends where its items do, so that `arrayLength` counts no padding. */
        uint32_t least =
            match->open_stride ? offset - match->tail_size + match->open_stride : offset;
        *match->size = MAX(offset, align_up(least, whole.alignment));
    }
    return index == count || wgsl_fail(match->fault, wgsl_token(wgsl, declared->name).text,
                                       "there is no member for `%s.%.*s`", match->subject.data,
                                       STR_ARG(layout_field_name(layout, index)));
}

static bool match_type(Match *match, Value layout, WgslType type, bool is_last) {
    if (value_tag(layout) == LAYOUT_ARRAY) return match_array(match, layout, type, is_last);
    if (value_tag(layout) == LAYOUT_STRUCT) return match_struct(match, layout, type, false);
    const char *name = layout_wgsl_name(layout);
    if (!name || is_named(match->wgsl, type.at, name)) return true;
    Buffer quoted = {0};
    buffer_format(&quoted, "`%s`", name);
    differs(match, type, quoted.data);
    buffer_free(&quoted);
    return false;
}

bool wgsl_match_arguments(const Wgsl *wgsl, Value layout, const char *subject, bool is_generic,
                          uint32_t *size, WgslFault *fault) {
    const WgslDeclaration *args = wgsl_find(wgsl, "Args");
    if (!args) return true;
    Match match = {.wgsl = wgsl, .is_generic = is_generic, .size = size, .fault = fault};
    buffer_add(&match.subject, str_from(subject));
    WgslType type = {wgsl_token(wgsl, args->name).text, args->name};
    if (wgsl_is(wgsl, args->first, "alias")) type = read_type(wgsl, args->name + 2);
    bool matches = value_tag(layout) == LAYOUT_STRUCT ? match_struct(&match, layout, type, true)
                                                      : match_type(&match, layout, type, false);
    buffer_free(&match.subject);
    return matches;
}
