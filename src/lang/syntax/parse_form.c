/* Forms. `t![...]` expands here into calls of std::narrative::text. `s!` and `choice!` keep a node
 * of their own, so that errors can speak of what the author wrote. The UI's forms are in
 * parse_ui_form.c. */
#include "lang/syntax/parse_form.h"

static const char *const STEP_PART_NAMES[STEP_PART_COUNT] = {"who",  "voice",   "render",
                                                             "text", "history", "id"};

bool at_form(const Parser *p) {
    if (!at(p, TOKEN_NAME) || p->token[1].kind != '!') return false;
    uint8_t open = p->token[2].kind;
    return open == '(' || open == '[' || open == '{';
}

Path form_std_path(Parser *p, Span span, const Symbol *names) {
    Path path = {.span = span};
    LIST_RESERVE_IN(p->arena, path.segments, 4);
    LIST_ADD(p->arena, path.segments, (Segment){.name = {SYM_STD_ROOT, span}});
    for (; *names; names++) LIST_ADD(p->arena, path.segments, (Segment){.name = {*names, span}});
    return path;
}

Expr *form_std_call(Parser *p, Span span, const Symbol *names, Expr *argument) {
    Expr *call = expr_create(p, EXPR_CALL, span);
    call->call.callee = expr_create(p, EXPR_PATH, span);
    call->call.callee->path = form_std_path(p, span, names);
    LIST_ADD(p->arena, call->call.arguments, argument);
    return call;
}

static Expr *text_call(Parser *p, Symbol function, Span start, Expr *first, Expr *second) {
    Expr *call = form_std_call(p, span_since(p, start),
                               (Symbol[]){SYM_NARRATIVE, SYM_TEXT, function, SYM_NONE}, first);
    if (second) LIST_ADD(p->arena, call->call.arguments, second);
    return call;
}

static Expr *expect_string(Parser *p) {
    if (at(p, TOKEN_STRING)) return parse_signed_literal(p);
    Expr *error = expr_create(p, EXPR_ERROR, p->token->span);
    parser_expected(p, "a string");
    return error;
}

/* ruby = "[" STRING "]" "(" STRING ("|" STRING)* ")" */
static Expr *parse_ruby(Parser *p) {
    Span start = advance(p);
    Expr *base = expect_string(p);
    expect(p, ']');
    expect(p, '(');
    Expr *readings = expr_create(p, EXPR_ARRAY, p->token->span);
    do LIST_ADD(p->arena, readings->list, expect_string(p));
    while (eat(p, '|'));
    readings->span = span_since(p, readings->span);
    expect(p, ')');
    if (readings->list.count == 1)
        return text_call(p, SYM_RUBY, start, base, readings->list.items[0]);
    return text_call(p, SYM_MONO_RUBY, start, base, readings);
}

/* piece = STRING | ruby | "!" "[" (STRING | ruby) "]" "(" expr ")" | "{" expr "}" */
static Expr *parse_piece(Parser *p) {
    Span start = p->token->span;
    if (at(p, '[')) return parse_ruby(p);
    if (eat(p, '{')) {
        Expr *value = parse_expr(p);
        expect(p, '}');
        return text_call(p, SYM_TO_TEXT, start, value, NULL);
    }
    if (eat(p, '!')) {
        expect(p, '[');
        Expr *base = at(p, '[') ? parse_ruby(p) : expect_string(p);
        expect(p, ']');
        expect(p, '(');
        Expr *effect = parse_expr(p);
        expect(p, ')');
        return text_call(p, SYM_EFFECT, start, base, effect);
    }
    if (!at(p, TOKEN_STRING)) {
        bool comma = at(p, ',');
        bool name = at(p, TOKEN_NAME);
        Diagnostic *diag = parser_expected(p, "a string, `[ruby]`, `![effect]`, `{value}` or `]`");
        if (comma)
            diag_suggest(diag, start, "", "the pieces of a text follow each other without commas");
        if (name)
            diag_help(diag,
                      "words go in double quotes, and values in braces: `t![\"Day \" {DAY}]`");
    }
    return expect_string(p);
}

/* text = "t" "!" "[" piece* "]" */
static Expr *parse_text(Parser *p, Span start) {
    advance(p);
    Expr *text = at(p, ']') ? expr_create(p, EXPR_STRING, start) : parse_piece(p);
    if (!at(p, ']')) {
        Expr *pieces = expr_create(p, EXPR_ARRAY, start);
        LIST_ADD(p->arena, pieces->list, text);
        while (!at(p, ']') && !p->failed) LIST_ADD(p->arena, pieces->list, parse_piece(p));
        pieces->span = span_since(p, start);
        text = text_call(p, SYM_CONCAT, start, pieces, NULL);
    }
    advance(p);
    text->is_text_form = true;
    return text;
}

static void require_text_form(Parser *p, const Expr *expr, const char *role) {
    if (expr->is_text_form || p->failed) return;
    Diagnostic *diag = parser_error(p, expr->span, "%s must be written as `t![...]`", role);
    Str written = sources_text(p->diags->sources, expr->span);
    const char *wrapped = expr->kind == EXPR_STRING
                              ? str_format(p->arena, "t![%.*s]", STR_ARG(written))
                              : str_format(p->arena, "t![{%.*s}]", STR_ARG(written));
    diag_suggest(diag, expr->span, wrapped, "wrap it");
}

static bool takes_attribute(bool is_choice, StepPart part) {
    return is_choice ? part != STEP_HISTORY : part != STEP_ID && part != STEP_TEXT;
}

/* attribute = name "=" expr */
static void parse_step_attribute(Parser *p, StepForm *step, bool is_choice, bool after_element) {
    const Token *token = p->token;
    NearMiss search = {.word = token_text(p, token)};
    p->token += 2;
    Expr *value = parse_expr(p);
    if (after_element)
        parser_error(p, token->span, "attributes come before %s",
                     is_choice ? "the arms" : "the text");
    for (StepPart part = 0; part < STEP_PART_COUNT; part++) {
        if (!takes_attribute(is_choice, part) || !str_is(search.word, STEP_PART_NAMES[part]))
            continue;
        if (step->parts[part])
            parser_error(p, token->span, "`%s` is given twice", STEP_PART_NAMES[part]);
        step->parts[part] = value;
        return;
    }
    for (StepPart part = 0; part < STEP_PART_COUNT; part++) {
        if (takes_attribute(is_choice, part))
            near_miss_offer(&search, str_from(STEP_PART_NAMES[part]));
    }
    Diagnostic *diag = parser_error(p, token->span, "`%s!` has no attribute `%.*s`",
                                    step->is_exploration ? "explore"
                                    : is_choice          ? "choice"
                                                         : "s",
                                    STR_ARG(search.word));
    if (!diag_near_miss(diag, token->span, &search)) {
        diag_help(diag, "it takes %s",
                  is_choice ? "`id`, `render`, `who`, `voice` and `text`"
                            : "`who`, `voice`, `render` and `history`");
    }
}

static bool eat_name(Parser *p, const char *name) {
    return at(p, TOKEN_NAME) && str_is(token_text(p, p->token), name) && (advance(p), true);
}

static Expr *field_call(Parser *p, Span span, Str function, Expr *argument) {
    const Symbol names[] = {interner_add(p->symbols, str_from("screen")),
                            interner_add(p->symbols, str_from("field")),
                            interner_add(p->symbols, function), SYM_NONE};
    return form_std_call(p, span, names, argument);
}

/* trigger = ("talk" | "examine" | "enter") "(" expr ")" */
static Expr *parse_trigger(Parser *p) {
    Span start = p->token->span;
    Str word = token_text(p, p->token);
    if (!eat_name(p, "talk") && !eat_name(p, "examine") && !eat_name(p, "enter")) {
        parser_expected(p, "`talk(WALKER)`, `examine(\"spot\")` or `enter(\"area\")`");
        return expr_create(p, EXPR_ERROR, start);
    }
    expect(p, '(');
    Expr *subject = parse_expr(p);
    expect(p, ')');
    return field_call(p, span_since(p, start), word, subject);
}

/* arm = (text ["at" expr] | "after" expr) ["if" expr] "=>" expr
 * In an exploration, the first of those is [text "at"] trigger, and it is kept as the hotspot. */
static void parse_choice_arm(Parser *p, StepForm *step) {
    ChoiceArm arm = {0};
    Span start = p->token->span;
    if (eat_name(p, "after")) {
        arm.time_limit = parse_expr(p);
        arm.label = expr_create(p, EXPR_STRING, span_since(p, start));
        LIST_EACH (earlier, step->arms) {
            if (earlier->time_limit) parser_error(p, start, "a choice has only one time limit");
        }
    } else if (step->is_exploration && !at_form(p)) {
        arm.hotspot = parse_trigger(p);
        arm.label = field_call(p, arm.hotspot->span, str_from("trigger_name"), arm.hotspot);
    } else {
        arm.label = parse_expr(p);
        require_text_form(p, arm.label, "the label of an arm");
        if (eat_name(p, "at"))
            arm.hotspot = step->is_exploration ? parse_trigger(p) : parse_expr(p);
        else if (step->is_exploration)
            parser_expected(p, "`at` and a trigger");
    }
    if (eat_word(p, SYM_IF)) arm.guard = parse_expr(p);
    if (!eat_operator(p, "=>")) parser_expected(p, "`=>` and the arm's value");
    arm.value = parse_expr(p);
    LIST_ADD(p->arena, step->arms, arm);
}

bool form_at_attribute(const Parser *p) {
    if (!at(p, TOKEN_NAME) || p->token[1].kind != '=') return false;
    return !p->token[1].touches_next || (p->token[2].kind != '=' && p->token[2].kind != '>');
}

/* step = "s" "!" "(" attribute,* [text] ")" | ("choice" | "explore") "!" "{" attribute,* arm,* "}"
 */
static Expr *parse_step(Parser *p, Span name, bool is_choice) {
    const Token *open = p->token;
    advance(p);
    Expr *expr = expr_create(p, EXPR_STEP, name);
    StepForm *step = ARENA_NEW(p->arena, StepForm);
    step->is_exploration = str_starts_with(sources_text(p->diags->sources, name), "explore");
    expr->step = step;
    for (bool has_element = false; list_continues(p, open, is_choice ? '}' : ')');) {
        if (form_at_attribute(p)) {
            parse_step_attribute(p, step, is_choice, has_element);
            continue;
        }
        if (is_choice) {
            parse_choice_arm(p, step);
        } else {
            Expr *text = step->parts[STEP_TEXT] = parse_expr(p);
            if (has_element)
                parser_error(p, text->span, "`s!` shows one text; give each its own step");
            require_text_form(p, text, "the text of a step");
        }
        has_element = true;
    }
    if (!is_choice) return expr;
    const Expr *id = step->parts[STEP_ID];
    if (id && id->kind == EXPR_STRING && !id->is_text_form && step->arms.count) return expr;
    if (!step->arms.count) {
        parser_error(p, name, "a choice needs at least one arm");
    } else {
        diag_help(parser_error(p, id ? id->span : name,
                               "a choice needs an `id` that is a string literal"),
                  "begin it with `id = \"name\",`; saves find the choice by that name");
    }
    expr->kind = EXPR_ERROR;
    return expr;
}

static void reject_form(Parser *p, Span span, NearMiss *search) {
    near_miss_offer(search, str_from("choice"));
    near_miss_offer(search, str_from("explore"));
    Diagnostic *diag = parser_error(p, span, "there is no form `%.*s!`", STR_ARG(search->word));
    if (!diag_near_miss(diag, (Span){span.start, span.start + (uint32_t)search->word.size}, search))
        diag_help(diag, "the forms are `s!(...)`, `choice!{...}`, `t![...]` and those of the UI, "
                        "such as `button!{...}`; there are no macros");
    parser_fail(p);
}

/* form = name "!" delimited */
Expr *parse_form(Parser *p) {
    Str name = token_text(p, p->token);
    Span span = span_join(p->token[0].span, p->token[1].span);
    p->token += 2;

    char open = (char)(str_is(name, "t")                                   ? '['
                       : str_is(name, "s")                                 ? '('
                       : str_is(name, "choice") || str_is(name, "explore") ? '{'
                                                                           : 0);
    NearMiss search = {.word = name};
    const UiForm *ui = open ? NULL : ui_form_find(&search);
    if (ui) open = ui_form_opener(ui);
    if (!open) {
        reject_form(p, span, &search);
    } else if (!at(p, (uint8_t)open)) {
        parser_error(p, p->token->span, "`%.*s!` opens with `%c`", STR_ARG(name), open);
        parser_fail(p);
    }
    if (p->failed) return expr_create(p, EXPR_ERROR, span);
    if (!p->allows_forms) {
        diag_help(parser_error(p, span, "forms can be used only in `.kix` files"),
                  "rename this file to end in `.kix`");
        p->allows_forms = true; /* Once is enough. */
    }
    Expr *expr = ui            ? parse_ui_form(p, ui, span)
                 : open == '[' ? parse_text(p, span)
                               : parse_step(p, span, open == '{');
    expr->span = span_since(p, span);
    return expr;
}
