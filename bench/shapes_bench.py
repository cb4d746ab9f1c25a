"""`butai check` on the harder stories of shapes.py."""

import tempfile
from pathlib import Path

from check_bench import check_once, describe_verdicts
from measure import Options, Table, duration, judged
from script import read_expected
from shapes import SHAPES, write_game

SHAPE_SECONDS = 5


def bench(options: Options) -> None:
    table = Table("Shape", f"Time (target {SHAPE_SECONDS} s)", "Memory", "Faults found")
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder)
            write_game(game, shape, options.lines, options.seed, faults=True)
            check = check_once(game, patience=2 * SHAPE_SECONDS)
            table.add(f"`{shape}`", judged(duration(check.seconds), check.seconds < SHAPE_SECONDS),
                      f"{check.mib:.0f} MiB", describe_verdicts(check, read_expected(game)))
