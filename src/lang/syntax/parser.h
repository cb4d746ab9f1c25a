/* The parser's shared state. After an error it is `failed` and sees only TOKEN_END, so every rule
 * unwinds at once to the nearest statement or item, which then skips past the damage. */
#pragma once

#include "lang/syntax/ast.h"

typedef struct {
    const Source *source;
    Interner *symbols;
    Diagnostics *diags;
    Arena *arena;
    const Token *token;   /* The next one. */
    const Token *culprit; /* While failed: where. */
    bool failed, abandoned;
    bool allows_forms;
    bool no_struct;       /* In the head of an `if`, where `{` begins the body. */
    uint32_t depth, peak; /* Nesting here, and the deepest within the current operand. */
    Item *item;
    Block *block;
    size_t import_segments; /* So far. Each name in a group gets a copy of the path before it. */
    /* How many more `{` than `}` the file has. While some are missing, indentation places them. */
    int64_t missing_braces;
    const Token *statement; /* The start of the innermost item, statement or arm. */
    Map *marks;             /* May be NULL. */
} Parser;

static inline void parser_mark(Parser *p, const Token *token, TokenMark mark) {
    if (p->marks) map_put(p->marks, token->span.start, mark);
}

/* Looks ahead, never past the end. */
static inline const Token *peek(const Parser *p, int ahead) {
    const Token *token = p->token;
    while (ahead-- > 0 && token->kind != TOKEN_END) token++;
    return token;
}

static inline bool at(const Parser *p, uint8_t kind) {
    return p->token->kind == kind;
}

static inline bool at_word(const Parser *p, Symbol word) {
    return p->token->symbol == word;
}

static inline Span advance(Parser *p) {
    Span span = p->token->span;
    p->token += !at(p, TOKEN_END);
    return span;
}

static inline bool eat(Parser *p, uint8_t kind) {
    return at(p, kind) && (advance(p), true);
}

static inline bool eat_word(Parser *p, Symbol word) {
    return at_word(p, word) && (advance(p), true);
}

/* From `start` to the last token taken. */
static inline Span span_since(const Parser *p, Span start) {
    return p->failed ? start : span_join(start, p->token[-1].span);
}

bool at_operator(const Parser *p, const char *spelling);
bool eat_operator(Parser *p, const char *spelling);
Str token_text(const Parser *p, const Token *token);

/* Reports, and carries on. */
Diagnostic *parser_error(Parser *p, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
/* Begins to unwind, the error having been reported. */
void parser_fail(Parser *p);
/* Reports "expected WHAT, found ...", and unwinds. */
Diagnostic *parser_expected(Parser *p, const char *what);
void expect(Parser *p, uint8_t kind);
/* One that is missing at the end of a line is reported, and parsing carries on. */
void expect_separator(Parser *p, char separator, const char *what);
static inline void expect_semicolon(Parser *p) {
    expect_separator(p, ';', "`;`");
}
Name expect_name(Parser *p, const char *what);
/* A name, or the position of a tuple's field. */
Name expect_field_name(Parser *p);
/* Steps through `open item, item close`: true while an item follows. `open` has been taken. */
bool list_continues(Parser *p, const Token *open, uint8_t close);
/* Steps through `{ ... }`: true while something follows. `open` has been taken, and `owner` is the
 * start of the item, statement or arm that it is part of. */
bool braces_continue(Parser *p, const Token *open, const Token *owner);
/* Whether the indentation says that what began at `owner` ended before the next token. */
bool at_missing_brace(const Parser *p, const Token *owner);
/* After a failure, moves past the match arm that began at `start`, if it has a plain end. */
void parser_recover_arm(Parser *p, const Token *start);
/* After a failure, moves past the statement or item that began at `start`. */
void parser_recover(Parser *p, const Token *start);

/* Bracket anything that recurses. */
void parser_enter(Parser *p);
static inline void parser_leave(Parser *p) {
    p->depth--;
}
/* Brackets a chain, so that its length is not added to that of the chains beside it. */
static inline uint32_t parser_begin_chain(Parser *p) {
    uint32_t outer_peak = p->peak;
    p->peak = p->depth;
    return outer_peak;
}
static inline void parser_end_chain(Parser *p, uint32_t outer_peak) {
    p->peak = MAX(p->peak, outer_peak);
}
/* Refuses a path with more segments than modules could nest. */
void parser_limit_path(Parser *p, const Path *path);
/* Counts one more link of a chain such as `a + b + c`, whose tree deepens without recursion. */
void parser_deepen(Parser *p);

Expr *expr_create(Parser *p, ExprKind kind, Span span);
Pattern *pattern_create(Parser *p, PatternKind kind, Span span);

bool at_item(const Parser *p);
Item *parse_item(Parser *p);
/* Reports and skips attributes that no item follows. */
void skip_statement_attributes(Parser *p);
bool at_path(const Parser *p);
Path parse_path(Parser *p, bool is_type);
TypeExprList parse_generic_arguments(Parser *p);
TypeExpr *parse_type(Parser *p);
Pattern *parse_pattern(Parser *p);
/* Without alternatives at the top, as a parameter is. */
Pattern *parse_single_pattern(Parser *p);
Expr *parse_expr(Parser *p);
/* Before the `{` of an `if`, `while`, `for` or `match`. */
Expr *parse_head_expr(Parser *p);
/* A literal, perhaps negated; NULL if none is here. */
Expr *parse_signed_literal(Parser *p);
/* Reports and skips Rust's `unsafe` before a block. */
void skip_unsafe(Parser *p);
Expr *parse_block(Parser *p);
/* An expression that ends with a brace and needs no `;`; NULL if none is here. */
Expr *parse_block_like(Parser *p);
/* Continues with `.field`, `.method()` and `?` after such an expression. */
Expr *parse_after_block_like(Parser *p, Expr *expr);
bool at_form(const Parser *p);
Expr *parse_form(Parser *p);
