"""`butai run` in a real window, on an X server of the test's own."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

from harness import BUTAI, SANITIZERS, butai
from playing import BLUE, GRAY, GREEN, RED, menu_game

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


def test_playing_in_a_window(tmp_path, display):
    env = {**os.environ, **SANITIZERS, "DISPLAY": display, "XDG_RUNTIME_DIR": str(tmp_path),
           "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "absent",
           "XDG_DATA_HOME": str(tmp_path / "data")}

    def xdotool(words):
        return subprocess.run(["xdotool", *words.split()], env=env, check=True, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE_SECONDS).stdout

    def expect(color, x=8, y=8):
        wait_until(lambda: ImageGrab.grab(xdisplay=display).getpixel((x, y)) == color)

    xdotool("mousemove 20 20")
    with subprocess.Popen([BUTAI, "run", "--story", menu_game(tmp_path)], env=env, text=True,
                          stderr=subprocess.PIPE) as game:
        try:
            expect(GRAY)
            window = xdotool("search --onlyvisible --name ^main").strip()
            xdotool(f"windowfocus --sync {window} key Down Down Return")
            expect(GREEN)
            xdotool("click 1")
            expect(GRAY)
            wait_until(lambda: is_asleep(game))

            # Half the size, between bars 120 pixels tall.
            xdotool(f"windowmove {window} 0 0 windowsize --sync {window} 640 600")
            expect((0, 0, 0), y=119)
            expect(GRAY, y=120)
            xdotool(f"mousemove 320 {120 + 434 // 2} click 1")
            expect(BLUE, y=120)
            xdotool("key space 1")
            expect(RED, y=120)
        finally:
            # The standard system asks before it quits.
            game.terminate()
            time.sleep(0.5)
            game.terminate()
        errors = game.communicate(timeout=PATIENCE_SECONDS)[1]
    assert game.returncode == 0 and "playing without sound" in errors, errors
    assert any((tmp_path / "data/butai/main").iterdir())


def test_without_a_display_it_points_to_the_terminal(tmp_path):
    done = butai("run", menu_game(tmp_path), env={
        "DISPLAY": "", "SDL_VIDEODRIVER": "x11", "XDG_DATA_HOME": str(tmp_path)})
    assert done.returncode == 2 and "no display" in done.stderr and "`butai play`" in done.stderr
