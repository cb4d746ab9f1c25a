/* Spreadsheets: CSV and xlsx behind one model. A CSV file is a workbook of one sheet.
 *
 * A workbook that was read can be changed and written back. In xlsx, only the sheets marked as
 * changed are written anew, and their formats, formulas and notes go with the rows that they were
 * on. Everything else in the file is kept byte for byte. */
#pragma once

#include "base/list.h"
#include "base/str.h"
#include "formats/problem.h"

enum {
    SHEET_FILE_LIMIT = 128 << 20,
    /* Of all that is read from one xlsx file. 100,000 translated lines take about 80 MiB. */
    SHEET_UNPACKED_LIMIT = 512 << 20,
    SHEET_CELL_LIMIT = 1 << 23, /* In a workbook, counting the gaps before a row's last cell. */
    /* These three are Excel's own. */
    SHEET_ROW_LIMIT = 1 << 20,
    SHEET_COLUMN_LIMIT = 1 << 14,
    SHEET_TEXT_LIMIT = 32767,
};

typedef enum { SHEET_CSV, SHEET_XLSX } SheetFormat;

typedef enum {
    CELL_TEXT,
    CELL_NUMBER,
    CELL_ERROR, /* Such as `#REF!`, or a formula that was never calculated. Report it if needed. */
} CellKind;

typedef struct {
    /* What the cell shows, followed by a NUL: no furigana, a formula's result, a time as `9:00`,
     * a date as `2024-01-31`. Each row of a merged cell has it. Line ends are "\n". */
    Str text;
    CellKind kind;
    uint32_t style;                  /* In the file, plus one; 0 takes the column's. */
    const struct StoredCell *stored; /* How the file spelt it, while it is unchanged. */
} SheetCell;

typedef struct {
    LIST(SheetCell) cells;
    uint32_t number; /* Where it was read, from 1, as a spreadsheet counts; 0 if it is new. */
    uint32_t line;   /* The same in xlsx. In CSV, the line that it starts on. */
    bool has_note;   /* A comment is pinned to one of its cells. */
    const char *attributes;
} SheetRow;

/* How a column is set up. CSV has none of this. */
typedef struct {
    uint32_t index;
    uint32_t width; /* In characters, for a new sheet; 0 for the default. */
    bool is_input;  /* For people to fill in. A new sheet greys the other columns it describes. */
    /* Offered in a drop-down list, below the header. Other text can still be typed. */
    const Str *choices;
    uint32_t choice_count;
    /* In a new sheet, its cells turn amber where they hold one of these words, parted by `|`. */
    const char *alerts;
} ColumnSetup;

typedef struct {
    const char *name;
    LIST(SheetRow) rows; /* May be reordered, added to and removed from; then set `is_changed`. */
    bool is_hidden, is_changed;
    uint32_t header; /* Index of the row that names the columns. */
    LIST(ColumnSetup) setups;
    const char *part; /* Its file within the workbook; NULL if it is new. */
    struct XmlNode *frame;
} Sheet;

/* Takes the rows of a CSV file after the first `kept`, so that they need not all be held. */
typedef struct {
    uint32_t kept;
    void (*take)(void *context, const SheetRow *row); /* The row lasts until it returns. */
    void *context;
} RowSink;

/* A zeroed Workbook is a new one, without sheets. All its lists grow in its arena. */
typedef struct {
    LIST(Sheet *) sheets;
    char delimiter;      /* Of the CSV file that it was read from. */
    Str archive;         /* The xlsx file that it was read from. */
    const RowSink *sink; /* May be set before it is read. */
    Arena arena;
} Workbook;

/* The contents decide the format. `encoding`, or NULL, is that of a CSV file that is not Unicode.
 * Destroy the workbook whatever these return. */
bool workbook_read(Workbook *book, Str bytes, const char *encoding, Problem *problem);
bool workbook_open(Workbook *book, const char *path, const char *encoding, Problem *problem);
/* Replaces the buffer's contents. CSV holds only the first sheet that is not hidden. Text is never
 * written in a way that a spreadsheet would run as a formula. A workbook can be written only once.
 */
bool workbook_write(Workbook *book, SheetFormat format, Buffer *out, Problem *problem);
/* In the format that the path's extension names. A failure leaves the earlier file as it was. */
bool workbook_save(Workbook *book, const char *path, Problem *problem);
void workbook_destroy(Workbook *book);

/* The name is shortened or altered if Excel would refuse it. */
Sheet *workbook_add_sheet(Workbook *book, const char *name);
/* The pointer lasts until the next row is added. */
SheetRow *sheet_add_row(Workbook *book, Sheet *sheet);
/* These copy the text. A cell that already shows it is left as it is. */
void sheet_set(Workbook *book, SheetRow *row, uint32_t column, Str text);
void sheet_set_number(Workbook *book, SheetRow *row, uint32_t column, int64_t number);

/* Any column may be asked for; one that is not there is empty. */
static inline SheetCell sheet_cell(const SheetRow *row, uint32_t column) {
    return column < row->cells.count && row->cells.items[column].text.data
               ? row->cells.items[column]
               : (SheetCell){.text = {"", 0}};
}

/* Trimmed, and with full-width digits, letters and signs made ordinary (NFKC). */
Str sheet_plain(Arena *arena, Str text);

typedef struct {
    char text[16];
} CellName;

/* Such as `C12`, from a column's index and a row's number. Row 0 gives the letters alone. */
CellName sheet_cell_name(uint32_t column, uint32_t row);
