"""Replays what the fuzzers have found, and keeps their targets working. See docs/fuzzing.md."""

import os
import subprocess

import pytest
from fuzz import corpus
from harness import BUTAI, SANITIZERS

PROGRAM = BUTAI.parent / "butai-fuzz"
pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason="this build has no tests")


@pytest.mark.parametrize("target", corpus.targets(PROGRAM) if PROGRAM.exists() else [])
def test_findings_and_a_seed(target, tmp_path):
    env = {**os.environ, **SANITIZERS}
    corpus.write_seeds(PROGRAM, target, tmp_path / "seeds", tmp_path, env)
    seed = min((tmp_path / "seeds").iterdir())
    done = subprocess.run(
        [*corpus.command(PROGRAM, target, tmp_path), seed, *corpus.FINDINGS.glob(f"{target}/*")],
        env=env, timeout=120, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-6000:]


def test_every_finding_has_its_target():
    assert {folder.name for folder in corpus.FINDINGS.glob("*")} <= set(corpus.targets(PROGRAM))


def test_random_play_neither_crashes_nor_leaks(tmp_path):
    done = subprocess.run([BUTAI.parent / "butai-soak", corpus.HERE / "game", tmp_path, "1"],
                          env={**os.environ, **SANITIZERS}, timeout=300, capture_output=True,
                          text=True)
    assert done.returncode == 0, done.stderr[-6000:]
    header, *_, last = (row.split() for row in done.stdout.splitlines())
    totals = dict(zip(header, map(int, last)))
    assert totals["seconds"] >= 60 and totals["steps"] and totals["menus"] and totals["saves"]
