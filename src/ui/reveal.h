/* The typewriter: when each character of a text appears. It reads no clock. Times are milliseconds
 * on the caller's, and INFINITY is "not known yet", as for all that lies beyond a click wait. */
#pragma once

#include "ui/rich_text.h"

/* One thing that happens in a reveal, in reading order. */
typedef struct {
    BeatKind kind;
    uint8_t mark;
    double length;
    double start, end;
} Beat;

/* A zeroed Reveal is complete, and can be started again and again. */
typedef struct {
    LIST(Beat) beats;
    uint32_t timed; /* The beats before this have their times. It is a click wait, or the end. */
    double halt;    /* When the last of those is over. */
} Reveal;

/* The text must have been laid out, at any width. `character_ms` is the player's own speed. */
void reveal_start(Reveal *reveal, const RichText *text, double character_ms, double start);
void reveal_free(Reveal *reveal);

/* How many characters show. A fraction is how far the next one has faded in. */
float reveal_count(const Reveal *reveal, double now);
/* `now` itself while characters are appearing. */
double reveal_next_change(const Reveal *reveal, double now);
/* When all of the text is out. */
double reveal_end(const Reveal *reveal);
bool reveal_awaits_click(const Reveal *reveal, double now);

/* Shows at once everything up to the next click wait. */
void reveal_hurry(Reveal *reveal, double now);
/* Goes on from the click wait that it stands at. */
void reveal_resume(Reveal *reveal, double now);
/* Shows all of the text at once. */
void reveal_finish(Reveal *reveal, double now);
