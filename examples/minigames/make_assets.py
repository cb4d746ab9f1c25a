#!/usr/bin/python3
"""Makes the pictures and sounds of both games."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import math
import random
import wave
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter

HERE = Path(__file__).resolve().parent
FINE = 3  # Everything is drawn this much larger, and then shrunk to smooth its edges.
RATE = 22050
Point = tuple[float, float]


class Sketch:
    def __init__(self, width: int, height: int, *sky: str) -> None:
        self.size = width, height
        self.image = Image.new("RGBA", (width * FINE, height * FINE))
        if sky:
            strip = Image.new("RGBA", (1, len(sky)))
            strip.putdata([ImageColor.getcolor(colour, "RGBA") for colour in sky])
            self.image = strip.resize(self.image.size, Image.Resampling.BICUBIC)
        self.pen = ImageDraw.Draw(self.image)

    def oval(self, x: float, y: float, rx: float, ry: float, colour: str) -> None:
        self.pen.ellipse([n * FINE for n in (x - rx, y - ry, x + rx, y + ry)], colour)

    def shape(self, colour: str, *points: Point) -> None:
        self.pen.polygon([(x * FINE, y * FINE) for x, y in points], colour)

    def ridge(self, level: float, height: float, length: float, colour: str) -> None:
        x = np.arange(0, 1290, 10)
        crest = zip(x, level - height * (np.sin(x / length + level) + np.sin(x / length * 2.3) / 3))
        self.shape(colour, *crest, (1280, 720), (0, 720))

    def blur(self, radius: float) -> None:
        self.image.paste(self.image.filter(ImageFilter.GaussianBlur(radius * FINE)))

    def save(self, name: str) -> None:
        path = HERE / name
        path.parent.mkdir(exist_ok=True)
        self.image.resize(self.size, Image.Resampling.LANCZOS).save(path, quality=90)


def orchard() -> None:
    chance = random.Random(1)
    s = Sketch(1280, 720, "#6fa8d6", "#a9cde4", "#f6e3bd", "#f7cf9a")
    for x, y in [(220, 130), (640, 80), (560, 290), (1130, 120)]:
        for _ in range(9):
            s.oval(x + chance.uniform(-90, 90), y + chance.uniform(-12, 12), 60, 16, "#f3f4f0")
    s.blur(5)
    s.ridge(470, 46, 170, "#a9b9c9")
    s.ridge(530, 30, 120, "#93a68f")
    s.ridge(600, 14, 210, "#c4ad5e")
    s.shape("#4d3626", (1092, 670), (1138, 670), (1124, 500), (1190, 420), (1180, 412),
            (1112, 474), (1040, 410), (1032, 420), (1100, 505))
    for colour, radius, count in [("#4f6134", 34, 70), ("#6d7c3b", 22, 60), ("#f08a24", 9, 34)]:
        for _ in range(count):
            turn, reach = chance.uniform(0, math.tau), math.sqrt(chance.random())
            s.oval(1112 + 135 * reach * math.cos(turn), 410 + 70 * reach * math.sin(turn),
                   radius, radius * 0.85, colour)
    s.ridge(662, 5, 90, "#75803c")
    s.shape("#2c2a33", (118, 668), (128, 668), (138, 632), (146, 668), (156, 668), (150, 610),
            (124, 610))
    s.shape("#33507e", (116, 630), (158, 630), (152, 574), (124, 574))
    s.oval(138, 562, 14, 15, "#e8bd96")
    s.shape("#d9b566", (106, 558), (170, 558), (138, 534))
    s.save("stones/assets/orchard.webp")


def crow(name: str, wing_tip: float) -> None:
    s = Sketch(104, 96)
    s.shape("#1b1c26", (44, 46), (62, 46), (50, wing_tip), (38, wing_tip * 0.8 + 10))
    s.shape("#262836", (30, 44), (3, 40), (6, 58), (32, 55))
    s.oval(50, 50, 26, 12, "#262836")
    s.oval(76, 44, 11, 10, "#262836")
    s.shape("#55505a", (84, 39), (102, 46), (84, 49))
    s.shape("#3a3e55", (38, 48), (64, 48), (42, wing_tip), (22, wing_tip * 0.85 + 7))
    s.oval(79, 42, 2, 2, "#f4f0e0")
    s.save(f"stones/assets/{name}.png")


def stone() -> None:
    s = Sketch(26, 26)
    s.shape("#58534f", (2, 12), (8, 3), (19, 3), (24, 13), (19, 23), (7, 22))
    s.shape("#9a938a", (5, 11), (9, 5), (18, 5), (20, 12), (11, 15))
    s.save("stones/assets/stone.png")


def night() -> None:
    chance = random.Random(2)
    s = Sketch(1280, 720, "#060819", "#0d1233", "#1a1c48", "#35285a")
    for _ in range(160):
        s.oval(chance.uniform(0, 1280), chance.uniform(0, 600), 0.8, 0.8, "#596294")
    s.ridge(660, 22, 150, "#12122b")
    for x in range(-10, 1280, 74):
        top = chance.uniform(672, 696)
        s.shape("#07070f", (x - 6, top + 10), (x + 34, top - 8), (x + 74, top + 10), (x + 66, 720),
                (x + 2, 720))
        s.oval(x + chance.uniform(14, 54), top + 18, 2.5, 3.5, "#b9782f")
    s.save("bullets/assets/night.webp")


def spark(name: str, side: int, colour: str) -> None:
    """A white core in a glow."""
    axis = np.linspace(-1, 1, side)
    distance = np.hypot(*np.meshgrid(axis, axis))[..., None]
    core = np.clip((0.42 - distance) / 0.2, 0, 1)
    pixels = np.dstack([core * 255 + (1 - core) * ImageColor.getrgb(colour),
                        np.clip((1 - distance) * 1.8, 0, 1) ** 2 * 255])
    Image.fromarray(pixels.astype(np.uint8)).save(HERE / f"bullets/assets/{name}.png")


def moth() -> None:
    s = Sketch(44, 40)
    for side in -1, 1:
        s.shape("#9fe8c4", (22, 20), (22 + 14 * side, 24), (22 + 10 * side, 38),
                (22 + 3 * side, 30))
        s.shape("#d6ffe9", (22, 15), (22 + 21 * side, 4), (22 + 17 * side, 22), (22, 23))
    s.oval(22, 20, 3, 10, "#ffffff")
    s.oval(22, 20, 3.5, 3.5, "#ff3050")
    s.save("bullets/assets/moth.png")


def chirp(name: str, seconds: float, hertz: Point, noise: float) -> None:
    """A tone that glides from one pitch to another as it dies away."""
    part = np.linspace(0, 1, int(seconds * RATE))
    tone = np.sin(np.cumsum(np.interp(part, [0, 1], hertz)) * math.tau / RATE)
    hiss = np.convolve(np.random.default_rng(3).uniform(-1, 1, len(part)), np.ones(5) / 3, "same")
    samples = (tone * (1 - noise) + hiss * noise) * np.minimum(part * 30, 1) * (1 - part) ** 2
    with wave.open(str(HERE / name), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 12000).astype("<i2").tobytes())


def main() -> None:
    orchard()
    crow("crow_up", 6)
    crow("crow_down", 88)
    stone()
    chirp("stones/assets/throw.wav", 0.25, (300, 700), 0.85)
    chirp("stones/assets/caw.wav", 0.4, (950, 520), 0.35)
    night()
    spark("gold", 14, "#ffb02e")
    spark("rose", 14, "#ff4f9a")
    spark("ember", 36, "#3fb6ff")
    moth()
    chirp("bullets/assets/singe.wav", 0.45, (500, 80), 0.55)


if __name__ == "__main__":
    main()
