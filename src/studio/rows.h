/* Sheets that have a row for each text, which Butai refreshes and people write in. Nothing that a
 * person put there is ever dropped. */
#pragma once

#include "formats/sheet_table.h"
#include "studio/corpus.h"

/* Zero if the cell holds none. */
StableId row_id(const Table *table, const SheetRow *row, uint32_t column);

typedef struct {
    Table *table;
    uint32_t id, words, status, context; /* Columns of the table. */
    uint32_t generated;                  /* A bit for each column that is Butai's alone. */
    const char *const *marks;            /* The words of a status that are Butai's, up to a NULL. */
} RowsDesc;

/* Puts rows in the order given. Each item of `rows` is an index plus one, or zero for a new row,
 * and becomes the row's new index plus one. A row of remarks stays under the one that it followed.
 * Any other goes to the end, marked `unused`, if someone has written in it. Returns their count. */
uint32_t rows_arrange(const RowsDesc *desc, uint32_t *rows, uint32_t count);

/* A status is marks parted by semicolons. A `mark` that ends in a space, such as "error: ", stands
 * for all that begin so. */
bool status_has(Str status, const char *mark);
/* Replaces Butai's marks with these, and keeps the others. */
void row_set_status(const RowsDesc *desc, SheetRow *row, Str marks);
/* Says where a text is, in brackets. Whatever people have added after them stays. */
void row_set_context(const RowsDesc *desc, SheetRow *row, const CorpusText *text, Sources *sources);
