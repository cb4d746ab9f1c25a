/* Playing a compiled game in a window, or headless under a script: what `butai run` and a built
 * game share. It knows no compiler. */
#pragma once

#include "cli/start.h"

/* Zero it, and set `seed` to 1. Free `start.arguments` afterwards. */
typedef struct {
    StartDesc start;
    uint64_t seed;
    bool has_seed, is_headless, starts_story, writes_audio;
    const char *script, *out_folder, *data_folder, *language, *record, *replay;
} LaunchOptions;

/* clang-format off */
#define LANGUAGE_OPTION(code) {"--lang", "TAG", "The language to show the game in", .text = &(code)}

#define LAUNCH_OPTIONS(o) \
    {"--story", NULL, "Start the story at once, without the title page", .flag = &(o).starts_story}, \
    START_OPTIONS((o).start), \
    LANGUAGE_OPTION((o).language), \
    {"--data-dir", "DIR", "Where saves and settings are kept", .text = &(o).data_folder}, \
    {"--record", "FILE", "Record the input of minigames in a new file", .text = &(o).record}, \
    {"--replay", "FILE", "Play minigames from such a file", .text = &(o).replay}, \
    {"--headless", NULL, "Run a script of inputs, without a window", .flag = &(o).is_headless}, \
    {"--script", "FILE", "That script", .text = &(o).script}, \
    {"--out", "DIR", "Where its captures go", .text = &(o).out_folder}, \
    {"--seed", "N", "Seeds its random draws (default: 1)", .number = &(o).seed, .given = &(o).has_seed}, \
    {"--audio", NULL, "Also write the mixed sound to DIR/audio.wav", .flag = &(o).writes_audio}
/* clang-format on */

typedef struct {
    Runtime *runtime;
    Diagnostics *diags;
    /* To start on the last of a route's `steps` steps. May be NULL. */
    const Route *route;
    uint64_t steps;
    struct Editing *editing;    /* May be NULL. It can put other builds in place of this one. */
    const char *without_window; /* What else to try if no window opens. May be NULL. */
} LaunchGame;

/* Each reports what is wrong, and returns the exit status. */
int launch_check_options(const LaunchOptions *options);
/* `code` may be NULL. */
int launch_check_language(Runtime *runtime, const char *code);
int launch(const LaunchOptions *options, const LaunchGame *game);
