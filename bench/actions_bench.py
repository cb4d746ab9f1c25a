"""Everything that a player does, near the end of a small story, a usual one and one ten times as
long: from the input to the picture after it."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import BUTAI, Command, Options, add_growth_table, run
from saga import EPILOGUE_STEPS, Saga
from window import build

YES = "click 540 420"


@dataclass
class Action:
    name: str
    timed: str  # Commands of a headless script, parted by semicolons.
    before: str = ""
    event: str = ""  # It must be in the trace, to show that the input was taken.


ACTIONS = [
    Action("Continue", "click 340 351", event="load-end"),
    Action("Next line", "key Enter", event="step"),
    Action("Next line, to a choice", "key Enter", event="step"),
    Action("Pick an arm", "key Digit2", event="step"),
    Action("Go back a step", "key Backspace", "key Enter", "step"),
    Action("Hide the window", "key H"),
    Action("Quick save", "key F5", "key H", "save-end"),
    Action("Quick load", YES, "key Enter; wait 3000; key F9", "load-end"),
    Action("Open the history", "key L"),
    Action("Scroll it", "key PageUp"),
    Action("Jump back to an entry", YES, "click 600 300", "step"),
    Action("Open the menu", "key Escape"),
    Action("Save in a slot", "click 200 200", event="save-end"),
    Action("Turn to the load page", "key E"),
    Action("Load a slot", YES, "click 200 200", "load-end"),
    Action("Open the settings", "click 1093 703"),
    Action("Change the language", "click 300 590"),
    Action("Close the menu", "key Escape"),
    Action("Skip ten lines", "down Control; wait 150; up Control", event="step"),
]


def write_script(path: Path) -> list[int]:
    """Returns the line on which each action begins."""
    lines, starts = ["capture title", "wait 3000"], []
    for number, action in enumerate(ACTIONS):
        lines += [*action.before.split("; "), "wait 3000", "capture before"]
        starts.append(len(lines) + 1)
        # The wait takes in the look-ahead, which holds the same thread.
        lines += [*action.timed.split("; "), "wait 16", f"capture {number}", "wait 3000"]
    path.write_text("\n".join(lines))
    return starts


def play_once(built: Path, data: Path, folder: Path) -> dict[str, float]:
    shutil.copytree(data, folder / "data")
    starts = write_script(folder / "script")
    began = time.monotonic()
    subprocess.run([built / "game", "--headless", "--script", folder / "script", "--out", folder],
                   env={**os.environ, "BUTAI_TRACE": str(folder / "trace"),
                        "XDG_RUNTIME_DIR": str(folder)}, check=True, stdout=subprocess.DEVNULL)
    ended = time.monotonic()
    stamps, events = zip(*(line.strip().split(" ", 1)
                           for line in (folder / "trace").read_text().splitlines()))
    seconds = {"Start, to the title": float(stamps[events.index("frame")]) - began}
    for action, line in zip(ACTIONS, starts):
        first = events.index(f"script {line}")
        last = events.index("frame", first)
        if action.event and action.event not in events[first:last]:
            raise RuntimeError(f"`{action.name}` did not lead to `{action.event}`")
        seconds[action.name] = float(stamps[last]) - float(stamps[first])
    seconds["Quit"] = ended - float(stamps[events.index("script-end")])
    return seconds


def time_size(lines: int, options: Options) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        saga, data = Saga(Path(scratch) / "game", lines, options.seed), Path(scratch) / "data"
        saga.translate()
        built = build(saga.folder)
        play: Command = [BUTAI, "play", built, "--choose", "random"]
        steps = run([*play, "--json"])[1].stdout.count("\n") - 1
        run([*play, "--last", "--steps", str(steps - EPILOGUE_STEPS - 2), "--data-dir", data])
        runs = [play_once(built, data, Path(scratch) / f"run{n}") for n in range(options.runs)]
    return {name: statistics.median(each[name] for each in runs) for name in runs[0]}


def bench(options: Options) -> None:
    add_growth_table("Action", options, [time_size(lines, options) for lines in options.sizes])
