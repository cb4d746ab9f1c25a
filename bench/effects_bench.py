"""The frame time of each effect in the gallery, and the cost of recording a crowded frame."""

import re
import shutil
import tempfile
from pathlib import Path

from measure import BUTAI, HERE, Options, Table, print_row, run

GALLERY = HERE.parent / "examples/effects"
TIMER = BUTAI.parent / "frame_timer"
RECORDING_TARGET_MS = 1.0

# Every entity moves and turns. They take turns among four images, so no two neighbours can share
# a draw call.
CROWD = """
const FACES: [ImageAsset; 4] = [asset("0.webp"), asset("1.webp"), asset("2.webp"), asset("3.webp")];

const fn crowd(_: Screen) -> Screen {
    let mut s = Screen::empty();
    for n in 0i32..COUNT {
        let one = s.entity(EntityId((n + 1).saturate()));
        one.image().change(FACES[(n % 4).saturate::<usize>()]).apply_animation(cut());
        one.opacity().change(1.0).apply_animation(instant());
        one.scale().change(0.04).apply_animation(instant());
        one.position().change(point(n * 37 % 1250, n * 53 % 690)).apply_animation(tween(secs(1)));
        one.rotation().change(std::screen::degrees(40.0)).apply_animation(tween(secs(1)));
    }
    s
}

#[scene] #[entry] pushdown fn Main() { s!(render = crowd); }
"""


def time_steps(game: Path, frames: int) -> tuple[str, list[list[float]]]:
    adapter, *rows = run([TIMER, game, str(frames)])[1].stdout.splitlines()
    return adapter, [[float(word) for word in row.split()] for row in rows]


def bench_gallery(frames: int) -> None:
    script = (GALLERY / "src/main.kix").read_text().splitlines()
    adapter, rows = time_steps(GALLERY, frames)
    print(f"\nAt 720p, on {adapter}.")
    table = Table("Effect", "Frame", "Main thread", "Preparing")
    for line, preparing, whole, own in rows:
        name = re.findall(r"render = ([\w:]+)", script[int(line) - 1])[0]
        table.add(f"`{name}`", f"{whole:.1f} ms", f"{own:.2f} ms", f"{preparing:.1f} ms")


def bench_crowd(count: int, frames: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder) / "main.kix"
        game.write_text(CROWD.replace("COUNT", str(count)))
        (game.parent / "assets").mkdir()
        for index in range(4):
            shutil.copy(GALLERY / "assets/nagi.webp", game.parent / f"assets/{index}.webp")
        return time_steps(game, frames)[1][0][3]


def bench(options: Options) -> None:
    run(["cmake", "--build", BUTAI.parent, "--target", TIMER.name])
    bench_gallery(2 * options.runs + 1)
    for count in 100, 1000, 9000:
        target = RECORDING_TARGET_MS * max(count / 1000, 1)
        own = bench_crowd(count, 10 * options.runs + 1)
        print_row(f"Recording {count:,} entities", f"{own:.2f} ms", "", "", f"{target:g} ms",
                  own < target)
