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
