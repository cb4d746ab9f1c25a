"""Capturing the stage, and working out with numpy what it should show.

Every image is a premultiplied array of floats by row, column and channel."""

import io
from itertools import product

import numpy as np
from PIL import Image

from playing import Run, render, write_game

WIDTH, HEIGHT = 1280, 720
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)
SECOND = "ms(1000)"
ITEMS = """
use std::screen::{BOTTOM_CENTER, CENTER, Flip, degrees, pose, rgba, stretch};
use std::screen::anim::{Direction, blinds, masked, masked_with, push, rule_with, slide};
use std::shaders::{color, mask, mix, motion, texture};
static ON: Setting<bool> = setting(true);
static OFF: Setting<bool> = setting(false);
"""


def waves(seed, width, height, alpha=None):
    """Bytes that are smooth, so that filters agree on them, and nowhere symmetric."""
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    rates = np.random.default_rng(seed).uniform(0.02, 0.07, (3, 3))
    channels = [128 + 120 * np.sin(a * x + b * y + 100 * c) for a, b, c in rates]
    channels.append(np.full(x.shape, 255) if alpha is None else alpha(x / width, y / height))
    return np.dstack(channels).round().astype(np.uint8)


# Each mixture of black, white and a middle level, in columns.
EXTREMES = np.tile([[[*color, 255] for color in product((0, 140, 255), repeat=3)]], (27, 1, 1))
FILES = {
    "extremes": EXTREMES.astype(np.uint8),
    "crossed": EXTREMES.astype(np.uint8).swapaxes(0, 1),
    "sky": waves(1, WIDTH, HEIGHT),
    "sea": waves(2, WIDTH, HEIGHT),
    "card": waves(3, 120, 80),
    "other": waves(8, 120, 80),
    "tall": waves(4, 60, 160),
    "ghost": waves(5, 100, 100, lambda x, y: np.clip(500 * np.minimum(x, y) - 100, 0, 255)),
    "noise": np.random.default_rng(6).integers([0, 0, 0, 255], 256, (51, 33, 4), np.uint8),
    "mask": waves(7, WIDTH, HEIGHT)[..., [0, 0, 0, 3]],
}


def premultiplied(pixels):
    image = np.asarray(pixels, np.float32) / 255
    image[..., :3] *= image[..., 3:]
    return image


IMAGES = {name: premultiplied(pixels) for name, pixels in FILES.items()}
SKY, SEA = IMAGES["sky"], IMAGES["sea"]


def flat(color, width=WIDTH, height=HEIGHT):
    return np.tile(premultiplied(color), (height, width, 1))


def placed(image, at, anchor=(0, 0), scale=1.0, turn=0.0):
    """The image on a clear screen. The edge of a turned one is NaN, which matches anything."""
    image = IMAGES[image] if isinstance(image, str) else image
    height, width = image.shape[:2]
    z = (X - at[0] + 1j * (Y - at[1])) * np.exp(-1j * np.radians(turn)) / scale
    u, v = z.real + anchor[0] * width, z.imag + anchor[1] * height
    depth = np.minimum(np.minimum(u, width - u), np.minimum(v, height - v)) * scale
    inside = depth > 0
    u, v = np.clip(u[inside] - 0.5, 0, width - 1), np.clip(v[inside] - 0.5, 0, height - 1)
    left, top = u.astype(int), v.astype(int)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    screen = np.zeros((HEIGHT, WIDTH, 4), np.float32)
    screen[inside] = mix(mix(image[top, left], image[top, right], u - left),
                         mix(image[bottom, left], image[bottom, right], u - left), v - top)
    if turn % 90:
        screen[abs(depth) < 1] = np.nan
    return screen


def mix(old, new, amount):
    return old + (new - old) * np.asarray(amount, np.float32)[..., None]


def to_linear(image):
    """Both of these take and give premultiplied colour."""
    c = straight(image)
    return with_alpha(np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4), image)


def to_srgb(image):
    c = straight(image)
    return with_alpha(np.where(c <= 0.0031308, c * 12.92, 1.055 * c ** (1 / 2.4) - 0.055), image)


def straight(image):
    return np.clip(image[..., :3] / np.maximum(image[..., 3:], 1e-9), 0, 1)


def with_alpha(color, image):
    return np.concatenate([color * image[..., 3:], image[..., 3:]], axis=-1)


def pasted(*tiles, onto=None):
    """A screen with each (image, (x, y)) in place of what was there."""
    screen = np.zeros((HEIGHT, WIDTH, 4), np.float32) if onto is None else onto.copy()
    for image, (x, y) in tiles:
        screen[y:y + image.shape[0], x:x + image.shape[1]] = image
    return screen


def stack(*layers):
    result = layers[0]
    for layer in layers[1:]:
        result = layer + result * (1 - layer[..., 3:])
    return result


def expect(capture, *layers, tolerance=2):
    error = abs(capture - stack(*layers)[..., :3] * 255).max(axis=2)
    assert np.isnan(error).mean() < 0.01
    wrong = np.argwhere(error > tolerance + 0.01)
    assert not len(wrong), f"{len(wrong)} pixels from (y, x) {wrong[0]}, by {np.nanmax(error)}"


def change(target, value, animation="instant()"):
    return f"{target}.change({value}).apply_animation({animation});"


def swap(layer, name, transition="cut()"):
    return change(layer, f'asset("{name}.png")', transition)


def entity(number, image=None, at=(0, 0), **settings):
    """Shows an entity. Each setting names a property, or a `set_` method without that prefix."""
    this = f"s.entity(EntityId({number}))"
    code = swap(f"{this}.image()", image) if image else ""
    for name, value in {"position": f"point{at}", "opacity": 1.0, **settings}.items():
        tweened = name in ("position", "opacity", "scale", "rotation", "fill", "stretch",
                           "filter", "mix", "mask", "local_motion")
        code += change(f"{this}.{name}()", value) if tweened else f"{this}.set_{name}({value});"
    return code


def named_in(code):
    """The files of the images that the code names."""
    assets = {}
    for name in (name for name in FILES if f'"{name}.png"' in code):
        out = io.BytesIO()
        Image.fromarray(FILES[name]).save(out, "PNG", compress_level=0)
        assets[f"{name}.png"] = out.getvalue()
    return assets


def capture(folder, *steps, items="", shaders=None, warnings=()):
    """Plays steps that each start on the sky, with no text window. A step is a render's code, or
    that and the milliseconds after which to look. It must warn of just the `warnings`."""
    steps = [(step, 0) if isinstance(step, str) else step for step in steps]
    base = swap("s.background()", "sky") + change("s.hud().text_window()", "Visibility::Hidden") \
        + change("s.hud().quick_menu()", "Visibility::Hidden")
    items += "".join(render(f"r{i}", base + code, "Screen::empty()")
                     for i, (code, _) in enumerate(steps))
    story = "".join(f's!(render = r{i}, t![""]);' for i in range(len(steps)))
    game = write_game(folder, story, ITEMS + items, {**named_in(items), **(shaders or {})})
    run = Run(game, "; wait 2000; key Enter; ".join(
        f"wait {wait}; capture c{i}" for i, (_, wait) in enumerate(steps)))
    skipped = [line for line in run.stderr.splitlines() if line.startswith("warning")]
    assert len(skipped) == len(warnings), skipped
    assert all(each in run.stderr for each in warnings), skipped
    return [run[f"c{i}"] for i in range(len(steps))]
