/* One step as it plays out: its timeline, the reveal of its text, its sounds and its voice, kept in
 * time with each other. Times are milliseconds since the step was entered. */
#pragma once

#include "player/soundtrack.h"
#include "story/story.h"
#include "ui/reveal.h"
#include "ui/ui.h"

/* Zero it, then set `runtime`, `soundtrack` and `animation`. */
typedef struct {
    Runtime *runtime;
    Soundtrack *soundtrack;
    struct Animation *animation;
    Timeline *timeline;
    Reveal reveal;
    double now, text_start;
    bool is_hurried; /* The player has cut it short, so nothing else should keep them waiting. */
    Str voice;       /* Empty once it has begun. */
    double voice_end;
    RichText text; /* Only for its beats: each message has its own. */
} Performance;

typedef enum {
    ENTRANCE_PLAYED,
    ENTRANCE_SKIPPED, /* It is finished at once, with no voice and no one-shots. */
    /* After a load or a rewind. It is finished at once, and of all that was sounding only the loops
     * that its screen has go on. */
    ENTRANCE_RESTORED,
} Entrance;

typedef struct {
    const Story *story;
    const UiContext *ui;
    double character_ms;
    Entrance entrance;
    bool follows_on; /* From the step that was being performed. */
} PerformanceDesc;

/* Begins the story's current step. The story must stay there until it is finished or dropped. */
void performance_enter(Performance *performance, const PerformanceDesc *desc);
/* Goes to the step's end, so that its channels end up as on its logical screen. */
void performance_finish(Performance *performance);
/* Has exactly the music and ambience of a screen playing, at once. */
void performance_restore_channels(Performance *performance, Value screen);
/* Forgets the step. */
void performance_drop(Performance *performance);
void performance_destroy(Performance *performance);

void performance_update(Performance *performance, double elapsed_ms);
/* Takes a click, which goes on from a click wait or else finishes what is running. False if there
 * was nothing for it to do here. */
bool performance_click(Performance *performance);

/* When there is nothing left to wait for but a click, be it at a click wait. */
double performance_rest(const Performance *performance);
/* When the picture may next change, and when there is next a sound to see to. */
double performance_next_picture(const Performance *performance);
double performance_next_sound(const Performance *performance);
