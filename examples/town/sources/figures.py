"""People and plants, modelled as ellipsoids and painted flat, from any side."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import math
import random
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter

Triple = tuple[float, float, float]
Blob = tuple[Triple, Triple, int]  # Its centre, its radii and its colour.
SKIN, INK, SHOE = 0xFBD9BC, 0x33262E, 0x5A3D30


def channels(color: int) -> Triple:
    return color >> 16, color >> 8 & 255, color & 255


def paint(blobs: list[Blob], heading: float, size: tuple[int, int], height: float) -> Image.Image:
    """Seen from a little above. `height` is that of the picture, in the blobs' units."""
    wide, tall = size[0] * 3, size[1] * 3
    turn, tilt = math.radians(-heading), math.radians(12)
    right = np.array([math.cos(turn), 0, -math.sin(turn)])
    level = np.array([math.sin(turn), 0, math.cos(turn)])
    back = level * math.cos(tilt) + np.array([0, math.sin(tilt), 0])
    up = np.cross(back, right)
    rows, columns = np.mgrid[:tall, :wide] * (height / tall)
    across, down = columns - height * wide / tall / 2, height * 0.965 - rows
    origins = across[..., None] * right + down[..., None] * up
    light = (up * 0.75 + back * 0.55 - right * 0.35)
    nearest, pixels = np.full((tall, wide), -np.inf), np.zeros((tall, wide, 4))
    for centre, radii, color in blobs:
        near = (abs(across - right @ centre) < max(radii)) & (abs(down - up @ centre) < max(radii))
        start, ray = (origins[near] - centre) / radii, back / radii
        half = start @ ray / (ray @ ray)
        square = half**2 - ((start**2).sum(-1) - 1) / (ray @ ray)
        depth = np.sqrt(np.maximum(square, 0)) - half
        normal = (start + depth[:, None] * ray) / radii
        lit = normal @ light / np.linalg.norm(normal, axis=-1)
        tone = np.select([lit[:, None] > 0.82, lit[:, None] > 0.25],
                         [np.array([1.08, 1.07, 1.0]), np.ones(3)], np.array([0.76, 0.76, 0.86]))
        shows = (square > 0) & (depth > nearest[near])
        near[near] = shows
        nearest[near] = depth[shows]
        pixels[near, :3] = tone[shows] * channels(color)
        pixels[near, 3] = 255
    body = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    picture = Image.new("RGBA", body.size, (52, 44, 52, 255))
    picture.putalpha(body.getchannel("A").filter(ImageFilter.MaxFilter(7)))
    picture.alpha_composite(body)
    return picture.reduce(3)


@dataclass
class Person:
    hair: int
    coat: int
    trim: int
    has_skirt: bool = False
    has_tail: bool = False
    hat: int = 0

    def blobs(self, swing: float) -> list[Blob]:
        blobs: list[Blob] = [
            ((0, 1.08, 0.02), (0.29, 0.27, 0.27), SKIN),
            ((0, 1.15, -0.05), (0.33, 0.30, 0.30), self.hair),
            ((0, 0.60, 0), (0.19, 0.26, 0.15), self.coat),
            ((0, 0.80, 0), (0.18, 0.06, 0.17), self.trim),
            ((0, 0.43, 0), (0.26, 0.17, 0.23) if self.has_skirt else (0.2, 0.1, 0.16), self.coat),
            ((0, 0.52, 0), (0.205, 0.035, 0.175), SHOE)]
        blobs += [((x, 1.26 - abs(x) * 0.35, 0.2 - abs(x) * 0.35), (0.1, 0.11, 0.09), self.hair)
                  for x in (-0.2, -0.08, 0.06, 0.19)]
        for side in (-1, 1):
            step = side * swing
            blobs += [((side * 0.11, 1.05, 0.255), (0.034, 0.056, 0.03), INK),
                      ((side * 0.1, 1.075, 0.28), (0.012, 0.014, 0.01), 0xFFFFFF),
                      ((side * 0.17, 0.97, 0.2), (0.04, 0.022, 0.03), 0xF5A598),
                      ((side * 0.09, 0.24, step * 0.07), (0.065, 0.19, 0.075), 0x4A4660),
                      ((side * 0.09, 0.06 + max(step, 0) * 0.04, step * 0.16 + 0.03),
                       (0.075, 0.065, 0.11), SHOE),
                      ((side * 0.22, 0.63, -step * 0.05), (0.06, 0.15, 0.07), self.coat),
                      ((side * 0.25, 0.48, -step * 0.13), (0.05, 0.055, 0.05), SKIN)]
        if self.has_tail:
            blobs += [((swing * 0.03, 1.0, -0.38), (0.11, 0.26, 0.11), self.hair),
                      ((0, 1.25, -0.34), (0.08, 0.06, 0.06), self.trim)]
        if self.hat:
            blobs += [((0, 1.32, -0.03), (0.45, 0.04, 0.43), self.hat),
                      ((0, 1.35, -0.03), (0.28, 0.17, 0.27), self.hat)]
        return blobs

    def sheet(self) -> Image.Image:
        """In WOLF RPG Editor's layout for eight directions."""
        sheet = Image.new("RGBA", (6 * 80, 4 * 128))
        for row, headings in enumerate([(0, -45), (-90, 45), (90, -135), (180, 135)]):
            for column in range(6):
                frame = paint(self.blobs(column % 3 - 1), headings[column // 3], (80, 128), 1.64)
                sheet.paste(frame, (column * 80, row * 128))
        return sheet


def foliage(seed: int, colors: list[int], middle: float, radii: Triple, count: int) -> list[Blob]:
    chance = random.Random(seed)
    blobs: list[Blob] = [((0, middle, 0), radii, colors[0])]
    for _ in range(count):
        way = np.array([chance.gauss(0, 1), chance.gauss(0, 1), abs(chance.gauss(0, 1))])
        x, y, z = way / np.linalg.norm(way) * radii
        size = chance.uniform(0.14, 0.26) * radii[0]
        shade = (y / radii[1] + 1) / 2 * len(colors) + chance.uniform(-0.6, 0.6)
        blobs.append(((x, middle + y, z), (size, size * 0.8, size),
                      colors[min(max(int(shade), 0), len(colors) - 1)]))
    return blobs


def tree(seed: int, colors: list[int]) -> Image.Image:
    trunk: list[Blob] = [((0, 0.9, 0), (0.17, 1.2, 0.17), 0x7A5638),
                         ((0, 0.02, 0), (0.3, 0.16, 0.25), 0x7A5638)]
    return paint(trunk + foliage(seed, colors, 2.45, (1.2, 1.1, 1), 130), 0, (208, 256), 4)


def bush() -> Image.Image:
    leaves = foliage(3, [0x3F7A45, 0x569549, 0x79B356], 0.36, (0.46, 0.36, 0.4), 50)
    blossom = foliage(4, [0xF6F0E0, 0xF4A6BC], 0.38, (0.52, 0.41, 0.52), 22)[1:]
    return paint(leaves + [(at, (0.04, 0.04, 0.04), color) for at, _, color in blossom],
                 0, (128, 96), 0.95)
