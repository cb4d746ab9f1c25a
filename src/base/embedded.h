/* Files compiled into the binary; cmake/Embed.cmake writes the tables. */
#pragma once

#include "base/str.h"

/* A table ends with an entry whose name is NULL. */
typedef struct {
    const char *name;
    Str contents;
} EmbeddedFile;

static inline const EmbeddedFile *embedded_find(const EmbeddedFile *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0) table++;
    return table->name ? table : NULL;
}
