/* Items: functions, constants, types, impls, modules and imports. */
#include "lang/syntax/parser.h"

/* Thousands of times what a file needs, and still only tens of megabytes. */
enum { IMPORT_SEGMENT_LIMIT = 1000000 };

/* Looks ahead at `(name, "string")`, which may end with a comma. */
static void read_attribute_arguments(Parser *p, Attribute *attribute) {
    if (!at(p, '(') || peek(p, 1)->kind != TOKEN_NAME) return;
    attribute->subject = (Name){peek(p, 1)->symbol, peek(p, 1)->span};
    int close = peek(p, 4)->kind == ',' ? 5 : 4;
    Str reason;
    if (peek(p, 2)->kind == ',' && peek(p, 3)->kind == TOKEN_STRING &&
        peek(p, close)->kind == ')' && peek(p, close + 1)->kind == ']' &&
        !lex_string(p->arena, token_text(p, peek(p, 3)), &reason))
        attribute->reason = reason;
}

/* attribute = "#" "[" name anything "]" */
static Attribute parse_attribute(Parser *p) {
    Attribute attribute = {.span = advance(p)};
    if (eat(p, '!'))
        parser_error(p, span_since(p, attribute.span), "there are no inner attributes");
    expect(p, '[');
    attribute.name = expect_name(p, "the name of an attribute");
    attribute.has_arguments = !at(p, ']');
    read_attribute_arguments(p, &attribute);
    for (int depth = 0; !at(p, TOKEN_END) && (depth > 0 || !(at(p, ']') || at_item(p))); advance(p))
        depth += at(p, '[') + at(p, '(') - at(p, ']') - at(p, ')');
    if (at_item(p)) {
        parser_error(p, span_since(p, attribute.span), "this attribute lacks its `]`");
        attribute.has_arguments = false;
    } else {
        expect(p, ']');
    }
    attribute.span = span_since(p, attribute.span);
    return attribute;
}

void skip_statement_attributes(Parser *p) {
    const Token *start = p->token;
    while (at(p, '#')) parse_attribute(p);
    if (p->token == start) return;
    if (p->failed)
        parser_recover(p, start);
    else if (at_item(p))
        p->token = start;
    else
        parser_error(p, span_since(p, start->span), "only items take attributes");
}

static bool parse_visibility(Parser *p) {
    if (!eat_word(p, SYM_PUB)) return false;
    Symbol inside = peek(p, 1)->symbol;
    if (at(p, '(') && (inside == SYM_CRATE || inside == SYM_SUPER || inside == SYM_SELF) &&
        peek(p, 2)->kind == ')') {
        Span span = span_join(p->token->span, peek(p, 2)->span);
        diag_suggest(parser_error(p, span, "`pub` takes no restriction"), span, "",
                     "write plain `pub`");
        p->token += 3;
    }
    return true;
}

/* Fields and variants accept these, to no effect. */
static void skip_member_prefix(Parser *p) {
    while (at(p, '#')) parse_attribute(p);
    parse_visibility(p);
}

/* generics = "<" (name [":" path ("+" path)*] | "const" name ":" type),* ">" */
static void parse_generics(Parser *p, Item *item) {
    const Token *open = p->token;
    if (!eat(p, '<')) return;
    while (list_continues(p, open, '>')) {
        if (at(p, TOKEN_LABEL))
            diag_help(parser_expected(p, "the name of a generic parameter"),
                      "there are no lifetimes; a reference keeps its target alive");
        bool is_const = eat_word(p, SYM_CONST);
        GenericExpr generic = {.name = expect_name(p, "the name of a generic parameter")};
        if (is_const) {
            expect(p, ':');
            generic.const_type = parse_type(p);
        } else if (eat(p, ':')) {
            do {
                if (at_word(p, SYM_CLOSURE) && peek(p, 1)->kind == '(') {
                    diag_help(parser_expected(p, "a trait"),
                              "`Fn(..)` is a type, not a bound: write `f: Fn(..)`");
                }
                LIST_ADD(p->arena, generic.bounds, parse_type(p));
            } while (eat(p, '+'));
        }
        if (at(p, '='))
            diag_help(parser_expected(p, "`,` or `>`"), "generic parameters have no defaults");
        LIST_ADD(p->arena, item->generics, generic);
    }
}

/* receiver = ["&"] ["mut"] "self" */
static bool parse_receiver(Parser *p, Item *item) {
    bool by_reference = at(p, '&');
    bool is_mut = peek(p, by_reference)->symbol == SYM_MUT;
    const Token *self = peek(p, by_reference + is_mut);
    if (item->parameters.count || self->symbol != SYM_SELF) return false;
    p->token = self + 1;
    if (eat(p, ':')) {
        diag_help(parser_error(p, self->span, "`self` takes no type"),
                  "write `self`, `&self` or `&mut self`");
        parse_type(p);
    }
    item->receiver = !by_reference ? RECEIVER_VALUE
                     : is_mut      ? RECEIVER_MUT_REFERENCE
                                   : RECEIVER_REFERENCE;
    Pattern *pattern = ARENA_NEW(p->arena, Pattern);
    *pattern = (Pattern){.kind = PATTERN_NAME,
                         .span = self->span,
                         .is_mut = is_mut && !by_reference,
                         .path.span = self->span};
    LIST_ADD(p->arena, pattern->path.segments, (Segment){.name = {SYM_SELF, self->span}});
    LIST_ADD(p->arena, item->parameters, (Parameter){pattern, NULL});
    return true;
}

/* function = "fn" name [generics] "(" [receiver] (pattern ":" type),* ")" ["->" type] (block | ";")
 */
static void parse_function(Parser *p, Item *item) {
    item->kind = ITEM_FUNCTION;
    item->function_kind = eat_word(p, SYM_CONST)      ? KIND_CONST
                          : eat_word(p, SYM_PUSHDOWN) ? KIND_INSTANT
                                                      : KIND_FN;
    advance(p);
    item->name = expect_name(p, "the function's name");
    parse_generics(p, item);
    const Token *open = p->token;
    expect(p, '(');
    while (list_continues(p, open, ')')) {
        if (parse_receiver(p, item)) continue;
        Pattern *pattern = parse_single_pattern(p);
        if (!eat(p, ':')) parser_expected(p, "`:` and the parameter's type");
        LIST_ADD(p->arena, item->parameters, (Parameter){pattern, parse_type(p)});
    }
    if (eat_operator(p, "->")) item->type = parse_type(p);
    if (str_is(token_text(p, p->token), "where"))
        diag_help(parser_expected(p, "`{`"), "there is no `where`; write bounds as `<T: Eq>`");
    if (!eat(p, ';')) item->body = parse_block(p);
}

/* constant = ("const" | "static" ["mut"]) name ":" type ["=" expr] ";" */
static void parse_constant(Parser *p, Item *item) {
    item->kind = at_word(p, SYM_CONST) ? ITEM_CONST : ITEM_STATIC;
    advance(p);
    item->is_mut = item->kind == ITEM_STATIC && eat_word(p, SYM_MUT);
    if (item->kind == ITEM_CONST && at_word(p, SYM_UNDERSCORE))
        item->name = (Name){SYM_UNDERSCORE, advance(p)};
    else
        item->name = expect_name(p, "a name");
    if (!eat(p, ':'))
        diag_help(parser_expected(p, "`:` and a type"),
                  "constants and statics always state their type");
    item->type = parse_type(p);
    if (item->kind == ITEM_STATIC && !at(p, '=')) parser_expected(p, "`=` and an initial value");
    if (eat(p, '=')) item->body = parse_expr(p);
    expect_semicolon(p);
}

/* fields = ["{" (name ":" type),* "}" | "(" type,* ")"] */
static VariantDecl parse_fields(Parser *p, Name name) {
    const Token *open = p->token;
    VariantDecl variant = {.name = name,
                           .style = eat(p, '{')   ? FIELDS_NAMED
                                    : eat(p, '(') ? FIELDS_TUPLE
                                                  : FIELDS_UNIT};
    while (variant.style != FIELDS_UNIT &&
           list_continues(p, open, variant.style == FIELDS_NAMED ? '}' : ')')) {
        if (variant.fields.count == MEMBER_LIMIT) parser_expected(p, "at most 1,000 fields");
        skip_member_prefix(p);
        FieldDecl field = {.name.span = p->token->span};
        if (variant.style == FIELDS_NAMED) {
            field.name = expect_name(p, "a field name");
            expect(p, ':');
        } else {
            field.name.symbol = interner_add(
                p->symbols, str_from(str_format(p->arena, "%u", variant.fields.count)));
        }
        field.type = parse_type(p);
        LIST_ADD(p->arena, variant.fields, field);
    }
    return variant;
}

static void parse_head(Parser *p, Item *item, ItemKind kind) {
    item->kind = kind;
    advance(p);
    item->name = expect_name(p, "a name");
    if (kind != ITEM_MODULE) parse_generics(p, item);
}

/* struct = "struct" name [generics] fields [";"] */
static void parse_struct(Parser *p, Item *item) {
    parse_head(p, item, ITEM_STRUCT);
    LIST_ADD(p->arena, item->variants, parse_fields(p, item->name));
    if (item->variants.items->style != FIELDS_NAMED) expect_semicolon(p);
}

/* enum = "enum" name [generics] "{" (name fields),* "}" */
static void parse_enum(Parser *p, Item *item) {
    parse_head(p, item, ITEM_ENUM);
    const Token *open = p->token;
    expect(p, '{');
    while (list_continues(p, open, '}')) {
        skip_member_prefix(p);
        if (item->variants.count == UINT16_MAX) parser_expected(p, "at most 65,535 variants");
        LIST_ADD(p->arena, item->variants,
                 parse_fields(p, expect_name(p, "the name of a variant")));
        if (at(p, '='))
            diag_help(parser_expected(p, "`,` or `}`"),
                      "variants have no numbers; map them with a `match`");
    }
}

/* members = "{" item* "}" */
static void parse_members(Parser *p, Item *item) {
    const Token *open = p->token;
    expect(p, '{');
    item->has_members = true;
    for (const Token *owner = p->statement; braces_continue(p, open, owner);) {
        Item *member = parse_item(p);
        bool fits = item->kind == ITEM_MODULE || member->kind == ITEM_ERROR ||
                    member->kind == ITEM_FUNCTION || member->kind == ITEM_CONST ||
                    (member->kind == ITEM_ALIAS && (item->kind == ITEM_TRAIT || item->trait));
        if (fits)
            LIST_ADD(p->arena, item->members, member);
        else
            parser_error(p, member->span,
                         "only functions and constants can be associated with a type");
    }
}

/* impl = "impl" [generics] [type "for"] type members */
static void parse_impl(Parser *p, Item *item) {
    item->kind = ITEM_IMPL;
    advance(p);
    parse_generics(p, item);
    item->type = parse_type(p);
    if (eat_word(p, SYM_FOR)) {
        item->trait = item->type;
        item->type = parse_type(p);
    }
    parse_members(p, item);
}

/* use-tree = (segment "::")* ("*" | "{" use-tree,* "}" | segment ["as" (name | "_")]) */
static void parse_use_tree(Parser *p, Item *item, const Path *prefix) {
    parser_enter(p);
    Import import = {.path.span = p->token->span};
    p->import_segments += prefix->segments.count;
    if (p->import_segments > IMPORT_SEGMENT_LIMIT) {
        parser_error(p, p->token->span, "this file has too many imports");
        p->abandoned = true;
        parser_fail(p);
    }
    LIST_EACH (segment, prefix->segments) LIST_ADD(p->arena, import.path.segments, *segment);
    bool open_ended = true;
    while (open_ended && at_path(p)) {
        import.binding = (Name){p->token->symbol, p->token->span};
        advance(p);
        open_ended = eat_operator(p, "::");
        if (import.binding.symbol == SYM_SELF && !open_ended && import.path.segments.count) {
            import.binding.symbol = LIST_LAST(import.path.segments).name.symbol;
        } else {
            LIST_ADD(p->arena, import.path.segments, (Segment){.name = import.binding});
            parser_limit_path(p, &import.path);
        }
    }
    const Token *open = p->token;
    if (open_ended && eat(p, '{')) {
        while (list_continues(p, open, '}')) parse_use_tree(p, item, &import.path);
    } else {
        import.is_glob = open_ended && import.path.segments.count && eat(p, '*');
        if (open_ended && !import.is_glob) parser_expected(p, "a name to import");
        import.path.span = span_since(p, import.path.span);
        if (!open_ended && eat_word(p, SYM_AS)) {
            import.binding = at_word(p, SYM_UNDERSCORE) ? (Name){SYM_UNDERSCORE, advance(p)}
                                                        : expect_name(p, "a name");
        }
        if (!p->failed) LIST_ADD(p->arena, item->imports, import);
    }
    parser_leave(p);
}

static bool at_function(const Parser *p) {
    return peek(p, at_word(p, SYM_CONST) || at_word(p, SYM_PUSHDOWN))->symbol == SYM_FN;
}

bool at_item(const Parser *p) {
    if (at_word(p, SYM_PUSHDOWN)) return at_function(p);
    return at(p, '#') || (p->token->symbol >= SYM_FN && p->token->symbol <= SYM_PUB);
}

/* Takes an unknown word before `fn`, such as `async`, so that the function is still declared. */
static void skip_qualifier(Parser *p, Item *item) {
    if (!at(p, TOKEN_NAME) || at_function(p)) return;
    Str word = token_text(p, p->token);
    bool is_scene = at_word(p, SYM_SCENE);
    Span span = advance(p);
    if (!at_function(p)) {
        p->token--;
        return;
    }
    Diagnostic *diag = parser_error(p, span, "a function cannot be `%.*s`", STR_ARG(word));
    NearMiss search = {.word = word};
    near_miss_offer(&search, str_from("pushdown"));
    near_miss_offer(&search, str_from("const"));
    near_miss_offer(&search, str_from("pub"));
    if (is_scene)
        diag_help(diag, "a scene is declared as `#[scene] pushdown fn`");
    else
        diag_near_miss(diag, span, &search);
    /* Its kind is anyone's guess, so nothing more is said about it. */
    item->name = (Name){peek(p, 2 - at_word(p, SYM_FN))->symbol, span};
    parser_fail(p);
}

static void expected_item(Parser *p, Item *item) {
    const Token *found = p->token;
    /* As in `let x` or `function f`, a name that follows is probably being declared. */
    const Token *name = peek(p, 1 + (peek(p, 1)->symbol == SYM_MUT));
    if (found->symbol && name->kind == TOKEN_NAME) item->name = (Name){name->symbol, name->span};
    Diagnostic *diag = parser_expected(p, "an item such as `fn`, `const` or `struct`");
    if (found->kind == '}') diag_label(diag, "no `{` is open");
    if (found->symbol == SYM_LET)
        diag_help(diag, "outside a function, write `const`, or `static mut` for a story variable");
}

static void parse_item_proper(Parser *p, Item *item) {
    skip_qualifier(p, item);
    if (at_function(p)) {
        parse_function(p, item);
        return;
    }
    switch (p->token->symbol) {
    case SYM_CONST:
    case SYM_STATIC: parse_constant(p, item); break;
    case SYM_STRUCT: parse_struct(p, item); break;
    case SYM_ENUM: parse_enum(p, item); break;
    case SYM_IMPL: parse_impl(p, item); break;
    case SYM_TYPE:
        parse_head(p, item, ITEM_ALIAS);
        if (eat(p, '=')) item->type = parse_type(p);
        expect_semicolon(p);
        break;
    case SYM_TRAIT:
        parse_head(p, item, ITEM_TRAIT);
        parse_members(p, item);
        break;
    case SYM_MOD:
        parse_head(p, item, ITEM_MODULE);
        if (at(p, '{'))
            parse_members(p, item);
        else
            expect_semicolon(p);
        break;
    case SYM_USE:
        item->kind = ITEM_USE;
        advance(p);
        parse_use_tree(p, item, &(Path){0});
        expect_semicolon(p);
        break;
    default: expected_item(p, item);
    }
}

/* item = attribute* ["pub"] (function | constant | struct | enum | alias | trait | impl | module |
 * use) */
Item *parse_item(Parser *p) {
    const Token *start = p->token;
    Item *item = ARENA_NEW(p->arena, Item);
    Item *outer_item = p->item;
    Block *outer_block = p->block;
    p->item = item;
    p->block = NULL;
    parser_enter(p);
    while (at(p, '#')) LIST_ADD(p->arena, item->attributes, parse_attribute(p));
    item->is_pub = parse_visibility(p);
    parse_item_proper(p, item);
    parser_leave(p);
    item->span = span_since(p, start->span);
    p->item = outer_item;
    p->block = outer_block;
    if (p->failed) {
        *item = (Item){.kind = ITEM_ERROR,
                       .span = item->span,
                       .name = item->name,
                       .is_pub = true,
                       .intended = item->kind};
        parser_recover(p, start);
    }
    return item;
}
