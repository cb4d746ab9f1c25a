#include "player/performance.h"

#include <math.h>

static double sound_length_ms(void *context, Str path) {
    Assets *assets = ((Performance *)context)->soundtrack->assets;
    return assets_sound_ms(assets, assets_find(assets, path));
}

static bool is_gate_open(void *context, Value setting) {
    return runtime_get(((Performance *)context)->runtime, setting) != 0;
}

static void publish_marks(Performance *performance) {
    LIST_EACH (beat, performance->reveal.beats) {
        if (beat->kind == BEAT_MARK)
            timeline_set_mark(performance->timeline, beat->mark, beat->start);
    }
    timeline_set_reveal_end(performance->timeline, reveal_end(&performance->reveal));
}

static void play_timeline(Soundtrack *soundtrack, Timeline *timeline, double now,
                          bool with_one_shots) {
    for (SoundEvent event; timeline_take_sound_event(timeline, now, &event);) {
        if (with_one_shots || event.kind != SOUND_EVENT_PLAY) soundtrack_apply(soundtrack, &event);
    }
    for (uint8_t i = 0; i < (uint8_t)CHANNEL_COUNT; i++)
        soundtrack_set_volume(soundtrack, i, (float)timeline_volume(timeline, i, now));
}

static void play_sounds(Performance *performance, bool with_one_shots) {
    Soundtrack *soundtrack = performance->soundtrack;
    double now = performance->now;
    play_timeline(soundtrack, performance->timeline, now, with_one_shots);
    if (performance->voice.size && now >= performance->text_start) {
        soundtrack_set_voice(soundtrack, performance->voice);
        performance->voice = (Str){0};
    }
}

static void note_hurry(Performance *performance) {
    performance->is_hurried = true;
    performance->text_start = fmin(performance->text_start, performance->now);
    publish_marks(performance);
}

static void finish(Performance *performance) {
    performance->voice = (Str){0};
    reveal_finish(&performance->reveal, performance->now);
    note_hurry(performance);
    timeline_finish(performance->timeline, performance->now);
    play_sounds(performance, false);
}

void performance_enter(Performance *performance, const PerformanceDesc *desc) {
    timeline_destroy(performance->timeline);
    performance->timeline = timeline_create(&(TimelineDesc){.stage = &performance->runtime->stage,
                                                            .before = desc->story->previous_screen,
                                                            .screen = desc->story->screen,
                                                            .sound_length_ms = sound_length_ms,
                                                            .is_gate_open = is_gate_open,
                                                            .context = performance});
    performance->now = 0;
    performance->is_hurried = false;
    performance->text_start = timeline_text_start(performance->timeline);
    performance->voice = value_str(value_field(desc->story->step.voice, 0));
    reveal_start(&performance->reveal, desc->text, desc->character_ms, performance->text_start);
    publish_marks(performance);
    if (desc->is_skipped)
        finish(performance);
    else
        play_sounds(performance, true);
}

void performance_leave(Performance *performance) {
    finish(performance);
    soundtrack_set_voice(performance->soundtrack, str_from(""));
}

void performance_restore_channels(Performance *performance, Value screen) {
    Stage *stage = &performance->runtime->stage;
    Timeline *timeline = timeline_create(&(TimelineDesc){
        .stage = stage, .before = stage->empty, .screen = screen, .animations_off = true});
    timeline_finish(timeline, 0);
    play_timeline(performance->soundtrack, timeline, 0, false);
    timeline_destroy(timeline);
}

void performance_destroy(Performance *performance) {
    timeline_destroy(performance->timeline);
    reveal_free(&performance->reveal);
}

void performance_update(Performance *performance, double elapsed_ms) {
    performance->now += elapsed_ms;
    play_sounds(performance, true);
}

bool performance_click(Performance *performance) {
    Reveal *reveal = &performance->reveal;
    double now = performance->now;
    if (reveal_awaits_click(reveal, now)) {
        reveal_resume(reveal, now);
        publish_marks(performance);
        play_sounds(performance, true);
        return true;
    }
    if (now >= reveal_end(reveal) && now >= timeline_end(performance->timeline)) return false;
    reveal_hurry(reveal, now);
    note_hurry(performance);
    timeline_hurry(performance->timeline, now);
    play_sounds(performance, true);
    return true;
}

double performance_next_picture(const Performance *performance) {
    return fmin(timeline_next_picture(performance->timeline, performance->now),
                reveal_next_change(&performance->reveal, performance->now));
}

double performance_next_sound(const Performance *performance) {
    return fmin(timeline_next_sound(performance->timeline, performance->now),
                performance->voice.size ? performance->text_start : INFINITY);
}
