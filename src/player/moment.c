/* What the game's own elements show from moment to moment: the fades of the text window and the
 * menu, the reveal, the waiting sign and the countdown. */
#include <math.h>

#include "player/animation.h"
#include "player/player_private.h"

enum {
    FADE_MS = 160,
    /* The waiting sign bobs and then rests, so that a waiting game draws nothing. */
    BOB_MS = 600,
    BOB_COUNT = 2,
};

static bool is_shown(const Narrative *narrative, Property property) {
    return value_tag(narrative_screen_property(narrative, property)) == 0;
}

/* An empty window is only in the way, unless this very step fades it in or out. */
void moment_enter_step(Player *player, bool follows_on) {
    const Narrative *narrative = &player->system.narrative;
    StepState *step = &player->step;
    if (!follows_on) {
        const Stage *stage = &player->desc.runtime->stage;
        Value before = screen_get(stage, narrative->story->previous_screen, PROPERTY_TEXT_WINDOW);
        step->hud_shows_window = value_tag(before) == 0;
        step->has_window = narrative->story->steps_shown > 1;
    }
    bool shows = is_shown(narrative, PROPERTY_TEXT_WINDOW);
    bool has_content =
        player->performance.text.runs.count ||
        value_tag(narrative_screen_property(narrative, PROPERTY_SIDE_IMAGE)) == CONTENT_IMAGE ||
        value_tag(narrative_screen_property(narrative, PROPERTY_TEXT_MODE)) != 0;
    step->had_window = step->has_window && step->hud_shows_window;
    step->has_window = has_content || (shows ? !step->hud_shows_window : step->had_window);
    step->hud_is_changing = step->hud_shows_window != shows;
    step->hud_shows_window = shows;
}

/* How far through a span of time `elapsed` is. Lowers `*wait` to when that next changes. */
static float progress(double elapsed, double length, double *wait) {
    if (elapsed < length) *wait = fmin(*wait, fmax(-elapsed, 0));
    return (float)fmin(fmax(elapsed / length, 0), 1);
}

static void update_reveal(const Player *player, GameMoment *moment, double *wait) {
    const Performance *performance = &player->performance;
    const Narrative *narrative = &player->system.narrative;
    const Reveal *reveal = &performance->reveal;
    bool is_midway = isinf(reveal_end(reveal));
    /* A message may have more characters by now, in another language. */
    moment->revealed = performance->now >= reveal_end(reveal)
                           ? REVEAL_ALL
                           : reveal_count(reveal, performance->now);
    bool stops_for_click =
        is_midway || (performance->text.runs.count && narrative->story->status == STORY_AT_LINE);
    double waited = performance->now - reveal->halt;
    if (waited < 0) *wait = fmin(*wait, -waited);
    moment->awaits_click = waited >= 0 && stops_for_click && narrative->mode != PLAY_SKIP;
    moment->sign_lift = 0;
    if (!moment->awaits_click || player->system.context.is_still || player->step.is_at_rest) return;
    float turns = progress(waited, BOB_MS * BOB_COUNT, wait) * BOB_COUNT;
    moment->sign_lift = 2.5f * (1 - cosf(turns * 6.2831853f));
}

static void update_fades(const Player *player, GameMoment *moment, double *wait) {
    const Performance *performance = &player->performance;
    const StepState *step = &player->step;
    const Narrative *narrative = &player->system.narrative;
    double since_text = performance->now - performance->text_start;
    bool fades = !performance->is_hurried && !player->system.context.is_still;
    if (since_text < 0) *wait = fmin(*wait, -since_text);

    float presence = step->has_window;
    /* A window that the step itself fades in is left to the Hud. */
    if (fades && step->has_window && !step->had_window && !step->hud_is_changing)
        presence = progress(since_text, FADE_MS, wait);
    if (fades && !step->has_window && step->had_window)
        presence = 1 - progress(performance->now, FADE_MS, wait);
    bool has_menu = narrative->story->status == STORY_AT_CHOICE;
    float arrival = fades && has_menu ? progress(since_text, FADE_MS, wait) : 1;

    float *opacities = moment->opacities, in_sight = !narrative->is_hidden;
    opacities[HUD_TEXT_WINDOW] = in_sight * presence * player->frame.hud.text_window;
    opacities[HUD_QUICK_MENU] = in_sight * player->frame.hud.quick_menu;
    opacities[HUD_SPEAKER] = since_text < 0 ? 0 : in_sight;
    /* It takes clicks from its first moment, so it starts half way to solid. */
    opacities[HUD_MENU] = opacities[HUD_SPEAKER] * (1 + arrival) / 2;
}

double moment_update(Player *player) {
    const Performance *performance = &player->performance;
    const Narrative *narrative = &player->system.narrative;
    if (!performance->timeline) return INFINITY;
    GameMoment *moment = &player->system.context.game;
    double wait = performance_next_picture(performance) - performance->now;
    player_sample_frame(player);
    wait = fmin(wait, animation_next_picture(performance->animation) - performance->now);
    wait = fmin(wait, roaming_still_ms(player));
    update_reveal(player, moment, &wait);
    update_fades(player, moment, &wait);
    moment->side_image = player->frame.hud.side_image;
    double limit = narrative_time_limit_ms(narrative);
    bool is_timed = isfinite(limit) && limit > 0;
    moment->time_left = is_timed ? (float)(fmax(narrative->time_left_ms, 0) / limit) : 0;
    if (is_timed && performance->now >= performance->text_start && !narrative->is_hidden) wait = 0;
    /* A game that is covered stands still. */
    return player->system.modes.count > 1 ? INFINITY : wait;
}
