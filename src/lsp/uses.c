/* The index of names: where each is written, and which declaration it means. */
#include <stdlib.h>

#include "lsp/analysis.h"

static Analysis *analysis_of(Observer *recorder) {
    return (Analysis *)(void *)((char *)recorder - offsetof(Analysis, recorder));
}

static bool is_generated(const Analysis *analysis, Span span) {
    const Source *source =
        analysis->names.production ? sources_find(&analysis->sources, span) : NULL;
    return source && source->links.count;
}

/* Forms and screenplays make up names, with the spans of other things. */
static void add_use(Analysis *analysis, Name name, Use use) {
    if (analysis->sema.nesting > 1 || !name.span.start || analysis_is_std(analysis, name.span))
        return;
    use.span = sources_origin(&analysis->sources, name.span);
    if (is_spelt_at(analysis, name, use.span)) LIST_PUSH(analysis->uses, use);
}

static uint64_t role_key(const Def *module, const char *identifier) {
    return hash_mix(hash_bytes(str_from(identifier)), module ? module->id : 0);
}

static Use use_of_role(const Role *role) {
    return role->def ? (Use){USE_DEF, .target = role->span, .def = role->def, .role = role}
                     : (Use){USE_ROLE, .target = role->span, .role = role};
}

static void add_def(Analysis *analysis, Name name, const Def *def) {
    if (def->kind == DEF_IMPL)
        def = def->type && def->type->kind == TYPE_NAMED ? def->type->def : NULL;
    if (!def || def->kind == DEF_ERROR) return;
    Use use = {USE_DEF, .target = def->name.span, .def = def};
    if (is_generated(analysis, def->name.span)) {
        /* Between screenplays, the mentions tell it better. */
        if (is_generated(analysis, name.span)) return;
        const Role *role = map_get_pointer(&analysis->roles_by_identifier,
                                           role_key(def->kind == DEF_VARIANT ? NULL : def->parent,
                                                    def_name(&analysis->names, def)));
        if (role) use = use_of_role(role);
    }
    add_use(analysis, name, use);
}

static void add_generic(Analysis *analysis, Name name, const Generic *generic) {
    add_use(analysis, name, (Use){USE_GENERIC, .target = generic->name.span});
}

static void record_segment(Observer *self, const Env *env, const Path *path, Name name,
                           Resolution parent, Resolution found) {
    (void)env;
    (void)parent;
    if (path->segments.items->name.symbol == SYM_STD_ROOT) return;
    if (found.generic) add_generic(analysis_of(self), name, found.generic);
    if (found.def) add_def(analysis_of(self), name, found.def);
}

static void record_local(Observer *self, Name name, const Local *local) {
    if (!is_generated(analysis_of(self), name.span))
        add_use(analysis_of(self), name,
                (Use){USE_LOCAL, .target = local->name.span, .local = local});
}

static void add_field(Analysis *analysis, Name name, const Def *owner) {
    if (!owner || owner->variant->style != FIELDS_NAMED) return;
    /* A UI form gives these fields the spans of their values. */
    if (owner->is_std && str_ends_with(str_from(def_name(&analysis->names, owner)), "Props"))
        return;
    LIST_EACH (field, owner->variant->fields) {
        if (field->name.symbol != name.symbol) continue;
        const Type *type =
            owner->fields ? owner->fields[field - owner->variant->fields.items] : NULL;
        add_use(analysis, name,
                (Use){USE_FIELD, .target = field->name.span, .def = owner, .type = type});
    }
}

static void record_field(Observer *self, const Env *env, Name name, Type *type, const Def *owner) {
    (void)env;
    (void)type;
    add_field(analysis_of(self), name, owner);
}

static void record_method(Observer *self, const Env *env, Name name, Type *type,
                          const Def *method) {
    (void)env;
    (void)type;
    if (method) add_def(analysis_of(self), name, method);
}

void uses_begin(Analysis *analysis) {
    analysis->recorder = (Observer){record_segment, record_local, record_field, record_method};
    analysis->types.observer = &analysis->recorder;
    if (!analysis->names.production) return;
    LIST_EACH (each, analysis->names.production->roles) {
        const Role *role = *each;
        if (role->def) continue;
        map_put_pointer(&analysis->roles_by_identifier,
                        role_key(role->kind == ROLE_ENDING ? NULL : role->module, role->identifier),
                        role);
    }
}

void observe_import(Names *names, Observer *observer, Scope *scope, const Import *import) {
    Env env = {.scope = scope};
    const Path *path = &import->path;
    Def *parent = NULL;
    LIST_EACH (segment, path->segments) {
        bool is_bound = !import->is_glob && segment == &LIST_LAST(path->segments);
        Def *def = NULL;
        /* One import can bring in a value and a module, as it does for a character. */
        for (Namespace space = 0; space < (is_bound ? NAMESPACE_COUNT : NAMESPACE_VALUE); space++) {
            Lookup lookup = {scope, space, .quiet = true};
            def = parent ? resolve_member(names, lookup, parent, segment->name)
                         : resolve_head(names, lookup, segment->name);
            Resolution found = {.def = def};
            observer->segment(observer, &env, path, segment->name, (Resolution){.def = parent},
                              found);
            if (is_bound)
                observer->segment(observer, &env, path, import->binding, (Resolution){0}, found);
        }
        if (!def) return;
        parent = def;
    }
}

const Role *command_named(Production *p, Str name, Str *operands) {
    Str rest = *operands;
    Str word = take_word(&rest);
    const char *both = word.size ? str_format(&p->arena, "%.*s_%.*s", STR_ARG(word_meaning(name)),
                                              STR_ARG(word_meaning(word)))
                                 : NULL;
    const Role *longer = both ? role_find(p, ROLE_COMMAND, str_from(both)) : NULL;
    if (longer) *operands = rest;
    return longer ? longer : find_command(p, name);
}

static bool lies_in(const Source *source, Str text) {
    return (uintptr_t)text.data - (uintptr_t)source->text.data < source->text.size;
}

static void add_role(Analysis *analysis, Span span, const Role *role) {
    Use use = use_of_role(role);
    use.span = span;
    LIST_PUSH(analysis->uses, use);
}

static void add_mentions(Analysis *analysis, Production *p) {
    const Sources *sources = &analysis->sources;
    uint32_t at = 0;
    LIST_EACH (mention, p->mentions) {
        if (mention->role->kind == ROLE_COMMAND) continue;
        /* They come mostly in order, so the search goes on from the last. */
        for (uint32_t tried = 0; tried < sources->files.count; tried++) {
            const Source *source = sources->files.items[at];
            if (lies_in(source, mention->name)) {
                add_role(analysis, span_in(source, mention->name), mention->role);
                break;
            }
            at = (at + 1) % sources->files.count;
        }
    }
    LIST_EACH (role, p->roles) {
        if (!(*role)->def && str_equal(sources_text(sources, (*role)->span), (*role)->written))
            add_role(analysis, (*role)->span, *role);
    }
}

static void add_commands(Analysis *analysis, Production *p) {
    LIST_EACH (script, p->scripts) {
        Map known = {0};
        p->script = *script;
        LIST_EACH (line, (*script)->lines) {
            if (line->kind != LINE_STAGING) continue;
            uint64_t key = hash_bytes(line->all);
            const Role *command = map_get_pointer(&known, key);
            if (!command)
                command = command_named(p, line->name, &(Str){line->text.data, line->text.size});
            if (!command) continue;
            map_put_pointer(&known, key, command);
            add_role(analysis, span_in(line->source, line->name), command);
        }
        map_free(&known);
    }
}

void uses_add_outline(Analysis *analysis) {
    Names *names = &analysis->names;
    LIST_EACH (each, names->defs) {
        const Def *def = *each;
        if (def->is_std || def->kind == DEF_ERROR || is_generated(analysis, def->name.span))
            continue;
        if (def->kind != DEF_IMPL) add_def(analysis, def->name, def);
        LIST_EACH (generic, def->generics) add_generic(analysis, (*generic)->name, *generic);
        for (uint32_t i = 0; def->variant && i < def->variant->fields.count; i++)
            add_field(analysis, def->variant->fields.items[i].name, def);
    }
    LIST_EACH (import, names->imports) {
        if (!import->scope->module->is_std)
            observe_import(names, &analysis->recorder, import->scope, import->syntax);
    }
    if (!names->production) return;
    names->is_for_editor = false;
    add_mentions(analysis, names->production);
    add_commands(analysis, names->production);
}

void uses_end_body(Analysis *analysis, uint32_t first) {
    for (uint32_t i = first; i < analysis->uses.count; i++) {
        Use *use = &analysis->uses.items[i];
        if (use->local && !(use->local->type->flags & (TYPE_HAS_VARIABLE | TYPE_HAS_ERROR)))
            use->type = use->local->type;
        use->local = NULL;
    }
}

/* In `Point { x }` two share a span, and the local comes first. */
static int compare_uses(const void *left, const void *right) {
    const Use *a = left;
    const Use *b = right;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    return (a->target.start > b->target.start) - (a->target.start < b->target.start);
}

void uses_sort(Analysis *analysis) {
    if (!analysis->uses.count) return;
    Use *uses = analysis->uses.items;
    qsort(uses, analysis->uses.count, sizeof *uses, compare_uses);
    uint32_t count = 1;
    for (uint32_t i = 1; i < analysis->uses.count; i++) {
        if (compare_uses(&uses[count - 1], &uses[i]) != 0) uses[count++] = uses[i];
    }
    analysis->uses.count = count;
}

uint32_t uses_from(const Analysis *analysis, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = analysis->uses.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (analysis->uses.items[middle].span.end < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Use *use_at(const Analysis *analysis, uint32_t offset) {
    uint32_t index = uses_from(analysis, offset);
    const Use *use = index < analysis->uses.count ? &analysis->uses.items[index] : NULL;
    return use && span_holds(use->span, offset) ? use : NULL;
}
