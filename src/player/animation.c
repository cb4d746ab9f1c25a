#include "player/animation.h"

#include <math.h>
#include <stdio.h>

#include "stage/animator.h"
#include "story/locale.h"
#include "story/sprite_settings.h"
#include "vm/text.h"

/* Loudness is measured against the loudest tick so far, and this many to come, so that a whisper
 * moves the lips as a shout does. */
enum { TICKS_AHEAD = 8 };
static const float QUIETEST_PEAK = 0.01f;
static const float SILENT_SHARE = 0.15f;

struct Animation {
    const Performance *performance;
    Animator animator;
    SpriteSettings settings;
    Diagnostics failures;
    uint32_t locale_revision;
    double next_element;

    Buffer speaker;
    const Asset *voice;
    Sound *sound; /* Opened only once some lips follow it, and read only as far as they have got. */
    LIST(float) loudness, peaks;
};

static void report(void *context, const SpriteEvent *event) {
    Animation *animation = context;
    if (event->kind != SPRITE_PROBLEM || !diag_is_error(event->problem->code)) return;
    Diagnostic *diag = sprite_report(event, &animation->failures);
    if (!diag) return;
    Buffer text = {0};
    diag_note(diag, (Span){0}, "the segment has stopped, and the game goes on");
    diag_render(diag, false, &text);
    fputs(text.data, stderr);
    buffer_free(&text);
}

static Str localize(void *context, Str path) {
    return locale_asset(((Animation *)context)->performance->runtime->locale, path);
}

static bool measure_tick(Animation *animation) {
    enum { BLOCK_FRAMES = 512 };
    float frames[BLOCK_FRAMES * 2];
    uint64_t rate = sound_rate(animation->sound);
    uint64_t tick = animation->loudness.count;
    size_t wanted = (tick + 1) * SPEECH_TICK_MS * rate / 1000 - tick * SPEECH_TICK_MS * rate / 1000;
    size_t total = 0;
    double energy = 0;
    for (size_t got;
         (got = sound_read(animation->sound, frames, MIN(wanted - total, BLOCK_FRAMES)));) {
        for (size_t i = 0; i < got * 2; i++) energy += (double)frames[i] * frames[i];
        total += got;
    }
    if (!total) return false;
    float loudness = (float)sqrt(energy / (double)(wanted * 2));
    LIST_PUSH(animation->loudness, loudness);
    LIST_PUSH(animation->peaks,
              fmaxf(loudness, tick ? LIST_LAST(animation->peaks) : QUIETEST_PEAK));
    return true;
}

static float voice_level(Animation *animation, int64_t tick) {
    if (!animation->sound)
        animation->sound =
            assets_open_sound(animation->performance->soundtrack->assets, animation->voice);
    while (animation->sound && animation->loudness.count <= tick + TICKS_AHEAD &&
           measure_tick(animation))
        continue;
    if (tick < 0 || tick >= animation->loudness.count) return 0;
    float peak = animation->peaks.items[MIN(tick + TICKS_AHEAD, animation->peaks.count - 1)];
    return fmaxf(animation->loudness.items[tick] / peak - SILENT_SHARE, 0) / (1 - SILENT_SHARE);
}

/* A step that is skipped or restored does not play its voice. */
static bool has_voice(const Animation *animation) {
    const Performance *performance = animation->performance;
    return animation->voice && (performance->voice.size || performance->voice_end > 0);
}

static int64_t next_tick(void *context, int64_t tick) {
    const Animation *animation = context;
    const Performance *performance = animation->performance;
    double ms = (double)tick * SPEECH_TICK_MS;
    double next = !performance->timeline  ? INFINITY
                  : !has_voice(animation) ? reveal_next_change(&performance->reveal, ms)
                  : performance->voice.size || ms < performance->voice_end ? performance->text_start
                                                                           : INFINITY;
    return isinf(next) ? SPRITE_NEVER : MAX(tick, (int64_t)(next / SPEECH_TICK_MS));
}

static float level(void *context, int64_t tick) {
    Animation *animation = context;
    if (next_tick(animation, tick) != tick) return 0;
    if (!has_voice(animation)) return SPEECH_UNVOICED;
    return voice_level(animation,
                       tick - (int64_t)(animation->performance->text_start / SPEECH_TICK_MS));
}

Animation *animation_create(const Performance *performance, Sources *sources, uint64_t seed) {
    Runtime *runtime = performance->runtime;
    Animation *animation = NEW(Animation);
    *animation = (Animation){
        .performance = performance,
        .animator =
            {.host = {.sprites = {runtime->stage.sprites, .observe = report, .context = animation},
                      .line = {.level = level, .next_tick = next_tick, .context = animation},
                      .localize = localize,
                      .context = animation},
             .seed = seed},
        .failures.sources = sources,
        .next_element = INFINITY};
    if (sprite_library_load(runtime->stage.sprites))
        animation->animator.host.sprites.settings =
            sprite_settings_open(&animation->settings, runtime);
    return animation;
}

void animation_destroy(Animation *animation) {
    animator_free(&animation->animator);
    sprite_settings_close(&animation->settings);
    diag_destroy(&animation->failures);
    buffer_free(&animation->speaker);
    sound_close(animation->sound);
    LIST_FREE(animation->loudness);
    LIST_FREE(animation->peaks);
    memory_free(animation);
}

void animation_enter(Animation *animation, const PerformanceDesc *desc) {
    const Performance *performance = animation->performance;
    const Step *step = &desc->story->step;
    buffer_truncate(&animation->speaker, 0);
    if (value_is_some(step->who)) text_flatten(value_field(step->who, 0), &animation->speaker);
    animation->animator.host.line.speaker = buffer_str(&animation->speaker);
    Value voice = locale_voice(performance->runtime->locale, step->voice, step->text);
    animation->voice = soundtrack_find(performance->soundtrack, value_str(value_field(voice, 0)));
    sound_close(animation->sound);
    animation->sound = NULL;
    animation->loudness.count = animation->peaks.count = 0;
    animator_enter(&animation->animator, performance->timeline, performance->now,
                   desc->entrance == ENTRANCE_RESTORED ? ANIMATOR_RESTORES
                   : desc->follows_on                  ? ANIMATOR_GOES_ON
                                                       : ANIMATOR_BEGINS);
}

static void follow_language(Animation *animation) {
    uint32_t revision = locale_revision(animation->performance->runtime->locale);
    if (revision != animation->locale_revision) animator_rename(&animation->animator);
    animation->locale_revision = revision;
}

void animation_show(Animation *animation, StageFrame *frame) {
    follow_language(animation);
    animator_show(&animation->animator, animation->performance->timeline,
                  animation->performance->now, frame);
}

double animation_next_picture(const Animation *animation) {
    return animator_next_change(&animation->animator);
}

Str animation_element_image(Animation *animation, uint64_t identity, Str path, double now) {
    follow_language(animation);
    return animator_show_element(&animation->animator, identity, path, now,
                                 animation->performance->now);
}

void animation_end_picture(Animation *animation) {
    animation->next_element = animator_end_picture(&animation->animator);
}

double animation_next_element(const Animation *animation) {
    return animation->next_element;
}
