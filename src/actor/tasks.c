/* Runs a task down every outcome, breadth first. Wherever it stops in a new state is a deed. */
#include "actor/repertoire.h"
#include "field/map.h"
#include "vm/number.h"
#include "vm/snapshot.h"

/* Calls and laps, and bytes of its states, over all of one task. */
enum { TASK_BUDGET = 100000000, STATE_BYTE_LIMIT = 256 << 20 };
enum { PERFORMED_KIND, PERFORMED_TICKS, PERFORMED_SUBJECT, PERFORMED_OFFSET };

typedef struct {
    Repertoire *repertoire;
    const Function *function;
    Fiber *fiber;
    uint32_t first;
    Interner states; /* One for each deed. */
    Buffer bytes;
    int64_t budget, room;
} Unfolder;

static Span innermost_span(const Unfolder *u) {
    Span span = u->function->span;
    LIST_EACH (frame, u->fiber->frames) {
        if (!frame->function->is_std) span = frame_span(frame);
    }
    return span;
}

static bool refuse_size(const Unfolder *u) {
    Vm *vm = u->repertoire->vm;
    vm_fail(vm, E8204, "the task `%s` is too long, or counts without end", u->function->name);
    vm->fault.span = u->function->span;
    return false;
}

static double distance_of(Value offset, uint32_t axis) {
    return fmin(fmax(number_to_double(value_field(offset, axis)), -MAP_EXTENT), MAP_EXTENT);
}

static bool read_performed(const Unfolder *u, Deed *deed) {
    Repertoire *repertoire = u->repertoire;
    const Frame *top = &LIST_LAST(u->fiber->frames);
    Value performed = u->fiber->stack[top->base + top->pc->a];
    Value offset = value_field(performed, PERFORMED_OFFSET);
    deed->kind = MIN(value_tag(value_field(performed, PERFORMED_KIND)), DEED_SAY);
    deed->ticks =
        (uint32_t)MIN(MAX(value_int(value_field(performed, PERFORMED_TICKS)), 1), TICKS_PER_HOUR);
    deed->subject = value_share(value_field(performed, PERFORMED_SUBJECT));
    deed->has_offset = offset != VALUE_NONE;
    if (deed->has_offset)
        deed->offset = vec3_scale(
            (Vec3){distance_of(offset, 0), distance_of(offset, 1), distance_of(offset, 2)},
            1.0 / deed->ticks);
    deed->job.actor = repertoire_actor_of(repertoire, deed->subject);
    if (!deed_is_request(deed)) LIST_PUSH(repertoire->subjects, deed->subject);
    if (!deed_is_request(deed) || repertoire_read_job(repertoire, deed->subject, true, &deed->job))
        return true;
    repertoire->vm->fault.span = deed->span;
    return false;
}

/* Runs on to the next deed, and adds it if it is new. */
static bool reach_deed(Unfolder *u, uint32_t *index) {
    Repertoire *repertoire = u->repertoire;
    Vm *vm = repertoire->vm;
    FiberStatus status = fiber_run(vm, u->fiber, EVALUATION_BUDGET);
    if (status == FIBER_FAILED) return false;
    if (status != FIBER_DONE && status != FIBER_DRAW && status != FIBER_PAUSED)
        return vm_fail(vm, DIAG_NONE, "the task cannot run");
    u->budget -= EVALUATION_BUDGET - vm->fuel + 1;
    buffer_truncate(&u->bytes, 0);
    if (u->budget < 0 || !snapshot_fiber(vm, u->fiber, SNAPSHOT_WITH_LINES, &u->bytes))
        return refuse_size(u);
    *index = u->first + interner_add(&u->states, buffer_str(&u->bytes));
    if (*index < repertoire->deeds.count) return true;

    Deed deed = {.kind = DEED_END, .task = u->function->index, .span = innermost_span(u)};
    uint64_t outcomes =
        status == FIBER_DRAW ? vm->program.sites.items[u->fiber->operand].answer->size : 1;
    u->room -= (int64_t)u->bytes.size;
    if (u->states.strings.count > TASK_DEED_LIMIT || *index >= GAME_DEED_LIMIT || u->room < 0 ||
        !outcomes || outcomes > TASK_DEED_LIMIT ||
        repertoire->branches.count > 10 * GAME_DEED_LIMIT)
        return refuse_size(u);
    if (status == FIBER_DRAW) {
        deed.kind = DEED_DRAW;
        deed.ticks = (uint32_t)outcomes;
    }
    if (status == FIBER_PAUSED && !read_performed(u, &deed)) return false;
    LIST_PUSH(repertoire->deeds, deed);
    return true;
}

static bool follow_deed(Unfolder *u, uint32_t index) {
    Repertoire *repertoire = u->repertoire;
    Vm *vm = repertoire->vm;
    Deed deed = repertoire->deeds.items[index];
    bool draws = deed.kind == DEED_DRAW;
    uint32_t next = 0, first_branch = repertoire->branches.count;
    for (uint32_t outcome = 0; outcome < deed_outcomes(&deed); outcome++) {
        if (!restore_fiber(vm, u->states.strings.items[index - u->first], u->fiber))
            return refuse_size(u);
        const Site *site = draws ? &vm->program.sites.items[u->fiber->operand] : NULL;
        fiber_answer(u->fiber, site ? shape_value(&vm->heap, site->answer, outcome) : VALUE_UNIT);
        if (!reach_deed(u, &next)) return false;
        if (draws) LIST_PUSH(repertoire->branches, next);
    }
    /* An idle task begins again after its end. */
    repertoire->deeds.items[index].next = draws                   ? first_branch
                                          : deed.kind == DEED_END ? u->first
                                                                  : next;
    return true;
}

static bool unfold(Repertoire *repertoire, const Function *function) {
    Vm *vm = repertoire->vm;
    Unfolder u = {repertoire,
                  function,
                  fiber_create(vm),
                  repertoire->deeds.count,
                  .budget = TASK_BUDGET,
                  .room = STATE_BYTE_LIMIT};
    uint32_t branches = repertoire->branches.count, subjects = repertoire->subjects.count;
    fiber_start(vm, u.fiber, value_from_int(function->index), NULL, 0);
    bool is_sound = reach_deed(&u, &(uint32_t){0});
    for (uint32_t i = u.first; is_sound && i < repertoire->deeds.count; i++)
        is_sound = follow_deed(&u, i);
    if (is_sound) {
        map_put(&repertoire->tasks, function->index,
                map_pair(u.first, repertoire->deeds.count - u.first));
    } else {
        repertoire->deeds.count = u.first;
        repertoire->branches.count = branches;
        repertoire->subjects.count = subjects;
    }
    fiber_destroy(vm, u.fiber);
    interner_free(&u.states);
    buffer_free(&u.bytes);
    return is_sound;
}

bool repertoire_task(Repertoire *repertoire, uint32_t function, Task *task) {
    const Program *program = &repertoire->vm->program;
    uint64_t known = map_get(&repertoire->tasks, function);
    *task = (Task){(uint32_t)(known >> 32), (uint32_t)known};
    if (known) return true;
    if (function >= program->functions.count ||
        program->functions.items[function]->kind != KIND_TASK)
        return vm_fail(repertoire->vm, E4014, "what is asked of an actor is not a task");
    return unfold(repertoire, program->functions.items[function]) &&
           repertoire_task(repertoire, function, task);
}

ArcList task_arcs(const Repertoire *repertoire, Task task) {
    ArcList arcs = {0};
    for (uint32_t i = 0; i < task.count; i++) {
        const Deed *deed = &repertoire->deeds.items[task.first + i];
        for (uint32_t outcome = 0; outcome < deed_outcomes(deed); outcome++)
            LIST_PUSH(arcs, (Arc){i, deed_after(repertoire, deed, outcome) - task.first});
    }
    return arcs;
}
