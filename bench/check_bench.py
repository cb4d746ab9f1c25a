"""A cold `butai check` beside Ren'Py's compile-and-lint."""

import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import BUTAI, Command, Options, print_row, report, run, time_peer
from script import Verdict, read_expected

# The shapes that make-story writes, and how many times as fast as Ren'Py each should be checked.
CHECK_SPEEDUPS = {"flags": 20, "affection": 10, "hub": 10}
CHECK_MIB = 200
CHECK_GROWTH = 15  # In time and in memory, for ten times the lines.


@dataclass
class Check:
    """A cold `butai check`. `verdicts` is None if it was stopped for taking too long."""

    seconds: float
    mib: float
    verdicts: list[Verdict] | None


def check_once(game: Path, patience: int = 60) -> Check:
    # GNU time, because a child of Python starts with Python's own peak memory.
    command: Command = ["time", "--format", "%M", "timeout", str(patience),
                        BUTAI, "check", game, "--json"]
    seconds, done = run(command, check=False)
    if done.returncode not in (0, 1, 124):
        raise SystemExit(f"butai check failed:\n{done.stderr}")
    mib = int(done.stderr.split()[-1]) / 1024
    if done.returncode == 124:
        return Check(seconds, mib, None)
    found = map(json.loads, done.stdout.splitlines())
    return Check(seconds, mib, sorted((it["code"], it["file"], it["line"]) for it in found))


def check_game(game: Path, runs: int) -> Check:
    checks = [check_once(game) for _ in range(runs)]
    return Check(statistics.median(check.seconds for check in checks),
                 max(check.mib for check in checks), checks[0].verdicts)


def report_verdicts(name: str, check: Check, expected: list[Verdict]) -> None:
    if check.verdicts is None:
        print_row(name, "stopped", "", "", "exact", False)
        return
    decided = {verdict for verdict in check.verdicts if verdict[0] != "W5006"}
    undecided = sum(verdict[0] == "W5006" for verdict in check.verdicts)
    print_row(name, f"{len(decided & set(expected))} of {len(expected)} faults",
              f"{len(decided - set(expected))} false, {undecided} undecided", "", "exact",
              check.verdicts == expected)


def check_story(tools: Path, shape: str, lines: int, seed: int, faults: bool,
                runs: int) -> tuple[Check, list[Verdict]]:
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder)
        run([tools / "make-story", game, "--shape", shape, "--lines", str(lines),
             "--seed", str(seed), *(["--faults"] if faults else [])])
        return check_game(game, runs), read_expected(game) if faults else []


def bench(options: Options) -> None:
    if not options.has_tools("the check beside Ren'Py"):
        return
    tools, lines, seed, runs = options.tools, options.lines, options.seed, options.runs
    renpy = time_peer(tools, "renpy-check", lines, runs)["renpy.compile_and_lint_s"]
    for shape, speedup in CHECK_SPEEDUPS.items():
        for faults in (False, True):
            check, expected = check_story(tools, shape, lines, seed, faults, runs)
            report(f"check: {shape}{', faults' * faults}", f"{check.seconds:.3f} s",
                   f"Ren'Py {renpy:.2f} s", renpy / check.seconds, speedup)
            print_row("  memory", f"{check.mib:.0f} MiB", "", "", f"under {CHECK_MIB} MiB",
                      check.mib < CHECK_MIB)
            report_verdicts("  verdicts", check, expected)
            large, expected = check_story(tools, shape, 10 * lines, seed, faults, min(runs, 3))
            for name, figure, growth in [
                    (f"  {10 * lines:,} lines", f"{large.seconds:.3f} s",
                     large.seconds / check.seconds),
                    ("    memory", f"{large.mib:.0f} MiB", large.mib / check.mib)]:
                print_row(name, figure, "", f"{growth:.1f}x", f"at most {CHECK_GROWTH}x",
                          growth <= CHECK_GROWTH and large.verdicts is not None)
            report_verdicts("    verdicts", large, expected)
