/* Tokens, declarations and constant lengths. */
#include "shader/wgsl.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"

/* The bytes of the line break, or else of the blank, that the text begins with. WGSL has a few of
 * each outside ASCII, and this reading must agree with wgpu's on where a comment ends. */
static size_t blank_size(Str rest, bool only_breaks) {
    static const char *const BLANKS[] = {
        "\n",           "\r", "\v", "\f",           "\xC2\x85",     "\xE2\x80\xA8",
        "\xE2\x80\xA9", " ",  "\t", "\xE2\x80\x8E", "\xE2\x80\x8F",
    };
    enum { BREAK_COUNT = 7 };
    if (*rest.data > ' ' && *rest.data < 0x7F) return 0;
    for (size_t i = 0; i < (only_breaks ? BREAK_COUNT : COUNT_OF(BLANKS)); i++) {
        if (str_starts_with(rest, BLANKS[i])) return strlen(BLANKS[i]);
    }
    return 0;
}

static Str after(Str text, size_t size) {
    return (Str){text.data + size, text.size - size};
}

static size_t comment_size(Wgsl *wgsl, Str rest) {
    size_t size = 0;
    if (str_starts_with(rest, "//")) {
        while (size < rest.size && !blank_size(after(rest, size), true)) size++;
    } else if (str_starts_with(rest, "/*")) {
        int depth = 0;
        do {
            int change =
                str_starts_with(after(rest, size), "/*") - str_starts_with(after(rest, size), "*/");
            depth += change;
            size += change ? 2 : 1;
        } while (depth && size < rest.size);
        if (depth) wgsl->open_comment = (Str){rest.data, 2};
    }
    return size;
}

static bool continues_word(Str rest) {
    char c = *rest.data;
    if (c & 0x80) return !blank_size(rest, false);
    return c == '_' || ascii_is_digit(c) || ascii_is_letter(c);
}

static void read_tokens(Wgsl *wgsl) {
    for (Str rest = wgsl->text; rest.size;) {
        size_t size = blank_size(rest, false) + comment_size(wgsl, rest);
        if (!size) {
            while (size < rest.size && continues_word(after(rest, size))) size++;
            WgslToken token = {.text = {rest.data, MAX(size, 1)}};
            if (size && !ascii_is_digit(*rest.data))
                token.name = interner_add(&wgsl->words, token.text) + 1;
            LIST_PUSH(wgsl->tokens, token);
            size = token.text.size;
        }
        rest = after(rest, size);
    }
}

static bool is_declaring(const Wgsl *wgsl, uint32_t at) {
    static const char *const KEYWORDS[] = {"fn", "struct", "const", "var", "alias", "override"};
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        if (wgsl_is(wgsl, at, KEYWORDS[i])) return true;
    }
    return false;
}

static uint32_t declaration_end(const Wgsl *wgsl, uint32_t at) {
    for (int depth = 0; at < wgsl->tokens.count; at++) {
        depth += wgsl_is(wgsl, at, "{") - wgsl_is(wgsl, at, "}");
        if (depth <= 0 && (wgsl_is(wgsl, at, ";") || wgsl_is(wgsl, at, "}"))) return at + 1;
    }
    return at;
}

void wgsl_read(Wgsl *wgsl, Str text) {
    *wgsl = (Wgsl){.text = text};
    if (text.size <= WGSL_SIZE_LIMIT) read_tokens(wgsl);
    for (uint32_t at = 0; at < wgsl->tokens.count; at++) {
        if (!is_declaring(wgsl, at)) continue;
        WgslDeclaration declaration = {at, at + 1, declaration_end(wgsl, at)};
        if (wgsl_is(wgsl, at + 1, "<"))
            declaration.name = wgsl_next(wgsl, at, declaration.end, ">") + 1;
        LIST_PUSH(wgsl->declarations, declaration);
        uint32_t name = wgsl_token(wgsl, declaration.name).name;
        if (name) map_put(&wgsl->declared, name, wgsl->declarations.count);
        at = declaration.end - 1;
    }
}

void wgsl_free(Wgsl *wgsl) {
    LIST_FREE(wgsl->tokens);
    LIST_FREE(wgsl->declarations);
    interner_free(&wgsl->words);
    map_free(&wgsl->declared);
}

WgslToken wgsl_token(const Wgsl *wgsl, uint32_t at) {
    return at < wgsl->tokens.count ? wgsl->tokens.items[at]
                                   : (WgslToken){.text = after(wgsl->text, wgsl->text.size)};
}

bool wgsl_is(const Wgsl *wgsl, uint32_t at, const char *text) {
    return str_is(wgsl_token(wgsl, at).text, text);
}

bool wgsl_mentions(const Wgsl *wgsl, const char *word) {
    return wgsl_next(wgsl, 0, wgsl->tokens.count, word) < wgsl->tokens.count;
}

uint32_t wgsl_next(const Wgsl *wgsl, uint32_t at, uint32_t end, const char *text) {
    while (at < end && !wgsl_is(wgsl, at, text)) at++;
    return at;
}

uint32_t wgsl_item_end(const Wgsl *wgsl, uint32_t at) {
    /* Within round brackets, `<` and `>` are operators. */
    for (int round = 0, angled = 0; at < wgsl->tokens.count; at++) {
        char mark = *wgsl->tokens.items[at].text.data;
        if (mark == '<' && wgsl_is(wgsl, at + 1, "<")) {
            at++;
            continue;
        }
        round += (mark == '(') - (mark == ')');
        if (!round) angled += (mark == '<') - (mark == '>');
        if (round < 0 || angled < 0 || (mark == ',' && !round && !angled) || mark == ';' ||
            mark == '{' || mark == '}')
            break;
    }
    return at;
}

uint32_t wgsl_skip_attributes(const Wgsl *wgsl, uint32_t at) {
    while (wgsl_is(wgsl, at, "@")) {
        at += 2;
        if (!wgsl_is(wgsl, at, "(")) continue;
        do at = wgsl_item_end(wgsl, at + 1);
        while (wgsl_is(wgsl, at, ","));
        at++;
    }
    return at;
}

const WgslDeclaration *wgsl_lookup(const Wgsl *wgsl, uint32_t at) {
    uint64_t found = map_get(&wgsl->declared, wgsl_token(wgsl, at).name);
    return found ? &wgsl->declarations.items[found - 1] : NULL;
}

const WgslDeclaration *wgsl_find(const Wgsl *wgsl, const char *name) {
    LIST_EACH (declaration, wgsl->declarations) {
        if (wgsl_is(wgsl, declaration->name, name)) return declaration;
    }
    return NULL;
}

typedef struct {
    const Wgsl *wgsl;
    uint32_t at;
    int steps; /* Left. Negative once it has failed. */
} Evaluation;

static int64_t give_up(Evaluation *evaluation) {
    evaluation->steps = -1;
    return 0;
}

static bool take(Evaluation *evaluation, const char *text) {
    bool is_next = wgsl_is(evaluation->wgsl, evaluation->at, text);
    evaluation->at += is_next;
    return is_next;
}

static int64_t whole_expression(Evaluation *evaluation);

static int64_t literal(Evaluation *evaluation, Str text) {
    char digits[16] = {0}, *end;
    if (!text.size || text.size >= sizeof digits || !ascii_is_digit(*text.data))
        return give_up(evaluation);
    memcpy(digits, text.data, text.size);
    int64_t value = strtoll(digits, &end, 0);
    end += *end == 'u' || *end == 'i';
    return *end ? give_up(evaluation) : value;
}

/* operand = number | constant | ["u32" | "i32"] "(" expression ")" */
static int64_t operand(Evaluation *evaluation) {
    const Wgsl *wgsl = evaluation->wgsl;
    if (--evaluation->steps < 0) return 0;
    const WgslDeclaration *constant = wgsl_lookup(wgsl, evaluation->at);
    if (constant) {
        if (!wgsl_is(wgsl, constant->first, "const")) return give_up(evaluation);
        uint32_t next = evaluation->at + 1;
        evaluation->at = wgsl_next(wgsl, constant->name, constant->end, "=") + 1;
        int64_t value = whole_expression(evaluation);
        evaluation->at = next;
        return value;
    }
    if (!take(evaluation, "u32")) take(evaluation, "i32");
    if (!take(evaluation, "(")) return literal(evaluation, wgsl_token(wgsl, evaluation->at++).text);
    int64_t value = whole_expression(evaluation);
    evaluation->at++;
    return value;
}

static int64_t in_range(Evaluation *evaluation, int64_t value) {
    return value < INT32_MIN || value > INT32_MAX ? give_up(evaluation) : value;
}

/* product = operand {("*" | "/" | "<<") operand} */
static int64_t product(Evaluation *evaluation) {
    int64_t value = in_range(evaluation, operand(evaluation));
    while (evaluation->steps >= 0) {
        bool divides = take(evaluation, "/");
        bool shifts = !divides && take(evaluation, "<");
        if (!divides && !take(evaluation, shifts ? "<" : "*")) break;
        int64_t right = in_range(evaluation, operand(evaluation));
        if ((divides && !right) || (shifts && (right < 0 || right > 30)))
            return give_up(evaluation);
        if (shifts) right = (int64_t)1 << right;
        value = in_range(evaluation, divides ? value / right : value * right);
    }
    return value;
}

/* expression = product {("+" | "-") product}, up to a mark that closes it. */
static int64_t whole_expression(Evaluation *evaluation) {
    int64_t value = product(evaluation);
    while (evaluation->steps >= 0) {
        bool adds = take(evaluation, "+");
        if (!adds && !take(evaluation, "-")) break;
        value = in_range(evaluation, value + (adds ? 1 : -1) * product(evaluation));
    }
    Str closer = wgsl_token(evaluation->wgsl, evaluation->at).text;
    return closer.size && strchr(">,;)", *closer.data) ? value : give_up(evaluation);
}

bool wgsl_evaluate(const Wgsl *wgsl, uint32_t at, int64_t *value) {
    Evaluation evaluation = {wgsl, at, 100};
    *value = whole_expression(&evaluation);
    return evaluation.steps >= 0;
}

bool wgsl_fail(WgslFault *fault, Str place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fault->place = place;
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return false;
}
