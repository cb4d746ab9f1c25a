/* The two functions of the root module that the game system looks for. */
#include "lang/sema/system.h"

#include "lang/types/lower.h"

static Def *root_function(Names *names, const char *name) {
    Symbol symbol = interner_add(&names->symbols, str_from(name));
    const Binding *binding = scope_find(names, names->root->members, NAMESPACE_VALUE, symbol);
    Def *def = binding ? binding->def : NULL;
    return def && def->kind == DEF_FUNCTION && !def->is_std ? def : NULL;
}

Def *find_main(Types *types) {
    Def *def = root_function(types->names, "main");
    /* The player finds it by its path, so one that is only imported does not count. */
    return def && def->parent == types->names->root ? def : NULL;
}

Def *find_customizer(Types *types) {
    Def *def = root_function(types->names, "standard");
    const Type *signature = def ? def_type(types, def) : types->error;
    for (uint32_t i = 0; i < signature->count; i++) {
        if (type_is(signature->parts[i], KNOWN_STANDARD)) return def;
    }
    return NULL;
}

/* Whether `def` is of that kind and has `count` parameters and a result, all of type `known`. */
static bool has_signature(Types *types, Def *def, FunctionKind kind, uint32_t count, Known known) {
    const Type *signature = def_type(types, def);
    if (signature->flags & TYPE_HAS_ERROR) return true; /* Already reported. */
    bool fits = signature->detail == kind && signature->count == count + 1 && !def->generics.count;
    for (uint32_t i = 0; i < signature->count; i++) fits &= type_is(signature->parts[i], known);
    return fits;
}

void check_system_signatures(Types *types) {
    Def *boot = find_main(types);
    if (boot && !has_signature(types, boot, KIND_FN, 0, KNOWN_SYSTEM)) {
        diag_help(diag_report(types->diags, E2001, boot->name.span,
                              "`main` must be declared as `fn main() -> System`"),
                  "without a `main`, the game gets the standard system, which starts the entry "
                  "scene `Main`");
    }
    Def *customizer = find_customizer(types);
    if (customizer && !has_signature(types, customizer, KIND_CONST, 1, KNOWN_STANDARD)) {
        diag_report(types->diags, E2001, customizer->name.span,
                    "`standard` must be declared as `const fn standard(s: Standard) -> Standard`");
    }
}
