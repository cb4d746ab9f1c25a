"""Sprites in a game: their pixels, their place in the logical screen, and what `check` says."""

import shutil

import numpy as np
import pytest
from PIL import Image

from building import build, light_butai  # noqa: F401
from harness import butai, diagnostics, json_lines, write_files
from playing import COLORS, GO, RATE, Run, png, render, wav, write_game
from sprites import (BASE, CELL_EXAMPLE, CELLS, CLIP_EXAMPLE, MACROS, OFF_THE_SHEET, TALK, encoded,
                     files, patched, sheet, window)

USES = "use std::screen::sprite::*;\n"
SWATCHES = {f"{name}.png": png(color, (20, 20)) for name, color in COLORS.items()}
LAYER = "s.entity(EntityId(1)).image()"
NEXT, FIRST_ON_TITLE = "key Enter", "click 340 351"


def place(number, image, x=0):
    entity = f"s.entity(EntityId({number}))"
    return (f"{entity}.image().change({image}).apply_animation(cut());"
            f"{entity}.position().change(point({x}, 0)).apply_animation(instant());"
            f"{entity}.opacity().change(1.0).apply_animation(instant());")


def step(body, line=""):
    return f"s!(render = |mut s| {{ {body} s }}{line});"


def captures(times, start=0):
    """Each is named after its time."""
    return "; ".join(f"wait {ms - before}; capture {ms}" for before,
                     ms in zip([start, *times], times))


def shows(picture, expected, x=0):
    height, width, _ = expected.shape
    return np.array_equal(picture[:height, x:x + width], expected[..., :3])


def swatch(picture, x=0):
    return next(name for name, color in COLORS.items() if tuple(picture[10, x + 10]) == color)


SHOW = place(1, 'asset("a.png")')
TALKING, QUIET = patched(0, 0, 10, 10, 10), patched(0, 0, 0, 10, 10)


def test_both_methods_and_the_wrap_from_a_built_game(light_butai, tmp_path):  # noqa: F811
    strip = sheet(120, 30)
    source = write_game(tmp_path / "source", step(
        SHOW + place(2, 'asset("cell.png")', 200) + place(3, 'asset("clip.png")', 400) +
        "s.entity(EntityId(3)).image().set_clip(0, 0, 50, 70);" +
        place(4, 'clipped(asset("strip.png"), 0, 0, 40, 30)', 600)), USES, {
            **files(MACROS), **files(CELL_EXAMPLE, name="cell"),
            **files(CLIP_EXAMPLE, CELLS, name="clip"), **files(OFF_THE_SHEET, strip, name="strip")})
    assert build(light_butai, source, tmp_path / "built").stderr.count("W8101") == 2
    shutil.rmtree(source.parent)
    times = [0, 79, 80, 100, 140, 150, 165, 480, 5000]
    run = Run(tmp_path / "built/game.pack", captures(times))
    for ms in times:
        picture, lap = run[ms], ms % 165
        assert shows(picture,
                     patched(8, 4, 0 if lap < 100 else 10 if lap < 140 else 30, 10, 10)), ms
        assert shows(picture, patched(25, 15, ms // 80 * 50 % 300, 50, 70), 200), ms
        assert shows(picture, window(CELLS, ms // 80 * 50, 50), 400), ms
        left = 0 if ms < 70 else 40 if ms < 100 else 80 if ms < 150 else 81
        assert shows(picture, window(strip, left, 40), 600), ms
        assert not picture[:70, 450:600].any()


def test_home_and_a_wait_for_it(tmp_path):
    flag = place(2, 'asset("red.png")', 200)
    source = write_game(tmp_path, step(
        f'{SHOW} s.wait(ms(1000)); {LAYER}.anim_start(1, "*talk"); s.wait(ms(100));'
        f"{LAYER}.anim_wait(1); s.wait(ms(70)); {LAYER}.anim_stop(1);"
        f"{LAYER}.anim_wait(1); {flag}"),
        assets={**files(TALK), **SWATCHES})
    expected = {999: BASE, 1000: TALKING, 1060: QUIET, 1150: TALKING, 1210: QUIET, 1299: QUIET,
                1300: QUIET, 1460: QUIET}
    run = Run(source, captures(list(expected)))
    for ms, pixels in expected.items():
        assert shows(run[ms], pixels) and run[ms][10, 210].any() == (ms >= 1300), ms
    assert [(d["code"], d["file"], d["line"]) for d in diagnostics(source)] == \
        [("W8111", "assets/a.asd", 11)]


def test_loads_and_rollback_restore_only_looping_segments(tmp_path):
    script = TALK + "*nod\n@copy dx=50 dy=50 sx=0 sy=0 sw=10 sh=10\n@wait time=9000\n"
    source = write_game(tmp_path, "\n".join([
        step(f'{SHOW} {LAYER}.anim_start(1, "talk"); {LAYER}.anim_start(2, "nod");', ', t!["a"]'),
        's!(t!["b"]);', step(f"{LAYER}.anim_stop(1);", ', t!["c"]'), 's!(t!["d"]);']),
        assets=files(script))
    run = Run(source, f"wait 610; {NEXT}; wait 600; capture live; {NEXT}; wait 600;"
              " capture stopped; key Backspace; capture back; wait 60; capture on")
    assert not shows(run["live"], TALKING) and shows(run["live"][:50], TALKING[:50])
    assert shows(run["stopped"][:50], QUIET[:50])
    assert shows(run["back"], TALKING) and shows(run["on"], QUIET)
    loaded = Run(source, f"wait 900; {FIRST_ON_TITLE}; wait 910; capture a; wait 60; capture b",
                 story=False)
    assert shows(loaded["a"], TALKING) and shows(loaded["b"], QUIET)
    screens = [line["screen"] for line in json_lines(butai("play", source, "--json"))[:4]]
    assert screens[0] == screens[1] != screens[2] == screens[3]


def test_an_animation_runs_on_through_steps_and_a_crossfade(tmp_path):
    fade = f'{LAYER}.change(asset("red.png")).apply_animation(fade(ms(10000)));'
    source = write_game(tmp_path, step(SHOW) + step(SHOW) + step(fade),
                        assets={**files(CELL_EXAMPLE), **SWATCHES})
    run = Run(source, f"wait 100; {NEXT}; wait 60; capture again; {NEXT}; wait 80; capture fading")
    assert shows(run["again"], patched(25, 15, 100, 50, 70))
    assert abs(run["fading"][50, 30] - CELLS[35, 155, :3]).max() < 6


def test_the_side_image_the_interface_and_the_waiting_sign(tmp_path):
    script = "*a\n@copy sw=99 sh=99\n@wait time=500\n@copy sx=99 sw=99 sh=99\n@wait time=500\n" \
        "@jump target=*a"
    assets = {}
    for name, colors in {"side": [(250, 0, 1), (250, 0, 2)], "sign": [(250, 0, 3), (250, 0, 4)],
                         "logo": [(250, 0, 5), (250, 0, 6)]}.items():
        cells = np.hstack([np.full((99, 99, 3), color, np.uint8) for color in colors])
        assets.update(files(script, cells[:, :99] * 0, cells, name))
    source = write_game(
        tmp_path, step('s.hud().side_image().change(asset("side.png")).apply_animation(cut());',
                       ', t!["a"]'),
        'const fn standard(mut s: Standard) -> Standard { s.logo = Some(asset("logo.png"));'
        's.waiting_sign = Some(asset("sign.png")); s }\n', assets)

    def marks(picture):
        return set(picture[(picture[..., 0] == 250) & (picture[..., 1] == 0)][:, 2])
    script = "capture a; wait 1000; capture b; wait 1000; capture c; wait 500; capture d"
    run = Run(source, script)
    assert (marks(run["c"]), marks(run["d"])) == ({1, 3}, {2, 4})
    run = Run(source, script, story=False)
    assert (marks(run["c"]), marks(run["d"])) == ({5}, {6})


def test_lips_follow_the_voice_or_else_the_text(tmp_path):
    loud = np.sin(np.arange(RATE * 6 // 10) / 9)
    voice = wav(np.concatenate([loud * 0.05, loud * 0, loud * 0.02]))
    mouth = '[asset("red.png"), asset("green.png"), asset("blue.png")]'
    cast = place(1, 'lip_sync(asset("a.png"), "Ann", 1, "talk")') + \
        place(2, f'speaking("Ann", {mouth})', 200) + place(3, f'speaking("Bo", {mouth})', 300)
    source = write_game(tmp_path, "\n".join([
        step(cast, ', who = "Ann", voice = asset("v.wav"), t!["a"]'),
        f's!(who = "Bo", t!["{"word " * 12}"]);', f's!(t!["{"word " * 12}"]);']),
        USES, {**files(TALK), **SWATCHES, "v.wav": voice})
    assert not diagnostics(source)
    run = Run(source, f"{captures([310, 910, 1510, 2500])}; {NEXT}; {captures([70, 3000])}; {NEXT};"
              f" {captures([71])}")
    seen = {ms: (shows(run[ms], TALKING), swatch(run[ms], 200), swatch(run[ms], 300))
            for ms in (310, 910, 1510, 2500, 70, 3000, 71)}
    assert seen == {310: (True, "blue", "red"), 910: (False, "red", "red"),
                    1510: (True, "green", "red"), 2500: (False, "red", "red"),
                    70: (False, "red", "blue"), 3000: (False, "red", "red"),
                    71: (False, "red", "red")}
    line = source.read_text().partition("v.wav")[0].count("\n") + 1
    butai("shot", source, "--at", f"main.kix:{line}", "-o", tmp_path / "shot.png")
    settled = np.asarray(Image.open(tmp_path / "shot.png").convert("RGB")).astype(int)
    assert (shows(settled, TALKING), swatch(settled, 200)) == (False, "red")


def test_loops_and_blinks_from_lists(tmp_path):
    images = '[asset("red.png"), asset("green.png"), asset("blue.png")]'
    crowd = "".join(place(10 + n, f"blinking({images})", 40 + 20 * n) for n in range(60))
    source = write_game(tmp_path, step(place(1, f"looping({images}, ms(100))") + crowd),
                        USES, SWATCHES)
    times = [99, 100, 250, 1999, 3000, 3700, 4400, 5100]
    run = Run(source, captures(times))
    assert [swatch(run[ms]) for ms in times[:4]] == ["red", "green", "blue", "green"]
    eyes = [[swatch(run[ms], 40 + 20 * n) for n in range(60)] for ms in times[3:]]
    assert set(eyes[0]) == {"red"} and all(row.count("red") > 45 for row in eyes)
    assert {eye for row in eyes for eye in row} == {"red", "green", "blue"}


def test_settings_are_read_as_sf(tmp_path):
    script = '@copy sx="&sf.mouthAt + sf.unknown" sw=10 sh=10 cond="sf.moves && !sf.still"'
    items = "static MOUTH_AT: Setting<Int<0, 50>> = setting(10);" \
        "static MOVES: Setting<bool> = setting(true);" \
        "static STILL: Setting<bool> = setting(false);\n"
    run = Run(write_game(tmp_path, step(SHOW), items, files(script)), "capture a")
    assert shows(run["a"], TALKING)


def test_a_bad_file_stops_only_its_segment(tmp_path):
    bad = {"spin": "*a\n@jump target=*a", "deep": "@macro name=m\n@m\n@m\n@endmacro\n@m",
           "junk": bytes(range(256)), "lost": "@loadcell storage=absent"}
    assets = {key: value for name, text in bad.items()
              for key, value in files(text, name=name).items()}
    cast = "".join(place(2 + n, f'asset("{name}.png")', 200) for n, name in enumerate(bad))
    run = Run(write_game(tmp_path, step(SHOW + cast), assets={**assets, **files(CELL_EXAMPLE)}),
              "wait 80; capture a; assert-no-crash")
    assert shows(run["a"], patched(25, 15, 50, 50, 70)) and shows(run["a"], BASE, 200)
    assert all(run.stderr.count(f"assets/{name}.asd:") == 1 for name in bad)


NO_HOME = TALK.replace("@home\n", "\n")
UNDECLARED = TALK.replace("@loop\n", "\n")
START, STOP, WAIT = (f"{LAYER}.{call};"
                     for call in ('anim_start(1, "talk")', "anim_stop(1)", "anim_wait(1)"))


@pytest.mark.parametrize("script, renders, expected", [
    (TALK, [START, STOP + WAIT], []),
    (UNDECLARED, [START, STOP, WAIT], []),
    ("@s\n*talk\n@wait time=5\n@s", [START + WAIT, STOP], []),
    (NO_HOME, [START], []),
    (NO_HOME, [START, STOP], [("E8106", "assets/a.asd", 11)]),
    (NO_HOME.replace("@loop", ""), [START, STOP], [("E8106", "assets/a.asd", 11)]),
    (TALK.replace("*again\n@home", "@home\n*again"), [START + STOP],
     [("E8106", "assets/a.asd", 11)]),
    (CELL_EXAMPLE, [f"{LAYER}.anim_stop(0);"], [("E8106", "assets/a.asd", 16)]),
    (UNDECLARED, [START + WAIT], [("E8107", "assets/a.asd", 11)]),
    (UNDECLARED, [START, WAIT], [("E8107", "assets/a.asd", 11)]),
    (NO_HOME, [place(1, 'lip_sync(asset("a.png"), "", 1, "talk")')],
     [("E8106", "assets/a.asd", 11)]),
    (TALK, [place(1, 'lip_sync(asset("a.png"), "", 1, "tolk")')], [("E8103", "main.kix", 2)]),
    (TALK, [START.replace("talk", "tolk")], [("E8103", "main.kix", 3)]),
    (TALK, [place(1, 'asset("a_a.png")') + START], [("E8110", "main.kix", 3)]),
    ("@clip left=60", [f"{LAYER}.set_clip(0, 0, 40, 40);"], []),
    ("@clip left=61", [f"{LAYER}.set_clip(0, 0, 40, 40);"], [("W8101", "assets/a.asd", 1)]),
    ("@s\n@loadcell storage=b\n@jump target=*b\n@b", [],
     [("E8104", "assets/a.asd", 2), ("E8103", "assets/a.asd", 3), ("E8102", "assets/a.asd", 4)]),
], ids=lambda value: str(value)[-30:])
def test_check(tmp_path, script, renders, expected):
    source = write_game(tmp_path, "\n".join(map(step, [SHOW, *renders])), USES, files(script))
    assert [(d["code"], d["file"], d["line"]) for d in diagnostics(source)] == expected


def test_a_missing_default_cell(tmp_path):
    source = write_game(tmp_path, step(SHOW),
                        assets={"a.png": encoded(BASE), "A.ASD": "\n@loadcell"})
    assert [(d["code"], d["file"], d["line"]) for d in diagnostics(source)] == \
        [("E8104", "assets/A.ASD", 2)]


@pytest.mark.parametrize("checker", ["enumerating", "symbolic"])
@pytest.mark.parametrize("script, mending, codes", [
    (TALK, "", ["W5004"]), (TALK, STOP, []), (TALK, SHOW, []), (UNDECLARED, "", [])],
    ids=["left moving", "stopped", "changed", "not a loop"])
def test_a_mouth_left_moving_on_one_branch(tmp_path, checker, script, mending, codes):
    source = write_game(tmp_path, f"""{step(SHOW)}
        if rng_choose::<Int<0, 1>>() == 1 {{ s!(render = talk); }}
        s!(render = mend, t!["Merged"]);""", render("talk", START) + render("mend", mending),
                        files(script))
    found = diagnostics(source, "--checker", checker)
    assert [d["code"] for d in found] == codes
    assert not found or "a.png with segment 1 looping at *talk" in str(found)


def screenplay(folder, script, rows):
    assets = {**files(TALK, name="ann/calm"), "ann/still.png": encoded(BASE),
              **files(CLIP_EXAMPLE.replace("left=300", "left=0"), CELLS, name="flame")}
    return write_files(folder, {
        "main.play": script, "names.csv": f"kind,name,value\nposition,corner,50 100\n{rows}",
        **{f"assets/{name}": contents for name, contents in assets.items()}}) / "main.play"


def test_a_screenplay_ties_lips_and_clips_by_its_names_sheet(tmp_path):
    words = "word " * 20
    source = screenplay(
        tmp_path, f"@show ann calm corner 0s\nANN: {words}\nBo: {words}\nAnn (still): {words}\n"
        "@hide ann 0s\n@show flame corner 0s\nFire.\n", "口パク,Ann,talk\nclip,flame,５０×７０\n")
    assert not diagnostics(source)
    run = Run(source, f"wait 30; capture ann; wait 9000; {NEXT}; wait 30; capture bo; wait 9000;"
              f" {NEXT}; wait 9000; {NEXT}; wait 90; capture fire")
    assert shows(run["ann"], TALKING) and shows(run["bo"], QUIET)
    assert shows(run["fire"][30:], window(CELLS, 50, 50), 25)


def test_an_alias_has_its_character_s_pictures_and_lips(tmp_path):
    source = screenplay(tmp_path, f"Girl (calm corner): {'word ' * 20}\n@hide Ann\nGone.\n",
                        "lips,Ann,talk\nalias,Girl,Ann\n")
    assert not diagnostics(source)
    assert json_lines(butai("play", source, "--json"))[0]["who"] == "Girl"
    run = Run(source, f"wait 350; capture girl; wait 9000; {NEXT}; wait 500; capture gone")
    assert shows(run["girl"], TALKING) and not run["gone"][:100, :100].any()


@pytest.mark.parametrize("row, advice", [
    ("lips,Anne,talk", "nobody named"), ("lips,Ann,talk", ".asd file"), ("clip,flam,5x5", ".asd")])
def test_a_row_that_animates_nothing_is_reported(tmp_path, row, advice):
    [found] = diagnostics(screenplay(tmp_path, "Ann (still): Hello.\n", row))
    assert (found["code"], found["file"], found["line"]) == ("W8509", "names.csv", 3)
    assert advice in str(found)


def test_a_screenplay_starts_and_stops_segments(tmp_path):
    script = "@show ann calm corner 0s\n@anim ann talk\nOne.\n* A\n  %s\n  Two.\n* B\n  Hm.\nEnd.\n"
    source = screenplay(tmp_path, script % "■アニメ　停止　ann\n  @anim wait ann", "lips,ann,talk\n")
    [warning] = diagnostics(source)
    assert warning["code"] == "W5004" and "calm, moving" in warning["label"]
    assert "`@anim stop ann`" in str(warning)
    run = Run(source, f"wait 1510; capture on; {NEXT}; wait 500; key Digit1; wait 999; capture off")
    assert shows(run["on"], TALKING) and shows(run["off"], QUIET)
    for rows, code in [("lips,ann,tlak\n", "E8103"), ("clip,flame,wide\n", "E8508")]:
        assert [d["code"] for d in diagnostics(screenplay(tmp_path, script % "Hm.", rows))
                if d["code"] != "W5004"][0] == code


def test_an_animated_image_survives_a_patch(tmp_path):
    def version(choice):
        shown = step(place(1, 'lip_sync(asset("a.png"), "", 2, "talk")'), ', t!["First"]')
        steps = f'{choice} {shown} s!(render = talks, t!["Here"]); s!(t!["Later"]);'
        return write_game(tmp_path, steps, USES + GO + render("talks", START), files(TALK))
    save = tmp_path / "save"
    before = json_lines(butai("play", version(""), "--json", "--steps", 3, "--save", save))[-1]
    patched_game = version('choice!{ id = "new", t!["New"] => Go::Red };')
    after = json_lines(butai("play", patched_game, "--json", "--load", save))[0]
    assert (after["text"], after["screen"]) == ("Later", before["screen"])
