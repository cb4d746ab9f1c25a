"""The example game."""

import re

import pytest

from harness import ROOT, butai, json_lines

EXAMPLE = ROOT / "examples/lighthouse"


def play(choices):
    return json_lines(butai("play", EXAMPLE, "--json", "--choose", choices))


def test_it_checks_cleanly():
    done = butai("check", EXAMPLE, "--deny-warnings")
    assert (done.returncode, done.stdout) == (0, "no diagnostics\n"), done.stderr


@pytest.mark.parametrize("choices, ending, line", [
    ("1,1,1,1,2,1,2", "Homecoming", "a bundle of sailcloth"),  # The burner is found.
    ("1,1,2,1,1,1,1,2", "Homecoming", "stole from your Bureau"),  # Trust earns it; a second try.
    ("1,1,1,1,1,1,1,3", "LongWatch", "shrank to a blue bead"),  # The oil runs out.
    ("2,1,2,2,1,1", "LongWatch", "routine inspection after all"),  # Only the generator is left.
])
def test_each_way_to_an_ending(choices, ending, line):
    *steps, last = play(choices)
    assert ending in last["end"]
    assert any(line in (step["text"] or "") for step in steps)


def test_every_asset_is_used():
    script = "".join(path.read_text() for path in EXAMPLE.glob("src/**/*.ki[sx]"))
    files = {str(path.relative_to(EXAMPLE / "assets")) for path in EXAMPLE.glob("assets/*/*")}
    named = set(re.findall(r'asset\("(.*?)"\)', script))
    animations = {name.replace(".webp", suffix) for name in named if name.startswith("cast/")
                  for suffix in (".asd", "_a.webp")}
    assert files == named | animations
