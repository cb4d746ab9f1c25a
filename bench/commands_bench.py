"""Every command, on a small input, a usual one and one ten times as large."""

import random
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import BUTAI, Command, Options, Table, duration, growth, measure_process, run
from saga import Saga
from script import picture

Trial = tuple[str, Command]


def on_a_game(folder: Path, lines: int, seed: int) -> Iterator[Trial]:
    """In the order of a studio's work, so that each command meets what the earlier ones left."""
    saga = Saga(folder / "game", lines, seed)
    game, last, save, built = saga.folder, saga.last_line, folder / "end.save", folder / "built"
    yield "`check`", ["check", game, "--deny-warnings"]
    yield "`play --steps 1`", ["play", game, "--steps", "1"]
    yield "`play --save`, to the end", ["play", game, "--choose", "random", "--save", save]
    yield "`play --load`", ["play", game, "--load", save, "--steps", "1"]
    yield "`route --to` the last line", ["route", game, "--to", last]
    yield "`route --cover`", ["route", game, "--cover"]
    yield "`shot --at` the last line", ["shot", game, "--at", last, "-o", folder / "shot.png"]
    yield "`expand`", ["expand", game]
    yield "`fmt`", ["fmt", game]
    yield "`report --screens 20`", ["report", game, "-o", folder / "report", "--screens", "20"]
    run([BUTAI, "events", game, "--convert"])
    yield "`events`", ["events", game]
    saga.record()
    yield "`voices`", ["voices", game]
    saga.translate()
    yield "`translate`", ["translate", game, "--lang", "ja"]
    yield "`check`, voiced and translated", ["check", game, "--deny-warnings"]
    yield "`build`", ["build", game, "-o", built]
    yield "`play --load`, built", ["play", built, "--load", save, "--steps", "1"]
    saga.patch()
    yield "`play --load`, after a patch", ["play", game, "--load", save, "--steps", "1"]
    yield "`check --against`", ["check", game, "--against", built]


def on_files(folder: Path, count: int, seed: int) -> Iterator[Trial]:
    """Each file has `count` rows, elements or cels."""
    dice = random.Random(seed)

    def write(name: str, lines: list[str]) -> Path:
        (folder / name).write_text("\n".join(lines) + "\n")
        return folder / name

    hsl = write("items.hsl", [f'Item (name="item {n}", price={dice.randrange(999)})'
                              for n in range(count)])
    yield "`hsl`, to binary", ["hsl", hsl, "-o", folder / "items.hslb"]
    yield "`hsl`, to text", ["hsl", folder / "items.hslb"]
    write("items.csv", ["name,price", *(f"item {n},{dice.randrange(999)}" for n in range(count))])
    source = write("main.kis", ["struct Item { name: Text, price: u16 }",
                                'const ITEMS: Vec<Item> = data("items.csv");',
                                "#[signal] fn fall(push: f64) -> f64 { integral(integral(push)) }"])
    yield "`call`, on a data sheet", ["call", source, "ITEMS"]
    write("main.kis", source.read_text().splitlines()[2:])
    # A tenth, which is what fits in an argument.
    samples = ",".join(dice.choices("0123456789", k=count // 10))
    yield "`signal --plot`", ["signal", source, "fall", "--dt", "0.01", "--input", samples,
                              "--plot", folder / "plot.svg"]
    (folder / "flame.png").write_bytes(picture(200))
    write("flame.asd", ["*again", "@clip left=0 top=0", "@wait time=1", "@jump target=*again"])
    yield "`anim --trace`", ["anim", folder / "flame.png", "--clip", "1x1", "--trace",
                             "--until", str(count)]
    reach = count ** 0.5
    sheet = write("city.csv", ["shape,texture,x,y,z,width,height,depth,rotation", *(
        f"box,flame.png,{dice.uniform(-reach, reach):.2f},1,{dice.uniform(-reach, reach):.2f},"
        f"1,2,1,{dice.randrange(90)}" for _ in range(count // 6))])
    yield "`map --tiles`", ["map", sheet, "--tiles"]
    yield "`map -o`", ["map", sheet, "-o", folder / "city.png"]


def time_size(size: int, seed: int, runs: int) -> dict[str, tuple[float, float]]:
    """Each command's seconds and MiB."""
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for trials in on_a_game, on_files:
            for name, arguments in trials(Path(scratch), size, seed):
                costs = [measure_process([BUTAI, *arguments]) for _ in range(runs)]
                figures[name] = statistics.median(cost.seconds for cost in costs), costs[0].mib
    return figures


def bench_without_input(runs: int) -> None:
    table = Table("Command", "Time")
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch) / "made"
        trials: list[Trial] = [("`init`", ["init", made]), ("`explain`", ["explain", "W5004"]),
                               ("`doc`", ["doc", "-o", made])]
        for name, arguments in trials:
            times = []
            for _ in range(runs):
                times.append(run([BUTAI, *arguments])[0])
                shutil.rmtree(made, ignore_errors=True)
            table.add(name, duration(statistics.median(times)))


def bench(options: Options) -> None:
    small, usual, large = (time_size(size, options.seed, runs) for size, runs in zip(
        options.sizes, (options.runs, min(options.runs, 3), 1)))
    table = Table("Command", *(f"{size:,}" for size in options.sizes), "Growth", "Memory, largest")
    for name in small:
        table.add(name, *(duration(figures[name][0]) for figures in (small, usual, large)),
                  growth(usual[name][0], large[name][0]), f"{large[name][1]:,.0f} MiB")
    bench_without_input(options.runs)
