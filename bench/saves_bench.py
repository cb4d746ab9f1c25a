"""Saving and loading on the last step of the long story, and the time that its ids take."""

import re
import statistics
import tempfile
from pathlib import Path

from measure import BUTAI, Command, Options, Table, duration, run

TABLE = Table("Part", "Time")


def print_timing(name: str, what: str, command: Command, runs: int) -> None:
    """`what` is the word by which `play --timings` names it."""
    seconds = [float(re.findall(rf"{what} in (\S+) s", run([*command, "--timings"])[1].stderr)[0])
               for _ in range(runs)]
    TABLE.add(name, duration(statistics.median(seconds)))


def bench(options: Options) -> None:
    options.need_tools()
    with tempfile.TemporaryDirectory() as scratch:
        game, save = Path(scratch) / "game", Path(scratch) / "end.save"
        run([options.tools / "make-story", game, "--lines", str(options.lines)])
        play: Command = [BUTAI, "play", game, "--last"]
        load: Command = [*play, "--load", save, "--steps", "1"]
        print_timing("Making a save", "sealed", [*play, "--choose", "random", "--save", save],
                     options.runs)
        print_timing("Ids, once at the start", "identified", load, options.runs)
        print_timing("Loading", "restored", load, options.runs)
        main = game / "src/main.kix"
        early = 'choice!{ id = "new", t!["A new choice."] => Pick::P0 };'
        for name, way, statement in (("a new line", "replayed", 's!(t!["A new line."]);'),
                                     ("a new early choice", "resumed", early)):
            source = main.read_text("utf-8")
            main.write_text(source.replace("fn Main() {", "fn Main() {" + statement), "utf-8")
            print_timing(f"Loading after {name}", way, load, options.runs)
