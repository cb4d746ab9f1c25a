#include "actor/schedule.h"

#include "base/fields.h"

void schedule_format(const Schedule *schedule, Buffer *out) {
    LIST_EACH (move, *schedule) {
        buffer_format(out, move == schedule->items ? "%c" : ".%c", move->kind);
        if (move->kind != MOVE_ORDER) buffer_format(out, "%u", move->actor);
        if (move->outcome) buffer_format(out, "-%u", move->outcome);
    }
}

static bool read_number(Str digits, uint32_t *number) {
    uint64_t value = 0;
    bool is_number = !digits.size || str_to_unsigned(digits, &value);
    *number = (uint32_t)value;
    return is_number && value <= UINT32_MAX;
}

bool schedule_parse(Str text, Schedule *schedule) {
    while (text.size) {
        Str word = str_take_field(&text, '.');
        if (!word.size || !strchr("srbtu", *word.data)) return false;
        Move move = {.kind = (MoveKind)*word.data};
        word = (Str){word.data + 1, word.size - 1};
        if (!read_number(str_take_field(&word, '-'), &move.actor) ||
            !read_number(word, &move.outcome))
            return false;
        LIST_PUSH(*schedule, move);
    }
    return true;
}

static bool run(Troupe *troupe, Move move) {
    for (uint32_t done = 0; done <= TASK_DEED_LIMIT && troupe_can_move(troupe, move.actor);
         done++) {
        const Deed *deed = errand_deed(troupe, troupe_top(troupe, move.actor));
        if (!deed_is_action(deed))
            return move.outcome < MAX(deed_outcomes(deed), 1) &&
                   troupe_step(troupe, move.actor, move.outcome);
        troupe_step(troupe, move.actor, 0);
    }
    return false;
}

bool troupe_make_move(Troupe *troupe, Move move) {
    if (move.actor >= troupe->repertoire->actors.count) return false;
    if (move.kind == MOVE_RUN) return run(troupe, move);
    if (move.kind == MOVE_BEGIN) {
        Errand *top = troupe_top(troupe, move.actor);
        if (top) top->has_begun = true;
        return top;
    }
    Job job;
    return actor_habit(troupe->repertoire, move.actor,
                       move.kind == MOVE_TALK ? ACTOR_ON_TALK : ACTOR_ON_TOUCH, &job) &&
           troupe_request(troupe, job);
}
