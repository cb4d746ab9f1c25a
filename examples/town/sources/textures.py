"""Textures that tile."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from figures import channels

SIDE = 256
Grid = NDArray[np.float64]
DOWN, ACROSS = np.mgrid[:SIDE, :SIDE] / SIDE
TIMBER = "#6B4630"


def noise(seed: int, across: float, down: float) -> Grid:
    """About -1 to 1, with so many features each way."""
    waves = np.fft.fftfreq(SIDE, 1 / SIDE)
    keep = np.exp(-(waves / across)**2 - (waves[:, None] / down)**2)
    field = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=keep.shape)) * keep)
    return np.asarray(field.real / field.real.std() / 2)


def tinted(color: int, shade: Grid) -> Image.Image:
    """Shadows lean to blue and lights to yellow."""
    pixels = (1 + shade[..., None] * np.array([1.1, 1, 0.75])) * channels(color)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def courses(color: int, columns: int, rows: int, lap: float = 0) -> Image.Image:
    """Bricks, or with a `lap` tiles that shade the row below."""
    row = (DOWN * rows).astype(int)
    along = ACROSS * columns + row % 2 / 2
    own = np.random.default_rng(rows).uniform(-0.08, 0.08, (rows, columns))
    edge = np.minimum((0.5 - abs(along % 1 - 0.5)) / columns,
                      (0.5 - abs(DOWN * rows % 1 - 0.5)) / rows)
    joint = np.clip(1.4 - edge * 130 + noise(1, 20, 20) * 0.3, 0, 1)
    return tinted(color, own[row, along.astype(int) % columns] - joint * 0.24
                  + (DOWN * rows % 1 - 0.6) * lap + noise(2, 40, 40) * 0.035)


def cobbles() -> Image.Image:
    chance = np.random.default_rng(5)
    centres = (np.mgrid[:7, :7].reshape(2, -1).T + chance.uniform(-0.3, 0.3, (49, 2))) / 7
    offsets = (np.stack([DOWN, ACROSS], -1)[:, :, None] - centres + 0.5) % 1 - 0.5
    distances = np.linalg.norm(offsets, axis=-1)
    nearest = np.sort(distances, axis=-1)
    joint = np.clip(1 - (nearest[..., 1] - nearest[..., 0]) * 55, 0, 1)
    own = chance.uniform(-0.07, 0.07, 49)[distances.argmin(-1)]
    return tinted(0xC4B69E, own - joint * 0.24 + noise(3, 50, 50) * 0.03)


def grass() -> Image.Image:
    image = tinted(0x78A650, noise(4, 4, 4) * 0.07 + noise(5, 70, 30) * 0.08)
    pen = ImageDraw.Draw(image)
    for i, (x, y) in enumerate(np.random.default_rng(6).integers(3, SIDE - 3, (18, 2))):
        pen.ellipse((x - 1, y - 1, x + 1, y + 1), "#FFF6DC" if i % 3 else "#F7D35C")
    return image


def water() -> Image.Image:
    ripples = noise(7, 4, 14)
    return tinted(0x4B93B4, ripples * 0.07 + np.clip(ripples - 0.75, 0, 0.15) * 2.5)


def planks() -> Image.Image:
    board = (ACROSS * 6).astype(int)
    return tinted(0xA57A50, np.sin(board * 2.4) * 0.07 + noise(8, 60, 3) * 0.07
                  - (ACROSS * 6 % 1 < 0.07) * 0.35)


def plaster(color: int) -> Image.Image:
    return tinted(color, noise(9, 6, 6) * 0.02 + noise(10, 60, 60) * 0.015)


def wall(color: int, shutter: str) -> Image.Image:
    """One bay of a timber frame, with its window."""
    image = plaster(color)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, SIDE - 1, SIDE - 1), outline=TIMBER, width=9)
    pen.line((0, 196, SIDE, 196), TIMBER, 9)
    pen.line((0, 196, 70, SIDE), TIMBER, 9)
    pen.line((SIDE, 196, 186, SIDE), TIMBER, 9)
    pen.rectangle((58, 58, 198, 164), shutter)
    for y in range(66, 164, 12):
        pen.line((62, y, 194, y), "#3D4A4F", 1)
    pen.rectangle((86, 54, 170, 168), "#486C8E", TIMBER, 6)
    pen.polygon([(92, 130), (150, 60), (164, 60), (92, 148)], "#8FB4CE")
    pen.line((128, 54, 128, 168), "#F1E8D6", 4)
    pen.line((92, 108, 164, 108), "#F1E8D6", 4)
    for x in range(84, 176, 9):
        pen.ellipse((x - 7, 156 + x % 5, x + 7, 174), "#4F8A48")
        pen.ellipse((x - 3, 154 + x % 7, x + 3, 160 + x % 7), "#EE6A70" if x % 2 else "#FFE9A8")
    pen.rectangle((78, 170, 178, 184), "#8A5C3A")
    return image


def door() -> Image.Image:
    image = planks()
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, SIDE - 1, SIDE + 20), outline=TIMBER, width=18)
    for y in (60, 196):
        pen.line((18, y, 170, y), "#3B3638", 7)
    pen.ellipse((190, 128, 216, 144), "#E3BC5A")
    return image


def awning() -> Image.Image:
    stripe = ((ACROSS * 8).astype(int) % 2)[..., None]
    pixels = np.where(stripe, channels(0xF6EEDC), channels(0xD2544A))
    return Image.fromarray(pixels.astype(np.uint8))


def railing() -> Image.Image:
    image = Image.new("RGBA", (SIDE, SIDE))
    pen = ImageDraw.Draw(image)
    for x in range(16, SIDE, 64):
        pen.rectangle((x, 20, x + 20, SIDE), "#8A6240")
    pen.rectangle((0, 14, SIDE, 48), "#A57A50")
    pen.rectangle((0, 176, SIDE, 198), "#96704A")
    return image


def clock() -> Image.Image:
    image = Image.new("RGBA", (SIDE, SIDE))
    pen = ImageDraw.Draw(image)
    pen.ellipse((4, 4, 251, 251), "#F8F1DE", "#B8923F", 14)
    for angle in np.arange(12) * np.pi / 6:
        pen.line([(128 + np.sin(angle) * r, 128 + np.cos(angle) * r) for r in (84, 102)],
                 "#33262E", 7)
    pen.line([(128, 52), (128, 128), (176, 156)], "#33262E", 10)
    return image
