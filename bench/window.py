"""A built game in a window under Xvfb, watched through its trace and through /proc."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import BUTAI, Command, run

PATIENCE_SECONDS = 120


@contextmanager
def display() -> Iterator[str]:
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-noreset",
                           "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def build(source: Path) -> Path:
    folder = source.parent / f"{source.stem}-built"
    run([BUTAI, "build", source, "-o", folder])
    return folder


class Window:
    """Times are seconds on the monotonic clock, which the trace shares."""

    def __init__(self, built: Path, screen: str, *options: str | Path,
                 program: Command | None = None):
        """`program` runs in place of the folder's `game`."""
        self.trace = built / "trace"
        self.trace.write_text("")
        self.env = {**os.environ, "DISPLAY": screen, "SDL_AUDIODRIVER": "dummy",
                    "XDG_RUNTIME_DIR": str(built), "BUTAI_TRACE": str(self.trace)}
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [*(program or [built / "game"]), "--data-dir", built / "data", *options], env=self.env)

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def times(self, event: str) -> list[float]:
        lines = self.trace.read_text().split("\n")[:-1]
        return [float(words[0]) for words in map(str.split, lines) if words[1] == event]

    def wait_for(self, event: str, count: int = 1) -> float:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(self.times(event)) < count:
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise RuntimeError(f"the game never came to `{event}` {count} times")
            time.sleep(0.02)
        return self.times(event)[count - 1]

    def send(self, words: str) -> None:
        """Takes xdotool's words. WINDOW stands for the game's."""
        found = subprocess.run(["xdotool", "search", "--onlyvisible", "--pid",
                                str(self.process.pid)],
                               env=self.env, check=True, text=True, capture_output=True)
        window = found.stdout.split()[0]
        subprocess.run(["xdotool", "windowfocus", "--sync", window,
                        *words.replace("WINDOW", window).split()], env=self.env, check=True)

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cpu_seconds(self) -> float:
        return sum(int(path.read_text().split()[0]) for path in
                   Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")) / 1e9

    def main_thread_seconds(self) -> float:
        """In user mode, which leaves out the kernel's copying of each picture to the X server."""
        stat = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/stat").read_text()
        return int(stat.rpartition(")")[2].split()[11]) / os.sysconf("SC_CLK_TCK")
