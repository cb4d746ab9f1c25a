#include "story/task_speakers.h"

#include "actor/repertoire.h"

#define SEVERAL (UINT32_MAX - 2)

typedef struct {
    const Program *program;
    uint32_t *actors; /* By function: an actor, NO_ACTOR or SEVERAL. */
    IndexList changed;
    ArcList shared; /* Whoever runs the first runs the second. */
} Casting;

static void cast(Casting *c, uint64_t task, uint32_t actor) {
    if (task >= c->program->functions.count || c->actors[task] == actor ||
        c->actors[task] == SEVERAL)
        return;
    c->actors[task] = c->actors[task] == NO_ACTOR ? actor : SEVERAL;
    LIST_PUSH(c->changed, (uint32_t)task);
}

static bool is_request(const Function *callee) {
    const char *name = function_short_name(callee);
    return callee->is_std && callee->kind >= KIND_TASK &&
           (str_starts_with(str_from(name), "story_req") ||
            str_starts_with(str_from(name), "task_req"));
}

static void read_calls(Casting *c, Sketcher *sketcher, const Repertoire *repertoire,
                       const Function *function) {
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        Instruction in = function->code[pc];
        if (OPCODE_INFO[in.op].x != X_FUNCTION) continue;
        const Function *callee = c->program->functions.items[in.x];
        if (callee->kind == KIND_TASK) LIST_PUSH(c->shared, (Arc){function->index, callee->index});
        if (!is_request(callee)) continue;
        uint32_t actor =
            repertoire_actor_of(repertoire, sketch_register(sketcher, function, pc, in.a));
        uint64_t task = (uint64_t)value_int(sketch_register(sketcher, function, pc, in.a + 2));
        if (actor != MYSELF)
            cast(c, task, actor == NO_ACTOR ? SEVERAL : actor);
        else if (task < c->program->functions.count)
            LIST_PUSH(c->shared, (Arc){function->index, (uint32_t)task});
    }
}

Value *find_task_speakers(Sketcher *sketcher) {
    const Program *program = &sketcher->catalog->vm->program;
    if (!program_has_tasks(program)) return NULL;
    uint32_t count = program->functions.count;
    Repertoire repertoire;
    repertoire_init(&repertoire, sketcher->catalog->vm);
    Casting c = {.program = program, .actors = NEW_ARRAY(uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) c.actors[i] = NO_ACTOR;
    for (uint32_t actor = 0; actor < repertoire.actors.count; actor++) {
        Job job;
        for (uint32_t habit = ACTOR_IDLE; habit <= ACTOR_ON_TOUCH; habit++) {
            if (actor_habit(&repertoire, actor, habit, &job)) cast(&c, job.task, actor);
        }
    }
    LIST_EACH (function, program->functions) {
        if ((*function)->kind >= KIND_TASK && !(*function)->is_std)
            read_calls(&c, sketcher, &repertoire, *function);
    }
    Neighbours callees = list_neighbours(count, &c.shared, false);
    while (c.changed.count) {
        uint32_t task = LIST_POP(c.changed);
        for (uint32_t i = callees.first[task]; i < callees.first[task + 1]; i++)
            cast(&c, callees.nodes[i], c.actors[task]);
    }
    Value *speakers = NEW_ARRAY(Value, count);
    for (uint32_t i = 0; i < count; i++) {
        if (c.actors[i] < SEVERAL) speakers[i] = actor_name(&repertoire, c.actors[i]);
    }
    free_neighbours(callees);
    LIST_FREE(c.shared);
    LIST_FREE(c.changed);
    memory_free(c.actors);
    repertoire_destroy(&repertoire);
    return speakers;
}
