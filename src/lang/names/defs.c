/* Definitions: making them, naming them, and their attributes. */
#include "lang/names/names.h"

Def *def_create(Names *names, DefKind kind, Name name, Scope *scope) {
    Def *def = ARENA_NEW(&names->arena, Def);
    *def = (Def){.kind = kind, .name = name, .id = names->defs.count, .scope = scope};
    def->is_std = scope && scope->module->is_std;
    LIST_PUSH(names->defs, def);
    return def;
}

const char *def_name(const Names *names, const Def *def) {
    return symbol_text(&names->symbols, def->name.symbol);
}

static void add_path(const Names *names, const Def *def, Buffer *out) {
    if (def->parent && def->parent->parent) {
        add_path(names, def->parent, out);
        buffer_add(out, str_from("::"));
    }
    buffer_add(out, names->symbols.strings.items[def->name.symbol]);
}

const char *def_path(Names *names, const Def *def) {
    if (!def->parent || !def->parent->parent) return def_name(names, def);
    Buffer path = {0};
    add_path(names, def, &path);
    return buffer_finish(&path, &names->arena);
}

FunctionKind def_function_kind(const Def *def) {
    if (def->kind != DEF_FUNCTION || def->attributes & ATTRIBUTE_SIGNAL) return KIND_CONST;
    return def->attributes & ATTRIBUTE_SCENE  ? KIND_SCENE
           : def->attributes & ATTRIBUTE_TASK ? KIND_TASK
                                              : def->item->function_kind;
}

const char *def_noun(const Def *def) {
    static const char *const nouns[] = {"item",     "module",     "struct", "enum",
                                        "variant",  "type alias", "trait",  "type",
                                        "function", "constant",   "static", "type"};
    if (def->kind == DEF_STATIC && def->item->is_mut) return "story variable";
    FunctionKind kind = def_function_kind(def);
    return kind == KIND_SCENE ? "scene" : kind == KIND_TASK ? "task" : nouns[def->kind];
}

/* In the order of AttributeFlag. */
static const struct {
    const char *name, *target;
} ATTRIBUTES[] = {
    {"scene", "a `pushdown fn`"},
    {"entry", "a scene"},
    {"must_use", "a struct or an enum"},
    {"shader_arg", "a struct"},
    {"builtin", "a function, a struct or a trait"},
    {"work", "a `static mut`"},
    {"shown", "a `static mut`"},
    {"command", "a `const fn`"},
    {"signal", "a plain `fn` or a `const fn`"},
    {"task", "a `pushdown fn`"},
    {"opaque", "a struct"},
};

const char *attribute_offered(size_t index) {
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++) {
        if (!(1 << i & (ATTRIBUTE_BUILTIN | ATTRIBUTE_OPAQUE)) && !index--)
            return ATTRIBUTES[i].name;
    }
    return index ? NULL : "allow";
}

static bool attribute_fits(AttributeFlag flag, const Item *item) {
    switch (flag) {
    case ATTRIBUTE_TASK:
    case ATTRIBUTE_SCENE:
    case ATTRIBUTE_ENTRY: return item->kind == ITEM_FUNCTION && item->function_kind == KIND_INSTANT;
    case ATTRIBUTE_MUST_USE: return item->kind == ITEM_STRUCT || item->kind == ITEM_ENUM;
    case ATTRIBUTE_WORK:
    case ATTRIBUTE_SHOWN: return item->kind == ITEM_STATIC && item->is_mut;
    case ATTRIBUTE_COMMAND: return item->kind == ITEM_FUNCTION && item->function_kind == KIND_CONST;
    case ATTRIBUTE_SIGNAL:
        return item->kind == ITEM_FUNCTION && item->function_kind != KIND_INSTANT;
    case ATTRIBUTE_BUILTIN:
        return item->kind == ITEM_FUNCTION || item->kind == ITEM_STRUCT || item->kind == ITEM_TRAIT;
    default: return item->kind == ITEM_STRUCT;
    }
}

static void apply_attribute(Names *names, Def *def, const Attribute *attribute) {
    const char *name = symbol_text(&names->symbols, attribute->name.symbol);
    NearMiss search = {.word = str_from(name)};
    size_t count = COUNT_OF(ATTRIBUTES) - !def->is_std;
    size_t index = 0;
    while (index < count && strcmp(ATTRIBUTES[index].name, name) != 0) index++;
    if (index == count) {
        for (size_t i = 0; i < count; i++) near_miss_offer(&search, str_from(ATTRIBUTES[i].name));
        near_miss_offer(&search, str_from("allow"));
        Diagnostic *diag =
            diag_report(names->diags, E1006, attribute->span, "unknown attribute `%s`", name);
        if (strcmp(name, "derive") == 0)
            diag_help(diag, "nothing needs deriving: values copy and compare by themselves");
        else if (!diag_near_miss(diag, attribute->name.span, &search))
            diag_help(diag,
                      "the attributes are `scene`, `entry`, `allow`, `work`, `shown`, `command`, "
                      "`signal`, `task`, `must_use` and `shader_arg`");
        return;
    }
    AttributeFlag flag = 1 << index;
    if (attribute->has_arguments) {
        diag_suggest(
            diag_report(names->diags, E1007, attribute->span, "`#[%s]` takes no arguments", name),
            attribute->span, str_format(&names->arena, "#[%s]", name), "remove them");
    }
    if (flag == ATTRIBUTE_BUILTIN && !def->is_std) {
        diag_report(names->diags, E1008, attribute->span,
                    "only the standard library can use `#[builtin]`");
    }
    bool fits = attribute_fits(flag, def->item);
    /* A function marked as a scene is taken for one, or each of its steps would be an error. */
    if (fits || (flag <= ATTRIBUTE_ENTRY && def->kind == DEF_FUNCTION)) {
        fits |= (def->attributes & (ATTRIBUTE_SCENE | ATTRIBUTE_ENTRY)) != 0;
        def->attributes |= (uint16_t)flag;
    }
    if (fits) return;
    Diagnostic *diag = diag_report(names->diags, E3018, attribute->span, "`#[%s]` belongs on %s",
                                   name, ATTRIBUTES[index].target);
    if (def->attributes & flag) diag_help(diag, "declare it as `#[scene] pushdown fn`");
}

void def_apply_attributes(Names *names, Def *def) {
    const Item *item = def->item;
    LIST_EACH (attribute, item->attributes) {
        if (attribute_is_allow(names, attribute))
            apply_allow(names, def, attribute);
        else
            apply_attribute(names, def, attribute);
    }
    const char *name = def_name(names, def);
    if (def->attributes & ATTRIBUTE_TASK && def->attributes & ATTRIBUTE_SCENE)
        diag_report(names->diags, E3018, def->name.span, "`%s` cannot be both a scene and a task",
                    name);
    if (def->attributes & ATTRIBUTE_ENTRY && !(def->attributes & ATTRIBUTE_SCENE)) {
        Diagnostic *diag = item->function_kind != KIND_INSTANT
                               ? NULL
                               : diag_report(names->diags, E3018, def->name.span,
                                             "the entry `%s` is not a scene", name);
        diag_suggest(diag, (Span){item->span.start, item->span.start}, "#[scene] ",
                     "mark it as one");
        def->attributes |= ATTRIBUTE_SCENE;
    }
    bool is_builtin = def->attributes & ATTRIBUTE_BUILTIN;
    if (is_builtin &&
        (item->body || (item->kind == ITEM_STRUCT && item->variants.items->fields.count))) {
        diag_report(names->diags, E1009, def->name.span, "the builtin `%s` cannot have %s", name,
                    item->body ? "a body" : "fields");
    }
    if (item->kind == ITEM_FUNCTION && !item->body && !is_builtin) {
        Diagnostic *diag =
            diag_report(names->diags, E1010, def->name.span, "the function `%s` has no body", name);
        diag_suggest(diag, (Span){item->span.end - 1, item->span.end}, " { }", "give it one");
    }
    if (item->kind == ITEM_TRAIT && !def->is_std) {
        diag_help(diag_report(names->diags, E1012, def->name.span, "a game cannot declare a trait"),
                  "put the functions in an `impl` of each type, or pass function pointers");
    } else if (item->kind == ITEM_TRAIT && !is_builtin) {
        diag_report(names->diags, E1013, def->name.span,
                    "the standard trait `%s` lacks `#[builtin]`", name);
    }
    if (!def->is_std) def->attributes &= (uint16_t)~ATTRIBUTE_BUILTIN;
}
