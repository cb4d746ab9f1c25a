"""`butai run --headless`: scripts, exit statuses, and what the standard game view shows."""

import random

import numpy as np
import pytest

from harness import ROOT, butai
from playing import ARMS, COLORS, Run, game, menu_game, png, render, write_game


def backdrop(picture):
    return {color: name for name, color in COLORS.items()}.get(tuple(picture[8, 8]))


def has_window(picture):
    return tuple(picture[676, 640]) != tuple(picture[8, 8])


def ink(picture):
    """Which pixels of the text window are white."""
    return picture[525:680, 90:1190].min(axis=2) > 180


def squares(picture):
    """How many whole ■ are in the first line of the text window."""
    return int(np.sum(np.diff(ink(picture)[:60].any(axis=0).astype(int)) == 1))


def rows(picture):
    """The top and bottom of each menu row, on a plain backdrop."""
    covered = (picture[:, 294] != picture[8, 8]).any(axis=1).astype(int)
    return np.flatnonzero(np.diff(covered, prepend=0, append=0)).reshape(-1, 2).tolist()


@pytest.mark.parametrize("script, message", [
    ("# A note; ; captur a", "script:3: unknown command `captur`; did you mean `capture`?"),
    ("capture a; key enter", "script:2: unknown key `enter`; did you mean `Enter`?"),
    ("pad south", "script:1: unknown button `south`; did you mean `South`?"),
    ("type " + "あ" * 43, "script:1: at most 127 bytes can be typed at once"),
    ("click 1", "script:1: expected `click X Y`"),
    ("key A B C D", "script:1: expected `key KEY`"),
    ("move 1 nan", "script:1: `nan` is not a number"),
    ("wait -1", "script:1: `wait` takes whole milliseconds"),
    ("wait 21600000; wait 1", "script:2: a script may wait for 6 hours in all"),
    ("wheel 1001", "script:1: the wheel turns at most 1000 notches"),
    ("capture ../a", "script:1: a capture's name"),
    ("capture " + "a" * 65, "script:1: a capture's name"),
    (b"wait 1\nkey \xff", "script:2: this is not UTF-8 text"),
])
def test_a_malformed_script_runs_nothing(tmp_path, script, message):
    run = Run(write_game(tmp_path, 's!(t!["a"]);'), script, status=5)
    assert run.stderr.startswith(message) and not run.out.exists()


def test_bad_usage_and_bad_games(tmp_path):
    path = write_game(tmp_path, "s!(nothing);")
    assert "main.kix:2:" in Run(path, "wait 1", status=2).stderr
    for arguments, status, message in [
        (["--script", "a"], 2, "`--script` needs `--headless`"),
        (["--out", "a"], 2, "`--out` needs `--headless`"),
        (["--headless", "--out", "a"], 2, "needs `--script` and `--out`"),
        ([], 1, "main.kix:2:"),
    ]:
        done = butai("run", path, *arguments, cwd=tmp_path)
        assert done.returncode == status and message in done.stderr
    write_game(tmp_path, 's!(t!["a"]);')
    for arguments, status, message in [
        (["--script", "absent"], 5, "cannot read the script"),
        (["--script", "script", "--lang", "tlh"], 2, "the game has no language `tlh`"),
    ]:
        done = butai("run", path, "--headless", "--out", "a", *arguments, cwd=tmp_path)
        assert done.returncode == status and message in done.stderr
    (tmp_path / "out").write_text("a file is in the way")
    assert "cannot write" in Run(path, "capture a", status=5).stderr


def test_the_reveal(tmp_path):
    path = game(tmp_path, """
        s!(t!["■■■■■■■■"]);
        s!(t![!["■■"](speed(ms(100))) !["■■"](pause(ms(300)).and(reveal_instant()))
              !["■■"](speed_scale(0.25)) !["■■■■"](click_wait())]);
        s!(render = red);""")
    run = Run(path, "wait 200; key Enter; wait 200; capture two; wait 299; capture paused; "
              "wait 1; capture four; wait 100; capture five; key Space; wait 900; capture six; "
              "click 5 5; wait 50; capture eight; wheel -0.5; wheel -0.5; capture ten; "
              "key Enter; capture next")
    names = "two paused four five six eight ten".split()
    assert [squares(run[name]) for name in names] == [2, 2, 4, 5, 6, 8, 10]
    assert (backdrop(run["ten"]), backdrop(run["next"])) == (None, "red")
    assert run.stdout.startswith(f"wrote {run.out}/two.png\n")


def test_styles_reach_the_text_and_labels(tmp_path):
    label = render("sign", """
        let e = s.entity(EntityId(1));
        e.opacity().change(1.0).apply_animation(instant());
        e.label().set_style(text_style(100, rgb(0, 255, 255)));
        e.label().change(t!["■"]).apply_animation(cut());""")
    run = Run(game(tmp_path, 's!(render = sign, t![!["■"](color_text(rgb(255, 0, 255)))'
                   ' !["■"](color_text(rgb(255, 255, 0)).and(size(2.0)))]);', label),
              "key Enter; capture a")
    plain, double, sign = (np.all(run["a"] == color, axis=2).sum() ** 0.5
                           for color in [(255, 0, 255), (255, 255, 0), (0, 255, 255)])
    assert (double / plain, sign / plain) == pytest.approx((2, 100 / 27), rel=0.12)


def test_a_click_finishes_the_timeline_before_it_advances(tmp_path):
    slow = render("slow", 's.background().change(asset("red.png")).apply_animation(fade(secs(9)));')
    run = Run(game(tmp_path, "s!(render = slow); s!(render = green);", slow),
              b"\xef\xbb\xbfwait 100\r\ncapture a\r\nkey Enter\r\ncapture b\r\n"
              b"key Enter\r\ncapture c")
    assert [backdrop(run[name]) for name in "abc"] == [None, "red", "green"]


def test_choices_by_mouse_and_keys(tmp_path):
    picks = {
        "click 640 434": "blue",
        "click 100 360; key Enter; key Space; key Digit4": "gray",
        "key Digit2": "green",
        "key Down; key Enter": "red",
        "key Down; key Up; key Enter": "blue",
        "key Tab; key Tab; key Tab; down Shift; key Tab; up Shift; key Enter": "green",
        "move 640 360; key Down; key Down; key Enter": "blue",
    }
    script = "".join(f"{keys}; capture {i}; {'key Enter; ' * (color != 'gray')}"
                     for i, (keys, color) in enumerate(picks.items()))
    run = Run(menu_game(tmp_path), script)
    assert [backdrop(run[i]) for i in range(len(picks))] == list(picks.values())


def test_hover_focus_and_disabled_rows(tmp_path):
    run = Run(menu_game(tmp_path, 's.choice_menu().disabled_arm(1, t!["Locked"]);'),
              "wait 200; capture idle; click 640 323; wait 200; capture disabled; "
              "move 640 397; wait 200; capture hover; key Up; key Up; wait 200; capture focus; "
              "key Digit2; capture picked")

    def changed(name):
        return [bool((run[name][top:bottom] != run["idle"][top:bottom]).any())
                for top, bottom in rows(run["idle"])]
    assert changed("disabled") == [False] * 4
    assert changed("hover") == [False, False, True, False]
    assert changed("focus") == [True, False, False, False]
    assert backdrop(run["picked"]) == "green"


def test_where_a_menu_stands(tmp_path):
    items = "".join(render(side.lower(), f"s.choice_menu().set_align(VAlign::{side});", "gray(s)")
                    for side in ["Top", "Bottom"])
    path = game(tmp_path, f"""
        choice!{{ id = "a", render = top, {ARMS} }};
        choice!{{ id = "b", render = bottom, {ARMS} }};
        choice!{{ id = "c", render = bottom, who = "Sora", text = t!["■■■"], {ARMS} }};""", items)
    run = Run(path, "".join(f"wait 200; capture {name}; key Digit1; " for name in "abc"))
    assert (rows(run["a"])[0][0], rows(run["b"])[-1][1]) == (36, 720 - 44)
    assert not has_window(run["a"]) and squares(run["c"]) == 3
    assert len(rows(run["c"])) == 4 and 450 < rows(run["c"])[2][1] < rows(run["c"])[3][0]


def test_a_tall_menu_scrolls(tmp_path):
    locked = 'for i in 0..20 { s.choice_menu().disabled_arm(1, t!["Locked"]); }'
    run = Run(menu_game(tmp_path, locked),
              "click 300 700; click 640 646; capture a; wheel -30; click 640 646; capture b; "
              "key Enter; key Down; key Down; click 640 646; capture c")
    assert [backdrop(run[name]) for name in "abc"] == ["gray", "blue", "green"]


@pytest.mark.parametrize("count, status", [(1000, 0), (1001, 3)])
def test_the_limit_on_rows(tmp_path, count, status):
    locked = f'for i in 3..{count} {{ s.choice_menu().disabled_arm(1, t!["a"]); }}'
    run = Run(menu_game(tmp_path, locked), "key Down", status=status)
    assert ("a menu can show 1000 rows" in run.stderr) == bool(status)


def test_a_text_too_long_for_the_window_scrolls_to_its_end(tmp_path):
    run = Run(game(tmp_path, 's!(t!["' + "■\\n" * 40 + '" !["■"](color_text(rgb(255, 0, 255)))]);'),
              "key Enter; capture end; key PageUp; capture back")
    assert [np.all(run[name] == (255, 0, 255), axis=2).any() for name in ["end", "back"]] \
        == [True, False]


def test_the_hud(tmp_path):
    items = render("face", 'std::stage::side_face(&mut s, Some(asset("face.png")), cut());')
    items += "".join(
        render(state.lower(), f"s.hud().text_window().change(Visibility::{state})"
               ".apply_animation(tween(secs(1)));") for state in ["Hidden", "Shown"])
    run = Run(game(tmp_path, 's!(render = gray, t!["a"]); s!(render = hidden); '
                   's!(render = shown, t!["b"]); s!(render = face, t!["c"]);', items,
                   {"face.png": png((255, 0, 255), (100, 100))}),
              "wait 200; capture shown; key Enter; wait 500; capture half; wait 500; capture gone; "
              "key Enter; wait 500; capture back; wait 500; key Enter; capture face")
    shown, half, gone, back = (run[name][676, 640] for name in "shown half gone back".split())
    assert tuple(gone) == COLORS["gray"] and shown.max() < 70
    assert np.abs([half - (shown + gone) / 2, back - half]).max() <= 2
    assert np.all(run["face"] == (255, 0, 255), axis=2).sum() == 100 * 100


def test_a_gate_follows_its_setting(tmp_path):
    items = "static ON: Setting<bool> = setting(true); static OFF: Setting<bool> = setting(false);"
    items += "".join(render(name.lower(), f"s.entity(std::screen::BACKGROUND).gate(Some({name}));",
                            "red(s)") for name in ["ON", "OFF"])
    run = Run(game(tmp_path, "s!(render = on); s!(render = off);", items),
              "capture on; key Enter; capture off")
    assert (backdrop(run["on"]), backdrop(run["off"])) == ("red", None)


def test_runs_repeat_exactly_and_the_seed_matters(tmp_path):
    path = game(tmp_path, 'loop { let n: Int<0, 99> = rng_choose(); s!(t!["第" {n} "夜 night"]); }')
    script = "key Enter; key Enter; wait 137; capture a"
    first, second, other = (Run(path, script, *options)["a"].tobytes()
                            for options in [[], ["--seed", 1], ["--seed", 2]])
    assert first == second != other


def test_any_input_plays_the_example_the_same_way_twice(tmp_path):
    chance = random.Random(1)
    commands = ["key Enter", "key Space", "key Down", "key Tab", "key Digit1", "key Digit2",
                "down Control", "up Control", "wheel -1", "click 640 650", "move 640 580",
                "wait 7", "wait 120"]
    (tmp_path / "script").write_text("\n".join(
        chance.choices(commands, k=150) + ["assert-no-crash", "capture last"]))
    for out in "ab":
        assert butai("run", ROOT / "examples/lighthouse", "--headless", "--audio", "--story",
                     "--script", tmp_path / "script", "--out", tmp_path / out).returncode == 0
    for name in ["last.png", "audio.wav"]:
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


@pytest.mark.parametrize("script, status", [
    ("assert-no-crash; key Enter; capture a; expect-crash; key Enter; capture b", 0),
    ("key Enter; wait 1; expect-crash", 3),
    ("key Enter; capture a", 3),
    ("expect-crash", 5),
])
def test_a_fault_is_a_crash(tmp_path, script, status):
    spoil = render("spoil", "let p = s.camera().offset().get(); s.wait(ms((9 / p.dx).saturate()));")
    run = Run(game(tmp_path, "s!(render = red);\ns!(render = spoil);", spoil),
              script, status=status)
    assert ("main.kix:5:" in run.stderr and "E4002" in run.stderr) == (status != 5)
    if status == 0:
        assert (run["a"] == run["b"]).all() and (run["a"].min(axis=2) > 200).sum() > 2000


@pytest.mark.parametrize("step, body", [
    ("s!(render = load);", 's.background().change(asset("bad")).apply_animation(cut());'),
    ("s!(render = load);", 's.play(sound(asset("bad")));'),
    ('s!(t![!["a"](font(asset("bad")))]);', ""),
])
def test_an_unreadable_asset_is_a_located_crash(tmp_path, step, body):
    path = write_game(tmp_path, step, render("load", body), {"bad": png("red")[:300]})
    run = Run(path, "expect-crash; capture a")
    assert f"main.kix:{4 if body else 2}:" in run.stderr and "cannot load `bad`" in run.stderr
