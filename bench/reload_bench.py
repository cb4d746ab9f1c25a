"""From saving a one-line edit to its picture in the window, on the last step of the long story."""

import statistics
import tempfile
import time
from pathlib import Path

from measure import BUTAI, Options, print_row, report, run, time_peer
from window import Window, display

TARGET = 20  # Times quicker than Ren'Py compiles and lints.
IDLE_SECONDS = 3
LAST_LINE = 's!(t!["The last line, take 0."]);'


def add_last_line(main: Path) -> int:
    """Returns its number."""
    lines = main.read_text("utf-8").split("\n")
    start = next(i for i, line in enumerate(lines) if "fn Main()" in line)
    end = lines.index("}", start)
    main.write_text("\n".join([*lines[:end], LAST_LINE, *lines[end:]]), "utf-8")
    return end + 1


def time_edit(window: Window, main: Path, take: int) -> float:
    edited = main.read_text("utf-8").replace(f"take {take - 1}.", f"take {take}.")
    start = time.monotonic()
    main.write_text(edited, "utf-8")
    time.sleep(1)  # Reading the trace meanwhile would take a core from the game.
    loaded = window.wait_for("reload-end", take)
    return window.wait_for("frame", sum(t < loaded for t in window.times("frame")) + 1) - start


def bench(options: Options) -> None:
    options.need_tools()
    with tempfile.TemporaryDirectory() as scratch, display() as screen:
        game = Path(scratch) / "game"
        run([options.tools / "make-story", game, "--lines", str(options.lines)])
        main = game / "src/main.kix"
        at = f"src/main.kix:{add_last_line(main)}"
        with Window(Path(scratch), screen, "--at", at, program=[BUTAI, "run", game]) as window:
            window.wait_for("frame")
            time.sleep(2)
            seconds = statistics.median(time_edit(window, main, take + 1)
                                        for take in range(options.runs))
            time.sleep(2)
            before = window.cpu_seconds()
            time.sleep(IDLE_SECONDS)
            idle = 100 * (window.cpu_seconds() - before) / IDLE_SECONDS
    print_row("Idle, watching for edits", f"{idle:.2f}% of a core", "", "", "under 1%", idle < 1)
    peer = time_peer(options.tools, "renpy-check", options.lines,
                     options.runs)["renpy.compile_and_lint_s"]
    report("Edit to picture", f"{seconds:.3f} s", f"Ren'Py {peer:.2f} s", peer / seconds, TARGET)
