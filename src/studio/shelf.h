/* The translators' sheets of a game, read on other threads while it compiles. A large workbook
 * takes longer to read than the whole script does to compile. */
#pragma once

#include "formats/sheet.h"
#include "lang/project.h"

enum { SHELF_READERS = 2 };

/* A zeroed Shelf is empty. */
typedef struct {
    /* Holds on to what it has lent, and reads a file again only once its bytes have changed. */
    bool keeps;
    LIST(struct Volume *) volumes;
    uint32_t begun; /* Of the volumes, in order. */
    struct Worker *readers[SHELF_READERS];
} Shelf;

/* Begins to read the sheets that the project has now. */
void shelf_stock(Shelf *shelf, const Project *project);
/* As workbook_open, for a sheet that is not to be changed. Destroy the workbook before the shelf is
 * stocked again. */
bool shelf_lend(Shelf *shelf, const char *path, const char *encoding, Workbook *book,
                Problem *problem);
void shelf_free(Shelf *shelf);
