"""Hot reload: edits made at the `reload` lines of a headless run, and then under a real window."""

import os
import shutil
import subprocess

import numpy as np
from PIL import ImageGrab
from pytest import approx

from harness import BUTAI, MANIFEST, ROOT, SANITIZERS, write_files
from playing import (ARMS, BLUE, GRAY, GREEN, PICTURES, RATE, RED, SHOW_ANSWER, Run, game, png,
                     render, wav)
from shading import COLOR, ITEMS, NO_ARGS, use
from systems import lamps, system
from test_window import display, expect_color, is_asleep, wait_until, window_env, xdotool

__all__ = ["display"]

CORAL = (255, 138, 128)
NEXT = "wait 3000; key Enter"
LINES = """s!(render = red, t!["One."]);
s!(render = green, t!["Two."]);
s!(render = blue, t!["Three."]);"""


class Edited(Run):
    """Calls the next of `edits` at each `reload`."""

    def __init__(self, path, script, *edits, options=("--story",), status=0):
        folder = path if path.is_dir() else path.parent
        self.out = folder / "out"
        write_files(folder, {"script": script.replace("; ", "\n")})
        waiting = list(edits)
        with open(folder / "stderr", "w+") as errors, subprocess.Popen(
                [BUTAI, "run", path, "--headless", "--script", folder / "script", "--out", self.out,
                 *options], env={**os.environ, **SANITIZERS}, text=True, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, stderr=errors) as player:
            for line in player.stdout:
                if line == "waiting for edits\n":
                    waiting.pop(0)()
                    print(file=player.stdin, flush=True)
            player.wait()
        self.stderr = (folder / "stderr").read_text()
        assert player.returncode == status and not waiting, self.stderr
        self.reloads = self.stderr.count("butai: reloaded")

    def views(self, captures):
        """The colour of each picture, followed by "error" if one is shown over it."""
        return [view for name in captures for view in
                [tuple(self[name][330, 4]), *["error"] * has_banner(self[name])]]


def has_banner(picture):
    return tuple(picture[16, 640]) == CORAL


def replace(path, old, new):
    def edit():
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    return edit


def write(path, contents):
    return lambda: write_files(path.parent, {path.name: contents})


def test_the_route_is_played_again_to_a_line_that_is_reworded(tmp_path):
    path = game(tmp_path, f'let go = choice!{{ id = "c", {ARMS} }}; match go {SHOW_ANSWER}\n'
                's!(t!["Two."]); s!(render = blue);')
    run = Edited(path, f"wait 3000; key Digit2; {NEXT}; wait 3000; capture a; reload; reload; "
                 "capture b; key Enter; capture c",
                 replace(path, "Two.", "Other words altogether."),
                 replace(path, "s!(render = green)", '{ s!(t!["New."]); s!(render = gray) }'))
    assert run.views("abc") == [GREEN, GRAY, BLUE]
    beyond_two = np.s_[500:640, 300:900]
    assert run["a"][beyond_two].max() < 230 < run["b"][beyond_two].max()


def test_errors_stay_over_the_last_good_build_and_undoing_a_cut_brings_the_step_back(tmp_path):
    path = game(tmp_path, LINES)
    source = path.read_text()
    run = Edited(path, f"reload; capture a; {NEXT}; wait 9000; capture b; reload; capture c; "
                 "reload; capture d; reload; capture e", replace(path, "= green", "= grene"),
                 path.unlink, write(path, source.replace(LINES, LINES.split("\n")[0])),
                 write(path, source.replace("= green", "= gray")))
    assert run.views("abcde") == [RED, "error", *[GREEN, "error"] * 2, RED, GRAY]
    assert "main.kix:3:" in run.stderr


def test_a_build_that_faults_at_once_is_refused(tmp_path):
    path = game(tmp_path, LINES, system(view="let (n, _) = signal(1); row![lamp(7 / n())]"))
    run = Edited(path, f"{NEXT}; reload; key Enter; capture a",
                 replace(path, "signal(1)", "signal(0)"))
    assert run.reloads == 0 and "not reloaded" in run.stderr
    assert tuple(run["a"][1, 1]) == (7, 1, 2) and tuple(run["a"][20, 1]) == BLUE


def test_a_game_that_has_stopped_goes_on_once_it_is_mended(tmp_path):
    path = game(tmp_path, 's!(render = red); s!(render = green); s!(render = bad);',
                render("bad", "let mut n = 0; n = 1 / n;", "blue(s)"))
    run = Edited(path, f"{NEXT}; {NEXT}; expect-crash; reload; capture a; {NEXT}; capture b",
                 replace(path, "1 / n", "1 + n"))
    assert run.views("ab") == [GREEN, BLUE]


def test_images_that_change_break_and_vanish(tmp_path):
    path = game(tmp_path, LINES)
    red, green = tmp_path / "assets/red.png", tmp_path / "assets/green.png"
    run = Edited(path, f"reload; capture a; reload; capture b; reload; {NEXT}; capture c; "
                 "reload; capture d", write(red, png(GRAY)), write(red, png(RED)[:200]),
                 lambda: (red.write_bytes(png(RED)), green.unlink()), write(green, png(BLUE)))
    assert run.views("abcd") == [GRAY, GRAY, "error", (0, 0, 0), "error", BLUE]


def test_a_shader_and_an_animation(tmp_path):
    effect = f'Some({use("filter", "f")})'
    shader = NO_ARGS + COLOR + "{ return kg_source(uv).rgba; }"
    path = game(tmp_path, "s!(render = r);", ITEMS + render(
        "r", f"s.filter().change({effect}).apply_animation(instant());", "red(s)"),
        {"f.wgsl": shader, "red.asd": "@loadcell storage=green\n@s\n"})
    wgsl, asd = tmp_path / "assets/f.wgsl", tmp_path / "assets/red.asd"
    run = Edited(path, "capture a" + "".join(f"; reload; wait 50; capture {c}" for c in "bcd"),
                 replace(wgsl, ".rgba", ".bgra"), replace(wgsl, ".bgra", ".bgr"),
                 lambda: (wgsl.write_text(shader), replace(
                     asd, "@s", "@copy dx=0 dy=0 sx=0 sy=0 sw=1280 sh=720\n@s")()))
    assert run.views("abcd") == [RED, BLUE, BLUE, "error", GREEN]


def test_translations_outlast_other_edits_and_follow_their_own(tmp_path):
    sheet = "source,translation\nOne.,Eins.\n"
    write_files(tmp_path, {
        "kagari.toml": MANIFEST.replace("main.kix", "main.play"), "main.play": "One.\nTwo.\n",
        **{f"lang/{code}.csv": sheet for code in ("da", "de", "es", "fr")}})
    french = tmp_path / "lang/fr.csv"
    run = Edited(tmp_path, "wait 3000" + "".join(f"; reload; wait 9000; capture {name}"
                                                 for name in "abcde"),
                 replace(tmp_path / "main.play", "Two", "Three"),
                 replace(tmp_path / "main.play", "Three", "Four"),
                 replace(french, "Eins.", "Tout autre chose."), write(french, '"'),
                 write(french, sheet), options=("--story", "--lang", "fr"))
    text = (slice(520, 600), slice(100, 600))
    ink = [int((run[name][text] > 200).all(axis=2).sum()) for name in "abce"]
    assert ink[0] == approx(ink[1], rel=0.05) == ink[3] and ink[2] > 2 * ink[0] > 0
    assert [has_banner(run[name]) for name in "cde"] == [False, True, False]


def test_screenplays_and_sheets_however_they_are_saved(tmp_path):
    write_files(tmp_path, {
        "kagari.toml": MANIFEST.replace("main.kix", "src/main.play"),
        "src/main.play": "@include events\n# Start\n@bg gray\nOne.\n@event Day Park\nLast.\n"
                         "# First\n@bg red\nA.\n# Second\n@bg green\nB.\n",
        "src/events.csv": "time,place,character,condition,scene\nDay,Park,,,First\n",
        **{f"assets/{name}": contents for name, contents in PICTURES.items()}})
    play = tmp_path / "src/main.play"

    def save_by_renaming():
        (tmp_path / "src/draft.tmp").write_text(play.read_text().replace("@bg green", "@bg blue"))
        (tmp_path / "src/draft.tmp").rename(play)

    def swap_the_folder():
        shutil.copytree(tmp_path / "src", tmp_path / ".next")
        replace(tmp_path / ".next/main.play", "@bg blue", "@bg red")()
        (tmp_path / "src").rename(tmp_path / ".old")
        (tmp_path / ".next").rename(tmp_path / "src")

    def litter():
        write_files(tmp_path, dict.fromkeys(
            ["src/.main.play.swp", "src/main.play~", "src/~$events.xlsx", "notes.txt"], ""))

    run = Edited(tmp_path, f"{NEXT}; {NEXT}; wait 3000; capture a; reload" +
                 "".join(f"; reload; capture {name}" for name in "bcde"), litter,
                 replace(tmp_path / "src/events.csv", "First", "Second"), save_by_renaming,
                 swap_the_folder, replace(play, "@bg red", "@bg gray"))
    assert run.views("abcde") == [RED, GREEN, BLUE, RED, GRAY] and run.reloads == 4


def test_data_files_of_any_name(tmp_path):
    path = game(tmp_path, "s!(render = by_data);",
                render("by_data", "if B[0].n == 2 { s = blue(s); } "
                       "else if A[0] == 2 { s = green(s); } else { s = red(s); }") +
                'struct Row { n: i32 } const A: Vec<i32> = data("a.txt");'
                'const B: Vec<Row> = data("b.tsv");')
    write_files(tmp_path, {"a.txt": "{ 1, 1 }", "b.tsv": "n\n1\n"})
    run = Edited(path, "capture a; reload; capture b; reload; capture c",
                 replace(tmp_path / "a.txt", "1", "2"), replace(tmp_path / "b.tsv", "1", "2"))
    assert run.views("abc") == [RED, GREEN, BLUE]


def test_an_open_page_and_the_settings_stay(tmp_path):
    page = "fn page() -> Overlay { Overlay(row![lamp(4), flag(FULLSCREEN.get())]) }"
    path = game(tmp_path, LINES, page + system(bindings=[("O", "Open(page)")]))
    run = Edited(path, f"{NEXT}; down Alt; key Enter; up Alt; key O"
                 "; reload; capture a; key Escape; capture b",
                 replace(path, "lamp(4)", "lamp(5)"))
    assert lamps(run["a"]) == [5, 1] and tuple(run["b"][20, 1]) == GREEN


def test_music_plays_on_unless_it_changes_and_no_autosave_is_spent(tmp_path):
    ramp = np.arange(RATE) / RATE / 4
    path = game(tmp_path, 's!(render = r, t!["One."]);', render(
        "r", 's.music().change(looped(asset("m.wav"))).apply_animation(switch());'),
        {"m.wav": wav(ramp)})
    run = Edited(path, "wait 300; reload; wait 300; reload; wait 300", replace(path, "One", "Once"),
                 write(tmp_path / "assets/m.wav", wav(-ramp)), options=["--story", "--audio"])
    sound = run.sound()
    assert sound[1000:RATE * 6 // 10] == approx(ramp[1000:RATE * 6 // 10], abs=1e-4)
    assert sound[RATE * 8 // 10] == approx(-ramp[RATE // 5], abs=1e-3)
    assert len(list((run.out / "data").glob("auto-*"))) == 1


def test_the_example_in_japanese_outlasts_an_animation_that_is_cut_short(tmp_path):
    folder = shutil.copytree(ROOT / "examples/lighthouse", tmp_path / "game",
                             ignore=shutil.ignore_patterns("sources"))
    path = folder / "assets/cast/nagi_calm.asd"
    whole = path.read_bytes()
    run = Edited(folder, "wait 5000; capture a; reload; reload; capture b",
                 write(path, whole[:whole.index(b"@copy") + 3]), write(path, whole),
                 options=["--at", "src/story/1_arrival.play:24", "--lang", "ja"])
    words = np.s_[530:570, 100:500]
    assert np.array_equal(run["a"][words], run["b"][words]) and not has_banner(run["b"])
    assert run.reloads == 1 and "E8102" in run.stderr


def test_the_first_page_reloads_without_starting_the_story(tmp_path):
    path = game(tmp_path, LINES, system(page="row![lamp(3)]"))
    run = Edited(path, "reload; capture a", replace(path, "lamp(3)", "lamp(6)"), options=[])
    assert lamps(run["a"]) == [6]


def test_in_a_window(tmp_path, display):
    env = window_env(tmp_path, display)
    path = game(tmp_path, "s!(render = red); s!(render = green); s!(render = blue);")
    with subprocess.Popen([BUTAI, "run", "--story", path], env=env, text=True,
                          stderr=subprocess.PIPE) as player:
        try:
            expect_color(display, RED)
            window = xdotool(env, "search --onlyvisible --name ^main").strip()
            xdotool(env, f"windowfocus --sync {window} key Return")
            expect_color(display, GREEN)
            replace(path, "= green", "= grey")()
            expect_color(display, CORAL, 640, 16)
            replace(path, "= grey", "= gray")()
            expect_color(display, GRAY)
            assert ImageGrab.grab(xdisplay=display).getpixel((640, 16)) == GRAY
            wait_until(lambda: is_asleep(player))
            assert xdotool(env, "search --onlyvisible --name ^main").strip() == window
            xdotool(env, "key Return")
            expect_color(display, BLUE)
        finally:
            player.terminate()
        errors = player.communicate(timeout=60)[1]
    assert player.returncode == 0 and errors.count("playing without sound") == 1, errors
