/* For a game that begins at a later step: has everyone walk and act through the steps before it,
 * unseen and at once, so that they stand where a player would have left them. */
#include "player/player_private.h"
#include "story/exploration.h"

static void walk_to_arm(Roaming *roaming, Value trigger) {
    FieldPlay *field = &roaming->field;
    Member *walker = field_play_player(field);
    Goal goal;
    if (!walker || !walker->is_placed || !field_play_goal(field, trigger, &goal, NULL)) return;
    body_move_to(&walker->body, &field->terrain->surface, &goal, PATH_THOROUGH);
    const Member *other = field_play_addressed(field, trigger);
    roaming->company.addressed = other ? other->id : 0;
}

void catch_up_pass_step(void *context, uint32_t row) {
    Player *player = context;
    Roaming *roaming = &player->roaming;
    const Story *story = session_story(player->system.session);
    Timeline *previous = roaming->passed;
    if (player->state == PLAYER_CRASHED ||
        (!roaming->company.repertoire.actors.count && !roaming->field.terrain &&
         !screen_get(roaming->field.stage, story->screen, PROPERTY_FIELD)))
        return;
    roaming->passed = timeline_create(&(TimelineDesc){
        .stage = roaming->field.stage, .before = story->previous_screen, .screen = story->screen});
    timeline_finish(roaming->passed, 0);
    if (!previous) field_play_reset(&roaming->field);
    field_play_enter(&roaming->field, roaming->passed);
    acting_enter(player, ENTRANCE_SKIPPED, previous);
    timeline_destroy(previous);
    field_play_obey(&roaming->field, 0, true);
    acting_hurry(player, story_awaits_actors(story) ? TICKS_PER_HOUR : STEP_READING_TICKS);
    if (story->status == STORY_AT_CHOICE && value_count(choice_triggers(story->fiber->value)))
        walk_to_arm(roaming, row_trigger(story, row));
    field_play_finish(&roaming->field, 0);
}
