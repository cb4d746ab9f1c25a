#include "player/player_private.h"
#include "story/exploration.h"

/* In pairs: the two ends of each of a Steering's axes. */
static const Button CONTROLS[][3] = {
    {KEY_RIGHT, KEY_D, PAD_DPAD_RIGHT},
    {KEY_LEFT, KEY_A, PAD_DPAD_LEFT},
    {KEY_UP, KEY_W, PAD_DPAD_UP},
    {KEY_DOWN, KEY_S, PAD_DPAD_DOWN},
    {KEY_E, PAD_RIGHT_SHOULDER},
    {KEY_Q, PAD_LEFT_SHOULDER},
    {KEY_F, KEY_PAGE_DOWN},
    {KEY_R, KEY_PAGE_UP},
};

#define TICK_MS (1000.0 / FIELD_TICKS_PER_SECOND)

void roaming_init(Player *player) {
    player->roaming.field.stage = &player->desc.runtime->stage;
    acting_init(player);
}

void roaming_destroy(Roaming *roaming) {
    company_destroy(&roaming->company);
    timeline_destroy(roaming->passed);
    field_play_free(&roaming->field);
    LIST_FREE(roaming->lures);
}

static uint32_t controls_of(Button button) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < COUNT_OF(CONTROLS); i++) {
        for (uint32_t j = 0; j < COUNT_OF(*CONTROLS); j++)
            bits |= (uint32_t)(CONTROLS[i][j] == button) << i;
    }
    return button == BUTTON_NONE ? 0 : bits;
}

static bool has_control(const Player *player) {
    return player->system.narrative.is_exploring && play_has_input(player) &&
           !player->roaming.has_fired;
}

/* A press counts for a tick even if it was over before that came, as after a slow frame. */
static uint32_t active_controls(const Player *player) {
    if (!has_control(player)) return 0;
    uint32_t bits = player->roaming.tapped;
    for (Button button = 0; button < BUTTON_COUNT; button++) {
        if (player->controls.is_held[button]) bits |= controls_of(button);
    }
    return bits;
}

static double axis(uint32_t controls, uint32_t index) {
    return (double)(controls >> 2 * index & 1) - (double)(controls >> (2 * index + 1) & 1);
}

static bool find_goal(const Roaming *roaming, const Lure *lure, Goal *goal) {
    if (lure->actor == NO_ACTOR) return field_play_goal(&roaming->field, lure->trigger, goal, NULL);
    const Member *member = company_member(&roaming->company, lure->actor);
    if (member) *goal = (Goal){.kind = GOAL_WALKER, .at = member->body.at};
    return member;
}

/* Whoever the player is going up to does not wander off. */
static void address(Roaming *roaming, const Lure *lure) {
    const Member *member = !lure ? NULL
                           : lure->actor != NO_ACTOR
                               ? company_member(&roaming->company, lure->actor)
                               : field_play_addressed(&roaming->field, lure->trigger);
    roaming->company.addressed = member ? member->id : 0;
}

static void head_for(Roaming *roaming, const Lure *lure) {
    roaming->bound_for = lure;
    address(roaming, lure);
}

static void fire(Player *player, const Lure *lure) {
    Roaming *roaming = &player->roaming;
    body_stop(&field_play_player(&roaming->field)->body);
    player->work_due = player->system.context.now;
    if (lure->actor != NO_ACTOR) {
        head_for(roaming, NULL);
        if (!company_prompt(&roaming->company, lure->actor, ACTOR_ON_TALK))
            player_report_fault(player);
        return;
    }
    address(roaming, lure);
    roaming->has_fired = true;
    system_request(
        &player->system,
        (Request){REQUEST_SELECT, {narrative_arm(&player->system.narrative, lure->row)}});
}

/* An area fires as it is walked into. Whatever else is in reach is offered, the nearest first. */
static void watch_triggers(Player *player) {
    Roaming *roaming = &player->roaming;
    Narrative *narrative = &player->system.narrative;
    const FieldPlay *field = &roaming->field;
    if (!narrative->is_exploring || roaming->has_fired) return;
    const Member *walker = field_play_player(field);
    const Body *body = &walker->body;
    double nearest = INFINITY;
    narrative->offered_row = NO_ROW;
    roaming->offered = NULL;
    LIST_EACH (lure, roaming->lures) {
        Goal goal;
        if (!walker->is_placed || !find_goal(roaming, lure, &goal)) continue;
        bool is_met = goal_is_met(&field->terrain->surface, &goal, body->at);
        bool fires = goal.kind == GOAL_AREA ? !lure->was_met && body->stride > 0
                                            : lure == roaming->bound_for;
        lure->was_met = is_met;
        if (!is_met) continue;
        if (fires) {
            fire(player, lure);
            return;
        }
        double distance = goal.kind == GOAL_AREA ? MAP_EXTENT : level_distance(goal.at, body->at);
        /* A bystander must never keep the player from an arm. */
        if (lure->actor != NO_ACTOR) distance += 2 * MAP_EXTENT;
        if (distance < nearest) roaming->offered = lure;
        nearest = fmin(nearest, distance);
    }
    if (roaming->offered) narrative->offered_row = roaming->offered->row;
    if (!body->way.count && roaming->bound_for) head_for(roaming, NULL);
}

/* The checker has walked to each arm, but not after tasks have moved people through walls. While
 * one is out of reach, they are all a menu. */
static void survey_lures(Player *player) {
    enum { INTERVAL = 2 * FIELD_TICKS_PER_SECOND };
    Roaming *roaming = &player->roaming;
    const Member *walker = roaming->lures.count ? field_play_player(&roaming->field) : NULL;
    if (!roaming->company.has_strays || !walker || !walker->is_placed ||
        roaming->ticks < roaming->next_survey)
        return;
    roaming->next_survey = roaming->ticks + INTERVAL;
    Waypoints way = {0};
    bool is_open = true;
    LIST_EACH (lure, roaming->lures) {
        Goal goal;
        if (is_open && lure->actor == NO_ACTOR && find_goal(roaming, lure, &goal))
            is_open = path_find(&roaming->field.terrain->surface, walker->body.at, &goal,
                                PATH_THOROUGH, &way);
    }
    LIST_FREE(way);
    player->system.narrative.is_exploring = is_open;
    if (!is_open) roaming->offered = NULL;
}

/* Whether, once the step's orders are carried out, the player and all that the arms name are on the
 * field. If not, as in a game that was never checked, the arms stay a menu. */
static bool find_lures(Roaming *roaming, const Story *story) {
    Value triggers =
        story->status == STORY_AT_CHOICE ? choice_triggers(story->fiber->value) : VALUE_NONE;
    const Member *walker = field_play_player(&roaming->field);
    if (!value_count(triggers) || !member_is_expected(walker)) return false;
    for (uint32_t row = 0; row < story->menu.count; row++) {
        const MenuRow *shown = &story->menu.items[row];
        if (!shown->is_enabled || shown->is_timeout) continue;
        Lure lure = {row, NO_ACTOR, row_trigger(story, row), true};
        if (!field_play_expects(&roaming->field, lure.trigger)) return false;
        LIST_PUSH(roaming->lures, lure);
    }
    for (uint32_t actor = 0; actor < roaming->company.repertoire.actors.count; actor++) {
        if (actor_habit(&roaming->company.repertoire, actor, ACTOR_ON_TALK, &(Job){0}) &&
            company_member(&roaming->company, actor) != walker)
            LIST_PUSH(roaming->lures, (Lure){.row = NO_ROW, .actor = actor});
    }
    return true;
}

void roaming_enter(Player *player, Entrance entrance, bool follows_on) {
    Roaming *roaming = &player->roaming;
    FieldPlay *field = &roaming->field;
    Narrative *narrative = &player->system.narrative;
    follows_on |= roaming->passed != NULL;
    if (!follows_on) field_play_reset(field);
    field_play_enter(field, player->performance.timeline);
    timeline_destroy(roaming->passed);
    roaming->passed = NULL;
    acting_enter(player, entrance, follows_on);
    field_play_obey(field, 0, entrance != ENTRANCE_PLAYED);
    roaming->ticks = roaming->next_survey = roaming->lures.count = roaming->tapped = 0;
    roaming->bound_for = roaming->offered = NULL;
    if (entrance == ENTRANCE_SKIPPED) {
        acting_hurry(player, acting_frame_ticks(player));
        field_play_finish(field, 0);
    }
    roaming->has_fired = false;
    narrative->is_exploring = find_lures(roaming, narrative->story);
    if (!narrative->is_exploring) roaming->lures.count = 0;
    survey_lures(player);
    watch_triggers(player);
}

void roaming_finish(Player *player, bool at_once) {
    field_play_obey(&player->roaming.field, player->performance.now, at_once);
    if (!at_once) return;
    acting_hurry(player, acting_frame_ticks(player));
    field_play_finish(&player->roaming.field, player->performance.now);
    watch_triggers(player);
}

static bool is_field_moving(const Player *player) {
    return player->roaming.field.terrain &&
           (active_controls(player) || field_play_is_busy(&player->roaming.field));
}

double roaming_still_ms(Player *player) {
    uint32_t quiet = is_field_moving(player) ? 0 : company_quiet_ticks(&player->roaming.company);
    if (!quiet) return 0;
    return quiet == UINT32_MAX
               ? INFINITY
               : (double)(player->roaming.ticks + quiet + 1) * TICK_MS - player->performance.now;
}

void roaming_update(Player *player) {
    Roaming *roaming = &player->roaming;
    const Performance *performance = &player->performance;
    uint64_t due = (uint64_t)(performance->now / TICK_MS + 1e-6);
    while (roaming->ticks < due && !roaming->has_fired && isfinite(roaming_still_ms(player))) {
        double now = (double)++roaming->ticks * TICK_MS;
        uint32_t controls = now >= performance->text_start ? active_controls(player) : 0;
        roaming->tapped = 0;
        field_play_tick(
            &roaming->field, now,
            (Steering){axis(controls, 0), axis(controls, 1), axis(controls, 2), axis(controls, 3)});
        /* An event begins where a line would, so that it is not played behind a fade. */
        if (now < performance->text_start && story_awaits_actors(player->system.narrative.story))
            continue;
        if (!acting_tick(player)) return;
        const Member *walker = has_control(player) ? field_play_player(&roaming->field) : NULL;
        if (walker && walker->is_placed && !company_feel(&roaming->company, walker))
            player_report_fault(player);
        survey_lures(player);
        watch_triggers(player);
    }
    roaming->ticks = due;
    if (!roaming->has_fired && roaming->field.terrain && !field_play_is_busy(&roaming->field))
        field_play_obey(&roaming->field, performance->now, false);
}

/* Bodies are drawn between their last two ticks, so they move evenly at any drawing rate. */
static double lag_of(const Player *player) {
    return fmin(fmax((double)player->roaming.ticks + 1 - player->performance.now / TICK_MS, 0), 1);
}

void roaming_show(Player *player, StageFrame *frame) {
    if (frame->field.from.kind != CONTENT_MAP && frame->field.to.kind != CONTENT_MAP) return;
    FieldPlay *field = &player->roaming.field;
    field->smoothing = system_anti_aliasing(&player->system);
    field_play_show(field, player->performance.now, lag_of(player), frame);
    company_show(&player->roaming.company, lag_of(player));
}

bool roaming_press(Player *player, const InputEvent *event) {
    if (!has_control(player)) return false;
    Button button = event->button;
    uint32_t controls = controls_of(button);
    const Lure *offered = player->roaming.offered;
    if (!event->repeat) player->roaming.tapped |= controls;
    if (controls) return true;
    if (event->repeat || !offered || player->performance.now < player->performance.text_start ||
        (button != KEY_ENTER && button != KEY_SPACE && button != PAD_SOUTH))
        return false;
    fire(player, offered);
    return true;
}

/* The walker or the thing under the pointer, if an arm is for it. `hit` is on the map. */
static const Lure *find_clicked(const Roaming *roaming, const Lens *lens, Vec3 pointer, Vec3 hit,
                                Goal *goal) {
    LIST_EACH (lure, roaming->lures) {
        if (!find_goal(roaming, lure, goal) || goal->kind == GOAL_AREA) continue;
        Vec3 feet = lens_project(lens, goal->at);
        double scale = lens_reach(lens, feet.z), up = (pointer.y - feet.y) * scale;
        bool is_over = fabs(pointer.x - feet.x) * scale * lens->aspect < 0.5 && up > -0.2 &&
                       up < BODY_HEIGHT + 0.2;
        if (feet.z > 0 && is_over && feet.z < lens_project(lens, hit).z + 2) return lure;
    }
    return NULL;
}

bool roaming_click(Player *player) {
    Roaming *roaming = &player->roaming;
    Member *walker = has_control(player) ? field_play_player(&roaming->field) : NULL;
    if (!walker || !walker->is_placed || player->system.narrative.is_hidden ||
        player->performance.now < player->performance.text_start)
        return false;
    const Surface *surface = &roaming->field.terrain->surface;
    FieldCamera camera = field_play_camera(&roaming->field, player->performance.now, 0);
    Lens lens = lens_of(&camera, (double)player->width / player->height);
    Vec3 pointer = {.x = 2.0 * player->controls.pointer_x / player->width - 1,
                    .y = 1 - 2.0 * player->controls.pointer_y / player->height};
    Vec3 origin, direction;
    lens_ray(&lens, pointer.x, pointer.y, &origin, &direction);
    double distance = surface_cast(surface, origin, direction);
    Vec3 hit = vec3_along(origin, direction, fmin(distance, 10 * MAP_EXTENT));
    Goal goal;
    head_for(roaming, find_clicked(roaming, &lens, pointer, hit, &goal));
    if (!roaming->bound_for && isinf(distance)) return true;
    if (!roaming->bound_for) goal = (Goal){.kind = GOAL_POINT, .at = hit};
    body_move_to(&walker->body, surface, &goal, PATH_QUICK);
    watch_triggers(player);
    return true;
}
