/* A game's `System` at work: its stack of modes, and the builtins that their code calls. It needs
 * no device, so it serves the player and whoever only measures a game's pages.
 *
 * A builtin that would change the stack or move the story only leaves a request, since it is called
 * in the middle of a walk over the very tree that would go. */
#pragma once

#include "field/view.h"
#include "story/narrative.h"
#include "ui/ui.h"

/* The fields of `System` and of `Settings`. */
/* clang-format off */
typedef enum {
    SYSTEM_TITLE, SYSTEM_RESOLUTION, SYSTEM_START, SYSTEM_GAME, SYSTEM_SAVE_SLOTS, SYSTEM_AUTO_SLOTS,
    SYSTEM_BACKLOG, SYSTEM_FONT, SYSTEM_TEXT, SYSTEM_SETTINGS, SYSTEM_BINDINGS,
} SystemField;
typedef enum {
    SETTING_TEXT_SPEED, SETTING_AUTO_DELAY, SETTING_AUTO_DELAY_PER_CHAR, SETTING_SKIP_UNREAD,
    SETTING_MASTER, SETTING_MUSIC, SETTING_SOUND, SETTING_VOICE, SETTING_VOICE_SUSTAIN,
    SETTING_WAIT_FOR_VOICE, SETTING_WINDOW_OPACITY, SETTING_FULLSCREEN, SETTING_ANIMATIONS,
    SETTING_COUNT,
} SettingField;
/* clang-format on */

enum { MODE_LIMIT = 64, RESOLUTION_LIMIT = 8192 };

typedef enum { MODE_ROOT, MODE_GAME, MODE_OVERLAY, MODE_GAME_OVERLAY, MODE_DIALOG } ModeKind;

typedef struct {
    ModeKind kind;
    Value component; /* Only to know it again. */
    Ui ui;
} Mode;

typedef enum {
    REQUEST_CALL, /* Each of these three has a component. */
    REQUEST_GAME_CALL,
    REQUEST_DIALOG,
    REQUEST_BACK,
    REQUEST_GOTO,  /* A component. */
    REQUEST_START, /* The entry's function, its arguments and the exit handler. */
    REQUEST_START_MAIN,
    REQUEST_LOADED, /* The session has another story already. */
    REQUEST_QUIT,
    REQUEST_ADVANCE,
    REQUEST_SELECT,   /* An Arm. */
    REQUEST_SET_NAME, /* A Text. */
    REQUEST_REWIND,   /* An index. */
    REQUEST_ROLL_BACK,
} RequestKind;

/* Its operands stay rooted until system_take_request has no more to give. */
typedef struct {
    RequestKind kind;
    Value operands[3];
} Request;

/* What needs a device. None may run bytecode. A zeroed one is for a machine that has none. */
typedef struct {
    void (*save)(void *context, Slot slot);
    void (*set_music)(void *context, Value track, Value fade);
    void (*play_voice)(void *context, Str path);
    void (*notify)(void *context, Value words);
    bool (*can_read_aloud)(void *context);
    void *context;
} SystemDevices;

typedef struct {
    Runtime *runtime;
    UiHost *host;            /* The system sets up its fonts and its language. */
    const char *data_folder; /* NULL keeps settings and saves in memory. */
    /* A language to use this once. Otherwise it is the stored choice, or else the first of
     * `preferred_languages`, which ends with NULL, that the game has. */
    const char *language;
    const char *const *preferred_languages;
    bool shows_utc; /* In the times of saves, so that they are the same on every machine. */
    SystemDevices devices;
} SystemDesc;

/* The rooted values. */
typedef enum {
    KEPT_SYSTEM,
    KEPT_ENDING_PAGE, /* Each of these three is an Option. */
    KEPT_ON_CLOSE,
    KEPT_ON_EXIT,
    KEPT_HISTORY,
    KEPT_COUNT,
} Kept;

typedef struct {
    Value handle;
    const Shape *shape;
} OwnSetting;

/* It must stay where it is. */
typedef struct {
    SystemDesc desc;
    Reactor reactor;
    UiContext context;
    Profile *profile;
    Session *session; /* NULL if `main` failed. */
    Narrative narrative;
    PlayMode chosen_mode; /* The narrative's is PLAY_SKIP instead while skipping is held. */
    LIST(Mode *) modes;   /* From the bottom. */

    Value kept[KEPT_COUNT];
    ValueList requests;
    uint32_t requests_taken;
    uint64_t seen_state, history_state;
    uint32_t locale_revision;
    Slot slot_to_load;
    bool accepts_earlier;
    LIST(OwnSetting) own_settings;
    Native plain_getters[2];
} GameSystem;

/* Opens the profile and runs `main`. There are no modes yet. If `reactor.has_failed`, then or
 * later, the Vm's fault says why, and the system is only good for destroying. */
void system_init(GameSystem *system, const SystemDesc *desc);
void system_destroy(GameSystem *system);

static inline Value system_field(const GameSystem *system, SystemField field) {
    return value_field(system->kept[KEPT_SYSTEM], field);
}

Value system_setting(const GameSystem *system, SettingField field);
void system_set_setting(GameSystem *system, SettingField field, Value value);
/* `ANTI_ALIASING`, and `FRAME_CAP` in frames a second. */
Smoothing system_anti_aliasing(const GameSystem *system);
uint32_t system_frame_cap(const GameSystem *system);
/* Whether `READ_ALOUD` is on. */
bool system_reads_aloud(const GameSystem *system);

/* NULL if there is none. */
Mode *system_top(const GameSystem *system);
/* The index of the lowest mode that can be seen. */
uint32_t system_first_visible(const GameSystem *system);
void system_push(GameSystem *system, ModeKind kind, Value component);
/* Leaves only the lowest `count` modes. */
void system_pop_to(GameSystem *system, uint32_t count);
/* Says that `story`, which may be NULL, has come to another step. */
void system_show_step(GameSystem *system, const Story *story);
/* Runs what is out of date, and lays out the modes that can be seen. It may leave requests. */
void system_update(GameSystem *system);

void system_request(GameSystem *system, Request request);
bool system_take_request(GameSystem *system, Request *request);
/* Drops the waiting requests that come before the last one of a kind that passes the test. */
void system_skip_to_last(GameSystem *system, bool (*is_wanted)(RequestKind kind));
/* On success it drops the requests that are waiting, and leaves REQUEST_LOADED. */
LoadResult system_load(GameSystem *system, Slot slot, bool accepts_earlier);

/* The picture of a save, as it was stored, if `path` is one that `thumbnail` made. It is empty if
 * the slot has changed since. */
bool system_find_thumbnail(GameSystem *system, Str path, Str *picture);

/* For system.c: each binds the builtins of one file. */
void system_bind_navigation(GameSystem *system);
void system_bind_queries(GameSystem *system);
void system_bind_saves(GameSystem *system);
void system_bind_library(GameSystem *system);
void system_bind_own_settings(GameSystem *system);

Value system_make_text(const GameSystem *system, Str words);
