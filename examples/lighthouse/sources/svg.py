"""Writing SVG, and rendering it with rsvg-convert."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import io
import subprocess
from collections.abc import Iterable

import numpy as np
from PIL import Image

Point = tuple[float, float]
BLURS = (1, 2, 4, 8, 16, 32)


def tag(name: str, *children: str, **attributes: object) -> str:
    """An element. Underscores in attribute names become hyphens."""
    written = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{''.join(children)}</{name}>"


def group(*children: str, **attributes: object) -> str:
    return tag("g", *children, **attributes)


def path(outline: str, fill: str, **attributes: object) -> str:
    return tag("path", d=outline, fill=fill, **attributes)


def inked(outline: str, fill: str, ink: str, width: float = 2) -> str:
    return path(outline, fill, stroke=ink, stroke_width=width)


def line(outline: str, colour: str, width: float, **attributes: object) -> str:
    return path(outline, "none", stroke=colour, stroke_width=width, **attributes)


def oval(x: float, y: float, rx: float, ry: float, fill: str, **attributes: object) -> str:
    return tag("ellipse", cx=x, cy=y, rx=rx, ry=ry, fill=fill, **attributes)


def box(x: float, y: float, w: float, h: float, fill: str, **attributes: object) -> str:
    return tag("rect", x=x, y=y, width=w, height=h, fill=fill, **attributes)


def polygon(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points) + "Z"


def soft(radius: int, *children: str, **attributes: object) -> str:
    """Blurs by one of `BLURS`."""
    return group(*children, filter=f"url(#blur{radius})", **attributes)


def within(outline: str, *children: str) -> str:
    name = f"clip{abs(hash(outline))}"
    return (tag("clipPath", path(outline, "#000"), id=name)
            + group(*children, clip_path=f"url(#{name})"))


def placed(x: float, y: float, scale: float, *children: str) -> str:
    return group(*children, transform=f"translate({x} {y}) scale({scale})")


def mirrored(axis: float, *children: str) -> str:
    """The children, and their reflection in the line x = `axis`."""
    return "".join(children) + group(*children, transform=f"matrix(-1 0 0 1 {2 * axis} 0)")


def gradient(name: str, start: Point, end: Point, *colours: str) -> str:
    """Defines `url(#name)`, with evenly spaced stops."""
    stops = (tag("stop", offset=i / (len(colours) - 1), stop_color=colour)
             for i, colour in enumerate(colours))
    return tag("linearGradient", *stops, id=name, gradientUnits="userSpaceOnUse",
               x1=start[0], y1=start[1], x2=end[0], y2=end[1])


def taper(curve: str, width: float, root: float = 0) -> str:
    """The outline of a brush stroke along a cubic curve, given as four "x,y" points.

    It ends in a point. It begins in one too, or else `root` of the way into its swell."""
    a, b, c, d = (complex(*map(float, point.split(","))) for point in curve.split())
    t = np.linspace(0, 1, 28)
    spine = (1 - t)**3 * a + 3 * t * (1 - t)**2 * b + 3 * t * t * (1 - t) * c + t**3 * d
    heading = np.gradient(spine)
    swell = np.abs(np.sin(np.pi * (root + (1 - root) * t)))**0.8
    side = 1j * heading / np.abs(heading) * swell * width / 2
    return polygon((p.real, p.imag) for p in [*(spine + side), *(spine - side)[::-1]])


def brush(colour: str, width: float, *curves: str, opacity: float = 1) -> str:
    return group(*(path(taper(curve, width), colour) for curve in curves), opacity=opacity)


def render(drawing: str, size: tuple[int, int], zoom: float = 1) -> Image.Image:
    blurs = (tag("filter", tag("feGaussianBlur", stdDeviation=radius), id=f"blur{radius}",
                 x="-100%", y="-100%", width="300%", height="300%",
                 color_interpolation_filters="sRGB") for radius in BLURS)
    document = tag("svg", *blurs, drawing, xmlns="http://www.w3.org/2000/svg", width=size[0],
                   height=size[1], stroke_linejoin="round", stroke_linecap="round")
    png = subprocess.run(["rsvg-convert", "--zoom", str(zoom)], input=document.encode(),
                         stdout=subprocess.PIPE, check=True).stdout
    return Image.open(io.BytesIO(png)).convert("RGBA")
