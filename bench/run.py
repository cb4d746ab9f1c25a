"""Measures build/butai beside its peers, in one run. docs/performance.md gives the method."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from script import Verdict, read_expected
from shapes import SHAPES, write_game

HERE = Path(__file__).resolve().parent
BUTAI = HERE.parent / "build/butai"
WORKLOADS = ["fibonacci", "takeuchi", "array_sum", "sieve", "matrix_product", "sort_by_reference"]
# The shapes that make-story writes, and how many times as fast as Ren'Py each should be checked.
CHECK_SPEEDUPS = {"flags": 20, "affection": 10, "hub": 10}
CHECK_MIB = 200
CHECK_GROWTH = 15  # In time and in memory, for ten times the lines.
SHAPE_SECONDS = 5
PEER_RUNS = 3  # At most, since each takes seconds.

Command = list[str | Path]


def run(command: Command, check: bool = True) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    done = subprocess.run(command, check=check, text=True, capture_output=True,
                          stdin=subprocess.DEVNULL)
    return time.perf_counter() - start, done


def median_seconds(command: Command, runs: int) -> float:
    return statistics.median(run(command)[0] for _ in range(runs))


def print_row(name: str, ours: str, beside: str, ratio: str, target: str, met: bool) -> None:
    verdict = "met" if met else "MISSED"
    print(f"{name:<28}{ours:>20}{beside:>26}{ratio:>9}   {target} {verdict}", flush=True)


def report(name: str, ours: str, peer: str, ratio: float, target: float) -> None:
    print_row(name, ours, peer, f"{ratio:.1f}x", f"{target:g}x", ratio >= target)


def time_peer(tools: Path, what: str, lines: int, runs: int) -> dict[str, float]:
    listing = run([tools / "time-peers", what, "--lines", str(lines),
                   "--runs", str(min(runs, PEER_RUNS))])[1].stdout
    return {name: float(value) for name, value in map(str.split, listing.splitlines())}


def bench_vm(runs: int) -> None:
    for name in WORKLOADS:
        butai: Command = [BUTAI, "call", HERE / "vm.kis", name]
        lua: Command = ["lua5.4", HERE / "vm.lua", name]
        if run(butai)[1].stdout != run(lua)[1].stdout:
            raise SystemExit(f"{name}: Butai and Lua disagree")
        # In turns, so that a busy moment on the machine falls on both.
        pairs = [(run(butai)[0], run(lua)[0]) for _ in range(runs)]
        ours, theirs = (statistics.median(times) for times in zip(*pairs))
        report(f"vm: {name}", f"{ours:.3f} s", f"Lua 5.4 {theirs:.3f} s", theirs / ours, 1)


def steps_per_second(game: Path, seed: int) -> float:
    command: Command = [BUTAI, "play", game, "--choose", "random", "--last", "--timings"]
    words = run([*command, "--seed", str(seed)])[1].stderr.split()
    return int(words[0]) / float(words[3])


def bench_story(tools: Path, lines: int, runs: int) -> None:
    ink = time_peer(tools, "ink", lines, runs)
    compile_s, lines_per_s = ink["ink.compile_s"], ink["ink.lines_per_s"]
    # The peer plays the flags shape; the others show that nothing is tuned to that one.
    for shape in CHECK_SPEEDUPS:
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder)
            run([tools / "make-story", game, "--shape", shape, "--lines", str(lines)])
            seconds = median_seconds([BUTAI, "play", game, "--steps", "1"], runs)
            speed = statistics.median(steps_per_second(game, seed) for seed in range(runs))
        report(f"compile: {shape}", f"{seconds:.3f} s", f"inkjs {compile_s:.3f} s",
               compile_s / seconds, 20)
        report(f"step: {shape}", f"{speed:,.0f} steps/s", f"inkjs {lines_per_s:,.0f} lines/s",
               speed / lines_per_s, 20)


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


def bench_check(tools: Path, lines: int, seed: int, runs: int) -> None:
    renpy = time_peer(tools, "renpy-check", lines, runs)["renpy.compile_and_lint_s"]
    for shape, speedup in CHECK_SPEEDUPS.items():
        for faults in (False, True):
            check, expected = check_story(tools, shape, lines, seed, faults, runs)
            report(f"check: {shape}{', faults' * faults}", f"{check.seconds:.3f} s",
                   f"Ren'Py {renpy:.2f} s", renpy / check.seconds, speedup)
            print_row("  memory", f"{check.mib:.0f} MiB", "", "", f"under {CHECK_MIB} MiB",
                      check.mib < CHECK_MIB)
            report_verdicts("  verdicts", check, expected)
            large, expected = check_story(tools, shape, 10 * lines, seed, faults, runs=1)
            for name, figure, growth in [
                    (f"  {10 * lines:,} lines", f"{large.seconds:.3f} s",
                     large.seconds / check.seconds),
                    ("    memory", f"{large.mib:.0f} MiB", large.mib / check.mib)]:
                print_row(name, figure, "", f"{growth:.1f}x", f"at most {CHECK_GROWTH}x",
                          growth <= CHECK_GROWTH and large.verdicts is not None)
            report_verdicts("    verdicts", large, expected)


def bench_shapes(lines: int, seed: int) -> None:
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder)
            write_game(game, shape, lines, seed, faults=True)
            check = check_once(game, patience=2 * SHAPE_SECONDS)
            print_row(f"check: {shape}, faults", f"{check.seconds:.3f} s, {check.mib:.0f} MiB", "",
                      "", f"under {SHAPE_SECONDS} s", check.seconds < SHAPE_SECONDS)
            report_verdicts("  verdicts", check, read_expected(game))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=["vm", "story", "check", "shapes"],
                        help="check includes shapes, which needs no peer")
    parser.add_argument("--lines", type=int, default=50_000, help="the size of the story")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000),
                        help="of the games that are checked; by default a fresh one")
    parser.add_argument("--tools", type=Path, default=HERE.parent.parent / "shared/tools",
                        help="the folder that holds make-story and time-peers")
    options = parser.parse_args()
    print(f"{f'--seed {options.seed}':<28}{'Butai':>20}{'peer':>26}{'ratio':>9}   target")
    if options.only in (None, "vm"):
        bench_vm(options.runs)
    if (options.tools / "time-peers").exists():
        if options.only in (None, "story"):
            bench_story(options.tools, options.lines, options.runs)
        if options.only in (None, "check"):
            bench_check(options.tools, options.lines, options.seed, options.runs)
    elif options.only not in ("vm", "shapes"):
        print(f"Skipped the peers of the story: there is no time-peers in {options.tools}.")
    if options.only in (None, "check", "shapes"):
        bench_shapes(options.lines, options.seed)


if __name__ == "__main__":
    main()
