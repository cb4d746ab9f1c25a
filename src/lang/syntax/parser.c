/* Token handling, error reports and recovery for the grammar rules beside this file. */
#include "lang/syntax/parser.h"

static const Token END_OF_INPUT = {.kind = TOKEN_END};

bool at_operator(const Parser *p, const char *spelling) {
    for (const Token *token = p->token; token->kind == (uint8_t)*spelling; token++) {
        if (!*++spelling) return true;
        if (!token->touches_next) break;
    }
    return false;
}

bool eat_operator(Parser *p, const char *spelling) {
    if (!at_operator(p, spelling)) return false;
    p->token += strlen(spelling);
    return true;
}

Str token_text(const Parser *p, const Token *token) {
    return (Str){p->source->text.data + (token->span.start - p->source->base),
                 token->span.end - token->span.start};
}

Diagnostic *parser_error(Parser *p, Span span, const char *format, ...) {
    if (p->failed) return NULL;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diag = diag_vreport(p->diags, E0001, span, format, arguments);
    va_end(arguments);
    return diag;
}

void parser_fail(Parser *p) {
    if (p->failed) return;
    p->failed = true;
    p->culprit = p->token;
    p->token = &END_OF_INPUT;
}

Diagnostic *parser_expected(Parser *p, const char *what) {
    const Token *found = p->token;
    Diagnostic *diag = NULL;
    if (found->kind == TOKEN_END) {
        diag = parser_error(p, found->span, "expected %s, but the file ends", what);
    } else if (found->kind == TOKEN_STRING) {
        diag = parser_error(p, found->span, "expected %s, found a string", what);
    } else if (found->kind != TOKEN_ERROR) {
        diag = parser_error(p, found->span, "expected %s, found %s`%.*s`", what,
                            found->kind == TOKEN_KEYWORD ? "the keyword " : "",
                            STR_ARG(token_text(p, found)));
    }
    parser_fail(p);
    return diag;
}

void expect(Parser *p, uint8_t kind) {
    if (!eat(p, kind)) parser_expected(p, (const char[]){'`', (char)kind, '`', '\0'});
}

static Span gap_before(const Token *token) {
    return (Span){token[-1].span.end, token[-1].span.end};
}

void expect_semicolon(Parser *p) {
    if (eat(p, ';') || p->failed) return;
    if (!p->token->starts_line && !at(p, '}')) {
        parser_expected(p, "`;`");
        return;
    }
    Span gap = gap_before(p->token);
    diag_suggest(parser_error(p, gap, "expected `;` here"), gap, ";", "add it");
}

Name expect_name(Parser *p, const char *what) {
    Name name = {p->token->symbol, p->token->span};
    if (eat(p, TOKEN_NAME)) return name;
    parser_expected(p, what);
    return (Name){0};
}

Name expect_field_name(Parser *p) {
    if (!at(p, TOKEN_INTEGER)) return expect_name(p, "a field name");
    Symbol position = interner_add(p->symbols, token_text(p, p->token));
    return (Name){position, advance(p)};
}

bool list_continues(Parser *p, const Token *open, uint8_t close) {
    if (p->failed) return false;
    bool separated = p->token == open + 1 || eat(p, ',');
    if (eat(p, close)) return false;
    if (separated) return true;
    Span gap = gap_before(p->token);
    bool item_follows = at(p, TOKEN_NAME) || at(p, TOKEN_STRING) || at(p, TOKEN_INTEGER);
    char what[] = "`,` or `?`";
    *strchr(what, '?') = (char)close;
    Diagnostic *diag = parser_expected(p, what);
    if (item_follows)
        diag_suggest(diag, gap, ",", "a comma may be missing");
    else
        diag_note(diag, open->span, "the list begins here");
    return false;
}

void expect_closing_brace(Parser *p, const Token *open) {
    if (!eat(p, '}')) diag_note(parser_expected(p, "`}`"), open->span, "this `{` is never closed");
}

void parser_recover(Parser *p, const Token *start) {
    if (p->abandoned || p->culprit->kind == TOKEN_END) return;
    p->failed = false;
    int braces = 0;
    int brackets = 0;
    for (p->token = start; !at(p, TOKEN_END); p->token++) {
        bool past = p->token >= p->culprit && p->token > start;
        uint8_t kind = p->token->kind;
        if (past && braces == 0 &&
            (kind == '}' || (p->token->starts_line && (at_item(p) || at_word(p, SYM_LET)))))
            return;
        braces += (kind == '{') - (kind == '}');
        brackets += (kind == '(' || kind == '[') - (kind == ')' || kind == ']');
        if (p->token < p->culprit || braces > 0) continue;
        const Token *next = p->token + 1;
        bool ends = kind == ';'   ? brackets <= 0 || next->starts_line
                    : kind == '}' ? brackets <= 0 && next->starts_line
                                  : kind == TOKEN_ERROR && next->starts_line;
        if (ends) {
            p->token++;
            return;
        }
    }
    /* The damage ran to the end of the file; whatever is still open was closed within it. */
    p->abandoned = p->block != NULL;
    if (p->abandoned) parser_fail(p);
}

static void refuse_depth(Parser *p) {
    Diagnostic *diag =
        parser_error(p, p->token->span, "this nests more than %d levels deep", NESTING_LIMIT);
    diag_help(
        diag,
        "split it up with `let`, functions or a `match`; each link of a chain counts as a level");
    p->abandoned |= !p->failed;
    parser_fail(p);
}

void parser_enter(Parser *p) {
    p->depth++;
    p->peak = MAX(p->peak, p->depth);
    if (p->depth > NESTING_LIMIT) refuse_depth(p);
}

void parser_deepen(Parser *p) {
    if (++p->peak > NESTING_LIMIT) refuse_depth(p);
}

Expr *expr_create(Parser *p, ExprKind kind, Span span) {
    Expr *expr = ARENA_NEW(p->arena, Expr);
    expr->kind = (uint8_t)kind;
    expr->span = span;
    return expr;
}

/* file = item* */
ItemList parse_file(const Source *source, Interner *symbols, Diagnostics *diags, Arena *arena) {
    TokenList tokens = {0};
    LIST_RESERVE(tokens, source->text.size / 4 + 1);
    lex(source, symbols, diags, &tokens);
    Parser parser = {.source = source,
                     .symbols = symbols,
                     .diags = diags,
                     .arena = arena,
                     .token = tokens.items,
                     .allows_forms = str_ends_with(str_from(source->name), ".kix")};
    ItemList items = {0};
    while (!at(&parser, TOKEN_END)) LIST_ADD(arena, items, parse_item(&parser));
    LIST_FREE(tokens);
    return items;
}
