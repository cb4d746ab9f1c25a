/* Paths and types. */
#include "lang/syntax/parser.h"

bool at_path(const Parser *p) {
    return at(p, TOKEN_NAME) ||
           (p->token->symbol >= SYM_CRATE && p->token->symbol <= SYM_SELF_TYPE);
}

static TypeExpr *type_create(Parser *p, TypeExprKind kind) {
    TypeExpr *type = ARENA_NEW(p->arena, TypeExpr);
    type->kind = kind;
    type->span = p->token->span;
    return type;
}

/* generic-arguments = "<" (type | literal | "-" literal | block),* ">" */
TypeExprList parse_generic_arguments(Parser *p) {
    TypeExprList arguments = {0};
    const Token *open = p->token;
    expect(p, '<');
    while (list_continues(p, open, '>')) {
        Expr *value = at(p, '{') ? parse_block(p) : parse_signed_literal(p);
        TypeExpr *argument = value ? type_create(p, TYPE_EXPR_CONSTANT) : parse_type(p);
        if (value) {
            argument->value = value;
            argument->span = value->span;
        }
        if (at(p, '+') || at(p, '-') || at(p, '*') || at(p, '/')) {
            diag_help(parser_expected(p, "`,` or `>`"),
                      "arithmetic in a generic argument goes in braces: `{ N + 1 }`");
        }
        LIST_ADD(p->arena, arguments, argument);
    }
    return arguments;
}

/* path = segment ("::" segment)*, with generic arguments after "::" or, in a type, directly */
Path parse_path(Parser *p, bool is_type) {
    Path path = {.span = p->token->span};
    /* Most paths are one name; a list would start with room for more. */
    path.segments.items = ARENA_NEW(p->arena, Segment);
    path.segments.capacity = 1;
    do {
        Segment segment = {.name = {p->token->symbol, p->token->span}};
        if (at_path(p))
            advance(p);
        else
            parser_expected(p, "a name");
        if (at_operator(p, "::") && peek(p, 2)->kind == '<') {
            p->token += 2;
            segment.arguments = parse_generic_arguments(p);
        } else if (is_type && at(p, '<')) {
            segment.arguments = parse_generic_arguments(p);
        }
        LIST_ADD(p->arena, path.segments, segment);
        parser_limit_path(p, &path);
    } while (eat_operator(p, "::"));
    path.span = span_since(p, path.span);
    return path;
}

/* True if the last type was followed by a comma. */
static bool parse_type_list(Parser *p, TypeExpr *type) {
    const Token *open = p->token;
    expect(p, '(');
    while (list_continues(p, open, ')')) LIST_ADD(p->arena, type->parts, parse_type(p));
    return !p->failed && p->token[-2].kind == ',';
}

/* function-type = ["const" | "pushdown" | "scene" | "task"] ("fn" | "Fn") "(" type,* ")" ["->"
 * type] */
static bool parse_function_type(Parser *p, TypeExpr *type) {
    FunctionKind kind = at_word(p, SYM_CONST)      ? KIND_CONST
                        : at_word(p, SYM_PUSHDOWN) ? KIND_INSTANT
                        : at_word(p, SYM_SCENE)    ? KIND_SCENE
                        : at_word(p, SYM_TASK)     ? KIND_TASK
                                                   : KIND_FN;
    const Token *word = peek(p, kind != KIND_FN);
    bool is_closure = word->symbol == SYM_CLOSURE && word[1].kind == '(' && kind != KIND_SCENE &&
                      kind != KIND_TASK;
    if (word->symbol != SYM_FN && !is_closure) return false;
    p->token = word + 1;
    type->kind = is_closure ? TYPE_EXPR_CLOSURE : TYPE_EXPR_POINTER;
    type->function_kind = kind;
    parse_type_list(p, type);
    if (eat_operator(p, "->")) type->inner = parse_type(p);
    return true;
}

static void expected_type(Parser *p) {
    const char *advice =
        at(p, TOKEN_LABEL) ? "there are no lifetimes; a reference keeps its target alive"
        : at(p, TOKEN_NAME) || at_word(p, SYM_IMPL)
            ? "there are no `dyn` or `impl` types; `Fn(..)` is a type by itself"
        : at(p, '!') ? "the type of what never returns cannot be written; leave it out"
        : at(p, '*') ? "there are no raw pointers; use a reference"
                     : NULL;
    Diagnostic *diag = parser_expected(p, "a type");
    if (advice) diag_help(diag, "%s", advice);
}

/* type = "_" | "&" ["mut"] type | "(" type,* ")" | "[" type ";" expr "]" | function-type | path */
TypeExpr *parse_type(Parser *p) {
    parser_enter(p);
    TypeExpr *type = type_create(p, TYPE_EXPR_ERROR);
    if (eat_word(p, SYM_UNDERSCORE)) {
        type->kind = TYPE_EXPR_INFER;
    } else if (eat(p, '&')) {
        type->kind = TYPE_EXPR_REFERENCE;
        type->is_mut = eat_word(p, SYM_MUT);
        type->inner = parse_type(p);
    } else if (at(p, '(')) {
        type->kind = TYPE_EXPR_TUPLE;
        if (!parse_type_list(p, type) && type->parts.count == 1) type = type->parts.items[0];
    } else if (eat(p, '[')) {
        type->kind = TYPE_EXPR_ARRAY;
        type->inner = parse_type(p);
        if (!eat(p, ';'))
            diag_help(parser_expected(p, "`;` and a length"),
                      "there are no slices; use an array or a `Vec`");
        type->value = parse_expr(p);
        expect(p, ']');
    } else if (!parse_function_type(p, type)) {
        if (!at_path(p) ||
            (str_is(token_text(p, p->token), "dyn") && p->token[1].kind == TOKEN_NAME))
            expected_type(p);
        type->kind = TYPE_EXPR_PATH;
        type->path = parse_path(p, true);
    }
    type->span = span_since(p, type->span);
    parser_leave(p);
    return type;
}
