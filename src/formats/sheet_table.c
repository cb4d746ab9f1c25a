#include "formats/sheet_table.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "formats/sheet_codec.h"

/* How far down a header may be, and how long a column's name. */
enum { HEADER_SEARCH_ROWS = 100, HEADER_SIZE_LIMIT = 200 };

Str table_name_key(Arena *arena, Str name, bool keeps_remark) {
    Buffer key = {0};
    name = sheet_plain(arena, name);
    for (int32_t at = 0; at < (int32_t)name.size;) {
        UChar32 c;
        U8_NEXT((const uint8_t *)name.data, at, (int32_t)name.size, c);
        if (key.size && !keeps_remark && u_charType(c) == U_START_PUNCTUATION) break;
        if (u_isalnum(c)) buffer_add_code_point(&key, (uint32_t)u_foldCase(c, U_FOLD_CASE_DEFAULT));
    }
    return str_from(buffer_finish(&key, arena));
}

static Str first_name(const char *names) {
    return (Str){names, strcspn(names, "|")};
}

/* 0 if the cell does not name the column; else lower for a more exact or more preferred name. */
static uint32_t match_rank(Arena *arena, Str cell, const TableColumn *column) {
    if (!cell.size || cell.size > HEADER_SIZE_LIMIT) return 0;
    uint32_t rank = 1;
    for (int keeps_remark = 1; keeps_remark >= 0; keeps_remark--) {
        Str key = table_name_key(arena, cell, keeps_remark);
        for (const char *rest = column->names; *rest; rest += *rest == '|', rank++) {
            Str name = first_name(rest);
            if (str_equal(key, table_name_key(arena, name, true))) return rank;
            rest += name.size;
        }
    }
    return 0;
}

/* The cell of a row that best names a column. `twin` gets another that names it just as well. */
static uint32_t find_column(const SheetRow *row, const TableColumn *column, uint32_t *twin) {
    Arena arena = {0};
    uint32_t best = TABLE_ABSENT;
    uint32_t best_rank = UINT32_MAX;
    *twin = TABLE_ABSENT;
    for (uint32_t i = 0; i < row->cells.count; i++) {
        uint32_t rank = match_rank(&arena, sheet_cell(row, i).text, column);
        arena_reset(&arena);
        if (rank == best_rank) *twin = i;
        if (!rank || rank >= best_rank) continue;
        best = i;
        best_rank = rank;
        *twin = TABLE_ABSENT;
    }
    arena_destroy(&arena);
    return best;
}

/* `nearest` is the most columns that any row has named so far; its problem is the one to tell. */
static bool try_header(Table *table, uint32_t index, uint32_t *nearest, Problem *problem) {
    const SheetRow *row = &table->sheet->rows.items[index];
    Problem fault = {""};
    uint32_t found = 0;
    for (uint32_t i = table->count; i-- > 0;) {
        Str name = first_name(table->columns[i].names);
        uint32_t twin;
        table->at[i] = find_column(row, &table->columns[i], &twin);
        found += table->at[i] != TABLE_ABSENT;
        if (!table->columns[i].is_required) continue;
        if (table->at[i] == TABLE_ABSENT)
            problem_set(&fault, "the header in row %u has no column `%.*s`", row->number,
                        STR_ARG(name));
        if (twin != TABLE_ABSENT)
            problem_set(&fault, "%s and %s both name the column `%.*s`; rename one",
                        sheet_cell_name(table->at[i], row->number).text,
                        sheet_cell_name(twin, row->number).text, STR_ARG(name));
    }
    if (found && !*fault.text) {
        table->sheet->header = index;
        return true;
    }
    if (found > *nearest) *problem = fault;
    *nearest = MAX(*nearest, found);
    return false;
}

bool table_find(Table *table, Workbook *book, const TableColumn *columns, uint32_t count,
                Problem *problem) {
    *table = (Table){.book = book, .columns = columns, .count = count};
    Buffer names = {0};
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->columns[i].is_required)
            buffer_format(&names, "%s`%.*s`", names.size ? ", " : "",
                          STR_ARG(first_name(table->columns[i].names)));
    }
    problem_set(problem, "there is no header row with the columns %s", buffer_str(&names).data);
    buffer_free(&names);
    table->at = ARENA_ARRAY(&table->book->arena, uint32_t, table->count);
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < 2 * book->sheets.count; i++) {
        bool wants_hidden = i >= book->sheets.count;
        table->sheet = book->sheets.items[wants_hidden ? i - book->sheets.count : i];
        if (table->sheet->is_hidden != wants_hidden) continue;
        for (uint32_t row = 0; row < MIN(table->sheet->rows.count, HEADER_SEARCH_ROWS); row++) {
            if (try_header(table, row, &nearest, problem)) return true;
        }
    }
    return false;
}

typedef struct {
    const TableScan *desc;
    Workbook book;
    Table table;
    Problem *problem;
    bool has_searched, has_found;
} Scanner;

/* Those that the workbook holds, among which the header must be. */
static bool scan_first_rows(Scanner *s) {
    if (s->has_searched) return s->has_found;
    s->has_searched = true;
    s->has_found = table_find(&s->table, &s->book, s->desc->columns, s->desc->count, s->problem);
    for (SheetRow *row = NULL; s->has_found && (row = table_next(&s->table, row));)
        s->desc->visit(s->desc->context, &s->table, row);
    return s->has_found;
}

static void scan_later_row(void *context, const SheetRow *row) {
    Scanner *s = context;
    if (scan_first_rows(s) && table_is_entry(&s->table, row))
        s->desc->visit(s->desc->context, &s->table, row);
}

bool table_scan(const TableScan *scan, Problem *problem) {
    Scanner s = {.desc = scan, .problem = problem};
    s.book.sink = &(RowSink){HEADER_SEARCH_ROWS, scan_later_row, &s};
    bool read = workbook_open(&s.book, scan->path, scan->encoding, problem) && scan_first_rows(&s);
    workbook_destroy(&s.book);
    return read;
}

Table table_create(Workbook *book, const char *name, const TableColumn *columns, uint32_t count) {
    Table table = {book, workbook_add_sheet(book, name), columns, count,
                   ARENA_ARRAY(&book->arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) table.at[i] = TABLE_ABSENT;
    sheet_add_row(book, table.sheet);
    table_complete(&table);
    return table;
}

void table_complete(Table *table) {
    Sheet *sheet = table->sheet;
    uint32_t width = 0;
    LIST_EACH (row, sheet->rows) {
        for (uint32_t i = width; i < row->cells.count; i++) {
            if (row->cells.items[i].text.size || row->cells.items[i].stored) width = i + 1;
        }
    }
    SheetRow *header = &sheet->rows.items[sheet->header];
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->at[i] != TABLE_ABSENT) continue;
        table->at[i] = width++;
        table_set(table, header, i, first_name(table->columns[i].names));
        if (table->at[i])
            sheet_reach(table->book, header, table->at[i])->style =
                header->cells.items[table->at[i] - 1].style;
    }
    sheet->is_changed = true;
}

void table_set_up(Table *table, uint32_t column, ColumnSetup setup) {
    Arena *arena = &table->book->arena;
    Str *choices = ARENA_ARRAY(arena, Str, setup.choice_count);
    for (uint32_t i = 0; i < setup.choice_count; i++)
        choices[i] = (Str){str_copy(arena, setup.choices[i]), setup.choices[i].size};
    setup.choices = choices;
    setup.index = table->at[column];
    LIST_ADD(arena, table->sheet->setups, setup);
}

bool table_is_entry(const Table *table, const SheetRow *row) {
    const SheetRow *header = &table->sheet->rows.items[table->sheet->header];
    bool is_blank = true;
    bool is_header = true;
    for (uint32_t i = 0; i < table->count && (is_blank || is_header); i++) {
        if (table->at[i] == TABLE_ABSENT) continue;
        Str text = table_text(table, row, i);
        is_blank &= !text.size;
        is_header = is_header && str_equal(text, table_text(table, header, i));
    }
    return !is_blank && !is_header;
}

SheetRow *table_next(const Table *table, SheetRow *row) {
    const Sheet *sheet = table->sheet;
    for (row = (row ? row : &sheet->rows.items[sheet->header]) + 1;
         row < sheet->rows.items + sheet->rows.count; row++) {
        if (table_is_entry(table, row)) return row;
    }
    return NULL;
}
