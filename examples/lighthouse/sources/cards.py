"""Lettering and overlays. The lettering needs the fonts EB Garamond and IPAex Mincho."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import numpy as np
from PIL import Image

from paint import HEIGHT, WIDTH, X, Y, Field, beam, fog, image, noise, rgb, step
from svg import group, line, mirrored, path, render, soft, tag


def lettering(y: int, size: int, spacing: int, words: str, family: str = "EB Garamond") -> str:
    return tag("text", words, x=400, y=y, font_size=size, letter_spacing=spacing,
               font_family=family, text_anchor="middle")


def card(heading: str, english: str, japanese: str, is_dawn: bool,
         is_japanese: bool) -> Image.Image:
    ink, halo = ("#27335a", "#fff") if is_dawn else ("#fff8e8", "#0a1030")
    words = lettering(96, 21, 7, heading) + (
        lettering(188, 76, 18, japanese, "IPAexMincho") + lettering(268, 34, 3, english)
        if is_japanese else
        lettering(180, 80, 2, english) + lettering(274, 34, 16, japanese, "IPAexMincho"))
    ornament = mirrored(400, line("M420,216 H640", "#dcae55", 1.2),
                        path("M400,208 L408,216 L400,224Z", "#dcae55"))
    shade = tag("ellipse", cx=400, cy=184, rx=320, ry=104, fill=halo, opacity=0.42)
    return render(soft(32, shade) + soft(4, words, fill=halo) + ornament
                  + group(words, fill=ink), (800, 370))


def light(density: Field, size: tuple[int, int]) -> Image.Image:
    colour = np.broadcast_to(rgb("#ffe2a4"), (HEIGHT, WIDTH, 3))
    return image(np.dstack([colour, density])).resize(size)


def shaft() -> Image.Image:
    """The minigame's beam, which points right."""
    within_edges = step(X, WIDTH, WIDTH - 420) * step(abs(Y - HEIGHT / 2), HEIGHT / 2, HEIGHT / 6)
    return light(beam((0, HEIGHT / 2), 0, 0.17) * 1.9 * within_edges, (760, 400))


def pool() -> Image.Image:
    """Where it meets the water."""
    ripples = 0.5 + noise(X / 160, Y / 26, 53, 3)
    return light(step(np.hypot(X / 640 - 1, Y / 360 - 1), 1, 0.1) * ripples * 0.8, (340, 80))


def mist() -> Image.Image:
    """Wider than the screen, so that it can drift."""
    density = fog(540, 170, 51) * 0.62 * step(X, 0, 90) * step(X, WIDTH, WIDTH - 90)
    colour = np.broadcast_to(rgb("#8fb0d4"), (HEIGHT, WIDTH, 3))
    return image(np.dstack([colour, density])).resize((1600, HEIGHT))


def tide_rule() -> Image.Image:
    """A transition mask: the new picture rolls in from the sea, like fog."""
    order: Field = X / WIDTH * 0.7 + noise(X / 260, Y / 90, 52) * 0.6
    return image((order - order.min()) / np.ptp(order))
