"""Actors: a crowd beside Lua's coroutines, and the search for deadlocks."""

import random
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import BUTAI, HERE, Command, Options, duration, print_row, report, run

ACTORS, TICKS, CAST, RING = 10_000, 600, 32, 8
CROWD = """use std::actor::glide;
const fn body(id: u16) -> Walker { walker(id, "", std::screen::field::eight_way(asset("aki.png"))) }
#[task] pushdown fn pace() {
    loop {
        for _ in 0..30 { glide(0.02, 0.0, 0.01, 1); }
        for _ in 0..20 { glide(-0.02, 0.0, -0.01, 1); }
    }
}
const fn stage(mut s: Screen) -> Screen {
    s.field().change(asset("map.csv")).apply_animation(cut());
    for id in 0..%d { s.field().walker(body(id)).place("middle"); }
    s
}
#[entry] #[scene] pushdown fn Main() { s!(render = stage); }
"""


def write_crowd(folder: Path) -> Path:
    (folder / "assets").mkdir()
    shutil.copy(HERE.parent / "examples/town/assets/cast/aki.png", folder / "assets")
    (folder / "assets/map.csv").write_text(
        "shape,name,texture,x,y,z,width,depth\nground,,#406040,0,0,0,20,20\nspot,middle,,0,0,0\n")
    (folder / "crowd.kix").write_text(CROWD % ACTORS + "".join(
        f'const A{i}: Actor = actor("a{i}").walker(body({i})).idle(pace);\n'
        for i in range(ACTORS)))
    return folder / "crowd.kix"


def write_cast(folder: Path, seed: int, closes: bool) -> Path:
    """A ring of waits, among others who keep asking things of each other and of its members."""
    chance = random.Random(seed)
    order = chance.sample(range(CAST), CAST)
    ring, source = order[:RING], "#[task] pushdown fn nod() { wait_ticks(3); }\n"
    for place, i in enumerate(order):
        if i in ring:
            asks = f"req_wait(A{ring[(place + 1) % RING]}, 3, nod);"
        else:
            asks = f"req(A{chance.randrange(CAST)}, {chance.randrange(8)}, nod); " \
                f"req_wait(A{chance.choice(order[RING:])}, {chance.randrange(3)}, nod);"
        source += f'const A{i}: Actor = actor("a{i}");\n#[task] pushdown fn part{i}() {{ ' \
            f"for _ in 0..{1 if i in ring else 3} {{ wait_ticks({i + 1}); {asks} }} }}\n"
    starts = [f"req(A{i}, 3, part{i});" for i in range(CAST) if i != ring[0]]
    starts.append(f"{'' if closes else 'join(); '}req(A{ring[0]}, 3, part{ring[0]});")
    (folder / "cast.kix").write_text(source + "#[entry] #[scene] pushdown fn Main() {\n"
                                     + "\n".join(starts) + '\njoin(); s!(t!["Done"]); }\n')
    return folder / "cast.kix"


def time_crowd(command: Command, runs: int) -> list[float]:
    figures = zip(*(run(command)[1].stdout.split() for _ in range(runs)))
    return [statistics.median(map(float, figure)) for figure in figures]


def time_check(game: Path, deadlocks: bool) -> float:
    seconds, done = run([BUTAI, "check", game], check=False)
    if ("E8201" in done.stderr) != deadlocks or "W5006" in done.stderr:
        raise RuntimeError(f"actors: a wrong verdict:\n{done.stderr}")
    return seconds


def bench(options: Options) -> None:
    run(["cmake", "--build", BUTAI.parent, "--target", "actor_timer"])
    with tempfile.TemporaryDirectory() as folder:
        ours = time_crowd([BUTAI.parent / "actor_timer", write_crowd(Path(folder)), str(TICKS)],
                          options.runs)
        lua = time_crowd(["lua5.4", HERE / "actors.lua", str(ACTORS), str(TICKS)], options.runs)
        if abs(ours[2] - lua[2]) > 0.01:
            raise RuntimeError("actors: Butai and Lua disagree")
        report("A tick of 10,000 actors", f"{1e6 * ours[0] / TICKS:.0f} µs",
               f"Lua 5.4 {1e6 * lua[0] / TICKS:.0f} µs", lua[0] / ours[0], 5)
        print_row("An actor, with their walker", f"{ours[1] / ACTORS:.0f} bytes",
                  f"Lua 5.4 {lua[1] / ACTORS:.0f} bytes", "", "256 bytes", ours[1] < 256 * ACTORS)
        for closes, name in [(True, "found"), (False, "proved never to close")]:
            seconds = max(time_check(write_cast(Path(folder), options.seed + i, closes), closes)
                          for i in range(options.runs))
            print_row(f"A ring of 8 in a cast of 32, {name}", duration(seconds), "", "", "1 s",
                      seconds < 1)
