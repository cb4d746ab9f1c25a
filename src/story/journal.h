/* A route's decisions in a form that any build of the game can try to follow: each names its choice
 * and arm, or its draw and outcome, in every way that might survive an edit. */
#pragma once

#include "base/wire.h"
#include "story/story.h"

/* A zeroed Journal is empty. */
typedef struct {
    Interner records; /* A story comes back to the same decisions, so each is kept once. */
    IndexList order;
    /* How many come before the story's own route, which began at a snapshot from another build. */
    uint32_t inherited;
} Journal;

void journal_free(Journal *journal);
/* Call it before the row is chosen. */
void journal_note_choice(Journal *journal, const Story *story, uint32_t row);
/* Notes the draws that the story has made since the last note. */
void journal_note_draws(Journal *journal, const Story *story);
void journal_write(const Journal *journal, Buffer *out);
/* Free the journal whether or not this succeeds. */
bool journal_read(Journal *journal, Str bytes);
/* As it was in the build that noted it. */
Decision journal_decision(const Journal *journal, uint32_t index);

/* Follows a journal. Give a Story journal_answer_draw as its oracle, with this as the context. */
typedef struct {
    Runtime *runtime;
    const Journal *journal;
    uint32_t next;
    bool is_same_build;
} JournalCursor;

static inline bool journal_is_spent(const JournalCursor *cursor) {
    return cursor->next >= cursor->journal->order.count;
}

bool journal_answer_draw(void *cursor, uint32_t site, uint64_t last, uint64_t *outcome);
/* The row of the story's menu that the next decision picked. False if it is not of this choice, or
 * its arm is not on offer. */
bool journal_answer_choice(JournalCursor *cursor, const Story *story, uint32_t *row);
