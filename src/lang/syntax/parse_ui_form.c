/* The forms of the UI. Each expands here into a call of the like-named function of std::ui, so the
 * later stages treat it exactly as they do a hand-written expansion. */
#include "lang/syntax/parse_form.h"

enum { ATTRIBUTE_LIMIT = 5, ANY_COUNT = -1 };

struct UiForm {
    const char *name;
    char open, close;
    const char *props; /* The struct that it passes; NULL if it passes just its elements. */
    const char *attributes[ATTRIBUTE_LIMIT + 1];
    const char *required; /* One of the attributes. */
    const char *elements; /* The field that receives them. */
    int element_count;
    bool labels_texts;
};

/* clang-format off */
static const UiForm FORMS[] = {
    {"column", '[', ']', .element_count = ANY_COUNT, .labels_texts = true},
    {"row", '[', ']', .element_count = ANY_COUNT, .labels_texts = true},
    {"layer", '[', ']', .element_count = ANY_COUNT},
    {"text", '(', ')', "TextProps", {"style"}, .elements = "content", 1},
    {"image", '(', ')', "ImageProps", {"fit"}, .elements = "source", 1},
    {"game_screen", '(', ')', "GameScreenProps", {"game"}, .required = "game"},
    {"button", '{', '}', "ButtonProps", {"on_click", "disabled", "style"},
     .elements = "children", ANY_COUNT, true},
    {"toggle", '{', '}', "ToggleProps", {"value", "on_change", "disabled", "style"}, "value",
     "children", ANY_COUNT, true},
    {"select", '{', '}', "SelectProps", {"value", "on_change", "disabled", "style"}, "value",
     "options", ANY_COUNT, false},
    {"slider", '{', '}', "SliderProps", {"value", "on_change", "step", "disabled", "style"},
     .required = "value"},
};
/* clang-format on */

/* What stands between the delimiters. */
typedef struct {
    const UiForm *form;
    Span name;
    Expr *attributes[ATTRIBUTE_LIMIT];
    Expr *elements; /* An array of closures. */
    bool is_broken;
} Entries;

const UiForm *ui_form_find(NearMiss *search) {
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        if (str_is(search->word, FORMS[i].name)) return &FORMS[i];
    }
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) near_miss_offer(search, str_from(FORMS[i].name));
    return NULL;
}

char ui_form_opener(const UiForm *form) {
    return form->open;
}

static Symbol symbol(Parser *p, const char *spelling) {
    return interner_add(p->symbols, str_from(spelling));
}

static Expr *ui_call(Parser *p, Span span, const char *function, Expr *argument) {
    return form_std_call(p, span, (Symbol[]){symbol(p, "ui"), symbol(p, function), SYM_NONE},
                         argument);
}

/* `|| body` */
static Expr *deferred(Parser *p, Expr *body) {
    static const ParameterList NO_PARAMETERS = {0};
    Expr *closure = expr_create(p, EXPR_CLOSURE, body->span);
    closure->closure.parameters = &NO_PARAMETERS;
    closure->closure.body = body;
    return closure;
}

/* `Some(value)`, or `None` if it is NULL. */
static Expr *optional(Parser *p, Expr *value, Span otherwise) {
    const Symbol path[] = {symbol(p, "Option"), symbol(p, value ? "Some" : "None"), SYM_NONE};
    if (value) return form_std_call(p, value->span, path, value);
    Expr *none = expr_create(p, EXPR_PATH, otherwise);
    none->path = form_std_path(p, otherwise, path);
    return none;
}

static void report_unknown_attribute(Parser *p, const UiForm *form, const Token *token) {
    NearMiss search = {.word = token_text(p, token)};
    Diagnostic *diag = parser_error(p, token->span, "`%s!` has no attribute `%.*s`", form->name,
                                    STR_ARG(search.word));
    Buffer known = {0};
    for (const char *const *name = form->attributes; *name; name++) {
        near_miss_offer(&search, str_from(*name));
        buffer_format(&known, "%s`%s`", !known.size ? "" : name[1] ? ", " : " and ", *name);
    }
    if (!known.size)
        diag_help(diag, "it takes only elements; follow it with methods such as `.gap(8)`");
    else if (!diag_near_miss(diag, token->span, &search))
        diag_help(diag, "it takes %s", known.data);
    buffer_free(&known);
}

/* attribute = name "=" expr */
static void parse_attribute(Parser *p, Entries *entries) {
    const Token *token = p->token;
    p->token += 2;
    Expr *value = parse_expr(p);
    const char *const *names = entries->form->attributes;
    size_t index = 0;
    while (names[index] && !str_is(token_text(p, token), names[index])) index++;
    if (!names[index]) {
        report_unknown_attribute(p, entries->form, token);
        entries->is_broken = true;
        return;
    }
    if (entries->attributes[index])
        parser_error(p, token->span, "`%s` is given twice", names[index]);
    else if (entries->elements->list.count)
        parser_error(p, token->span, "attributes come before the elements");
    entries->attributes[index] = value;
}

static void parse_element(Parser *p, Entries *entries) {
    Expr *element = parse_expr(p);
    if (at_word(p, SYM_IF) || at_operator(p, "=>")) {
        diag_help(parser_error(p, p->token->span, "only `choice!` has arms"),
                  "to show an element on a condition, use `show(|| condition, || element)`");
        parser_fail(p);
    }
    if (entries->form->labels_texts && element->is_text_form)
        element = ui_call(p, element->span, "label", element);
    LIST_ADD(p->arena, entries->elements->list, deferred(p, element));
}

static void check_element_count(Parser *p, Entries *entries) {
    const UiForm *form = entries->form;
    const ExprList *elements = &entries->elements->list;
    if (form->element_count == ANY_COUNT || elements->count == (uint32_t)form->element_count)
        return;
    bool has_extra = elements->count > (uint32_t)form->element_count;
    parser_error(p, has_extra ? elements->items[form->element_count]->span : entries->name,
                 "`%s!` takes %s", form->name,
                 form->element_count ? "exactly one element" : "no elements");
    entries->is_broken = true;
}

static void add_field(Parser *p, Expr *props, const char *name, Expr *value) {
    LIST_ADD(p->arena, props->record.fields, (FieldValue){{symbol(p, name), value->span}, value});
}

/* The fields are in the order of the table, where `value` comes first: it decides the types that
 * the handler and the options are checked against. */
static Expr *expand_props(Parser *p, Entries *entries, Span span) {
    const UiForm *form = entries->form;
    Expr *props = expr_create(p, EXPR_STRUCT, span);
    Path path = form_std_path(p, entries->name,
                              (Symbol[]){symbol(p, "ui"), symbol(p, form->props), SYM_NONE});
    props->record.path = arena_copy(p->arena, &path, sizeof path);
    for (size_t i = 0; form->attributes[i]; i++) {
        const char *name = form->attributes[i];
        Expr *value = entries->attributes[i];
        bool is_required = form->required && strcmp(name, form->required) == 0;
        if (is_required && !value && !entries->is_broken) {
            parser_error(p, entries->name, "`%s!` needs the attribute `%s`", form->name, name);
            entries->is_broken = true;
        }
        if (value && strncmp(name, "on_", 3) != 0) value = deferred(p, value);
        add_field(p, props, name, is_required && value ? value : optional(p, value, entries->name));
    }
    const ExprList *elements = &entries->elements->list;
    if (form->element_count == ANY_COUNT)
        add_field(p, props, form->elements, entries->elements);
    else if (form->elements && elements->count)
        add_field(p, props, form->elements, elements->items[0]);
    return props;
}

/* ui-form = name "!" open attribute,* element,* close */
Expr *parse_ui_form(Parser *p, const UiForm *form, Span name) {
    const Token *open = p->token;
    Entries entries = {form, name, .elements = expr_create(p, EXPR_ARRAY, advance(p))};
    /* The expansion puts a call, a struct, an array and a closure around each element. */
    enum { EXPANSION_DEPTH = 4 };
    for (int i = 0; i < EXPANSION_DEPTH; i++) parser_enter(p);
    while (list_continues(p, open, (uint8_t)form->close)) {
        if (form_at_attribute(p))
            parse_attribute(p, &entries);
        else
            parse_element(p, &entries);
    }
    for (int i = 0; i < EXPANSION_DEPTH; i++) parser_leave(p);
    Span span = entries.elements->span = span_since(p, name);
    check_element_count(p, &entries);
    Expr *argument = form->props ? expand_props(p, &entries, span) : entries.elements;
    return entries.is_broken ? expr_create(p, EXPR_ERROR, span)
                             : ui_call(p, span, form->name, argument);
}
