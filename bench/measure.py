"""Timing commands and printing Markdown tables, for every benchmark."""

import functools
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUTAI = HERE.parent / "build/butai"
PEER_RUNS = 3  # At most, since each takes seconds.
GROWTH_ALLOWED = 15  # For ten times the input. Caches and page faults take the part above ten.

Command = list[str | Path]


class Skipped(Exception):
    """A section cannot run on this machine."""


@dataclass
class Options:
    lines: int
    runs: int
    seed: int
    tools: Path  # The folder of make-story and time-peers.

    def need_tools(self) -> None:
        if not (self.tools / "time-peers").exists():
            raise Skipped(f"there is no time-peers in {self.tools}")

    @property
    def sizes(self) -> tuple[int, int, int]:
        """Of a story: small, usual, and ten times that."""
        return max(self.lines // 100, 200), self.lines, 10 * self.lines


class Table:
    """Its headings are printed with its first row, and again if other rows have come between."""

    current: "Table | None" = None

    def __init__(self, *headings: str) -> None:
        self.headings = headings

    def add(self, *cells: str) -> None:
        assert len(cells) == len(self.headings), cells
        if Table.current is not self:
            Table.current = self
            print(f"\n| {' | '.join(self.headings)} |\n{'|---' * len(cells)}|")
        print(f"| {' | '.join(cells)} |", flush=True)


TARGETS = Table("Measure", "Butai", "Beside it", "Ratio", "Target")


def judged(text: str, met: bool) -> str:
    return text if met else f"{text}: **missed**"


def print_row(name: str, ours: str, beside: str, ratio: str, target: str, met: bool) -> None:
    TARGETS.add(name, ours, beside, ratio, judged(target, met))


def report(name: str, ours: str, peer: str, ratio: float, target: float) -> None:
    print_row(name, ours, peer, f"{ratio:.1f}×", f"{target:g}×", ratio >= target)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.1 else 1}f} ms"


def growth(usual: float, large: float) -> str:
    return judged(f"{large / usual:.1f}×", large <= GROWTH_ALLOWED * usual)


def add_growth_table(heading: str, options: Options, by_size: list[dict[str, float]]) -> None:
    """`by_size` has the seconds that each thing took at each of `options.sizes`."""
    table = Table(heading, *(f"{lines:,} lines" for lines in options.sizes), "Growth")
    for name in by_size[0]:
        small, usual, large = (seconds[name] for seconds in by_size)
        table.add(name, duration(small), duration(usual), duration(large), growth(usual, large))


def run(command: Command, check: bool = True) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    done = subprocess.run(command, text=True, capture_output=True, stdin=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    if check and done.returncode:
        raise RuntimeError(f"`{' '.join(map(str, command))}` exited with {done.returncode}:\n"
                           + done.stderr[-2000:])
    return seconds, done


@dataclass
class Cost:
    seconds: float
    mib: float
    done: subprocess.CompletedProcess[str]


def measure_process(command: Command, check: bool = True) -> Cost:
    # GNU time, because a child of Python starts with Python's own peak memory.
    seconds, done = run(["time", "--format", "\\n%M", *command], check)
    return Cost(seconds, int(done.stderr.split()[-1]) / 1024, done)


def median_seconds(command: Command, runs: int) -> float:
    return statistics.median(run(command)[0] for _ in range(runs))


@functools.cache
def time_peer(tools: Path, what: str, lines: int, runs: int) -> dict[str, float]:
    listing = run([tools / "time-peers", what, "--lines", str(lines),
                   "--runs", str(min(runs, PEER_RUNS))])[1].stdout
    return {name: float(value) for name, value in map(str.split, listing.splitlines())}
