/* CSV, on libcsv. A spreadsheet runs a field that begins with `=`, `+`, `-` or `@` as a formula,
 * so such text is written after an apostrophe, which reading takes off again. */
#include <csv.h>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/bytes.h"
#include "formats/sheet_codec.h"

/* How much of a file is enough to tell its delimiter. */
enum { SAMPLE_SIZE = 1 << 15, SAMPLE_WIDTH = 64 };

static const char DELIMITERS[] = ",;\t|";

typedef struct {
    Workbook *book;
    Sheet *sheet;
    Problem *problem;
    uint32_t line, row_line, row_count;
    Arena *texts;  /* Where this row's go: the workbook's arena, */
    Arena passing; /* or this one if the row is for its sink. */
    LIST(SheetCell) cells;
    size_t cell_count;
    bool has_failed;
} Reader;

static bool needs_guard(Str text) {
    size_t at = 0;
    while (bytes_at(text, at) == '\'') at++;
    return bytes_at(text, at) && strchr("=+-@\t\r", text.data[at]);
}

static bool is_negative_number(Str text) {
    if (text.size < 2 || text.data[0] != '-' || text.data[1] == '.') return false;
    const char *c = text.data + 1;
    while (ascii_is_digit(*c) || *c == '.') c++;
    return !*c;
}

static void on_field(void *data, size_t size, void *context) {
    Reader *reader = context;
    reader->has_failed =
        reader->has_failed || !sheet_within_limits(reader->row_count, reader->cells.count,
                                                   reader->cell_count++, reader->problem);
    if (reader->has_failed) return;
    Str text = {size ? str_copy(reader->texts, (Str){data, size}) : "", size};
    CellKind kind = is_negative_number(text) ? CELL_NUMBER : CELL_TEXT;
    if (text.data[0] == '\'' && needs_guard(text)) text = bytes_from(text, 1);
    LIST_PUSH(reader->cells, (SheetCell){.text = text, .kind = kind});
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    Reader *reader = context;
    reader->has_failed =
        reader->has_failed || !sheet_within_limits(reader->row_count, 0, 0, reader->problem);
    if (reader->has_failed) return;
    const RowSink *sink = reader->book->sink;
    uint32_t count = reader->cells.count;
    SheetRow row = {.cells = {reader->cells.items, count, count},
                    .number = ++reader->row_count,
                    .line = reader->row_line};
    if (reader->texts == &reader->passing) {
        sink->take(sink->context, &row);
        arena_reset(&reader->passing);
    } else {
        row.cells.items =
            count ? arena_copy(reader->texts, row.cells.items, count * sizeof(SheetCell)) : NULL;
        *sheet_add_row(reader->book, reader->sheet) = row;
    }
    if (sink && reader->row_count >= sink->kept) reader->texts = &reader->passing;
    reader->cells.count = 0;
    reader->row_line = reader->line + 1;
}

/* Strict parsing stops at any stray quote. One inside an unquoted field is harmless, and people
 * type it. One inside a quoted field would swallow the rows after it. */
static bool feed(struct csv_parser *parser, Str text, Reader *reader) {
    while (text.size) {
        text = bytes_from(text, csv_parse(parser, text.data, text.size, on_field, on_row, reader));
        if (!text.size) break;
        if (parser->quoted) return false;
        csv_set_opts(parser, CSV_REPALL_NL);
        csv_parse(parser, text.data, 1, on_field, on_row, reader);
        csv_set_opts(parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
        text = bytes_from(text, 1);
    }
    return true;
}

static int is_space(unsigned char c) {
    return c == ' ';
}

static bool parse(Workbook *book, Str text, uint32_t first_line, Problem *problem) {
    Reader reader = {book,       workbook_add_sheet(book, ""), problem,
                     first_line, .row_line = first_line,       .texts = &book->arena};
    reader.sheet->is_changed = false;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)book->delimiter);
    csv_set_space_func(&parser, is_space);
    csv_set_blk_size(&parser, 1 << 16);
    bool is_sound = true;
    for (; text.size && is_sound && !reader.has_failed; reader.line++) {
        const char *end = memchr(text.data, '\n', text.size);
        size_t size = end ? (size_t)(end - text.data) + 1 : text.size;
        is_sound = feed(&parser, (Str){text.data, size}, &reader);
        text = bytes_from(text, size);
    }
    is_sound = is_sound && csv_fini(&parser, on_field, on_row, &reader) == 0;
    csv_free(&parser);
    LIST_FREE(reader.cells);
    arena_destroy(&reader.passing);
    if (reader.has_failed) return false;
    return is_sound || problem_set(problem,
                                   "the row on line %u has a stray or unclosed `\"`; put the whole "
                                   "field in quotes, and double each quote inside it",
                                   reader.row_line);
}

/* The right delimiter cuts the most rows into the same number of fields. */
static uint32_t regularity(Str text, char delimiter) {
    Workbook trial = {.delimiter = delimiter};
    Problem ignored;
    parse(&trial, (Str){text.data, MIN(text.size, SAMPLE_SIZE)}, 1, &ignored);
    uint32_t rows_of_width[SAMPLE_WIDTH] = {0};
    uint32_t best = 0;
    LIST_EACH (row, trial.sheets.items[0]->rows) {
        uint32_t width = MIN(row->cells.count, SAMPLE_WIDTH - 1);
        if (width < 2) continue;
        rows_of_width[width]++;
        best = MAX(best, rows_of_width[width] * SAMPLE_WIDTH + width);
    }
    workbook_destroy(&trial);
    return best;
}

static bool read_text(Workbook *book, Str text, Problem *problem) {
    /* Excel's way for a file to name its delimiter. */
    if (bytes_match(text, 0, "sep=") && bytes_at(text, 5) == '\n') {
        book->delimiter = text.data[4];
        bool is_read = parse(book, bytes_from(text, 6), 2, problem);
        /* That line is not written back, since Excel then ignores the byte order mark. */
        if (!strchr(DELIMITERS, book->delimiter)) book->delimiter = ',';
        return is_read;
    }
    uint32_t best = 0;
    book->delimiter = ',';
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        uint32_t score = regularity(text, *delimiter);
        if (score > best) book->delimiter = *delimiter;
        best = MAX(best, score);
    }
    return parse(book, text, 1, problem);
}

bool csv_read(Workbook *book, Str bytes, const char *encoding, Problem *problem) {
    Buffer text = {0};
    bool read = unicode_decode(bytes, encoding, &text) && strlen(text.data) == text.size;
    if (read) {
        read = read_text(book, buffer_str(&text), problem);
    } else {
        uint32_t line = 1;
        for (const char *c = text.data; *c; c++) line += *c == '\n';
        problem_set(problem,
                    "line %u is not %s text; save the file as \"CSV UTF-8\", or name its encoding "
                    "with `[assets] encoding` or `--encoding`",
                    line, encoding ? encoding : "UTF-8");
    }
    buffer_free(&text);
    return read;
}

static void write_field(SheetCell cell, char delimiter, Buffer *out) {
    Str text = cell.text;
    /* The other delimiters too: a spreadsheet may split at them, and find a formula behind one. */
    bool quoted = text.size && (strpbrk(text.data, "\"\n\r,;\t") || strchr(text.data, delimiter) ||
                                text.data[0] == ' ' || text.data[text.size - 1] == ' ');
    if (quoted) buffer_add_char(out, '"');
    if (cell.kind != CELL_NUMBER && needs_guard(text)) buffer_add_char(out, '\'');
    for (const char *quote; (quote = memchr(text.data, '"', text.size)) != NULL;) {
        size_t size = (size_t)(quote - text.data) + 1;
        buffer_add(out, (Str){text.data, size});
        buffer_add_char(out, '"');
        text = bytes_from(text, size);
    }
    buffer_add(out, text);
    if (quoted) buffer_add_char(out, '"');
}

void csv_write_sheet(const Sheet *sheet, char delimiter, Buffer *out) {
    /* Without the byte order mark, Excel takes the file to be in a legacy encoding. */
    buffer_add_code_point(out, 0xFEFF);
    uint32_t width =
        sheet->header < sheet->rows.count ? sheet->rows.items[sheet->header].cells.count : 0;
    LIST_EACH (row, sheet->rows) {
        for (uint32_t i = 0; i < MAX(row->cells.count, width); i++) {
            if (i) buffer_add_char(out, delimiter);
            write_field(sheet_cell(row, i), delimiter, out);
        }
        buffer_add(out, str_from("\r\n"));
    }
}
