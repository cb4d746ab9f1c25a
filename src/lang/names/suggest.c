/* What the author probably meant by a name that does not resolve. */
#include "lang/names/names.h"

static const struct {
    const char *name, *counterpart, *advice;
} RUST_NAMES[] = {
    {"f32", "Decimal", "numbers with a point are exact"},
    {"f64", "Decimal", "numbers with a point are exact"},
    {"str", "Text", "a string literal is a `Text`"},
    {"char", "Text", "a string literal is a `Text`"},
    {"PartialEq", "Eq", "one trait stands for `==`"},
    {"Box", NULL, "there is no `Box`; a type can contain itself directly"},
    {"Copy", NULL, "remove the bound; every value copies"},
    {"Clone", NULL, "remove the bound; every value copies"},
    {"unsafe", NULL, "there is no `unsafe`; story code uses a `static mut` directly"},
};

static void offer_scope(Names *names, NearMiss *search, const Scope *scope, int glob_depth) {
    LIST_EACH (binding, scope->listed) {
        if ((*binding)->is_pub || !scope->module->is_std)
            near_miss_offer(search, names->symbols.strings.items[(*binding)->name]);
    }
    if (!glob_depth) return;
    LIST_EACH (glob, scope->globs) offer_scope(names, search, glob->source, glob_depth - 1);
}

static bool is_reachable(const Def *def, const Scope *from) {
    for (; def->parent; def = def->parent) {
        if (def->parent->kind != DEF_MODULE && def->parent->kind != DEF_ENUM) return false;
        if (!def->is_pub && !scope_is_within(from, def->parent)) return false;
    }
    return true;
}

/* The module or enum to import it from: its own, or the one above if that re-exports it. */
static const Def *find_exporter(Names *names, const Def *def, const Scope *from) {
    if (def->kind == DEF_ERROR || def->kind == DEF_IMPL || !def->parent) return NULL;
    if (is_reachable(def, from)) return def->parent;
    const Def *above = def->parent->parent;
    if (!above || above->kind != DEF_MODULE || !is_reachable(above, from)) return NULL;
    const Binding *binding =
        scope_find(names, above->members,
                   def->kind >= DEF_FUNCTION ? NAMESPACE_VALUE : NAMESPACE_TYPE, def->name.symbol);
    return binding && binding->def == def && binding->is_pub ? above : NULL;
}

static bool suggest_imports(Names *names, Diagnostic *diag, const Scope *from, Symbol name) {
    int offered = 0;
    LIST_EACH (each, names->defs) {
        const Def *def = *each;
        const Def *exporter = def->name.symbol == name ? find_exporter(names, def, from) : NULL;
        if (!exporter || offered++ >= 3) continue;
        const char *crate = !exporter->parent ? "" : def->is_std ? "std::" : "crate::";
        diag_help(diag, "import the %s with `use %s%s::%s;`", def_noun(def), crate,
                  def_path(names, exporter), def_name(names, def));
    }
    return offered > 0;
}

void suggest_name(Names *names, Diagnostic *diag, Lookup lookup, const Scope *within, Name name) {
    if (!diag || names->diags->error_count > SEARCHED_REPORTS) return;
    NearMiss search = lookup.local ? *lookup.local
                                   : (NearMiss){.word = names->symbols.strings.items[name.symbol]};
    if (within) {
        offer_scope(names, &search, within, 1);
        if (!diag_near_miss(diag, name.span, &search))
            suggest_imports(names, diag, lookup.scope, name.symbol);
        return;
    }
    if (suggest_imports(names, diag, lookup.scope, name.symbol)) return;
    for (size_t i = 0; i < COUNT_OF(RUST_NAMES); i++) {
        if (!str_is(search.word, RUST_NAMES[i].name)) continue;
        if (RUST_NAMES[i].counterpart)
            diag_suggest(diag, name.span, RUST_NAMES[i].counterpart, "%s", RUST_NAMES[i].advice);
        else
            diag_help(diag, "%s", RUST_NAMES[i].advice);
        return;
    }
    for (const Scope *scope = lookup.scope; scope; scope = scope->outer)
        offer_scope(names, &search, scope, 2);
    offer_scope(names, &search, names->known[KNOWN_PRELUDE]->members, 1);
    offer_scope(names, &search, names->primitives, 0);
    diag_near_miss(diag, name.span, &search);
}
