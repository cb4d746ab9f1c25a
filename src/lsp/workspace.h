/* The open documents, and the games that they belong to.
 *
 * An edit is checked twice. A thread runs the compiler's front end over the open files at once.
 * Then, if typing pauses, another process does all that `butai check` does; the next edit kills it.
 * Meanwhile this thread answers from the latest Analysis, which is its alone. */
#pragma once

#include "base/process.h"
#include "base/worker.h"
#include "lsp/analysis.h"

/* Where a report came from. Those of a later stage stay up until that stage has run again. */
typedef enum { STAGE_FRONT_END, STAGE_COMPILER, STAGE_PROOFS, STAGE_COUNT } CheckStage;

typedef struct {
    Job job;
    const char *root;
    uint64_t revision; /* Counts changes. */
    Analysis *latest, *next;
    uint64_t latest_revision, next_revision, proof_revision;
    int64_t changed_at;
    Process prover;
    Buffer prover_output;
    json_t *reports[STAGE_COUNT], *published; /* Each like reports_by_file. */
    Arena arena;
} OpenGame;

typedef struct {
    const char *uri; /* As the editor spells it. */
    const char *path;
    Buffer text; /* With "\n" line ends. */
    size_t edited_at;
    json_int_t version;
    OpenGame *game; /* NULL if it is no source of a game. */
    Arena arena;
} Document;

typedef struct {
    LIST(Document *) documents;
    LIST(OpenGame *) games;
    Worker *worker;
    const char *library; /* Where the standard library is unpacked, for reading. */
    Arena arena;
} Workspace;

enum { WAIT_FOR_EVER = -1, GAME_UNUSED = -2 };

void workspace_init(Workspace *workspace);
void workspace_destroy(Workspace *workspace);
/* Starts and collects checks. Returns how many milliseconds it can wait, or WAIT_FOR_EVER. */
int workspace_tick(Workspace *workspace);
/* Something on disk may have changed. */
void workspace_refresh(Workspace *workspace);
/* The editor's own spelling, if it has the file open. */
const char *workspace_uri(const Workspace *workspace, Arena *arena, const char *path);

/* NULL if it is not open. */
Document *document_find(const Workspace *workspace, const char *uri);
void document_open(Workspace *workspace, const char *uri, Str text, json_int_t version);
/* `range` is NULL to replace it all. */
void document_edit(Workspace *workspace, Document *document, const json_t *range, Str text);
void document_close(Workspace *workspace, Document *document);

static inline bool open_game_is_current(const OpenGame *game) {
    return game->latest && game->latest_revision == game->revision;
}

/* checking.c */
/* Returns a time like workspace_tick, or GAME_UNUSED once it can be destroyed. */
int open_game_tick(Workspace *workspace, OpenGame *game);
void open_game_touch(OpenGame *game);
/* Withdraws its reports, and frees it. */
void open_game_destroy(Workspace *workspace, OpenGame *game);

/* publish.c */

/* Replaces a stage's reports. `files` is like reports_by_file, or NULL. */
void open_game_set_reports(OpenGame *game, CheckStage stage, json_t *files);
/* Sends the files whose reports have changed; and, the second, all that have any. */
void open_game_publish(const Workspace *workspace, OpenGame *game);
void open_game_republish(const Workspace *workspace, const OpenGame *game);
/* Moves the reports below an edit, and drops those that it touches. */
void open_game_shift_reports(OpenGame *game, const Document *document, Splice splice);
