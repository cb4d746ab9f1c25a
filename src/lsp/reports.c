/* The compiler's diagnostics in the protocol's form. */
#include "base/file.h"
#include "lang/compile.h"
#include "lsp/analysis.h"

typedef struct {
    Sources *sources;
    const Project *project;
    Arena arena;
    Map uris;
} Reporter;

/* NULL if the span is in no file of the game. */
static const char *uri_of_span(Reporter *r, Span span) {
    const Source *source = sources_find(r->sources, span);
    if (!source || (str_starts_with(str_from(source->name), "std/") &&
                    embedded_find(STD_FILES, source->name + strlen("std/"))))
        return NULL;
    const char *uri = map_get_pointer(&r->uris, (uintptr_t)source);
    if (uri) return uri;
    const char *path = path_join(&r->arena, r->project->folder, source->name);
    uri = uri_of_path(&r->arena, canonical_path(&r->arena, path));
    map_put_pointer(&r->uris, (uintptr_t)source, uri);
    return uri;
}

static void append_to(json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), value);
}

static json_t *fix_of(Reporter *r, const Note *note) {
    bool is_plain = !*note->replacement || strstr(note->message, note->replacement);
    const char *title = is_plain
                            ? note->message
                            : str_format(&r->arena, "%s: `%s`", note->message, note->replacement);
    return json_pack("{so so}", "title", json_text(str_from(title)), "edit",
                     json_edit(range_of_span(r->sources, note->span), str_from(note->replacement)));
}

static json_t *report_of(Reporter *r, const Diagnostic *diag, bool has_file) {
    json_t *report = json_pack("{so si ss ss}", "range",
                               range_of_span(r->sources, has_file ? diag->span : (Span){0}),
                               "severity", diag_is_error(diag->code) ? 1 : 2, "code",
                               diag_code_name(diag->code), "source", "butai");
    json_t *data = json_object();
    Buffer text = {0};
    const Source *source = sources_find(r->sources, diag->span);
    if (source && source->is_cell) {
        buffer_add_cell_name(&text, source->first_line, source->first_column);
        buffer_add(&text, str_from(": "));
    }
    buffer_add(&text, str_from(diag->message));
    if (diag->label) buffer_format(&text, "\n%s", diag->label);
    LIST_EACH (note, diag->notes) {
        const char *uri = uri_of_span(r, note->span);
        if (note->kind == NOTE_RELATED && uri) {
            append_to(report, "relatedInformation",
                      json_pack("{s{ss so} so}", "location", "uri", uri, "range",
                                range_of_span(r->sources, note->span), "message",
                                json_text(str_from(note->message))));
        } else if (note->kind == NOTE_HELP || !note->span.start) {
            buffer_format(&text, "\n%s: %s", note->kind == NOTE_HELP ? "help" : "note",
                          note->message);
        }
        if (note->replacement && uri && source && sources_find(r->sources, note->span) == source &&
            !source->is_cell)
            append_to(data, "fixes", fix_of(r, note));
    }
    LIST_EACH (staging, diag->stagings) append_to(data, "stagings", json_text(str_from(*staging)));
    json_object_set_new(report, "message", json_text(buffer_str(&text)));
    if (json_object_size(data)) json_object_set(report, "data", data);
    json_decref(data);
    buffer_free(&text);
    return report;
}

json_t *reports_by_file(Diagnostics *diags, const Project *project, const char *root) {
    Reporter reporter = {.sources = diags->sources, .project = project};
    json_t *files = json_object();
    LIST_EACH (diag, diags->list) {
        const char *uri = uri_of_span(&reporter, (*diag)->span);
        append_to(files, uri ? uri : uri_of_path(&reporter.arena, root),
                  report_of(&reporter, *diag, uri != NULL));
    }
    map_free(&reporter.uris);
    arena_destroy(&reporter.arena);
    return files;
}
