#include "formats/sheet.h"

#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "base/file.h"
#include "base/unicode.h"
#include "formats/bytes.h"
#include "formats/sheet_codec.h"

bool workbook_read(Workbook *book, Str bytes, const char *encoding, Problem *problem) {
    if (bytes_match(bytes, 0, "\xD0\xCF\x11\xE0"))
        return problem_set(problem, "it is an old .xls workbook or has a password; save it as a "
                                    "plain .xlsx workbook");
    if (!bytes_match(bytes, 0, "PK\3\4")) return csv_read(book, bytes, encoding, problem);
    book->archive = (Str){arena_copy(&book->arena, bytes.data, bytes.size), bytes.size};
    return xlsx_read(book, problem);
}

bool workbook_open(Workbook *book, const char *path, const char *encoding, Problem *problem) {
    Buffer bytes = {0};
    const char *failure = file_read(path, SHEET_FILE_LIMIT, &bytes);
    bool read = failure ? problem_set(problem, "%s", failure)
                        : workbook_read(book, buffer_str(&bytes), encoding, problem);
    buffer_free(&bytes);
    return read;
}

bool workbook_write(Workbook *book, SheetFormat format, Buffer *out, Problem *problem) {
    buffer_truncate(out, 0);
    if (format == SHEET_XLSX) return xlsx_write(book, out, problem);
    LIST_EACH (sheet, book->sheets) {
        if ((*sheet)->is_hidden) continue;
        csv_write_sheet(*sheet, (char)(book->delimiter ? book->delimiter : ','), out);
        break;
    }
    return true;
}

bool workbook_save(Workbook *book, const char *path, Problem *problem) {
    Buffer bytes = {0};
    bool is_csv = path_has_extension(path, ".csv");
    bool saved = workbook_write(book, is_csv ? SHEET_CSV : SHEET_XLSX, &bytes, problem);
    const char *failure = saved ? file_replace(path, buffer_str(&bytes)) : NULL;
    buffer_free(&bytes);
    return failure ? problem_set(problem, "%s", failure) : saved;
}

void workbook_destroy(Workbook *book) {
    arena_destroy(&book->arena);
    *book = (Workbook){0};
}

static bool has_sheet(Workbook *book, const char *name) {
    const char *folded = unicode_fold(&book->arena, str_from(name));
    LIST_EACH (sheet, book->sheets) {
        if (!strcmp(unicode_fold(&book->arena, str_from((*sheet)->name)), folded)) return true;
    }
    return false;
}

Sheet *workbook_add_sheet(Workbook *book, const char *name) {
    /* Excel allows 31 UTF-16 units; this leaves room for a number. */
    enum { NAME_LIMIT = 26 };
    char *stem = str_copy(&book->arena, str_from(*name ? name : "Sheet"));
    size_t units = 0;
    for (char *c = stem; *c; c++) {
        uint8_t byte = (uint8_t)*c;
        if (byte < ' ' || strchr("[]:*?/\\'", *c)) *c = '_';
        units += byte >= 0xF0 ? 2 : !U8_IS_TRAIL(byte);
        if (units <= NAME_LIMIT) continue;
        *c = '\0';
        break;
    }
    name = stem;
    for (int n = 2; has_sheet(book, name); n++) name = str_format(&book->arena, "%s %d", stem, n);
    Sheet *sheet = ARENA_NEW(&book->arena, Sheet);
    *sheet = (Sheet){.name = name, .is_changed = true};
    LIST_ADD(&book->arena, book->sheets, sheet);
    return sheet;
}

SheetRow *sheet_add_row(Workbook *book, Sheet *sheet) {
    LIST_ADD(&book->arena, sheet->rows, (SheetRow){0});
    return &LIST_LAST(sheet->rows);
}

SheetCell *sheet_reach(Workbook *book, SheetRow *row, uint32_t column) {
    LIST_RESERVE_IN(&book->arena, row->cells, column + 1);
    while (row->cells.count <= column) row->cells.items[row->cells.count++] = (SheetCell){0};
    return &row->cells.items[column];
}

bool sheet_within_limits(size_t row, size_t column, size_t cells, Problem *problem) {
    if (row >= SHEET_ROW_LIMIT) return problem_set(problem, "it has over 1,048,576 rows");
    if (column >= SHEET_COLUMN_LIMIT) return problem_set(problem, "it has over 16,384 columns");
    return cells < SHEET_CELL_LIMIT || problem_set(problem, "it has over 8,388,608 cells");
}

static void set_cell(Workbook *book, SheetRow *row, uint32_t column, Str text, CellKind kind) {
    if (str_equal(sheet_cell(row, column).text, text)) return;
    SheetCell *cell = sheet_reach(book, row, column);
    *cell = (SheetCell){{str_copy(&book->arena, text), text.size}, kind, cell->style, NULL};
}

void sheet_set(Workbook *book, SheetRow *row, uint32_t column, Str text) {
    set_cell(book, row, column, text, CELL_TEXT);
}

void sheet_set_number(Workbook *book, SheetRow *row, uint32_t column, int64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", (long long)number);
    set_cell(book, row, column, str_from(digits), CELL_NUMBER);
}

Str sheet_plain(Arena *arena, Str text) {
    text = unicode_trim(text);
    if (str_count_characters(text) == text.size) return (Str){str_copy(arena, text), text.size};
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *form = unorm2_getNFKCInstance(&status);
    int32_t size = (int32_t)text.size;
    UChar *wide = NEW_ARRAY(UChar, size + 1);
    u_strFromUTF8WithSub(wide, size + 1, &size, text.data, size, 0xFFFD, NULL, &status);
    int32_t needed = unorm2_normalize(form, wide, size, NULL, 0, &(UErrorCode){U_ZERO_ERROR});
    UChar *plain = NEW_ARRAY(UChar, needed + 1);
    unorm2_normalize(form, wide, size, plain, needed + 1, &status);
    char *narrow = ARENA_ARRAY(arena, char, 3 * needed + 1);
    u_strToUTF8(narrow, 3 * needed + 1, &size, plain, needed, &status);
    memory_free(wide);
    memory_free(plain);
    return (Str){narrow, (size_t)size};
}

CellName sheet_cell_name(uint32_t column, uint32_t row) {
    CellName name = {0};
    size_t size = 1 + (column >= 26) + (column >= 26 + 26 * 26);
    for (size_t i = size; i-- > 0; column = column / 26 - 1)
        name.text[i] = (char)('A' + column % 26);
    for (uint32_t rest = row; rest; rest /= 10) size++;
    for (; row; row /= 10) name.text[--size] = (char)('0' + row % 10);
    return name;
}
