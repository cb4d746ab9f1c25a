/* The file that `-o` or `--plot` names. */
#pragma once

#include "cli/command.h"

/* Refuses to replace a file of another kind, such as the very source that is being drawn. `path`
 * may be NULL. */
static inline int check_output(const char *path, const char *extension) {
    if (!path || path_has_extension(path, extension) || file_kind(path) != FILE_REGULAR)
        return EXIT_OK;
    return usage_error("`%s` is not a %s file, so it is not replaced", path, extension);
}
