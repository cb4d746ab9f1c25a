/* The builtins of the game system. Every Runtime declares them, so that any game can be compiled
 * and checked; they fail until a player, which has the interface and the devices, binds them. */
#pragma once

#include "vm/vm.h"

/* Each has its path below `std`, and its arity. */
/* clang-format off */
#define SYSTEM_BUILTINS(X) \
    X(ERASE, "ui::element::erase", 1) \
    X(NEW_SIGNAL, "ui::new_signal", 1) \
    X(READ_SIGNAL, "ui::read_signal", 1) \
    X(WRITE_SIGNAL, "ui::write_signal", 2) \
    X(BEGIN_EFFECT, "ui::begin_effect", 1) \
    X(PAUSE_TRACKING, "ui::pause_tracking", 0) \
    X(RESUME_TRACKING, "ui::resume_tracking", 0) \
    X(AFTER, "ui::after", 2) \
    X(SAVE_PICTURE, "ui::save_picture", 1) \
    X(CHARACTERS, "ui::typing::characters", 1) \
    X(JOIN, "ui::typing::join", 1) \
    X(GAME_LINE, "narrative::running::Narrative::line", 1) \
    X(GAME_WORDS, "narrative::running::Narrative::words", 1) \
    X(GAME_MENU, "narrative::running::Narrative::menu", 1) \
    X(GAME_HUD, "narrative::running::Narrative::hud", 1) \
    X(GAME_TEXT_MODE, "narrative::running::Narrative::text_mode", 1) \
    X(GAME_WINDOW_FRAME, "narrative::running::Narrative::window_frame", 1) \
    X(GAME_WINDOW_STYLE, "narrative::running::Narrative::window_style", 1) \
    X(GAME_PAGE, "narrative::running::Narrative::page", 1) \
    X(GAME_HISTORY, "narrative::running::Narrative::history", 1) \
    X(GAME_MODE, "narrative::running::Narrative::mode", 1) \
    X(GAME_TIME_LEFT, "narrative::running::Narrative::time_left", 1) \
    X(GAME_HOTSPOT, "narrative::running::Narrative::hotspot", 2) \
    X(GAME_ASKED_NAME, "narrative::running::Narrative::asked_name", 1) \
    X(GAME_SET_NAME, "narrative::running::Narrative::set_name", 2) \
    X(SHOWN_VARIABLE, "story::shown_variable", 1) \
    X(GAME_CAN_ROLL_BACK, "narrative::running::Narrative::can_roll_back", 1) \
    X(GAME_SET_MODE, "narrative::running::Narrative::set_mode", 2) \
    X(GAME_ADVANCE, "narrative::running::Narrative::advance", 1) \
    X(GAME_SELECT, "narrative::running::Narrative::select", 2) \
    X(GAME_SAVE, "narrative::running::Narrative::save", 2) \
    X(GAME_REWIND, "narrative::running::Narrative::rewind", 2) \
    X(GAME_ROLL_BACK, "narrative::running::Narrative::roll_back", 1) \
    X(GAME_HIDE_WINDOW, "narrative::running::Narrative::hide_window", 1) \
    X(GAME_CALL, "narrative::running::Narrative::call", 2) \
    X(GAME_REPLAY_VOICE, "narrative::running::Narrative::replay_voice", 2) \
    X(IMAGES_IN, "system::library::images_in", 1) \
    X(AUDIO_IN, "system::library::audio_in", 1) \
    X(FILE_TITLE, "system::library::file_title", 1) \
    X(OWN_SETTINGS, "system::library::own_settings", 0) \
    X(READ_OWN, "system::library::read_own", 1) \
    X(WRITE_OWN, "system::library::write_own", 2) \
    X(HAS_FIELDS, "system::has_fields", 0) \
    X(CAN_READ_ALOUD, "system::can_read_aloud", 0) \
    X(STANDARD_FONT, "system::standard_font", 0) \
    X(GAME_TITLE, "system::game_title", 0) \
    X(SEEN_IMAGE, "system::seen_image", 1) \
    X(HEARD, "system::heard", 1) \
    X(WATCHED, "system::watched", 1) \
    X(SET_MUSIC, "system::set_music", 2) \
    X(PLAY_SOUND, "system::play_sound", 1) \
    X(NOTIFY, "system::notify", 1) \
    X(LANGUAGE, "system::language", 0) \
    X(LANGUAGES, "system::languages", 0) \
    X(LANGUAGE_NAME, "system::language_name", 1) \
    X(SET_LANGUAGE, "system::set_language", 1) \
    X(NAV_CALL, "system::nav::call", 1) \
    X(NAV_DIALOG, "system::nav::dialog", 1) \
    X(NAV_CALL_WITH, "system::nav::call_with", 1) \
    X(NAV_DIALOG_WITH, "system::nav::dialog_with", 1) \
    X(NAV_BACK, "system::nav::back", 0) \
    X(NAV_GOTO, "system::nav::goto", 1) \
    X(NAV_START, "system::nav::start", 3) \
    X(NAV_START_MAIN, "system::nav::start_main", 0) \
    X(NAV_AFTER_ENDING, "system::nav::after_ending", 1) \
    X(NAV_LOAD, "system::nav::load", 1) \
    X(NAV_LOAD_NEAREST, "system::nav::load_nearest", 1) \
    X(NAV_QUIT, "system::nav::quit", 0) \
    X(NAV_ON_CLOSE, "system::nav::on_close", 1) \
    X(SAVES_INFO, "system::saves::info", 1) \
    X(SAVES_FAULT, "system::saves::fault", 1) \
    X(SAVES_LATEST, "system::saves::latest", 0) \
    X(SAVES_DELETE, "system::saves::delete", 1)
/* clang-format on */

#define BUILTIN_ENUMERATOR(id, path, arity) BUILTIN_##id,
typedef enum { SYSTEM_BUILTINS(BUILTIN_ENUMERATOR) SYSTEM_BUILTIN_COUNT } SystemBuiltin;
#undef BUILTIN_ENUMERATOR

/* The path that `standard_font()` holds. No file has it. */
#define STANDARD_FONT_PATH ""

typedef struct {
    SystemBuiltin builtin;
    NativeFunction *function;
} BuiltinBinding;

void system_builtins_declare(Vm *vm);
void system_builtins_bind(Vm *vm, const BuiltinBinding *bindings, size_t count, void *context);
/* Makes those that were bound with `context` fail again. */
void system_builtins_unbind(Vm *vm, const void *context);
