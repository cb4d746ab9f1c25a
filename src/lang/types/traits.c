/* What types hold and what they can do: finiteness, equality, and the builtin traits. */
#include "lang/types/lower.h"

/* A search that goes deeper or further than this is inside a type that grows for ever. */
enum { SEARCH_DEPTH_LIMIT = 256, SEARCH_VISIT_LIMIT = 100000 };

Type *type_field(Types *types, Type *type, uint32_t variant, uint32_t field) {
    if (type->kind == TYPE_TUPLE) return type->parts[field];
    return type_substitute(types, variant_fields(types, type->def->variants.items[variant])[field],
                           type->parts);
}

bool type_is_opaque(const Type *type) {
    return type->kind == TYPE_NAMED &&
           type->def->attributes & (ATTRIBUTE_BUILTIN | ATTRIBUTE_OPAQUE);
}

bool type_is_plain_enum(const Type *type) {
    return type->kind == TYPE_NAMED && type->def->kind == DEF_ENUM && !type->def->has_fields;
}

static bool is_between(const Type *type, Known first, Known last) {
    return type->kind == TYPE_NAMED && type->def->known >= first && type->def->known <= last;
}

static bool has_bound(const Type *type, Known trait) {
    return type->kind == TYPE_PARAMETER &&
           (type->generic->bounds & trait_bit(trait) || type->generic->has_broken_bound);
}

/* Whether the type itself, leaving its parts aside, is of that sort. */
static bool is_of_sort(const Type *type, Holding holding) {
    switch (holding) {
    case HOLDS_INFINITE:
        if (type_is_opaque(type)) return !is_between(type, KNOWN_TEXT, KNOWN_FONT);
        return type->kind == TYPE_MACHINE || type->kind == TYPE_REFERENCE ||
               type->kind == TYPE_CLOSURE ||
               (type->kind == TYPE_POINTER && type->detail == KIND_FN);
    case HOLDS_INCOMPARABLE:
        if (type_is_opaque(type)) return !is_between(type, KNOWN_VEC, KNOWN_SCREEN);
        if (type->kind == TYPE_PARAMETER)
            return !has_bound(type, KNOWN_EQ) && !has_bound(type, KNOWN_INTEGER);
        return type->kind == TYPE_CLOSURE;
    case HOLDS_REFERENCE: return type->kind == TYPE_REFERENCE;
    case HOLDS_CLOSURE: return type->kind == TYPE_CLOSURE;
    default: return type_is(type, KNOWN_TEXT);
    }
}

typedef struct {
    Types *types;
    Holding holding;
    uint32_t entered, left; /* The marks of types being searched, and of those searched. */
    uint32_t visits;
} Search;

static Type *search_type(Search *search, Type *type, int depth);

static Type *search_parts(Search *search, Type *type, int depth) {
    Type *found = NULL;
    if (type->kind == TYPE_NAMED && !type_is_opaque(type)) {
        for (uint32_t v = 0; v < type->def->variants.count && type->def->has_fields && !found;
             v++) {
            for (uint32_t f = 0; f < type->def->variants.items[v]->variant->fields.count && !found;
                 f++) {
                found = search_type(search, type_field(search->types, type, v, f), depth);
            }
        }
    } else if (type->kind >= TYPE_TUPLE && type->kind <= TYPE_REFERENCE) {
        for (uint32_t i = 0; i < (type->kind == TYPE_ARRAY ? 1 : type->count) && !found; i++) {
            found = search_type(search, type->parts[i], depth);
        }
    }
    return found;
}

static Type *search_type(Search *search, Type *type, int depth) {
    if (type->holdings_known >> search->holding & 1) return type->held[search->holding];
    if (is_of_sort(type, search->holding)) return type;
    if (type->visit == search->left) return NULL;
    if (type->visit == search->entered || depth > SEARCH_DEPTH_LIMIT ||
        search->visits++ > SEARCH_VISIT_LIMIT) {
        return search->holding == HOLDS_INFINITE ? type : NULL;
    }
    type->visit = search->entered;
    Type *found = search_parts(search, type, depth + 1);
    type->visit = search->left;
    return found;
}

Type *type_holds(Types *types, Type *type, Holding holding) {
    if (!(type->holdings_known >> holding & 1)) {
        types->visit += 2;
        type->held[holding] =
            search_type(&(Search){types, holding, types->visit, types->visit + 1, 0}, type, 0);
        type->holdings_known |= (uint8_t)(1 << holding);
    }
    return type->held[holding];
}

bool type_implements(Types *types, Type *type, Known trait) {
    if (type->flags & TYPE_HAS_ERROR || type->kind == TYPE_NEVER || has_bound(type, trait))
        return true;
    bool is_integer =
        type->kind == TYPE_MACHINE || type->kind == TYPE_INT || has_bound(type, KNOWN_INTEGER);
    switch (trait) {
    case KNOWN_EQ: return !type_holds(types, type, HOLDS_INCOMPARABLE);
    case KNOWN_INTEGER: return is_integer;
    case KNOWN_RAND_CHOOSE:
        return type->kind == TYPE_INT || (type_is_plain_enum(type) && type->def->variants.count);
    case KNOWN_ASSET_TRAIT: return is_between(type, KNOWN_IMAGE, KNOWN_TRANSITIONAL_MOTION_SHADER);
    case KNOWN_SHADER:
        return is_between(type, KNOWN_COLOR_SHADER, KNOWN_TRANSITIONAL_MOTION_SHADER);
    case KNOWN_SHADER_ARG:
        return type == types->unit ||
               (type->kind == TYPE_NAMED && type->def->attributes & ATTRIBUTE_SHADER_ARG);
    case KNOWN_TO_TEXT_TRAIT: return is_integer || is_between(type, KNOWN_DECIMAL, KNOWN_TEXT);
    case KNOWN_TARGET: return type == types->text || is_between(type, KNOWN_WALKER, KNOWN_ACTOR);
    case KNOWN_VECTOR: return is_between(type, KNOWN_F64, KNOWN_VEC2);
    case KNOWN_STEP: return is_between(type, KNOWN_SAY, KNOWN_CHOICE);
    default: return false;
    }
}

void obligation_check(Types *types, Obligation obligation) {
    static const char *const implementers[] = {
        "everything can be compared except closures and some opaque types",
        "the integers are `Int<lo, hi>` and the machine types, such as `u32`",
        "`rng_choose` draws an `Int` or an enum without fields; for a coin, draw `Int<0, 1>`",
        "the assets are `ImageAsset`, `AudioAsset`, `VoiceAsset`, `FontAsset` and the shaders",
        "a text can show texts and numbers; turn anything else into words with `if` or `match`",
        "the steps are `Say` and `Choice`",
        "the shaders are the six types of `std::screen::shader`, such as `ColorShader<A>`",
        "a shader takes `()`, or a struct that is marked `#[shader_arg]`",
        "a target is the name of a spot, an `Actor` or a `Walker`",
        "the vectors are `f64` and `Vec2`; a whole `f64` is written `1.0`",
    };
    if (type_implements(types, obligation.type, obligation.trait)) return;
    const char *trait = def_name(types->names, types->names->known[obligation.trait]);
    const char *name = type_name(types, obligation.type);
    Diagnostic *diag =
        diag_report(types->diags, E2026, obligation.span, "`%s` is not `%s`", name, trait);
    if (obligation.type->kind == TYPE_PARAMETER)
        diag_help(diag, "declare the parameter as `%s: %s`", name, trait);
    else if (obligation.type->kind == TYPE_REFERENCE &&
             type_implements(types, obligation.type->parts[0], obligation.trait))
        diag_help(diag, "write `*` before it, to pass the value that it refers to");
    else
        diag_help(diag, "%s", implementers[obligation.trait - KNOWN_EQ]);
}

void report_infinite(Types *types, Span span, Type *type, const char *subject) {
    Type *cause = type_holds(types, type, HOLDS_INFINITE);
    Diagnostic *diag =
        diag_report(types->diags, E3008, span, "%s has type `%s`, which the story cannot hold",
                    subject, type_name(types, type));
    diag_label(diag, "not finite");
    if (cause->kind == TYPE_NAMED && !type_is_opaque(cause))
        diag_note(diag, (Span){0}, "`%s` contains itself", type_name(types, cause));
    else if (cause != type)
        diag_note(diag, (Span){0}, "it contains `%s`", type_name(types, cause));
    if (type->kind == TYPE_MACHINE)
        diag_help(diag, "use an integer with a range, such as `Int<0, 100>`");
    else
        diag_help(diag, "story state is made of `bool`, `Int<lo, hi>`, `Text`, assets, renders, "
                        "and aggregates of those; anything else must be a constant");
}
