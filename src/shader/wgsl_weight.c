/* Counts tokens as a driver meets them: with each call written out, and each array at its size. */
#include "shader/wgsl_weight.h"

enum {
    REFERENCE_LIMIT = 64,   /* Declarations that each name the next. */
    WEIGHT_LIMIT = 1 << 16, /* Of a function, with every call written out. */
    COSTLY_CALL_WEIGHT = 100,
    ITEM_WEIGHT = 64, /* Of each number in an array: drivers are slow to compile large ones. */
};

static bool weigh(Scales *scales, uint32_t at, uint32_t end, Map *locals, uint64_t *weight);

static bool weigh_declaration(Scales *scales, const WgslDeclaration *declaration,
                              uint64_t *weight) {
    size_t index = (size_t)(declaration - scales->wgsl->declarations.items);
    if (!scales->weights[index] && scales->depth < REFERENCE_LIMIT) {
        /* One that names itself is the validator's to refuse. */
        scales->weights[index] = 1;
        uint32_t tallest = scales->tallest;
        uint64_t own = 1;
        Map locals = {0};
        scales->tallest = 0;
        scales->depth++;
        bool fits = weigh(scales, declaration->name + 1, declaration->end, &locals, &own);
        scales->depth--;
        map_free(&locals);
        if (!fits) return false;
        scales->weights[index] = own;
        scales->heights[index] = scales->tallest + 1;
        scales->tallest = tallest;
    }
    if (!scales->weights[index] || scales->heights[index] > REFERENCE_LIMIT) {
        return wgsl_fail(scales->fault, wgsl_token(scales->wgsl, declaration->name).text,
                         "declarations depend on each other more than %d deep", REFERENCE_LIMIT);
    }
    scales->tallest = MAX(scales->tallest, scales->heights[index]);
    /* A variable or a constant exists once, however often it is read. */
    bool is_data = wgsl_is(scales->wgsl, declaration->first, "var") ||
                   wgsl_is(scales->wgsl, declaration->first, "const");
    *weight += is_data ? 1 : scales->weights[index];
    return true;
}

/* The weight of the value that a word names. */
static uint64_t bulk_of(const Scales *scales, uint32_t at, const Map *locals) {
    const Wgsl *wgsl = scales->wgsl;
    const WgslDeclaration *global = wgsl_lookup(wgsl, at);
    uint64_t local = map_get(locals, wgsl_token(wgsl, at).name);
    if (local) return local;
    bool is_data = global && !wgsl_is(wgsl, global->first, "fn");
    return is_data ? scales->weights[global - wgsl->declarations.items] : 0;
}

/* Of the values from `at` to `end`: an array whose type is inferred holds them all, and anything
 * else at most the largest. */
static uint64_t bulk_between(const Scales *scales, uint32_t at, uint32_t end, const Map *locals,
                             bool *builds_array) {
    uint64_t sum = 0, most = 1;
    for (*builds_array = false; at < end; at++) {
        *builds_array |= wgsl_is(scales->wgsl, at, "array") && wgsl_is(scales->wgsl, at + 1, "(");
        uint64_t bulk = bulk_of(scales, at, locals);
        if (wgsl_is(scales->wgsl, at + 1, "[")) bulk /= 2;
        sum += MAX(bulk, 1);
        most = MAX(most, bulk);
    }
    return *builds_array ? sum : most;
}

/* `array<T, N>`, whose `<` is at `*at`. Moves that to the `>`. */
static bool weigh_array(Scales *scales, uint32_t *at, Map *locals, uint64_t *weight) {
    const Wgsl *wgsl = scales->wgsl;
    uint32_t first = *at + 1, comma = wgsl_item_end(wgsl, first);
    uint64_t element = 0;
    int64_t length = 1;
    if (++scales->depth > REFERENCE_LIMIT)
        return wgsl_fail(scales->fault, wgsl_token(wgsl, first).text, "this is nested too deeply");
    if (!weigh(scales, first, comma, locals, &element)) return false;
    scales->depth--;
    *at = comma;
    if (wgsl_is(wgsl, comma, ",") && !wgsl_is(wgsl, comma + 1, ">")) {
        *at = wgsl_item_end(wgsl, comma + 1);
        if (!wgsl_evaluate(wgsl, comma + 1, &length))
            return wgsl_fail(scales->fault, wgsl_token(wgsl, comma + 1).text,
                             "write this length with whole numbers, `+ - * / <<` and constants "
                             "declared outside functions");
    }
    Str type = wgsl_token(wgsl, first).text;
    uint64_t numbers = str_starts_with(type, "mat") ? 16 : str_starts_with(type, "vec") ? 4 : 1;
    /* A struct or an alias may hold anything; its tokens are the best guess at how much. */
    if (wgsl_lookup(wgsl, first) && element < scales->item_weight) numbers = element / 2;
    *weight += MAX(element, numbers * scales->item_weight) * (uint64_t)MAX(length, 1);
    return true;
}

static bool is_costly_call(const Wgsl *wgsl, uint32_t at) {
    static const char *const STEMS[] = {"kg_", "texture", "pow",  "exp",  "log", "sin",
                                        "cos", "tan",     "asin", "acos", "atan"};
    if (!wgsl_is(wgsl, at + 1, "(") || wgsl_lookup(wgsl, at)) return false;
    for (size_t i = 0; i < COUNT_OF(STEMS); i++) {
        if (str_starts_with(wgsl_token(wgsl, at).text, STEMS[i])) return true;
    }
    return false;
}

static bool weigh(Scales *scales, uint32_t at, uint32_t end, Map *locals, uint64_t *weight) {
    const Wgsl *wgsl = scales->wgsl;
    uint32_t statement = at;
    uint64_t before = *weight;
    for (; at < end; at++) {
        Str place = wgsl_token(wgsl, at).text;
        const WgslDeclaration *named = wgsl_is(wgsl, at - 1, ".") ? NULL : wgsl_lookup(wgsl, at);
        *weight += is_costly_call(wgsl, at) ? COSTLY_CALL_WEIGHT : 1;
        if (wgsl_is(wgsl, at, "array") && wgsl_is(wgsl, at + 1, "<")) {
            at++;
            if (!weigh_array(scales, &at, locals, weight)) return false;
        } else if (named && !wgsl_is(wgsl, at + 1, ":")) {
            if (!weigh_declaration(scales, named, weight)) return false;
        } else if (str_is(place, "let") || str_is(place, "var") || str_is(place, "const")) {
            statement = at;
            before = *weight;
        } else if (str_is(place, ";")) {
            bool builds_array;
            uint64_t bulk = bulk_between(scales, statement, at, locals, &builds_array);
            if (builds_array) *weight += bulk;
            if (wgsl_next(wgsl, statement, at, "array") < at) bulk = MAX(bulk, *weight - before);
            uint32_t name = wgsl_token(wgsl, statement + 1).name;
            if (name) map_put(locals, name, bulk);
            statement = at;
            before = *weight;
        }
        if (*weight > WEIGHT_LIMIT) {
            return wgsl_fail(scales->fault, place,
                             "the shader is too large: with each call written out and each array "
                             "counted, its weight passes %d here",
                             WEIGHT_LIMIT);
        }
    }
    return true;
}

Scales scales_create(const Wgsl *wgsl, WgslFault *fault) {
    return (Scales){.wgsl = wgsl,
                    .fault = fault,
                    .item_weight = ITEM_WEIGHT,
                    .weights = NEW_ARRAY(uint64_t, wgsl->declarations.count),
                    .heights = NEW_ARRAY(uint32_t, wgsl->declarations.count)};
}

void scales_free(Scales *scales) {
    memory_free(scales->weights);
    memory_free(scales->heights);
}

/* Weighs either the types or all the rest. A type that only the arguments have is in a buffer,
 * where its arrays cost nothing. */
static bool is_light(const Wgsl *wgsl, bool of_types, WgslFault *fault) {
    Scales scales = scales_create(wgsl, fault);
    if (of_types) scales.item_weight = 0;
    bool fits = true;
    uint64_t data = 0;
    for (uint32_t i = 0; i < wgsl->declarations.count && fits; i++) {
        const WgslDeclaration *declaration = &wgsl->declarations.items[i];
        if (of_types != (wgsl_is(wgsl, declaration->first, "struct") ||
                         wgsl_is(wgsl, declaration->first, "alias")))
            continue;
        fits = weigh_declaration(&scales, declaration, &(uint64_t){0});
        if (wgsl_is(wgsl, declaration->first, "var")) data += scales.weights[i];
        if (fits && data > WEIGHT_LIMIT)
            fits = wgsl_fail(fault, wgsl_token(wgsl, declaration->name).text,
                             "the shader's variables together weigh over %d", WEIGHT_LIMIT);
    }
    scales_free(&scales);
    return fits;
}

bool wgsl_is_light(const Wgsl *wgsl, WgslFault *fault) {
    return is_light(wgsl, true, fault) && is_light(wgsl, false, fault);
}

uint32_t scales_weigh(Scales *scales, uint32_t at, uint32_t end) {
    uint64_t weight = 0;
    Map locals = {0};
    weigh(scales, at, end, &locals, &weight);
    map_free(&locals);
    return (uint32_t)MIN(weight, WEIGHT_LIMIT);
}
