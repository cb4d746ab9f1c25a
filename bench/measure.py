"""Timing commands and printing rows, for every benchmark."""

import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUTAI = HERE.parent / "build/butai"
PEER_RUNS = 3  # At most, since each takes seconds.

Command = list[str | Path]


@dataclass
class Options:
    lines: int
    runs: int
    seed: int
    tools: Path  # The folder of make-story and time-peers.

    def has_tools(self, purpose: str) -> bool:
        """Says what is skipped if they are absent."""
        if not (self.tools / "time-peers").exists():
            print(f"Skipped {purpose}: there is no time-peers in {self.tools}.")
            return False
        return True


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
