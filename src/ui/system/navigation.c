/* The builtins that command: those of std::system::nav, and of the `Narrative` and the system. */
#include "story/locale.h"
#include "story/system_builtins.h"
#include "ui/system/system.h"

static bool request(NativeCall *call, RequestKind kind, uint32_t first, uint32_t count) {
    Request wanted = {.kind = kind};
    for (uint32_t i = 0; i < count; i++) wanted.operands[i] = call->args[first + i];
    system_request(call->context, wanted);
    return true;
}

/* Defines a builtin that leaves a request, with `count` of its arguments from `first`. */
#define REQUESTER(name, kind, first, count)                                                        \
    static bool name(NativeCall *call) {                                                           \
        return request(call, kind, first, count);                                                  \
    }

REQUESTER(call_overlay, REQUEST_CALL, 0, 1)
REQUESTER(call_dialog, REQUEST_DIALOG, 0, 1)
REQUESTER(back, REQUEST_BACK, 0, 0)
REQUESTER(go_to, REQUEST_GOTO, 0, 1)
REQUESTER(start, REQUEST_START, 0, 3)
REQUESTER(start_main, REQUEST_START_MAIN, 0, 0)
REQUESTER(quit, REQUEST_QUIT, 0, 0)
REQUESTER(advance, REQUEST_ADVANCE, 1, 0)
REQUESTER(select_arm, REQUEST_SELECT, 1, 1)
REQUESTER(set_name, REQUEST_SET_NAME, 1, 1)
REQUESTER(rewind_to, REQUEST_REWIND, 1, 1)
REQUESTER(roll_back, REQUEST_ROLL_BACK, 1, 0)
REQUESTER(call_game_overlay, REQUEST_GAME_CALL, 1, 1)

static bool keep(NativeCall *call, Kept which) {
    GameSystem *system = call->context;
    system->kept[which] = heap_some(&call->vm->heap, value_share(call->args[0]));
    return true;
}

static bool after_ending(NativeCall *call) {
    return keep(call, KEPT_ENDING_PAGE);
}

static bool on_close(NativeCall *call) {
    return keep(call, KEPT_ON_CLOSE);
}

static bool set_mode(NativeCall *call) {
    GameSystem *system = call->context;
    system->narrative.mode = system->chosen_mode = MIN(value_tag(call->args[1]), PLAY_SKIP);
    return true;
}

static bool hide_window(NativeCall *call) {
    ((GameSystem *)call->context)->narrative.is_hidden = true;
    return true;
}

static const SystemDevices *devices_of(const NativeCall *call) {
    return &((GameSystem *)call->context)->desc.devices;
}

static bool replay_voice(NativeCall *call) {
    const SystemDevices *devices = devices_of(call);
    if (devices->play_voice) devices->play_voice(devices->context, value_str(call->args[1]));
    return true;
}

static bool set_music(NativeCall *call) {
    const SystemDevices *devices = devices_of(call);
    if (devices->set_music) devices->set_music(devices->context, call->args[0], call->args[1]);
    return true;
}

static bool notify(NativeCall *call) {
    const SystemDevices *devices = devices_of(call);
    if (devices->notify) devices->notify(devices->context, call->args[0]);
    return true;
}

static bool can_read_aloud(NativeCall *call) {
    const SystemDevices *devices = devices_of(call);
    call->result =
        value_from_int(devices->can_read_aloud && devices->can_read_aloud(devices->context));
    return true;
}

static bool has_fields(NativeCall *call) {
    call->result = value_from_int(program_has_maps(&call->vm->program));
    return true;
}

static bool play_sound(NativeCall *call) {
    const UiContext *context = &((GameSystem *)call->context)->context;
    if (context->play_sound) context->play_sound(context->context, call->args[0]);
    return true;
}

static bool set_language(NativeCall *call) {
    GameSystem *system = call->context;
    Locale *locale = system->desc.runtime->locale;
    Buffer code = {0};
    text_flatten(call->args[0], &code);
    if (locale_select(locale, buffer_str(&code).data))
        profile_set_option(system->profile, "language", str_from(locale_current(locale)->code));
    buffer_free(&code);
    return true;
}

void system_bind_navigation(GameSystem *system) {
    static const BuiltinBinding BINDINGS[] = {
        {BUILTIN_NAV_CALL, call_overlay},
        {BUILTIN_NAV_CALL_WITH, call_overlay},
        {BUILTIN_NAV_DIALOG, call_dialog},
        {BUILTIN_NAV_DIALOG_WITH, call_dialog},
        {BUILTIN_NAV_BACK, back},
        {BUILTIN_NAV_GOTO, go_to},
        {BUILTIN_NAV_START, start},
        {BUILTIN_NAV_START_MAIN, start_main},
        {BUILTIN_NAV_AFTER_ENDING, after_ending},
        {BUILTIN_NAV_QUIT, quit},
        {BUILTIN_NAV_ON_CLOSE, on_close},
        {BUILTIN_GAME_SET_MODE, set_mode},
        {BUILTIN_GAME_ADVANCE, advance},
        {BUILTIN_GAME_SELECT, select_arm},
        {BUILTIN_GAME_SET_NAME, set_name},
        {BUILTIN_GAME_REWIND, rewind_to},
        {BUILTIN_GAME_ROLL_BACK, roll_back},
        {BUILTIN_GAME_HIDE_WINDOW, hide_window},
        {BUILTIN_GAME_CALL, call_game_overlay},
        {BUILTIN_GAME_REPLAY_VOICE, replay_voice},
        {BUILTIN_SET_MUSIC, set_music},
        {BUILTIN_PLAY_SOUND, play_sound},
        {BUILTIN_NOTIFY, notify},
        {BUILTIN_HAS_FIELDS, has_fields},
        {BUILTIN_CAN_READ_ALOUD, can_read_aloud},
        {BUILTIN_SET_LANGUAGE, set_language},
    };
    system_builtins_bind(system->reactor.vm, BINDINGS, COUNT_OF(BINDINGS), system);
}
