/* The reactive builtins that ask about the running game, the seen sets and the language. */
#include "ui/system/queries.h"
#include "story/locale.h"
#include "story/system_builtins.h"

QUERY(line, VALUE_UNIT, narrative_line(&system->narrative))
QUERY(words, VALUE_UNIT, narrative_words(&system->narrative))
QUERY(menu, VALUE_UNIT, narrative_menu(&system->narrative))
QUERY(hud, VALUE_UNIT, narrative_hud(&system->narrative))
QUERY(page, VALUE_UNIT, narrative_page(&system->narrative))
QUERY(time_left, VALUE_UNIT, narrative_time_left(&system->narrative))
QUERY(asked_name, VALUE_UNIT, narrative_asked_name(&system->narrative))
QUERY(hotspot, call->args[1], narrative_hotspot(&system->narrative, key))
QUERY(mode, VALUE_UNIT, value_from_int(system->narrative.mode))
QUERY(text_mode, VALUE_UNIT, narrative_screen_property(&system->narrative, PROPERTY_TEXT_MODE))
QUERY(window_frame, VALUE_UNIT,
      narrative_screen_property(&system->narrative, PROPERTY_WINDOW_FRAME))
QUERY(window_style, VALUE_UNIT,
      narrative_screen_property(&system->narrative, PROPERTY_WINDOW_STYLE))
QUERY(can_roll_back, VALUE_UNIT,
      value_from_int(system->session &&session_can_roll_back(system->session)))
QUERY(is_seen, call->args[0], value_from_int(profile_has_seen(system->profile, value_str(key))))
QUERY(language, VALUE_UNIT,
      system_make_text(system, str_from(locale_current(system->desc.runtime->locale)->code)))

/* It can be long, so it is built once for each step. */
static Value find_history(GameSystem *system) {
    uint64_t state = hash_mix(hash_mix(0, system->narrative.showing), system->locale_revision) | 1;
    if (state != system->history_state)
        system->kept[KEPT_HISTORY] = narrative_history(&system->narrative);
    system->history_state = state;
    return system->kept[KEPT_HISTORY];
}

QUERY(history, VALUE_UNIT, find_history(system))

static Value find_variable(const GameSystem *system, uint64_t index) {
    const Vm *vm = system->reactor.vm;
    if (index >= vm->program.globals.count) return VALUE_UNIT;
    return system->narrative.story
               ? value_field(*vm_globals(vm), (uint32_t)index)
               : vm->program.constants.items[vm->program.globals.items[index].initial];
}

QUERY(shown_variable, call->args[0], find_variable(system, (uint64_t)value_int(key)))

void system_bind_queries(GameSystem *system) {
    static const BuiltinBinding BINDINGS[] = {
        {BUILTIN_GAME_LINE, line},
        {BUILTIN_GAME_WORDS, words},
        {BUILTIN_GAME_MENU, menu},
        {BUILTIN_GAME_HUD, hud},
        {BUILTIN_GAME_PAGE, page},
        {BUILTIN_GAME_HISTORY, history},
        {BUILTIN_GAME_TIME_LEFT, time_left},
        {BUILTIN_GAME_ASKED_NAME, asked_name},
        {BUILTIN_GAME_HOTSPOT, hotspot},
        {BUILTIN_GAME_MODE, mode},
        {BUILTIN_GAME_TEXT_MODE, text_mode},
        {BUILTIN_GAME_WINDOW_FRAME, window_frame},
        {BUILTIN_GAME_WINDOW_STYLE, window_style},
        {BUILTIN_GAME_CAN_ROLL_BACK, can_roll_back},
        {BUILTIN_SHOWN_VARIABLE, shown_variable},
        {BUILTIN_SEEN_IMAGE, is_seen},
        {BUILTIN_HEARD, is_seen},
        {BUILTIN_WATCHED, is_seen},
        {BUILTIN_LANGUAGE, language},
    };
    system_builtins_bind(system->reactor.vm, BINDINGS, COUNT_OF(BINDINGS), system);
}
