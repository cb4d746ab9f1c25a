/* Keeps a shader from exhausting whatever compiles or runs it.
 *
 * A driver recurses over expressions, writes every call out in full and gives every array its own
 * memory, and none of that can be interrupted. So the file is weighed first. WGSL has no recursion,
 * which leaves loops as the only way to run for ever, and each of those is given a way out. */
#include "shader/wgsl.h"

enum {
    NESTING_LIMIT = 48,      /* Brackets, and the `else` arms of one `if` at an eighth each. */
    STATEMENT_LIMIT = 500,   /* Operators within one pair of brackets, and those around it. */
    REFERENCE_LIMIT = 64,    /* Declarations that each name the next. */
    WEIGHT_LIMIT = 1 << 16,  /* Tokens and array items, with every call written out. */
    ENGINE_CALL_WEIGHT = 100, /* About that of `kg_source`. */
    LOOP_LIMIT = 256,
    ARMS_PER_LEVEL = 8,
};

#define PRIVATE_PREFIX "kg_private"

static bool keeps_to_contract(const Wgsl *wgsl, WgslFault *fault) {
    static const char *const ENGINE_ATTRIBUTES[] = {"group", "binding", "vertex", "fragment",
                                                    "compute"};
    for (uint32_t at = 0; at < wgsl->tokens.count; at++) {
        Str text = wgsl->tokens.items[at].text;
        if (str_starts_with(text, PRIVATE_PREFIX))
            return wgsl_fail(fault, text, "`%.*s` is private to the engine", STR_ARG(text));
        for (size_t i = 0; i < COUNT_OF(ENGINE_ATTRIBUTES) && str_is(text, "@"); i++) {
            if (wgsl_is(wgsl, at + 1, ENGINE_ATTRIBUTES[i]))
                return wgsl_fail(fault, text,
                                 "the engine declares all bindings and entry points; remove `@%s`",
                                 ENGINE_ATTRIBUTES[i]);
        }
    }
    LIST_EACH (declaration, wgsl->declarations) {
        Str name = wgsl_token(wgsl, declaration->name).text;
        if (str_starts_with(name, "kg_") || str_starts_with(name, "Kg") ||
            str_starts_with(name, "KG_") || str_is(name, "args"))
            return wgsl_fail(fault, name, "the name `%.*s` is reserved for the engine",
                             STR_ARG(name));
    }
    return true;
}

static bool is_loop(const Wgsl *wgsl, uint32_t at) {
    return wgsl_is(wgsl, at, "loop") || wgsl_is(wgsl, at, "for") || wgsl_is(wgsl, at, "while");
}

bool wgsl_has_loops(const Wgsl *wgsl) {
    return wgsl_mentions(wgsl, "loop") || wgsl_mentions(wgsl, "for") || wgsl_mentions(wgsl, "while");
}

/* Whether the loop at `at` has neither a condition nor a statement that leaves it. */
static bool is_endless(const Wgsl *wgsl, uint32_t at) {
    uint32_t end = wgsl->tokens.count, body = wgsl_next(wgsl, at, end, "{");
    if (wgsl_is(wgsl, at, "for") && !wgsl_is(wgsl, wgsl_next(wgsl, at, body, ";") + 1, ";"))
        return false;
    for (uint32_t i = at + 1; i < body && wgsl_is(wgsl, at, "while"); i++) {
        if (!wgsl_is(wgsl, i, "(") && !wgsl_is(wgsl, i, ")") && !wgsl_is(wgsl, i, "true"))
            return false;
    }
    for (uint32_t i = body, depth = 0; i < end; i++) {
        if (wgsl_is(wgsl, i, "break") || wgsl_is(wgsl, i, "return")) return false;
        depth += wgsl_is(wgsl, i, "{") - wgsl_is(wgsl, i, "}");
        if (!depth) return true;
    }
    return false;
}

static bool loops_can_end(const Wgsl *wgsl, WgslFault *fault) {
    for (uint32_t at = 0, count = 0; at < wgsl->tokens.count; at++) {
        if (!is_loop(wgsl, at)) continue;
        Str keyword = wgsl->tokens.items[at].text;
        if (++count > LOOP_LIMIT)
            return wgsl_fail(fault, keyword, "a shader can have %d loops", LOOP_LIMIT);
        if (is_endless(wgsl, at)) return wgsl_fail(fault, keyword, "this loop never ends");
    }
    return true;
}

static bool is_shallow(const Wgsl *wgsl, WgslFault *fault) {
    /* For each open bracket: the operators so far in its item, and the arms in its `if`. */
    struct {
        uint32_t operators, arms;
    } levels[NESTING_LIMIT + 1] = {0};
    uint32_t depth = 0, operators = 0, arms = 0;
    for (uint32_t at = 0; at < wgsl->tokens.count; at++) {
        WgslToken token = wgsl->tokens.items[at];
        char mark = token.name || !*token.text.data ? 'a' : *token.text.data;
        /* A list of types is as deep as it has `<`, and a comma does not close those. */
        bool ends_item = strchr(";{})]", mark) || (mark == ',' && !wgsl_is(wgsl, at - 1, ">"));
        if (ends_item) {
            operators -= levels[depth].operators;
            levels[depth].operators = 0;
        }
        if (mark == ';' || strchr("})]", mark) ||
            (wgsl_is(wgsl, at, "if") && !wgsl_is(wgsl, at - 1, "else"))) {
            arms -= levels[depth].arms;
            levels[depth].arms = 0;
        }
        uint32_t is_operator = strchr("+-*/%&|^!~<.[", mark) != NULL;
        uint32_t is_arm = wgsl_is(wgsl, at, "else");
        levels[depth].operators += is_operator;
        levels[depth].arms += is_arm;
        operators += is_operator;
        arms += is_arm;
        if (strchr("})]", mark) && depth) depth--;
        depth += strchr("{([", mark) != NULL;
        if (depth + arms / ARMS_PER_LEVEL > NESTING_LIMIT)
            return wgsl_fail(fault, token.text, "this is nested too deeply");
        if (operators > STATEMENT_LIMIT)
            return wgsl_fail(fault, token.text, "this expression has over %d operators; split it",
                             STATEMENT_LIMIT);
    }
    return true;
}

typedef struct {
    const Wgsl *wgsl;
    WgslFault *fault;
    uint64_t *weights; /* By declaration; 0 until it is reached. */
    uint32_t *heights; /* The longest chain of declarations that each begins. */
    uint32_t depth, tallest;
} Scales;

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
    *weight += element * (uint64_t)MAX(length, 1);
    return true;
}

static bool weigh(Scales *scales, uint32_t at, uint32_t end, Map *locals, uint64_t *weight) {
    const Wgsl *wgsl = scales->wgsl;
    uint32_t statement = at;
    uint64_t before = *weight;
    for (; at < end; at++) {
        Str place = wgsl_token(wgsl, at).text;
        const WgslDeclaration *named = wgsl_is(wgsl, at - 1, ".") ? NULL : wgsl_lookup(wgsl, at);
        *weight += str_starts_with(place, "kg_") ? ENGINE_CALL_WEIGHT : 1;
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
                             "with each call written out and each array counted, the shader passes "
                             "%d tokens here",
                             WEIGHT_LIMIT);
        }
    }
    return true;
}

static bool is_light(const Wgsl *wgsl, WgslFault *fault) {
    Scales scales = {.wgsl = wgsl,
                     .fault = fault,
                     .weights = NEW_ARRAY(uint64_t, wgsl->declarations.count),
                     .heights = NEW_ARRAY(uint32_t, wgsl->declarations.count)};
    bool fits = true;
    uint64_t data = 0;
    for (uint32_t i = 0; i < wgsl->declarations.count && fits; i++) {
        const WgslDeclaration *declaration = &wgsl->declarations.items[i];
        fits = weigh_declaration(&scales, declaration, &(uint64_t){0});
        if (wgsl_is(wgsl, declaration->first, "var")) data += scales.weights[i];
        if (fits && data > WEIGHT_LIMIT)
            fits = wgsl_fail(fault, wgsl_token(wgsl, declaration->name).text,
                             "the shader's variables hold over %d items", WEIGHT_LIMIT);
    }
    memory_free(scales.weights);
    memory_free(scales.heights);
    return fits;
}

bool wgsl_is_within_bounds(const Wgsl *wgsl, WgslFault *fault) {
    Str start = {wgsl->text.data, 0};
    if (wgsl->text.size > WGSL_SIZE_LIMIT)
        return wgsl_fail(fault, start, "the file is over %d KiB", WGSL_SIZE_LIMIT >> 10);
    return keeps_to_contract(wgsl, fault) && is_shallow(wgsl, fault) &&
           loops_can_end(wgsl, fault) && is_light(wgsl, fault);
}

/* Appends the text from `*copied` up to `end`. */
static void copy_to(const char **copied, const char *end, Buffer *out) {
    buffer_add(out, (Str){*copied, (size_t)(end - *copied)});
    *copied = end;
}

/* A function could end with a `loop` that is left only by returning. Now that it can be left
 * otherwise, there must be a value to return after it. */
static void add_last_return(const Wgsl *wgsl, const WgslDeclaration *function, Buffer *out) {
    uint32_t body = wgsl_next(wgsl, function->name, function->end, "{");
    uint32_t arrow = wgsl_next(wgsl, function->name, body, "-");
    while (arrow < body && !wgsl_is(wgsl, arrow + 1, ">"))
        arrow = wgsl_next(wgsl, arrow + 1, body, "-");
    if (arrow >= body) return;
    buffer_add(out, str_from(" return "));
    for (uint32_t at = wgsl_skip_attributes(wgsl, arrow + 2); at < body; at++)
        buffer_add(out, wgsl_token(wgsl, at).text);
    buffer_add(out, str_from("(); "));
}

void wgsl_add_with_bounded_loops(const Wgsl *wgsl, Buffer *out) {
    const char *copied = wgsl->text.data;
    LIST_EACH (function, wgsl->declarations) {
        bool awaits_body = false, has_bare_loop = false;
        for (uint32_t at = function->first; at < function->end; at++) {
            has_bare_loop |= wgsl_is(wgsl, at, "loop");
            awaits_body |= is_loop(wgsl, at);
            if (!awaits_body || !wgsl_is(wgsl, at, "{")) continue;
            awaits_body = false;
            copy_to(&copied, wgsl_token(wgsl, at).text.data + 1, out);
            buffer_add(out, str_from("if " PRIVATE_PREFIX "_is_spent() { break; }"));
        }
        if (!has_bare_loop) continue;
        copy_to(&copied, wgsl_token(wgsl, function->end - 1).text.data, out);
        add_last_return(wgsl, function, out);
    }
    copy_to(&copied, wgsl->text.data + wgsl->text.size, out);
}
