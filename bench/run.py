"""Measures build/butai beside its peers, and prints Markdown tables. docs/performance.md gives the
method, and holds the tables of the last run."""

import argparse
import contextlib
import importlib
import io
import os
import platform
import random
import re
import sys
import time
import traceback
from pathlib import Path

from measure import HERE, Options, Skipped, Table, run

SECTIONS = sorted(path.stem.removesuffix("_bench") for path in HERE.glob("*_bench.py"))
PAGE = HERE.parent / "docs/performance.md"


class Transcript(io.StringIO):
    """Keeps what is printed, and shows it too."""

    def write(self, text: str) -> int:
        os.write(1, text.encode())
        return super().write(text)


def write_block(name: str, text: str) -> None:
    """Replaces what lies between the page's two marks for it."""
    opening, closing = f"<!-- bench {name} -->\n", "<!-- end -->\n"
    before, found, rest = PAGE.read_text("utf-8").partition(opening)
    if not found:
        before += f"\n## {name.capitalize()}\n\n"
    PAGE.write_text(f"{before}{opening}\n{text.strip()}\n\n{closing}{rest.partition(closing)[2]}",
                    "utf-8")


def others_seconds() -> float:
    """The processor time that the machine has spent outside this process and its children."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def describe_run(options: Options, seconds: float, others: float) -> str:
    cores = len(os.sched_getaffinity(0))
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (f"The figures are from `./dev bench --lines {options.lines} --runs {options.runs} "
            f"--seed {options.seed}`, which took {seconds / 60:.0f} minutes\non "
            f"{cores} cores of {(processor or [platform.machine()])[0]} "
            f"with {memory:.0f} GiB, {platform.freedesktop_os_release()['PRETTY_NAME']} and\n"
            f"`{run(['cc', '--version'])[1].stdout.splitlines()[0]}`. Other work took "
            f"{max(others, 0) / seconds / cores:.0%} of the cores meanwhile.")


def run_section(name: str, options: Options, writes: bool) -> bool:
    """False if it failed. The other sections still run."""
    print(f"\n## {name}", flush=True)
    Table.current = None
    start = time.monotonic()
    try:
        with contextlib.redirect_stdout(Transcript()) as transcript:
            importlib.import_module(f"{name}_bench").bench(options)
    except Skipped as reason:
        print(f"Skipped: {reason}.", flush=True)
        return True
    except Exception:
        traceback.print_exc()
        return False
    print(f"\n({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    if writes:
        write_block(name, transcript.getvalue())
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append", help="may be repeated")
    parser.add_argument("--write", action="store_true",
                        help="put each section's tables into docs/performance.md as it ends")
    parser.add_argument("--lines", type=int, default=50_000, help="the usual size of a story")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000),
                        help="of the generated games; by default a fresh one")
    parser.add_argument("--tools", type=Path, default=HERE.parent.parent / "shared/tools",
                        help="the folder that holds make-story and time-peers")
    arguments = parser.parse_args()
    options = Options(arguments.lines, arguments.runs, arguments.seed, arguments.tools)
    print(f"--seed {options.seed}")
    start, others = time.monotonic(), others_seconds()
    failed = [name for name in arguments.only or SECTIONS
              if not run_section(name, options, arguments.write)]
    description = describe_run(options, time.monotonic() - start, others_seconds() - others)
    print(f"\n{description}")
    if arguments.write and not arguments.only:
        write_block("run", description)
    if failed:
        sys.exit(f"These sections failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
