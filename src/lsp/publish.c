/* The reports that the editor has been given: those of each stage, without repeats, moved along
 * with edits until the stage runs again. */
#include "lsp/workspace.h"

/* Two stages can find the same fault. */
static const char *identity_of(Arena *arena, const json_t *report) {
    const json_t *start = json_object_get(json_object_get(report, "range"), "start");
    return str_format(arena, "%s %lld %lld", json_string_value(json_object_get(report, "code")),
                      json_integer_value(json_object_get(start, "line")),
                      json_integer_value(json_object_get(start, "character")));
}

/* Adds to `into`, if given, the reports that are not among those `seen`, which they then join. */
static void add_unseen(json_t *into, json_t *files, json_t *seen) {
    Arena arena = {0};
    const char *uri;
    json_t *reports;
    json_object_foreach(files, uri, reports) {
        for (size_t i = 0; i < json_array_size(reports); i++) {
            json_t *report = json_array_get(reports, i);
            const char *key = str_format(&arena, "%s %s", uri, identity_of(&arena, report));
            json_t *earlier = json_object_get(seen, key);
            if (earlier && earlier != files) continue;
            json_object_set(seen, key, files);
            if (!into) continue;
            if (!json_object_get(into, uri)) json_object_set_new(into, uri, json_array());
            json_array_append_new(json_object_get(into, uri), json_deep_copy(report));
        }
    }
    arena_destroy(&arena);
}

static void send_reports(const Workspace *workspace, const char *canonical, json_t *reports) {
    Arena arena = {0};
    const char *uri = workspace_uri(workspace, &arena, path_of_uri(&arena, canonical));
    const Document *document = document_find(workspace, uri);
    send_notification("textDocument/publishDiagnostics",
                      json_pack("{ss so so*}", "uri", uri, "diagnostics",
                                reports ? json_incref(reports) : json_array(), "version",
                                document ? json_integer(document->version) : NULL));
    arena_destroy(&arena);
}

void open_game_publish(const Workspace *workspace, OpenGame *game) {
    json_t *all = json_object();
    json_t *seen = json_object();
    for (CheckStage stage = 0; stage < STAGE_COUNT; stage++)
        add_unseen(all, game->reports[stage], seen);
    const char *uri;
    json_t *reports;
    json_object_foreach(all, uri, reports) {
        if (!json_equal(reports, json_object_get(game->published, uri)))
            send_reports(workspace, uri, reports);
    }
    json_object_foreach(game->published, uri, reports) {
        if (!json_object_get(all, uri)) send_reports(workspace, uri, NULL);
    }
    json_decref(seen);
    json_decref(game->published);
    game->published = all;
}

void open_game_republish(const Workspace *workspace, const OpenGame *game) {
    const char *uri;
    json_t *reports;
    json_object_foreach(game->published, uri, reports) {
        if (json_is_array(reports)) send_reports(workspace, uri, reports);
    }
}

/* Keeps only what the stages before it lack, or a mended fault would stay up until it ran again. */
void open_game_set_reports(OpenGame *game, CheckStage stage, json_t *files) {
    json_t *seen = json_object();
    for (CheckStage earlier = 0; earlier < stage; earlier++)
        add_unseen(NULL, game->reports[earlier], seen);
    json_decref(game->reports[stage]);
    game->reports[stage] = json_object();
    add_unseen(game->reports[stage], files, seen);
    json_decref(seen);
}

void open_game_shift_reports(OpenGame *game, const Document *document, Splice splice) {
    Arena arena = {0};
    const char *uri = uri_of_path(&arena, document->path);
    json_t *edited = range_in_text(buffer_str(&document->text), splice.start, splice.end);
    json_int_t first = range_line(edited, "start");
    json_int_t last = range_line(edited, "end");
    json_int_t shift = (json_int_t)count_lines(splice.text) - (last - first);
    for (CheckStage stage = 0; stage < STAGE_COUNT; stage++) {
        json_t *reports = json_object_get(game->reports[stage], uri);
        for (size_t i = json_array_size(reports); i-- > 0;) {
            json_t *report = json_array_get(reports, i);
            json_t *range = json_object_get(report, "range");
            json_object_del(report, "data");
            if (range_line(range, "end") < first) continue;
            if (range_line(range, "start") <= last) {
                json_array_remove(reports, i);
                continue;
            }
            for (int side = 0; side < 2; side++) {
                const char *end = side ? "end" : "start";
                json_object_set_new(json_object_get(range, end), "line",
                                    json_integer(range_line(range, end) + shift));
            }
        }
    }
    /* The editor has moved its own copies, so it must hear even of reports that are as before. */
    if (json_object_get(game->published, uri))
        json_object_set_new(game->published, uri, json_null());
    json_decref(edited);
    arena_destroy(&arena);
}
