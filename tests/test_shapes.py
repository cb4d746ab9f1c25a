"""The checker finds exactly the faults that bench/shapes.py plants, and their routes replay."""

import sys

import pytest

from harness import ROOT, butai, diagnostics, json_lines

sys.path.append(str(ROOT / "bench"))
from script import DEAD, LEFTOVER, STUCK, read_expected  # noqa: E402
from shapes import SHAPES, write_game  # noqa: E402

# Few enough states to visit one by one.
TINY = 150
# Far too many, but quick under the sanitizers.
MODEST = 1200


def verdicts(found):
    return sorted((fault["code"], fault["file"], fault["line"]) for fault in found)


def assert_routes_show(game, fault):
    plays = [butai("play", game, "--route", route, "--json", "--last")
             for route in fault.get("routes", [])]
    assert len(plays) == {STUCK: 1, LEFTOVER: 2, DEAD: 0}[fault["code"]]
    if fault["code"] == STUCK:
        assert f"{fault['file']}:{fault['line']}:" in plays[0].stderr
        assert STUCK in plays[0].stderr
    elif fault["code"] == LEFTOVER:
        one, other = (json_lines(play)[-1] for play in plays)
        for step in one, other:
            assert (step["file"], step["line"]) == (fault["file"], fault["line"])
        assert one["screen"] != other["screen"]


@pytest.mark.parametrize("faults", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_enumeration_confirms_what_the_generator_expects(tmp_path, shape, faults):
    write_game(tmp_path, shape, TINY, 1, faults)
    assert verdicts(diagnostics(tmp_path, "--checker", "enumerating")) == read_expected(tmp_path)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_clean_game_gets_no_report(tmp_path, shape):
    write_game(tmp_path, shape, MODEST, 2, faults=False)
    assert diagnostics(tmp_path) == []


@pytest.mark.parametrize("shape", SHAPES)
def test_every_planted_fault_is_found_with_its_routes(tmp_path, shape):
    write_game(tmp_path, shape, MODEST, 3, faults=True)
    found = diagnostics(tmp_path)
    assert found and verdicts(found) == read_expected(tmp_path)
    for fault in found:
        assert_routes_show(tmp_path, fault)
