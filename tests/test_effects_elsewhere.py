"""Effects look the same on OpenGL, from a built game, and in a window of another shape."""

import os
import subprocess

import numpy as np
import pytest
from PIL import ImageGrab

from building import build, light_butai  # noqa: F401
from harness import BUTAI, SANITIZERS, butai
from pictures import ITEMS, change, entity, named_in, swap
from playing import Run, render, write_game
from test_window import display, wait_until  # noqa: F401

SHADER = """struct Args { tint: vec4f }
fn effect(uv: vec2f) -> vec4f {
    var color = kg_source(vec2(1.0 - uv.x, uv.y));
    for (var i = 0; i < 2; i++) { color *= args.tint; }
    return color;
}"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A game with its own filter, a mix over the window and a stalled motion; and its picture."""
    items = "#[shader_arg] struct Tint { color: Color }" + render(
        "r", swap("s.background()", "sky")
        + change("s.hud().text_window()", "Visibility::Hidden")
        + change("s.hud().quick_menu()", "Visibility::Hidden")
        + change("s.filter()", 'Some(std::screen::shader::filter(asset("tint.wgsl"), '
                 "Tint { color: rgb(255, 200, 150) }))")
        + entity(1, "card", (100, 100), plane="Plane::OverWindow", mix="Some(mix::difference())")
        + entity(2, "card", (600, 300), mask="Some(mask::radial(CENTER))",
                 local_motion="Some(motion::sine_integral(offset(90, 0), 500.0, ms(10)))"))
    game = write_game(tmp_path_factory.mktemp("game"), "s!(render = r);", ITEMS + items,
                      {**named_in(items), "tint.wgsl": SHADER})
    run = Run(game, "wait 1000; capture c")
    assert "warning" not in run.stderr
    return game, run["c"]


def test_on_opengl(played, monkeypatch):
    game, picture = played
    monkeypatch.setenv("BUTAI_GPU", "gl")
    assert abs(Run(game, "wait 1000; capture c")["c"] - picture).max() <= 2


def test_a_built_game_carries_its_shaders(played, light_butai, tmp_path):  # noqa: F811
    game, picture = played
    build(light_butai, game, tmp_path / "built")
    assert (Run(tmp_path / "built", "wait 1000; capture c")["c"] == picture).all()


def test_a_broken_shader_fails_the_build(tmp_path):
    game = write_game(tmp_path, "s!();", 'const S: std::screen::shader::MaskShader<()> = '
                      'asset("s.wgsl");', {"s.wgsl": "alias Args = KgNoArgs;\nfn effect( {}"})
    done = butai("build", game, "-o", tmp_path / "built")
    assert done.returncode == 1 and "shader `s.wgsl` (mask): line 2: " in done.stderr
    assert not (tmp_path / "built").exists()


def test_in_a_window_between_bars(played, display, tmp_path):  # noqa: F811
    game, picture = played
    env = {**os.environ, **SANITIZERS, "DISPLAY": display, "XDG_RUNTIME_DIR": str(tmp_path),
           "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy", "XDG_DATA_HOME": str(tmp_path)}

    def shows(wanted, top):
        seen = np.asarray(ImageGrab.grab(xdisplay=display))[top:, :wanted.shape[1]]
        return (abs(seen[:len(wanted)] - wanted).max(axis=2) > 6).mean() < 0.005

    with subprocess.Popen([BUTAI, "run", "--story", game], env=env,
                          stderr=subprocess.DEVNULL) as player:
        try:
            wait_until(lambda: shows(picture, 0))
            subprocess.run("xdotool search --onlyvisible --name ^main windowmove 0 0 "
                           "windowsize --sync 640 600".split(), env=env, check=True, timeout=60)
            wait_until(lambda: shows(picture.reshape(360, 2, 640, 2, 3).mean(axis=(1, 3)), 120))
        finally:
            player.kill()
