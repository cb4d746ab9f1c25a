"""The standard pages, played headlessly by mouse, by keyboard and by gamepad.

Each line of the story has a colour of its own, so a capture says where the player is."""

import random
import re

import numpy as np
import pytest

from harness import MANIFEST, ROOT, butai, diagnostics, write_files
from manual import samples
from playing import BLUE, GRAY, GREEN, RATE, RED, SHOW_ANSWER, Run, game, png, render, wav

LINES = 's!(render = red, t!["One."]); s!(render = green, t!["Two."]); ' \
    's!(render = blue, t!["Three."]); s!(render = gray, t!["Four."]);'
TONE = wav(0.5 * np.sin(np.arange(RATE // 2) * 2 * np.pi * 440 / RATE))
ACCENT, PAPER = (226, 196, 136), (240, 230, 210)

# Where things are, at 1280×720.
TITLE_ITEMS = [f"click 340 {351 + 46 * row}" for row in range(7)]
QUICK = {name: f"click {x} 703" for name, x in {
    "back": 533, "history": 604, "auto": 677, "skip": 735, "save": 797, "load": 859,
    "quick save": 929, "quick load": 1009, "settings": 1093, "hide": 1167}.items()}
FIRST_SLOT, RETURN, TO_TITLE = "click 200 200", "click 150 679", "click 1066 679"
YES, NO = "click 540 420", "click 740 420"


def keys(names):
    return "; ".join(f"key {name}" for name in names.split())


def pad(names):
    return "; ".join(f"pad {name}" for name in names.split())


def play(path, *commands, options=(), story=True):
    """Everything settles after each command. A bare word is a capture."""
    steps = [step for command in commands for step in command.split("; ")]
    script = [step if " " in step or step == "close" else f"capture {step}" for step in steps]
    return Run(path, "; ".join(f"wait 400; {step}" for step in script), *options, story=story)


def color(picture, x=30, y=300):
    return tuple(picture[y, x])


def places(run, captures):
    return [color(run[capture]) for capture in captures]


def share(picture, wanted):
    """How much of a picture has that colour."""
    return (np.abs(picture - wanted).max(axis=2) < 8).mean()


def standard(changes):
    return f"const fn standard(mut s: Standard) -> Standard {{ {changes} s }}\n"


# A dialog's focus starts on Cancel. The first arrow only shows a focus that is not yet seen.
DEVICES = {
    "mouse": {
        "start": TITLE_ITEMS[0], "next": "click 640 200", "roll back": "wheel 1",
        "save": f"{QUICK['save']}; {FIRST_SLOT}", "yes": YES, "no": NO, "return": RETURN,
        "load": f"{QUICK['load']}; {FIRST_SLOT}", "title": f"{QUICK['save']}; {TO_TITLE}",
        "jump to first": f"{QUICK['history']}; click 600 140", "auto": QUICK["auto"],
        "skip": QUICK["skip"], "skip unread": f"{QUICK['settings']}; click 300 361"},
    "keyboard": {
        "start": keys("Down Enter"), "next": keys("Enter"), "roll back": keys("Backspace"),
        "save": keys("Escape Down Enter"), "yes": keys("Left Left Enter"),
        "no": keys("Right Enter"), "return": keys("Escape"), "load": keys("Escape E Down Enter"),
        "title": keys("Escape Down Down Down Down Right Enter"),
        "jump to first": keys("L Up Up Up Enter"), "auto": keys("A"), "skip": keys("S"),
        "skip unread": keys("Escape Q Q Down Down Down Down Down Enter")},
    "pad": {
        "start": pad("South South"), "next": pad("South"), "roll back": pad("LeftTrigger"),
        "save": pad("Start DpadDown South"), "yes": pad("DpadLeft DpadLeft South"),
        "no": pad("East"), "return": pad("East"),
        "load": pad("Start RightShoulder DpadDown South"),
        "title": pad("Start DpadDown DpadDown DpadDown DpadDown DpadRight South"),
        "jump to first": pad("Select DpadUp DpadUp DpadUp South"), "auto": pad("West"),
        "skip": pad("RightStick"),
        "skip unread": pad("Start LeftShoulder LeftShoulder" + " DpadDown" * 5 + " South")},
}


def by(device, path, actions, **options):
    return play(path, *(DEVICES[device].get(action, action) for action in actions.split(", ")),
                **options)


@pytest.mark.parametrize("device", DEVICES)
def test_saving_overwriting_and_loading(device, tmp_path):
    run = by(device, game(tmp_path, LINES),
             "start, a, next, save, card, return, next, save, no, return, load, no, return, b, "
             "load, yes, c, next, save, yes, return, next, d, load, yes, e", story=False)
    assert places(run, "abcde") == [RED, BLUE, GREEN, GRAY, BLUE]
    assert share(run["card"][130:240, 100:300], GREEN) > 0.95


@pytest.mark.parametrize("device", DEVICES)
def test_going_back_and_continuing(device, tmp_path):
    run = by(device, game(tmp_path, LINES),
             "next, next, roll back, a, next, jump to first, yes, b, next, title, yes, c, start, d")
    assert places(run, "abd") == [GREEN, RED, GREEN]
    assert share(run["c"], GREEN) == 0


@pytest.mark.parametrize("device", DEVICES)
def test_skip_and_auto(device, tmp_path):
    ask = 'choice!{ id = "c", t!["Red"] => Go::Red };'
    run = by(device, game(tmp_path, LINES + ask),
             "skip, a, auto, wait 1000, b, auto, wait 5000, c, skip unread, return, skip, d")
    assert places(run, "abcd") == [RED, GREEN, GREEN, GRAY]


def test_quick_save_and_hiding(tmp_path):
    run = play(game(tmp_path, LINES), keys("F9 Enter"), QUICK["quick save"], keys("Enter F9"), YES,
               "a", keys("Enter F5 Enter"), QUICK["quick load"], YES, "wait 9000; b",
               QUICK["hide"], "hidden", "mouse Right", QUICK["back"], "c")
    assert places(run, "abc") == [GREEN, BLUE, GREEN]
    assert share(run["b"], BLUE) < 0.8 and share(run["hidden"], BLUE) == 1


@pytest.mark.parametrize("delete", ["move 200 200; click 323 139", keys("Down Backspace"),
                                    pad("DpadDown West")])
def test_deleting_a_save(delete, tmp_path):
    run = play(game(tmp_path, LINES), QUICK["save"], FIRST_SLOT, RETURN, QUICK["load"], delete, NO,
               "kept", RETURN, QUICK["load"], delete, YES, "gone")
    assert share(run["kept"], RED) > 0.03 and share(run["gone"], RED) == 0


@pytest.mark.parametrize("turn", ["click 602 610", "wheel -1", keys("PageDown"),
                                  pad("RightTrigger")])
def test_the_save_page_is_remembered(turn, tmp_path):
    path = game(tmp_path, LINES)
    play(path, QUICK["save"], turn, FIRST_SLOT)
    run = play(path, QUICK["load"], "second; key PageUp; first")
    assert share(run["second"], RED) > 0.03 and share(run["first"], RED) == 0


def test_closing_the_window_asks(tmp_path):
    run = play(game(tmp_path, LINES), "close", NO, "a; close; click 540 400; b")
    assert color(run["a"]) == RED and not (run.out / "b.png").exists()


def test_a_save_that_no_longer_fits(tmp_path):
    ask = 'match choice!{{ id = "c", render = green, t!["Go"] => Go::Red }} {{ _ => {0}() }}'
    scene = '#[scene] pushdown fn {0}() {{ s!(render = blue, t!["{1}"]); }}\n'
    first = 's!(render = red, t!["One."]);'
    play(game(tmp_path, first + ask.format("Old"), scene.format("Old", "The cellar.")),
         keys("Enter Digit1"), QUICK["save"], FIRST_SLOT)
    patched = game(tmp_path, first + ask.replace('"c"', '"d"').format("New"),
                   scene.format("New", "Up in an attic, something else."))
    run = play(patched, TITLE_ITEMS[2], FIRST_SLOT, "asked", DEVICES["keyboard"]["yes"], "resumed",
               story=False)
    assert share(run["asked"], GREEN) == 0 and color(run["resumed"]) in (RED, GREEN)


def test_the_notice_of_a_lost_line_is_in_the_game_s_language(tmp_path):
    notices = []
    for words in ("The first line.", "これが最初の文章です。"):
        folder, first = tmp_path / words, f's!(render = red, t!["{words}"]);'
        play(game(folder, first + 's!(t!["2"]);'), keys("Enter F5"))
        run = play(game(folder, first), "key F9", DEVICES["keyboard"]["yes"], "told")
        notices.append(run["told"][30:70, 300:980])
    assert notices[0].std(axis=(0, 1)).all() and (notices[0] != notices[1]).any()


def test_a_damaged_save_is_refused_and_kept(tmp_path):
    path = game(tmp_path, LINES)
    play(path, QUICK["save"], FIRST_SLOT)
    file = tmp_path / "out/data/manual-0.save"
    file.write_bytes(damaged := file.read_bytes()[:-9])
    run = play(path, "key Enter", QUICK["load"], "page", FIRST_SLOT, YES, "refused; key Escape",
               "key Q", FIRST_SLOT, NO, RETURN, "after")
    assert color(run["refused"]) < color(run["page"]), "a dialog veils the page"
    assert color(run["after"]) == GREEN and file.read_bytes() == damaged


def test_the_backlog_replays_a_voice(tmp_path):
    path = game(tmp_path, 's!(voice = asset("a.wav"), t!["One."]); s!(t!["Two."]);',
                assets={"a.wav": TONE})
    sound = Run(path, "wait 1000; key Enter; key L; wait 1000; click 1159 143; wait 1000",
                "--audio").sound()
    heard = [np.abs(second).max() > 0.2 for second in np.array_split(sound, 3)]
    assert heard == [True, False, True]


def test_gallery_and_music_room_unlock(tmp_path):
    shown = render("shown", 's.background().change(asset("gallery/a.png")).apply_animation(cut());'
                   's.music().change(looped(asset("music/a.wav"))).apply_animation(switch());')
    path = game(tmp_path, 's!(render = shown); s!(render = later);',
                shown + shown.replace("shown", "later").replace("/a.", "/b."),
                {"gallery/a.png": png(RED), "gallery/b.png": png(BLUE), "music/a.wav": TONE,
                 "music/b.wav": TONE})
    locked = play(path, TITLE_ITEMS[2], "locked", story=False)["locked"]
    assert share(locked, RED) == 0
    play(path, "seen")
    run = play(path, TITLE_ITEMS[3], "open; click 600 200; still; click 200 200; viewed",
               "click 200 200; closed; key E; click 300 200; click 300 140; wait 0; key Escape",
               "wait 1000", story=False, options=["--audio"])
    assert share(run["open"], RED) > 0.06 and share(run["open"], BLUE) == 0
    assert share(run["viewed"], RED) == 1
    assert share(run["still"], RED) == share(run["closed"], RED) == share(run["open"], RED)
    loud = np.flatnonzero(np.abs(run.sound()) > 0.01) / RATE
    assert loud[0] == pytest.approx(11 * 0.4, abs=0.1) and loud[-1] < 13 * 0.4 + 0.7


@pytest.mark.parametrize("answer, shown", [
    ("click 300 300", RED), (keys("Right Right Enter"), GREEN), (pad("DpadLeft South"), RED),
    ("click 640 300; wait 4000", BLUE)])
def test_hotspots_and_the_countdown(answer, shown, tmp_path):
    spot = 'at hotspot(asset("spot.png"), point({}, 300))'.format
    arms = f't!["A"] {spot(300)} => Go::Red, t!["B"] {spot(900)} => Go::Green, ' \
        "after secs(4) => Go::Blue"
    path = game(tmp_path, f'match choice!{{ id = "c", render = gray, {arms} }} {SHOW_ANSWER}',
                assets={"spot.png": png(PAPER, (100, 100))})
    run = play(path, "a; wait 1200; b", answer, "c")
    assert color(run["a"], 900, 300) == PAPER and color(run["c"]) == shown
    assert share(run["b"], ACCENT) / share(run["a"], ACCENT) == pytest.approx(1.6 / 3.6, abs=0.08)


@pytest.mark.parametrize("typing", [
    "key Backspace; type Ab; key Enter",
    "click 793 417; click 265 177; click 330 265; click 950 417",
    pad("East DpadDown" + " DpadLeft" * 9 + " South DpadDown DpadDown DpadRight South Start")])
def test_typing_a_name(typing, tmp_path):
    steps = 's!(t!["Who?" {ask_name(NAME)}]); s!(t!["Hello, " {NAME}]);'
    name = 'const NAME: Text = typed_name("hero", "{}");'.format
    typed = play(game(tmp_path / "a", steps, name("X")), typing, "wait 2000; hello")["hello"]
    kept = play(game(tmp_path / "b", steps, name("Ab")), "key Enter; wait 2000; hello")["hello"]
    assert np.array_equal(typed, kept)


def test_settings_take_effect_and_last(tmp_path):
    gated = render("gated",
                   's.entity(BOX).image().change(asset("blue.png")).apply_animation(cut());'
                   "s.entity(BOX).opacity().change(1.0).apply_animation(instant());"
                   "s.entity(BOX).gate(Some(SHOW_BLUE));", "red(s)")
    path = game(tmp_path, 's!(render = gated, t!["One."]);',
                "static SHOW_BLUE: Setting<bool> = setting(false);\n"
                f"const BOX: EntityId = EntityId(1);\n{gated}")
    text = (slice(380, 680), slice(100, 600))
    before = play(path, "before", QUICK["settings"], "click 900 497; click 505 269; click 318 315")
    after = play(path, "after")["after"]
    assert share(before["before"], BLUE) == 0 and share(after, BLUE) > 0.1
    white = (246, 243, 236)
    assert share(after[text], white) > 3 * share(before["before"][text], white)
    assert color(after, 1100, 640) == BLUE and color(before["before"], 1100, 640) != RED


def test_the_pages_follow_the_language(tmp_path):
    def project(name, line):
        return write_files(tmp_path / name, {
            "kagari.toml": MANIFEST,
            "main.kix": f'#[entry] #[scene] pushdown fn Main() {{ s!(t!["{line}"]); }}',
        }) / "main.kix"

    native = play(project("ja", "きりがでます。"), "wait 200; title", story=False)["title"]
    path = project("en", "Fog by ten.")
    assert butai("translate", path.parent, "--lang", "ja", "--format", "csv").returncode == 0
    english = play(path, "wait 200; title", TITLE_ITEMS[2], "click 300 590", story=False)["title"]
    switched = play(path, "wait 200; title", story=False)["title"]
    assert np.array_equal(switched, native) and not np.array_equal(english, native)


def test_the_hud_moves_and_restyles_the_window(tmp_path):
    moved = render("moved", "s.hud().set_window_frame(Some(window_frame(point(100, 50), "
                   "std::screen::size(400, 200)))); s.hud().set_window_style(Some(window_style()"
                   f".background(rgb{PAPER}).radius(0)));", "red(s)")
    page = render("page", "s.hud().set_text_mode(TextMode::Page);", "green(Screen::empty())")
    run = play(game(tmp_path, 's!(render = moved, t!["One."]); s!(render = page, t!["Two."]); '
                    's!(t!["Three."]);',
                    moved + page + "use std::screen::{TextMode, window_frame, window_style};"),
               "moved; key Enter; one; key Enter; two")
    rows, columns = np.nonzero((run["moved"] == PAPER).all(axis=2))
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (100, 50, 499, 249)

    def inked(capture, top):
        return run[capture][top:top + 40, 140:300, 0].max() > 150

    assert [inked("one", 76), inked("one", 136), inked("two", 76), inked("two", 136)] == \
        [True, False, True, True]


@pytest.mark.parametrize("width, height", [(1920, 1080), (800, 600)])
def test_a_theme(width, height, tmp_path):
    path = game(tmp_path, LINES, standard(
        f's.resolution = std::screen::size({width}, {height}); s.colors.accent = rgb{PAPER};'
        's.title_image = Some(asset("blue.png"));'))
    run = play(path, "wait 200; title", keys("Down Down Enter"), "load", story=False)
    assert run["title"].shape == (height, width, 3)
    assert color(run["title"], width - 10, 10) == BLUE
    assert share(run["load"], PAPER) > 0.0005 > share(run["load"], ACCENT)
    columns = np.flatnonzero(run["load"][:, :, 0].max(axis=0) > 120)
    assert (columns[0] / width, columns[-1] / width) == pytest.approx((1 / 16, 15 / 16), abs=0.003)


def test_a_screenplay_includes_its_theme(tmp_path):
    write_files(tmp_path, {
        "kagari.toml": MANIFEST.replace("main.kix", "story.play"),
        "story.play": "@include theme\n\n# Start\n\nOne.\n",
        "theme.kix": "pub " + standard(f"s.colors.panel = rgb{RED}; s.colors.shade = rgb{RED};")})
    assert color(play(tmp_path / "story.play", "wait 200; title", story=False)["title"]) == RED


def test_replacing_one_page_keeps_the_rest(tmp_path):
    own = f"fn own() -> Element {{ row![].background(std::ui::style::Paint::Color(rgb{PAPER})) }}\n"
    theme = standard("s.pages.settings = Some(crate::own);")
    run = play(game(tmp_path, LINES, f"{own} use look::standard; mod look {{ pub {theme} }}"),
               QUICK["settings"], "own; key Q; load; key Escape; back")
    assert share(run["own"], PAPER) == pytest.approx(1120 * 524 / (1280 * 720), abs=0.01)
    assert share(run["load"], PAPER) < 0.01 and color(run["back"]) == RED


def test_the_ending_leads_to_the_title(tmp_path):
    run = play(game(tmp_path, "s!(render = red);"), "wait 200; title", TITLE_ITEMS[0],
               keys("Enter Enter"), "wait 200; card; key Enter; wait 500; again", story=False)
    assert color(run["card"], 980, 320) != color(run["title"], 980, 320) == \
        color(run["again"], 980, 320)


WANDERING = """loop {
    s!(render = window, who = "Nagi", t!["Who?" {ask_name(NAME)}]);
    s!(render = blue, voice = asset("music/a.wav"), t![{NAME} ", then."]);
    choice!{ id = "c", text = t!["Well?"],
             t!["A"] at hotspot(asset("gallery/a.png"), point(300, 300)) => Go::Red,
             t!["B"] => Go::Green, after secs(2) => Go::Blue };
    s!(render = page, t!["One."]);
    if choice!{ id = "d", t!["On"] => Go::Red, t!["End"] => Go::Green } == Go::Green { break; }
}"""


@pytest.mark.parametrize("seed", range(3))
def test_random_input_never_crashes(seed, tmp_path):
    rng = random.Random(seed)
    mode = "s.hud().set_text_mode(std::screen::TextMode::{});".format
    path = game(tmp_path, WANDERING, 'const NAME: Text = typed_name("hero", "Ellis");\n' +
                render("window", mode("Window")) + render("page", mode("Page")),
                {"gallery/a.png": png(PAPER, (100, 100)), "music/a.wav": TONE})
    presses = keys("Enter Enter Enter Escape Up Down Left Right Tab Backspace PageUp PageDown Q E "
                   "L A S H F5 F9 Digit1").split("; ") + \
        pad("South South East West Start Select LeftTrigger RightShoulder").split("; ") + \
        [*QUICK.values(), FIRST_SLOT, YES, TO_TITLE, "wheel 1", "mouse Right", "type あ"]
    script = [rng.choice([rng.choice(presses), rng.choice(presses), f"wait {rng.randrange(400)}",
                          f"click {rng.randrange(1280)} {rng.randrange(660)}"]) for _ in range(500)]
    Run(path, "; ".join([*script, "assert-no-crash"]))


EXAMPLES = [sample.text for page in ("system.md", "ui.md")
            for sample in samples(ROOT / "docs" / page)]


@pytest.mark.parametrize("index", range(len(EXAMPLES)))
def test_the_manual_s_examples_run(index, tmp_path):
    source = EXAMPLES[index]
    if "#[entry]" not in source:
        source += '#[entry] #[scene] pushdown fn Main() { s!(t!["One."]); }'
    files = {f"assets/{name}": TONE if name.endswith(".wav") else png(RED, (64, 36))
             for name in re.findall(r'asset\("(.*?)"\)', source)}
    path = write_files(tmp_path, {"main.kix": source, **files}) / "main.kix"
    assert diagnostics(path) == []
    play(path, keys("Down Enter Escape Q Q"), story=False)
