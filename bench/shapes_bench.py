"""`butai check` on the harder stories of shapes.py."""

import tempfile
from pathlib import Path

from check_bench import check_once, report_verdicts
from measure import Options, print_row
from script import read_expected
from shapes import SHAPES, write_game

SHAPE_SECONDS = 5


def bench(options: Options) -> None:
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            game = Path(folder)
            write_game(game, shape, options.lines, options.seed, faults=True)
            check = check_once(game, patience=2 * SHAPE_SECONDS)
            print_row(f"check: {shape}, faults", f"{check.seconds:.3f} s, {check.mib:.0f} MiB", "",
                      "", f"under {SHAPE_SECONDS} s", check.seconds < SHAPE_SECONDS)
            report_verdicts("  verdicts", check, read_expected(game))
