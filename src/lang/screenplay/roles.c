/* The scenes, variables and commands that a writer can name, wherever in the game they are
 * declared, and the paths by which generated code reaches them. */
#include "lang/screenplay/production.h"

static uint64_t role_key(RoleKind kind, Str name) {
    return hash_mix(name_key(name), kind);
}

static Role *register_role(Production *p, Role role) {
    uint64_t key = role_key(role.kind, role.written);
    role.namesake = map_get_pointer(&p->roles_by_key, key);
    Role *kept = arena_copy(&p->arena, &role, sizeof role);
    map_put_pointer(&p->roles_by_key, key, kept);
    LIST_PUSH(p->roles, kept);
    return kept;
}

const char *unique_identifier(Production *p, Map *taken, const char *wanted) {
    uint64_t key = hash_bytes(str_from(wanted));
    uint64_t uses = map_get(taken, key);
    map_put(taken, key, uses + 1);
    if (!uses) return wanted;
    return unique_identifier(p, taken, str_format(&p->arena, "%s_%u", wanted, (unsigned)uses + 1));
}

Role *role_add(Production *p, RoleKind kind, Str name, Span span) {
    const char *identifier = identifier_for(&p->arena, name);
    if (kind == ROLE_UNLOCK) identifier = str_format(&p->arena, "unlocked_%s", identifier);
    if (kind != ROLE_ENDING) identifier = unique_identifier(p, &p->script->identifiers, identifier);
    if ((kind == ROLE_SCENE || kind == ROLE_ENDING) && !str_is(name, identifier))
        sources_add_term(p->diags->sources, str_from(identifier), name);
    return register_role(p, (Role){kind, name, span, identifier, .module = p->script->module});
}

static Str segment_from_end(const Production *p, const TypeExpr *type, uint32_t nth) {
    if (!type || type->kind != TYPE_EXPR_PATH || type->path.segments.count < nth)
        return str_from("");
    Symbol symbol = type->path.segments.items[type->path.segments.count - nth].name.symbol;
    return p->names->symbols.strings.items[symbol];
}

Str written_type(const Production *p, const TypeExpr *type) {
    return segment_from_end(p, type, 1);
}

Str written_qualifier(const Production *p, const TypeExpr *type) {
    return segment_from_end(p, type, 2);
}

static Holds holds_of(const Production *p, const TypeExpr *type) {
    Str name = written_type(p, type);
    return str_is(name, "bool")   ? HOLDS_FLAG
           : str_is(name, "Int")  ? HOLDS_NUMBER
           : str_is(name, "Text") ? HOLDS_WORDS
                                  : HOLDS_OTHER;
}

static void note_kagari_name(Production *p, Symbol symbol) {
    map_put(&p->kagari_names, hash_bytes(p->names->symbols.strings.items[symbol]), 1);
}

bool kagari_has_name(const Production *p, Str name) {
    return map_get(&p->kagari_names, hash_bytes(name)) != 0;
}

bool kagari_has_enum(const Production *p, const char *name) {
    LIST_EACH (each, p->enums) {
        if (each->is_declared && strcmp(each->identifier, name) == 0) return true;
    }
    return false;
}

static void add_enumeration(Production *p, const Def *def) {
    Enumeration added = {def_name(p->names, def), def->parent, def->is_pub,
                         .is_declared = !def->is_std};
    LIST_EACH (variant, def->variants) {
        const char *name = def_name(p->names, *variant);
        LIST_ADD(&p->arena, added.variants, (Variant){str_from(name), name, *variant});
    }
    LIST_PUSH(p->enums, added);
}

void add_kagari_roles(Production *p) {
    LIST_EACH (import, p->names->imports) {
        if (!import->scope->module->is_std) note_kagari_name(p, import->syntax->binding.symbol);
    }
    LIST_EACH (each, p->names->defs) {
        const Def *def = *each;
        if (!def->item || def->parent->kind != DEF_MODULE) continue;
        if (def->kind == DEF_ENUM && !def->has_fields) add_enumeration(p, def);
        if (def->is_std && !(def->attributes & ATTRIBUTE_COMMAND)) continue;
        if (!def->is_std && def->kind != DEF_MODULE) note_kagari_name(p, def->name.symbol);
        Role role = {.written = str_from(def_name(p->names, def)),
                     .span = def->name.span,
                     .identifier = def_name(p->names, def),
                     .module = def->parent,
                     .def = def,
                     .is_entry = def->attributes & ATTRIBUTE_ENTRY,
                     .holds = holds_of(p, def->item->type),
                     .is_declared = true,
                     .is_work = def->attributes & ATTRIBUTE_WORK};
        if (def->attributes & ATTRIBUTE_COMMAND)
            role.kind = ROLE_COMMAND;
        else if (def_function_kind(def) == KIND_SCENE)
            role.kind = ROLE_SCENE;
        else if (def->kind == DEF_STATIC && def->item->is_mut)
            role.kind = ROLE_VARIABLE;
        else if (def->kind == DEF_STATIC && str_is(written_type(p, def->item->type), "Meta"))
            role.kind = ROLE_UNLOCK;
        else
            continue;
        register_role(p, role);
    }
}

static bool is_within(const Def *inner, const Def *module) {
    while (inner && inner != module) inner = inner->parent;
    return inner != NULL;
}

/* Lower is nearer: this module, those around it, any other, and last the standard library. */
static uint32_t distance_to(const Production *p, const Role *role) {
    enum { ELSEWHERE = 1000 };
    uint32_t distance = 0;
    for (const Def *at = p->script->module; at; at = at->parent, distance++) {
        if (at == role->module) return distance;
    }
    return ELSEWHERE + role->module->is_std;
}

static Role *find_nearest(Production *p, RoleKind kind, Str name, Role **rival) {
    Role *best = NULL;
    uint32_t least = UINT32_MAX;
    for (Role *role = map_get_pointer(&p->roles_by_key, role_key(kind, name)); role;
         role = role->namesake) {
        if (role->is_work && role->module != p->script->module) continue;
        uint32_t cost = 2 * distance_to(p, role) + !str_equal(role->written, name);
        if (cost > least) continue;
        *rival = cost == least ? best : NULL;
        best = role;
        least = cost;
    }
    if (best && p->names->is_for_editor) LIST_ADD(&p->arena, p->mentions, (Mention){name, best});
    return best;
}

Role *role_find(Production *p, RoleKind kind, Str name) {
    Role *rival;
    return find_nearest(p, kind, name, &rival);
}

static void offer(Production *p, Folded name, Str candidate, Str *best) {
    if (!best->data && is_near_miss(name, fold_name(&p->arena, candidate), 0)) *best = candidate;
}

void report_unknown_role(Production *p, RoleKind kind, Str name) {
    static const char *const messages[] = {"there is no scene", "nothing sets or declares",
                                           "there is no command", "nothing unlocks"};
    static const char *const advice[] = {
        "a scene begins with a heading, such as `# Morning`",
        "a variable exists once `@set` or `@var` names it; words go in quotation marks",
        "to show this as it is, put `\\` before it", "`@unlock NAME` unlocks something"};
    Diagnostic *diag = REPORT_AT(p, E8507, name, "%s `%.*s`", messages[kind], STR_ARG(name));
    if (!diag || p->diags->list.count > SEARCHED_REPORTS) return;
    Folded folded = fold_name(&p->arena, name);
    NearMiss search = {0};
    LIST_EACH (role, p->roles) {
        if ((*role)->kind == kind) offer(p, folded, (*role)->written, &search.best);
    }
    for (LineKind each = LINE_IF; kind == ROLE_COMMAND && each < LINE_KIND_COUNT; each++)
        offer(p, folded, str_from(story_command_name(each)), &search.best);
    if (kind == ROLE_COMMAND && is_one_of(name, "endif fi"))
        diag_help(diag, "remove it: the lines under an `@if` end where their indentation does");
    else if (!diag_near_miss(diag, span_of(p, name), &search))
        diag_help(diag, "%s", advice[kind]);
}

Role *role_require(Production *p, RoleKind kind, Str name) {
    Role *rival = NULL;
    Role *role = find_nearest(p, kind, name, &rival);
    if (!role) report_unknown_role(p, kind, name);
    /* Kagari's own imports may tell them apart. */
    if (!rival || (role->def && rival->def)) return role;
    Diagnostic *diag = REPORT_AT(p, E8507, name, "`%.*s` could mean two things", STR_ARG(name));
    diag_note(diag, role->span, "this is one");
    diag_note(diag, rival->span, "this is the other; rename one of them");
    return role;
}

const char *path_to(Production *p, const Def *module, const char *identifier, bool is_pub) {
    const Def *here = p->script->module;
    if (module->is_std) {
        const char *path = def_path(p->names, module);
        return strcmp(path, "screenplay") == 0
                   ? str_format(&p->arena, "play::%s", identifier)
                   : str_format(&p->arena, "std::%s::%s", path, identifier);
    }
    if (module == here) return identifier;
    bool is_open = is_pub || is_within(here, module);
    for (const Def *at = module; at->parent; at = at->parent)
        is_open &= at->is_pub || is_within(here, at->parent);
    /* What is out of reach may be imported by the module around this one. */
    if (!is_open) return here->parent ? str_format(&p->arena, "super::%s", identifier) : identifier;
    return str_format(&p->arena, "crate::%s%s%s", module->parent ? def_path(p->names, module) : "",
                      module->parent ? "::" : "", identifier);
}

const char *role_path(Production *p, const Role *role) {
    const Def *here = p->script->module;
    Role *rival = NULL;
    if (role->def && here->parent && find_nearest(p, role->kind, role->written, &rival) && rival)
        return str_format(&p->arena, "super::%s", role->identifier);
    return path_to(p, role->module, role->identifier, !role->def || role->def->is_pub);
}
