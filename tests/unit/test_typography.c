/* Japanese spacing, vertical and right-to-left text, the choice of fonts, and the quick proof that
 * a text fits. Sizes are 10, so in the Mincho font every Japanese character is 10 wide. */
#include "layout_fixture.h"

static Font *mincho, *naskh, *garamond, *garamond_italic;

static int open_all(void **state) {
    mincho = installed_font("opentype/ipaexfont-mincho/ipaexm.ttf");
    naskh = installed_font("truetype/noto/NotoNaskhArabic-Regular.ttf");
    garamond = installed_font("opentype/ebgaramond/EBGaramond12-Regular.otf");
    garamond_italic = installed_font("opentype/ebgaramond/EBGaramond12-Italic.otf");
    return open_fonts(state);
}

static int close_all(void **state) {
    Font *fonts[] = {mincho, naskh, garamond, garamond_italic};
    for (size_t i = 0; i < COUNT_OF(fonts); i++) font_destroy(fonts[i]);
    return close_fonts(state);
}

static TextRun in_font(Font *font, const char *text) {
    return (TextRun){.text = str_from(text), .style = {.font = font, .size = 10}};
}

static TextRun book(const char *text, const char *reading) {
    TextRun run = in_font(mincho, text);
    run.reading = str_from(reading);
    return run;
}

static PlacedGrapheme grapheme(uint32_t index) {
    assert_true(index < layout.graphemes.count);
    return layout.graphemes.items[index];
}

static float book_width(const char *text) {
    lay_out(book(text, ""), UNWRAPPED);
    return layout.width;
}

#define VERTICAL ((TextLayoutDesc){.vertical = true})

TEST(neighbouring_marks_share_their_space) {
    assert_near(book_width("春、夏"), 30);
    assert_near(book_width("春。」夏"), 35);
    assert_near(book_width("春」「夏"), 35);
    assert_near(book_width("春「『夏"), 35);
    assert_near(book_width("春。"), 15);
    lay_out(book("「春夏「秋", ""), box(30));
    assert_near(glyph(0).x, 0);
    assert_near(glyph(3).x, -5);
    lay_out(book("春夏。秋", ""), box(25));
    assert_int_equal(line(1).first_grapheme, 3);
}

TEST(western_words_stand_a_quarter_em_from_japanese) {
    lay_out(plain("春ab夏"), UNWRAPPED);
    assert_near(glyph(1).x, 12.5);
    assert_near(glyph(3).x, 35);
}

TEST(wrapped_japanese_lines_end_together) {
    lay_out(book("春夏秋冬春夏秋冬", ""), box(54));
    assert_near(glyph(4).x, 44);
    assert_near(glyph(6).x, 10);
    lay_out(book("春夏秋", ""), box(29));
    assert_near(glyph(1).x, 10);
}

TEST(dashes_and_korean_words_are_not_parted) {
    assert_wraps(30, "春夏|――秋");
    assert_wraps(45, "a |등대지기");
}

TEST(a_soft_hyphen_shows_only_where_it_divides_a_word) {
    lay_out(plain("ab\u00adcd"), box(40));
    assert_int_equal(layout.glyphs.count, 4);
    assert_near(layout.width, 40);
    TextRun word = in_font(garamond, "light\u00adhouse");
    lay_out(word, box(25));
    assert_int_equal(line(0).glyph_count, 6);
    assert_true(line(0).width > glyph(5).x + 2);
}

TEST(long_ruby_hangs_over_kana_but_not_kanji) {
    LAY_OUT_RUNS(UNWRAPPED, book("の", ""), book("湖", "みずうみ"), book("に", ""));
    assert_near(layout.width, 30);
    assert_near(glyph(1).x, 10);
    assert_near(glyph(2).x, 5);
    LAY_OUT_RUNS(UNWRAPPED, book("大", ""), book("湖", "みずうみ"), book("に", ""));
    assert_near(glyph(2).x, 10);
    assert_near(layout.width, 35);
}

TEST(ruby_never_stands_out_of_a_line) {
    LAY_OUT_RUNS(box(30), book("あいの", ""), book("湖", "みずうみ"), book("に", ""));
    assert_near(glyph(line(1).first_glyph).x, 5);
    assert_near(glyph(line(1).first_glyph + 1).x, 0);
    LAY_OUT_RUNS(box(30), book("あの", ""), book("湖", "みずうみ"), book("に", ""));
    assert_int_equal(line(1).first_grapheme, 2);
}

TEST(two_readings_over_one_kana_stay_apart) {
    LAY_OUT_RUNS(UNWRAPPED, book("湖", "みずうみ"), book("の", ""), book("湖", "みずうみ"));
    assert_near(glyph(7).x - glyph(4).x, 10);
}

TEST(the_readings_of_one_word_share_their_room) {
    TextRun second = book("視", "し");
    LAY_OUT_RUNS(UNWRAPPED, book("の", ""), book("凝", "ぎょう"), second);
    assert_near(layout.width, 32.5);
    second.continues_word = true;
    LAY_OUT_RUNS(UNWRAPPED, book("の", ""), book("凝", "ぎょう"), second);
    assert_near(layout.width, 30);
}

TEST(vertical_lines_run_down_from_the_right) {
    lay_out(book("春夏秋", ""), (TextLayoutDesc){.width = 100, .height = 20, .vertical = true});
    assert_near(layout.width, 30);
    assert_near(layout.height, 20);
    assert_near(glyph(0).x, 100 - 7.5 - 5);
    assert_near(glyph(1).y - glyph(0).y, 10);
    assert_near(glyph(2).x, glyph(0).x - 15);
    assert_near(glyph(2).y, glyph(0).y);
    assert_false(glyph(0).glyph.turned);
    TextBox sign = text_layout_sign(&layout, 3, 4);
    assert_near(sign.x + 2, glyph(2).x + 5);
    assert_near(sign.y, 12);
}

TEST(vertical_text_takes_the_vertical_forms) {
    static const char *const marks[] = {"「", "」", "ー", "、", "。", "っ", "（"};
    for (size_t i = 0; i < 2 * COUNT_OF(marks); i++) {
        TextRun run = in_font(i % 2 ? mincho : NULL, marks[i / 2]);
        lay_out(run, UNWRAPPED);
        uint32_t across = glyph(0).glyph.id;
        lay_out(run, VERTICAL);
        assert_int_not_equal(glyph(0).glyph.id, across);
        assert_false(glyph(0).glyph.turned);
    }
}

TEST(western_words_are_turned_and_short_numbers_stand) {
    lay_out(book("春lamp夏", ""), VERTICAL);
    assert_true(glyph(1).glyph.turned);
    assert_near(glyph(2).x, glyph(1).x);
    lay_out(book("春GPS夏7", ""), VERTICAL);
    assert_near(layout.height, 60);
    LIST_EACH (each, layout.glyphs) assert_false(each->glyph.turned);
    lay_out(book("I am 12", ""), VERTICAL);
    LIST_EACH (each, layout.glyphs) assert_true(each->glyph.turned);
    static const char *const pairs[] = {"春12夏", "春!?夏", "春！？夏"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        lay_out(plain(pairs[i]), VERTICAL);
        assert_near(layout.height, 30);
        assert_near(glyph(2).y, glyph(1).y);
        assert_true(glyph(0).x < glyph(1).x + 0.01 && glyph(1).x + 2 < glyph(2).x);
        assert_true(glyph(2).x < glyph(0).x + 5.01);
    }
}

TEST(vertical_ruby_and_dots_are_on_the_right) {
    lay_out(book("春", "はる"), VERTICAL);
    assert_near(glyph(1).x, glyph(0).x + 10);
    assert_near(glyph(2).y - glyph(1).y, 5);
    TextRun run = book("春", "");
    run.style.dots = true;
    lay_out(run, VERTICAL);
    assert_true(glyph(1).x + glyph(1).glyph.size / 2 > glyph(0).x + 10);
}

TEST(arabic_runs_from_the_right_and_joins) {
    lay_out(in_font(naskh, "بب ab 12"), box(100));
    assert_near(grapheme(0).x + grapheme(0).width, 100);
    assert_true(grapheme(1).x < grapheme(0).x);
    assert_true(grapheme(3).x < grapheme(4).x && grapheme(4).x < grapheme(6).x);
    assert_true(grapheme(7).x < grapheme(1).x);
    assert_true(text_layout_sign(&layout, 8, 4).x + 4 < line(0).x);
    uint32_t initial = glyph(0).glyph.id;
    assert_int_not_equal(glyph(1).glyph.id, initial);
    LAY_OUT_RUNS(UNWRAPPED, in_font(naskh, "ب"), in_font(naskh, "ب"));
    assert_int_equal(glyph(0).glyph.id, initial);
}

TEST(brackets_are_mirrored_and_each_paragraph_has_its_direction) {
    lay_out(in_font(naskh, "a(b)\nب(ب)"), box(100));
    assert_near(line(0).x, 0);
    assert_true(line(1).is_right_to_left);
    assert_int_equal(glyph(line(1).first_glyph + 1).glyph.id, glyph(3).glyph.id);
}

TEST(a_foreign_name_does_not_turn_a_line_round) {
    lay_out(in_font(naskh, "Ren قال"), box(100));
    assert_false(line(0).is_right_to_left);
    lay_out(in_font(naskh, "Ren قال لا\n\u200eRen قال لا"), box(100));
    assert_true(line(0).is_right_to_left && !line(1).is_right_to_left);
    typesetter_set_up(typesetter, &(TypesetterSetup){.language = "ar"});
    lay_out(in_font(naskh, "Ren قال\nRen."), box(100));
    assert_true(line(0).is_right_to_left);
    assert_false(line(1).is_right_to_left);
    typesetter_set_up(typesetter, &(TypesetterSetup){0});
}

static Font *give_spare(void *asked, uint32_t index) {
    ++*(int *)asked;
    return index ? garamond_italic : naskh;
}

TEST(fonts_are_tried_in_order) {
    int asked = 0;
    typesetter_set_up(typesetter, &(TypesetterSetup){.language_fonts = &garamond,
                                                     .language_font_count = 1,
                                                     .game_font = mincho,
                                                     .spare_font = give_spare,
                                                     .spare_count = 2,
                                                     .context = &asked});
    TextRun chosen = plain("a");
    chosen.style.effect_font = squares;
    LAY_OUT_RUNS(UNWRAPPED, plain("a春"), chosen);
    assert_ptr_equal(glyph(0).glyph.font, garamond);
    assert_ptr_equal(glyph(1).glyph.font, mincho);
    assert_ptr_equal(glyph(2).glyph.font, squares);
    assert_int_equal(asked, 0);
    lay_out(plain("بก"), UNWRAPPED);
    assert_ptr_equal(glyph(0).glyph.font, naskh);
    assert_int_equal(layout.missing.count, 1);
    assert_int_equal(layout.missing.items[0], u'ก');
    TextRun slanted = plain("a");
    slanted.style.italic = slanted.style.bold = true;
    lay_out(slanted, UNWRAPPED);
    assert_ptr_equal(glyph(0).glyph.font, garamond_italic);
    assert_true(glyph(0).glyph.embolden && !glyph(0).glyph.slant);
    typesetter_set_up(typesetter, &(TypesetterSetup){0});
}

TEST(a_text_is_cut_to_its_most_lines) {
    LAY_OUT_RUNS(((TextLayoutDesc){.width = 30, .max_lines = 2}), book("春夏秋冬", ""),
                 book("春夏秋", ""), book("冬", ""));
    assert_int_equal(layout.lines.count, 2);
    assert_int_equal(layout.graphemes.count, 6);
    uint32_t last = glyph(5).glyph.id;
    lay_out(book("春…", ""), UNWRAPPED);
    assert_int_equal(glyph(1).glyph.id, last);
    lay_out(plain("abc"), (TextLayoutDesc){.width = 1, .max_lines = 1});
    assert_int_equal(layout.graphemes.count, 1);
    assert_int_equal(text_next_grapheme(typesetter, str_from("e\u0301x"), 0), 3);
}

static void write_prose(Random *random, Buffer *text) {
    static const char *const japanese[] = {"灯台", "の", "霧が", "「", "」",   "。", "、",
                                           "っ",   "ー", "……",   "か゚", "！？", "　", "12",
                                           "OK",   "――", "“",    "\n", " ",    "『"};
    static const char *const western[] = {"AVA ", "office ", "f ",     "“To ", "it’s ",   "\"no\" ",
                                          "… ",   "(",       "well-",  "1,5 ", "e\u0301", "W",
                                          " ",    "\n",      "منارة ", "لا ",  "! ",      "ก"};
    bool is_japanese = random_next(random) & 1;
    buffer_truncate(text, 0);
    for (uint64_t i = random_up_to(random, 14); i > 0; i--) {
        buffer_add(text, str_from(is_japanese ? pick(random, japanese, COUNT_OF(japanese))
                                              : pick(random, western, COUNT_OF(western))));
    }
}

/* Each box is shrunk to the least that the proof accepts, where a mistake would show. */
TEST(what_surely_fits_does_fit) {
    static const char *const bases[] = {"湖", "黄昏", "office", "「", "منارة"};
    static const char *const readings[] = {"み", "たそがれ", "こころざしのかたち", "To AVA"};
    Font *fonts[] = {NULL, mincho, garamond, naskh, squares};
    Random random = random_seeded(3);
    Buffer texts[3] = {0};
    int proved = 0;
    for (int round = 0; round < 8000; round++) {
        uint64_t bits = random_next(&random);
        TextRun runs[3];
        for (int i = 0; i < 3; i++) {
            write_prose(&random, &texts[i]);
            runs[i] = in_font(fonts[round % COUNT_OF(fonts)], buffer_str(&texts[i]).data);
            runs[i].style.letter_spacing = bits & 3 ? 0 : bits & 4 ? 1 : -1;
        }
        runs[1].style.bold = bits & 8;
        runs[1].style.size = bits & 0x1010 ? 10 : 14;
        runs[2].style.dots = !(bits & 0x6000);
        if (bits & 0x400) {
            runs[1].text = str_from(pick(&random, bases, COUNT_OF(bases)));
            runs[1].reading = str_from(pick(&random, readings, COUNT_OF(readings)));
        }
        TextLayoutDesc desc = {runs, bits & 32 ? 1 : 3, .hanging_indent = bits & 64,
                               .vertical = !(bits & 0x380), .line_height = bits & 0x800 ? 1.5f : 1};
        float *length = desc.vertical ? &desc.height : &desc.width;
        *(desc.vertical ? &desc.width : &desc.height) = (float)(21 * (1 + round % 4));
        *length = 1024;
        if (!text_surely_fits(typesetter, &desc)) continue;
        for (int half = 1; half < 16; half++) {
            float step = ldexpf(1024, -half);
            *length -= step;
            if (!text_surely_fits(typesetter, &desc)) *length += step;
        }
        proved++;
        text_layout(typesetter, &desc, &layout);
        if (layout.width > desc.width + 0.02f || layout.height > desc.height + 0.02f ||
            layout.missing.count)
            fail_msg("round %d: %s|%s|%s", round, runs[0].text.data, runs[1].text.data,
                     runs[2].text.data);
    }
    assert_true(proved > 1000);
    for (size_t i = 0; i < COUNT_OF(texts); i++) buffer_free(&texts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbouring_marks_share_their_space),
        cmocka_unit_test(western_words_stand_a_quarter_em_from_japanese),
        cmocka_unit_test(wrapped_japanese_lines_end_together),
        cmocka_unit_test(dashes_and_korean_words_are_not_parted),
        cmocka_unit_test(a_soft_hyphen_shows_only_where_it_divides_a_word),
        cmocka_unit_test(long_ruby_hangs_over_kana_but_not_kanji),
        cmocka_unit_test(ruby_never_stands_out_of_a_line),
        cmocka_unit_test(two_readings_over_one_kana_stay_apart),
        cmocka_unit_test(the_readings_of_one_word_share_their_room),
        cmocka_unit_test(vertical_lines_run_down_from_the_right),
        cmocka_unit_test(vertical_text_takes_the_vertical_forms),
        cmocka_unit_test(western_words_are_turned_and_short_numbers_stand),
        cmocka_unit_test(vertical_ruby_and_dots_are_on_the_right),
        cmocka_unit_test(arabic_runs_from_the_right_and_joins),
        cmocka_unit_test(brackets_are_mirrored_and_each_paragraph_has_its_direction),
        cmocka_unit_test(a_foreign_name_does_not_turn_a_line_round),
        cmocka_unit_test(fonts_are_tried_in_order),
        cmocka_unit_test(a_text_is_cut_to_its_most_lines),
        cmocka_unit_test(what_surely_fits_does_fit),
    };
    return cmocka_run_group_tests(tests, open_all, close_all);
}
