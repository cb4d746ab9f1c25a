/* "Play from here": `butai run --at`, in a process of its own. */
#include "lsp/request.h"

/* Enough for a few errors. */
enum { SHOWN_OUTPUT_LIMIT = 2000 };

static bool is_saved(const Project *project, const Source *source) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Project on_disk = {.folder = project->folder, .encoding = project->encoding};
    const Source *saved = project_read(&on_disk, source->name, E1002, (Span){0}, &diags);
    /* Some editors show no line end after the last line, and others always do. */
    Str ours = source->text;
    Str theirs = saved ? saved->text : (Str){0};
    ours.size -= str_ends_with(ours, "\n");
    theirs.size -= saved && str_ends_with(theirs, "\n");
    bool is_same = saved && str_equal(ours, theirs);
    diag_destroy(&diags);
    sources_destroy(&sources);
    return is_same;
}

const char *playtest_start(Playtest *playtest, Request *request, json_int_t line) {
    const Analysis *analysis = request->analysis;
    if (!analysis) return "no game loads this file";
    if (line < 0 || line >= SOURCE_SIZE_LIMIT) return "the file has no such line";
    LIST_EACH (draft, analysis->drafts) {
        const Source *source = analysis_source(analysis, draft->path);
        if (source && !is_saved(&analysis->project, source))
            return str_format(&request->arena, "save `%s` first", source->name);
    }
    const char *place = str_format(&request->arena, "%s:%lld", request->source->name, line + 1);
    return process_start_self(
        &playtest->process,
        &(ProcessDesc){(const char *[]){"run", analysis->root, "--at", place, NULL},
                       .joins_errors = true});
}

bool playtest_poll(Playtest *playtest) {
    int status;
    bool has_ended = process_poll(&playtest->process, &playtest->output, &status);
    buffer_truncate(&playtest->output, MIN(playtest->output.size, SHOWN_OUTPUT_LIMIT));
    if (!has_ended) return true;
    if (status) show_error("The game stopped. %s", playtest->output.data);
    buffer_free(&playtest->output);
    return false;
}

static bool begins_step(const Request *request, size_t offset) {
    const char *row = request->text.data + offset;
    const char *end = row + strcspn(row, "\n");
    if (!is_screenplay(request->document->path)) {
        for (const char *at = row; at < end; at++) {
            if (strncmp(at, "s!(", 3) == 0 || strncmp(at, "choice!", 7) == 0 ||
                strncmp(at, "explore!", 8) == 0)
                return true;
        }
        return false;
    }
    const Production *p = request->analysis->names.production;
    const char *text = request->source->text.data + offset;
    for (uint32_t i = 0; p && i < p->scripts.count; i++) {
        LIST_EACH (line, p->scripts.items[i]->lines) {
            if (line->source == request->source && line->all.data >= text &&
                line->all.data < text + (end - row) && line->kind >= LINE_TEXT &&
                line->kind <= LINE_ARM)
                return true;
        }
    }
    return false;
}

json_t *playtest_action(const Request *request, json_int_t line) {
    json_t *position = json_pack("{sI si}", "line", line, "character", 0);
    size_t offset;
    bool is_offered = request->analysis && offset_of_position(request->text, position, &offset) &&
                      begins_step(request, offset);
    json_decref(position);
    if (!is_offered) return NULL;
    return json_pack("{ss s{ss ss s[sI]}}", "title", "Play from here", "command", "title",
                     "Play from here", "command", PLAY_COMMAND, "arguments", request->document->uri,
                     line);
}
