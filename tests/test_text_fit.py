"""W8501 and W8502: `check` measures text in the game's own windows and fonts.

The standard window takes 3 lines of 37 kanji, and a standard button 24."""

import csv

import pytest
from harness import MANIFEST, ROOT, butai, diagnostics, write_files
from playing import Run, png, render, write_game

KANJI = "灯"
FULL = KANJI * 111
NASKH = 'system_font("truetype/noto/NotoNaskhArabic-Regular.ttf")'
HUD = "use std::screen::{TextMode, window_frame, window_style};\n"


def say(words, more=""):
    return f's!({more}t!["{words}"]);'


def found(folder, steps, items="", assets=None):
    """Each diagnostic's code, and the number of the step that it is on."""
    game = write_game(folder, "\n".join(steps), items, assets)
    return [(each["code"], each["line"] - 2) for each in diagnostics(game)]


def test_the_window_holds_three_lines(tmp_path):
    steps = [say(FULL), say(FULL + KANJI), say("a\\nb\\nc", 'who = "Ren", '), say("a\\nb\\nc\\nd"),
             say("lamp " * 36), say("lamp " * 50), 's!(t![!["灯"](size(4.0))]);',
             say(f"「{KANJI * 108}」"), say(f"「{KANJI * 111}」")]
    assert found(tmp_path, steps) == [("W8501", step) for step in (1, 3, 5, 6, 8)]


def test_the_warning_agrees_with_the_player(tmp_path):
    """The window grows for a fourth line, so its top edge tells how many there are."""
    game = write_game(tmp_path, say(KANJI) + say(FULL) + say(FULL + KANJI))
    script = "; ".join(f"wait 9000; capture {name}; key Enter" for name in "abc")
    run = Run(game, script, "--story")
    one, three, four = (run[name][:, 640].any(axis=1).argmax() for name in "abc")
    assert one == three > four


def test_a_choice_takes_one_line(tmp_path):
    steps = ['choice!{ id = "c",', f'text = t!["{FULL}{KANJI}"],', f't!["{KANJI * 24}"] => Go::A,',
             f't!["{KANJI * 25}"] => Go::B,', "};"]
    assert found(tmp_path, steps, "enum Go { A, B }") == [("W8501", 1), ("W8501", 3)]


ITEMS = f"""
enum Who {{ Ann, Bo }}
struct Purse {{ coins: Int<0, 9>, notes: Int<0, 99999> }}
static mut WHO: Who = Who::Ann;
static mut FEW: Int<0, 9> = 0;
static mut MANY: Int<0, 99999> = 0;
static mut PURSE: Purse = Purse {{ coins: 0, notes: 0 }};
const TITLES: [Text; 2] = ["灯", "灯灯灯"];
const fn short(who: Who) -> Text {{ match who {{ Who::Ann => "灯", Who::Bo => "灯灯" }} }}
const fn long(who: Who) -> Text {{ match who {{ Who::Ann => "灯", Who::Bo => t!["灯灯灯"] }} }}
const fn title(who: Who) -> Text {{ TITLES[if who == Who::Ann {{ 0 }} else {{ 1 }}] }}
pushdown fn price() -> Text {{ t![{{MANY}} "円"] }}
#[scene] pushdown fn Count(n: Int<0, 99999>) {{ s!(t!["{KANJI * 109}" {{n}}]); }}
"""
HOLES = {"FEW": False, "MANY": True, "FEW + 1": False, "FEW * 1000": True, "MANY / 10000": False,
         "PURSE.coins": False, "PURSE.notes": True, "short(WHO)": False, "long(WHO)": True,
         "title(WHO)": True, "price()": True, "either": True, 'typed_name("hero", "A")': True}


def test_holes_take_their_widest_values(tmp_path):
    """Two kanji are left, and the variables never hold more than their initial values."""
    steps = [f's!(t!["{KANJI * 109}" {{{hole}}}]);' for hole in HOLES]
    steps[0] = 'let either = if FEW > 3 { "灯灯灯" } else { "" }; Count(FEW);' + steps[0]
    assert found(tmp_path, steps, ITEMS) == [
        ("W8501", step) for step, is_wide in enumerate(HOLES.values()) if is_wide]
    game = write_game(tmp_path, "Count(FEW); Count(MANY);", ITEMS)
    [warning] = [each for each in diagnostics(game) if each["code"] == "W8501"]
    assert "at its widest, this is `99999`" in warning["notes"][0]["message"]


def test_each_step_is_checked_in_its_own_window(tmp_path):
    frame = "s.hud().set_window_frame(Some(window_frame(point(0, 0), std::screen::size({}))));"
    upright = "window_style().text(text_style(27, WHITE).vertical(true))"
    renders = {
        "face": 's.hud().side_image().change(asset("face.png")).apply_animation(cut());',
        "page": "s.hud().set_text_mode(TextMode::Page);",
        "narrow": frame.format("400, 178"),
        "tall": frame.format("240, 700") + f"s.hud().set_window_style(Some({upright}));",
        "plain": "",
    }
    steps = [say(FULL), say(FULL, "render = face, "), say(KANJI * 90),
             say(FULL * 4, "render = page, "), say(FULL * 5), say(KANJI * 30, "render = narrow, "),
             say(KANJI * 31), say(KANJI * 88, "render = tall, "), say(KANJI * 89),
             say(FULL, "render = plain, ")]
    items = HUD + "".join(render(name, body, "Screen::empty()") for name, body in renders.items())
    assert found(tmp_path, steps, items, {"face.png": png((9, 9, 9), (8, 8))}) == [
        ("W8501", step) for step in (1, 4, 6, 8)]


def test_a_theme_changes_the_room(tmp_path):
    theme = "const fn standard(mut s: std::standard::Standard) -> std::standard::Standard " \
        "{ s.text_size = 36; s }"
    assert found(tmp_path, [say(KANJI * 84), say(KANJI * 85)], theme) == [("W8501", 1)]


@pytest.mark.parametrize("box, most", [(".width(200).height(60)", 20), (".width(200)", 240)])
def test_a_custom_view_is_measured(tmp_path, box, most):
    items = f"""
    fn view(game: Narrative) -> Element {{
        layer![std::ui::message(game, text_style(20, WHITE)){box}.at(point(0, 0), Anchor::TOP_LEFT)]
    }}
    fn main() -> System {{
        let mut system = std::standard::system();
        system.game = view;
        system
    }}"""
    assert found(tmp_path, [say(KANJI * most), say(KANJI * (most + 1))], items) == [("W8501", 1)]


def test_missing_glyphs_are_named_wherever_they_are(tmp_path):
    steps = [say("naïve — ①灯 e\\u{301}\\u{200B}\\t"), say("등대 등"), say("Hi", 'who = "نور", '),
             's!(t![["灯"]("ก")]);', 's!(history = t!["☃🙂"], t!["Hi"]);',
             'let coin = rng_choose::<Int<0, 1>>(); '
             'let word = if coin == 0 { "ก" } else { "long" }; s!(t!["a " {word}]);']
    assert found(tmp_path, steps) == [("W8502", step) for step in (1, 2, 3, 4, 5)]
    assert "`등` (U+B4F1), `대` (U+B300)" in diagnostics(tmp_path / "main.kix")[0]["message"]
    assert found(tmp_path, [say("نور")], f"const ARABIC: FontAsset = {NASKH};") == []


def test_a_waiver_covers_it(tmp_path):
    items = f'#[allow(W8501, "a letter")] #[scene] pushdown fn Letter() {{ {say(FULL * 2)} }}'
    assert found(tmp_path, ["Letter();"], items) == []


def test_a_translation_is_reported_at_its_cell(tmp_path):
    write_game(tmp_path, say("あ") + say("い") + say("う"))
    write_files(tmp_path, {"kagari.toml": MANIFEST})
    assert butai("translate", tmp_path, "--lang", "en", "--format", "csv").returncode == 0
    sheet = tmp_path / "lang/en.csv"
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    source, target = rows[0].index("source"), rows[0].index("translation")
    words = {"あ": "lamp " * 36, "い": "lamp " * 50, "う": "등대"}
    for row in rows[1:]:
        row[target] = words.get(row[source], "")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    lines = {row[source]: number for number, row in enumerate(rows, 1)}

    def places():
        return [(each["code"], each["file"], each["line"]) for each in diagnostics(tmp_path)]

    missing = ("W8502", "lang/en.csv", lines["う"])
    assert places() == [("W8501", "lang/en.csv", lines["い"]), missing]
    write_files(tmp_path, {"lang/en.toml": "text-size = 70\n"})
    assert places() == [missing]


def test_the_typography_example_is_clean():
    assert diagnostics(ROOT / "examples/typography") == []


def test_a_screenplay_is_reported_at_the_writers_line(tmp_path):
    write_files(tmp_path, {"story.play": f"# 朝\n\nさくら「おはよう」\nさくら「{FULL}灯」\n"})
    assert [(each["code"], each["file"], each["line"])
            for each in diagnostics(tmp_path / "story.play")] == [("W8501", "story.play", 4)]


def test_a_choice_that_comes_late_is_still_measured(tmp_path):
    steps = ['for _ in 0..3000 { s!(t!["a"]); }', f'choice!{{ id = "c", t!["{FULL}"] => Go::A }};']
    assert found(tmp_path, steps, "enum Go { A }") == [("W8501", 1)]


def test_many_warnings_do_not_hide_an_error(tmp_path):
    steps = [say("등")] * 1100 + ['choice!{ id = "c", t!["a"] if OPEN => Go::A };']
    codes = [code for code, _ in found(tmp_path, steps,
                                       "enum Go { A } static mut OPEN: bool = false;")]
    assert codes == ["W8502"] * 100 + ["E5003"]


def test_a_speaker_and_a_full_page_are_told_apart(tmp_path):
    long = FULL * 2
    script = f"a\nRen: b\n@nvl\n{long}\nRen: {long}\n@adv\n{long}\nRen: {long}\n"
    game = write_files(tmp_path, {"main.play": script}) / "main.play"
    assert [(d["code"], d["line"]) for d in diagnostics(game)] == [("W8501", 7), ("W8501", 8)]
