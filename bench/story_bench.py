"""Compiling and stepping beside inkjs."""

import statistics
import tempfile
from pathlib import Path

from check_bench import CHECK_SPEEDUPS
from measure import BUTAI, Command, Options, median_seconds, report, run, time_peer


def steps_per_second(game: Path, seed: int) -> float:
    command: Command = [BUTAI, "play", game, "--choose", "random", "--last", "--timings"]
    words = run([*command, "--seed", str(seed)])[1].stderr.split()
    return int(words[0]) / float(words[3])


def bench(options: Options) -> None:
    options.need_tools()
    tools, lines, runs = options.tools, options.lines, options.runs
    ink = time_peer(tools, "ink", lines, runs)
    compile_s, lines_per_s = ink["ink.compile_s"], ink["ink.lines_per_s"]
    # The peer plays the flags shape; the others show that nothing is tuned to that one.
    for shape in CHECK_SPEEDUPS:
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder)
            run([tools / "make-story", game, "--shape", shape, "--lines", str(lines)])
            seconds = median_seconds([BUTAI, "play", game, "--steps", "1"], runs)
            speed = statistics.median(steps_per_second(game, seed) for seed in range(runs))
        report(f"Compiling {shape}", f"{seconds:.3f} s", f"inkjs {compile_s:.3f} s",
               compile_s / seconds, 20)
        report(f"Stepping through {shape}", f"{speed:,.0f} steps/s",
               f"inkjs {lines_per_s:,.0f} lines/s", speed / lines_per_s, 20)
