"""The example game."""

import shutil

import numpy as np
import pytest

from building import build, light_butai  # noqa: F401
from harness import ROOT, butai, json_lines
from playing import Run

EXAMPLE = ROOT / "examples/lighthouse"
SIGNAL = "key Space; wait 300; key Space; wait 300; down Space; wait 700; up Space; wait 1500"


@pytest.fixture(scope="module")
def shipped(light_butai, tmp_path_factory):  # noqa: F811
    folder = tmp_path_factory.mktemp("example")
    source = shutil.copytree(EXAMPLE, folder / "source", ignore=shutil.ignore_patterns("sources"))
    build(light_butai, source, folder / "built")
    assert (source / "butai.ids").read_text() == (EXAMPLE / "butai.ids").read_text()
    return folder / "built"


def play(game, *options):
    done = butai("play", game, "--json", *options)
    assert done.returncode == 0, done.stderr
    return [step for step in json_lines(done) if "balloon" not in step]


def place(step):
    return step.get("file"), step.get("line")


def line_of(file, words):
    text = (EXAMPLE / file).read_text()
    return f"{file}:{text.count(chr(10), 0, text.index(words)) + 1}"


def test_it_checks_cleanly():
    done = butai("check", EXAMPLE, "--deny-warnings")
    assert (done.returncode, done.stdout) == (0, "no diagnostics\n"), done.stderr


def test_every_step_is_played_and_played_again_from_a_save(shipped, tmp_path):
    cover = butai("route", EXAMPLE, "--cover")
    assert (cover.returncode, cover.stderr) == (0, "")
    loaded, endings = set(), set()
    for route in cover.stdout.split():
        steps = play(shipped, "--route", route)
        endings.add(steps[-1]["end"])
        for at, step in enumerate(steps[:-1]):
            if place(step) in loaded:
                continue
            play(shipped, "--route", route, "--steps", at + 1, "--save", tmp_path / "save")
            # With nobody to ask, it stops at the next choice.
            stretch = play(shipped, "--load", tmp_path / "save")
            assert stretch and stretch == steps[at:at + len(stretch)]
            loaded.update(map(place, stretch))
    assert endings == {"Ending::Homecoming", "Ending::Harbour_Lights", "Ending::The_Long_Watch"}


def after_playing(shipped, tmp_path, file, words, script):
    """The line that the player has got to."""
    (tmp_path / "game").symlink_to(EXAMPLE)
    run = Run(tmp_path / "game", f"{script}; key F5", "--at", line_of(file, words), story=False)
    return play(shipped, "--load", run.out / "data/quick.save", "--steps", 1)[0]["text"]


def test_a_walk_to_the_shop_outlasts_a_load(shipped, tmp_path):
    script = ("wait 1500; down Down; wait 1900; up Down; key F5; down Right; wait 900; up Right; "
              "key F9; wait 300; click 540 420; wait 300; down Left; wait 2500; up Left; "
              "down Up; wait 200; up Up; key Enter; wait 500")
    assert "I'm Toki" in after_playing(shipped, tmp_path, "src/village.kix", "explore! {", script)


def test_the_old_signal_brings_her_in(shipped, tmp_path):
    script = "wait 2200; " + "".join(f"move {x} 400; {SIGNAL}; " for x in (360, 420, 520))
    assert "bell stopped" in after_playing(shipped, tmp_path, "src/shutter.kix", 'minigame("',
                                           script + "wait 1000")


def test_the_language_can_be_changed_without_scrolling(shipped):
    run = Run(shipped, "wait 500; key Up; key Up; key Up; key Enter; wait 500; capture english; "
              "click 300 590; wait 500; capture japanese", story=False)
    heading, own_setting = np.s_[30:80, 70:300], np.s_[480:510, 670:900]
    for part in heading, own_setting:
        assert abs(run["english"][part] - run["japanese"][part]).max() > 100


def test_every_asset_is_used(shipped):
    pack = (shipped / "game.pack").read_bytes()
    files = [path for path in EXAMPLE.glob("assets/**/*.*") if path.suffix not in (".csv", ".asd")]
    assert len(files) > 100
    assert [path.name for path in files if path.read_bytes()[-64:] not in pack] == []
