#include "lang/docs/reference.h"

#include "lang/compile.h"
#include "lang/docs/declaration.h"

typedef struct {
    Names names;
    Buffer page;
} Writer;

static bool is_public_module(const Def *def) {
    return def->is_std && def->kind == DEF_MODULE &&
           (!def->parent || (def->is_pub && is_public_module(def->parent)));
}

static const char *module_path(Names *names, const Def *module) {
    return module->parent ? str_format(&names->arena, "std::%s", def_path(names, module)) : "std";
}

static const char *page_name(Names *names, const Def *module) {
    if (!module->parent) return "std.md";
    const char *outer = page_name(names, module->parent);
    return str_format(&names->arena, "%.*s%s.md", (int)(strlen(outer) - strlen("md")), outer,
                      def_name(names, module));
}

static const char *signature_of(Writer *w, const Def *def) {
    Buffer text = {0};
    add_signature(&w->names, def, &text);
    const char *signature = buffer_finish(&text, &w->names.arena);
    return signature + (str_starts_with(str_from(signature), "pub ") ? strlen("pub ") : 0);
}

static const char *docs_of(Writer *w, const Def *def) {
    Buffer text = {0};
    add_docs(&w->names, def, &text);
    return buffer_finish(&text, &w->names.arena);
}

/* As an item of a list. */
static void write_member(Writer *w, const char *signature, const char *docs) {
    buffer_format(&w->page, "- `%s`%s", signature, *docs ? ": " : "");
    for (; *docs; docs++) buffer_add_char(&w->page, *docs == '\n' ? ' ' : *docs);
    buffer_add_char(&w->page, '\n');
}

static void write_fields(Writer *w, const Def *def) {
    const Sources *sources = w->names.diags->sources;
    if (def->variant->style != FIELDS_NAMED || def->attributes & ATTRIBUTE_OPAQUE) return;
    LIST_EACH (field, def->variant->fields) {
        Buffer text = {0};
        Buffer docs = {0};
        add_flattened(sources, span_join(field->name.span, field->type->span), &text);
        add_doc_comment(sources, field->name.span, &docs);
        write_member(w, buffer_finish(&text, &w->names.arena),
                     buffer_finish(&docs, &w->names.arena));
    }
}

static bool is_member_of(Names *names, const Def *member, const Def *type) {
    const Def *parent = member->parent;
    if (!parent || !member->is_pub || parent == type) return parent == type;
    if (parent->kind != DEF_IMPL || parent->name.symbol != type->name.symbol) return false;
    const Binding *subject = scope_lookup(names, parent->scope, NAMESPACE_TYPE, type->name.symbol);
    return subject && subject->def == type;
}

static void write_item(Writer *w, const Def *def) {
    const char *signature = signature_of(w, def);
    bool hides_fields = def->attributes & ATTRIBUTE_OPAQUE;
    const char *docs = docs_of(w, def);
    buffer_format(&w->page, "\n### %s\n\n`%.*s`\n", def_name(&w->names, def),
                  (int)(hides_fields ? strcspn(signature, "(") : strlen(signature)), signature);
    if (*docs) buffer_format(&w->page, "\n%s\n", docs);
    if (def->kind >= DEF_FUNCTION) return;
    size_t before = w->page.size;
    buffer_add_char(&w->page, '\n');
    if (def->kind == DEF_STRUCT) write_fields(w, def);
    LIST_EACH (member, w->names.defs) {
        if (is_member_of(&w->names, *member, def))
            write_member(w, signature_of(w, *member), docs_of(w, *member));
    }
    if (w->page.size == before + 1) buffer_truncate(&w->page, before);
}

static const Def *home_of(const Def *def) {
    return def->kind == DEF_VARIANT ? def->parent->parent : def->parent;
}

/* What a private module declares is described wherever it is made public. */
static bool is_described_in(const Def *def, const Def *module) {
    if (def->kind == DEF_MODULE || def->kind == DEF_VARIANT) return false;
    return def->parent == module ||
           (!is_public_module(def->parent) && module->known != KNOWN_PRELUDE);
}

typedef LIST(const Def *) DefList;

static void gather(Writer *w, const Scope *scope, Map *seen, DefList *defs) {
    if (map_get(seen, (uintptr_t)scope)) return;
    map_put(seen, (uintptr_t)scope, 1);
    LIST_EACH (binding, scope->listed) {
        const Def *def = (*binding)->def;
        if (!(*binding)->is_pub || map_get(seen, (uintptr_t)def)) continue;
        map_put(seen, (uintptr_t)def, 1);
        LIST_ADD(&w->names.arena, *defs, def);
    }
    LIST_EACH (glob, scope->globs) {
        if (glob->is_pub) gather(w, glob->source, seen, defs);
    }
}

static void write_link(Writer *w, const Def *def) {
    const Def *home = def->kind == DEF_MODULE ? def : home_of(def);
    while (!is_public_module(home)) home = home->parent;
    buffer_format(&w->page, "- [`%s`](%s)\n", def_name(&w->names, def), page_name(&w->names, home));
}

static void write_module(Writer *w, const Def *module) {
    static const char *const headings[] = {"Modules", "Types", "Constants", "Functions",
                                           "From other modules"};
    buffer_format(&w->page, "%s# `%s`\n\n%s\n", REFERENCE_NOTICE, module_path(&w->names, module),
                  docs_of(w, module));
    Map seen = {0};
    DefList defs = {0};
    gather(w, module->members, &seen, &defs);
    map_free(&seen);
    for (size_t section = 0; section < COUNT_OF(headings); section++) {
        bool is_first = true;
        LIST_EACH (each, defs) {
            const Def *def = *each;
            bool is_described = is_described_in(def, module);
            size_t own = def->kind == DEF_MODULE     ? 0
                         : !is_described             ? 4
                         : def->kind == DEF_FUNCTION ? 3
                         : def->kind > DEF_FUNCTION  ? 2
                                                     : 1;
            if (own != section) continue;
            if (is_first)
                buffer_format(&w->page, "\n## %s\n%s", headings[section], is_described ? "" : "\n");
            is_first = false;
            (is_described ? write_item : write_link)(w, def);
        }
    }
}

static EmbeddedFile finish_page(Arena *arena, const char *name, Buffer *page) {
    size_t size = page->size;
    return (EmbeddedFile){str_copy(arena, str_from(name)), {buffer_finish(page, arena), size}};
}

PageList reference_pages(Arena *arena) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Draft empty = {"/main.kis", {"", 0}};
    Project project = {.folder = "/", .entry = "main.kis", .drafts = {&empty, 1, 1}};
    Writer w = {.names = {.project = &project, .std_files = STD_FILES, .diags = &diags}};
    Buffer index = {0};
    PageList pages = {0};
    names_load(&w.names);
    buffer_format(&index, "%s# The standard library's reference\n\n", REFERENCE_NOTICE);
    LIST_EACH (def, w.names.defs) {
        if (!is_public_module(*def)) continue;
        const char *name = page_name(&w.names, *def);
        const char *docs = docs_of(&w, *def);
        buffer_format(&index, "- [`%s`](%s): ", module_path(&w.names, *def), name);
        for (; *docs && !str_starts_with(str_from(docs), "\n\n"); docs++)
            buffer_add_char(&index, *docs == '\n' ? ' ' : *docs);
        buffer_add_char(&index, '\n');
        write_module(&w, *def);
        LIST_ADD(arena, pages, finish_page(arena, name, &w.page));
    }
    LIST_ADD(arena, pages, finish_page(arena, "README.md", &index));
    names_destroy(&w.names);
    diag_destroy(&diags);
    sources_destroy(&sources);
    return pages;
}
