#include "player/performance.h"

#include <math.h>

#include "player/animation.h"

static double sound_length_ms(void *context, Str path) {
    Soundtrack *soundtrack = ((Performance *)context)->soundtrack;
    return assets_sound_ms(soundtrack->assets, soundtrack_find(soundtrack, path));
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

static void follow_volumes(Soundtrack *soundtrack, Timeline *timeline, double now) {
    for (uint8_t i = 0; i < (uint8_t)CHANNEL_COUNT; i++)
        soundtrack_set_volume(soundtrack, i, (float)timeline_volume(timeline, i, now));
}

static void play_sounds(Performance *performance, bool with_one_shots) {
    Soundtrack *soundtrack = performance->soundtrack;
    double now = performance->now;
    for (SoundEvent event; timeline_take_sound_event(performance->timeline, now, &event);) {
        if (with_one_shots || event.kind != SOUND_EVENT_PLAY) soundtrack_apply(soundtrack, &event);
    }
    follow_volumes(soundtrack, performance->timeline, now);
    if (performance->voice.size && now >= performance->text_start) {
        soundtrack_set_voice(soundtrack, performance->voice);
        performance->voice_end = now + sound_length_ms(performance, performance->voice);
        performance->voice = (Str){0};
    }
}

static void note_hurry(Performance *performance) {
    performance->is_hurried = true;
    performance->text_start = fmin(performance->text_start, performance->now);
    publish_marks(performance);
}

static void run_to_end(Performance *performance) {
    reveal_finish(&performance->reveal, performance->now);
    note_hurry(performance);
    timeline_finish(performance->timeline, performance->now);
}

void performance_finish(Performance *performance) {
    performance->voice = (Str){0};
    run_to_end(performance);
    play_sounds(performance, false);
}

static void start_reveal(Performance *performance, const PerformanceDesc *desc) {
    Value text = desc->story->step.text;
    const UiContext *ui = desc->ui;
    if (value_is_some(text))
        rich_text_set(&performance->text, ui->host, value_field(text, 0), &ui->text);
    else
        rich_text_set_plain(&performance->text, (Str){0}, &ui->text);
    rich_text_layout(&performance->text, ui->host, ui->bounds.width);
    reveal_start(&performance->reveal, &performance->text, desc->character_ms,
                 performance->text_start);
    publish_marks(performance);
}

void performance_enter(Performance *performance, const PerformanceDesc *desc) {
    const Story *story = desc->story;
    Timeline *previous = performance->timeline;
    performance->timeline =
        timeline_create(&(TimelineDesc){.stage = &performance->runtime->stage,
                                        .before = story->previous_screen,
                                        .screen = story->screen,
                                        .previous = desc->follows_on ? previous : NULL,
                                        .previous_ms = performance->now,
                                        .animations_off = desc->ui->is_still,
                                        .sound_length_ms = sound_length_ms,
                                        .is_gate_open = is_gate_open,
                                        .context = performance});
    timeline_destroy(previous);
    animation_enter(performance->animation, desc);
    performance->now = performance->voice_end = 0;
    performance->is_hurried = false;
    performance->text_start = timeline_text_start(performance->timeline);
    start_reveal(performance, desc);
    /* It lasts only until bytecode next runs, but the asset's own path lasts for ever. */
    Value voice = locale_voice(performance->runtime->locale, story->step.voice, story->step.text);
    const Asset *asset =
        assets_find(performance->soundtrack->assets, value_str(value_field(voice, 0)));
    performance->voice = asset ? str_from(asset->path) : (Str){0};
    if (desc->entrance == ENTRANCE_RESTORED) {
        run_to_end(performance);
        for (SoundEvent event; timeline_take_sound_event(performance->timeline, 0, &event);)
            continue;
        performance_restore_channels(performance, story->screen);
    }
    if (desc->entrance == ENTRANCE_SKIPPED)
        performance_finish(performance);
    else
        play_sounds(performance, true);
}

void performance_restore_channels(Performance *performance, Value screen) {
    Stage *stage = &performance->runtime->stage;
    Timeline *timeline = timeline_create(&(TimelineDesc){
        .stage = stage, .before = stage->empty, .screen = screen, .animations_off = true});
    timeline_finish(timeline, 0);
    SoundEvent tracks[CHANNEL_COUNT];
    for (uint8_t i = 0; i < (uint8_t)CHANNEL_COUNT; i++)
        tracks[i] = (SoundEvent){.channel = i, .path = {"", 0}};
    for (SoundEvent event; timeline_take_sound_event(timeline, 0, &event);) {
        if (event.kind == SOUND_EVENT_TRACK) tracks[event.channel] = event;
    }
    follow_volumes(performance->soundtrack, timeline, 0);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        soundtrack_keep_track(performance->soundtrack, &tracks[i]);
    soundtrack_cut_remnants(performance->soundtrack);
    timeline_destroy(timeline);
}

void performance_drop(Performance *performance) {
    timeline_destroy(performance->timeline);
    performance->timeline = NULL;
}

void performance_destroy(Performance *performance) {
    animation_destroy(performance->animation);
    performance_drop(performance);
    reveal_free(&performance->reveal);
    rich_text_free(&performance->text);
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

double performance_rest(const Performance *performance) {
    const Reveal *reveal = &performance->reveal;
    double end = reveal_end(reveal);
    return isinf(end) ? reveal->halt : fmax(end, timeline_end(performance->timeline));
}

double performance_next_picture(const Performance *performance) {
    return fmin(timeline_next_picture(performance->timeline, performance->now),
                reveal_next_change(&performance->reveal, performance->now));
}

double performance_next_sound(const Performance *performance) {
    return fmin(timeline_next_sound(performance->timeline, performance->now),
                performance->voice.size ? performance->text_start : INFINITY);
}
