/* The envelope of every file that a player keeps: a header that says what it is, then its contents,
 * encrypted and authenticated along with that header.
 *
 * The key comes from the game's name, so that files move between machines and versions. That stops
 * damage and casual editing, but not someone who has read this: what is inside is still untrusted.
 */
#pragma once

#include "vm/program.h"

typedef enum { SEALED_SAVE = 'S', SEALED_SETTINGS = 'C', SEALED_META = 'M' } SealedKind;

typedef enum {
    SEAL_SOUND,
    SEAL_UNKNOWN, /* Not a file of that kind. */
    SEAL_NEWER,
    SEAL_FOREIGN,
    SEAL_DAMAGED,
} SealStatus;

enum { SEALED_SIZE_LIMIT = 64 << 20 };

/* Both replace the contents of `out`. */
void seal_close(const Program *program, SealedKind kind, Str contents, Buffer *out);
SealStatus seal_open(const Program *program, SealedKind kind, Str file, Buffer *out);
/* Such as "it belongs to another game". NULL for SEAL_SOUND. */
const char *seal_problem(SealStatus status);
