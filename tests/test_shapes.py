"""The checker finds exactly the faults that bench/shapes.py plants, and their routes replay."""

import os
import select
import signal
import subprocess
import sys
import time

import pytest

from harness import BUTAI, ROOT, butai, diagnostics, json_lines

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


@pytest.mark.parametrize("lines, seed", [(5000, 97), (12_000, 286)])
def test_a_route_that_needs_side_counters_kept_up_is_found(tmp_path, lines, seed):
    """A player who minds only the counters that the goal asks for falls short in the first, and in
    the second so does one who begins each attempt afresh."""
    write_game(tmp_path, "gated", lines, seed, faults=True)
    assert verdicts(diagnostics(tmp_path)) == read_expected(tmp_path)


def test_a_long_check_shows_its_progress_on_a_terminal(tmp_path):
    """The process is held still again and again, so it seems long however fast the machine is."""
    write_game(tmp_path, "faces", 30_000, 1, faults=True)
    ours, theirs = os.openpty()
    with subprocess.Popen([BUTAI, "check", tmp_path, "--json"], stdout=subprocess.DEVNULL,
                          stderr=theirs) as check:
        while check.poll() is None and not select.select([ours], [], [], 0.3)[0]:
            check.send_signal(signal.SIGSTOP)
            time.sleep(0.7)
            check.send_signal(signal.SIGCONT)
        check.kill()
    os.close(theirs)
    assert os.read(ours, 100).decode().split("\x1b[K")[1].endswith("%")
    os.close(ours)
