/* The questions that an editor asks. Each handler returns the result, or NULL for null. */
#pragma once

#include "lsp/workspace.h"

typedef struct {
    Workspace *workspace;
    const json_t *params;
    Document *document;
    Str text;      /* The document's. */
    size_t offset; /* Of the position, if the request has one. */
    /* Both NULL unless the game loads the document. For completion and signatures they may be
     * older than the text. */
    Analysis *analysis;
    Source *source;
    const char *refusal; /* Set it to answer with an error. */
    Arena arena;
} Request;

json_t *handle_hover(Request *request);            /* describe.c */
json_t *handle_definition(Request *request);       /* navigation.c */
json_t *handle_references(Request *request);       /* navigation.c */
json_t *handle_highlight(Request *request);        /* navigation.c */
json_t *handle_document_symbols(Request *request); /* symbols.c */
json_t *handle_workspace_symbols(Request *request);
json_t *handle_prepare_rename(Request *request); /* rename.c */
json_t *handle_rename(Request *request);
json_t *handle_completion(Request *request); /* completion.c */
json_t *handle_signature(Request *request);  /* signature.c */
json_t *handle_tokens(Request *request);     /* tokens.c */
json_t *token_legend(void);
json_t *handle_code_actions(Request *request); /* fixes.c */
json_t *handle_formatting(Request *request);   /* formatting.c */

/* navigation.c. The name at the position; NULL if there is none. */
const Use *request_use(const Request *request);
/* NULL if the span is in no file that the editor can open. */
json_t *location_of(Request *request, Span span);

/* describe.c: how a screenplay writes a command's name, and the whole command. */
const char *command_spelling(Arena *arena, const Role *command);
void describe_usage(Production *p, const Role *command, Buffer *out);

/* symbols.c: the protocol's kinds for something, in its three numberings. */
typedef enum {
    SORT_MODULE,
    SORT_STRUCT,
    SORT_ENUM,
    SORT_VARIANT,
    SORT_TYPE,
    SORT_TRAIT,
    SORT_FUNCTION,
    SORT_METHOD,
    SORT_CONSTANT,
    SORT_VARIABLE,
    SORT_FIELD,
    SORT_GENERIC,
    SORT_KEYWORD,
    SORT_FORM,
    SORT_STRING,
    SORT_NUMBER,
    SORT_COMMENT,
    SORT_PERSON,
    SORT_COUNT
} Sort;

typedef struct {
    const char *token;
    int symbol, completion;
} SortKinds;

extern const SortKinds SORT_KINDS[SORT_COUNT];

Sort sort_of_def(const Def *def);
Sort sort_of_role(const Role *role);
Sort sort_of_use(const Use *use);
/* Whether the typed characters come in the name in that order, whatever their case. */
bool name_matches(Str name, Str typed);

/* playtest.c */
#define PLAY_COMMAND "butai.playFromHere"

typedef struct {
    Process process;
    Buffer output;
} Playtest;

/* The code action for a line that begins a step; otherwise NULL. */
json_t *playtest_action(const Request *request, json_int_t line);
/* Starts the game at a line, counted from 0. Returns NULL, or why it cannot. */
const char *playtest_start(Playtest *playtest, Request *request, json_int_t line);
/* Tells the editor if it has failed. True while it runs. */
bool playtest_poll(Playtest *playtest);
