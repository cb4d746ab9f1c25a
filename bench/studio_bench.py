"""Writing, refreshing and reading a translator's workbook for a long Japanese screenplay."""

import csv
import random
import tempfile
from pathlib import Path

from measure import BUTAI, Command, Options, median_seconds, print_row, run
from screenplay_bench import write_game
from script import WORDS

SECONDS_ALLOWED = 2


def fill_in(sheet: Path, seed: int) -> None:
    dice = random.Random(seed)
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows:
        row[header.index("translation")] = " ".join(dice.choices(WORDS, k=9)).capitalize() + "."
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def show(name: str, seconds: float, without: float) -> None:
    """The whole command is held to the target, compiling and measuring included."""
    print_row(name, f"{seconds:.3f} s", f"no sheet {without:.3f} s", "",
              f"under {SECONDS_ALLOWED} s", seconds < SECONDS_ALLOWED)


def bench(options: Options) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # A sixth of the screenplay is commands, which get no row.
        game = write_game(Path(scratch), options.lines * 6 // 5, options.seed, japanese=True)
        translate: Command = [BUTAI, "translate", game, "--lang", "en"]
        play: Command = [BUTAI, "play", game, "--steps", "1"]
        without = median_seconds(play, options.runs)
        show("Write a new workbook", run(translate)[0], without)
        run([*translate, "--format", "csv"])
        fill_in(game.parent / "lang/en.csv", options.seed)
        run([*translate, "--format", "xlsx"])
        show("Read it, and play a line", median_seconds([*play, "--lang", "en"], options.runs),
             without)
        show("Read, measure and rewrite", median_seconds(translate, options.runs), without)
