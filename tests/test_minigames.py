"""Minigames as steps of the story, in the player, and the two examples."""

import zipfile

import numpy as np
import pytest

from harness import MANIFEST, ROOT, butai, diagnostics, json_lines, write_files
from playing import BLUE, GRAY, GREEN, RATE, RED, SHOW_ANSWER, Run, game, png, render, wav

WHITE = (255, 255, 255)
# A white bar is as long as the ticks so far, and a white square moves 1 pixel a tick.
ITEMS = render("arena", 's.background().change(asset("gray.png")).apply_animation(cut());',
               "Screen::empty()") + """
use std::minigame::*;
use std::signal::{count, when};

#[signal] fn walk(controls: Controls) -> Frame<Go> {
    let mut at = keep(vec2(600.0, 300.0));
    at += controls.direction();
    if controls.holds(Input::Mouse(MouseButton::Left)) { at = controls.pointer; }
    let ticks = f64::from(count(Some(())));
    let mut frame = Frame::new();
    frame.draw(block(vec2(ticks, 10.0), WHITE, vec2(ticks / 2.0, 5.0)));
    frame.draw(block(vec2(10.0, 10.0), WHITE, at));
    frame.result = controls.press(Input::Key(Key::G)).tag(Go::Green);
    if controls.press(Input::Pad(PadButton::West)).is_some() { frame.result = Some(Go::Blue); }
    frame
}

const fn ending<R>(result: R) -> Sf<Controls, Frame<R>> {
    |_| Frame { sprites: Vec::new(), sounds: Vec::new(), result: after(0.5).tag(result) }
}
"""


def walking(folder, before=""):
    return game(folder, f'{before} match minigame("walk", arena, walk) {SHOW_ANSWER}', ITEMS)


def showing(folder, body, assets=None):
    """A game that never ends, whose `body` fills in `frame`."""
    return game(folder, 'let _ = minigame("show", arena, show);', ITEMS + f"""
        #[signal] fn show(controls: Controls) -> Frame<bool> {{
            let mut frame = Frame::new(); {body} frame
        }}""", assets)


def ticks(picture):
    return int((picture[5] == WHITE).all(axis=1).sum())


def square(picture):
    rows, columns = np.nonzero((picture[20:600] == WHITE).all(axis=2))
    return columns.min() + 5, rows.min() + 25


def backdrop(picture):
    return tuple(picture[100, 1000])


@pytest.mark.parametrize("result, value, arms", [
    ("Go", "Go::Green", ["Red", "Green", "Blue"]),
    ("bool", "true", ["false", "true"]),
    ("Int<5, 7>", "6", ["5", "6", "7"]),
])
def test_the_terminal_asks_for_the_result_and_a_save_records_it(tmp_path, result, value, arms):
    main = game(tmp_path, f"""
        let result = minigame("x", arena, ending::<{result}>({value}));
        if result == {value} {{ s!(t!["that"]); }} else {{ s!(t!["another"]); }}""", ITEMS)
    assert diagnostics(main) == []
    save = tmp_path / "save"
    steps = json_lines(butai("play", main, "--json", "--choose", 2, "--steps", 2, "--save", save))
    assert (steps[0]["arms"], steps[1]["text"]) == (arms, "that")
    assert json_lines(butai("play", main, "--json", "--load", save))[0]["text"] == "that"
    route = json_lines(butai("route", main, "--to", "main.kix:4", "--json"))[0]["route"]
    assert len(json_lines(butai("play", main, "--json", "--route", route))) == 2


def test_labels_are_translated_but_the_names_of_results_are_not(tmp_path):
    main = showing(tmp_path, 'frame.draw(label(t!["Ready?"], text_style(9, WHITE), Vec2::ZERO));')
    main.write_text(main.read_text().replace("{", '{ let _ = minigame("x", arena, walk);', 1))
    write_files(tmp_path, {"kagari.toml": MANIFEST})
    butai("translate", tmp_path, "--lang", "ja")
    with zipfile.ZipFile(tmp_path / "lang/ja.xlsx") as book:
        cells = "".join(book.read(name).decode() for name in book.namelist())
    assert "Ready?" in cells and "Green<" not in cells and ">true<" not in cells


def test_the_checker_tries_every_result(tmp_path):
    main = game(tmp_path, 'require(minigame("x", arena, ending::<Int<0, 99>>(1)) != 73);', ITEMS)
    (fault,) = diagnostics(main)
    steps = butai("play", main, "--route", fault["routes"][0])
    assert (fault["line"], steps.returncode) == (2, 1) and "73" in steps.stdout


@pytest.mark.parametrize("steps, items, code", [
    ('let _ = minigame("x", arena, ending::<(bool, bool)>((true, true)));', "", "E8305"),
    ('let _ = minigame("x", arena, ending::<Int<-1, 1>>(0));', "", "E8305"),
    ('let _ = minigame("x", arena, walk); let _ = minigame("x", arena, walk);', "", "E3019"),
    ("helper();", 'pushdown fn helper() { let _ = minigame("x", arena, walk); }', "E3002"),
    ('let n = rng_choose::<Go>(); let _ = minigame("x", arena, ending(n).then(|f| f));', "",
     "E3008"),
])
def test_misuse(tmp_path, steps, items, code):
    assert [d["code"] for d in diagnostics(game(tmp_path, steps, ITEMS + items))] == [code]


def test_input_moves_it_and_its_result_moves_the_story(tmp_path):
    run = Run(walking(tmp_path), "capture first; wait 1000; down Right; wait 500; up Right; "
              "key Up; key Digit1; key Enter; wait 500; capture keys; click 200 400; wait 17; "
              "capture pointer; pad West; wait 17; capture after")
    assert (ticks(run["first"]), backdrop(run["first"])) == (1, GRAY)
    assert (run["first"][320:600] == GRAY).all()  # No menu.
    assert (ticks(run["keys"]), square(run["keys"])) == (121, (630, 299))
    assert square(run["pointer"]) == (200, 400)
    assert (backdrop(run["after"]), ticks(run["after"])) == (BLUE, 0)


def test_any_confirming_button_can_be_held(tmp_path):
    main = showing(tmp_path, """let mut held = keep(0.0);
        if controls.holds_confirm() { held += 1.0; }
        frame.draw(block(vec2(held, 10.0), WHITE, vec2(held / 2.0, 5.0)));""")
    run = Run(main, "; ".join(f"down {key}; wait 500; up {key}; wait 500"
                              for key in ("Space", "G", "Enter")) + "; capture held")
    assert ticks(run["held"]) == 60


def test_it_pauses_under_a_menu_and_starts_over_on_a_load_or_a_rollback(tmp_path):
    run = Run(walking(tmp_path), "wait 500; key Escape; wait 3000; key Escape; wait 500; "
              "capture resumed; key F5; key G; wait 100; capture ended; key Backspace; wait 200; "
              "capture again")
    assert (ticks(run["resumed"]), backdrop(run["ended"]), ticks(run["again"])) == (61, GREEN, 13)
    run = Run(walking(tmp_path), "wait 2000; key F9; wait 300; click 540 420; wait 100; "
              "capture loaded")
    assert ticks(run["loaded"]) == 7


@pytest.mark.parametrize("key", ["A", "S"])
def test_it_stops_auto_and_skip(tmp_path, key):
    main = game(tmp_path, """
        loop {
            s!(render = blue, t!["a"]);
            let _ = minigame("x", arena, ending(true));
            s!(render = red, t!["b"]);
            s!(render = green, t!["c"]);
        }""", ITEMS)
    first_lap = "wait 500; key Enter; wait 900; key Enter; wait 500; key Enter; wait 100"
    run = Run(main, f"{first_lap}; capture start; key {key}; wait 20000; capture end")
    assert (backdrop(run["start"]), backdrop(run["end"])) == (BLUE, RED)


def test_the_story_can_give_it_arguments(tmp_path):
    main = game(tmp_path, f"""
        let wanted = choice! {{ id = "c", render = arena,
                                t!["a"] => Go::Red, t!["b"] => Go::Blue }};
        match minigame("x", arena, ending(wanted)) {SHOW_ANSWER}""", ITEMS)
    assert backdrop(Run(main, "wait 300; key Digit2; wait 600; capture end")["end"]) == BLUE


def test_a_recording_replays_exactly(tmp_path):
    main, tape = walking(tmp_path), tmp_path / "tape"
    moves = "down Down; wait 333; down A; wait 77; up Down; key Escape; wait 900; key Escape; " \
        "wait 290; up A; click 77 99; wait 100; pad DpadRight; wait 200"
    played = Run(main, f"{moves}; capture end; key G; wait 50", "--record", tape)["end"]
    assert (ticks(played), square(played)) == (61, (78, 99))
    run = Run(main, "down Up; wait 1000; capture end; wait 50; capture after", "--replay", tape)
    assert (run["end"][:600] == played[:600]).all() and backdrop(run["after"]) == GREEN

    recorded = tape.read_bytes()
    assert "exists already" in Run(main, "", "--record", tape, status=2).stderr
    assert tape.read_bytes() == recorded
    tape.write_bytes(recorded[:-3])
    assert "damaged" in Run(main, "", "--replay", tape, status=2).stderr


def test_sprites_labels_and_sounds(tmp_path):
    main = showing(tmp_path, """
        frame.draw(sprite(asset("bar.png"), vec2(100.0, 100.0)));
        frame.draw(sprite(asset("bar.png"), vec2(300.0, 100.0)).rotated(1.5708).scaled(2.0, 1.0));
        frame.draw(sprite(asset("bar.png"), vec2(500.0, 100.0)).faded(0.5));
        frame.draw(sprite(asset("bar.png"), vec2(1.0 / 0.000000001, 0.0)).scaled(0.0, -1.0));
        frame.draw(label(t!["HH"], text_style(80, WHITE), vec2(700.0, 300.0)));
        frame.play(after(0.5), sound(asset("beep.wav")));
        """, {"bar.png": png(RED, (40, 10)), "beep.wav": wav([0.5] * 4800)})
    run = Run(main, "wait 1000; capture a", "--audio")
    picture = run["a"]
    assert [tuple(picture[y, x]) for x, y in [(118, 103), (100, 110), (300, 135), (310, 100)]] == \
        [RED, GRAY, RED, GRAY]
    assert np.abs(picture[100, 500] - (160, 60, 60)).max() <= 2
    rows, columns = np.nonzero((picture[:600] == WHITE).all(axis=2))
    assert 700 < columns.min() < 715 and rows.min() < 300 < rows.max()
    assert np.nonzero(run.sound())[0][0] / RATE == pytest.approx(0.51, abs=0.015)


@pytest.mark.parametrize("body, code", [
    ("let _ = 1.0 / (1.0 - local_time()).floor();", "E4002"),
    ("for _ in 0..50001 { frame.draw(block(Vec2::ZERO, WHITE, Vec2::ZERO)); }", "E8304"),
])
def test_a_fault_is_located(tmp_path, body, code):
    main = showing(tmp_path, body)
    at = body if code != "E8304" else "minigame("
    line = next(n for n, text in enumerate(main.read_text().split("\n"), 1) if at in text)
    run = Run(main, "wait 100; capture error", status=3)
    assert code in run.stderr and f"main.kix:{line}:" in run.stderr


@pytest.mark.parametrize("name", ["stones", "bullets"])
def test_the_examples_check_cleanly(name):
    assert diagnostics(ROOT / "examples/minigames" / name) == []


@pytest.mark.parametrize("throws, line", [
    ("move 600 240; wait 50; key Space", "picked itself up"),
    ("click 200 0; wait 50; click 600 240", "thinking over its diet"),
    ("click 200 0; wait 50; click 200 0", "Twelve persimmons"),
])
def test_each_ending_of_the_stones(tmp_path, throws, line):
    example = ROOT / "examples/minigames/stones"
    script = f"wait 300; key Enter; key Enter; wait 900; {throws}; wait 6000; key F5"
    write_files(tmp_path, {"script": script.replace("; ", "\n")})
    butai("run", example, "--story", "--headless", "--script", tmp_path / "script",
          "--out", tmp_path)
    loaded = butai("play", example, "--load", tmp_path / "data/quick.save", "--steps", 1)
    assert line in loaded.stdout
