/* Blocks, statements and control flow. */
#include "lang/syntax/parser.h"

/* let = "let" pattern [":" type] ["=" expr] ";" */
static Expr *parse_let(Parser *p) {
    Expr *let = expr_create(p, EXPR_LET, advance(p));
    let->let.pattern = parse_pattern(p);
    if (eat(p, ':')) let->let.type = parse_type(p);
    if (eat(p, '=')) let->let.value = parse_expr(p);
    if (at_word(p, SYM_ELSE))
        diag_help(parser_expected(p, "`;`"), "there is no `let else`; use `match` or `if let`");
    let->span = span_since(p, let->span);
    expect_semicolon(p);
    if (p->failed) {
        /* The names stay declared, so that their uses are not errors too. */
        let->let.type = NULL;
        let->let.value = expr_create(p, EXPR_ERROR, let->span);
    }
    return let;
}

static Expr *parse_brace_form(Parser *p) {
    parser_enter(p);
    Expr *form = parse_form(p);
    parser_leave(p);
    return form;
}

/* A statement or an arm that begins with a block-like expression ends at its closing brace. */
static Expr *parse_leading_expr(Parser *p, bool *is_complete) {
    skip_unsafe(p);
    uint32_t outer_peak = parser_begin_chain(p);
    Expr *block_like =
        at_form(p) && peek(p, 2)->kind == '{' ? parse_brace_form(p) : parse_block_like(p);
    Expr *expr = block_like ? parse_after_block_like(p, block_like) : parse_expr(p);
    parser_end_chain(p, outer_peak);
    *is_complete = expr == block_like;
    return expr;
}

/* `rec` is no keyword, but a struct of that name could not begin with `let`. */
static bool at_rec(const Parser *p) {
    return at(p, TOKEN_NAME) && peek(p, 1)->kind == '{' && peek(p, 2)->symbol == SYM_LET &&
           str_is(token_text(p, p->token), "rec");
}

/* rec = "rec" block */
static Expr *parse_rec(Parser *p) {
    Span start = advance(p);
    parser_enter(p);
    Expr *rec = parse_block(p);
    parser_leave(p);
    rec->block->is_rec = true;
    rec->span = span_since(p, start);
    return p->failed ? expr_create(p, EXPR_ERROR, start) : rec;
}

/* statement = let | rec | expr ";" | block-like */
static void parse_statement(Parser *p, Block *block, const Token *owner) {
    const Token *start = p->token;
    Expr *expr;
    if (at_word(p, SYM_LET)) {
        expr = parse_let(p);
    } else if (at_rec(p)) {
        expr = parse_rec(p);
    } else {
        bool is_complete;
        expr = parse_leading_expr(p, &is_complete);
        if (at(p, '}') || at_missing_brace(p, owner)) {
            block->tail = expr;
            return;
        }
        expr->has_semicolon = !is_complete || at(p, ';');
        if (expr->has_semicolon) expect_semicolon(p);
        if (p->failed) expr = expr_create(p, EXPR_ERROR, start->span);
    }
    LIST_ADD(p->arena, block->statements, expr);
    if (p->failed) parser_recover(p, start);
}

/* block = "{" (item | statement | ";")* [expr] "}" */
Expr *parse_block(Parser *p) {
    const Token *open = p->token;
    Expr *expr = expr_create(p, EXPR_BLOCK, open->span);
    Block *block = expr->block = ARENA_NEW(p->arena, Block);
    expect(p, '{');
    if (p->failed) return expr;
    Block *outer = p->block;
    bool no_struct = p->no_struct;
    block->outer = outer;
    p->block = block;
    p->no_struct = false;
    for (const Token *owner = p->statement; braces_continue(p, open, owner);) {
        skip_statement_attributes(p);
        if (at_item(p))
            LIST_ADD(p->arena, block->items, parse_item(p));
        else if (!eat(p, ';') && !p->failed)
            parse_statement(p, block, owner);
    }
    p->block = outer;
    p->no_struct = no_struct;
    if (block->items.count) LIST_ADD(p->arena, p->item->item_blocks, block);
    expr->span = span_since(p, expr->span);
    return expr;
}

/* condition = expr | "let" pattern "=" expr */
static Expr *parse_condition(Parser *p) {
    if (!at_word(p, SYM_LET)) return parse_head_expr(p);
    Expr *let = expr_create(p, EXPR_LET, advance(p));
    let->let.pattern = parse_pattern(p);
    expect(p, '=');
    let->let.value = parse_head_expr(p);
    let->span = span_since(p, let->span);
    return let;
}

/* if = "if" condition block ["else" (if | block)] */
static Expr *parse_if(Parser *p) {
    Expr *expr = expr_create(p, EXPR_IF, advance(p));
    expr->branch.condition = parse_condition(p);
    expr->branch.then = parse_block(p);
    if (eat_word(p, SYM_ELSE))
        expr->branch.otherwise = at_word(p, SYM_IF) ? parse_block_like(p) : parse_block(p);
    return expr;
}

/* arm = pattern ["if" expr] "=>" expr [","] */
static Arm parse_arm(Parser *p) {
    const Token *start = p->token;
    Arm arm = {.pattern = parse_pattern(p)};
    if (eat_word(p, SYM_IF)) arm.guard = parse_expr(p);
    if (!eat_operator(p, "=>")) parser_expected(p, "`=>`");
    bool is_complete;
    arm.body = parse_leading_expr(p, &is_complete);
    if (!is_complete && !at(p, '}'))
        expect_separator(p, ',', "`,` after the arm");
    else
        eat(p, ',');
    if (!p->failed) return arm;
    parser_recover_arm(p, start);
    return (Arm){.pattern = pattern_create(p, PATTERN_ERROR, start->span),
                 .body = expr_create(p, EXPR_ERROR, start->span)};
}

/* match = "match" expr "{" arm* "}" */
static Expr *parse_match(Parser *p) {
    Expr *expr = expr_create(p, EXPR_MATCH, advance(p));
    expr->match.subject = parse_head_expr(p);
    const Token *open = p->token;
    expect(p, '{');
    for (const Token *owner = p->statement; braces_continue(p, open, owner);)
        LIST_ADD(p->arena, expr->match.arms, parse_arm(p));
    return expr;
}

/* loop = [label ":"] ("loop" | "while" condition | "for" pattern "in" expr) block */
static Expr *parse_loop(Parser *p) {
    Expr *expr = expr_create(p, EXPR_LOOP, p->token->span);
    LoopExpr *loop = ARENA_NEW(p->arena, LoopExpr);
    expr->loop = loop;
    if (at(p, TOKEN_LABEL)) {
        loop->label.symbol = p->token->symbol;
        loop->label.span = advance(p);
        expect(p, ':');
    }
    if (eat_word(p, SYM_WHILE)) {
        expr->kind = EXPR_WHILE;
        loop->head = parse_condition(p);
    } else if (eat_word(p, SYM_FOR)) {
        expr->kind = EXPR_FOR;
        loop->pattern = parse_pattern(p);
        if (!eat_word(p, SYM_IN)) parser_expected(p, "`in`");
        loop->head = parse_head_expr(p);
    } else if (!eat_word(p, SYM_LOOP)) {
        parser_expected(p, "a loop after the label");
    }
    loop->body = parse_block(p);
    return expr;
}

Expr *parse_block_like(Parser *p) {
    Expr *(*rule)(Parser *) = NULL;
    if (at(p, '{'))
        rule = parse_block;
    else if (at_word(p, SYM_IF))
        rule = parse_if;
    else if (at_word(p, SYM_MATCH))
        rule = parse_match;
    else if (at(p, TOKEN_LABEL) || (p->token->symbol >= SYM_LOOP && p->token->symbol <= SYM_FOR))
        rule = parse_loop;
    if (!rule) return NULL;
    parser_enter(p);
    Expr *expr = rule(p);
    parser_leave(p);
    expr->span = span_since(p, expr->span);
    return expr;
}
