"""What a crowd of animated sprites costs the main thread each frame, and what it uploads."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import tempfile
import time
from pathlib import Path

from PIL import Image

from measure import Options, print_row
from window import Window, build, display

SIDE, CELS = 16, 6
TARGET_MS = 1.0  # For a thousand.

# Each starts at a moment of its own, so neighbours show different cels and some change every frame.
OPENING = "@wait time=&intrandom(1,480)\n*again\n"
SCRIPTS = {
    "clip": OPENING + "".join(f"@clip left={SIDE * n} top=0\n@wait time=80\n" for n in range(CELS)),
    "cell": "@loadcell\n" + OPENING + "".join(
        f"@copy dx=4 dy=4 sx={SIDE * n} sy=0 sw=8 sh=8\n@wait time=80\n" for n in range(CELS)),
}
CROWD = """
const fn crowd(mut s: Screen) -> Screen {
    s.hud().quick_menu().change(Visibility::Hidden).apply_animation(instant());
    for n in 0i32..COUNT {
        let one = s.entity(EntityId((n + 1).saturate()));
        one.image().change(asset("METHOD.png")).apply_animation(cut());
        CLIP
        one.opacity().change(1.0).apply_animation(instant());
        one.position().change(point(n * 37 % 1250, n * 53 % 690)).apply_animation(instant());
    }
    // It keeps frames coming even without a crowd.
    s.entity(EntityId(0)).position().change(point(9, 9)).apply_animation(tween(secs(600)));
    s
}

#[scene] #[entry] pushdown fn Main() { s!(render = crowd); }
"""


def write_assets(folder: Path) -> None:
    folder.mkdir()
    sheet = Image.effect_noise((SIDE * CELS, SIDE), 60).convert("RGBA")
    sheet.putalpha(200)
    sheet.save(folder / "clip.png")
    sheet.save(folder / "cell_a.png")
    sheet.crop((0, 0, SIDE, SIDE)).save(folder / "cell.png")
    for method, script in SCRIPTS.items():
        (folder / f"{method}.asd").write_text(f"{script}@jump target=*again\n")


def measure(source: Path, screen: str, method: str, count: int, runs: int) -> tuple[float, int]:
    """The main thread's time for a frame, and the images that were uploaded in all."""
    clip = f"one.image().set_clip(0, 0, {SIDE}, {SIDE});" * (method == "clip")
    source.write_text(CROWD.replace("COUNT", str(count)).replace("METHOD", method).replace("CLIP",
                                                                                           clip))
    with Window(build(source), screen, "--story") as game:
        game.wait_for("frame", 30)
        frames, seconds = len(game.times("frame")), game.main_thread_seconds()
        time.sleep(3 + runs)  # The kernel counts in hundredths of a second.
        seconds = game.main_thread_seconds() - seconds
        return seconds * 1000 / (len(game.times("frame")) - frames), len(game.times("upload"))


def bench(options: Options) -> None:
    with tempfile.TemporaryDirectory() as scratch, display() as screen:
        source = Path(scratch) / "main.kix"
        write_assets(source.parent / "assets")
        empty = measure(source, screen, "cell", 0, options.runs)[0]
        print(f"\nEach is what the sprites add to an empty frame, which takes {empty:.2f} ms.")
        for method in SCRIPTS:
            for count in 1000, 4000:
                whole, uploads = measure(source, screen, method, count, options.runs)
                target, files = TARGET_MS * count / 1000, 1 + (method == "cell")
                print_row(f"{count:,} sprites, {method}", f"{whole - empty:.2f} ms",
                          f"{uploads} uploads for {files} files", "", f"{target:g} ms",
                          whole - empty < target and uploads == files)
