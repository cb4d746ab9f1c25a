/* Going to a name's declaration, and finding its uses. */
#include "base/file.h"
#include "lsp/request.h"

const Use *request_use(const Request *request) {
    return request->analysis
               ? use_at(request->analysis, request->source->base + (uint32_t)request->offset)
               : NULL;
}

/* The library is inside this program, so a file of it is written out for the editor to open. */
static const char *unpack(Request *request, const Source *source) {
    Arena *arena = &request->arena;
    if (!request->workspace->library) return NULL;
    const char *path = path_join(arena, request->workspace->library, source->name);
    Buffer old = {0};
    bool is_there =
        !file_read(path, SOURCE_SIZE_LIMIT, &old) && str_equal(buffer_str(&old), source->text);
    buffer_free(&old);
    bool has_failed = !is_there && (file_make_directory(path_parent(arena, path)) ||
                                    file_replace(path, source->text));
    return has_failed ? NULL : path;
}

json_t *location_of(Request *request, Span span) {
    Analysis *analysis = request->analysis;
    Arena *arena = &request->arena;
    const Source *source =
        sources_find(&analysis->sources, sources_origin(&analysis->sources, span));
    if (!source) return NULL;
    const GameFile *file = analysis_file(analysis, span);
    const char *path = analysis_is_std(analysis, span) ? unpack(request, source)
                       : file                          ? file->path
                              : path_join(arena, analysis->project.folder, source->name);
    return path ? json_pack("{ss so}", "uri", workspace_uri(request->workspace, arena, path),
                            "range", range_of_span(&analysis->sources, span))
                : NULL;
}

json_t *handle_definition(Request *request) {
    const Use *use = request_use(request);
    if (!use) return NULL;
    if (use->kind == USE_DEF && use->def->kind == DEF_MODULE) {
        LIST_EACH (file, request->analysis->files) {
            if (!str_ends_with(str_from(file->path), ".toml") &&
                analysis_module(request->analysis, file) == use->def)
                return location_of(request, (Span){file->source->base, file->source->base});
        }
    }
    return location_of(request, use->target);
}

json_t *handle_references(Request *request) {
    const Use *at = request_use(request);
    if (!at) return NULL;
    Use wanted = *at;
    bool wants_declaration = json_is_true(
        json_object_get(json_object_get(request->params, "context"), "includeDeclaration"));
    if (wanted.kind != USE_LOCAL) analysis_complete(request->analysis);
    json_t *locations = json_array();
    LIST_EACH (use, request->analysis->uses) {
        if (uses_agree(use, &wanted) && (wants_declaration || use->span.start != use->target.start))
            json_array_append_new(locations, location_of(request, use->span));
    }
    return locations;
}

json_t *handle_highlight(Request *request) {
    const Use *wanted = request_use(request);
    if (!wanted) return NULL;
    Analysis *analysis = request->analysis;
    json_t *ranges = json_array();
    LIST_EACH (use, analysis->uses) {
        if (uses_agree(use, wanted) &&
            sources_find(&analysis->sources, use->span) == request->source)
            json_array_append_new(
                ranges, json_pack("{so}", "range", range_of_span(&analysis->sources, use->span)));
    }
    return ranges;
}
