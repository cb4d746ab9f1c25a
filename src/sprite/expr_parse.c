/* Parses TJS by recursive descent, straight from the characters. After a failure the text reads as
 * ended, so every loop stops. */
#include <ctype.h>

#include "base/unicode.h"
#include "sprite/expr_tree.h"

/* Of the parser's recursion, and of the tree, which evaluation recurses through. */
enum { NESTING_LIMIT = 200 };

typedef struct {
    Arena *arena;
    Str text;
    size_t at;
    int depth;
    AsdProblem *problem;
} Parser;

/* Longer spellings come before those that they begin with. */
static const struct {
    const char *spelling;
    int precedence;
    ExprKind kind;
} OPERATORS[] = {
    {"||", 1, EXPR_OR},         {"&&", 2, EXPR_AND},         {"|", 3, EXPR_BIT_OR},
    {"^", 4, EXPR_BIT_XOR},     {"&", 5, EXPR_BIT_AND},      {"===", 6, EXPR_IDENTICAL},
    {"!==", 6, EXPR_DISTINCT},  {"==", 6, EXPR_EQUAL},       {"!=", 6, EXPR_UNEQUAL},
    {"<<", 8, EXPR_SHIFT_LEFT}, {">>", 8, EXPR_SHIFT_RIGHT}, {"<=", 7, EXPR_AT_MOST},
    {">=", 7, EXPR_AT_LEAST},   {"<", 7, EXPR_LESS},         {">", 7, EXPR_GREATER},
    {"+", 9, EXPR_ADD},         {"-", 9, EXPR_SUBTRACT},     {"*", 10, EXPR_MULTIPLY},
    {"/", 10, EXPR_DIVIDE},     {"\\", 10, EXPR_QUOTIENT},   {"¥", 10, EXPR_QUOTIENT},
    {"%", 10, EXPR_REMAINDER},
};

static const struct {
    const char *spelling;
    ExprKind kind;
} PREFIXES[] = {
    {"!", EXPR_NOT},
    {"~", EXPR_COMPLEMENT},
    {"-", EXPR_NEGATE},
    {"+", EXPR_TO_NUMBER},
    {"real", EXPR_TO_NUMBER},
    {"(real)", EXPR_TO_NUMBER},
    {"int", EXPR_TO_INTEGER},
    {"(int)", EXPR_TO_INTEGER},
    {"string", EXPR_TO_STRING},
    {"(string)", EXPR_TO_STRING},
    {"typeof", EXPR_TYPE_OF},
};

static Str rest(const Parser *p) {
    return (Str){p->text.data + p->at, p->text.size - p->at};
}

static Expr *give_up(Parser *p, bool was_reported) {
    if (!was_reported) p->problem->offset = (uint32_t)p->at;
    p->text.size = p->at;
    return ARENA_NEW(p->arena, Expr);
}

static Expr *expected(Parser *p, const char *what) {
    bool was_reported = p->problem->code;
    asd_fail(p->problem, E8108, "expected %s in this expression", what);
    return give_up(p, was_reported);
}

static void skip_past(Parser *p, const char *end) {
    while (p->at < p->text.size && !str_starts_with(rest(p), end)) p->at++;
    p->at = MIN(p->at + strlen(end), p->text.size);
}

/* The next character after any space and comments; NUL at the end. */
static char peek(Parser *p) {
    while (p->at < p->text.size) {
        if (unicode_blank_size(rest(p)))
            p->at += unicode_blank_size(rest(p));
        else if (str_starts_with(rest(p), "//"))
            skip_past(p, "\n");
        else if (str_starts_with(rest(p), "/*"))
            skip_past(p, "*/");
        else
            return p->text.data[p->at];
    }
    return '\0';
}

static bool begins_line(Parser *p) {
    peek(p);
    size_t at = p->at;
    while (at && isblank((uint8_t)p->text.data[at - 1])) at--;
    return at && p->text.data[at - 1] == '\n';
}

static bool take(Parser *p, const char *sign) {
    if (peek(p) != *sign || !str_starts_with(rest(p), sign)) return false;
    p->at += strlen(sign);
    return true;
}

static void require(Parser *p, const char *sign) {
    if (!take(p, sign)) expected(p, str_format(p->arena, "`%s`", sign));
}

static Str peek_word(Parser *p) {
    peek(p);
    Str word = {rest(p).data, 0};
    for (; word.size < rest(p).size; word.size++) {
        Str tail = {word.data + word.size, rest(p).size - word.size};
        uint8_t byte = (uint8_t)*tail.data;
        bool is_wide = byte >= 0x80 && !str_starts_with(tail, "¥") && !unicode_blank_size(tail);
        if (!is_wide && !isalpha(byte) && byte != '_' && !(word.size && isdigit(byte))) break;
    }
    return word;
}

static bool take_word(Parser *p, const char *word) {
    return str_is(peek_word(p), word) && take(p, word);
}

static Expr *node(Parser *p, ExprKind kind, const Expr *a, const Expr *b, const Expr *c) {
    Expr *expr = ARENA_NEW(p->arena, Expr);
    *expr = (Expr){.kind = kind, .a = a, .b = b, .c = c};
    expr->varies = kind != EXPR_VALUE && kind < EXPR_AND && kind != EXPR_BLOCK;
    const Expr *parts[] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (const Expr *part = parts[i]; part; part = part->next) {
            expr->varies |= part->varies;
            expr->height = MAX(expr->height, part->height + 1);
        }
    }
    return expr->height > NESTING_LIMIT ? expected(p, "less nesting") : expr;
}

static Expr *constant(Parser *p, AsdValue value) {
    Expr *expr = node(p, EXPR_VALUE, NULL, NULL, NULL);
    expr->value = arena_copy(p->arena, &value, sizeof value);
    return expr;
}

typedef struct {
    Expr *first, *last;
} Chain;

static void append(Chain *chain, Expr *expr) {
    *(chain->last ? &chain->last->next : &chain->first) = expr;
    chain->last = expr;
}

static Expr *nested(Parser *p, Expr *rule(Parser *)) {
    Expr *expr = ++p->depth > NESTING_LIMIT ? expected(p, "less nesting") : rule(p);
    p->depth--;
    return expr;
}

static Expr *parse_assignment(Parser *p);
static Expr *parse_expression(Parser *p);

static Expr *parse_string(Parser *p) {
    char quote[] = {p->text.data[p->at++], '\0'};
    Buffer text = {0};
    for (; p->at < p->text.size && p->text.data[p->at] != *quote; p->at++) {
        bool is_escaped = p->text.data[p->at] == '\\' && p->at + 1 < p->text.size;
        char c = p->text.data[p->at += is_escaped];
        buffer_add_char(&text, (char)(is_escaped && c == 'n' ? '\n' : c));
    }
    Expr *expr = constant(p, asd_string(buffer_str(&text)));
    buffer_free(&text);
    require(p, quote);
    return expr;
}

/* list := '[' (value ',')* ']' | '%[' (key ('=>' | ':') value ',')* ']' */
static Expr *parse_list(Parser *p, bool has_keys) {
    Chain items = {0};
    uint32_t count = 0;
    while (peek(p) && peek(p) != ']') {
        Str word = has_keys ? peek_word(p) : (Str){0};
        p->at += word.size;
        append(&items, !has_keys   ? constant(p, asd_number(count))
                       : word.size ? constant(p, asd_string(word))
                                   : nested(p, parse_assignment));
        if (has_keys && !take(p, "=>") && !take(p, ",")) require(p, ":");
        append(&items, nested(p, parse_assignment));
        count++;
        if (!take(p, ",")) break;
    }
    require(p, "]");
    for (int i = 0; !has_keys && i < 2; i++) {
        append(&items, constant(p, asd_string(str_from(i ? "count" : "length"))));
        append(&items, constant(p, asd_number(count)));
    }
    Expr *list = node(p, EXPR_LIST, items.first, NULL, NULL);
    list->key = hash_mix(hash_bytes(p->text), p->at);
    return list;
}

static Expr *parse_primary(Parser *p) {
    char first = peek(p);
    double number;
    size_t size = expr_scan_number(rest(p), &number);
    p->at += size;
    if (size) return constant(p, asd_number(number));
    if (first == '"' || first == '\'') return parse_string(p);
    if (take(p, "[") || take(p, "%[")) return parse_list(p, first == '%');
    if (take(p, "(")) {
        Expr *inner = nested(p, parse_expression);
        require(p, ")");
        return inner;
    }
    Str word = peek_word(p);
    if (!word.size) return expected(p, "a value");
    p->at += word.size;
    if (str_is(word, "true") || str_is(word, "false")) return constant(p, asd_number(first == 't'));
    if (str_is(word, "void") || str_is(word, "null") || str_is(word, "undefined"))
        return constant(p, (AsdValue){0});
    Expr *name = node(p, EXPR_NAME, NULL, NULL, NULL);
    name->key = hash_bytes(word);
    return name;
}

static Expr *parse_call(Parser *p, Str name) {
    const ExprFunction *function = expr_find_function(name);
    if (!function) {
        bool was_reported = p->problem->code;
        asd_fail(p->problem, E8109, "there is no function `%.*s`", STR_ARG(name));
        p->at = (size_t)(name.data - p->text.data);
        return give_up(p, was_reported);
    }
    Chain arguments = {0};
    if (peek(p) != ')') {
        do append(&arguments, nested(p, parse_assignment));
        while (take(p, ","));
    }
    require(p, ")");
    Expr *call = node(p, EXPR_CALL, arguments.first, NULL, NULL);
    call->function = function;
    return call;
}

static Expr *assignment(Parser *p, ExprKind kind, Expr *target, ExprKind operation, Expr *value) {
    if (target->kind != EXPR_NAME && target->kind != EXPR_MEMBER)
        return expected(p, "a variable to change");
    Expr *expr = node(p, kind, target, value, NULL);
    expr->operation = operation;
    return expr;
}

/* By subtracting, which unlike adding turns a string into a number. */
static Expr *increment(Parser *p, ExprKind kind, Expr *target, char sign) {
    return assignment(p, kind, target, EXPR_SUBTRACT,
                      constant(p, asd_number(sign == '+' ? -1 : 1)));
}

static Expr *parse_member(Parser *p, Expr *owner, const char *start) {
    Str word = peek_word(p);
    if (!word.size) return expected(p, "a name");
    p->at += word.size;
    Str path = {start, (size_t)(rest(p).data - start)};
    if (str_is(path, "Math.PI")) return constant(p, asd_number(3.14159265358979323846));
    Expr *member = node(p, EXPR_MEMBER, owner, constant(p, asd_string(word)), NULL);
    member->is_argument = str_starts_with(path, "mp.");
    if (member->is_argument) member->key = asd_name_hash(word);
    if (str_starts_with(path, "sf."))
        member->key = asd_setting_hash((Str){start + 3, path.size - 3});
    return member;
}

/* postfix := primary ('.' name | '[' expression ']' | '(' arguments ')' | '++' | '--')* */
static Expr *parse_postfix(Parser *p) {
    peek(p);
    const char *start = rest(p).data;
    for (Expr *expr = parse_primary(p);;) {
        Str so_far = {start, (size_t)(rest(p).data - start)};
        char next = peek(p);
        if (take(p, ".")) {
            expr = parse_member(p, expr, start);
        } else if (take(p, "[")) {
            expr = node(p, EXPR_MEMBER, expr, nested(p, parse_expression), NULL);
            require(p, "]");
        } else if (take(p, "(")) {
            expr = parse_call(p, so_far);
        } else if (take(p, "++") || take(p, "--")) {
            expr = increment(p, EXPR_AFTER, expr, next);
        } else {
            return expr;
        }
    }
}

static Expr *parse_unary(Parser *p) {
    char sign = peek(p);
    if (take(p, "++") || take(p, "--"))
        return increment(p, EXPR_ASSIGN, nested(p, parse_unary), sign);
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        const char *spelling = PREFIXES[i].spelling;
        if (isalpha((uint8_t)*spelling) ? take_word(p, spelling) : take(p, spelling))
            return node(p, PREFIXES[i].kind, nested(p, parse_unary), NULL, NULL);
    }
    return parse_postfix(p);
}

/* COUNT_OF(OPERATORS) if none is next. `assigns` tells whether an `=` follows it. */
static size_t peek_operator(Parser *p, bool *assigns) {
    size_t i = 0;
    peek(p);
    while (i < COUNT_OF(OPERATORS) && !str_starts_with(rest(p), OPERATORS[i].spelling)) i++;
    size_t size = i < COUNT_OF(OPERATORS) ? strlen(OPERATORS[i].spelling) : rest(p).size;
    *assigns = size < rest(p).size && rest(p).data[size] == '=';
    return i;
}

static Expr *parse_binary(Parser *p, int least) {
    for (Expr *left = parse_unary(p);;) {
        bool assigns;
        size_t i = peek_operator(p, &assigns);
        if (i == COUNT_OF(OPERATORS) || assigns || OPERATORS[i].precedence < least) return left;
        take(p, OPERATORS[i].spelling);
        left = node(p, OPERATORS[i].kind, left, parse_binary(p, OPERATORS[i].precedence + 1), NULL);
    }
}

/* assignment := binary ('?' assignment ':' assignment | operator? '=' assignment)? */
static Expr *parse_assignment(Parser *p) {
    Expr *left = parse_binary(p, 1);
    if (take(p, "?")) {
        Expr *chosen = nested(p, parse_assignment);
        require(p, ":");
        return node(p, EXPR_CHOOSE, left, chosen, nested(p, parse_assignment));
    }
    bool assigns;
    size_t i = peek_operator(p, &assigns);
    if (assigns) take(p, OPERATORS[i].spelling);
    if (str_starts_with(rest(p), "=>") || !take(p, "=")) return left;
    return assignment(p, EXPR_ASSIGN, left, assigns ? OPERATORS[i].kind : EXPR_VALUE,
                      nested(p, parse_assignment));
}

/* expression := assignment (',' assignment)* ('if' expression)? */
static Expr *parse_expression(Parser *p) {
    Chain parts = {0};
    do append(&parts, parse_assignment(p));
    while (take(p, ","));
    Expr *expr = parts.first->next ? node(p, EXPR_BLOCK, parts.first, NULL, NULL) : parts.first;
    /* An `if` that begins a line begins a statement, in scripts that leave semicolons out. */
    if (begins_line(p) || !take_word(p, "if")) return expr;
    return node(p, EXPR_CHOOSE, nested(p, parse_expression), expr, NULL);
}

static Expr *parse_statement(Parser *p);

static Expr *parse_statements(Parser *p) {
    Chain statements = {0};
    while (peek(p) && peek(p) != '}') {
        if (!take(p, ";")) append(&statements, nested(p, parse_statement));
    }
    return node(p, EXPR_BLOCK, statements.first, NULL, NULL);
}

/* NULL if there is nothing before `end`. */
static Expr *parse_clause(Parser *p, const char *end) {
    if (!take_word(p, "var")) take_word(p, "let");
    Expr *expr = peek(p) == *end ? NULL : parse_expression(p);
    require(p, end);
    return expr;
}

static Expr *parse_for(Parser *p) {
    require(p, "(");
    Chain parts = {0};
    Expr *start = parse_clause(p, ";");
    Expr *test = parse_clause(p, ";");
    Expr *step = parse_clause(p, ")");
    if (start) append(&parts, start);
    append(&parts, node(p, EXPR_WHILE, test ? test : constant(p, asd_number(1)),
                        nested(p, parse_statement), step));
    return node(p, EXPR_BLOCK, parts.first, NULL, NULL);
}

static Expr *parse_statement(Parser *p) {
    if (take(p, "{")) {
        Expr *block = parse_statements(p);
        require(p, "}");
        return block;
    }
    if (take_word(p, "for")) return parse_for(p);
    bool repeats = take_word(p, "while");
    if (repeats || take_word(p, "if")) {
        require(p, "(");
        Expr *test = parse_expression(p);
        require(p, ")");
        Expr *body = nested(p, parse_statement);
        Expr *otherwise = !repeats && take_word(p, "else") ? nested(p, parse_statement) : NULL;
        return node(p, repeats ? EXPR_WHILE : EXPR_CHOOSE, test, body, otherwise);
    }
    if (str_is(peek_word(p), "function") || str_is(peek_word(p), "class"))
        return expected(p, "a statement, and not a definition,");
    if (!take_word(p, "var")) take_word(p, "let");
    Expr *expr = parse_expression(p);
    if (!take(p, ";") && peek(p) && peek(p) != '}' && !begins_line(p)) expected(p, "an operator");
    return expr;
}

const Expr *expr_parse(Arena *arena, Str text, AsdProblem *problem) {
    Parser parser = {.arena = arena, .text = text, .problem = problem};
    Expr *expr = parse_statements(&parser);
    if (parser.at < parser.text.size) expected(&parser, "a statement");
    return problem->code ? NULL : expr;
}

bool expr_is_constant(const Expr *expr) {
    return !expr->varies;
}
