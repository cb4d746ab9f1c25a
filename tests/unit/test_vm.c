/* The VM by itself, on hand-made bytecode, and on compiled bytecode that is then damaged. */
#include "base/random.h"
#include "lang/compile.h"
#include "story/story.h"
#include "unit.h"
#include "vm/snapshot.h"
#include "vm/verify.h"

#define CODE(...)                                                                                  \
    .code = (const Instruction[]){__VA_ARGS__},                                                    \
    .code_size = COUNT_OF(((const Instruction[]){__VA_ARGS__}))
#define INT(target, number)                                                                        \
    { OP_INT, REP_INT, target, .x = number }
#define RETURN(source)                                                                             \
    { OP_RETURN, REP_INT, source, .x = 0 }

static const Span NO_SPANS[16];
static const uint8_t ONE_INT[] = {REP_INT};

static void expect_refusal(Function function, const char *reason) {
    Vm *vm = vm_create();
    function.name = "f";
    function.register_count = 3;
    function.result = REP_INT;
    program_add_function(&vm->program, function);
    program_add_function(&vm->program,
                         (Function){.name = "scene", .kind = KIND_SCENE, .result = REP_INT});
    program_add_function(
        &vm->program,
        (Function){.name = "pure", .arity = 1, .parameters = ONE_INT, .result = REP_INT});
    Buffer problem = {0};
    assert_int_equal(verify_function(vm, &function, &problem), !*reason);
    if (!strstr(buffer_str(&problem).data, reason)) fail_msg("%s", problem.data);
    buffer_free(&problem);
    vm_destroy(vm);
}

TEST(the_verifier_refuses_each_kind_of_bad_code) {
    const Instruction call = {OP_CALL, REP_INT, 1, .c = 1, .x = 2};
    const Instruction record = {OP_RECORD, REP_DATA, 1, .x = 0};
    expect_refusal((Function){CODE(INT(1, 5), call, RETURN(1))}, "");
    expect_refusal((Function){CODE(INT(0, 1))}, "off the end");
    expect_refusal((Function){CODE(INT(3, 1), RETURN(0))}, "beyond the frame");
    expect_refusal((Function){CODE({OPCODE_COUNT, .x = 0})}, "no such opcode");
    expect_refusal((Function){CODE(RETURN(0))}, "not set");
    expect_refusal((Function){CODE(INT(1, 0), {OP_IF_EQ_N, 0, 1, .x = 2}, INT(0, 1), RETURN(0))},
                   "not set");
    expect_refusal((Function){CODE(INT(1, 5), INT(2, 5), call, RETURN(2))}, "not set");
    expect_refusal(
        (Function){CODE(INT(1, 0), {OP_MOVE, REP_INT, 0, .b = 1}, record, {OP_LOOP, .x = -2})},
        "not set");
    expect_refusal((Function){CODE(record, {OP_ADD_X, REP_INT, 0, .b = 1}, RETURN(0))},
                   "another type");
    expect_refusal((Function){CODE(INT(1, 0), {OP_LOAD, REP_INT, 0, .b = 1}, RETURN(0))},
                   "another type");
    expect_refusal((Function){CODE(record, call, RETURN(1))}, "wrong type");
    expect_refusal((Function){CODE(record, {OP_RETURN, REP_DATA, 1, .x = 0})},
                   "returns the wrong type");
    expect_refusal((Function){CODE({OP_CALL, REP_INT, 0, .x = 2}, RETURN(0))}, "wrong number");
    expect_refusal((Function){CODE({OP_CALL, REP_INT, 0, .x = 1}, RETURN(0))}, "forbidden kind");
    expect_refusal((Function){CODE({OP_JUMP, .x = 0})}, "immediate");
    expect_refusal((Function){CODE({OP_JUMP, .x = 2}, RETURN(0))}, "immediate");
    expect_refusal((Function){CODE({OP_CONSTANT, REP_INT, 0, .x = 0}, RETURN(0))}, "immediate");
    expect_refusal((Function){CODE({OP_DRAW, REP_INT, 0, .x = 0}, RETURN(0))}, "immediate");
}

/* Counts down through tail calls, waiting once on each lap. */
TEST(tail_calls_add_no_frame_and_fibers_keep_their_own_state) {
    Vm *vm = vm_create();
    LIST_PUSH(vm->program.sites, (Site){.kind = SITE_DRAW});
    Function scene = {CODE({OP_IF_EQ_N, 0, 0, .x = 4}, {OP_DRAW, REP_INT, 1, .x = 0},
                           {OP_SUB, REP_INT, 1, .b = 0, .c = 1}, {OP_TAIL_CALL, REP_INT, 1, .c = 1},
                           RETURN(0)),
                      .name = "hub",
                      .kind = KIND_SCENE,
                      .arity = 1,
                      .parameters = ONE_INT,
                      .result = REP_INT,
                      .register_count = 2,
                      .spans = NO_SPANS};
    program_add_function(&vm->program, scene);
    assert_true(verify_function(vm, &scene, NULL));
    Fiber *fibers[] = {fiber_create(vm), fiber_create(vm)};
    int laps[2] = {0};
    for (int i = 0; i < 2; i++)
        fiber_start(vm, fibers[i], value_from_int(0), &(Value){value_from_int(9000)}, 1);
    while (fibers[0]->status != FIBER_DONE) {
        for (int i = 0; i < 2; i++) {
            if (fiber_run(vm, fibers[i], 10) != FIBER_DRAW) continue;
            assert_int_equal(fibers[i]->frames.count, 1);
            fiber_answer(fibers[i], value_from_int(i + 1));
            laps[i]++;
        }
    }
    assert_int_equal(laps[0], 9000);
    assert_int_equal(laps[1], 4500);
    vm_destroy(vm);
}

typedef struct {
    Sources sources;
    Diagnostics diags;
    Project project;
    Runtime *runtime;
} Compiled;

static bool compile_sample(Compiled *game, Runtime *runtime) {
    *game = (Compiled){.diags.sources = &game->sources, .runtime = runtime};
    assert_true(project_open(&game->project, &(ProjectDesc){.path = "tests/games/vm/sample.kix"},
                             &game->diags));
    return compile(
        &(CompileDesc){.project = &game->project, .diags = &game->diags, .vm = runtime->vm});
}

static void close_sample(Compiled *game) {
    runtime_destroy(game->runtime);
    project_destroy(&game->project);
    diag_destroy(&game->diags);
    sources_destroy(&game->sources);
}

static Value function_named(const Vm *vm, const char *name) {
    int64_t index = program_find_function(&vm->program, str_from(name));
    assert_true(index >= 0);
    return value_from_int(index);
}

TEST(code_that_fails_verification_is_E7003) {
    Runtime *runtime = runtime_create();
    runtime->vm->natives.items[vm_find_native(runtime->vm, "screen::core::spawn")].arity++;
    Compiled game;
    assert_false(compile_sample(&game, runtime));
    assert_int_equal(game.diags.list.items[0]->code, E7003);
    close_sample(&game);
}

TEST(closures_are_reclaimed_even_in_cycles) {
    Compiled game;
    assert_true(compile_sample(&game, runtime_create()));
    Vm *vm = game.runtime->vm;
    Value result;
    assert_true(vm_call(vm, function_named(vm, "churn"), NULL, 0, &result));
    assert_int_equal(value_int(result), 100000);
    assert_true(vm->heap.allocated > 9000000);
    assert_true(vm->heap.pages.count < 200);
    close_sample(&game);
}

/* Plays the sample's story for a while. Gives a digest of the steps shown and of the ending. */
static uint64_t play_sample(Vm *vm, Fiber *fiber, bool through_snapshots) {
    uint64_t digest = 0;
    vm_reset_globals(vm);
    fiber_start(vm, fiber, function_named(vm, "Main"), NULL, 0);
    for (int steps = 0; steps < 20 && fiber_run(vm, fiber, 2000) == FIBER_STEP; steps++) {
        Buffer stack = {0};
        Buffer globals = {0};
        if (through_snapshots) {
            assert_true(snapshot_fiber(vm, fiber, SNAPSHOT_WITH_LINES, &stack));
            assert_true(snapshot_value(vm, *vm_globals(vm), SNAPSHOT_WITH_LINES, &globals));
            memset(fiber->stack, 0, fiber->stack_size * sizeof(Value));
            vm_reset_globals(vm);
            assert_true(restore_fiber(vm, buffer_str(&stack), fiber));
            assert_true(restore_value(vm, buffer_str(&globals), vm_globals(vm)));
        }
        buffer_truncate(&stack, 0);
        snapshot_value(vm, fiber->value, SNAPSHOT_WITH_LINES, &stack);
        digest = hash_mix(digest, hash_bytes(buffer_str(&stack)));
        fiber_answer(fiber, VALUE_UNIT);
        buffer_free(&stack);
        buffer_free(&globals);
    }
    return hash_mix(digest, fiber->status == FIBER_DONE ? (uint64_t)value_int(fiber->value) : 0);
}

TEST(a_restored_fiber_goes_on_alike_with_its_references) {
    Compiled game;
    assert_true(compile_sample(&game, runtime_create()));
    Vm *vm = game.runtime->vm;
    Fiber *fiber = fiber_create(vm);
    assert_int_equal(play_sample(vm, fiber, true), play_sample(vm, fiber, false));
    assert_int_equal(value_int(fiber->value), 9);
    close_sample(&game);
}

TEST(damaged_snapshots_are_refused_or_run_safely) {
    Compiled game;
    assert_true(compile_sample(&game, runtime_create()));
    Vm *vm = game.runtime->vm;
    Fiber *fiber = fiber_create(vm);
    vm_reset_globals(vm);
    fiber_start(vm, fiber, function_named(vm, "Main"), NULL, 0);
    assert_int_equal(fiber_run(vm, fiber, 1000), FIBER_STEP);
    Buffer bytes = {0};
    assert_true(snapshot_fiber(vm, fiber, SNAPSHOT_WITH_LINES, &bytes));
    Random random = random_seeded(3);
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
        size_t at = random_up_to(&random, bytes.size - 1);
        char original = bytes.data[at];
        bytes.data[at] = (char)random_up_to(&random, round % 2 ? 255 : 24);
        refused += !restore_fiber(vm, buffer_str(&bytes), fiber);
        for (int steps = 0; steps < 9 && fiber_run(vm, fiber, 1000) == FIBER_STEP; steps++)
            fiber_answer(fiber, VALUE_UNIT);
        bytes.data[at] = original;
    }
    assert_in_range(refused, 1000, 4500);
    for (size_t size = 0; size < bytes.size; size++)
        assert_false(restore_fiber(vm, (Str){bytes.data, size}, fiber));
    buffer_free(&bytes);
    close_sample(&game);
}

static Value record_within_itself(Heap *heap) {
    Value record = HEAP_RECORD(heap, 0, VALUE_UNIT, VALUE_UNIT);
    value_object(record)->items[0] = value_object(record)->items[1] = record;
    return record;
}

TEST(comparing_and_hashing_end_on_a_record_within_itself) {
    Vm *vm = vm_create();
    Value a = record_within_itself(&vm->heap), b = record_within_itself(&vm->heap);
    assert_true(value_equal(a, b));
    assert_false(value_equal(HEAP_RECORD(&vm->heap, 0, a, value_from_int(1)),
                             HEAP_RECORD(&vm->heap, 0, b, value_from_int(2))));
    assert_int_equal(value_hash(a), value_hash(b));
    vm_destroy(vm);
}

static void damage(Instruction *in, Random *random) {
    uint16_t small = (uint16_t)random_up_to(random, 7);
    switch (random_up_to(random, 5)) {
    case 0: in->op = (uint8_t)random_up_to(random, OPCODE_COUNT); break;
    case 1: in->rep = (uint8_t)random_up_to(random, REP_COUNT); break;
    case 2: in->a = small; break;
    case 3: in->b = small; break;
    case 4: in->c = small; break;
    default: in->x += small - 4;
    }
}

TEST(whatever_passes_the_verifier_runs_safely) {
    Compiled game;
    assert_true(compile_sample(&game, runtime_create()));
    Vm *vm = game.runtime->vm;
    Fiber *fiber = fiber_create(vm);
    Random random = random_seeded(11);
    Buffer problem = {0};
    int accepted = 0;
    for (int round = 0; round < 30000; round++) {
        Function *function =
            vm->program.functions.items[random_up_to(&random, vm->program.functions.count - 1)];
        if (function->code_size == 1) continue;
        Instruction *victim =
            (Instruction *)&function->code[random_up_to(&random, function->code_size - 1)];
        Instruction original = *victim;
        damage(victim, &random);
        buffer_truncate(&problem, 0);
        if (verify_function(vm, function, &problem)) {
            accepted++;
            play_sample(vm, fiber, false);
            fiber_start(vm, fiber, function_named(vm, "staging"), &game.runtime->stage.empty, 1);
            fiber_run(vm, fiber, 2000);
        }
        *victim = original;
    }
    assert_in_range(accepted, 5000, 25000);
    buffer_free(&problem);
    close_sample(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verifier_refuses_each_kind_of_bad_code),
        cmocka_unit_test(tail_calls_add_no_frame_and_fibers_keep_their_own_state),
        cmocka_unit_test(code_that_fails_verification_is_E7003),
        cmocka_unit_test(closures_are_reclaimed_even_in_cycles),
        cmocka_unit_test(a_restored_fiber_goes_on_alike_with_its_references),
        cmocka_unit_test(damaged_snapshots_are_refused_or_run_safely),
        cmocka_unit_test(comparing_and_hashing_end_on_a_record_within_itself),
        cmocka_unit_test(whatever_passes_the_verifier_runs_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
