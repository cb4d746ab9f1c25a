"""Faults that players have met in other engines, and that take several parts together to avoid."""

import numpy as np
import pytest

from harness import MANIFEST, write_files
from playing import Run, png
from sprites import TALK, files
from studio import translate

SIGNS = "%s{0}[note]\\"
BACKLOG = "wait 500; key L; wait 500; capture log"


def project(folder, script, more=None):
    manifest = MANIFEST.replace("main.kix", "main.play")
    return write_files(folder, {"kagari.toml": manifest, "main.play": script, **(more or {})})


def backlog(folder, script="", *options):
    return Run(folder / "main.play", f"wait 3000; {script}key Enter; {BACKLOG}", *options)["log"]


@pytest.mark.parametrize("way", ["line", "translation", "name"])
def test_format_signs_reach_the_backlog_as_they_are(tmp_path, way):
    """Each is compared with a line whose signs no screenplay or sheet has read."""
    escaped = "".join(f"\\u{{{ord(sign):x}}}" for sign in SIGNS)
    plain = write_files(tmp_path / "plain", {
        "kagari.toml": MANIFEST,
        "main.kix": f'#[entry] #[scene] pushdown fn Main() {{ s!(t!["a{escaped}z"]);'
                    's!(t!["."]); }'})
    expected = Run(plain / "main.kix", f"wait 3000; key Enter; {BACKLOG}")["log"]
    game = tmp_path / "game"
    if way == "line":
        shown = backlog(project(game, f"a{SIGNS}z\n.\n"))
    elif way == "translation":
        translate(project(game, "words\n.\n"), {"words": f"a{SIGNS}z".replace("{0}", "{{0}}")},
                  "en-GB")
        shown = backlog(game, "", "--lang", "en-GB")
    else:
        shown = backlog(project(game, "@name hero = X\na{hero}z<ask hero>\n.\n"),
                        f"key Backspace; type {SIGNS}; ")
    assert np.array_equal(shown[100:640], expected[100:640])
    other = backlog(project(tmp_path / "other", "a%s{0}[note]z\n.\n"))
    assert not np.array_equal(other[100:640], expected[100:640])


def test_held_skip_passes_waits_and_animations_and_ends_as_reading_does(tmp_path):
    script = """
        @bg red 25s
        @show ann calm
        One.<wait 20> Two.<*> Three.
        @wait 30
        @anim ann talk
        @add laps 2
        Ann: Four.
        @anim stop ann
        @anim wait ann
        @quake 9s
        Five.
        @show ann still right 20s
        @bg blue keep 10s
        ? {laps} laps
        * On
        """.replace("        ", "")
    assets = {**files(TALK.replace("time=90", "time=20000"), name="assets/ann/calm"),
              "assets/ann/still.png": png((9, 200, 9), (200, 400))}
    game = project(tmp_path, script, assets) / "main.play"
    end = f"wait 1000; capture screen; {BACKLOG}"
    run = Run(game, "wait 50000; key Enter; " * 4 + f"wait 50000; {end}")
    read = run["screen"], run["log"]
    run = Run(game, f"down Control; wait 500; up Control; wait 50000; {end}")
    assert np.array_equal(run["screen"], read[0]) and np.array_equal(run["log"], read[1])
    run = Run(game, "down Control; wait 500; up Control; key Enter; wait 500; capture soon")
    assert np.array_equal(run["soon"][:500], read[0][:500])
