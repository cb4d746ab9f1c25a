/* Tables: the rows of a sheet under a header, whose columns are found by name. Titles above the
 * header, blank rows, other columns and any order of columns are all fine. */
#pragma once

#include "base/unicode.h"
#include "formats/sheet.h"

typedef struct {
    /* Its name, then any others, parted by `|`: "time|時間". Letter case, character width, spaces,
     * punctuation and a remark in brackets do not count. */
    const char *names;
    bool is_required;
} TableColumn;

#define TABLE_ABSENT UINT32_MAX

typedef struct {
    Workbook *book;
    Sheet *sheet;
    const TableColumn *columns; /* Borrowed. */
    uint32_t count;
    uint32_t *at; /* The sheet's column for each, or TABLE_ABSENT. */
} Table;

/* Finds the first sheet with a row that names every required column, trying hidden sheets last.
 * Otherwise the problem says which column the likeliest row lacks. */
bool table_find(Table *table, Workbook *book, const TableColumn *columns, uint32_t count,
                Problem *problem);

typedef struct {
    const char *path, *encoding;
    const TableColumn *columns;
    uint32_t count;
    void (*visit)(void *context, const Table *table, const SheetRow *entry);
    void *context;
} TableScan;

/* Opens a file, finds the table and visits each entry, without holding all of a long CSV file. Some
 * may have been visited before a failure. */
bool table_scan(const TableScan *scan, Problem *problem);
/* A new sheet that has only its header. */
Table table_create(Workbook *book, const char *name, const TableColumn *columns, uint32_t count);
/* Adds the columns that the sheet lacks, to the right of all others, and marks it as changed. */
void table_complete(Table *table);
/* Sets up one of the table's columns, which must be there. Copies the choices. */
void table_set_up(Table *table, uint32_t column, ColumnSetup setup);

/* What counts in a name: its letters and digits, in one case and width. */
Str table_name_key(Arena *arena, Str name, bool keeps_remark);

/* False for a row that is blank in all the table's columns, or that repeats the header. */
bool table_is_entry(const Table *table, const SheetRow *row);
/* The entry after `row`, or the first if that is NULL. NULL at the end. */
SheetRow *table_next(const Table *table, SheetRow *row);

static inline SheetCell table_cell(const Table *table, const SheetRow *row, uint32_t column) {
    return sheet_cell(row, table->at[column]);
}

/* Trimmed, so not followed by a NUL. */
static inline Str table_text(const Table *table, const SheetRow *row, uint32_t column) {
    return unicode_trim(table_cell(table, row, column).text);
}

static inline void table_set(Table *table, SheetRow *row, uint32_t column, Str text) {
    sheet_set(table->book, row, table->at[column], text);
}
