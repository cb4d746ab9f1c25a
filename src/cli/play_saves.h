/* The files of `butai play`: a save to begin with, one to end with, and a player's folder. */
#pragma once

#include "cli/game.h"
#include "story/session.h"

typedef struct {
    const char *load_path, *save_path, *data_folder;
    bool accepts_earlier, prints_timings;
    NameList names; /* KEY=TEXT */

    /* NULL when no file is named, and the story is played bare. */
    Session *session;
    Profile *profile;
} PlaySaves;

#define PLAY_SAVES_OPTIONS(saves)                                                                  \
    {"--save", "FILE", "Save the game on stopping", .text = &(saves).save_path},                   \
        {"--load", "FILE", "Begin by showing the step of this save", .text = &(saves).load_path},  \
        {"--or-earlier", NULL, "If the save no longer fits, take the last point that does",        \
         .flag = &(saves).accepts_earlier},                                                        \
        {"--data-dir", "DIR", "Read and keep unlocks and read marks in this folder",               \
         .text = &(saves).data_folder},                                                            \
    {                                                                                              \
        "--name", "KEY=TEXT", "A name that the player would type", .list = &(saves).names          \
    }

double seconds_now(void);

ExitStatus play_saves_open(PlaySaves *saves, Runtime *runtime);
/* `confirm`, unless it is NULL, asks a person whether to take an earlier point. */
ExitStatus play_saves_load(PlaySaves *saves, bool (*confirm)(void));
/* A story that is over is saved at its last step. */
ExitStatus play_saves_save(PlaySaves *saves);
/* Fails if the player's folder could not be written. */
ExitStatus play_saves_close(PlaySaves *saves);
