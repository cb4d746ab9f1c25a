"""The built game in a window, beside Ren'Py: starting, memory, saves, a crossfade, idling, and
whether a frame ever waits for an image."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image

from measure import BUTAI, Command, Options, print_row, report, run, time_peer
from window import Window, build, display

IDLE_SECONDS = 5
BACKGROUNDS = 24
SECONDS_A_LINE = 1.0  # A fast reader, and every line has a new background.

CROSSFADE = """
const fn stage(mut s: Screen) -> Screen {
    s.background().change(asset("bg0.png")).apply_animation(cut());
    let faces: [ImageAsset; 3] =
        [asset("char0_face0.png"), asset("char1_face0.png"), asset("char2_face0.png")];
    for n in 0i32..3 {
        character(EntityId((n + 1).saturate())).anchor(std::screen::BOTTOM_CENTER)
            .show(&mut s, faces[n.saturate::<usize>()], point(250 + 390 * n, 720), instant());
    }
    s.wait(ms(500));
    s.background().change(asset("bg1.png")).apply_animation(fade(secs(3)));
    s
}

#[scene] #[entry] pushdown fn Main() { s!(render = stage); }
"""


def medians(pairs: list[tuple[float, float]]) -> list[float]:
    return [statistics.median(pair[n] for pair in pairs) for n in (0, 1)]


def time_start(built: Path, screen: str) -> tuple[float, float]:
    with Window(built, screen, "--story") as game:
        return game.wait_for("frame") - game.started, game.resident_mib()


def time_saves(built: Path, screen: str, runs: int) -> tuple[float, float, float]:
    """Near the story's end: a save, a load, and then the share of a core that waiting takes."""
    play: Command = [BUTAI, "play", built, "--choose", "random"]
    steps = run([*play, "--json"])[1].stdout.count("\n") - 2
    shutil.rmtree(built / "data", ignore_errors=True)
    run([*play, "--steps", str(steps), "--data-dir", built / "data"])
    with Window(built, screen) as game:
        game.wait_for("frame")
        time.sleep(1)
        game.send("mousemove --window WINDOW 340 351 click 1")
        game.wait_for("load-end")
        for count in range(1, runs + 1):
            time.sleep(0.7)
            game.send("key F5")
            game.wait_for("save-end", count)
            time.sleep(0.7)
            game.send("key F9 sleep 0.5 mousemove --window WINDOW 540 420 click 1")
            game.wait_for("load-end", count + 1)
        save, load = (statistics.median(end - begin for begin, end in zip(
            game.times(f"{what}-begin"), game.times(f"{what}-end"))) for what in ("save", "load"))
        time.sleep(6)  # The notice goes, and the waiting sign comes to rest.
        before = game.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        return save, load, (game.cpu_seconds() - before) / IDLE_SECONDS


def time_crossfade(built: Path, screen: str) -> tuple[float, float]:
    """The mean time from waking to presenting a frame, and from one frame to the next."""
    with Window(built, screen, "--story") as game:
        start = game.wait_for("frame")
        time.sleep(3.6)
        frames = [at for at in game.times("frame") if start + 0.7 < at < start + 3.3]
        wakings = game.times("frame-begin")
    cost = statistics.mean(at - max(woke for woke in wakings if woke < at) for at in frames)
    return cost, (frames[-1] - frames[0]) / (len(frames) - 1)


def write_slides(folder: Path) -> Path:
    """Lines and choices in turn. Each line, and each arm, has a 1080p background of its own."""
    (folder / "assets").mkdir(parents=True)
    noise = Image.merge("RGB", [Image.effect_noise((1920, 1080), 12) for _ in "RGB"])
    noise.save(folder / "assets/0.png", compress_level=3)
    shown = []
    for index in range(BACKGROUNDS):
        if index:
            shutil.copy(folder / "assets/0.png", folder / f"assets/{index}.png")
        shown.append(f's!(render = |mut s| {{ s.background().change(asset("{index}.png"))'
                     '.apply_animation(fade(ms(300))); s }, t!["Look."])')
    steps = "".join(
        f'{shown[n]};\nmatch choice!{{ id = "{n}", t!["A"] => Arm::A, t!["B"] => Arm::B, '
        f't!["C"] => Arm::C }} {{ Arm::A => {shown[n + 1]}, Arm::B => {shown[n + 2]}, '
        f"Arm::C => {shown[n + 3]} }}\n"
        's!(render = |_| Screen::empty(), t!["Next."]);\n' for n in range(0, BACKGROUNDS, 4))
    source = folder / "main.kix"
    source.write_text("enum Arm { A, B, C }\n"
                      f"#[scene] #[entry] pushdown fn Main() {{\n{steps}}}\n")
    return source


def count_waits(built: Path, screen: str) -> tuple[int, int]:
    """How many steps were entered after the first, and how many images those had to wait for."""
    with Window(built, screen, "--story") as game:
        start = game.wait_for("frame")
        for lap in range(BACKGROUNDS // 4):
            for key in "Return", str(1 + lap % 3), "Return", "Return":
                time.sleep(SECONDS_A_LINE)
                game.send(f"key {key}")
        waits = game.times("image-late") + game.times("image-unforeseen")
        return len(game.times("step")) - 1, sum(at > start for at in waits)


def bench(options: Options) -> None:
    options.need_tools()
    with tempfile.TemporaryDirectory() as scratch, display() as screen:
        story = Path(scratch) / "story"
        run([options.tools / "make-story", story, "--lines", str(options.lines)])
        (story / "fade.kix").write_text(CROSSFADE)
        built, fading = build(story), build(story / "fade.kix")
        time_start(built, screen)  # Fills the caches, as time-peers does.
        starts = [time_start(built, screen) for _ in range(3 * options.runs)]
        first, resident = medians(starts)
        save, load, idle = time_saves(built, screen, options.runs)
        fades = [time_crossfade(fading, screen) for _ in range(min(options.runs, 3))]
        fade, interval = medians(fades)
        steps, waits = count_waits(build(write_slides(Path(scratch) / "slides")), screen)
    peer = {}
    for what in "renpy-start", "renpy-skip", "renpy-fade":
        peer.update(time_peer(options.tools, what, options.lines, options.runs))
    for name, ours, theirs, unit, target in [
            ("First frame", first * 1000, peer["renpy.first_frame_s"] * 1000, "ms", 15),
            ("Resident memory", resident, peer["renpy.rss_mib"], "MiB", 2),
            ("Loading a save", load * 1000, peer["renpy.load_ms"], "ms", 10),
            ("Saving holds the frame", save * 1000, peer["renpy.save_ms"], "ms", 10),
            ("Crossfade frame", fade * 1000, peer["renpy.fade_frame_ms"], "ms", 2)]:
        report(name, f"{ours:.1f} {unit}", f"Ren'Py {theirs:.1f} {unit}", theirs / ours, target)
    print_row("Crossfade rate", f"{1 / interval:.0f} frames/s",
              f"Ren'Py {1000 / peer['renpy.fade_frame_ms']:.0f} frames/s", "", "", True)
    print_row("Idle", f"{idle:.2%} of a core", "", "", "1%", idle < 0.01)
    print_row("Waits for a 1080p decode", f"{waits} in {steps} steps", "", "", "0", waits == 0)
