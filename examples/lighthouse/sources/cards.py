"""Lettering and overlays. The lettering needs the fonts EB Garamond and IPAex Mincho."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import numpy as np
from PIL import Image

from paint import HEIGHT, WIDTH, X, Y, Field, fog, image, noise, rgb, step
from svg import group, line, mirrored, path, render, soft, tag


def lettering(y: int, size: int, spacing: int, words: str, family: str = "EB Garamond") -> str:
    return tag("text", words, x=400, y=y, font_size=size, letter_spacing=spacing,
               font_family=family, text_anchor="middle")


def card(heading: str, english: str, japanese: str, ink: str = "#fff8e8",
         halo: str = "#0a1030") -> Image.Image:
    words = (lettering(96, 21, 7, heading) + lettering(180, 80, 2, english)
             + lettering(274, 34, 16, japanese, "IPAexMincho"))
    ornament = mirrored(400, line("M420,216 H640", "#dcae55", 1.2),
                        path("M400,208 L408,216 L400,224Z", "#dcae55"))
    shade = tag("ellipse", cx=400, cy=184, rx=320, ry=104, fill=halo, opacity=0.42)
    return render(soft(32, shade) + soft(4, words, fill=halo) + ornament
                  + group(words, fill=ink), (800, 370))


def mist() -> Image.Image:
    """Wider than the screen, so that it can drift."""
    density = fog(540, 170, 51) * 0.62 * step(X, 0, 90) * step(X, WIDTH, WIDTH - 90)
    colour = np.broadcast_to(rgb("#8fb0d4"), (HEIGHT, WIDTH, 3))
    return image(np.dstack([colour, density])).resize((1600, HEIGHT))


def tide_rule() -> Image.Image:
    """A transition mask: the new picture rolls in from the sea, like fog."""
    order: Field = X / WIDTH * 0.7 + noise(X / 260, Y / 90, 52) * 0.6
    return image((order - order.min()) / np.ptp(order))
