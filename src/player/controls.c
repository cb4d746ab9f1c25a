#include "player/controls.h"

#include <math.h>

#include "player/minigame.h"
#include "player/player_private.h"

enum { WHEEL_DISTANCE = 74, FIRST_REPEAT_MS = 400, REPEAT_MS = 90 };

/* Of each InputDevice, in the order of the variants of `Input`. */
static const Button FIRST_BUTTONS[] = {KEY_ENTER, MOUSE_LEFT, PAD_SOUTH};

static bool is_input_for(Value input, Button button) {
    InputDevice device = button_device(button);
    return value_tag(input) == device &&
           value_tag(value_field(input, 0)) == button - FIRST_BUTTONS[device];
}

/* Gives the `Action` of each of a button's bindings in turn. Start `*next` at 0. */
static bool next_action(const Player *player, Button button, uint32_t *next, Value *action) {
    Value bindings = system_field(&player->system, SYSTEM_BINDINGS);
    while (*next < value_count(bindings)) {
        Value binding = value_field(bindings, (*next)++);
        *action = value_field(binding, 1);
        if (is_input_for(value_field(binding, 0), button)) return true;
    }
    return false;
}

static bool is_bound(const Player *player, Button button, Action wanted) {
    Value action;
    for (uint32_t next = 0; next_action(player, button, &next, &action);) {
        if (value_tag(action) == wanted) return true;
    }
    return false;
}

bool controls_hold(const Player *player, Action action) {
    for (Button button = 0; button < BUTTON_COUNT; button++) {
        if (player->controls.is_held[button] && is_bound(player, button, action)) return true;
    }
    return false;
}

static Ui *listening_ui(Player *player) {
    Mode *top = system_top(&player->system);
    return top && player->state != PLAYER_CRASHED ? &top->ui : &player->notice;
}

void controls_show_pointer(Player *player) {
    Ui *ui = listening_ui(player);
    ui->has_pointer = player->controls.has_pointer;
    ui->pointer_x = player->controls.pointer_x;
    ui->pointer_y = player->controls.pointer_y;
}

static bool ask(Player *player, RequestKind kind, Value operand) {
    system_request(&player->system, (Request){kind, {operand}});
    return true;
}

static bool toggle_mode(GameSystem *system, PlayMode mode) {
    system->chosen_mode = system->chosen_mode == mode ? PLAY_NORMAL : mode;
    return true;
}

static bool quick_load(Player *player) {
    const Slot quick = {SLOT_QUICK, 0};
    if (!profile_slot(player->system.profile, quick)) return false;
    LoadResult result = system_load(&player->system, quick, false);
    if (!load_succeeded(result))
        player_complain(player, "ロードできませんでした。", result.message);
    return true;
}

static bool is_open(const GameSystem *system, Value component) {
    LIST_EACH (mode, system->modes) {
        if ((*mode)->component == component) return true;
    }
    return false;
}

/* False if there is nothing for it to do. */
static bool act(Player *player, Value action) {
    GameSystem *system = &player->system;
    Value target = value_field(action, 0);
    Action kind = value_tag(action);
    if (kind == ACTION_BACK) return system->modes.count > 1 && ask(player, REQUEST_BACK, 0);
    if (kind == ACTION_OPEN) return !is_open(system, target) && ask(player, REQUEST_CALL, target);
    if (!play_has_input(player)) return false;
    switch (kind) {
    case ACTION_ADVANCE: return ask(player, REQUEST_ADVANCE, 0);
    case ACTION_TOGGLE_SKIP: return toggle_mode(system, PLAY_SKIP);
    case ACTION_TOGGLE_AUTO: return toggle_mode(system, PLAY_AUTO);
    case ACTION_HIDE_WINDOW: system->narrative.is_hidden ^= true; return true;
    case ACTION_QUICK_SAVE: return saving_save(player, (Slot){SLOT_QUICK, 0});
    case ACTION_QUICK_LOAD: return quick_load(player);
    case ACTION_OPEN_IN_GAME: return ask(player, REQUEST_GAME_CALL, target);
    case ACTION_ROLL_BACK:
        return session_can_roll_back(system->session) && ask(player, REQUEST_ROLL_BACK, 0);
    default: return true;
    }
}

static bool follow_bindings(Player *player, Button button) {
    Value action;
    for (uint32_t next = 0; next_action(player, button, &next, &action);) {
        if (act(player, action)) return true;
    }
    return false;
}

/* The buttons that move about. They alone repeat while held. */
static bool navigate(const Controls *controls, Ui *ui, Button button) {
    switch (button) {
    case KEY_UP:
    case PAD_DPAD_UP: return ui_take_arrow(ui, TOWARD_UP);
    case KEY_DOWN:
    case PAD_DPAD_DOWN: return ui_take_arrow(ui, TOWARD_DOWN);
    case KEY_LEFT:
    case PAD_DPAD_LEFT: return ui_take_arrow(ui, TOWARD_LEFT);
    case KEY_RIGHT:
    case PAD_DPAD_RIGHT: return ui_take_arrow(ui, TOWARD_RIGHT);
    case KEY_TAB: return ui_move_focus(ui, controls->is_held[KEY_SHIFT] ? -1 : 1);
    case MOUSE_WHEEL_UP: return ui_scroll(ui, -WHEEL_DISTANCE);
    case MOUSE_WHEEL_DOWN: return ui_scroll(ui, WHEEL_DISTANCE);
    case KEY_PAGE_UP:
    case PAD_LEFT_SHOULDER: return ui_scroll_pages(ui, -1);
    case KEY_PAGE_DOWN:
    case PAD_RIGHT_SHOULDER: return ui_scroll_pages(ui, 1);
    case KEY_HOME: return ui_scroll(ui, -INFINITY);
    case KEY_END: return ui_scroll(ui, INFINITY);
    default: return false;
    }
}

/* A key that types is the input's alone, and so is every key while an input method is at work. */
static bool edit(Ui *ui, const InputEvent *event) {
    Button key = event->button;
    if (!ui->typing_in || button_device(key) != DEVICE_KEYBOARD) return false;
    if (ui->composition.size) return true;
    if (key == KEY_BACKSPACE) ui_erase(ui);
    if (key == KEY_ENTER && !event->repeat && !ui_activate(ui)) ui_submit(ui);
    return key == KEY_BACKSPACE || key == KEY_ENTER || key == KEY_SPACE || key >= KEY_A;
}

Value controls_input(Heap *heap, Button button) {
    InputDevice device = button_device(button);
    return HEAP_RECORD(heap, device, value_from_int(button - FIRST_BUTTONS[device]));
}

static bool run_handler(Player *player, Ui *ui, Button button) {
    Value input = controls_input(&player->desc.runtime->vm->heap, button);
    return ui_handle(ui, HANDLER_INPUT, input);
}

static bool activate(Ui *ui, Button button) {
    if (button == MOUSE_LEFT) return ui_press(ui);
    return (button == KEY_ENTER || button == PAD_SOUTH) && ui_activate(ui);
}

/* In the game, with no menu, it gives Enter and the South button back to the text. */
static bool go_back(Player *player, Ui *ui) {
    return ui_handle(ui, HANDLER_BACK, VALUE_NONE) ||
           (play_has_input(player) && player->system.narrative.story->status == STORY_AT_LINE &&
            ui_reset_focus(ui));
}

/* What a button does if neither the mode nor a binding has a use for it. */
static void fall_back(Player *player, Ui *ui, Button button) {
    const Narrative *narrative = &player->system.narrative;
    if (button == KEY_F11) player_toggle_fullscreen(player);
    if (button == KEY_F3 && !player->desc.runtime->vm->program.pack.data) {
        player->balloons.shows_tasks ^= true;
        player->needs_picture = true;
    }
    /* Not in the game, where pressing on through the text would then answer a choice. */
    if (button == PAD_SOUTH && !play_has_input(player)) ui_move_focus(ui, 1);
    if (button >= KEY_1 && button <= KEY_9 && play_has_input(player) &&
        player->system.context.game.opacities[HUD_MENU] > 0)
        ask(player, REQUEST_SELECT, narrative_nth_arm(narrative, button - KEY_1));
}

static void press(Player *player, Ui *ui, const InputEvent *event) {
    Controls *controls = &player->controls;
    Button button = event->button;
    controls->is_held[button] = true;
    controls->was_closed = false;
    if (button >= PAD_DPAD_UP && !event->repeat) {
        controls->repeating = button;
        controls->repeats_at = player->system.context.now + FIRST_REPEAT_MS;
    }
    if (player->state == PLAYER_CRASHED) {
        navigate(controls, ui, button);
        player->wants_to_quit |= button == KEY_ESCAPE || button == PAD_EAST;
    } else if (button == KEY_ENTER && controls->is_held[KEY_ALT]) {
        if (!event->repeat) player_toggle_fullscreen(player);
    } else if (!minigame_take(player, ui, event) && !edit(ui, event) &&
               (event->repeat || !run_handler(player, ui, button)) &&
               !roaming_press(player, event) && !navigate(controls, ui, button) && !event->repeat &&
               !activate(ui, button) && !(button == MOUSE_LEFT && roaming_click(player)) &&
               !(is_bound(player, button, ACTION_BACK) && go_back(player, ui)) &&
               !follow_bindings(player, button)) {
        fall_back(player, ui, button);
    }
    controls->has_pointer = ui->has_pointer;
}

static void close_window(Player *player) {
    GameSystem *system = &player->system;
    Value on_close = system->kept[KEPT_ON_CLOSE];
    if (player->state == PLAYER_CRASHED || player->controls.was_closed || !value_is_some(on_close))
        player->wants_to_quit = true;
    else
        reactor_call(&system->reactor, system->reactor.root, value_field(on_close, 0), NULL, 0);
    player->controls.was_closed = true;
}

void controls_take(Player *player, const InputEvent *event) {
    Controls *controls = &player->controls;
    Ui *ui = listening_ui(player);
    if (event->kind == INPUT_MOVE || event->button == MOUSE_LEFT) {
        controls->has_pointer = true;
        controls->pointer_x = event->x;
        controls->pointer_y = event->y;
        ui_move_pointer(ui, event->x, event->y);
    }
    switch (event->kind) {
    case INPUT_PRESS: press(player, ui, event); break;
    case INPUT_RELEASE:
        controls->is_held[event->button] = false;
        if (event->button == MOUSE_LEFT) ui_release(ui);
        break;
    case INPUT_TEXT: ui_type(ui, str_from(event->text)); break;
    case INPUT_COMPOSITION: ui_compose(ui, str_from(event->text)); break;
    case INPUT_FOCUS_LOST:
        memset(controls->is_held, 0, sizeof controls->is_held);
        ui_drop_pointer(ui);
        break;
    case INPUT_CLOSE: close_window(player); break;
    case INPUT_QUIT: player->wants_to_quit = true; break;
    default: break;
    }
}

double controls_repeat(Player *player) {
    Controls *controls = &player->controls;
    double now = player->system.context.now;
    if (!controls->is_held[controls->repeating]) return INFINITY;
    if (now >= controls->repeats_at) {
        controls->repeats_at = now + REPEAT_MS;
        if (!roaming_press(player, &(InputEvent){.button = controls->repeating, .repeat = true}))
            navigate(controls, listening_ui(player), controls->repeating);
    }
    return controls->repeats_at;
}
