/* A game on disk: its folder, and what kagari.toml says. */
#pragma once

#include "base/diag.h"

/* The version of Kagari that `toolchain.kagari` is matched against. */
#define LANGUAGE_VERSION "0.1.0"
#define MANIFEST_NAME "kagari.toml"

/* What an editor holds, to be read in place of a file. */
typedef struct {
    const char *path; /* Absolute, with links resolved. */
    Str text;         /* Already decoded. */
} Draft;

typedef LIST(Draft) DraftList;

typedef struct {
    const char *folder; /* As the user named it; "" for the working directory. */
    const char *name;
    const char *entry, *assets; /* Relative to the folder. */
    Span entry_span;            /* Where the manifest names it, if it does. */
    const char *language;       /* Of the script, if the manifest names it. */
    const char *encoding;       /* Of text files that are not Unicode; NULL to refuse them. */
    bool system_fonts, keyframe_check, saturation_check;
    uint32_t state_cap, screen_cap, recursion_depth;
    DraftList drafts;
    Arena arena;
} Project;

typedef struct {
    const char *path;     /* A folder, a manifest or a source file; NULL searches upward. */
    const char *encoding; /* Overrides the manifest's. */
    DraftList drafts;     /* Borrowed. */
} ProjectDesc;

/* The nearest in or above `folder`, which is an absolute path or NULL. NULL if there is none. */
const char *project_find_manifest(Arena *arena, const char *folder);
/* False if there is no usable project; then `diags` says why. Destroy it either way. */
bool project_open(Project *project, const ProjectDesc *desc, Diagnostics *diags);
void project_destroy(Project *project);

/* Reads a text file of the project. If it cannot, reports `code`: at the bad byte if that is the
 * cause, and otherwise at `named_at`. */
Source *project_read(const Project *project, const char *name, DiagCode code, Span named_at,
                     Diagnostics *diags);
