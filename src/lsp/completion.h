/* A list of completions in the making. */
#pragma once

#include "lsp/request.h"

typedef struct {
    Str label;
    Sort sort;
    /* What there is to tell about it, if anything. */
    const Def *def;
    const Role *role;
    const Type *type;
} Candidate;

typedef struct {
    Request *request;
    Str typed; /* What a candidate replaces. It lies in the document, and ends at the cursor. */
    LIST(Candidate) candidates;
    Map labels;
} Completion;

/* Of several with one label, the first counts. */
void complete_with(Completion *completion, Candidate candidate);
/* Each of the words, which are parted by spaces. */
void complete_with_words(Completion *completion, const char *words, Sort sort);

/* completion_screenplay.c */
void complete_screenplay(Completion *completion);
/* The staging command on the line, up to the cursor, and what follows its name; NULL if none. */
const Role *command_at_cursor(Request *request, Str *operands);
