/* The outline of a file, and the search for a declaration by name. */
#include <unicode/uchar.h>

#include "lsp/request.h"

enum { FOUND_SYMBOL_LIMIT = 500 };

const SortKinds SORT_KINDS[SORT_COUNT] = {
    [SORT_MODULE] = {"namespace", 2, 9},    [SORT_STRUCT] = {"struct", 23, 22},
    [SORT_ENUM] = {"enum", 10, 13},         [SORT_VARIANT] = {"enumMember", 22, 20},
    [SORT_TYPE] = {"type", 5, 7},           [SORT_TRAIT] = {"interface", 11, 8},
    [SORT_FUNCTION] = {"function", 12, 3},  [SORT_METHOD] = {"method", 6, 2},
    [SORT_CONSTANT] = {"variable", 14, 21}, [SORT_VARIABLE] = {"variable", 13, 6},
    [SORT_FIELD] = {"property", 8, 5},      [SORT_GENERIC] = {"typeParameter", 26, 25},
    [SORT_KEYWORD] = {"keyword", 20, 14},   [SORT_FORM] = {"macro", 12, 3},
    [SORT_STRING] = {"string", 15, 17},     [SORT_NUMBER] = {"number", 16, 12},
    [SORT_COMMENT] = {"comment", 15, 1},    [SORT_PERSON] = {"class", 19, 7},
};

Sort sort_of_def(const Def *def) {
    switch (def->kind) {
    case DEF_MODULE: return SORT_MODULE;
    case DEF_STRUCT: return SORT_STRUCT;
    case DEF_ENUM: return SORT_ENUM;
    case DEF_VARIANT: return SORT_VARIANT;
    case DEF_TRAIT: return SORT_TRAIT;
    case DEF_FUNCTION: return def->item->receiver ? SORT_METHOD : SORT_FUNCTION;
    case DEF_CONST: return SORT_CONSTANT;
    case DEF_STATIC: return SORT_VARIABLE;
    default: return SORT_TYPE;
    }
}

Sort sort_of_role(const Role *role) {
    return role->kind == ROLE_ENDING                                ? SORT_VARIANT
           : role->kind == ROLE_SCENE || role->kind == ROLE_COMMAND ? SORT_FUNCTION
                                                                    : SORT_VARIABLE;
}

Sort sort_of_use(const Use *use) {
    switch (use->kind) {
    case USE_DEF: return sort_of_def(use->def);
    case USE_ROLE: return sort_of_role(use->role);
    case USE_LOCAL: return SORT_VARIABLE;
    case USE_FIELD: return SORT_FIELD;
    default: return SORT_GENERIC;
    }
}

bool name_matches(Str name, Str typed) {
    while (typed.size) {
        UChar32 wanted = u_tolower((UChar32)take_character(&typed));
        do {
            if (!name.size) return false;
        } while (u_tolower((UChar32)take_character(&name)) != wanted);
    }
    return true;
}

static json_t *symbol_of(Sources *sources, Str name, Sort sort, Span whole, Span selected) {
    return json_pack("{so si so so s[]}", "name", json_text(name), "kind", SORT_KINDS[sort].symbol,
                     "range", range_of_span(sources, whole), "selectionRange",
                     range_of_span(sources, selected), "children");
}

static bool is_listed(const Def *def) {
    return def->kind != DEF_ERROR && def->parent && !def->is_std && def->name.symbol;
}

static void outline_kagari(Request *request, json_t *top) {
    Analysis *analysis = request->analysis;
    Map symbols = {0};
    LIST_EACH (each, analysis->names.defs) {
        const Def *def = *each;
        if (!is_listed(def) || sources_find(&analysis->sources, def->name.span) != request->source)
            continue;
        const char *name = str_format(&request->arena, def->kind == DEF_IMPL ? "impl %s" : "%s",
                                      def_name(&analysis->names, def));
        json_t *symbol = symbol_of(&analysis->sources, str_from(name), sort_of_def(def),
                                   def->item ? def->item->span : def->name.span, def->name.span);
        json_t *parent = map_get_pointer(&symbols, def->parent->id);
        map_put_pointer(&symbols, def->id, symbol);
        json_array_append_new(parent ? json_object_get(parent, "children") : top, symbol);
    }
    map_free(&symbols);
}

static void outline_screenplay(Request *request, const Script *script, json_t *top) {
    Sources *sources = &request->analysis->sources;
    const Line *end = script->lines.items + script->lines.count;
    LIST_EACH (line, script->lines) {
        if (line->source != request->source || !line->scene) continue;
        const Line *last = line;
        while (last + 1 < end && last[1].kind != LINE_SCENE && last[1].source == line->source)
            last++;
        json_t *scene =
            symbol_of(sources, line->scene->written, SORT_FUNCTION,
                      span_in(line->source, spanning(line->all, last->all)), line->scene->span);
        for (const Line *arm = line; arm <= last; arm++) {
            if (arm->kind != LINE_ARM || !arm->text.size) continue;
            json_array_append_new(json_object_get(scene, "children"),
                                  symbol_of(sources, arm->text, SORT_VARIANT,
                                            span_in(arm->source, arm->all),
                                            span_in(arm->source, arm->text)));
        }
        json_array_append_new(top, scene);
    }
}

json_t *handle_document_symbols(Request *request) {
    if (!request->analysis) return NULL;
    json_t *top = json_array();
    const Production *p = request->analysis->names.production;
    outline_kagari(request, top);
    for (uint32_t i = 0; p && i < p->scripts.count; i++)
        if (p->scripts.items[i]->lines.count) outline_screenplay(request, p->scripts.items[i], top);
    return top;
}

json_t *handle_workspace_symbols(Request *request) {
    const char *query = json_string_value(json_object_get(request->params, "query"));
    json_t *found = json_array();
    LIST_EACH (game, request->workspace->games) {
        Analysis *analysis = request->analysis = (*game)->latest;
        LIST_EACH (use, analysis->uses) {
            if (use->span.start != use->target.start || use->kind > USE_ROLE) continue;
            Str name = sources_text(&analysis->sources, use->span);
            if (json_array_size(found) == FOUND_SYMBOL_LIMIT ||
                !name_matches(name, str_from(query ? query : "")))
                continue;
            json_array_append_new(found, json_pack("{so si so}", "name", json_text(name), "kind",
                                                   SORT_KINDS[sort_of_use(use)].symbol, "location",
                                                   location_of(request, use->span)));
        }
    }
    return found;
}
