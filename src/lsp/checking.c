/* The two checks that follow an edit: the front end on a thread, and the proofs in a process. */
#include <stdlib.h>

#include "lsp/prover.h"
#include "lsp/workspace.h"

/* A proof waits for a pause in the typing. */
enum { PROOF_DELAY_MS = 120, THREAD_POLL_MS = 1, PROCESS_POLL_MS = 10 };

void open_game_touch(OpenGame *game) {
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
    if (open_game_is_current(game)) {
        open_game_set_reports(game, STAGE_FRONT_END, game->latest->reports);
        open_game_publish(workspace, game);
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
        open_game_set_reports(game, has_proved ? STAGE_PROOFS : STAGE_COMPILER,
                              json_object_get(line, "files"));
        if (!has_proved && json_is_true(json_object_get(line, "failed")))
            open_game_set_reports(game, STAGE_PROOFS, NULL);
        json_decref(line);
        open_game_publish(workspace, game);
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

int open_game_tick(Workspace *workspace, OpenGame *game) {
    if (game->prover.id) collect_proofs(workspace, game);
    if (game->next && worker_has_done(workspace->worker, &game->job))
        adopt_analysis(workspace, game);
    bool is_wanted = has_documents(workspace, game);
    if (is_wanted && !game->next && !open_game_is_current(game)) start_analysis(workspace, game);
    if (game->next) return THREAD_POLL_MS;
    if (game->prover.id) return PROCESS_POLL_MS;
    if (!is_wanted) return GAME_UNUSED;
    if (game->proof_revision == game->revision) return WAIT_FOR_EVER;
    if (monotonic_ms() >= game->changed_at + PROOF_DELAY_MS) start_prover(game);
    return PROCESS_POLL_MS;
}

void open_game_destroy(Workspace *workspace, OpenGame *game) {
    if (game->next) worker_wait(workspace->worker, &game->job);
    process_kill(&game->prover);
    process_leave(&game->prover);
    for (CheckStage stage = 0; stage < STAGE_COUNT; stage++) {
        json_decref(game->reports[stage]);
        game->reports[stage] = NULL;
    }
    open_game_publish(workspace, game);
    json_decref(game->published);
    analysis_destroy(game->latest);
    analysis_destroy(game->next);
    buffer_free(&game->prover_output);
    arena_destroy(&game->arena);
    memory_free(game);
}
