/* A game being played. Input events and elapsed time are all that move it, so the same ones always
 * give the same pictures and the same sound. window_run and headless_run supply them. */
#pragma once

#include "draw/renderer.h"
#include "platform/speech.h"
#include "player/balloons.h"
#include "player/controls.h"
#include "player/paint.h"
#include "player/performance.h"
#include "player/roaming.h"
#include "ui/system/system.h"

/* How a run ends. These are the exit statuses too. */
typedef enum {
    RUN_FINISHED = 0,
    RUN_CANNOT_START = 2,
    RUN_CRASHED = 3,
    RUN_GPU_FAILED = 4,
    RUN_BAD_SCRIPT = 5,
} RunStatus;

typedef struct {
    Runtime *runtime;
    Diagnostics *diags; /* Receives the reason for a crash. */
    /* What `nav::start_main` starts; it may have no entry. Its seed is that of every new game. */
    StoryDesc story;
    bool starts_story; /* At once, rather than at the system's first page. */
    /* With a guide: how many steps it has. Play begins on the last, as if the others had been read,
     * except that what they asked to persist is dropped. */
    uint64_t first_step;
    bool stays_on_step;   /* No time limit moves it on. */
    bool starts_finished; /* As when skipping, so that nobody has begun to speak. */
    /* In a real session each game takes the next seed, and saves bear the real time. */
    bool is_live;
    bool is_edited;          /* Its files may change, so one that cannot be loaded stops nothing. */
    const char *data_folder; /* NULL keeps settings and saves in memory. */
    const char *language;    /* NULL for the player's own choice. */
    const char *const *preferred_languages;
    struct Tape *tape; /* Records and replays minigames. May be NULL. */
} PlayerDesc;

typedef enum { PLAYER_RUNNING, PLAYER_CRASHED } PlayerState;

/* What is kept about the step on display, besides its performance. */
typedef struct {
    bool has_window, had_window; /* Whether this step, and the one before, have one to show. */
    bool hud_shows_window, hud_is_changing;
    bool wants_autosave, wants_reading;
    bool is_at_rest;      /* For a shot: as if it had been waiting for long. */
    double waiting_since; /* Auto mode counts from no earlier than this. */
} StepState;

struct Player {
    PlayerState state;
    bool needs_picture; /* Until player_draw. */
    bool wants_to_quit;
    uint32_t width, height; /* The design resolution. */
    Renderer *renderer;
    Soundtrack soundtrack;
    GameSystem system;

    PlayerDesc desc;
    Assets assets;
    Font *font;
    UiHost host;
    Performance performance;
    Roaming roaming;
    Balloons balloons;
    StepState step;
    const Entry *started_entry; /* Whose result the exit handler takes. */
    struct Minigame *minigame;  /* NULL unless the step is one. */
    Controls controls;
    Speech *speech; /* Opened when it is first needed. */
    StageFrame frame;
    PaintCache paint_cache;
    Ui notice; /* In front of every mode. After a crash it is the error screen. */
    /* On the interface's clock. */
    double notice_ends, picture_due, work_due;
    uint64_t settings_revision;
    uint64_t looked_ahead_from; /* Which step it was, and in which language. */
    Buffer thumbnail;           /* For the next save, as JPEG. */
    uint64_t thumbnail_key;
    Value music[2]; /* The system's track, and the fade that it came with. */
    bool is_music_audible;
};

/* Runs the game's `main`, which settles the resolution. On failure there is no player, and the
 * reason is added to `error`. A fault in `main` is no failure here, but the first thing shown. */
RunStatus player_create(const PlayerDesc *desc, Player **created, Buffer *error);
/* Shows the first page or step, or else the game that its session has loaded. A zeroed `window`
 * draws off screen. It keeps a `renderer` that it has been given. */
RunStatus player_start(Player *player, NativeWindow window, Buffer *error);
/* Autosaves a game that is under way, and waits until all is on disk. */
void player_destroy(Player *player);

/* The event's position is in design pixels. */
void player_input(Player *player, const InputEvent *event);
void player_update(Player *player, double elapsed_ms);
/* Goes to where the step's text is all shown, and everything that ends has ended. */
void player_finish_step(Player *player);
/* For how long, without input, player_update has nothing to do: 0 while something moves, INFINITY
 * once nothing will. The second leaves out what only changes the picture. */
double player_idle_ms(const Player *player);
double player_work_idle_ms(const Player *player);
/* The least time from one picture to the next, as the player has capped it. */
double player_frame_ms(const Player *player);
/* Like renderer_end, for a target of this many real pixels. */
bool player_draw(Player *player, uint32_t width, uint32_t height, Image *capture, Buffer *error);

/* Gets the next steps, and the next save, ready, if that is still to do. Call it after a picture.
 */
void player_look_ahead(Player *player);

/* What the window should be like. */
void player_title(Player *player, Buffer *title);
bool player_wants_fullscreen(const Player *player);
/* Whether typed text is wanted, and then where it appears, in design pixels. */
bool player_wants_text(const Player *player, Rect *where);
