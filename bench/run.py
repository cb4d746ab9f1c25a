"""Measures build/butai beside its peers, in one run. docs/performance.md gives the method."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUTAI = HERE.parent / "build/butai"
WORKLOADS = ["fibonacci", "takeuchi", "array_sum", "sieve", "matrix_product", "sort_by_reference"]

Command = list[str | Path]


def run(command: Command) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    done = subprocess.run(command, check=True, text=True, capture_output=True,
                          stdin=subprocess.DEVNULL)
    return time.perf_counter() - start, done


def median_seconds(command: Command, runs: int) -> float:
    return statistics.median(run(command)[0] for _ in range(runs))


def report(name: str, ours: str, peer: str, ratio: float, target: float) -> None:
    verdict = "met" if ratio >= target else "MISSED"
    print(f"{name:<28}{ours:>20}{peer:>26}{ratio:>8.1f}x   {target:g}x {verdict}", flush=True)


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
    listing = run([tools / "time-peers", "ink", "--lines", str(lines)])[1].stdout
    ink = {name: float(value) for name, value in map(str.split, listing.splitlines())}
    compile_s, lines_per_s = ink["ink.compile_s"], ink["ink.lines_per_s"]
    # The peer plays the flags shape; the others show that nothing is tuned to that one.
    for shape in ["flags", "affection", "hub"]:
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder)
            run([tools / "make-story", game, "--shape", shape, "--lines", str(lines)])
            seconds = median_seconds([BUTAI, "play", game, "--steps", "1"], runs)
            speed = statistics.median(steps_per_second(game, seed) for seed in range(runs))
        report(f"compile: {shape}", f"{seconds:.3f} s", f"inkjs {compile_s:.3f} s",
               compile_s / seconds, 20)
        report(f"step: {shape}", f"{speed:,.0f} steps/s", f"inkjs {lines_per_s:,.0f} lines/s",
               speed / lines_per_s, 20)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=["vm", "story"])
    parser.add_argument("--lines", type=int, default=50_000, help="the size of the story")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--tools", type=Path, default=HERE.parent.parent / "shared/tools",
                        help="the folder that holds make-story and time-peers")
    options = parser.parse_args()
    print(f"{'':<28}{'Butai':>20}{'peer':>26}{'ratio':>9}   target")
    if options.only != "story":
        bench_vm(options.runs)
    if options.only == "vm":
        return
    if (options.tools / "time-peers").exists():
        bench_story(options.tools, options.lines, options.runs)
    else:
        print(f"Skipped the story benchmarks: there is no time-peers in {options.tools}.")


if __name__ == "__main__":
    main()
