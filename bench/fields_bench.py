"""Fields: the example's town, and a map of 100,000 tiles with 500 walkers."""

import random
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import BUTAI, HERE, Options, print_row, run

TOWN = HERE.parent / "examples/town"
SIDE, WALKERS, FRAMES = 317, 500, 120
TEXTURES = ["grass.png", "cobbles.png", "planks.png", "stone.png"]


def write_large_game(folder: Path, seed: int) -> Path:
    """Every tile has a row of its own, and everyone is walking, in sight of the camera."""
    chance = random.Random(seed)
    assets = folder / "assets"
    shutil.copytree(TOWN / "assets/town", assets)
    shutil.copy(TOWN / "assets/cast/aki.png", assets)
    rows = ["x1,y1,z1,x2,y2,z2,x3,y3,z3,x4,y4,z4,texture,shape,name,x,z"]
    for i in range(SIDE * SIDE):
        x, z = i % SIDE - SIDE // 2, i // SIDE - SIDE // 2
        corners = [(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)]
        rows.append(",".join(f"{a},{(a * 7 + b * 13) % 5 / 50},{b}" for a, b in corners)
                    + "," + chance.choice(TEXTURES))
    rows += [f"{',' * 13}spot,s{i},{chance.uniform(-12, 12):.2f},{chance.uniform(-12, 12):.2f}"
             for i in range(2 * WALKERS)]
    (assets / "large.csv").write_text("\n".join(rows))
    (assets / "small.csv").write_text("\n".join(rows[:2] + rows[-1:]))
    orders = "".join(f'send(&mut s, {i}, "s{i}", "s{i + WALKERS}");\n' for i in range(WALKERS))
    (folder / "main.kix").write_text(f"""
const SHEET: std::screen::field::WalkSheet = std::screen::field::eight_way(asset("aki.png"));
enum Go {{ On }}
const fn send(s: &mut Screen, id: u16, from: Text, to: Text) {{
    let one = s.field().walker(walker(id, "", SHEET).speed(1.0));
    one.place(from);
    one.walk_to(to);
}}
const fn warm_up(mut s: Screen) -> Screen {{
    s.field().change(asset("small.csv")).apply_animation(cut());
    s.field().walker(walker(0, "", SHEET)).place("s{2 * WALKERS - 1}");
    s
}}
const fn crowd(mut s: Screen) -> Screen {{
    s.field().change(asset("large.csv")).apply_animation(cut());
    s.field_camera().distance().change(40.0).apply_animation(instant());
    s.field().set_player(walker(0, "", SHEET));
    {orders}
    s
}}
#[entry] #[scene] pushdown fn Main() {{
    s!(render = warm_up);
    explore!{{ id = "e", render = crowd, examine("s1") => Go::On }};
}}
""")
    return folder / "main.kix"


def time_field(game: Path, smoothing: str, frames: int, runs: int) -> tuple[str, list[float]]:
    """The adapter, and the median of each figure that field_timer prints."""
    adapters, *figures = zip(*(
        run([BUTAI.parent / "field_timer", game, str(frames), smoothing])[1].stdout.splitlines()
        for _ in range(runs)))
    return adapters[0], [statistics.median(map(float, figure)) for figure in figures]


def bench(options: Options) -> None:
    run(["cmake", "--build", BUTAI.parent, "--target", "field_timer"])
    runs = min(options.runs, 3)
    adapter, (_, _, frame, work, _) = time_field(TOWN, "off", FRAMES, runs)
    print(f"\nAt 720p, on {adapter}.")
    print_row("The town", f"{1000 / frame:.0f} frames/s", f"{work:.1f} ms of all cores", "",
              "30 frames/s", frame <= 1000 / 30)
    _, _, frame, work, _ = time_field(TOWN, "on", FRAMES, 1)[1]
    print_row("The town, anti-aliased", f"{1000 / frame:.0f} frames/s",
              f"{work:.1f} ms of all cores", "", "", True)
    with tempfile.TemporaryDirectory() as folder:
        game = write_large_game(Path(folder), options.seed)
        reading, staging, _, _, own = time_field(game, "off", FRAMES // 2, runs)[1]
    print_row("Loading 100,000 tiles", f"{reading + staging:.0f} ms",
              f"{reading:.0f} ms of it compiling", "", "300 ms", reading + staging < 300)
    print_row("A frame of it with 500 walkers", f"{own:.2f} ms of the main thread", "", "", "1 ms",
              own < 1)
