/* An `explore!` step is a choice that also has a trigger for each arm, in a field that no program
 * can name. Whatever does not know of fields takes it for a menu. */
#pragma once

#include "story/step.h"

enum { CHOICE_TRIGGERS_FIELD = 7 };

/* A list in the order of the arms: a `Trigger`, or VALUE_NONE for a time limit. VALUE_NONE if the
 * choice is no exploration. */
static inline Value choice_triggers(Value choice) {
    return value_field(choice, CHOICE_TRIGGERS_FIELD);
}
