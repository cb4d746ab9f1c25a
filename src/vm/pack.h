/* A pack: one file that holds a program, its attachments and its assets.
 *
 *   header  "BUTAIPAK", then four words: the version, the file's size, and the index's offset
 *           and checksum
 *   assets  each file's bytes as they were, end to end
 *   index   the program, with every asset's extent and checksum
 *
 * Checksums find accidents. Against a pack that was made to harm, everything is checked as it is
 * read and the bytecode is verified again. */
#pragma once

#include <stdio.h>

#include "vm/vm.h"

/* Raise it with any change to the format, or to how the engine and std lay out a value. */
enum { PACK_VERSION = 1 };

/* These three add the reason for a failure to `error`, as a clause. */

/* Source text is left out: spans keep only their file, line and column. `file` must be seekable. */
bool pack_write(Vm *vm, Sources *sources, FILE *file, Buffer *error);
/* Fills an empty program, in a Vm that has every builtin, and empty `sources`. After a failure they
 * are good only for destroying. Opening reads the assets only if they are small in all; otherwise
 * each is checked as it is used. */
bool pack_open(const char *path, Vm *vm, Sources *sources, Buffer *error);
/* Checks every asset of an open pack. */
bool pack_check_assets(const Program *program, Buffer *error);
