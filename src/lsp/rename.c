/* Renaming. The edited game is analysed before the editor is given the edits, and the rename is
 * refused if any name in it would come to mean something else. */
#include "lsp/request.h"

typedef struct {
    Request *request;
    Use target;
    Str old_name, new_name;
    const Def *twin; /* Declared beside it by the same name, so one import can mean both. */
    json_t *changes;
    Analysis *trial;
} Renaming;

/* NULL, with a refusal, if the name at the position cannot be renamed. */
static const Use *renamable_use(Request *request) {
    const Use *use = request_use(request);
    if (!use) {
        request->refusal = "there is no name here";
        return NULL;
    }
    const Analysis *analysis = request->analysis;
    const Def *def = use->kind == USE_DEF ? use->def : NULL;
    Str name = sources_text(&analysis->sources, use->span);
    const Source *home = sources_find(&analysis->sources, use->target);
    bool is_alias = def && !use->role && !str_is(name, def_name(&analysis->names, def));
    if (str_is(name, "self") || str_is(name, "Self") || str_is(name, "crate") ||
        str_is(name, "super"))
        request->refusal = "a keyword cannot be renamed";
    else if (is_alias)
        return use;
    else if (!home || analysis_is_std(analysis, use->target))
        request->refusal = "this belongs to the standard library";
    else if (home->links.count || home->is_cell ||
             (use->role &&
              !str_equal(sources_text(&analysis->sources, use->target), use->role->written)))
        request->refusal = "this name is not declared in a source file";
    else if (def && def->kind == DEF_MODULE && !def->item->has_members)
        request->refusal = "a module in a file is named after that file";
    else if (def && def->attributes & ATTRIBUTE_COMMAND && analysis->names.production)
        request->refusal = "a staging command cannot be renamed, since it has several spellings";
    return request->refusal ? NULL : use;
}

json_t *handle_prepare_rename(Request *request) {
    const Use *use = renamable_use(request);
    return use ? range_of_span(&request->analysis->sources, use->span) : NULL;
}

static const Def *find_twin(Names *names, const Use *use) {
    const Def *def = use->kind == USE_DEF ? use->def : NULL;
    if (!def || !def->scope) return NULL;
    const Binding *type = scope_find(names, def->scope, NAMESPACE_TYPE, def->name.symbol);
    const Binding *value = scope_find(names, def->scope, NAMESPACE_VALUE, def->name.symbol);
    if (!type || !value || type->def->scope != value->def->scope) return NULL;
    return type->def == def ? value->def : value->def == def ? type->def : NULL;
}

static bool is_affected(const Renaming *r, const Use *use) {
    return uses_agree(use, &r->target) || (use->kind == USE_DEF && use->def == r->twin);
}

/* What the use is to say instead; its data is NULL if it stays. */
static Str replacement(Renaming *r, const Use *use, const Source *source) {
    Analysis *analysis = r->request->analysis;
    Arena *arena = &r->request->arena;
    Str written = sources_text(&analysis->sources, use->span);
    const Role *role = r->target.kind == USE_ROLE ? r->target.role : NULL;
    if (use->role && (is_screenplay(source->name) || source->is_cell))
        return role || str_equal(r->old_name, use->role->written) ? r->new_name : (Str){0};
    if (role) {
        const char *identifier = str_format(arena, role->kind == ROLE_UNLOCK ? "unlocked_%s" : "%s",
                                            identifier_for(arena, r->new_name));
        return str_is(written, role->identifier) ? str_from(identifier) : (Str){0};
    }
    /* What `use … as` calls by another name keeps that. */
    return str_equal(written, r->old_name) ? r->new_name : (Str){0};
}

/* `Point { x }` must become `Point { x: across }` or `Point { across: x }`. */
static Str spell_out(Renaming *r, const Use *use, Span *span, Str name) {
    const Analysis *analysis = r->request->analysis;
    bool is_shorthand = (use > analysis->uses.items && use[-1].span.start == span->start) ||
                        (use < &LIST_LAST(analysis->uses) && use[1].span.start == span->start);
    if (!is_shorthand || (use->kind == USE_DEF && r->twin)) return name;
    Span lead = {span->start - (uint32_t)strlen("mut "), span->start};
    bool is_mut = str_is(sources_text(&analysis->sources, lead), "mut ");
    if (is_mut) span->start = lead.start;
    bool is_field = use->kind == USE_FIELD;
    return str_from(str_format(&r->request->arena, "%.*s: %s%.*s",
                               STR_ARG(is_field ? name : r->old_name), is_mut ? "mut " : "",
                               STR_ARG(is_field ? r->old_name : name)));
}

static void edit_file(Renaming *r, const GameFile *file) {
    Request *request = r->request;
    Analysis *analysis = request->analysis;
    const Source *source = file->source;
    json_t *edits = json_array();
    Buffer text = {0};
    uint32_t copied = source->base;
    uint32_t end = source->base + (uint32_t)source->text.size;
    for (uint32_t i = uses_from(analysis, copied); i < analysis->uses.count; i++) {
        const Use *use = &analysis->uses.items[i];
        if (use->span.end > end) break;
        Str name = is_affected(r, use) ? replacement(r, use, source) : (Str){0};
        Span span = use->span;
        if (!name.data || span.start < copied) continue;
        name = spell_out(r, use, &span, name);
        json_array_append_new(edits, json_edit(range_of_span(&analysis->sources, span), name));
        buffer_add(&text, sources_text(&analysis->sources, (Span){copied, span.start}));
        buffer_add(&text, name);
        copied = span.end;
    }
    buffer_add(&text, sources_text(&analysis->sources, (Span){copied, end}));
    analysis_add_draft(r->trial, file->path, buffer_str(&text), 0);
    if (json_array_size(edits))
        json_object_set(r->changes, workspace_uri(request->workspace, &request->arena, file->path),
                        edits);
    json_decref(edits);
    buffer_free(&text);
}

/* Equal for two analyses if the same declarations have as many uses each, in the same order. */
static uint64_t hash_meanings(const Analysis *analysis) {
    Map first_uses = {0};
    uint64_t hash = 0;
    /* Fields apart, since spelling out a shorthand changes which of the two comes first. */
    for (int is_field = 0; is_field < 2; is_field++) {
        LIST_EACH (use, analysis->uses) {
            if ((use->kind == USE_FIELD) != is_field) continue;
            uint64_t key = map_pair(use->kind, use->target.start);
            if (!map_get(&first_uses, key)) map_put(&first_uses, key, first_uses.count + 1);
            hash = hash_mix(hash, map_get(&first_uses, key));
        }
    }
    map_free(&first_uses);
    return hash;
}

static uint32_t count_errors(const Analysis *analysis) {
    uint32_t count = 0;
    LIST_EACH (diag, analysis->diags.list) count += diag_is_error((*diag)->code);
    return count;
}

/* What does not parse has no names in it, so some uses could be missed. */
static const char *find_obstacle(Renaming *r) {
    Analysis *analysis = r->request->analysis;
    Arena *arena = &r->request->arena;
    LIST_EACH (diag, analysis->diags.list) {
        const Source *source = sources_find(&analysis->sources, (*diag)->span);
        if ((*diag)->code == E0001 && source &&
            strstr(source->text.data, str_copy(arena, r->old_name)))
            return str_format(arena, "mend the syntax error in `%s` first", source->name);
    }
    LIST_EACH (use, analysis->uses) {
        const Source *source =
            is_affected(r, use) ? sources_find(&analysis->sources, use->span) : NULL;
        if (source && source->is_cell)
            return str_format(arena, "row %u of `%s` names it, and an editor cannot change a sheet",
                              source->first_line, source->name);
    }
    bool is_name = r->target.kind == USE_ROLE
                       ? name_key(r->new_name) && !memchr(r->new_name.data, '\n', r->new_name.size)
                       : str_is(r->new_name, identifier_for(arena, r->new_name));
    return is_name ? NULL : str_format(arena, "`%.*s` cannot be a name", STR_ARG(r->new_name));
}

static bool is_harmless(const Renaming *r) {
    const Analysis *analysis = r->request->analysis;
    bool is_read_whole = false;
    LIST_EACH (use, r->trial->uses)
        is_read_whole |= str_equal(sources_text(&r->trial->sources, use->span), r->new_name);
    return is_read_whole && count_errors(r->trial) <= count_errors(analysis) &&
           hash_meanings(r->trial) == hash_meanings(analysis);
}

json_t *handle_rename(Request *request) {
    const Use *use = renamable_use(request);
    const char *new_name = json_string_value(json_object_get(request->params, "newName"));
    if (!use) return NULL;
    Analysis *analysis = request->analysis;
    Renaming r = {request, *use,
                  use->role && use->def ? use->role->written
                                        : sources_text(&analysis->sources, use->span),
                  .new_name = trim(str_from(new_name ? new_name : ""))};
    analysis_complete(analysis);
    request->refusal = find_obstacle(&r);
    if (request->refusal) return NULL;
    r.twin = find_twin(&analysis->names, &r.target);
    r.changes = json_object();
    r.trial = NEW(Analysis);
    r.trial->root = analysis->root;
    LIST_EACH (file, analysis->files) edit_file(&r, file);
    analysis_run(r.trial);
    analysis_complete(r.trial);
    if (!is_harmless(&r))
        request->refusal = str_format(
            &request->arena, "`%s` would clash with another name, or not be read as one", new_name);
    analysis_destroy(r.trial);
    json_t *edit = request->refusal ? NULL : json_pack("{sO}", "changes", r.changes);
    json_decref(r.changes);
    return edit;
}
