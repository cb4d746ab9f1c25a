"""`butai run` in a real window, on an X server of the test's own."""

import functools
import os
import subprocess
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

from harness import BUTAI, SANITIZERS, butai
from playing import BLUE, GRAY, GREEN, RED, game, menu_game
from systems import system

PATIENCE_SECONDS = 60


@pytest.fixture
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset",
                           "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_asleep(process):
    """Its main thread, which does all the drawing, did not run at all for a while."""
    def switches():
        status = Path(f"/proc/{process.pid}/status").read_text()
        return [line for line in status.split("\n") if "ctxt_switches" in line]
    before = switches()
    time.sleep(0.7)
    return switches() == before


def window_env(folder, display):
    return {**os.environ, **SANITIZERS, "DISPLAY": display, "XDG_RUNTIME_DIR": str(folder),
            "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "absent",
            "XDG_DATA_HOME": str(folder / "data")}


def xdotool(env, words):
    return subprocess.run(["xdotool", *words.split()], env=env, check=True, text=True,
                          stdout=subprocess.PIPE, timeout=PATIENCE_SECONDS).stdout


def expect_color(display, color, x=8, y=8):
    wait_until(lambda: ImageGrab.grab(xdisplay=display).getpixel((x, y)) == color)


def test_playing_in_a_window(tmp_path, display):
    env = window_env(tmp_path, display)
    expect = functools.partial(expect_color, display)
    xdotool(env, "mousemove 20 20")
    with subprocess.Popen([BUTAI, "run", "--story", menu_game(tmp_path)], env=env, text=True,
                          stderr=subprocess.PIPE) as player:
        try:
            expect(GRAY)
            window = xdotool(env, "search --onlyvisible --name ^main").strip()
            xdotool(env, f"windowfocus --sync {window} key Down Down Return")
            expect(GREEN)
            xdotool(env, "click 1")
            expect(GRAY)
            wait_until(lambda: is_asleep(player))

            # Half the size, between bars 120 pixels tall.
            xdotool(env, f"windowmove {window} 0 0 windowsize --sync {window} 640 600")
            expect((0, 0, 0), y=119)
            expect(GRAY, y=120)
            xdotool(env, f"mousemove 320 {120 + 434 // 2} click 1")
            expect(BLUE, y=120)
            xdotool(env, "key space 1")
            expect(RED, y=120)
        finally:
            player.terminate()
        errors = player.communicate(timeout=PATIENCE_SECONDS)[1]
    assert player.returncode == 0 and "playing without sound" in errors, errors
    assert any((tmp_path / "data/butai/main").iterdir())


def test_typing_in_a_window(tmp_path, display):
    env = window_env(tmp_path, display)
    path = game(tmp_path, "s!();", system("""
        let (name, set_name) = signal::<Text>("");
        column![block(if name() == "Hi a" { rgb(0, 200, 0) } else { rgb(200, 0, 0) }, 320, 100),
                text_input(TextInputProps { value: name, on_change: set_name, limit: 9,
                                            on_submit: Some(nav::quit), style: None })]"""))
    with subprocess.Popen([BUTAI, "run", path], env=env, stderr=subprocess.DEVNULL) as player:
        try:
            expect_color(display, RED, 640, 320)
            window = xdotool(env, "search --onlyvisible --name ^Test").strip()
            xdotool(env, f"windowfocus --sync {window} key H i x BackSpace space a")
            expect_color(display, GREEN, 640, 320)
            xdotool(env, "key Return")
            assert player.wait(PATIENCE_SECONDS) == 0
        finally:
            player.kill()


def test_without_a_display_it_points_to_the_terminal(tmp_path):
    done = butai("run", menu_game(tmp_path), env={
        "DISPLAY": "", "SDL_VIDEODRIVER": "x11", "XDG_DATA_HOME": str(tmp_path)})
    assert done.returncode == 2 and "no display" in done.stderr and "`butai play`" in done.stderr
