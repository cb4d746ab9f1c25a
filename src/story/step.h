/* The parts of a `Say` or a `Choice` value. */
#pragma once

#include "vm/program.h"

enum { SAY_RENDER = 2 };
enum { CHOICE_RENDER_FIELD = 1, CHOICE_ARMS_FIELD };
/* An arm with a hotspot has a fourth field, and one that time picks has a fifth. */
enum { ARM_LABEL, ARM_SHOWN, ARM_ANSWER, ARM_HOTSPOT, ARM_TIME_LIMIT };

/* Each of the first five is an Option. */
typedef struct {
    Value who, voice, render, text, history;
    Value arms;     /* A list; it has no items for a line. */
    Value minigame; /* What the player runs in place of the menu, or VALUE_NONE. */
} Step;

static inline Step step_unpack(const Site *site, Value step) {
    if (site->kind == SITE_SAY) {
        return (Step){value_field(step, 0),
                      value_field(step, 1),
                      value_field(step, SAY_RENDER),
                      value_field(step, 3),
                      value_field(step, 4),
                      VALUE_NONE,
                      VALUE_NONE};
    }
    /* `choice!` puts its line, if it has one, after the three fields that Kagari declares. */
    return (Step){
        value_field(step, 3), value_field(step, 4), value_field(step, CHOICE_RENDER_FIELD),
        value_field(step, 5), VALUE_NONE,           value_field(step, CHOICE_ARMS_FIELD),
        value_field(step, 6)};
}

static inline Value arm_label(Value arm) {
    return value_field(arm, ARM_LABEL);
}

static inline bool arm_is_shown(Value arm) {
    return value_field(arm, ARM_SHOWN) != 0;
}

static inline Value arm_answer(Value arm) {
    return value_field(arm, ARM_ANSWER);
}

/* A `std::story::Hotspot`, or VALUE_NONE. */
static inline Value arm_hotspot(Value arm) {
    return value_count(arm) == ARM_HOTSPOT + 1 ? value_field(arm, ARM_HOTSPOT) : VALUE_NONE;
}

/* Such an arm is no row of the menu: it is taken when its time is up. Its value may also be that of
 * another arm, and a choice has at most one. */
static inline bool arm_is_timeout(Value arm) {
    return value_count(arm) > ARM_TIME_LIMIT;
}

static inline uint32_t arm_time_limit_ms(Value arm) {
    return (uint32_t)value_int(value_field(value_field(arm, ARM_TIME_LIMIT), 0));
}

/* Calls and laps allowed between one step and the next. Only a huge `for` comes near it. */
enum { STORY_BUDGET = 100000000 };
/* The longest `for` that is checked, and the most visits to one step that a route can count. */
enum { LAP_LIMIT = 1 << 20 };
