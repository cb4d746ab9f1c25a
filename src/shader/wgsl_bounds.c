/* Keeps a shader from exhausting whatever compiles or runs it.
 *
 * A driver recurses over expressions, writes every call out in full and gives every array its own
 * memory, and none of that can be interrupted. So the file is weighed first. WGSL has no recursion,
 * which leaves loops as the only way to run for ever, and each of those is given a way out. */
#include "shader/wgsl_weight.h"

enum {
    NESTING_LIMIT = 48,    /* Brackets, and the `else` arms of one `if` at an eighth each. */
    STATEMENT_LIMIT = 500, /* Operators within one pair of brackets, and those around it. */
    LEAST_LAP_WEIGHT = 64,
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
    return wgsl_mentions(wgsl, "loop") || wgsl_mentions(wgsl, "for") ||
           wgsl_mentions(wgsl, "while");
}

/* The `}` that closes the `{` at `at`. */
static uint32_t block_end(const Wgsl *wgsl, uint32_t at) {
    for (int depth = 0; at < wgsl->tokens.count; at++) {
        depth += wgsl_is(wgsl, at, "{") - wgsl_is(wgsl, at, "}");
        if (!depth) break;
    }
    return at;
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
    end = block_end(wgsl, body);
    return end < wgsl->tokens.count && wgsl_next(wgsl, body, end, "break") == end &&
           wgsl_next(wgsl, body, end, "return") == end;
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
        uint32_t is_operator = strchr("+-*/%&|^!~<>=.[", mark) != NULL;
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

bool wgsl_is_within_bounds(const Wgsl *wgsl, WgslFault *fault) {
    Str start = {wgsl->text.data, 0};
    if (wgsl->text.size > WGSL_SIZE_LIMIT)
        return wgsl_fail(fault, start, "the file is over %d KiB", WGSL_SIZE_LIMIT >> 10);
    return keeps_to_contract(wgsl, fault) && is_shallow(wgsl, fault) &&
           loops_can_end(wgsl, fault) && wgsl_is_light(wgsl, fault);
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
    Scales scales = scales_create(wgsl, &(WgslFault){0});
    LIST_EACH (function, wgsl->declarations) {
        bool has_bare_loop = false;
        for (uint32_t at = function->first; at < function->end; at++) {
            uint32_t body =
                is_loop(wgsl, at) ? wgsl_next(wgsl, at, function->end, "{") : UINT32_MAX;
            if (body >= function->end) continue;
            has_bare_loop |= wgsl_is(wgsl, at, "loop");
            copy_to(&copied, wgsl_token(wgsl, body).text.data + 1, out);
            uint32_t weight = scales_weigh(&scales, at, block_end(wgsl, body));
            buffer_format(out, "if " PRIVATE_PREFIX "_is_spent(%uu) { break; }",
                          MAX(weight, LEAST_LAP_WEIGHT));
            at = body;
        }
        if (!has_bare_loop || !wgsl_is(wgsl, function->end - 1, "}")) continue;
        copy_to(&copied, wgsl_token(wgsl, function->end - 1).text.data, out);
        add_last_return(wgsl, function, out);
    }
    copy_to(&copied, wgsl->text.data + wgsl->text.size, out);
    scales_free(&scales);
}
