/* Workbooks written and read back. tests/test_sheets.py reads what other programs write. */
#include "base/random.h"
#include "formats/sheet_table.h"
#include "formats/xlsx.h"
#include "unit.h"

enum { TIME, PLACE, REMARK };
static const TableColumn COLUMNS[] = {{"time|時間", true}, {"place|場所", true}, {"remark", false}};

static void read_back(Workbook *book, SheetFormat format) {
    Problem problem = {""};
    Buffer bytes = {0};
    workbook_write(book, format, &bytes, &problem);
    assert_string_equal(problem.text, "");
    workbook_destroy(book);
    if (!workbook_read(book, buffer_str(&bytes), NULL, &problem)) fail_msg("%s", problem.text);
    buffer_free(&bytes);
}

static Table find(Workbook *book) {
    Table table;
    Problem problem;
    if (!table_find(&table, book, COLUMNS, COUNT_OF(COLUMNS), &problem))
        fail_msg("%s", problem.text);
    return table;
}

static Str awkward_text(Arena *arena, Random *random) {
    static const char *const PIECES[] = {"=",  "+",  "-",      "@", "'",       "\"", ",",   ";",
                                         "\t", "\n", " ",      "1", "_x000D_", "_",  "<b>", "&amp;",
                                         "\1", "灯", "\uFFFF", "😀", "1e5",     "|",  "007", "."};
    Buffer text = {0};
    for (uint64_t count = random_up_to(random, 5); count > 0; count--)
        buffer_add(&text, str_from(PIECES[random_up_to(random, COUNT_OF(PIECES) - 1)]));
    return str_from(buffer_finish(&text, arena));
}

TEST(any_text_reads_back_unchanged) {
    enum { ROWS = 600 };
    for (SheetFormat format = SHEET_CSV; format <= SHEET_XLSX; format++) {
        Workbook book = {0};
        Random random = random_seeded(1);
        Table table = table_create(&book, "a/b", COLUMNS, COUNT_OF(COLUMNS));
        for (int i = 0; i < ROWS; i++) {
            SheetRow *row = sheet_add_row(&book, table.sheet);
            sheet_set_number(&book, row, TIME, i - 5);
            table_set(&table, row, PLACE, awkward_text(&book.arena, &random));
        }
        /* Twice, since the second time edits the file that the first one made. */
        for (int pass = 0; pass < 2; pass++) {
            read_back(&book, format);
            table = find(&book);
            table_complete(&table);
            random = random_seeded(1);
            int count = 0;
            for (SheetRow *row = NULL; (row = table_next(&table, row)); count++) {
                assert_string_equal(table_cell(&table, row, TIME).text.data,
                                    str_format(&book.arena, "%d", count - 5));
                assert_string_equal(table_cell(&table, row, PLACE).text.data,
                                    awkward_text(&book.arena, &random).data);
            }
            assert_int_equal(count, ROWS);
        }
        workbook_destroy(&book);
    }
}

TEST(a_header_is_found_below_titles_by_any_of_its_names) {
    Workbook book = {0};
    Problem problem;
    const char *csv =
        "\uFEFFEvents, draft 2\r\n\r\nmemo; 場所 (必須) ;ＴＩＭＥ*\r\n"
        "\"a\nb\";say \"hi\", then go;１２\r\n;;\r\nmemo; 場所 (必須) ;ＴＩＭＥ*\r\n;roof;9";
    assert_true(workbook_read(&book, str_from(csv), NULL, &problem));
    Table table = find(&book);
    assert_int_equal(table.at[REMARK], TABLE_ABSENT);
    SheetRow *row = table_next(&table, NULL);
    assert_true(str_is(table_text(&table, row, PLACE), "say \"hi\", then go"));
    assert_true(str_is(sheet_plain(&book.arena, table_text(&table, row, TIME)), "12"));
    row = table_next(&table, row);
    assert_int_equal(row->number, 7);
    assert_int_equal(row->line, 8);
    assert_null(table_next(&table, row));
    workbook_destroy(&book);
}

TEST(what_cannot_be_read_is_explained) {
    static const char *const CASES[][2] = {
        {"time,place\n1,\"open\n2,b\n", "line 2 has a stray or unclosed"},
        {"time,place\n1,a\n2,\"Hi,\" she said\n3,\"b\"\n", "line 3 has a stray or unclosed"},
        {"time,place\n1,\x93\x94\n", "line 2 is not UTF-8"},
        {"title\ntime,plaice\n", "row 2 has no column `place`"},
        {"time,place,Time\n", "A1 and C1 both name"},
        {"", "no header row with the columns `time`, `place`"},
        {"PK\3\4 and no more", "damaged"},
        {"\xD0\xCF\x11\xE0", "old .xls"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Workbook book = {0};
        Problem problem;
        Table table;
        assert_false(workbook_read(&book, str_from(CASES[i][0]), NULL, &problem) &&
                     table_find(&table, &book, COLUMNS, COUNT_OF(COLUMNS), &problem));
        if (!strstr(problem.text, CASES[i][1])) fail_msg("%s", problem.text);
        workbook_destroy(&book);
    }
}

TEST(a_refresh_replaces_the_lists_instead_of_adding_to_them) {
    Workbook book = {0};
    Table table = table_create(&book, "events", COLUMNS, COUNT_OF(COLUMNS));
    const Str places[] = {str_from("roof"), str_from("=cellar"), str_from("hall")};
    for (uint32_t count = 3; count >= 2; count--) {
        table_set_up(&table, PLACE, (ColumnSetup){.choices = places, .choice_count = count});
        read_back(&book, SHEET_XLSX);
        table = find(&book);
        assert_int_equal(book.sheets.count, 2);
        assert_true(book.sheets.items[1]->is_hidden);
        assert_int_equal(book.sheets.items[1]->rows.count, count);
        const XmlNode *rules = xml_child(table.sheet->frame, "dataValidations");
        assert_ptr_equal(rules->first, rules->last);
        assert_string_equal(xml_get(rules->first, "sqref"), "B2:B1048576");
        assert_string_equal(rules->first->first->text.data,
                            str_format(&book.arena, "butai_lists!$A$1:$A$%u", count));
    }
    workbook_destroy(&book);
}

TEST(references_follow_their_rows) {
    Arena arena = {0};
    IndexList map = {(uint32_t[]){0, 2, 1, 5}, 4, 4};
    const char *formula = "LOG10(A2)&\"B2\"&$C$3&'A2 x'!A2:B2&SUM(D2:D9,D:D,E1048576)";
    assert_string_equal(reference_move(&arena, formula, &(Movement){.row_map = &map}),
                        "LOG10(A3)&\"B2\"&$C$2&'A2 x'!A2:B2&SUM(D3:D11,D:D,E1048576)");
    assert_string_equal(reference_move(&arena, "Z1+$A1+A$1+s!B2", &(Movement){1, 2, NULL}),
                        "AA3+$A3+B$1+s!C4");
    arena_destroy(&arena);
}

TEST(numbers_show_as_they_do_in_the_sheet) {
    static const char *const CASES[][3] = {
        {"0.10000000000000001", "General", "0.1"},
        {"0.375", "h:mm", "9:00"},
        {"1.125", "[h]:mm", "27:00"},
        {"45351", "yyyy\"年\"m\"月\"d", "2024-02-29"},
        {"0.5", "0%", "50%"},
        {"3", "0\" days\"", "3"},
        {"12", "[Red]0", "12"},
        {"45292.5", "d/m/yy h:mm", "2024-01-01 12:00"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Buffer text = {0};
        xlsx_show_number(CASES[i][0], xlsx_number_style(164, CASES[i][1]), false, &text);
        assert_string_equal(text.data, CASES[i][2]);
        buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_text_reads_back_unchanged),
        cmocka_unit_test(a_header_is_found_below_titles_by_any_of_its_names),
        cmocka_unit_test(what_cannot_be_read_is_explained),
        cmocka_unit_test(a_refresh_replaces_the_lists_instead_of_adding_to_them),
        cmocka_unit_test(references_follow_their_rows),
        cmocka_unit_test(numbers_show_as_they_do_in_the_sheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
