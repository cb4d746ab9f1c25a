"""Measures build/butai beside its peers, in one run. docs/performance.md gives the method."""

import argparse
import importlib
import random
from pathlib import Path

from measure import HERE, Options

BENCHMARKS = sorted(path.stem.removesuffix("_bench") for path in HERE.glob("*_bench.py"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=BENCHMARKS, action="append", help="may be repeated")
    parser.add_argument("--lines", type=int, default=50_000, help="the size of the story")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000),
                        help="of the games that are checked; by default a fresh one")
    parser.add_argument("--tools", type=Path, default=HERE.parent.parent / "shared/tools",
                        help="the folder that holds make-story and time-peers")
    options = parser.parse_args()
    print(f"{f'--seed {options.seed}':<28}{'Butai':>20}{'peer':>26}{'ratio':>9}   target")
    for name in options.only or BENCHMARKS:
        importlib.import_module(f"{name}_bench").bench(
            Options(options.lines, options.runs, options.seed, options.tools))


if __name__ == "__main__":
    main()
