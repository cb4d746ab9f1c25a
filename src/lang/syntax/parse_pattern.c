/* Patterns. */
#include "lang/syntax/parser.h"

Pattern *pattern_create(Parser *p, PatternKind kind, Span span) {
    Pattern *pattern = ARENA_NEW(p->arena, Pattern);
    pattern->kind = kind;
    pattern->span = span;
    return pattern;
}

static Expr *path_expr(Parser *p, Path path) {
    Expr *expr = expr_create(p, EXPR_PATH, path.span);
    expr->path = path;
    return expr;
}

/* range-tail = ".." [bound] | "..=" bound;  bound = ["-"] literal | path */
static void parse_range_tail(Parser *p, Pattern *pattern) {
    if (!eat_operator(p, "..")) return;
    pattern->kind = PATTERN_RANGE;
    pattern->inclusive = p->token[-1].touches_next && !at_operator(p, "=>") && eat(p, '=');
    if (!pattern->low && !pattern->inclusive) {
        diag_help(parser_expected(p, "`=`"), "a range pattern with no start is written `..=end`");
    }
    pattern->high = at_path(p) ? path_expr(p, parse_path(p, false)) : parse_signed_literal(p);
    if (pattern->inclusive && !pattern->high) parser_expected(p, "the end of the range");
}

/* parts = "(" (pattern | ".."),* ")". True unless it is only one pattern in parentheses. */
static bool parse_parts(Parser *p, Pattern *pattern, uint8_t close) {
    const Token *open = p->token;
    advance(p);
    bool has_rest = false;
    while (list_continues(p, open, close)) {
        bool is_rest = at_operator(p, "..") && !at_operator(p, "..=");
        if (is_rest && has_rest) parser_expected(p, "a pattern, since `..` can be used only once");
        Pattern *part =
            is_rest ? pattern_create(p, PATTERN_REST, p->token->span) : parse_pattern(p);
        if (is_rest) eat_operator(p, "..");
        has_rest |= is_rest;
        LIST_ADD(p->arena, pattern->parts, (Subpattern){.pattern = part});
    }
    return p->failed || has_rest || pattern->parts.count != 1 || p->token[-2].kind == ',';
}

/* fields = "{" (name ":" pattern | ["mut"] name),* [".."] "}" */
static void parse_field_patterns(Parser *p, Pattern *pattern) {
    const Token *open = p->token;
    advance(p);
    while (list_continues(p, open, '}')) {
        if (eat_operator(p, "..")) {
            if (!at(p, '}')) parser_expected(p, "`}`, since `..` comes last");
            continue;
        }
        const Token *name = peek(p, at_word(p, SYM_MUT));
        Subpattern part = {.field = {name->symbol, name->span}};
        if (name->kind != TOKEN_NAME || name[1].kind == ':') {
            part.field = expect_field_name(p);
            expect(p, ':');
        }
        part.pattern = parse_pattern(p);
        LIST_ADD(p->arena, pattern->parts, part);
    }
}

static void parse_path_pattern(Parser *p, Pattern *pattern) {
    if (str_is(token_text(p, p->token), "ref") &&
        (p->token[1].kind == TOKEN_NAME || p->token[1].symbol == SYM_MUT)) {
        diag_help(parser_error(p, p->token->span, "there is no `ref`"),
                  "match a reference instead, and the names bind by reference");
        advance(p);
    }
    pattern->is_mut = eat_word(p, SYM_MUT);
    bool named = at(p, TOKEN_NAME);
    pattern->path = parse_path(p, false);
    const Segment *first = pattern->path.segments.items;
    named = named && pattern->path.segments.count == 1 && !first->arguments.count;
    pattern->kind = named ? PATTERN_NAME : PATTERN_PATH;
    if (pattern->is_mut) {
        if (!named) parser_error(p, pattern->path.span, "`mut` goes before the name of a variable");
    } else if (at(p, '(')) {
        pattern->kind = PATTERN_TUPLE_STRUCT;
        parse_parts(p, pattern, ')');
    } else if (at(p, '{')) {
        pattern->kind = PATTERN_STRUCT;
        parse_field_patterns(p, pattern);
    } else if (at_operator(p, "..")) {
        pattern->low = path_expr(p, pattern->path);
        parse_range_tail(p, pattern);
    }
}

/* Reads an array pattern as far as its names, so that they stay declared. */
static void refuse_array_pattern(Parser *p, Pattern *pattern) {
    diag_help(parser_error(p, p->token->span, "there are no array patterns"), "index the array");
    parse_parts(p, pattern, ']');
}

/* single = "_" | ["mut"] name | path [parts | fields] | parts | [bound] range-tail | literal */
Pattern *parse_single_pattern(Parser *p) {
    parser_enter(p);
    Pattern *pattern = pattern_create(p, PATTERN_ERROR, p->token->span);
    if (eat_word(p, SYM_UNDERSCORE)) {
        pattern->kind = PATTERN_WILD;
    } else if (at(p, '[')) {
        refuse_array_pattern(p, pattern);
    } else if (eat(p, '&')) {
        diag_help(parser_error(p, pattern->span, "there are no `&` patterns"),
                  "patterns look through references by themselves; copy a value out with `*`");
        while (eat(p, '&') || eat_word(p, SYM_MUT)) continue;
        LIST_ADD(p->arena, pattern->parts, (Subpattern){.pattern = parse_single_pattern(p)});
    } else if (at(p, '(')) {
        pattern->kind = PATTERN_TUPLE;
        if (!parse_parts(p, pattern, ')')) pattern = pattern->parts.items->pattern;
    } else if (at_word(p, SYM_MUT) || at_path(p)) {
        parse_path_pattern(p, pattern);
    } else {
        pattern->kind = PATTERN_LITERAL;
        pattern->low = parse_signed_literal(p);
        if (!pattern->low && !at_operator(p, "..")) parser_expected(p, "a pattern");
        parse_range_tail(p, pattern);
    }

    if (p->failed) pattern->kind = PATTERN_ERROR;
    pattern->span = span_since(p, pattern->span);
    parser_leave(p);
    return pattern;
}

/* pattern = ["|"] single ("|" single)* */
Pattern *parse_pattern(Parser *p) {
    eat(p, '|');
    Pattern *first = parse_single_pattern(p);
    if (!at(p, '|')) return first;
    Pattern *either = pattern_create(p, PATTERN_OR, first->span);
    LIST_ADD(p->arena, either->parts, (Subpattern){.pattern = first});
    while (eat(p, '|'))
        LIST_ADD(p->arena, either->parts, (Subpattern){.pattern = parse_single_pattern(p)});
    either->span = span_since(p, either->span);
    return either;
}
