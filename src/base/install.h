/* Putting a set of files into a folder that may hold an earlier set, and other people's files too.
 * The folder keeps a list of what was installed, and nothing else in it is ever replaced or
 * removed. New files are written aside and take their places only once all of them are safely on
 * disk. */
#pragma once

#include "base/file.h"

typedef struct {
    Arena arena;
    const char *folder, *staging;
    NameList earlier, added;
    int lock;
    bool made_folder;
    const char *failure; /* The first. After it, every call does nothing. */
} Install;

void install_begin(Install *install, const char *folder);
/* `name` is relative to the folder. NULL on failure; otherwise give it to install_close. */
FILE *install_create(Install *install, const char *name, bool is_executable);
void install_close(Install *install, FILE *file);
/* Adds every file below another folder, following links. */
void install_copy_folder(Install *install, const char *from);
/* Files take their places in the order in which they were added. */
void install_commit(Install *install);
/* Discards whatever was not committed. */
void install_end(Install *install);

/* The folder that holds the running program; NULL if the system does not say. */
const char *install_own_folder(Arena *arena);
