/* Token handling, error reports and recovery for the grammar rules beside this file. */
#include "lang/syntax/parser.h"

#include "base/file.h"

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
    if (token->kind == TOKEN_END) return str_from("");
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

static void report_gap(Parser *p, char separator) {
    Span gap = gap_before(p->token);
    diag_suggest(parser_error(p, gap, "expected `%c` here", separator), gap,
                 (const char[]){separator, '\0'}, "add it");
}

/* Whether the next token could begin a statement, an arm or an element of a list. */
static bool at_beginning(const Parser *p) {
    return p->token->kind >= TOKEN_NAME && p->token->kind <= TOKEN_STRING &&
           !at_word(p, SYM_ELSE) && !at_word(p, SYM_AS) && !at_word(p, SYM_IN);
}

void expect_separator(Parser *p, char separator, const char *what) {
    if (eat(p, (uint8_t)separator) || p->failed) return;
    if (at(p, '}') || (p->token->starts_line &&
                       (at_beginning(p) || at(p, '#') || at(p, '{') || at(p, TOKEN_END))))
        report_gap(p, separator);
    else
        parser_expected(p, what);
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

/* The white space before the first token on the line of `token`, in bytes. */
static size_t indentation(const Parser *p, const Token *token) {
    /* Enough to find the start of any line that a person wrote. */
    enum { LOOK_BACK = 200 };
    const char *at = p->source->text.data + (token->span.start - p->source->base);
    const char *limit = at - MIN(LOOK_BACK, at - p->source->text.data);
    while (at > limit && at[-1] != '\n') at--;
    return strspn(at, " \t");
}

bool list_continues(Parser *p, const Token *open, uint8_t close) {
    if (p->failed) return false;
    bool separated = p->token == open + 1 || eat(p, ',');
    if (eat(p, close)) return false;
    if (separated) return true;
    Span gap = gap_before(p->token);
    char what[] = "`,` or `?`";
    *strchr(what, '?') = (char)close;
    if (p->token->starts_line && at_beginning(p) &&
        indentation(p, p->token) > indentation(p, open)) {
        report_gap(p, ',');
        return true;
    }
    bool item_follows = at_beginning(p) && !at(p, TOKEN_KEYWORD) && !p->token->starts_line;
    bool line_ended = p->token->starts_line && !at(p, TOKEN_ERROR);
    if (line_ended) {
        diag_note(parser_error(p, gap, "expected %s here", what), open->span,
                  "the list begins here");
        parser_fail(p);
    } else if (item_follows) {
        diag_suggest(parser_expected(p, what), gap, ",", "a comma may be missing");
    } else {
        diag_note(parser_expected(p, what), open->span, "the list begins here");
    }
    return false;
}

bool at_missing_brace(const Parser *p, const Token *owner) {
    if (p->missing_braces <= 0 || !p->token->starts_line) return false;
    return indentation(p, p->token) + at(p, '}') <= indentation(p, owner);
}

bool braces_continue(Parser *p, const Token *open, const Token *owner) {
    if (at(p, TOKEN_END) || at_missing_brace(p, owner)) {
        Span gap = p->failed ? open->span : gap_before(p->token);
        diag_suggest(parser_error(p, open->span, "this `{` is never closed"), gap, " }",
                     "it seems to end here");
        p->missing_braces--;
    } else if (!eat(p, '}')) {
        p->statement = p->token;
        return true;
    }
    p->statement = owner;
    return false;
}

void parser_recover_arm(Parser *p, const Token *start) {
    if (p->abandoned) return;
    int depth = 0;
    for (const Token *token = start; token->kind != TOKEN_END && depth >= 0; token++) {
        uint8_t kind = token->kind;
        if (token >= p->culprit && depth == 0 && (kind == ',' || kind == '}')) {
            p->failed = false;
            p->token = token + (kind == ',');
            return;
        }
        if (depth == 0 && kind == ';') return;
        depth += (kind == '{' || kind == '(' || kind == '[') -
                 (kind == '}' || kind == ')' || kind == ']');
    }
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
        if (past && braces > 0 && at_missing_brace(p, start)) {
            p->missing_braces -= braces;
            return;
        }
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

void parser_limit_path(Parser *p, const Path *path) {
    if (path->segments.count > NESTING_LIMIT) refuse_depth(p);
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

ItemList parse_file(const Source *source, Interner *symbols, Diagnostics *diags, Arena *arena) {
    return parse_file_marking(source, symbols, diags, arena, NULL);
}

/* file = item* */
ItemList parse_file_marking(const Source *source, Interner *symbols, Diagnostics *diags,
                            Arena *arena, Map *marks) {
    TokenList tokens = {0};
    LIST_RESERVE(tokens, source->text.size / 4 + 1);
    lex(source, symbols, diags, &tokens);
    Parser parser = {.source = source,
                     .symbols = symbols,
                     .diags = diags,
                     .arena = arena,
                     .token = tokens.items,
                     .marks = marks,
                     .allows_forms = path_has_extension(source->name, ".kix")};
    LIST_EACH (token, tokens) parser.missing_braces += (token->kind == '{') - (token->kind == '}');
    ItemList items = {0};
    while (!at(&parser, TOKEN_END)) {
        parser.statement = parser.token;
        LIST_ADD(arena, items, parse_item(&parser));
    }
    LIST_FREE(tokens);
    return items;
}
