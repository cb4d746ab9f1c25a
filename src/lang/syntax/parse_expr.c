/* Expressions, by precedence climbing. Blocks and control flow are in parse_block.c. */
#include "lang/syntax/parser.h"

const char *const OPERATOR_SPELLINGS[] = {
    "+", "-",  "*", "/",  "%",  "&",  "|",  "^",   "<<", ">>", "-", "!",    "==", "!=",
    "<", "<=", ">", ">=", "&&", "||", "..", "..=", "=",  "*",  "&", "&mut", "?",
};

typedef enum {
    BINDS_ASSIGN,
    BINDS_RANGE,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARE,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_CAST,
} Precedence;

typedef struct {
    Operator op;
    Precedence precedence;
} Infix;

/* Longer spellings come before their prefixes. */
static const Infix INFIXES[] = {
    {OPERATOR_TO, BINDS_RANGE},        {OPERATOR_UNTIL, BINDS_RANGE},
    {OPERATOR_OR, BINDS_OR},           {OPERATOR_AND, BINDS_AND},
    {OPERATOR_SHL, BINDS_SHIFT},       {OPERATOR_SHR, BINDS_SHIFT},
    {OPERATOR_EQ, BINDS_COMPARE},      {OPERATOR_NE, BINDS_COMPARE},
    {OPERATOR_LE, BINDS_COMPARE},      {OPERATOR_GE, BINDS_COMPARE},
    {OPERATOR_LT, BINDS_COMPARE},      {OPERATOR_GT, BINDS_COMPARE},
    {OPERATOR_BIT_OR, BINDS_BIT_OR},   {OPERATOR_BIT_XOR, BINDS_BIT_XOR},
    {OPERATOR_BIT_AND, BINDS_BIT_AND}, {OPERATOR_ADD, BINDS_SUM},
    {OPERATOR_SUB, BINDS_SUM},         {OPERATOR_MUL, BINDS_PRODUCT},
    {OPERATOR_DIV, BINDS_PRODUCT},     {OPERATOR_REM, BINDS_PRODUCT},
    {OPERATOR_ASSIGN, BINDS_ASSIGN},
};

static Expr *parse_number(Parser *p) {
    const Token *token = p->token;
    Expr *expr = expr_create(p, at(p, TOKEN_INTEGER) ? EXPR_INTEGER : EXPR_DECIMAL, token->span);
    NumberLiteral *number = ARENA_NEW(p->arena, NumberLiteral);
    const char *problem = lex_number(token_text(p, token), number);
    expr->number = number;
    if (problem) {
        parser_error(p, token->span, "%s", problem);
        expr->kind = EXPR_ERROR;
    }
    advance(p);
    return expr;
}

static Expr *parse_string(Parser *p) {
    Str spelling = token_text(p, p->token);
    Expr *expr = expr_create(p, EXPR_STRING, advance(p));
    const char *problem = lex_string(p->arena, spelling, &expr->string);
    if (problem) {
        uint32_t start = expr->span.start + (uint32_t)(expr->string.data - spelling.data);
        parser_error(p, (Span){start, start + (uint32_t)expr->string.size}, "%s", problem);
        expr->kind = EXPR_ERROR;
    }
    return expr;
}

static Expr *operation(Parser *p, ExprKind kind, Operator op, Span start, Expr *left, Expr *right) {
    Expr *expr = expr_create(p, kind, span_since(p, start));
    expr->op = (uint8_t)op;
    expr->pair.left = left;
    expr->pair.right = right;
    return expr;
}

static bool is_number(const Token *token) {
    return token->kind == TOKEN_INTEGER || token->kind == TOKEN_DECIMAL;
}

static Expr *parse_literal(Parser *p) {
    if (at(p, TOKEN_STRING)) return parse_string(p);
    if (is_number(p->token)) return parse_number(p);
    if (!at_word(p, SYM_TRUE) && !at_word(p, SYM_FALSE)) return NULL;
    Expr *expr = expr_create(p, EXPR_BOOL, p->token->span);
    expr->truth = at_word(p, SYM_TRUE);
    advance(p);
    return expr;
}

Expr *parse_signed_literal(Parser *p) {
    if (!at(p, '-') || !is_number(peek(p, 1))) return parse_literal(p);
    Span start = advance(p);
    return operation(p, EXPR_UNARY, OPERATOR_NEG, start, parse_number(p), NULL);
}

static Expr *parse_binary(Parser *p, Precedence weakest);

static Expr *parse_whole_expr(Parser *p, bool no_struct) {
    bool outer = p->no_struct;
    p->no_struct = no_struct;
    Expr *expr = parse_binary(p, BINDS_ASSIGN);
    p->no_struct = outer;
    return expr;
}

/* Inside any brackets, struct literals are allowed again. */
Expr *parse_expr(Parser *p) {
    return parse_whole_expr(p, false);
}

Expr *parse_head_expr(Parser *p) {
    return parse_whole_expr(p, true);
}

static void parse_arguments(Parser *p, ExprList *list) {
    const Token *open = p->token;
    expect(p, '(');
    while (list_continues(p, open, ')')) LIST_ADD(p->arena, *list, parse_expr(p));
}

/* tuple = "(" expr,* ")" */
static Expr *parse_tuple(Parser *p) {
    Expr *tuple = expr_create(p, EXPR_TUPLE, p->token->span);
    parse_arguments(p, &tuple->list);
    if (p->failed || tuple->list.count != 1 || p->token[-2].kind == ',') return tuple;
    Expr *inner = tuple->list.items[0];
    inner->parenthesized = true;
    inner->span = tuple->span;
    return inner;
}

/* array = "[" expr,* "]" | "[" expr ";" expr "]" */
static Expr *parse_array(Parser *p) {
    const Token *open = p->token;
    Expr *array = expr_create(p, EXPR_ARRAY, advance(p));
    while (list_continues(p, open, ']')) {
        Expr *item = parse_expr(p);
        if (!array->list.count && eat(p, ';')) {
            Expr *count = parse_expr(p);
            expect(p, ']');
            return operation(p, EXPR_REPEAT, 0, open->span, item, count);
        }
        LIST_ADD(p->arena, array->list, item);
    }
    return array;
}

/* `{ name:` or `{ name,`, with which no block or list of arms can begin. */
static bool is_field_list(const Token *open) {
    if (open->kind != '{' || open[1].kind != TOKEN_NAME) return false;
    return open[2].kind == ',' || (open[2].kind == ':' && open[3].kind != ':');
}

void skip_unsafe(Parser *p) {
    if (!at(p, TOKEN_NAME) || p->token[1].kind != '{' || !str_is(token_text(p, p->token), "unsafe"))
        return;
    /* It could be a struct of that name, or a variable before the body of an `if`. */
    uint8_t after_name = peek(p, 3)->kind;
    if (p->no_struct || peek(p, 2)->kind == '}' || after_name == '}' || after_name == ',' ||
        after_name == ':')
        return;
    Span word = advance(p);
    diag_suggest(parser_error(p, word, "there is no `unsafe`"), word, "",
                 "story code uses a `static mut` directly");
}

/* path-expr = path ["{" (name [":" expr]),* "}"] */
static Expr *parse_path_expr(Parser *p) {
    Expr *expr = expr_create(p, EXPR_PATH, p->token->span);
    expr->path = parse_path(p, false);
    const Token *open = p->token;
    if (p->no_struct && is_field_list(open)) {
        diag_help(parser_error(p, expr->path.span, "a struct literal needs parentheses here"),
                  "write `(Name { ... })`, so that its `{` is not taken for the body");
    } else if (p->no_struct || !at(p, '{')) {
        return expr;
    }
    advance(p);
    Expr *literal = expr_create(p, EXPR_STRUCT, expr->span);
    literal->record.path = &expr->path;
    while (list_continues(p, open, '}')) {
        if (at_operator(p, ".."))
            diag_help(parser_expected(p, "a field name"),
                      "there is no `..base`; copy the value and assign its fields");
        FieldValue field = {.name = {p->token->symbol, p->token->span}};
        if (!at(p, TOKEN_NAME) || (peek(p, 1)->kind != ',' && peek(p, 1)->kind != '}')) {
            field.name = expect_field_name(p);
            expect(p, ':');
        }
        field.value = parse_expr(p);
        LIST_ADD(p->arena, literal->record.fields, field);
    }
    return literal;
}

/* closure = "|" (pattern [":" type]),* "|" (expr | "->" type block) */
static Expr *parse_closure(Parser *p) {
    const Token *open = p->token;
    Expr *expr = expr_create(p, EXPR_CLOSURE, advance(p));
    ParameterList *parameters = ARENA_NEW(p->arena, ParameterList);
    while (list_continues(p, open, '|')) {
        Pattern *pattern = parse_single_pattern(p);
        LIST_ADD(p->arena, *parameters, (Parameter){pattern, eat(p, ':') ? parse_type(p) : NULL});
    }
    parser_mark(p, open, MARK_CLOSURE_OPEN);
    if (!p->failed) parser_mark(p, p->token - 1, MARK_CLOSURE_CLOSE);
    expr->closure.parameters = parameters;
    if (eat_operator(p, "->")) expr->closure.result = parse_type(p);
    expr->closure.body = expr->closure.result ? parse_block(p) : parse_binary(p, BINDS_ASSIGN);
    return expr;
}

static bool at_operand(const Parser *p) {
    if (at(p, TOKEN_KEYWORD))
        return !at_word(p, SYM_AS) && !at_word(p, SYM_ELSE) && !at_word(p, SYM_LET);
    if (at(p, '{')) return !p->no_struct;
    return !at(p, TOKEN_END) &&
           (p->token->kind <= TOKEN_STRING || strchr("([|-!*&", p->token->kind));
}

/* jump = "return" [expr] | "break" [label] [expr] | "continue" [label] */
static Expr *parse_jump(Parser *p, ExprKind kind) {
    Expr *expr = expr_create(p, kind, advance(p));
    if (kind != EXPR_RETURN && at(p, TOKEN_LABEL)) {
        expr->jump.label.symbol = p->token->symbol;
        expr->jump.label.span = advance(p);
    }
    if (kind != EXPR_CONTINUE && at_operand(p)) expr->jump.value = parse_binary(p, BINDS_ASSIGN);
    return expr;
}

/* `move |...| {`, or `move || {`, unless that brace begins the body of an `if`. */
static bool at_closure_after_move(const Parser *p) {
    if (p->no_struct || !str_is(token_text(p, p->token), "move")) return false;
    const Token *token = p->token + 2;
    while (token->kind == TOKEN_NAME || token->kind == ',' || token->kind == ':') token++;
    return token->kind == '|' && token[1].kind == '{';
}

static void expected_expression(Parser *p) {
    const char *advice = at_word(p, SYM_LET) ? "there are no let chains; nest one `if` in another"
                         : at_word(p, SYM_ELSE) ? "`else` must directly follow the `}` of an `if`"
                         : at_operator(p, "::") ? "begin the path with `crate::` or `std::`"
                         : at(p, '<')           ? "there are no qualified paths; write `Type::name`"
                         : at(p, '#')           ? "only items take attributes"
                         : at(p, '.') && is_number(p->token + 1)  ? "write a `0` before the point"
                         : at(p, '+') && p->token[-1].kind == '+' ? "there is no `++`; write `+= 1`"
                                                                  : NULL;
    Diagnostic *diag = parser_expected(p, "an expression");
    if (advice) diag_help(diag, "%s", advice);
}

static Expr *parse_primary(Parser *p) {
    if (at_form(p)) return parse_form(p);
    /* Elsewhere `move` is an ordinary name, and `move | mask` is an expression. */
    if (at(p, TOKEN_NAME) && p->token[1].kind == '|' && at_closure_after_move(p)) {
        Span word = advance(p);
        diag_suggest(parser_error(p, word, "there is no `move`"), word, "",
                     "a closure always copies what it captures");
    }
    skip_unsafe(p);
    if (at_path(p)) return parse_path_expr(p);
    if (at(p, '(')) return parse_tuple(p);
    if (at(p, '[')) return parse_array(p);
    if (at(p, '|')) return parse_closure(p);
    if (at_word(p, SYM_RETURN)) return parse_jump(p, EXPR_RETURN);
    if (at_word(p, SYM_BREAK)) return parse_jump(p, EXPR_BREAK);
    if (at_word(p, SYM_CONTINUE)) return parse_jump(p, EXPR_CONTINUE);
    Expr *expr = parse_literal(p);
    if (!expr) expr = parse_block_like(p);
    if (expr) return expr;
    expr = expr_create(p, EXPR_ERROR, p->token->span);
    expected_expression(p);
    return expr;
}

/* member = "." (name ["::" generic-arguments] arguments | field-name) */
static Expr *parse_member(Parser *p, Expr *base) {
    bool is_position = at(p, TOKEN_INTEGER);
    Name name = expect_field_name(p);
    if (is_position || (!at(p, '(') && !at_operator(p, "::"))) {
        Expr *field = expr_create(p, EXPR_FIELD, base->span);
        field->field.base = base;
        field->field.name = name;
        return field;
    }
    Expr *call = expr_create(p, EXPR_METHOD, base->span);
    Segment *method = ARENA_NEW(p->arena, Segment);
    method->name = name;
    if (eat_operator(p, "::")) method->arguments = parse_generic_arguments(p);
    call->call.method = method;
    LIST_ADD(p->arena, call->call.arguments, base);
    parse_arguments(p, &call->call.arguments);
    return call;
}

static bool at_member(const Parser *p) {
    return at(p, '.') && !at_operator(p, "..");
}

/* postfix = primary (arguments | "[" expr "]" | member | "?")* */
static Expr *parse_postfix(Parser *p, Expr *expr) {
    for (;; parser_deepen(p)) {
        expr->span = span_since(p, expr->span);
        if (at(p, '(')) {
            Expr *call = expr_create(p, EXPR_CALL, expr->span);
            call->call.callee = expr;
            parse_arguments(p, &call->call.arguments);
            expr = call;
        } else if (eat(p, '[')) {
            expr = operation(p, EXPR_INDEX, 0, expr->span, expr, parse_expr(p));
            expect(p, ']');
        } else if (eat(p, '?')) {
            expr = operation(p, EXPR_UNARY, OPERATOR_TRY, expr->span, expr, NULL);
        } else if (at_member(p)) {
            advance(p);
            expr = parse_member(p, expr);
        } else {
            return expr;
        }
    }
}

/* unary = ("-" | "!" | "*" | "&" ["mut"]) unary | postfix */
static Expr *parse_unary(Parser *p) {
    Span start = p->token->span;
    Operator op;
    if (eat(p, '-'))
        op = OPERATOR_NEG;
    else if (eat(p, '!'))
        op = OPERATOR_NOT;
    else if (eat(p, '*'))
        op = OPERATOR_DEREF;
    else if (eat(p, '&'))
        op = eat_word(p, SYM_MUT) ? OPERATOR_BORROW_MUT : OPERATOR_BORROW;
    else
        return parse_postfix(p, parse_primary(p));
    parser_enter(p);
    Expr *operand = parse_unary(p);
    parser_leave(p);
    return operation(p, EXPR_UNARY, op, start, operand, NULL);
}

static const Infix *peek_infix(const Parser *p) {
    if (p->token->kind <= TOKEN_STRING || at(p, ',') || at(p, ')') || at(p, ';') ||
        at_operator(p, "=>"))
        return NULL;
    for (const Infix *infix = INFIXES; infix < INFIXES + COUNT_OF(INFIXES); infix++) {
        if (at_operator(p, OPERATOR_SPELLINGS[infix->op])) return infix;
    }
    return NULL;
}

/* Continues `left` with every operator that binds at least as tightly as `weakest`. */
static Expr *parse_operators(Parser *p, Expr *left, Span start, Precedence weakest) {
    for (;; parser_deepen(p)) {
        if (eat_word(p, SYM_AS)) {
            parse_type(p);
            left = operation(p, EXPR_CAST, 0, start, left, NULL);
            continue;
        }
        const Infix *infix = peek_infix(p);
        if (!infix) return left;
        const Token *after = p->token + strlen(OPERATOR_SPELLINGS[infix->op]);
        bool compound = infix->op <= OPERATOR_SHR && after[-1].touches_next && after->kind == '=';
        Precedence precedence = compound ? BINDS_ASSIGN : infix->precedence;
        if (precedence < weakest) return left;
        if (precedence == BINDS_COMPARE && left && left->kind == EXPR_BINARY &&
            !left->parenthesized && left->op >= OPERATOR_EQ && left->op <= OPERATOR_GE) {
            diag_help(parser_error(p, p->token->span, "comparisons cannot be chained"),
                      "write `a < b && b < c`; for generic arguments, `f::<T>()`");
            parser_fail(p);
            return left;
        }
        for (TokenMark mark = MARK_INFIX; p->token < after + compound; mark = MARK_INFIX_REST)
            parser_mark(p, p->token++, mark);
        bool open_ended = precedence == BINDS_RANGE && !at_operand(p);
        Expr *right =
            open_ended ? NULL
                       : parse_binary(p, precedence == BINDS_ASSIGN ? precedence : precedence + 1);
        left = operation(p, compound ? EXPR_COMPOUND : EXPR_BINARY, infix->op, start, left, right);
    }
}

static Expr *parse_binary(Parser *p, Precedence weakest) {
    uint32_t outer_peak = parser_begin_chain(p);
    parser_enter(p);
    Span start = p->token->span;
    Expr *left = weakest <= BINDS_RANGE && at_operator(p, "..") ? NULL : parse_unary(p);
    Expr *expr = parse_operators(p, left, start, weakest);
    parser_leave(p);
    parser_end_chain(p, outer_peak);
    return expr ? expr : expr_create(p, EXPR_ERROR, start);
}

Expr *parse_after_block_like(Parser *p, Expr *expr) {
    if (!at_member(p) && !at(p, '?')) return expr;
    return parse_operators(p, parse_postfix(p, expr), expr->span, BINDS_ASSIGN);
}
