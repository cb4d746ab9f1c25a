/* Imports may depend on each other in any order, so they are tried in rounds until none moves. */
#include "lang/names/names.h"

/* Each round settles at least one more link of every chain of re-exports. */
enum { ROUND_LIMIT = 256 };

static bool is_resolved(const PendingImport *import) {
    return import->resolved[NAMESPACE_TYPE] || import->resolved[NAMESPACE_VALUE];
}

/* `awaited` holds one more than the number of unresolved imports of each name. */
static void count_awaited(const PendingImport *import, int change) {
    if (import->syntax->is_glob) return;
    Map *awaited = &import->scope->awaited;
    Symbol name = import->syntax->binding.symbol;
    map_put(awaited, name, MAX(map_get(awaited, name), 1) + change);
}

/* Whether another import is yet to define this name, and would hide what is found meanwhile. */
static bool must_wait(const PendingImport *import, const Scope *scope, Symbol name) {
    bool is_own = scope == import->scope && !import->syntax->is_glob &&
                  name == import->syntax->binding.symbol && !is_resolved(import);
    return scope && map_get(&scope->awaited, name) > 1u + is_own;
}

typedef enum { ATTEMPT_PATIENT, ATTEMPT_EAGER, ATTEMPT_REPORT } Attempt;

static Def *follow(Names *names, const PendingImport *import, Namespace space, Attempt attempt) {
    const Path *path = &import->syntax->path;
    Lookup lookup = {.scope = import->scope, .quiet = attempt != ATTEMPT_REPORT, .code = E1015};
    Def *def = NULL;
    LIST_EACH (segment, path->segments) {
        if (attempt == ATTEMPT_PATIENT &&
            must_wait(import, def ? def->members : import->scope, segment->name.symbol))
            return NULL;
        lookup.space = segment == &LIST_LAST(path->segments) ? space : NAMESPACE_TYPE;
        def = def ? resolve_member(names, lookup, def, segment->name)
                  : resolve_head(names, lookup, segment->name);
        if (!def || def->kind == DEF_ERROR) break;
    }
    return def;
}

static void settle(Names *names, PendingImport *import, Namespace space, Def *def) {
    const Import *syntax = import->syntax;
    if (!is_resolved(import)) count_awaited(import, -1);
    import->resolved[space] = true;
    if (!syntax->is_glob) {
        Binding binding = {.def = def,
                           .name = syntax->binding.symbol,
                           .span = syntax->binding.span,
                           .is_pub = import->is_pub};
        if (binding.name != SYM_UNDERSCORE) scope_bind(names, import->scope, space, binding);
    } else if (def->kind == DEF_MODULE || def->kind == DEF_ENUM) {
        LIST_ADD(&names->arena, import->scope->globs,
                 (Glob){def->members, syntax->path.span, import->is_pub});
    } else {
        import->scope->is_incomplete = true;
        if (def->kind == DEF_ERROR) return;
        diag_report(names->diags, E1015, syntax->path.span,
                    "`*` imports from a module or an enum, but `%s` is a %s", def_name(names, def),
                    def_noun(def));
    }
}

static Namespace spaces_of(const PendingImport *import) {
    return import->syntax->is_glob ? NAMESPACE_VALUE : NAMESPACE_COUNT;
}

static bool run_round(Names *names, Attempt attempt) {
    bool moved = false;
    LIST_EACH (import, names->imports) {
        for (Namespace space = 0; space < spaces_of(import); space++) {
            Def *def = import->resolved[space] ? NULL : follow(names, import, space, attempt);
            if (!def) continue;
            /* `use lamp::lamp` finds, in the second namespace, only what it put there itself. */
            const Binding *own =
                scope_find(names, import->scope, space, import->syntax->binding.symbol);
            if (is_resolved(import) && own && own->def == def) continue;
            settle(names, import, space, def);
            moved = true;
        }
    }
    return moved;
}

/* The namespace in which the last name exists although it cannot be imported, if there is one. */
static Namespace space_to_blame(Names *names, const PendingImport *import) {
    Import parent_syntax = *import->syntax;
    Symbol last = LIST_POP(parent_syntax.path.segments).name.symbol;
    PendingImport parent = {.syntax = &parent_syntax, .scope = import->scope};
    const Def *def = follow(names, &parent, NAMESPACE_TYPE, ATTEMPT_EAGER);
    bool is_value = !import->syntax->is_glob && def && def->members &&
                    scope_find(names, def->members, NAMESPACE_VALUE, last);
    return is_value ? NAMESPACE_VALUE : NAMESPACE_TYPE;
}

void resolve_imports(Names *names) {
    LIST_EACH (import, names->imports) count_awaited(import, 1);
    int round = 0;
    while (round < ROUND_LIMIT &&
           (run_round(names, ATTEMPT_PATIENT) || run_round(names, ATTEMPT_EAGER)))
        round++;
    bool gave_up = false;
    LIST_EACH (import, names->imports) {
        if (is_resolved(import)) continue;
        if (round < ROUND_LIMIT) {
            follow(names, import, space_to_blame(names, import), ATTEMPT_REPORT);
        } else if (!gave_up) {
            diag_report(names->diags, E2040, import->syntax->path.span,
                        "imports lead to one another through more than %d re-exports", ROUND_LIMIT);
            gave_up = true;
        }
        for (Namespace space = 0; space < spaces_of(import); space++)
            settle(names, import, space, names->error);
    }
    names->imports_resolved = true;
}
