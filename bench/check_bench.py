"""A cold `butai check` beside Ren'Py's compile-and-lint."""

import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import (BUTAI, Options, Table, duration, growth, judged, measure_process, run,
                     time_peer)
from script import Verdict, read_expected

# The shapes that make-story writes, and how many times as fast as Ren'Py each should be checked.
CHECK_SPEEDUPS = {"flags": 20, "affection": 10, "hub": 10}
CHECK_MIB = 200


@dataclass
class Check:
    """A cold `butai check`. `verdicts` is None if it was stopped for taking too long."""

    seconds: float
    mib: float
    verdicts: list[Verdict] | None


def check_once(game: Path, patience: int = 60) -> Check:
    cost = measure_process(["timeout", str(patience), BUTAI, "check", game, "--json"], check=False)
    if cost.done.returncode == 124:
        return Check(cost.seconds, cost.mib, None)
    if cost.done.returncode not in (0, 1):
        raise RuntimeError(f"butai check failed:\n{cost.done.stderr}")
    found = map(json.loads, cost.done.stdout.splitlines())
    return Check(cost.seconds, cost.mib,
                 sorted((it["code"], it["file"], it["line"]) for it in found))


def check_game(game: Path, runs: int) -> Check:
    checks = [check_once(game) for _ in range(runs)]
    return Check(statistics.median(check.seconds for check in checks),
                 max(check.mib for check in checks), checks[0].verdicts)


def describe_verdicts(check: Check, expected: list[Verdict]) -> str:
    if check.verdicts is None:
        return judged("Stopped", False)
    decided = {verdict for verdict in check.verdicts if verdict[0] != "W5006"}
    others = {"false": len(decided - set(expected)),
              "undecided": sum(verdict[0] == "W5006" for verdict in check.verdicts)}
    return judged(", ".join([f"{len(decided & set(expected))} of {len(expected)}",
                             *(f"{count} {what}" for what, count in others.items() if count)]),
                  check.verdicts == expected)


def check_story(tools: Path, shape: str, lines: int, seed: int, faults: bool,
                runs: int) -> tuple[Check, list[Verdict]]:
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder)
        run([tools / "make-story", game, "--shape", shape, "--lines", str(lines),
             "--seed", str(seed), *(["--faults"] if faults else [])])
        return check_game(game, runs), read_expected(game) if faults else []


def bench(options: Options) -> None:
    options.need_tools()
    tools, lines, seed, runs = options.tools, options.lines, options.seed, options.runs
    renpy = time_peer(tools, "renpy-check", lines, runs)["renpy.compile_and_lint_s"]
    print(f"\nRen'Py compiles and lints the flags game in {duration(renpy)}.")
    table = Table("Game", "Time", "Beside Ren'Py", "Memory", "Faults found",
                  f"{10 * lines:,} lines", "Growth", "Of memory", "Faults found there")
    for shape, speedup in CHECK_SPEEDUPS.items():
        for faults in (False, True):
            check, expected = check_story(tools, shape, lines, seed, faults, runs)
            large, expected_there = check_story(tools, shape, 10 * lines, seed, faults,
                                                min(runs, 3))
            ratio = renpy / check.seconds
            table.add(shape + ", with faults" * faults, duration(check.seconds),
                      judged(f"{ratio:.0f}× (target {speedup}×)", ratio >= speedup),
                      judged(f"{check.mib:.0f} MiB", check.mib < CHECK_MIB),
                      describe_verdicts(check, expected), duration(large.seconds),
                      growth(check.seconds, large.seconds), growth(check.mib, large.mib),
                      describe_verdicts(large, expected_there))
