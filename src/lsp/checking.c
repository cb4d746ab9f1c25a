/* The two checks that follow an edit, and the reports that they publish. */
#include <stdlib.h>

#include "lsp/prover.h"
#include "lsp/workspace.h"

/* A proof waits for a pause in the typing. */
enum { PROOF_DELAY_MS = 120, THREAD_POLL_MS = 1, PROCESS_POLL_MS = 10 };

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

static void publish(const Workspace *workspace, OpenGame *game) {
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

void game_republish(const Workspace *workspace, const OpenGame *game) {
    const char *uri;
    json_t *reports;
    json_object_foreach(game->published, uri, reports) {
        if (json_is_array(reports)) send_reports(workspace, uri, reports);
    }
}

/* Keeps only what the stages before it lack, or a mended fault would stay up until it ran again. */
static void set_reports(OpenGame *game, CheckStage stage, json_t *files) {
    json_t *seen = json_object();
    for (CheckStage earlier = 0; earlier < stage; earlier++)
        add_unseen(NULL, game->reports[earlier], seen);
    json_decref(game->reports[stage]);
    game->reports[stage] = json_object();
    add_unseen(game->reports[stage], files, seen);
    json_decref(seen);
}

void game_shift_reports(OpenGame *game, const Document *document, Splice splice) {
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

void game_touch(OpenGame *game) {
    game->revision++;
    game->changed_at = monotonic_ms();
    process_kill(&game->prover);
}

static void run_analysis(Job *job) {
    analysis_run(((OpenGame *)(void *)job)->next);
}

static void start_analysis(Workspace *workspace, OpenGame *game) {
    Analysis *analysis = game->next = NEW(Analysis);
    analysis->root = game->root;
    LIST_EACH (document, workspace->documents) {
        if ((*document)->game && (*document)->text.size <= SOURCE_SIZE_LIMIT)
            analysis_add_draft(analysis, (*document)->path, buffer_str(&(*document)->text),
                               (*document)->edited_at);
    }
    game->next_revision = game->revision;
    game->job.run = run_analysis;
    worker_submit(workspace->worker, &game->job);
}

static void adopt_analysis(Workspace *workspace, OpenGame *game) {
    Analysis *old = game->latest;
    game->latest = game->next;
    game->latest_revision = game->next_revision;
    game->next = NULL;
    if (game_is_current(game)) {
        set_reports(game, STAGE_FRONT_END, game->latest->reports);
        publish(workspace, game);
    }
    analysis_destroy(old);
}

/* For each draft: its path, a NUL, its size, a NUL, and its text. */
static void start_prover(OpenGame *game) {
    Buffer input = {0};
    LIST_EACH (draft, game->latest->drafts) {
        buffer_format(&input, "%s%c%zu%c", draft->path, '\0', draft->text.size, '\0');
        buffer_add(&input, draft->text);
    }
    const char *failure = process_start_self(
        &game->prover, &(ProcessDesc){(const char *[]){"lsp", PROVER_FLAG, game->root, NULL},
                                      buffer_str(&input), .is_background = true});
    if (failure) show_error("Butai cannot start the story's proofs: %s", failure);
    game->proof_revision = game->revision;
    buffer_truncate(&game->prover_output, 0);
    buffer_free(&input);
}

DraftList prover_read_drafts(Arena *arena) {
    Buffer input = {0};
    while (input_read(&input, -1)) continue;
    size_t size = input.size;
    const char *at = buffer_finish(&input, arena);
    DraftList drafts = {0};
    for (const char *end = at + size; at + strlen(at) < end;) {
        char *text;
        size = strtoull(at + strlen(at) + 1, &text, 10);
        if (size >= (size_t)(end - text)) break;
        LIST_ADD(arena, drafts, (Draft){at, {text + 1, size}});
        at = text + 1 + size;
    }
    return drafts;
}

void prover_report(Diagnostics *diags, const Project *project, const char *root, bool has_proved) {
    json_t *line =
        json_pack("{si sb so}", "stage", has_proved ? STAGE_PROOFS : STAGE_COMPILER, "failed",
                  diags->error_count > 0, "files", reports_by_file(diags, project, root));
    json_dumpf(line, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(line);
}

static void collect_proofs(Workspace *workspace, OpenGame *game) {
    Buffer *output = &game->prover_output;
    int status;
    bool has_ended = process_poll(&game->prover, output, &status);
    if (game->proof_revision != game->revision) return;
    for (char *end; (end = memchr(output->data, '\n', output->size)) != NULL;) {
        size_t size = (size_t)(end - output->data) + 1;
        json_t *line = json_loadb(output->data, size, JSON_ALLOW_NUL, NULL);
        bool has_proved = json_integer_value(json_object_get(line, "stage")) == STAGE_PROOFS;
        set_reports(game, has_proved ? STAGE_PROOFS : STAGE_COMPILER,
                    json_object_get(line, "files"));
        if (!has_proved && json_is_true(json_object_get(line, "failed")))
            set_reports(game, STAGE_PROOFS, NULL);
        json_decref(line);
        publish(workspace, game);
        memmove(output->data, end + 1, output->size - size);
        buffer_truncate(output, output->size - size);
    }
    if (!has_ended) return;
    if (status) show_error("Butai's proofs stopped unfinished; `butai check` may tell why.");
    send_notification("$/butai/checked",
                      json_pack("{so}", "root", json_text(str_from(game->root))));
}

static bool has_documents(const Workspace *workspace, const OpenGame *game) {
    LIST_EACH (document, workspace->documents) {
        if ((*document)->game == game) return true;
    }
    return false;
}

int game_tick(Workspace *workspace, OpenGame *game) {
    if (game->prover.id) collect_proofs(workspace, game);
    if (game->next && worker_has_done(workspace->worker, &game->job))
        adopt_analysis(workspace, game);
    bool is_wanted = has_documents(workspace, game);
    if (is_wanted && !game->next && !game_is_current(game)) start_analysis(workspace, game);
    if (game->next) return THREAD_POLL_MS;
    if (game->prover.id) return PROCESS_POLL_MS;
    if (!is_wanted) return GAME_UNUSED;
    if (game->proof_revision == game->revision) return WAIT_FOR_EVER;
    if (monotonic_ms() >= game->changed_at + PROOF_DELAY_MS) start_prover(game);
    return PROCESS_POLL_MS;
}

void game_destroy(Workspace *workspace, OpenGame *game) {
    if (game->next) worker_wait(workspace->worker, &game->job);
    process_kill(&game->prover);
    process_leave(&game->prover);
    for (CheckStage stage = 0; stage < STAGE_COUNT; stage++) {
        json_decref(game->reports[stage]);
        game->reports[stage] = NULL;
    }
    publish(workspace, game);
    json_decref(game->published);
    analysis_destroy(game->latest);
    analysis_destroy(game->next);
    buffer_free(&game->prover_output);
    arena_destroy(&game->arena);
    memory_free(game);
}
