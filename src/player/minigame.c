#include "player/minigame.h"

#include <math.h>
#include <stdio.h>

#include "player/player_private.h"
#include "player/tape.h"
#include "vm/real.h"
#include "vm/signal.h"

enum {
    TICKS_PER_SECOND = 60,
    /* Real time that is not made up for at once: past it the game slows, and the player can react.
     */
    STALL_MS = 100,
    SPRITE_LIMIT = 50000,
    SOUNDS_PER_TICK = 8,
    POINTER_LIMIT = 1 << 20,
};

/* The fields of `Frame`. */
enum { OUTPUT_SPRITES, OUTPUT_SOUNDS, OUTPUT_RESULT };

struct Minigame {
    Runtime *runtime;
    Fiber *fiber;
    Value sf, output; /* Rooted together. */
    uint64_t ticks;
    double clock_ms; /* Since the first tick. */
    uint8_t buttons[BUTTON_COUNT];
};

static const Story *story_of(const Player *player) {
    return player->system.narrative.story;
}

void minigame_enter(Player *player) {
    if (!story_of(player)->step.minigame) return;
    Runtime *runtime = player->desc.runtime;
    Minigame *game = player->minigame = NEW(Minigame);
    *game = (Minigame){.runtime = runtime, .fiber = fiber_create(runtime->vm)};
    vm_add_root(runtime->vm, (Root){.owner = game, .values = &game->sf, .count = 2});
}

void minigame_leave(Player *player) {
    Minigame *game = player->minigame;
    if (!game) return;
    Buffer problem = {0};
    if (player->desc.tape && !tape_save(player->desc.tape, &problem))
        fprintf(stderr, "butai: %s\n", problem.data);
    buffer_free(&problem);
    vm_remove_roots(game->runtime->vm, game);
    fiber_destroy(game->runtime->vm, game->fiber);
    memory_free(game);
    player->minigame = NULL;
}

/* The player can always reach the menu, and save. */
static bool is_reserved(Button button) {
    return button == KEY_ESCAPE || (button >= KEY_F1 && button <= KEY_F12) || button == PAD_START ||
           button == PAD_SELECT;
}

bool minigame_take(Player *player, Ui *ui, const InputEvent *event) {
    Minigame *game = player->minigame;
    if (!game || !play_has_input(player) || is_reserved(event->button)) return false;
    player->system.narrative.is_hidden = false;
    if (!event->repeat && (event->button != MOUSE_LEFT || !ui_press(ui)))
        game->buttons[event->button] = game->ticks ? BUTTON_PRESSED : BUTTON_HELD;
    return true;
}

void minigame_pass_time(Player *player, double elapsed_ms) {
    Minigame *game = player->minigame;
    if (!game || !play_has_input(player)) return;
    if (player->desc.is_live) elapsed_ms = fmin(elapsed_ms, STALL_MS);
    const Performance *performance = &player->performance;
    game->clock_ms += fmax(fmin(elapsed_ms, performance->now - performance->text_start), 0);
}

static int32_t whole_pixel(float position) {
    return (int32_t)floorf(fminf(fmaxf(position, -POINTER_LIMIT), POINTER_LIMIT));
}

/* Releases are read from the controls, which see them even under a menu. */
static TickInput gather_input(Minigame *game, const Controls *controls) {
    TickInput input = {whole_pixel(controls->pointer_x), whole_pixel(controls->pointer_y), {0}};
    for (Button button = KEY_ENTER; button < BUTTON_COUNT; button++) {
        uint8_t state = game->buttons[button];
        game->buttons[button] = state && controls->is_held[button] ? BUTTON_HELD : BUTTON_UP;
        input.buttons[button] = state == BUTTON_PRESSED ? state : game->buttons[button];
    }
    return input;
}

static Value list_buttons(Heap *heap, const TickInput *input, ButtonState least) {
    Value inputs[BUTTON_COUNT];
    uint32_t count = 0;
    for (Button button = KEY_ENTER; button < BUTTON_COUNT; button++) {
        if (input->buttons[button] >= least) inputs[count++] = controls_input(heap, button);
    }
    return heap_record(heap, 0, inputs, count);
}

static Value controls_value(Heap *heap, const TickInput *input) {
    Value x = 0, y = 0;
    real_to_value(input->x, &x);
    real_to_value(input->y, &y);
    return HEAP_RECORD(heap, 0, list_buttons(heap, input, BUTTON_HELD),
                       list_buttons(heap, input, BUTTON_PRESSED), HEAP_RECORD(heap, 0, x, y));
}

/* The step has the `Sf` itself, or a function and the arguments from which that makes one. */
static bool begin(Player *player, Minigame *game) {
    Vm *vm = game->runtime->vm;
    const Story *story = story_of(player);
    Value recipe = story->step.minigame;
    if (player->desc.tape)
        tape_begin_take(player->desc.tape, value_str(value_field(story->fiber->value, 0)));
    game->sf = value_share(value_field(recipe, 0));
    if (!value_count(recipe) || !value_is_int(game->sf)) return true;
    fiber_start(vm, game->fiber, game->sf, value_object(recipe)->items + 1,
                value_count(recipe) - 1);
    if (fiber_run(vm, game->fiber, TICK_BUDGET) != FIBER_DONE) return false;
    game->sf = game->fiber->value;
    return true;
}

static bool tick(Player *player, Minigame *game) {
    Vm *vm = game->runtime->vm;
    if (!game->ticks++ && !begin(player, game)) return false;
    TickInput input = gather_input(game, &player->controls);
    if (player->desc.tape) tape_tick(player->desc.tape, &input);
    if (heap_wants_collection(&vm->heap)) vm_collect(vm);
    if (!signal_tick(vm, game->fiber, &game->sf, 1.0 / TICKS_PER_SECOND,
                     controls_value(&vm->heap, &input), &game->output))
        return false;
    Value sounds = value_field(game->output, OUTPUT_SOUNDS);
    for (uint32_t i = 0; i < MIN(value_count(sounds), SOUNDS_PER_TICK); i++)
        soundtrack_play_sound(&player->soundtrack, value_field(sounds, i));
    player->needs_picture = true;
    return value_count(value_field(game->output, OUTPUT_SPRITES)) <= SPRITE_LIMIT ||
           vm_fail(vm, E8304, "a minigame draws over %d sprites at once", SPRITE_LIMIT);
}

static bool find_row(const Story *story, Value result, uint32_t *row) {
    for (*row = 0; *row < story->menu.count; ++*row) {
        const MenuRow *offered = &story->menu.items[*row];
        if (offered->is_enabled && offered->answer == result) return true;
    }
    return vm_fail(story->runtime->vm, E4014, "a minigame's result is not of its type");
}

static double fail(Player *player) {
    Fault *fault = &player->desc.runtime->vm->fault;
    fault->origin = story_of(player)->site->span;
    if (!fault->span.start) fault->span = fault->origin;
    player_report_fault(player);
    minigame_leave(player);
    return INFINITY;
}

static double next_tick_ms(const Minigame *game) {
    /* So that a sum of slices of time meets a tick that falls on a whole millisecond. */
    const double slack = 1e-6;
    return (double)game->ticks * 1000 / TICKS_PER_SECOND - game->clock_ms - slack;
}

double minigame_act(Player *player, uint32_t *row) {
    Minigame *game = player->minigame;
    if (!game) return INFINITY;
    player->system.narrative.mode = player->system.chosen_mode = PLAY_NORMAL;
    /* It begins when a line would: once the render's transitions let it. */
    double early = player->performance.text_start - player->performance.now;
    if (early > 0) return early;
    while (!value_is_some(value_field(game->output, OUTPUT_RESULT))) {
        if (next_tick_ms(game) > 0) return play_has_input(player) ? next_tick_ms(game) : INFINITY;
        if (!tick(player, game)) return fail(player);
    }
    if (player->desc.stays_on_step) return INFINITY;
    Value result = value_field(value_field(game->output, OUTPUT_RESULT), 0);
    return find_row(story_of(player), result, row) ? 0 : fail(player);
}

void minigame_paint(const Minigame *game, Canvas *canvas, const Scene *scene) {
    if (game)
        paint_sprites(value_field(game->output, OUTPUT_SPRITES), game->runtime->locale, canvas,
                      scene);
}
