/* One step as it plays out: its timeline, the reveal of its text, its sounds and its voice, kept in
 * time with each other. Times are milliseconds since the step was entered. */
#pragma once

#include "player/soundtrack.h"
#include "story/story.h"
#include "ui/reveal.h"

/* Zero it, then set `runtime` and `soundtrack`. */
typedef struct {
    Runtime *runtime;
    Soundtrack *soundtrack;
    Timeline *timeline;
    Reveal reveal;
    double now, text_start;
    bool is_hurried; /* The player has cut it short, so nothing else should keep them waiting. */
    Str voice;       /* Empty once it has begun. */
} Performance;

typedef struct {
    const Story *story;
    const RichText *text;
    double character_ms;
    bool is_skipped; /* It is finished at once, with no voice and no one-shots. */
} PerformanceDesc;

/* Begins the story's current step. The story must stay there until performance_leave. */
void performance_enter(Performance *performance, const PerformanceDesc *desc);
/* Finishes the step, so that its channels end up as on its logical screen, and ends its voice. */
void performance_leave(Performance *performance);
/* Between steps, and from silence: starts the music and ambience that a screen has, at once. */
void performance_restore_channels(Performance *performance, Value screen);
void performance_destroy(Performance *performance);

void performance_update(Performance *performance, double elapsed_ms);
/* Takes a click, which goes on from a click wait or else finishes what is running. False if there
 * was nothing for it to do here. */
bool performance_click(Performance *performance);

/* When the picture may next change, and when there is next a sound to see to. */
double performance_next_picture(const Performance *performance);
double performance_next_sound(const Performance *performance);
