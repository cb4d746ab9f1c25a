#include "story/foresee.h"

#include "vm/snapshot.h"

enum {
    BRANCH_LIMIT = 256,
    WORK_LIMIT = 50000,  /* Calls, laps and objects visited. */
    BYTES_PER_WORK = 16, /* Of a snapshot. */
    DRAW_WIDTH = 8,      /* Of a wider draw, only the outcome that is due is followed. */
};

/* A waiting story and one answer to give it. */
typedef struct {
    size_t snapshot_start, snapshot_end;
    Value globals, screen, answer;
    Random random;
    uint32_t distance;
} Branch;

typedef struct {
    Runtime *runtime;
    Fiber *fiber;
    LIST(Branch) queue;
    Buffer snapshots;
    ValueList kept; /* A root. */
    int64_t work_left;
    StepVisitor *visit;
    void *context;
} Walk;

static Value keep(Walk *walk, Value value) {
    LIST_PUSH(walk->kept, value_share(value));
    return value;
}

static void add_branch(Walk *walk, Branch branch, Value answer) {
    branch.answer = keep(walk, answer);
    if (walk->queue.count < BRANCH_LIMIT) LIST_PUSH(walk->queue, branch);
}

static void add_outcomes(Walk *walk, const Site *site, Branch branch) {
    const Shape *shape = site->answer;
    Heap *heap = &walk->runtime->vm->heap;
    /* A read of a Meta field draws nothing. */
    uint64_t due = site->meta ? 0 : random_up_to(&branch.random, shape->size - 1);
    add_branch(walk, branch, shape_value(heap, shape, due));
    for (uint64_t i = 0; shape->size <= DRAW_WIDTH && i < shape->size; i++)
        if (i != due) add_branch(walk, branch, shape_value(heap, shape, i));
}

/* Queues each way on from where the fiber waits. */
static void branch_out(Walk *walk, const Fiber *fiber, Branch branch) {
    Vm *vm = walk->runtime->vm;
    branch.snapshot_start = walk->snapshots.size;
    bool is_stored = snapshot_fiber(vm, fiber, SNAPSHOT_WITH_LINES, &walk->snapshots);
    branch.snapshot_end = walk->snapshots.size;
    walk->work_left -= (int64_t)(branch.snapshot_end - branch.snapshot_start) / BYTES_PER_WORK;
    if (!is_stored) return;
    branch.globals = keep(walk, *vm_globals(vm));
    const Site *site = &vm->program.sites.items[fiber->operand];
    if (site->kind == SITE_DRAW) {
        add_outcomes(walk, site, branch);
    } else if (site->kind == SITE_SAY) {
        add_branch(walk, branch, VALUE_UNIT);
    } else {
        Value arms = step_unpack(site, fiber->value).arms;
        for (uint32_t i = 0; i < MIN(value_count(arms), BRANCH_LIMIT); i++) {
            Value arm = value_field(arms, i);
            if (arm_is_shown(arm)) add_branch(walk, branch, arm_answer(arm));
        }
    }
}

static bool enter_step(Walk *walk, Branch *branch) {
    Vm *vm = walk->runtime->vm;
    const Site *site = &vm->program.sites.items[walk->fiber->operand];
    Step step = step_unpack(site, walk->fiber->value);
    vm->fuel = EVALUATION_BUDGET;
    bool is_entered =
        screen_enter_step(&walk->runtime->stage, branch->screen, step.render, &branch->screen);
    walk->work_left -= EVALUATION_BUDGET - vm->fuel;
    if (!is_entered) return false;
    walk->work_left -= walk->visit(walk->context, &step, keep(walk, branch->screen));
    branch->distance += site_stops_play(site);
    return branch->distance < FORESIGHT_STEPS;
}

/* A fault only ends the branch: the player may never go there. */
static void run(Walk *walk, Branch branch) {
    Vm *vm = walk->runtime->vm;
    FiberStatus status = fiber_run(vm, walk->fiber, walk->work_left);
    walk->work_left = vm->fuel;
    if (status == FIBER_DRAW || (status == FIBER_STEP && enter_step(walk, &branch)))
        branch_out(walk, walk->fiber, branch);
}

static void resume(Walk *walk, Branch branch) {
    Vm *vm = walk->runtime->vm;
    Str snapshot = {walk->snapshots.data + branch.snapshot_start,
                    branch.snapshot_end - branch.snapshot_start};
    walk->work_left -= (int64_t)snapshot.size / BYTES_PER_WORK;
    if (walk->work_left <= 0 || !restore_fiber(vm, snapshot, walk->fiber)) return;
    *vm_globals(vm) = branch.globals;
    fiber_answer(walk->fiber, branch.answer);
    run(walk, branch);
}

static void begin(Walk *walk, const Story *story) {
    Vm *vm = walk->runtime->vm;
    if (story) {
        if (story->fiber->status == FIBER_STEP && story->status != STORY_FAILED)
            branch_out(walk, story->fiber,
                       (Branch){.screen = keep(walk, story->screen), .random = story->random});
        return;
    }
    const Entry *entry = story_find_entry(&vm->program, NULL);
    if (!entry || !shape_is_listable(entry->arguments)) return;
    fiber_start_entry(vm, walk->fiber, entry, shape_value(&vm->heap, entry->arguments, 0));
    run(walk, (Branch){.screen = walk->runtime->stage.empty, .random = random_seeded(0)});
}

void foresee(Runtime *runtime, const Story *story, StepVisitor *visit, void *context) {
    Vm *vm = runtime->vm;
    Walk walk = {.runtime = runtime,
                 .fiber = fiber_create(vm),
                 .work_left = WORK_LIMIT,
                 .visit = visit,
                 .context = context};
    Fault fault = vm->fault;
    ValueList writes = runtime->pending_writes;
    runtime->pending_writes = (ValueList){0};
    vm_add_root(vm, (Root){.owner = &walk, .list = &walk.kept});
    vm_add_root(vm, (Root){.owner = &walk, .list = &writes});
    Value globals = keep(&walk, *vm_globals(vm));

    begin(&walk, story);
    for (uint32_t i = 0; i < walk.queue.count; i++) resume(&walk, walk.queue.items[i]);

    *vm_globals(vm) = globals;
    LIST_FREE(runtime->pending_writes);
    runtime->pending_writes = writes;
    vm->fault = fault;
    vm_remove_roots(vm, &walk);
    fiber_destroy(vm, walk.fiber);
    LIST_FREE(walk.queue);
    LIST_FREE(walk.kept);
    buffer_free(&walk.snapshots);
}
