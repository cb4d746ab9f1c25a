/* The fuzz targets. Each takes any bytes as one kind of file, and uses what it reads as the engine
 * would. They run in a scratch copy of tests/fuzz/game, whose files they may replace. */
#pragma once

#include "cli/game.h"
#include "story/session.h"

/* Makes one seed, for a format of which the repository holds no sample. */
typedef void SeedTaker(Str seed);

typedef struct {
    const char *name;
    void (*run)(Str input);
    void (*make_seeds)(SeedTaker *take); /* May be NULL. */
} Target;

/* Each ends with a zeroed one. */
extern const Target SOURCE_TARGETS[], PROJECT_TARGETS[], FORMAT_TARGETS[], ASSET_TARGETS[],
    STORED_TARGETS[], PACK_TARGETS[], EDITOR_TARGETS[];

/* What must hold for any input. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

void put_file(const char *path, Str contents);
/* Renders each diagnostic in every form that commands print, and then forgets them all. */
void drain_diagnostics(Diagnostics *diags);
/* The whole game, compiled once for many inputs. */
Game *shared_game(void);

/* Plays some steps on from where the session is, going back and saving on the way. */
void exercise_session(Runtime *runtime, Session *session);
/* The same from the start, if the game has an entry. */
void exercise_story(Runtime *runtime);
/* Creates a player that has yet to start. `data_folder` may be NULL. */
struct Player *open_player(Game *game, const char *data_folder);
/* Starts it, gives it a key for each letter or digit of `keys`, and destroys it. `.` is Enter and
 * `!` Escape. It paints, but the GPU draws nothing. */
void exercise_player(struct Player *player, const char *keys);
