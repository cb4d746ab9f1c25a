/* Completion, and what can follow in Kagari. */
#include "lsp/completion.h"

#include "base/folder.h"
#include "lang/docs/declaration.h"
#include "lsp/probe.h"

/* With more, the editor asks again as the word grows. */
enum { COMPLETION_LIMIT = 200 };

void complete_with(Completion *completion, Candidate candidate) {
    uint64_t key = hash_bytes(candidate.label);
    if (!candidate.label.size || map_get(&completion->labels, key) ||
        !name_matches(candidate.label, completion->typed))
        return;
    map_put(&completion->labels, key, 1);
    LIST_PUSH(completion->candidates, candidate);
}

void complete_with_words(Completion *completion, const char *words, Sort sort) {
    Str rest = str_from(words);
    for (Str word; (word = take_word(&rest)).data;)
        complete_with(completion, (Candidate){word, .sort = sort});
}

static Str spelling(const Completion *c, Symbol symbol) {
    return c->request->analysis->names.symbols.strings.items[symbol];
}

static void offer_def(Completion *c, Symbol name, const Def *def) {
    if (def && def->kind != DEF_ERROR)
        complete_with(c, (Candidate){spelling(c, name), sort_of_def(def), .def = def});
}

/* What `scope` and its globs name, as seen from `from`: by itself or, with `parent`, through that.
 */
static void offer_scope(Completion *c, const Scope *scope, Scope *from, const Def *parent,
                        Map *seen) {
    Names *names = &c->request->analysis->names;
    if (map_get(seen, (uintptr_t)scope)) return;
    map_put(seen, (uintptr_t)scope, 1);
    LIST_EACH (binding, scope->listed) {
        Name name = {.symbol = (*binding)->name};
        for (Lookup lookup = {from, .quiet = true}; lookup.space < NAMESPACE_COUNT; lookup.space++)
            offer_def(c, name.symbol,
                      parent ? resolve_member(names, lookup, names->defs.items[parent->id], name)
                             : resolve_head(names, lookup, name));
    }
    LIST_EACH (glob, scope->globs) offer_scope(c, glob->source, from, parent, seen);
}

static void offer_associated_item(Completion *c, const Sighting *at, const Def *def,
                                  bool needs_self) {
    if (find_associated(&c->request->analysis->types, at->subject, def->name.symbol) == def &&
        (def->is_pub || scope_is_within(at->scope, def->scope->module)) &&
        (!needs_self || def->item->receiver))
        offer_def(c, def->name.symbol, def);
}

static void offer_associated_items(Completion *c, const Sighting *at, bool needs_self) {
    Analysis *analysis = c->request->analysis;
    LIST_EACH (def, analysis->types.associated_defs) offer_associated_item(c, at, *def, needs_self);
    LIST_EACH (binding, analysis->names.known[KNOWN_INTEGER]->members->listed)
        offer_associated_item(c, at, (*binding)->def, needs_self);
}

static void offer_fields(Completion *c, const Def *owner) {
    for (uint32_t i = 0; owner && i < owner->variant->fields.count; i++)
        complete_with(c, (Candidate){spelling(c, owner->variant->fields.items[i].name.symbol),
                                     SORT_FIELD, .type = owner->fields ? owner->fields[i] : NULL});
}

/* Directly within `s!(` or `choice!{`, where an attribute or a trigger can begin. */
static void offer_step_attributes(Completion *c, const Surroundings *around, const Token *last) {
    uint32_t open = around->open.count ? LIST_LAST(around->open) : 0;
    if (open < 2 || !around->tokens.items) return;
    const Token *bracket = around->tokens.items + open;
    if (bracket[-1].kind != '!' || (last != bracket && last->kind != ',')) return;
    Str form = token_spelling(c->request, bracket - 2);
    if (str_is(form, "s")) complete_with_words(c, "who voice render history", SORT_FIELD);
    if (is_one_of(form, "choice explore"))
        complete_with_words(c, "id render who voice text", SORT_FIELD);
    if (str_is(form, "explore")) complete_with_words(c, "talk examine enter", SORT_FORM);
}

static void offer_everything(Completion *c, const Sighting *at, Map *seen) {
    Names *names = &c->request->analysis->names;
    LIST_EACH (local, at->locals)
        complete_with(
            c, (Candidate){spelling(c, local->name.symbol), SORT_VARIABLE, .type = local->type});
    for (uint32_t i = 0; at->owner && i < at->owner->generics.count; i++)
        complete_with(c, (Candidate){spelling(c, at->owner->generics.items[i]->name.symbol),
                                     .sort = SORT_GENERIC});
    for (Symbol word = SYM_FN; word < SYM_UNDERSCORE; word++)
        complete_with(c, (Candidate){spelling(c, word), .sort = SORT_KEYWORD});
    complete_with_words(c, "pushdown", SORT_KEYWORD);
    if (path_has_extension(c->request->document->path, ".kix"))
        complete_with_words(
            c,
            "s! t! choice! explore! column! row! layer! text! image! button! toggle! "
            "select! slider! game_screen!",
            SORT_FORM);
    for (const Scope *scope = at->scope; scope; scope = scope->outer)
        offer_scope(c, scope, at->scope, NULL, seen);
    offer_scope(c, names->known[KNOWN_PRELUDE]->members, at->scope, NULL, seen);
    offer_scope(c, names->primitives, at->scope, NULL, seen);
}

static void offer_assets(Completion *c, const Surroundings *around) {
    Request *request = c->request;
    const Token *string = &LIST_LAST(around->tokens);
    if (around->tokens.count < 3 || string[-1].kind != '(' ||
        !is_one_of(token_spelling(request, string - 2), "asset data"))
        return;
    c->typed = (Str){request->text.data + string->span.start + 1,
                     string->span.end - string->span.start - 1};
    const Project *project = &request->analysis->project;
    Arena *arena = &request->arena;
    NameList files = folder_files(arena, path_join(arena, project->folder, project->assets), "");
    LIST_EACH (file, files) complete_with(c, (Candidate){str_from(*file), .sort = SORT_STRING});
}

static bool declares_next(const Token *token) {
    Symbol word = token->symbol;
    return word == SYM_LET || word == SYM_FN || word == SYM_FOR || word == SYM_MOD ||
           (word >= SYM_STATIC && word <= SYM_TYPE);
}

static void complete_kagari(Completion *c) {
    Request *request = c->request;
    Surroundings around = surroundings_of(request);
    if (around.is_in_string) offer_assets(c, &around);
    if (around.is_in_string || around.is_in_comment) return;
    uint32_t count = around.tokens.items ? around.tokens.count : 0;
    const Token *word = count ? &LIST_LAST(around.tokens) : NULL;
    if (word && word->span.end == request->offset && word->kind <= TOKEN_STRING) {
        if (word->kind != TOKEN_NAME && word->kind != TOKEN_KEYWORD) return;
        c->typed = token_spelling(request, word);
        count--;
    }
    const Token *last = count ? &around.tokens.items[count - 1] : &(Token){0};
    uint8_t earlier = count > 1 ? last[-1].kind : TOKEN_END;
    bool is_member = last->kind == '.' && earlier != '.';
    bool is_within = last->kind == ':' && earlier == ':';
    if (last->kind == '[' && earlier == '#') {
        for (size_t i = 0; attribute_offered(i); i++)
            complete_with_words(c, attribute_offered(i), SORT_KEYWORD);
        return;
    }
    /* A lone `:` or a `/` has only just been typed, and nobody asked. */
    if (declares_next(last) || (last->span.end == request->offset && !is_within &&
                                (last->kind == ':' || last->kind == '/')))
        return;
    /* With this it is a name, even if nothing or a keyword is typed so far. */
    Sighting at = probe(request, &around, request->offset - c->typed.size, "_typed");
    Map seen = {0};
    if (!is_within) offer_fields(c, at.fields);
    if (at.subject && (is_member || is_within)) offer_associated_items(c, &at, is_member);
    const Def *parent = at.subject && at.subject->kind == TYPE_NAMED ? at.subject->def : at.parent;
    if (!is_member && parent && parent->members && !at.fields)
        offer_scope(c, parent->members, at.scope, parent, &seen);
    if (!is_member && !is_within && !at.fields && !at.parent) {
        offer_step_attributes(c, &around, last);
        offer_everything(c, &at, &seen);
    }
    map_free(&seen);
}

static json_t *item_of(Completion *c, const Candidate *candidate, json_t *range) {
    Analysis *analysis = c->request->analysis;
    Buffer detail = {0};
    Buffer docs = {0};
    const Role *role = candidate->role;
    const Def *def = role ? role->def : candidate->def;
    if (role && role->kind == ROLE_COMMAND)
        describe_usage(analysis->names.production, role, &detail);
    else if (def)
        add_signature(&analysis->names, def, &detail);
    if (def) add_docs(&analysis->names, def, &docs);
    if (candidate->type && !(candidate->type->flags & (TYPE_HAS_VARIABLE | TYPE_HAS_ERROR)))
        buffer_add(&detail, str_from(type_name(&analysis->types, candidate->type)));
    json_t *item = json_pack("{so si so so* so*}", "label", json_text(candidate->label), "kind",
                             SORT_KINDS[candidate->sort].completion, "textEdit",
                             json_edit(json_incref(range), candidate->label), "detail",
                             detail.size ? json_text(buffer_str(&detail)) : NULL, "documentation",
                             docs.size ? json_markdown(&docs) : NULL);
    buffer_free(&detail);
    buffer_free(&docs);
    return item;
}

json_t *handle_completion(Request *request) {
    if (!request->analysis) return NULL;
    Completion c = {request, .typed = {request->text.data + request->offset, 0}};
    (is_screenplay(request->document->path) ? complete_screenplay : complete_kagari)(&c);
    json_t *range = range_in_text(request->text, request->offset - c.typed.size, request->offset);
    json_t *items = json_array();
    /* Those that begin just as typed come first. */
    for (int is_loose = 0; is_loose < 2; is_loose++) {
        LIST_EACH (candidate, c.candidates) {
            Str start = {candidate->label.data, MIN(candidate->label.size, c.typed.size)};
            if (str_equal(start, c.typed) != is_loose && json_array_size(items) < COMPLETION_LIMIT)
                json_array_append_new(items, item_of(&c, candidate, range));
        }
    }
    bool is_incomplete = c.candidates.count > COMPLETION_LIMIT;
    json_decref(range);
    LIST_FREE(c.candidates);
    map_free(&c.labels);
    return json_pack("{sb so}", "isIncomplete", is_incomplete, "items", items);
}
