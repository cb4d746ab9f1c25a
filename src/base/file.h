/* Files and paths: the one place outside `platform` that calls the operating system. Paths use
 * forward slashes. Functions that can fail return NULL on success, or else the reason. */
#pragma once

#include <stdio.h>

#include "base/list.h"
#include "base/str.h"

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_DIRECTORY, FILE_SPECIAL } FileKind;
typedef LIST(const char *) NameList;

FileKind file_kind(const char *path);
/* Replaces the buffer's contents. Refuses pipes, devices and files over `limit` bytes. */
const char *file_read(const char *path, size_t limit, Buffer *contents);
/* The reason for such a refusal. It lasts until this thread's next. */
const char *file_too_large(size_t limit);
const char *file_write(const char *path, Str contents);
/* Atomic and synced: whenever the process or the power fails, the file is all old or all new. Any
 * thread may call it. */
const char *file_replace(const char *path, Str contents);
const char *file_rename(const char *path, const char *new_path);
/* A file that is not there is a success. */
const char *file_delete(const char *path);
/* Creates missing parents too. An existing directory is a success. */
const char *file_make_directory(const char *path);
/* The names in a directory, sorted; none if it cannot be read. */
NameList file_list(Arena *arena, const char *directory);
/* The absolute path with links resolved, or NULL if nothing is there. */
const char *file_real_path(Arena *arena, const char *path);
bool file_is_terminal(FILE *stream);

/* An empty `directory` gives `name` alone. */
const char *path_join(Arena *arena, const char *directory, const char *name);
/* "" when the path has no directory part. */
const char *path_parent(Arena *arena, const char *path);
const char *path_name(const char *path);
/* In any letter case. `extension` is in lower case, with its dot. */
bool path_has_extension(const char *path, const char *extension);
/* The list ends with NULL. */
bool path_has_any_extension(const char *path, const char *const *extensions);
bool path_is_absolute(Str path);
/* Resolves `.`, `..` and backslashes in a relative path. NULL if it is absolute or climbs out. */
const char *path_normalize(Arena *arena, Str path);
