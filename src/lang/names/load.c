/* Finds and parses each module's file, and declares the items in it. */
#include "base/folder.h"
#include "lang/screenplay/screenplay.h"

/* Where items are being declared. */
typedef struct Home {
    Def *parent;
    Scope *scope;
    const char *directory; /* Holds the files of child modules; NULL within a block. */
    uint32_t depth;
} Home;

enum { MODULE_DEPTH_LIMIT = 64 };

static void declare_items(Names *names, Home home, ItemList items);

/* How a file's name must be spelt. Other letter cases and accents cost a listing of its folder. */
typedef enum { SPELT_EXACTLY, SPELT_ANYHOW } Spelling;

static const char *find_file(Names *names, bool is_std, const char *file, Spelling spelling) {
    if (is_std) return embedded_find(names->std_files, file) ? file : NULL;
    const char *folder = names->project->folder;
    if (spelling == SPELT_ANYHOW) return folder_find(&names->arena, folder, file);
    return file_kind(path_join(&names->arena, folder, file)) != FILE_MISSING ? file : NULL;
}

Source *names_read_file(Names *names, const char *file, Span named_at) {
    Arena *arena = &names->arena;
    const char *real = file_real_path(arena, path_join(arena, names->project->folder, file));
    uint64_t key = hash_bytes(str_from(real ? real : file));
    const Span *earlier = map_get_pointer(&names->loaded_files, key);
    if (earlier) {
        Diagnostic *diag = diag_report(names->diags, E1004, named_at,
                                       "`%s` is already loaded as another module", file);
        if (earlier->start) diag_note(diag, *earlier, "it is first loaded here");
        diag_help(diag, "declare a module once, and reach it from elsewhere with `use`");
        return NULL;
    }
    map_put_pointer(&names->loaded_files, key, arena_copy(arena, &named_at, sizeof named_at));
    return project_read(names->project, file, E1002, named_at, names->diags);
}

/* `source` is NULL if it could not be had. */
static void declare_source(Names *names, Home home, const Source *source) {
    uint32_t errors = names->diags->error_count;
    if (source) extend_waivers(names, home.parent, source);
    ItemList items =
        source ? parse_file(source, &names->symbols, names->diags, &names->arena) : (ItemList){0};
    /* An item may have been lost if the file did not parse to its end. */
    home.scope->is_incomplete |=
        !source || (names->diags->error_count != errors &&
                    (!items.count || LIST_LAST(items)->kind == ITEM_ERROR));
    if (source && !home.parent->name.span.start)
        home.parent->name.span = (Span){source->base, source->base};
    declare_items(names, home, items);
}

/* A screenplay or a sheet waits until every Kagari item is declared. */
static void load_file(Names *names, Home home, const char *file, Span named_at) {
    bool is_sheet = path_has_extension(file, ".xlsx") || path_has_extension(file, ".csv");
    Source *source = NULL;
    if (home.parent->is_std)
        source = sources_add(names->diags->sources, path_join(&names->arena, "std", file),
                             embedded_find(names->std_files, file)->contents);
    else if (!is_sheet)
        source = names_read_file(names, file, named_at);
    if (!is_sheet && !(source && path_has_extension(file, ".play"))) {
        declare_source(names, home, source);
        return;
    }
    if (!names->production) names->production = production_create(names);
    LIST_ADD(&names->arena, names->awaiting_expansion, home);
    if (is_sheet) {
        production_add_events(names->production, home.parent, file);
        return;
    }
    const Source *modules = production_add_screenplay(names->production, home.parent, source);
    if (modules) declare_source(names, home, modules);
}

static void expand_modules(Names *names) {
    if (!names->production) return;
    production_prepare(names->production);
    LIST_EACH (home, names->awaiting_expansion)
        declare_source(names, *home, production_expand(names->production, home->parent));
}

static const char *find_module_file(Names *names, const Def *module, const char *stem,
                                    Spelling spelling) {
    static const char *const endings[] = {".kis",  ".kix",      "/mod.kis", "/mod.kix",
                                          ".play", "/mod.play", ".xlsx",    ".csv"};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *file = find_file(names, module->is_std,
                                     str_format(&names->arena, "%s%s", stem, endings[i]), spelling);
        if (!file) continue;
        /* A sheet beside a source of its name is that module's data. */
        bool is_data = path_has_extension(file, ".xlsx") || path_has_extension(file, ".csv");
        if (is_data && found && !path_has_extension(found, ".xlsx")) continue;
        if (found) {
            diag_help(diag_report(names->diags, E1003, module->name.span,
                                  "the module `%s` could be `%s` or `%s`", def_name(names, module),
                                  found, file),
                      "delete or rename one of them");
            return NULL;
        }
        found = file;
    }
    if (!found && spelling == SPELT_EXACTLY)
        return find_module_file(names, module, stem, SPELT_ANYHOW);
    if (!found) {
        if (strcmp(def_name(names, module), "events") == 0) names->missing_events = stem;
        diag_help(diag_report(names->diags, E1002, module->name.span,
                              "there is no file for the module `%s`", def_name(names, module)),
                  "create `%s.kix`, `%s.kis` if it needs no forms, or the screenplay `%s.play`; "
                  "`butai events` writes an event sheet",
                  stem, stem, stem);
    }
    return found;
}

static void declare_module(Names *names, Home outer, Def *module) {
    module->members = scope_create(names, module, NULL);
    Home home = {module, module->members, NULL, outer.depth + 1};
    if (outer.directory)
        home.directory = path_join(&names->arena, outer.directory, def_name(names, module));
    const char *file = NULL;
    if (home.depth > MODULE_DEPTH_LIMIT) {
        diag_report(names->diags, E0001, module->name.span, "modules nest more than %d deep",
                    MODULE_DEPTH_LIMIT);
    } else if (module->item->has_members) {
        declare_items(names, home, module->item->members);
        return;
    } else if (!home.directory) {
        diag_help(diag_report(names->diags, E1005, module->name.span,
                              "a module in a file cannot be declared inside a block"),
                  "move it out of the function");
    } else {
        file = find_module_file(names, module, home.directory, SPELT_EXACTLY);
    }
    if (file)
        load_file(names, home, file, module->name.span);
    else
        module->members->is_incomplete = true;
}

static void report_repeat(Names *names, Name name, Name first, const char *role) {
    diag_note(diag_report(names->diags, E1014, name.span, "the %s `%s` is declared twice", role,
                          symbol_text(&names->symbols, name.symbol)),
              first.span, "first declared here");
}

static void declare_variant(Names *names, Def *owner, const VariantDecl *syntax) {
    Def *variant = owner;
    if (owner->kind == DEF_ENUM) {
        variant = def_create(names, DEF_VARIANT, syntax->name, owner->scope);
        variant->parent = owner;
        variant->is_pub = true;
        variant->index = owner->variants.count;
        /* In both namespaces, so that misusing a variant gets a better report than "not found". */
        Binding binding = {
            .def = variant, .name = syntax->name.symbol, .span = syntax->name.span, .is_pub = true};
        scope_bind(names, owner->members, NAMESPACE_TYPE, binding);
        scope_bind(names, owner->members, NAMESPACE_VALUE, binding);
    }
    variant->variant = syntax;
    owner->has_fields |= syntax->fields.count > 0;
    LIST_ADD(&names->arena, owner->variants, variant);
    Map seen = {0};
    LIST_EACH (field, syntax->fields) {
        const FieldDecl *first = map_get_pointer(&seen, field->name.symbol);
        if (first)
            report_repeat(names, field->name, first->name, "field");
        else
            map_put_pointer(&seen, field->name.symbol, field);
    }
    map_free(&seen);
}

static void add_generic(Names *names, Def *def, Name name, const GenericExpr *syntax) {
    if (def->generics.count == GENERIC_LIMIT) {
        diag_report(names->diags, E2005, def->name.span,
                    "an item can have at most %d generic parameters", GENERIC_LIMIT);
        return;
    }
    LIST_EACH (earlier, def->generics) {
        if ((*earlier)->name.symbol == name.symbol)
            report_repeat(names, name, (*earlier)->name, "generic parameter");
    }
    Generic *generic = ARENA_NEW(&names->arena, Generic);
    *generic = (Generic){.name = name, .index = def->generics.count, .syntax = syntax};
    LIST_ADD(&names->arena, def->generics, generic);
}

static void bind_item(Names *names, Scope *scope, Def *def) {
    if (def->name.symbol == SYM_UNDERSCORE || !def->name.symbol || def->kind == DEF_IMPL) return;
    Binding binding = {
        .def = def, .name = def->name.symbol, .span = def->name.span, .is_pub = def->is_pub};
    bool is_value = def->kind >= DEF_FUNCTION;
    bool is_constructor = def->kind == DEF_STRUCT && def->item->variants.items &&
                          def->item->variants.items->style != FIELDS_NAMED &&
                          !(def->attributes & (ATTRIBUTE_BUILTIN | ATTRIBUTE_OPAQUE));
    if (!is_value) scope_bind(names, scope, NAMESPACE_TYPE, binding);
    if (is_value || is_constructor || def->kind == DEF_ERROR)
        scope_bind(names, scope, NAMESPACE_VALUE, binding);
}

static Scope *open_block(Names *names, const Block *block, Scope *item_scope) {
    while (block && !block->items.count) block = block->outer;
    if (!block) return item_scope;
    Scope *scope = map_get_pointer(&names->block_scopes, (uintptr_t)block);
    if (scope) return scope;
    scope = scope_create(names, item_scope->module, open_block(names, block->outer, item_scope));
    map_put_pointer(&names->block_scopes, (uintptr_t)block, scope);
    return scope;
}

/* A game's trait, or its impl of one. The members only keep their names, so that uses stay quiet.
 */
static bool is_refused(const Def *def) {
    return def->kind == DEF_IMPL ? def->item->trait != NULL
                                 : def->kind == DEF_TRAIT && !def->is_std;
}

static void declare_item(Names *names, Home home, const Item *item) {
    static const DefKind kinds[] = {DEF_ERROR,  DEF_FUNCTION, DEF_CONST, DEF_STATIC,
                                    DEF_STRUCT, DEF_ENUM,     DEF_ALIAS, DEF_TRAIT,
                                    DEF_IMPL,   DEF_MODULE,   DEF_ERROR};
    Name name = item->name;
    if (item->kind == ITEM_IMPL) {
        name = (Name){item->type->kind == TYPE_EXPR_PATH
                          ? LIST_LAST(item->type->path.segments).name.symbol
                          : SYM_IMPL,
                      item->type->span};
    }
    Def *def = def_create(names, kinds[item->kind], name, home.scope);
    def->item = item;
    def->parent = home.parent;
    names->has_lost_impl |= item->intended == ITEM_IMPL;
    home.scope->is_incomplete |= item->intended == ITEM_USE;
    if (is_refused(home.parent)) {
        def->kind = DEF_ERROR;
        def->is_pub = true;
        if (home.parent->members) bind_item(names, home.parent->members, def);
        return;
    }
    def->is_pub = item->is_pub || home.parent->kind == DEF_TRAIT;
    def_apply_attributes(names, def);
    for (uint32_t i = 0; i < def_inherited_generics(def); i++)
        LIST_ADD(&names->arena, def->generics, home.parent->generics.items[i]);
    if (def->kind == DEF_TRAIT) add_generic(names, def, (Name){SYM_SELF_TYPE, name.span}, NULL);
    LIST_EACH (generic, item->generics) add_generic(names, def, generic->name, generic);
    /* An impl's members are found through their type, which the next stage works out. */
    if (home.parent->kind != DEF_IMPL)
        bind_item(names, home.parent->kind == DEF_TRAIT ? home.parent->members : home.scope, def);

    if (def->kind == DEF_ENUM || def->kind == DEF_TRAIT)
        def->members = scope_create(names, home.scope->module, NULL);
    LIST_EACH (variant, item->variants) declare_variant(names, def, variant);
    LIST_EACH (import, item->imports)
        LIST_PUSH(names->imports,
                  (PendingImport){.syntax = import, .scope = home.scope, .is_pub = item->is_pub});
    if (def->kind == DEF_MODULE) declare_module(names, home, def);
    if (def->kind == DEF_IMPL || def->kind == DEF_TRAIT)
        declare_items(names, (Home){def, home.scope, NULL, home.depth}, item->members);
    /* In any other item a block is part of a type, where it cannot hold items. */
    if (!item->body) return;
    LIST_EACH (block, item->item_blocks) {
        ItemList items = (*block)->items;
        declare_items(names, (Home){def, open_block(names, *block, home.scope), NULL, home.depth},
                      items);
    }
}

static void declare_items(Names *names, Home home, ItemList items) {
    LIST_EACH (item, items) declare_item(names, home, *item);
}

static Def *load_crate(Names *names, Symbol name, const char *file, Span named_at) {
    Def *root = def_create(names, DEF_MODULE, (Name){.symbol = name}, NULL);
    root->is_std = name == SYM_STD;
    root->is_pub = true;
    root->members = scope_create(names, root, NULL);
    load_file(names, (Home){root, root->members, path_parent(&names->arena, file), 0}, file,
              named_at);
    return root;
}

static void declare_primitive(Names *names, const char *spelling, uint32_t index) {
    Def *def =
        def_create(names, DEF_PRIMITIVE,
                   (Name){.symbol = interner_add(&names->symbols, str_from(spelling))}, NULL);
    def->index = index;
    scope_bind(names, names->primitives, NAMESPACE_TYPE,
               (Binding){.def = def, .name = def->name.symbol, .is_pub = true});
}

static bool find_known_items(Names *names) {
#define KNOWN_PATH(name, path) path,
    static const char *const paths[] = {"", KNOWN_ITEMS(KNOWN_PATH)};
    Map wanted = {0};
    for (int known = 1; known < KNOWN_COUNT; known++)
        map_put(&wanted, hash_bytes(str_from(paths[known])), known);
    LIST_EACH (each, names->defs) {
        Def *def = *each;
        if (!def->is_std || def->kind == DEF_IMPL || def->kind == DEF_ERROR) continue;
        def->known = (Known)map_get(&wanted, hash_bytes(str_from(def_path(names, def))));
        if (def->known) names->known[def->known] = def;
    }
    map_free(&wanted);
    for (int known = 1; known < KNOWN_COUNT; known++) {
        if (names->known[known]) continue;
        diag_report(names->diags, E1026, names->std->name.span,
                    "the standard library lacks `std::%s`", paths[known]);
        return false;
    }
    return true;
}

bool names_load(Names *names) {
    symbols_init(&names->symbols);
    names->error = def_create(names, DEF_ERROR, (Name){0}, NULL);
    names->std = load_crate(names, SYM_STD, "lib.kis", (Span){0});
    if (!find_known_items(names)) return false;
    names->primitives = scope_create(names, names->std, NULL);
    for (uint32_t rep = 0; rep <= REP_INT; rep++)
        declare_primitive(names, INTEGER_TYPES[rep].name, rep);
    declare_primitive(names, "bool", REP_COUNT);
    scope_bind(names, names->primitives, NAMESPACE_TYPE,
               (Binding){.def = names->std, .name = SYM_STD, .is_pub = true});

    const Project *project = names->project;
    if (!path_has_extension(project->entry, ".kis") &&
        !path_has_extension(project->entry, ".kix") &&
        !path_has_extension(project->entry, ".play")) {
        const Source *file = sources_add(names->diags->sources, project->entry, str_from(""));
        diag_help(diag_report(names->diags, E1001, (Span){file->base, file->base},
                              "`%s` is not a Kagari source file", project->entry),
                  "its name must end in `.kix`, in `.kis` if it needs no forms, or in `.play`");
        return false;
    }
    names->root = load_crate(names, SYM_CRATE, project->entry, project->entry_span);
    expand_modules(names);
    resolve_imports(names);
    return true;
}

void names_destroy(Names *names) {
    production_destroy(names->production);
    LIST_EACH (scope, names->scopes) {
        map_free(&(*scope)->bindings);
        map_free(&(*scope)->through_globs);
        map_free(&(*scope)->awaited);
    }
    LIST_FREE(names->scopes);
    LIST_FREE(names->defs);
    LIST_FREE(names->imports);
    map_free(&names->block_scopes);
    map_free(&names->loaded_files);
    interner_free(&names->symbols);
    arena_destroy(&names->arena);
}
