/* Formatting a document, as the one edit that changes least. */
#include "lang/format/format.h"
#include "lsp/request.h"

json_t *handle_formatting(Request *request) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Buffer text = {0};
    json_t *edits = NULL;
    /* A document that has no file yet is given the benefit of forms. */
    const char *name = format_takes(request->document->path) ? request->document->path : "new.kix";
    if (request->text.size <= SOURCE_SIZE_LIMIT &&
        format_source(sources_add(&sources, name, request->text), &diags, &text)) {
        Splice splice = splice_between(request->text, buffer_str(&text));
        edits = json_array();
        if (splice.start < splice.end || splice.text.size)
            json_array_append_new(
                edits,
                json_edit(range_in_text(request->text, splice.start, splice.end), splice.text));
    }
    buffer_free(&text);
    diag_destroy(&diags);
    sources_destroy(&sources);
    return edits;
}
