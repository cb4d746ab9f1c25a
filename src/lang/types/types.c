/* Making, substituting and printing types. */
#include "lang/types/types.h"

bool constant_apply(Operator op, Int128 a, Int128 b, Int128 *result) {
    if (op == OPERATOR_ADD) return !__builtin_add_overflow(a, b, result);
    if (op == OPERATOR_SUB) return !__builtin_sub_overflow(a, b, result);
    if (op == OPERATOR_MUL) return !__builtin_mul_overflow(a, b, result);
    if (b == 0 || (a == INT128_MIN && b == -1)) return false;
    *result = op == OPERATOR_DIV ? a / b : a % b;
    return true;
}

/* The plainer type that a formula or a step's output stands for, once its parts are known. */
static Type *simplify(Types *types, const Type *type) {
    if (type->count == 1 && type->kind == TYPE_OUTPUT) {
        Type *step = type->parts[0];
        if (step->kind == TYPE_VARIABLE || step->kind == TYPE_PARAMETER) return NULL;
        return type_is(step, KNOWN_SAY)      ? types->unit
               : type_is(step, KNOWN_CHOICE) ? step->parts[0]
                                             : types->error;
    }
    if (type->count != 2 || type->kind != TYPE_FORMULA || type->parts[0]->kind != TYPE_CONSTANT ||
        type->parts[1]->kind != TYPE_CONSTANT)
        return NULL;
    Int128 value;
    if (constant_apply(type->detail, type->parts[0]->value, type->parts[1]->value, &value))
        return type_constant(types, value);
    types->overgrown = true;
    return types->error;
}

static bool same_description(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->detail != b->detail || a->def != b->def || a->value != b->value ||
        a->count != b->count)
        return false;
    return !a->count || memcmp(a->parts, b->parts, a->count * sizeof(Type *)) == 0;
}

static bool is_possible(const Type *type) {
    if (type_is_known_int(type)) return type->parts[0]->value <= type->parts[1]->value;
    return type->kind != TYPE_ARRAY || type->parts[1]->kind != TYPE_CONSTANT ||
           (type->parts[1]->value >= 0 && type->parts[1]->value <= LIST_LENGTH_LIMIT);
}

Type *type_make(Types *types, Type description) {
    Type *simpler = simplify(types, &description);
    if (simpler) return simpler;
    uint64_t key =
        hash_mix(hash_mix(description.kind << 8 | description.detail, (uintptr_t)description.def),
                 (uint64_t)description.value);
    uint64_t size = 1;
    uint8_t flags = description.kind == TYPE_VARIABLE    ? TYPE_HAS_VARIABLE
                    : description.kind == TYPE_PARAMETER ? TYPE_HAS_PARAMETER
                    : description.kind == TYPE_ERROR     ? TYPE_HAS_ERROR
                                                         : 0;
    for (uint32_t i = 0; i < description.count; i++) {
        key = hash_mix(key, description.parts[i]->id);
        size += description.parts[i]->size;
        flags |= description.parts[i]->flags;
    }
    if (size > TYPE_SIZE_LIMIT) {
        types->overgrown = true;
        return types->error;
    }
    Type *type;
    for (; (type = map_get_pointer(&types->interned, key)) != NULL; key++) {
        if (same_description(type, &description)) return type;
    }
    type = ARENA_NEW(types->arena, Type);
    *type = (Type){
        .kind = description.kind,
        .detail = description.detail,
        .flags = flags,
        .id = types->interned.count,
        .size = (uint32_t)size,
        .count = description.count,
        .def = description.def,
        .value = description.value,
        .parts = arena_copy(types->arena, description.parts, description.count * sizeof(Type *))};
    if (!is_possible(type)) {
        types->impossible = type;
        return types->error;
    }
    map_put_pointer(&types->interned, key, type);
    return type;
}

Type *type_with_parts(Types *types, const Type *type, Type **parts) {
    return type_make(types, (Type){.kind = type->kind,
                                   .detail = type->detail,
                                   .def = type->def,
                                   .value = type->value,
                                   .count = type->count,
                                   .parts = parts});
}

Type *type_constant(Types *types, Int128 value) {
    return type_make(types, (Type){.kind = TYPE_CONSTANT, .value = value});
}

Type *type_int(Types *types, Int128 low, Int128 high) {
    Type *bounds[] = {type_constant(types, low), type_constant(types, high)};
    return type_make(types, (Type){.kind = TYPE_INT, .count = 2, .parts = bounds});
}

Type *type_tuple(Types *types, Type **parts, uint32_t count) {
    return type_make(types, (Type){.kind = TYPE_TUPLE, .count = count, .parts = parts});
}

Type *type_array(Types *types, Type *element, Type *length) {
    return type_make(types,
                     (Type){.kind = TYPE_ARRAY, .count = 2, .parts = (Type *[]){element, length}});
}

Type *type_reference(Types *types, Type *target, bool is_mut) {
    return type_make(
        types, (Type){.kind = TYPE_REFERENCE, .detail = is_mut, .count = 1, .parts = &target});
}

Type *type_any_closure(Types *types, const Type *closure) {
    return type_make(types, (Type){.kind = TYPE_CLOSURE,
                                   .detail = closure->detail,
                                   .count = closure->count,
                                   .parts = closure->parts});
}

Type *type_known(Types *types, Known known, Type **arguments) {
    Def *def = types->names->known[known];
    return type_make(types, (Type){.kind = TYPE_NAMED,
                                   .def = def,
                                   .count = arguments ? def->generics.count : 0,
                                   .parts = arguments});
}

Type *type_map(Types *types, Type *type, TypeMapper *mapper, void *context) {
    Type *few[8];
    Type **parts = type->count <= COUNT_OF(few) ? few : NEW_ARRAY(Type *, type->count);
    for (uint32_t i = 0; i < type->count; i++) parts[i] = mapper(context, type->parts[i]);
    Type *mapped = type_with_parts(types, type, parts);
    if (parts != few) memory_free(parts);
    return mapped;
}

typedef struct {
    Types *types;
    Type *const *arguments;
} Substitution;

static Type *substitute(void *context, Type *type) {
    const Substitution *substitution = context;
    if (!(type->flags & TYPE_HAS_PARAMETER)) return type;
    if (type->kind == TYPE_PARAMETER) return substitution->arguments[type->generic->index];
    return type_map(substitution->types, type, substitute, context);
}

Type *type_substitute(Types *types, Type *type, Type *const *arguments) {
    return arguments ? substitute(&(Substitution){types, arguments}, type) : type;
}

void types_init(Types *types, Names *names) {
    *types = (Types){.names = names, .diags = names->diags, .arena = &names->arena};
    types->error = type_make(types, (Type){.kind = TYPE_ERROR});
    types->never = type_make(types, (Type){.kind = TYPE_NEVER});
    types->boolean = type_make(types, (Type){.kind = TYPE_BOOL});
    types->unit = type_tuple(types, NULL, 0);
    types->text = type_known(types, KNOWN_TEXT, NULL);
    types->decimal = type_known(types, KNOWN_DECIMAL, NULL);
    types->say = type_known(types, KNOWN_SAY, NULL);
    Type *screen = type_known(types, KNOWN_SCREEN, NULL);
    types->render = type_make(types, (Type){.kind = TYPE_POINTER,
                                            .detail = KIND_CONST,
                                            .count = 2,
                                            .parts = (Type *[]){screen, screen}});
    for (int rep = 0; rep < REP_INT; rep++)
        types->machine[rep] =
            type_make(types, (Type){.kind = TYPE_MACHINE, .detail = (uint8_t)rep});
}

void types_destroy(Types *types) {
    map_free(&types->interned);
    map_free(&types->associated);
    LIST_FREE(types->associated_defs);
    LIST_FREE(types->obligations);
}

bool type_interval(const Type *type, Interval *interval) {
    if (type_is_known_int(type)) {
        *interval = (Interval){type->parts[0]->value, type->parts[1]->value};
    } else if (type->kind == TYPE_MACHINE) {
        *interval =
            (Interval){(Int128)-integer_least(type->detail).magnitude,
                       (Int128)MIN(integer_most(type->detail).magnitude, (Uint128)INT128_MAX)};
    } else {
        return false;
    }
    return true;
}

Rep type_rep(const Type *type) {
    switch (type->kind) {
    case TYPE_MACHINE: return type->detail;
    case TYPE_NEVER:
    case TYPE_BOOL:
    case TYPE_INT: return REP_INT;
    case TYPE_TUPLE: return type->count ? REP_DATA : REP_INT;
    case TYPE_REFERENCE: return REP_REFERENCE;
    case TYPE_POINTER:
    case TYPE_CLOSURE: return REP_FUNCTION;
    default:
        return type_is(type, KNOWN_DECIMAL) ? REP_DECIMAL
               : type_is(type, KNOWN_RAT)   ? REP_RAT
               : type_is(type, KNOWN_F64)   ? REP_REAL
               : type_is_plain_enum(type)   ? REP_INT
                                            : REP_DATA;
    }
}

const char *int128_text(Arena *arena, Int128 number) {
    char digits[INTEGER_DIGITS];
    return str_copy(arena, str_from(integer_format(integer_from(number), digits)));
}

static void print_type(Types *types, const Type *type, Buffer *out);

static void print_list(Types *types, const char *open, Type **parts, uint32_t count,
                       const char *close, Buffer *out) {
    buffer_add(out, str_from(open));
    for (uint32_t i = 0; i < count; i++) {
        if (i) buffer_add(out, str_from(", "));
        print_type(types, parts[i], out);
    }
    buffer_add(out, str_from(close));
}

static void print_type(Types *types, const Type *type, Buffer *out) {
    static const char *const kinds[] = {"const ", "", "task ", "pushdown ", "scene "};
    if (type == types->render) {
        buffer_add(out, str_from("Render"));
        return;
    }
    Type **parts = type->parts;
    switch ((TypeKind)type->kind) {
    case TYPE_ERROR:
    case TYPE_VARIABLE: buffer_add(out, str_from(type->detail ? "{integer}" : "_")); break;
    case TYPE_NEVER: buffer_add_char(out, '!'); break;
    case TYPE_BOOL: buffer_add(out, str_from("bool")); break;
    case TYPE_MACHINE: buffer_add(out, str_from(INTEGER_TYPES[type->detail].name)); break;
    case TYPE_INT: print_list(types, "Int<", parts, 2, ">", out); break;
    case TYPE_TUPLE:
        print_list(types, "(", parts, type->count, type->count == 1 ? ",)" : ")", out);
        break;
    case TYPE_ARRAY:
        print_list(types, "[", parts, 1, "; ", out);
        print_list(types, "", parts + 1, 1, "]", out);
        break;
    case TYPE_NAMED:
        buffer_add(out, str_from(def_name(types->names, type->def)));
        if (type->count) print_list(types, "<", parts, type->count, ">", out);
        break;
    case TYPE_REFERENCE: print_list(types, type->detail ? "&mut " : "&", parts, 1, "", out); break;
    case TYPE_POINTER:
    case TYPE_CLOSURE:
        buffer_add(out, str_from(kinds[type->detail]));
        print_list(types, type->kind == TYPE_POINTER ? "fn(" : "Fn(", parts, type->count - 1, ")",
                   out);
        if (type_result(type) != types->unit)
            print_list(types, " -> ", parts + type->count - 1, 1, "", out);
        break;
    case TYPE_PARAMETER:
        buffer_add(out, str_from(symbol_text(&types->names->symbols, type->generic->name.symbol)));
        break;
    case TYPE_CONSTANT: buffer_add(out, str_from(int128_text(types->arena, type->value))); break;
    case TYPE_FORMULA:
        print_list(types, "{ ", parts, 1, " ", out);
        buffer_add(out, str_from(OPERATOR_SPELLINGS[type->detail]));
        print_list(types, " ", parts + 1, 1, " }", out);
        break;
    case TYPE_OUTPUT: print_list(types, "", parts, 1, "::Output", out); break;
    }
}

const char *type_name(Types *types, const Type *type) {
    Buffer out = {0};
    print_type(types, type, &out);
    return buffer_finish(&out, types->arena);
}
