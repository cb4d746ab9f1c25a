/* Hearing from the operating system that files have changed. While none does, nothing runs. */
#pragma once

#include "base/file.h"

typedef struct Watch Watch;

enum { WATCH_FOLDER_LIMIT = 20000 };

/* `wake`, which may be NULL, is called on another thread when there is news. NULL on failure, with
 * the reason in `failure`. */
Watch *watch_create(void (*wake)(void), const char **failure);
/* Accepts NULL. */
void watch_destroy(Watch *watch);

/* Watches the files in a folder, given by its real path, and the folders that later appear in it.
 * If it is deep, also those that are there already. Folders whose names begin with a dot are left
 * out. It is quick to repeat. */
void watch_add(Watch *watch, const char *folder, bool is_deep);
/* The files that have been written and closed, linked, renamed or deleted since the last call. A
 * path that ends in a slash stands for anything below it. */
NameList watch_take(Watch *watch, Arena *arena);
/* Why a folder could not be watched, once; otherwise NULL. */
const char *watch_take_failure(Watch *watch);
