/* Text layout. Most tests use the square font at size 10, or kanji, which are an em wide. */
#include "layout_fixture.h"

TEST(glyphs_sit_on_a_baseline_centred_in_the_line) {
    lay_out(plain("ab c\nd"), UNWRAPPED);
    assert_int_equal(layout.glyphs.count, 4);
    assert_near(glyph(2).x, 30);
    assert_near(glyph(2).y, 2.5 + 8);
    assert_near(glyph(3).x, 0);
    assert_near(glyph(3).y, 15 + 2.5 + 8);
    assert_int_equal(glyph(3).grapheme, 5);
    assert_near(layout.width, 40);
    assert_near(layout.height, 30);
    lay_out(plain(""), box(10));
    assert_int_equal(layout.lines.count, 0);
    assert_near(layout.height, 0);
}

TEST(the_largest_run_sets_the_height) {
    TextRun large = plain("b");
    large.style.size = 30;
    LAY_OUT_RUNS((TextLayoutDesc){.line_height = 2}, plain("a"), large, plain("c\nd"));
    assert_near(glyph(0).y, 15 + 24);
    assert_near(glyph(2).x, 40);
    assert_near(line(1).y, 60);
    assert_near(layout.height, 80);
}

TEST(pairs_are_kerned_and_letters_spaced) {
    lay_out(plain("AVA"), UNWRAPPED);
    assert_near(glyph(1).x, 7.5);
    TextRun spaced = plain("abc");
    spaced.style.letter_spacing = 2;
    lay_out(spaced, box(34));
    assert_near(glyph(2).x, 24);
    assert_near(layout.width, 34);
}

TEST(western_text_wraps_between_words) {
    assert_wraps(70, "one two |three");
    assert_wraps(69, "one |two |three");
    assert_wraps(30, "one    |two");
    assert_near(line(0).width, 30);
    assert_wraps(70, "a well-|lit");
    assert_wraps(60, "so |it's.");
    assert_wraps(70, "a |12\u00a0km.");
    assert_wraps(100, "a\n|\n|b\r\n|c\n");
}

TEST(an_overlong_word_is_broken) {
    assert_wraps(40, "a |abcd|efgh|i j");
    assert_wraps(40, "abc|d.");
    assert_wraps(1, "a|b |c");
}

TEST(japanese_obeys_kinsoku) {
    assert_wraps(30, "春夏秋|冬");
    assert_wraps(30, "春夏|秋。|「冬」");
    assert_wraps(36, "春夏|「秋」");
    assert_wraps(30, "春夏|秋ー");
    assert_wraps(30, "春夏|秋っ");
    assert_wraps(30, "春夏|秋々");
    assert_wraps(40, "春夏|秋……");
    assert_wraps(43, "春夏|abc秋");
}

TEST(lines_align_within_the_box_or_the_longest) {
    lay_out(plain("abc de"), (TextLayoutDesc){.width = 50, .align = TEXT_ALIGN_CENTER});
    assert_near(glyph(0).x, 10);
    assert_near(glyph(3).x, 15);
    lay_out(plain("abc\nd"), (TextLayoutDesc){.width = INFINITY, .align = TEXT_ALIGN_END});
    assert_near(glyph(0).x, 0);
    assert_near(glyph(3).x, 20);
}

TEST(speech_hangs_from_its_bracket) {
    lay_out(plain("「春夏秋冬\n春夏秋冬"), (TextLayoutDesc){.width = 31, .hanging_indent = true});
    assert_true(line(1).x > 0);
    assert_near(line(1).x, glyph(1).x);
    assert_near(line(2).x + line(3).x, 0);
    lay_out(plain("「春夏秋冬"), box(31));
    assert_near(line(1).x, 0);
}

TEST(the_default_font_supplies_what_is_missing) {
    lay_out(plain("a語e\u0301"), UNWRAPPED);
    assert_ptr_equal(glyph(0).glyph.font, squares);
    assert_ptr_equal(glyph(1).glyph.font, gothic);
    assert_ptr_equal(glyph(2).glyph.font, gothic);
    assert_int_not_equal(glyph(1).glyph.id, 0);
    assert_near(glyph(1).y, 10.5);
}

static float gothic_width(const char *text) {
    lay_out((TextRun){.text = str_from(text), .style.size = 10}, UNWRAPPED);
    return layout.width;
}

TEST(the_default_font_suits_western_text) {
    assert_true(gothic_width("iiii") < gothic_width("MMMM") / 2);
    assert_near(gothic_width("it’s…"), gothic_width("it's..."));
    assert_near(gothic_width("say \"no\""), gothic_width("say “no”"));
    assert_near(gothic_width("語 it’s"), gothic_width("語 it's"));
    float word = gothic_width("OK");
    assert_near(gothic_width("語OK…"), word + 22.5);
}

TEST(graphemes_count_what_a_reader_sees) {
    LAY_OUT_RUNS(UNWRAPPED, plain("か\u3099👨\u200d👩\u200d👧"), plain(""), plain("\r\n\xff\tz"));
    assert_int_equal(layout.graphemes.count, 6);
    assert_memory_equal(layout.run_starts.items, ((uint32_t[]){0, 2, 2, 6}), 4 * sizeof(uint32_t));
    assert_int_equal(LIST_LAST(layout.glyphs).grapheme, 5);
    assert_int_equal(LIST_LAST(layout.glyphs).run, 2);
    assert_int_equal(LIST_LAST(layout.graphemes).offset, 6 + 18 + 4);
}

TEST(short_ruby_is_spread_over_its_base) {
    lay_out(with_ruby("春夏", "一二"), UNWRAPPED);
    assert_near(layout.width, 20);
    assert_near(layout.height, 15);
    assert_near(glyph(1).glyph.size, 5);
    assert_near(glyph(1).x, 2.5);
    assert_near(glyph(3).x, 12.5);
    assert_int_equal(glyph(3).grapheme, 1);
    assert_near(glyph(0).y - glyph(1).y, 8.8 + 0.6);
    TextRun western = with_ruby("春夏", "ab");
    western.reading_size = 4;
    lay_out(western, UNWRAPPED);
    assert_near(glyph(1).x, 6);
    assert_near(glyph(3).x, 10);
}

TEST(long_ruby_spreads_its_base) {
    LAY_OUT_RUNS(UNWRAPPED, with_ruby("春夏", "一二三四五六"), plain("秋"));
    assert_near(glyph(0).x, 2.5);
    assert_near(glyph(1).x, 0);
    assert_near(glyph(4).x, 17.5);
    assert_near(glyph(8).x, 30);
}

TEST(group_ruby_stays_whole_and_mono_ruby_need_not) {
    LAY_OUT_RUNS(box(20), plain("春"), with_ruby("夏秋", "一二"));
    assert_int_equal(line(1).first_grapheme, 1);
    LAY_OUT_RUNS(box(20), plain("春"), with_ruby("夏", "一"), with_ruby("秋", "二"));
    assert_int_equal(line(1).first_grapheme, 2);
}

TEST(ruby_parts_lines_only_if_they_are_too_close) {
    LAY_OUT_RUNS(UNWRAPPED, plain("春\n"), with_ruby("夏", "一"));
    assert_near(line(1).baseline - line(0).baseline, 15);
    LAY_OUT_RUNS((TextLayoutDesc){.line_height = 1}, plain("春\n"), with_ruby("夏", "一"));
    assert_near(line(1).baseline - line(0).baseline, 15);
    assert_near(layout.height, 25);
}

TEST(dots_mark_all_but_spaces_and_punctuation) {
    TextRun run = plain("春、 a");
    run.style.dots = true;
    lay_out(run, UNWRAPPED);
    assert_int_equal(layout.glyphs.count, 5);
    assert_near(glyph(1).x + glyph(1).glyph.size / 2, 5);
    assert_true(glyph(1).y < glyph(0).y - 8.8);
    assert_int_equal(glyph(4).grapheme, 3);
}

static bool starts_with_any(const char *text, const char *const *marks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (str_starts_with(str_from(text), marks[i])) return true;
    }
    return false;
}

static void assert_lines_tile_the_text(void) {
    uint32_t graphemes = 0;
    uint32_t glyphs = 0;
    LIST_EACH (each, layout.lines) {
        assert_int_equal(each->first_grapheme, graphemes);
        assert_int_equal(each->first_glyph, glyphs);
        assert_true(each->grapheme_count > 0);
        graphemes += each->grapheme_count;
        for (; glyphs < each->first_glyph + each->glyph_count; glyphs++) {
            assert_in_range(glyph(glyphs).grapheme, each->first_grapheme, graphemes - 1);
            assert_true(isfinite(glyph(glyphs).x + glyph(glyphs).y));
        }
    }
    assert_int_equal(graphemes, layout.graphemes.count);
    assert_int_equal(glyphs, layout.glyphs.count);
}

TEST(random_prose_fits_and_obeys_kinsoku) {
    static const char *const openers[] = {"「", "『", "（", "【"};
    static const char *const closers[] = {"」", "』", "）", "、", "。", "！",
                                          "？", "ー", "っ", "ゃ", "々"};
    static const char *const words[] = {"灯", "台", "の", "ひ", "カ", "cat", "lighthouse", "12"};
    Random random = random_seeded(1);
    Buffer text = {0};
    for (int round = 0; round < 500; round++) {
        buffer_truncate(&text, 0);
        for (int i = 0; i < 40; i++) {
            const char *opener = pick(&random, openers, COUNT_OF(openers));
            const char *word = pick(&random, words, COUNT_OF(words));
            const char *closer = pick(&random, closers, COUNT_OF(closers));
            uint64_t form = random_next(&random);
            buffer_format(&text, "%s%s%s", form % 5 ? "" : opener, word, form % 3 ? "" : closer);
        }
        TextRun run = {.text = buffer_str(&text), .style.size = 10};
        float width = 30 + (float)random_up_to(&random, 300);
        lay_out(run, box(width));
        assert_lines_tile_the_text();
        assert_true(layout.width <= width + 0.02f);
        LIST_EACH (each, layout.lines) {
            const PlacedGrapheme *first = &layout.graphemes.items[each->first_grapheme];
            const PlacedGrapheme *last = first + each->grapheme_count - 1;
            assert_false(starts_with_any(text.data + first->offset, closers, COUNT_OF(closers)));
            assert_false(starts_with_any(text.data + last->offset, openers, COUNT_OF(openers)));
        }
        lay_out(run, UNWRAPPED);
        lay_out(run, box(layout.width));
        assert_int_equal(layout.lines.count, 1);
    }
    buffer_free(&text);
}

TEST(any_text_in_any_style_is_laid_out) {
    static const char *const texts[] = {"",       "\n",     " ",      "\xe3\x81", "\x80z",
                                        "\u0301", "\u200d", "مرحبا",  "क्षि",      "👍🏽",
                                        "春 a\n", "\x01",   "「」」", "ภาษาไทย"};
    static const float lengths[] = {0, 1, 10, 25, -3, 4e9f, INFINITY, NAN};
    Random random = random_seeded(2);
#define ANY_LENGTH lengths[random_up_to(&random, COUNT_OF(lengths) - 1)]
    for (int round = 0; round < 1500; round++) {
        TextRun runs[5];
        for (size_t i = 0; i < COUNT_OF(runs); i++) {
            uint64_t bits = random_next(&random);
            runs[i] = plain(pick(&random, texts, COUNT_OF(texts)));
            if (bits & 1) runs[i].reading = str_from(pick(&random, texts, COUNT_OF(texts)));
            runs[i].style =
                (RunStyle){.font = bits & 2 ? squares : NULL, .bold = bits & 4, .dots = bits & 8};
            runs[i].continues_word = bits & 16;
            runs[i].reading_size = ANY_LENGTH;
            runs[i].style.size = ANY_LENGTH;
            runs[i].style.letter_spacing = ANY_LENGTH;
        }
        TextLayoutDesc desc = {.width = ANY_LENGTH, .align = round % 3, .hanging_indent = true};
        desc.line_height = ANY_LENGTH;
        desc.height = ANY_LENGTH;
        desc.vertical = round % 2;
        lay_out_runs(desc, runs, COUNT_OF(runs));
        assert_lines_tile_the_text();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glyphs_sit_on_a_baseline_centred_in_the_line),
        cmocka_unit_test(the_largest_run_sets_the_height),
        cmocka_unit_test(pairs_are_kerned_and_letters_spaced),
        cmocka_unit_test(western_text_wraps_between_words),
        cmocka_unit_test(an_overlong_word_is_broken),
        cmocka_unit_test(japanese_obeys_kinsoku),
        cmocka_unit_test(lines_align_within_the_box_or_the_longest),
        cmocka_unit_test(speech_hangs_from_its_bracket),
        cmocka_unit_test(the_default_font_supplies_what_is_missing),
        cmocka_unit_test(the_default_font_suits_western_text),
        cmocka_unit_test(graphemes_count_what_a_reader_sees),
        cmocka_unit_test(short_ruby_is_spread_over_its_base),
        cmocka_unit_test(long_ruby_spreads_its_base),
        cmocka_unit_test(group_ruby_stays_whole_and_mono_ruby_need_not),
        cmocka_unit_test(ruby_parts_lines_only_if_they_are_too_close),
        cmocka_unit_test(dots_mark_all_but_spaces_and_punctuation),
        cmocka_unit_test(random_prose_fits_and_obeys_kinsoku),
        cmocka_unit_test(any_text_in_any_style_is_laid_out),
    };
    return cmocka_run_group_tests(tests, open_fonts, close_fonts);
}
