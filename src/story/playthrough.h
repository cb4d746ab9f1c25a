/* A Story with its past: the journal of its decisions, and a mark at each of its latest steps, from
 * which come both the history and rollback. It commits nothing. */
#pragma once

#include "story/journal.h"

enum {
    MOMENT_WHO,
    MOMENT_TEXT,
    MOMENT_HISTORY,
    MOMENT_VOICE,
    MOMENT_LIVE,
    MOMENT_ASIDES, /* What actors said meanwhile: a record of speakers and texts in turn. */
    MOMENT_CHOSEN,
    MOMENT_WORD_COUNT
};

typedef struct {
    StoryMark mark;
    Value words[MOMENT_WORD_COUNT]; /* Options, but for the live state: a string, or VALUE_NONE. */
    uint32_t site;
    uint64_t first_entry; /* How many history entries came before it. */
    bool breaks_page;
} Moment;

typedef struct {
    Story *story;
    Journal journal;
    Value arguments; /* Of the entry, frozen. */
    uint64_t seed;
    uint32_t backlog;
    uint64_t first_kept; /* No moment is made before this step. */
    /* Those from `oldest` on, in order. The last is the current step, unless that has no mark. */
    LIST(Moment) moments;
    uint32_t oldest;
    Buffer live;      /* The live state as last saved or loaded at this step, if it has been. */
    ValueList rooted; /* The values of each moment in turn. */
} Playthrough;

/* The most moments that are ever kept, whatever the steps are like. */
uint64_t playthrough_span(uint32_t backlog);

/* It takes over the story. Call playthrough_note_step once that is at its first step. */
Playthrough *playthrough_create(Story *story, Value arguments, uint64_t seed, uint32_t backlog);
void playthrough_destroy(Playthrough *play);
void playthrough_note_step(Playthrough *play);

void playthrough_advance(Playthrough *play);
void playthrough_choose(Playthrough *play, uint32_t row);
/* Whether the last moment is the current step. */
bool playthrough_is_marked(const Playthrough *play);
/* Gives a moment the live state that it was entered with. */
void playthrough_set_live(Playthrough *play, uint32_t moment, Str live);
/* Gives the current step, which must be marked, one more line of an actor's. */
void playthrough_add_aside(Playthrough *play, Value who, Value text);
/* Replaces a moment's asides. Call playthrough_number_entries afterwards. */
void playthrough_set_asides(Playthrough *play, uint32_t moment, Value asides);
void playthrough_number_entries(Playthrough *play);
/* The latest that is known of the current step. */
Str playthrough_live(const Playthrough *play);
/* Goes back to a moment, and forgets those after it. */
void playthrough_return(Playthrough *play, uint32_t moment);

/* The history is the entries with numbers from the first of these up to the second. A moment has
 * one for its line, if any, one for each aside, and then one for the arm that was picked. */
uint64_t playthrough_first_entry(const Playthrough *play);
uint64_t playthrough_end_entry(const Playthrough *play);
uint32_t playthrough_moment_of(const Playthrough *play, uint64_t entry);
