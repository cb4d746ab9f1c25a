/* Items: functions, constants, types, impls, modules and imports. */
#include "lang/syntax/parser.h"

/* attribute = "#" "[" name anything "]" */
static Attribute parse_attribute(Parser *p) {
    Attribute attribute = {.span = advance(p)};
    expect(p, '[');
    attribute.name = expect_name(p, "the name of an attribute");
    attribute.has_arguments = !at(p, ']');
    for (int depth = 0; !at(p, TOKEN_END) && (depth > 0 || !at(p, ']')); advance(p)) {
        depth += at(p, '[') - at(p, ']');
    }
    expect(p, ']');
    attribute.span = span_since(p, attribute.span);
    return attribute;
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
        LIST_ADD(p->arena, item->generics, generic);
    }
}

/* receiver = ["&"] ["mut"] "self" */
static bool parse_receiver(Parser *p, Item *item) {
    bool by_reference = at(p, '&');
    bool is_mut = peek(p, by_reference)->symbol == SYM_MUT;
    const Token *self = peek(p, by_reference + is_mut);
    if (item->parameters.count || self->symbol != SYM_SELF || self[1].kind == ':') return false;
    p->token = self + 1;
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
    while (!at(p, '}') && !at(p, TOKEN_END)) {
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
    expect_closing_brace(p, open);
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

static void parse_item_proper(Parser *p, Item *item) {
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
    case SYM_LET:
        diag_help(parser_expected(p, "an item"),
                  "outside a function, write `const`, or `static mut` for a story variable");
        break;
    case SYM_SCENE:
        diag_help(parser_expected(p, "an item"), "a scene is declared as `#[scene] pushdown fn`");
        break;
    default: parser_expected(p, "an item such as `fn`, `const` or `struct`");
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
        *item = (Item){.kind = ITEM_ERROR, .span = item->span, .name = item->name, .is_pub = true};
        parser_recover(p, start);
    }
    return item;
}
