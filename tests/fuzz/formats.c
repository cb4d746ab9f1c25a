/* Targets for the readers in src/formats. What they accept must survive being written again. */
#include <math.h>
#include <zip.h>

#include "base/fields.h"
#include "formats/hsl.h"
#include "formats/image.h"
#include "formats/sheet_table.h"
#include "formats/sound.h"
#include "fuzz.h"

enum { DECODED_PIXEL_LIMIT = 1 << 20, DECODED_FRAMES = 2048, WRITTEN_ROW_LIMIT = 2000 };

static bool convert_hsl(Str bytes, HslForm form, Buffer *out) {
    Hsl hsl = {0};
    bool is_read = hsl_read(&hsl, bytes, NULL, &(Problem){0});
    if (is_read) hsl_write(&hsl, form, out);
    hsl_destroy(&hsl);
    return is_read;
}

static void run_hsl(Str input) {
    Buffer binary = {0}, text = {0}, direct = {0}, again = {0};
    if (convert_hsl(input, HSL_BINARY, &binary)) {
        REQUIRE(convert_hsl(buffer_str(&binary), HSL_TEXT, &text));
        REQUIRE(convert_hsl(input, HSL_TEXT, &direct));
        REQUIRE(str_equal(buffer_str(&text), buffer_str(&direct)));
        REQUIRE(convert_hsl(buffer_str(&text), HSL_BINARY, &again));
    }
    buffer_free(&binary);
    buffer_free(&text);
    buffer_free(&direct);
    buffer_free(&again);
}

static void seed_hsl(SeedTaker *take) {
    Buffer text = {0}, binary = {0};
    REQUIRE(!file_read("coast.hsl", HSL_SIZE_LIMIT, &text));
    REQUIRE(convert_hsl(buffer_str(&text), HSL_BINARY, &binary));
    take(buffer_str(&binary));
    buffer_free(&text);
    buffer_free(&binary);
}

/* As a refresh does: it adds a column and a row, and moves a row. */
static void edit_workbook(Workbook *book) {
    static const TableColumn columns[] = {{"source|name|time", false}, {"added", false}};
    Table table;
    if (!table_find(&table, book, columns, COUNT_OF(columns), &(Problem){0})) return;
    table_complete(&table);
    table_set_up(&table, 1, (ColumnSetup){.choices = &(Str){"a", 1}, .choice_count = 1});
    table_set(&table, sheet_add_row(book, table.sheet), 1, str_from("=1"));
    SheetRow *first = table_next(&table, NULL);
    SheetRow last = LIST_LAST(table.sheet->rows);
    LIST_LAST(table.sheet->rows) = *first;
    *first = last;
}

static void rewrite_workbook(Str bytes, SheetFormat format) {
    Workbook book = {0}, again = {0};
    Buffer out = {0};
    bool is_small = workbook_read(&book, bytes, "CP932", &(Problem){0});
    LIST_EACH (sheet, book.sheets) is_small &= (*sheet)->rows.count <= WRITTEN_ROW_LIMIT;
    if (is_small) edit_workbook(&book);
    if (is_small && workbook_write(&book, format, &out, &(Problem){0}))
        REQUIRE(workbook_read(&again, buffer_str(&out), NULL, &(Problem){0}));
    workbook_destroy(&book);
    workbook_destroy(&again);
    buffer_free(&out);
}

static void run_sheet(Str input) {
    rewrite_workbook(input, SHEET_CSV);
}

/* The input is the archive's parts, since no mutation gets past a zip file's checksums. Each is its
 * name, a line end, its contents and a form feed. */
static void run_workbook(Str input) {
    zip_t *zip = zip_open("book.xlsx", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    REQUIRE(zip);
    Arena arena = {0};
    Buffer bytes = {0};
    while (input.size) {
        Str part = str_take_field(&input, '\f');
        const char *name = str_copy(&arena, str_take_field(&part, '\n'));
        zip_source_t *source = zip_source_buffer(zip, part.data, part.size, 0);
        zip_int64_t index = zip_file_add(zip, name, source, ZIP_FL_OVERWRITE);
        if (index < 0) zip_source_free(source);
        if (index >= 0) zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
    }
    if (zip_close(zip) != 0) zip_discard(zip);
    if (!file_read("book.xlsx", SHEET_FILE_LIMIT, &bytes))
        rewrite_workbook(buffer_str(&bytes), SHEET_XLSX);
    buffer_free(&bytes);
    arena_destroy(&arena);
}

static void run_image(Str input) {
    Image header = {0}, image = {0};
    if (!image_probe(input, &header, &(Problem){0})) return;
    if ((uint64_t)header.width * header.height > DECODED_PIXEL_LIMIT) return;
    image_verify(input, &(Problem){0});
    if (image_decode(input, &image, &(Problem){0}))
        REQUIRE(image.width == header.width && image.height == header.height);
    image_free(&image);
}

static void run_sound(Str input) {
    static float frames[2 * DECODED_FRAMES];
    sound_verify(input, &(Problem){0});
    Sound *sound = sound_open(input, &(Problem){0});
    for (uint64_t quarter = 4; sound && quarter-- > 0;) {
        size_t count = sound_read(sound, frames, DECODED_FRAMES);
        for (size_t i = 0; i < 2 * count; i++) REQUIRE(isfinite(frames[i]));
        sound_seek(sound, sound_length(sound) / 4 * quarter);
    }
    sound_close(sound);
}

const Target FORMAT_TARGETS[] = {
    {"hsl", run_hsl, seed_hsl},  {"sheet", .run = run_sheet}, {"workbook", .run = run_workbook},
    {"image", .run = run_image}, {"sound", .run = run_sound}, {0},
};
