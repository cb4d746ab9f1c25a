"""`butai translate`, and games played in their other languages."""

import random

import pytest
from harness import MANIFEST, ROOT, butai, diagnostics, write_files
from studio import (read_rows, refresh, say, shown, steps, translate, write_game, write_rows)

RICH = """
    s!(who = "Ren", t![["灯台"]("とうだい") " has " {OIL} !["cans"](color_text(hex(0xff0000)))
                       ![""](mark(1)) ![""](pause(ms(500))) {HERO} !["!"](bold())]);
    OIL += 1;
    s!(t!["Now " {OIL} ", " {if OIL > 2 { "plenty" } else { "few" }} ": " {DOOR}]);
    match choice! { id = "go", t!["Up"] => Go::Up, t!["Down {not} <b>"] => Go::Down } {
        _ => s!(t!["Done."]),
    }"""
RICH_ITEMS = """
    use std::narrative::text::italic;
    static mut OIL: Int<0, 9> = 2;
    const HERO: Text = typed_name("hero", "Ellis");
    const DOOR: Text = t!["the " !["door"](italic())];
    enum Go { Up, Down }"""
FIRST = "｜灯台《とうだい》 has {OIL}<color>cans</color><mark><wait 0.5>{HERO}<b>!</b>"


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_the_sheet_lists_every_kind_of_text_as_readable_markup(tmp_path):
    rows = refresh(write_game(tmp_path, RICH, RICH_ITEMS))
    assert sorted(cells(rows, "speaker", "source")) == sorted([
        ("", "Ren"), ("Ren", FIRST), ("", "Now {OIL}, {2}: {DOOR}"), ("", "Up"),
        ("", "Down {{not}} <lt>b>"), ("", "Done."), ("", "the <i>door</i>"), ("", "Ellis"),
        ("", "plenty"), ("", "few")])
    assert len({row["id"] for row in rows}) == len(rows)
    assert next(row for row in rows if row["source"] == "Up")["context"] == \
        "[choice, Main, main.kix:7]"


def test_copying_the_source_changes_nothing(tmp_path):
    rows = refresh(write_game(tmp_path, RICH, RICH_ITEMS))
    write_rows(tmp_path / "lang/de.csv", [{**row, "translation": row["source"]} for row in rows])
    assert steps(tmp_path, "--lang", "de", "--choose", "1") == steps(tmp_path, "--choose", "1")


def test_a_translation_moves_holes_and_reaches_into_them(tmp_path):
    translate(write_game(tmp_path, RICH, RICH_ITEMS), {
        "Ren": "Renate", FIRST: "<mark>{HERO}: <color><i>{OIL}</i></color> ｜Turm《t|u｜r|m》",
        "Now {OIL}, {2}: {DOOR}": "{DOOR}, { 2 }{-OIL}", "the <i>door</i>": "die Tür",
        "plenty": "viel", "Ellis": "Else", "Up": "Hoch"})
    played = steps(tmp_path, "--lang", "de", "--choose", "1")
    assert (played[0]["who"], played[0]["text"]) == ("Renate", "Else: 2 Turm")
    assert played[1]["text"] == "die Tür, viel"
    assert played[2]["arms"] == ["Hoch", "Down {not} <b>"]
    assert played[3]["text"] == "Done."
    assert [step["screen"] for step in played] == \
        [step["screen"] for step in steps(tmp_path, "--choose", "1")]


def test_a_typed_name_is_shown_as_typed(tmp_path):
    translate(write_game(tmp_path, 's!(t!["Hi " {HERO}]); s!(who = "Ren", t!["Yes"]);', RICH_ITEMS),
              {"Hi {HERO}": "{HERO}!", "Ren": "Renate"})
    assert shown(tmp_path, "de", "--name", "hero={0}<b>%s\\")[0] == "{0}<b>%s\\!"
    assert shown(tmp_path, "de", "--name", "hero=Ren")[0] == "Ren!"


def test_a_save_loads_in_another_language(tmp_path):
    translate(write_game(tmp_path, say("One", "Two", "Three")), {"Two": "Zwei", "Three": "Drei"})
    assert shown(tmp_path, "de-AT", "--steps", "2", "--save", tmp_path / "s") == ["One", "Zwei"]
    assert [step["text"] for step in steps(tmp_path, "--load", tmp_path / "s")] == ["Two", "Three"]


def test_signs_in_the_source_are_escaped_so_that_a_copy_shows_them(tmp_path):
    text = "｜a《b》！ {c} <d> <3"
    [row] = refresh(write_game(tmp_path, say(text)))
    assert row["source"] == "<bar>a《b》！ {{c}} <lt>d> <3"
    translate(tmp_path, {row["source"]: row["source"] + "."})
    assert shown(tmp_path) == [text + "."]


def test_signs_that_mean_nothing_are_shown_as_they_are(tmp_path):
    text = "%s [note] \\n <3 a < b | ｜ 《x》 }"
    translate(write_game(tmp_path, say("One", "Two")), {"One": text, "Two": "{{0}}<lt>b><empty>"})
    assert shown(tmp_path) == [text, "{0}<b>"]


@pytest.mark.parametrize("translation, words", [
    ("<mark>{OIL}{HERO}{0}", "no placeholder `{0}`"),
    ("<mark>{OIL}", "`{HERO}` is missing"),
    ("{OIL}{HERO}", "`<mark>` is missing"),
    ("<mark><mark>{OIL}{HERO}", "comes twice"),
    ("<mark>{OIL}{HERO}<b>", "`<b>` is never closed"),
    ("<mark>{OIL}{HERO}<b><i></b></i>", "where `</i>` is due"),
    ("<mark>{OIL}{HERO}<size>x</size>", "no tag `<size>`"),
    ("<mark>{OIL}{HERO}<wait soon>", "number of seconds"),
    ("<mark>{OIL}{HERO}｜ab《x|y|z》", "2 characters but 3 readings"),
    ("<mark>{OIL}{HERO", "never closed"),
])
def test_bad_markup_is_an_error_at_its_cell(translation, words, tmp_path):
    translate(write_game(tmp_path, RICH, RICH_ITEMS), {FIRST: translation})
    [found] = diagnostics(tmp_path)
    assert [found[key] for key in ("code", "file", "line", "column")] == \
        ["E8541", "lang/de.csv", 3, 4]
    assert words in found["message"]


def test_a_refresh_marks_an_error_and_keeps_the_translation(tmp_path):
    translate(write_game(tmp_path, say("One")), {"One": "{x}"})
    [row] = refresh(tmp_path, status=1)
    assert row["translation"] == "{x}" and "error: the source has no placeholder" in row["status"]


def test_an_edited_line_keeps_its_translation_marked_stale_until_it_is_revised(tmp_path):
    translate(write_game(tmp_path, say("One", "The fog is thick.", "Three")),
              {"The fog is thick.": "Dichter Nebel."})
    write_game(tmp_path, say("Zero", "One", "The fog is very thick.", "Three"))
    for _ in range(3):
        assert shown(tmp_path)[2] == "Dichter Nebel."
        assert [d["code"] for d in diagnostics(tmp_path)] == ["W8543"]
        rows = refresh(tmp_path)
        assert cells(rows, "status", "old source")[2] == ("stale", "The fog is thick.")
    for change in ({"translation": "Sehr dichter Nebel."}, {"status": ""}):
        write_rows(tmp_path / "lang/de.csv", rows[:2] + [{**rows[2], **change}] + rows[3:])
        assert diagnostics(tmp_path) == []
        assert cells(refresh(tmp_path), "status", "old source")[2] == ("translated", "")


def test_a_sheet_saved_with_decomposed_accents_is_not_stale(tmp_path):
    [row] = translate(write_game(tmp_path, say("Caf\u00e9")), {"Caf\u00e9": "Kaffee"})
    write_rows(tmp_path / "lang/de.csv", [{**row, "source": "Cafe\u0301"}])
    assert (diagnostics(tmp_path), shown(tmp_path)) == ([], ["Kaffee"])


def test_a_writers_edit_never_breaks_the_build(tmp_path):
    items = "static mut N: Int<0, 9> = 2;"
    translate(write_game(tmp_path, 's!(t!["I see " {N} " boats out there."]);', items),
              {"I see {N} boats out there.": "{N} Boote."})
    write_game(tmp_path, 's!(t!["I see no boats out there."]);')
    assert [d["code"] for d in diagnostics(tmp_path)] == ["W8544"]
    assert shown(tmp_path) == ["I see no boats out there."]


def test_a_speakers_repeats_are_translated_once_unless_overridden(tmp_path):
    write_game(tmp_path, say("A: ………", "one", "A: ………", "B: ………", "two", "A: ………"))
    rows = translate(tmp_path, {"………": "..."})
    first = rows[2]["id"]
    assert [row["status"] for row in rows[2:]] == \
        ["new", "new", f"repeat of {first}", "new", "new", f"repeat of {first}"]
    rows[-1]["translation"] = "Hm."
    write_rows(tmp_path / "lang/de.csv", rows)
    assert shown(tmp_path) == ["...", "one", "...", "………", "two", "Hm."]
    write_game(tmp_path, say("one", "A: ………", "B: ………", "two", "A: ………"))
    for _ in range(2):
        assert shown(tmp_path) == ["one", "...", "………", "two", "Hm."]
        refresh(tmp_path)


def test_a_deleted_lines_work_waits_at_the_end_and_comes_back(tmp_path):
    rows = translate(write_game(tmp_path, say("Alpha", "Bravo", "Charlie", "Delta")),
                     {"Alpha": "A"})
    rows[1].update({"reviewer": "ok?"})
    rows[3].update({"status": "new; ask Ito", "context": rows[3]["context"] + " shouted"})
    write_rows(tmp_path / "lang/de.csv", rows + [{"notes": "End of chapter"}])
    write_game(tmp_path, say("Delta"))
    rows = refresh(tmp_path)
    assert cells(rows, "source", "translation", "status", "notes", "reviewer") == [
        ("Delta", "", "new; ask Ito", "", ""), ("", "", "", "End of chapter", ""),
        ("Alpha", "A", "unused", "", ""), ("Bravo", "", "unused", "", "ok?")]
    assert rows[0]["context"] == "[Main, main.kix:2] shouted"
    write_game(tmp_path, say("Alpha", "Delta"))
    assert cells(refresh(tmp_path), "source", "status")[0] == ("Alpha", "translated")


def test_no_edit_of_the_script_loses_work_or_changes_what_is_played(tmp_path):
    rng = random.Random(3)
    words = "fog lamp boat rope tide gull bell salt".split()

    def line():
        return rng.choice(["A: ", "B: ", ""]) + \
            (" ".join(rng.sample(words, 5)) if rng.random() < 0.6 else rng.choice(["Yes", "No"]))
    lines = [line() for _ in range(25)]
    written = set()
    refresh(write_game(tmp_path, say(*lines)))
    for lap in range(8):
        rows = read_rows(tmp_path / "lang/de.csv")
        for index, row in enumerate(rows):
            column = rng.choice(["translation", "notes", "mine"])
            if "[standard" not in row["context"] and rng.random() < 0.4 and not row.get(column):
                row[column] = f"w{lap}.{index}"
                written.add((column, row[column]))
        write_rows(tmp_path / "lang/de.csv", rows)
        for _ in range(4):
            at = rng.randrange(len(lines))
            lines[at:at + 1] = rng.choice([[], [lines[at] + " now"], [line(), lines[at]]])
        before = shown(write_game(tmp_path, say(*lines)))
        assert written <= {cell for row in refresh(tmp_path) for cell in row.items()}
        assert shown(tmp_path) == before
    sheet = (tmp_path / "lang/de.csv").read_bytes()
    refresh(tmp_path)
    assert (tmp_path / "lang/de.csv").read_bytes() == sheet


def test_a_sheet_made_by_hand_needs_no_ids(tmp_path):
    write_files(write_game(tmp_path, say("A: Yes", "No", "B: Yes")),
                {"lang/pt_br.csv": "Draft\n\n訳文;原文\nSim;Yes\n", "lang/glossary.csv": "x",
                 "lang/~$de.xlsx": "lock"})
    assert shown(tmp_path, "pt-BR") == ["Sim", "No", "Sim"]
    assert butai("translate", tmp_path, "--lang", "PT-br").returncode == 0
    assert shown(tmp_path, "pt") == ["Sim", "No", "Sim"]


def test_two_translations_of_one_line_are_an_error(tmp_path):
    rows = translate(write_game(tmp_path, say("One")), {"One": "Eins"})
    write_rows(tmp_path / "lang/de.csv", rows + [{**rows[0], "translation": "Ein"}])
    assert [(d["code"], d["line"]) for d in diagnostics(tmp_path)] == [("E8542", 3)]


@pytest.mark.parametrize("files, place", [
    ({"lang/de.csv": "source,german\nOne,Eins\n"}, "lang/de.csv"),
    ({"lang/de.xlsx": b"PK\3\4 cut short"}, "lang/de.xlsx"),
    ({"lang/de.csv": "source,translation\n", "lang/de.xlsx": "x"}, "lang/de.xlsx"),
    ({"lang/de.toml": "text-size = 0.9"}, "lang/de.toml"),
    ({"lang/de.toml": 'fonts = ["../kagari.toml"]'}, "lang/de.toml"),
])
def test_what_cannot_be_read_is_reported_and_left_alone(files, place, tmp_path):
    write_files(write_game(tmp_path, say("One")), files)
    assert {(d["code"], d["file"]) for d in diagnostics(tmp_path)} == {("E8540", place)}
    assert butai("translate", tmp_path, "--lang", "de").returncode
    assert {f"lang/{path.name}": path.read_bytes() for path in (tmp_path / "lang").iterdir()} == \
        {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}


@pytest.mark.parametrize("language", ["../x", "", "english", "de/../../x"])
def test_a_language_is_named_by_its_tag(language, tmp_path):
    assert butai("translate", write_game(tmp_path, say("One")), "--lang", language).returncode == 2
    assert not (tmp_path / "lang").exists()


def test_a_wrong_guess_of_the_scripts_language_does_not_hide_the_script(tmp_path):
    translate(write_game(tmp_path, say("Bonjour")), {"Bonjour": "Hello"}, "en")
    assert (steps(tmp_path)[0]["text"], shown(tmp_path, "en")) == ("Bonjour", ["Hello"])


def test_the_standard_menus_are_listed_unless_they_are_built_in(tmp_path):
    write_game(tmp_path, say("One"))
    write_files(tmp_path, {"kagari.toml": MANIFEST.replace("[tool", 'language = "fr"\n[tool')})
    sources = {}
    for language in ("fr", "de", "ja"):
        refresh(tmp_path, language)
        listed = {row["source"] for row in read_rows(tmp_path / f"lang/{language}.csv")}
        sources[language] = listed & {"One", "Save"}
    assert sources == {"fr": {"Save"}, "de": {"One", "Save"}, "ja": {"One"}}


def test_texts_from_data_files_are_translated(tmp_path):
    write_game(tmp_path, "for item in ITEMS { s!(t![{item.name} \"!\"]); }",
               'struct Item { name: Text }\nconst ITEMS: [Item; 2] = data("items.csv");')
    write_files(tmp_path, {"items.csv": "name\nlamp\nrope\n"})
    translate(tmp_path, {"rope": "Seil"})
    assert shown(tmp_path) == ["lamp!", "Seil!"]


def test_width_is_measured_against_the_limit(tmp_path):
    translate(write_game(tmp_path, say("One", "Two", "Three")),
              {"One": "Wort", "Two": "Wort Wort", "Three": "Wort " * 200})
    one, two, three = refresh(tmp_path)
    assert 2 * int(one["width"]) < int(two["width"]) < int(two["limit"]) < int(three["width"])
    assert (two["status"], three["status"]) == ("translated", "translated; overflows")
    assert [(d["code"], d["file"]) for d in diagnostics(tmp_path)] == [("W8501", "lang/de.csv")]
    write_files(tmp_path, {"lang/de.toml": "text-size = 50"})
    assert abs(2 * int(refresh(tmp_path)[1]["width"]) - int(two["width"])) <= 4


def test_a_languages_file_that_replaces_nothing_is_reported(tmp_path):
    picture = (ROOT / "tests/media/rgb.png").read_bytes()
    write_game(tmp_path, say("One"), 'const SIGN: ImageAsset = asset("sign.png");')
    write_files(tmp_path, {"lang/de.toml": "", "assets/sign.png": picture,
                           "assets/lang/de/Sign.png": picture, "assets/lang/de/sing.png": picture})
    assert [(d["code"], d["file"]) for d in diagnostics(tmp_path)] == \
        [("W8545", "assets/lang/de/sing.png")]


def test_a_setting_is_listed_as_its_page_shows_it_and_an_unlock_is_not(tmp_path):
    write_game(tmp_path, 'if WON.read() { s!(t!["Again."]); } WON.write(true);',
               "static WON: Meta<bool> = meta(false); enum Pace { Slow, VeryFast }"
               "static WALKING_PACE: Setting<Pace> = setting(Pace::Slow);")
    assert [row["source"] for row in refresh(tmp_path, "ja")] == \
        ["Again.", "Walking pace", "Slow", "Very fast"]


def test_the_names_of_spots_and_of_segments_get_no_row_unless_they_are_shown(tmp_path):
    write_game(tmp_path, 'explore!{ id = "e", render = yard, examine("well") => Go::On,'
               't!["In"] at examine("Back door") => Go::In };', """
        enum Go { On, In }
        const REN: Walker = walker(0, t!["Ren"], std::screen::field::four_way(asset("a.png")));
        const fn home() -> Text { "Back door" }
        const fn yard(mut s: Screen) -> Screen {
            s.field().change(asset("yard.csv")).apply_animation(cut());
            s.field().walker(REN).place(home());
            s.field().set_player(REN);
            let lips = std::screen::sprite::lip_sync(asset("a.png"), "", 2, "talk");
            s.background().change(lips).apply_animation(cut());
            s.background().anim_start(1, "wave");
            s.entity(EntityId(1)).label().change("noon").apply_animation(cut());
            s
        }""")
    write_files(tmp_path, {
        "assets/a.png": (ROOT / "tests/media/rgb.png").read_bytes(),
        "assets/a.asd": "@s\n*talk\n@s\n*wave\n@s\n",
        "assets/yard.csv": "shape,name,texture,x,y,z,width,depth\nground,,#406040,0,0,0,8,8\n"
                           "spot,Back door,,0,0,0\nspot,well,,2,0,0\n"})
    assert sorted(row["source"] for row in refresh(tmp_path, "ja")) == \
        ["In", "Ren", "noon", "well"]


def test_two_who_say_each_other_s_names_do_not_share_a_translation(tmp_path):
    write_game(tmp_path, say("Ren: Sora", "Sora: Ren", "Ren: Ren", "Sora: Sora"))
    assert {row["status"] for row in refresh(tmp_path)} == {"new"}
