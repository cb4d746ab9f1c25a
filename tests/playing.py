"""Small games, their pictures and sounds, and headless runs of them."""

import io
import wave

import numpy as np
from PIL import Image

from harness import butai, write_files

RATE = 48000
IMPORTS = """
use std::screen::VAlign;
use std::screen::audio::{fade_out_in, switch};
use std::narrative::text::{font, reveal_instant, size, speed, speed_scale, text_style};
"""


def png(color, size=(1280, 720)):
    out = io.BytesIO()
    Image.new("RGB", size, color).save(out, "PNG")
    return out.getvalue()


def wav(samples):
    """A mono file of samples from -1 to 1."""
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(np.asarray(samples) * 32767).astype("<i2").tobytes())
    return out.getvalue()


def render(name, body, start="s"):
    """A render that changes the screen, or with `start="Screen::empty()"` a keyframe."""
    return f"const fn {name}(s: Screen) -> Screen {{ let mut s = {start}; {body} s }}\n"


def write_game(folder, steps, items="", assets=None):
    """A game whose entry runs `steps`. They begin on line 2 of main.kix."""
    source = f"#[entry] #[scene] pushdown fn Main() {{\n{steps}\n}}\n{items}{IMPORTS}"
    files = {f"assets/{name}": contents for name, contents in (assets or {}).items()}
    return write_files(folder, {"main.kix": source, **files}) / "main.kix"


RED, GREEN, BLUE, GRAY = (200, 0, 0), (0, 200, 0), (0, 0, 200), (120, 120, 120)
COLORS = {"red": RED, "green": GREEN, "blue": BLUE, "gray": GRAY}
PICTURES = {f"{name}.png": png(color) for name, color in COLORS.items()}
BACKDROPS = "".join(
    render(name, f's.background().change(asset("{name}.png")).apply_animation(cut());')
    for name in COLORS)
GO = "enum Go { Red, Green, Blue }\n"
ARMS = 't!["Red"] => Go::Red, t!["Green"] => Go::Green, t!["Blue"] => Go::Blue'
SHOW_ANSWER = "{ Go::Red => s!(render = red), Go::Green => s!(render = green), " \
    "Go::Blue => s!(render = blue) }"


def game(folder, steps, items="", assets=None):
    """The same, with a render named after each colour that fills the screen with it."""
    return write_game(folder, steps, items + GO + BACKDROPS, {**PICTURES, **(assets or {})})


def menu_game(folder, menu=""):
    """Asks for a colour and shows it, for ever. A gray screen comes with the menu."""
    return game(folder,
                f'loop {{ match choice!{{ id = "c", render = ask, {ARMS} }} {SHOW_ANSWER} }}',
                render("ask", menu, "gray(s)"))


class Run:
    """A finished headless run. `script` is its bytes, or commands with "; " between them."""

    def __init__(self, game, script, *options, status=0, story=True):
        self.out = game.parent / "out"
        write_files(game.parent, {
            "script": script if isinstance(script, bytes) else script.replace("; ", "\n")})
        done = butai("run", game, "--headless", "--script", game.parent / "script",
                     "--out", self.out, *["--story"] * story, *options)
        assert done.returncode == status, done.stderr
        self.stdout, self.stderr = done.stdout, done.stderr

    def __getitem__(self, capture):
        """Its pixels, by row, column and channel."""
        return np.asarray(Image.open(self.out / f"{capture}.png").convert("RGB")).astype(int)

    def sound(self):
        """The left channel of audio.wav."""
        with wave.open(str(self.out / "audio.wav")) as file:
            assert (file.getnchannels(), file.getframerate()) == (2, RATE)
            return np.frombuffer(file.readframes(file.getnframes()), "<i2")[::2] / 32767
