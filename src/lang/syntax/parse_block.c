/* Blocks, statements and control flow. */
#include "lang/syntax/parser.h"

/* let = "let" pattern [":" type] ["=" expr] ";" */
static Expr *parse_let(Parser *p) {
    Expr *let = expr_create(p, EXPR_LET, advance(p));
    let->let.pattern = parse_pattern(p);
    if (p->failed) return expr_create(p, EXPR_ERROR, let->span);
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

/* A statement or a match arm ends at its closing brace if it begins with a block-like expression.
 */
static Expr *parse_leading_expr(Parser *p, bool *is_complete) {
    Expr *block_like = at_form(p) && peek(p, 2)->kind == '{' ? parse_form(p) : parse_block_like(p);
    Expr *expr = block_like ? parse_after_block_like(p, block_like) : parse_expr(p);
    *is_complete = expr == block_like;
    return expr;
}

/* statement = let | expr ";" | block-like */
static void parse_statement(Parser *p, Block *block) {
    const Token *start = p->token;
    Expr *expr;
    if (at_word(p, SYM_LET)) {
        expr = parse_let(p);
    } else {
        bool is_complete;
        expr = parse_leading_expr(p, &is_complete);
        if (at(p, '}')) {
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
    while (!at(p, '}') && !at(p, TOKEN_END)) {
        if (at_item(p))
            LIST_ADD(p->arena, block->items, parse_item(p));
        else if (!eat(p, ';'))
            parse_statement(p, block);
    }
    p->block = outer;
    p->no_struct = no_struct;
    if (block->items.count) LIST_ADD(p->arena, p->item->item_blocks, block);
    expect_closing_brace(p, open);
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

/* match = "match" expr "{" (pattern ["if" expr] "=>" expr),* "}" */
static Expr *parse_match(Parser *p) {
    Expr *expr = expr_create(p, EXPR_MATCH, advance(p));
    expr->match.subject = parse_head_expr(p);
    const Token *open = p->token;
    expect(p, '{');
    while (!at(p, '}') && !at(p, TOKEN_END)) {
        Arm arm = {.pattern = parse_pattern(p)};
        if (eat_word(p, SYM_IF)) arm.guard = parse_expr(p);
        if (!eat_operator(p, "=>")) parser_expected(p, "`=>`");
        bool is_complete;
        arm.body = parse_leading_expr(p, &is_complete);
        LIST_ADD(p->arena, expr->match.arms, arm);
        if (!eat(p, ',') && !is_complete && !at(p, '}')) parser_expected(p, "`,` after the arm");
    }
    expect_closing_brace(p, open);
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
