/* An `explore!` step is a choice that also has a trigger for each arm, in a field that no program
 * can name. Whatever does not know of fields takes it for a menu. */
#pragma once

#include "story/story.h"

enum { CHOICE_TRIGGERS_FIELD = 7 };

/* A list in the order of the arms: a `Trigger`, or VALUE_NONE for a time limit. VALUE_NONE if the
 * choice is no exploration. */
static inline Value choice_triggers(Value choice) {
    return value_field(choice, CHOICE_TRIGGERS_FIELD);
}

/* For a row of an exploration's menu. VALUE_NONE if it is no arm. */
static inline Value row_trigger(const Story *story, uint32_t row) {
    uint32_t arm = 0, count = value_count(story->step.arms);
    while (arm < count && value_field(story->step.arms, arm) != story->menu.items[row].arm) arm++;
    return value_field(choice_triggers(story->fiber->value), arm);
}
