/* Scopes: binding names, and finding them again. */
#include "lang/names/names.h"

Scope *scope_create(Names *names, Def *module, Scope *outer) {
    Scope *scope = ARENA_NEW(&names->arena, Scope);
    scope->module = module;
    scope->outer = outer;
    LIST_PUSH(names->scopes, scope);
    return scope;
}

Scope *scope_of_block(const Names *names, const Block *block, Scope *outer) {
    Scope *scope =
        block->items.count ? map_get_pointer(&names->block_scopes, (uintptr_t)block) : NULL;
    return scope ? scope : outer;
}

void scope_bind(Names *names, Scope *scope, Namespace space, Binding binding) {
    uint64_t key = map_pair(space, binding.name);
    Binding *taken = map_get_pointer(&scope->bindings, key);
    if (!taken) {
        Binding *kept = arena_copy(&names->arena, &binding, sizeof binding);
        map_put_pointer(&scope->bindings, key, kept);
        LIST_ADD(&names->arena, scope->listed, kept);
    } else if (taken->def->kind == DEF_ERROR) {
        *taken = binding;
    } else if (binding.def->kind != DEF_ERROR) {
        bool in_order = taken->span.start < binding.span.start;
        Diagnostic *diag = diag_report(names->diags, E1014, in_order ? binding.span : taken->span,
                                       "the name `%s` is defined twice",
                                       symbol_text(&names->symbols, binding.name));
        diag_note(diag, in_order ? taken->span : binding.span, "first defined here");
    }
}

bool scope_is_within(const Scope *scope, const Def *module) {
    const Def *def = scope->module;
    while (def && def != module) def = def->parent;
    return def != NULL;
}

static Binding search(Names *names, Scope *scope, uint64_t key, int depth) {
    const Binding *own = map_get_pointer(&scope->bindings, key);
    if (own) return *own;
    Binding found = {0};
    if (depth > NESTING_LIMIT) return found;
    if (scope->visit == names->visit) return scope->visited;
    scope->visit = names->visit;
    scope->visited = found;
    LIST_EACH (glob, scope->globs) {
        Binding offered = search(names, glob->source, key, depth + 1);
        if (!offered.def || (!offered.is_pub && !scope_is_within(scope, glob->source->module)))
            continue;
        offered.is_pub &= glob->is_pub;
        if (!found.def || found.def->kind == DEF_ERROR) {
            found = offered;
            if (!found.rival.start) found.span = glob->span;
        } else if (found.def == offered.def) {
            found.is_pub |= offered.is_pub;
        } else if (offered.def->kind != DEF_ERROR) {
            found.rival = glob->span;
        }
    }
    scope->visited = found;
    return found;
}

const Binding *scope_find(Names *names, Scope *scope, Namespace space, Symbol name) {
    static const Binding nothing = {0};
    uint64_t key = map_pair(space, name);
    const Binding *binding = map_get_pointer(&scope->bindings, key);
    if (binding || !scope->globs.count) return binding;
    binding = map_get_pointer(&scope->through_globs, key);
    if (!binding) {
        names->visit++;
        Binding found = search(names, scope, key, 0);
        binding = found.def ? arena_copy(&names->arena, &found, sizeof found) : &nothing;
        if (names->imports_resolved) map_put_pointer(&scope->through_globs, key, binding);
    }
    return binding->def ? binding : NULL;
}

const Binding *scope_lookup(Names *names, Scope *scope, Namespace space, Symbol name) {
    const Binding *binding = NULL;
    for (; scope && !binding; scope = scope->outer) binding = scope_find(names, scope, space, name);
    if (!binding) binding = scope_find(names, names->known[KNOWN_PRELUDE]->members, space, name);
    return binding ? binding : scope_find(names, names->primitives, space, name);
}

static bool may_be_incomplete(const Scope *scope) {
    for (; scope; scope = scope->outer) {
        if (scope->is_incomplete) return true;
        LIST_EACH (glob, scope->globs) {
            if (glob->source->is_incomplete) return true;
        }
    }
    return false;
}

static Def *use_binding(Names *names, Lookup lookup, const Binding *binding, Name name) {
    if (!binding->rival.start) return binding->def;
    if (lookup.quiet) return NULL;
    Diagnostic *diag = diag_report(names->diags, E1018, name.span, "`%s` is ambiguous",
                                   symbol_text(&names->symbols, name.symbol));
    diag_note(diag, binding->span, "this import brings in one");
    diag_note(diag, binding->rival, "this import brings in another");
    diag_help(diag, "import the one that you mean by name, or write its path");
    return names->error;
}

static Def *resolve_super(Names *names, Lookup lookup, const Def *module, Span span) {
    if (module->scope) return module->scope->module;
    if (lookup.quiet) return NULL;
    diag_report(names->diags, E1016, span, "the root module has no `super`");
    return names->error;
}

Def *resolve_head(Names *names, Lookup lookup, Name name) {
    Def *module = lookup.scope->module;
    if (name.symbol == SYM_STD_ROOT) return names->std;
    if (name.symbol == SYM_CRATE) return module->is_std ? names->std : names->root;
    if (name.symbol == SYM_SUPER) return resolve_super(names, lookup, module, name.span);
    if (name.symbol == SYM_SELF && lookup.space == NAMESPACE_TYPE) return module;
    const Binding *binding = scope_lookup(names, lookup.scope, lookup.space, name.symbol);
    if (binding) return use_binding(names, lookup, binding, name);
    if (lookup.quiet) return NULL;
    if (!may_be_incomplete(lookup.scope)) {
        Diagnostic *diag =
            diag_report(names->diags, lookup.code, name.span, "cannot find `%s` in this scope",
                        symbol_text(&names->symbols, name.symbol));
        if (name.symbol == SYM_SELF)
            diag_help(diag, "only a method that takes `self` can use it");
        else
            suggest_name(names, diag, lookup, NULL, name);
    }
    return names->error;
}

Def *resolve_member(Names *names, Lookup lookup, Def *parent, Name name) {
    if (name.symbol == SYM_SUPER && parent->kind == DEF_MODULE)
        return resolve_super(names, lookup, parent, name.span);
    const Binding *binding =
        parent->members ? scope_find(names, parent->members, lookup.space, name.symbol) : NULL;
    if (binding && (binding->is_pub || scope_is_within(lookup.scope, parent)))
        return use_binding(names, lookup, binding, name);
    if (lookup.quiet) return NULL;
    const char *text = symbol_text(&names->symbols, name.symbol);
    if (binding) {
        Diagnostic *diag =
            diag_report(names->diags, E1017, name.span, "the %s `%s` is private to `%s`",
                        def_noun(binding->def), text, def_name(names, parent));
        if (!parent->is_std)
            diag_note(diag, binding->span, "write `pub` before it to use it from outside");
        return binding->def;
    }
    if (parent->kind != DEF_ERROR && !may_be_incomplete(parent->members)) {
        Diagnostic *diag =
            diag_report(names->diags, lookup.code, name.span, "cannot find `%s` in the %s `%s`",
                        text, def_noun(parent), def_name(names, parent));
        if (parent->members) suggest_name(names, diag, lookup, parent->members, name);
    }
    return names->error;
}
