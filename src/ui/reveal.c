#include "ui/reveal.h"

#include <math.h>

static void add_beat(Reveal *reveal, BeatKind kind, double length, uint8_t mark) {
    LIST_PUSH(reveal->beats, (Beat){kind, mark, length, INFINITY, INFINITY});
}

static void time_next_beat(Reveal *reveal) {
    Beat *beat = &reveal->beats.items[reveal->timed++];
    beat->start = reveal->halt;
    beat->end = reveal->halt += beat->length;
}

static bool is_all_timed(const Reveal *reveal) {
    return reveal->timed == reveal->beats.count;
}

static void time_to_click_wait(Reveal *reveal) {
    while (!is_all_timed(reveal) && reveal->beats.items[reveal->timed].kind != BEAT_CLICK)
        time_next_beat(reveal);
}

void reveal_start(Reveal *reveal, const RichText *text, double character_ms, double start) {
    reveal->beats.count = reveal->timed = 0;
    reveal->halt = start;
    const uint32_t *run_starts = text->layout.run_starts.items;
    for (uint32_t run = 0, next_cue = 0;; run++) {
        for (; next_cue < text->cues.count && text->cues.items[next_cue].run == run; next_cue++) {
            TextCue cue = text->cues.items[next_cue];
            add_beat(reveal, cue.kind, cue.kind == BEAT_PAUSE ? cue.value : 0, (uint8_t)cue.value);
        }
        if (run == text->runs.count) break;
        RevealPace pace = text->paces.items[run];
        for (uint32_t i = run_starts[run]; i < run_starts[run + 1]; i++)
            add_beat(reveal, BEAT_CHARACTER, pace.fixed_ms + pace.player_factor * character_ms, 0);
    }
    time_to_click_wait(reveal);
}

void reveal_free(Reveal *reveal) {
    LIST_FREE(reveal->beats);
    *reveal = (Reveal){0};
}

float reveal_count(const Reveal *reveal, double now) {
    float count = 0;
    LIST_EACH (beat, reveal->beats) {
        if (beat->start > now) break;
        if (beat->kind == BEAT_CHARACTER)
            count += beat->end <= now ? 1 : (float)((now - beat->start) / beat->length);
    }
    return count;
}

double reveal_next_change(const Reveal *reveal, double now) {
    LIST_EACH (beat, reveal->beats) {
        if (beat->kind == BEAT_CHARACTER && beat->end > now) return fmax(beat->start, now);
    }
    return INFINITY;
}

double reveal_end(const Reveal *reveal) {
    return is_all_timed(reveal) ? reveal->halt : INFINITY;
}

bool reveal_awaits_click(const Reveal *reveal, double now) {
    return !is_all_timed(reveal) && reveal->halt <= now;
}

void reveal_hurry(Reveal *reveal, double now) {
    for (uint32_t i = 0; i < reveal->timed; i++) {
        Beat *beat = &reveal->beats.items[i];
        beat->start = fmin(beat->start, now);
        beat->end = fmin(beat->end, now);
    }
    reveal->halt = fmin(reveal->halt, now);
}

void reveal_resume(Reveal *reveal, double now) {
    if (!reveal_awaits_click(reveal, now)) return;
    reveal->halt = now;
    time_next_beat(reveal);
    time_to_click_wait(reveal);
}

void reveal_finish(Reveal *reveal, double now) {
    if (!is_all_timed(reveal)) reveal->halt = now;
    while (!is_all_timed(reveal)) time_next_beat(reveal);
    reveal_hurry(reveal, now);
}
