/* A game being played. Input events and elapsed time are all that move it, so the same ones always
 * give the same pictures and the same sound. window_run and headless_run supply them. */
#pragma once

#include "draw/renderer.h"
#include "player/controls.h"
#include "player/paint.h"
#include "player/view.h"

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
    StoryDesc story;
    /* With a guide: how many steps it has. Play begins on the last, as if the others had been read,
     * except that what they asked to persist is dropped. */
    uint64_t first_step;
    bool varies_seed; /* Each playthrough takes the next seed, rather than the same one. */
} PlayerDesc;

typedef enum { PLAYER_PLAYING, PLAYER_AT_ENDING, PLAYER_CRASHED } PlayerState;

typedef struct {
    PlayerState state;
    bool needs_picture; /* Until player_draw. */
    bool wants_to_quit;
    bool wants_other_screen_mode; /* Whoever owns the window switches it, and clears this. */
    Renderer *renderer;
    Soundtrack soundtrack;
    Story *story;

    PlayerDesc desc;
    Assets assets;
    Font *font;
    UiHost host;
    Narrative narrative;
    Performance performance;
    View view;
    Controls controls;
    StageFrame frame;
    LabelCache labels;
    double picture_due; /* On the view's clock. */
} Player;

/* A zeroed `window` draws off screen. On failure there is no player, and the reason is added to
 * `error`. The story begins at player_start. */
RunStatus player_create(const PlayerDesc *desc, NativeWindow window, Player **created,
                        Buffer *error);
void player_destroy(Player *player);
void player_start(Player *player);

/* The event's position is in design pixels. */
void player_input(Player *player, const InputEvent *event);
void player_update(Player *player, double elapsed_ms);
/* Goes to where the step's text is all shown, and everything that ends has ended. */
void player_finish_step(Player *player);
/* For how long, without input, player_update has nothing to do: 0 while something moves, INFINITY
 * once nothing will. The second is the same for sound alone. */
double player_idle_ms(const Player *player);
double player_sound_idle_ms(const Player *player);
/* Like renderer_end, for a target of this many real pixels. */
bool player_draw(Player *player, uint32_t width, uint32_t height, Image *capture, Buffer *error);
