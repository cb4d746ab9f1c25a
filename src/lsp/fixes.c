/* Code actions: the fixes that reports carry, and staging that settles a step. */
#include "lsp/request.h"

/* A step, parsed by itself. */
typedef struct {
    Request *request;
    Arena arena;
    Interner symbols;
    size_t shift; /* From a span of it to an offset in the document. */
    const char *statement;
    json_t *edits;
} StepEdit;

static void insert(const Request *request, json_t *edits, size_t offset, const char *text) {
    json_array_append_new(edits,
                          json_edit(range_in_text(request->text, offset, offset), str_from(text)));
}

static void wrap(StepEdit *e, Span span, const char *opening, const char *closing) {
    insert(e->request, e->edits, span.start + e->shift, opening);
    insert(e->request, e->edits, span.end + e->shift, closing);
}

/* Makes the statement follow whichever render the expression gives. False if it cannot. */
static bool extend_render(StepEdit *e, const Expr *render) {
    switch (render ? render->kind : EXPR_ERROR) {
    case EXPR_PATH:
        wrap(e, render->span,
             "|s| { let mut s = ", str_format(&e->arena, "(s); %s s }", e->statement));
        return true;
    case EXPR_CLOSURE:
        wrap(e, render->closure.body->span,
             "{ let mut s = ", str_format(&e->arena, "; %s s }", e->statement));
        return true;
    case EXPR_BLOCK: return extend_render(e, render->block->tail);
    case EXPR_IF:
        return extend_render(e, render->branch.then) && extend_render(e, render->branch.otherwise);
    case EXPR_MATCH:
        LIST_EACH (arm, render->match.arms) {
            if (!extend_render(e, arm->body)) return false;
        }
        return true;
    default: return false;
    }
}

/* The checker calls an entity by its constant's bare name, which this file may not import. */
static const char *qualify(Request *request, const char *statement) {
    Analysis *analysis = request->analysis;
    Names *names = &analysis->names;
    const char *open = strchr(statement, '(');
    if (!open) return statement;
    Str name = {open + 1, strcspn(open + 1, ".()")};
    Span file = {request->source->base, request->source->base};
    Scope *scope = analysis_module(analysis, analysis_file(analysis, file))->members;
    LIST_EACH (each, names->defs) {
        const Def *def = *each;
        if (def->kind != DEF_CONST || def->is_std || !str_is(name, def_name(names, def))) continue;
        if (scope_lookup(names, scope, NAMESPACE_VALUE, def->name.symbol)) break;
        return str_format(&request->arena, "%.*scrate::%s%s", (int)(name.data - statement),
                          statement, def_path(names, def), name.data + name.size);
    }
    return statement;
}

static bool stage_in_kagari(Request *request, size_t start, size_t end, const char *statement,
                            json_t *edits) {
    static const char opening[] = "const _: () = ";
    Str step = {request->text.data + start, end - start};
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    StepEdit e = {request, .statement = qualify(request, statement), .edits = edits};
    const Source *source = sources_add(
        &sources, "step.kix", str_from(str_format(&e.arena, "%s%.*s;", opening, STR_ARG(step))));
    e.shift = start - source->base - strlen(opening);
    symbols_init(&e.symbols);
    ItemList items = parse_file(source, &e.symbols, &diags, &e.arena);
    const Expr *form = diags.error_count ? NULL : items.items[0]->body;
    bool is_done = form && form->kind == EXPR_STEP;
    if (is_done && form->step->parts[STEP_RENDER]) {
        is_done = extend_render(&e, form->step->parts[STEP_RENDER]);
    } else if (is_done) {
        size_t inside = start + strcspn(step.data, "({") + 1;
        const char *render = str_format(&e.arena, "render = |mut s| { %s s },", e.statement);
        bool is_padded = request->text.data[inside] == ' ' || request->text.data[inside] == '\n';
        insert(request, edits, inside, str_format(&e.arena, is_padded ? " %s" : "%s ", render));
    }
    interner_free(&e.symbols);
    arena_destroy(&e.arena);
    diag_destroy(&diags);
    sources_destroy(&sources);
    return is_done;
}

/* On a line of its own, above the step and the caption of its choice. */
static bool stage_in_screenplay(Request *request, size_t start, const char *command,
                                json_t *edits) {
    const Production *p = request->analysis->names.production;
    const char *text = request->source->text.data;
    LIST_EACH (script, p->scripts) {
        LIST_EACH (each, (*script)->lines) {
            if (each->source != request->source || each->kind == LINE_SCENE ||
                each->all.data + each->all.size < text + start)
                continue;
            const Line *line =
                each->kind == LINE_ARM && each[-1].kind == LINE_CAPTION ? each - 1 : each;
            const char *row = line->all.data;
            while (row > text && row[-1] != '\n') row--;
            insert(
                request, edits, (size_t)(row - text),
                str_format(&request->arena, "%.*s%s\n", (int)(line->all.data - row), row, command));
            return true;
        }
    }
    return false;
}

static void add_fix(Request *request, json_t *actions, json_t *report, Str title, json_t *edits,
                    bool is_preferred) {
    json_array_append_new(actions,
                          json_pack("{so ss s[O] sb s{s{sO}}}", "title", json_text(title), "kind",
                                    "quickfix", "diagnostics", report, "isPreferred", is_preferred,
                                    "edit", "changes", request->document->uri, edits));
    json_decref(edits);
}

static void add_fixes(Request *request, json_t *actions, json_t *report) {
    const json_t *data = json_object_get(report, "data");
    const json_t *range = json_object_get(report, "range");
    const json_t *fixes = json_object_get(data, "fixes");
    for (size_t i = 0; i < json_array_size(fixes); i++) {
        const json_t *fix = json_array_get(fixes, i);
        add_fix(request, actions, report,
                str_from(json_string_value(json_object_get(fix, "title"))),
                json_pack("[O]", json_object_get(fix, "edit")), !i);
    }
    const json_t *stagings = json_object_get(data, "stagings");
    size_t start, end;
    if (!request->analysis ||
        !offset_of_position(request->text, json_object_get(range, "start"), &start) ||
        !offset_of_position(request->text, json_object_get(range, "end"), &end))
        return;
    for (size_t i = 0; i < json_array_size(stagings); i++) {
        const char *code = json_string_value(json_array_get(stagings, i));
        json_t *edits = json_array();
        /* The checker writes `...` for a value that it cannot spell. */
        bool is_done =
            is_screenplay(request->document->path)
                ? stage_in_screenplay(request, start, code, edits)
                : !strstr(code, "...)") && stage_in_kagari(request, start, end, code, edits);
        if (is_done)
            add_fix(request, actions, report,
                    str_from(str_format(&request->arena, "add `%s` to this step", code)), edits,
                    !i);
        else
            json_decref(edits);
    }
}

json_t *handle_code_actions(Request *request) {
    const Document *document = request->document;
    const json_t *range = json_object_get(request->params, "range");
    json_int_t line = range_line(range, "start");
    json_t *actions = json_array();
    if (!document->game) return actions;
    json_t *reports =
        json_object_get(document->game->published, uri_of_path(&request->arena, document->path));
    for (size_t i = 0; i < json_array_size(reports); i++) {
        json_t *report = json_array_get(reports, i);
        const json_t *own = json_object_get(report, "range");
        if (range_line(own, "start") <= range_line(range, "end") && range_line(own, "end") >= line)
            add_fixes(request, actions, report);
    }
    json_t *play = playtest_action(request, line);
    if (play) json_array_append_new(actions, play);
    return actions;
}
