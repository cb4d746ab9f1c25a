#include "check/actors/monitor.h"

static uint64_t key_of(uint32_t set, Order order) {
    return hash_mix(order_key(order), set);
}

uint32_t monitor_follow(Monitor *monitor, uint32_t set, Order order) {
    if (set == DEADLOCKED || !timings_heed(&monitor->timings, order)) return set;
    if (!map_get(&monitor->by_set_and_order, key_of(set, order))) {
        LIST_PUSH(monitor->outcomes, timings_follow(&monitor->timings, set, order));
        map_put(&monitor->by_set_and_order, key_of(set, order), monitor->outcomes.count);
    }
    return monitor->outcomes.items[map_get(&monitor->by_set_and_order, key_of(set, order)) - 1];
}

static bool is_told(Monitor *monitor, uint32_t set, Order order) {
    if (!monitor->has_told) monitor->told = monitor->outcomes.count;
    monitor->has_told = true;
    return !timings_heed(&monitor->timings, order) ||
           map_get(&monitor->by_set_and_order, key_of(set, order)) - 1 < monitor->told;
}

bool monitor_has_learnt(Monitor *monitor) {
    bool has_learnt = monitor->has_told && monitor->outcomes.count > monitor->told;
    monitor->has_told = false;
    return has_learnt;
}

static bool follow_order(NativeCall *call) {
    Monitor *monitor = call->context;
    uint32_t set = (uint32_t)value_int(call->args[0]);
    Order order;
    if (!repertoire_read_order(monitor->timings.strider.troupe.repertoire, call->args[1], &order))
        return false;
    set = call->vm->is_supposing && !is_told(monitor, set, order)
              ? DEADLOCKED
              : monitor_follow(monitor, set, order);
    call->result = value_from_int(set);
    return set != DEADLOCKED || vm_fail(call->vm, E8201, "deadlock");
}

/* Its body becomes `SET = follow_order(SET, order)`. */
static void replace_direct(Monitor *monitor) {
    static const Shape SETS = {.kind = SHAPE_OPAQUE, .size = SHAPE_UNLISTABLE};
    Vm *vm = monitor->vm;
    Program *program = &vm->program;
    int32_t global = (int32_t)program->globals.count;
    monitor->native = (int32_t)vm->natives.count;
    LIST_PUSH(program->globals,
              (Global){.name = "actors", .shape = &SETS, .initial = program->constants.count});
    LIST_PUSH(program->constants, value_from_int(monitor->start));
    vm_register(vm, &(Native){"actor::follow_order", 2, follow_order, NULL}, 1, monitor);
    const Instruction code[COUNT_OF(monitor->code)] = {
        {.op = OP_GLOBAL, .rep = REP_INT, .a = 1, .x = global},
        {.op = OP_MOVE, .rep = REP_DATA, .a = 2, .b = 0},
        {.op = OP_NATIVE, .rep = REP_INT, .a = 1, .c = 2, .x = monitor->native},
        {.op = OP_SET_GLOBAL, .a = 1, .x = global},
        {.op = OP_INT, .rep = REP_INT, .a = 1},
        {.op = OP_RETURN, .rep = REP_INT, .a = 1}};
    memcpy(monitor->code, code, sizeof code);
    for (size_t i = 0; i < COUNT_OF(monitor->spans); i++) monitor->spans[i] = monitor->direct->span;
    monitor->original = *monitor->direct;
    monitor->direct->code = monitor->code;
    monitor->direct->code_size = COUNT_OF(code);
    monitor->direct->spans = monitor->spans;
    monitor->direct->register_count = 3;
    monitor->direct->liveness = NULL;
}

void monitor_init(Monitor *monitor, Repertoire *repertoire, const Cone *cone, uint32_t state_cap,
                  int64_t work) {
    *monitor = (Monitor){.vm = repertoire->vm, .native = -1};
    timings_init(&monitor->timings, repertoire, cone, state_cap, work);
    monitor->start = timings_start(&monitor->timings);
}

void monitor_enter_story(Monitor *monitor) {
    LIST_EACH (function, monitor->vm->program.functions) {
        if ((*function)->is_std && str_ends_with(str_from((*function)->name), "actor::direct"))
            monitor->direct = *function;
    }
    if (monitor->direct) replace_direct(monitor);
}

void monitor_leave_story(Monitor *monitor) {
    Vm *vm = monitor->vm;
    if (!monitor->direct) return;
    *monitor->direct = monitor->original;
    vm->program.globals.count--;
    vm->program.constants.count--;
    vm->natives.count--;
    vm_reset_globals(vm);
}

void monitor_destroy(Monitor *monitor) {
    timings_destroy(&monitor->timings);
    LIST_FREE(monitor->outcomes);
    map_free(&monitor->by_set_and_order);
}
