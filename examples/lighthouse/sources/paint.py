"""What SVG is poor at: cloud, water, stone, fog and light. A picture is rows of RGB from 0 to 1."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from svg import Point, render

Field = NDArray[Any]
WIDTH, HEIGHT = 1280, 720
X, Y = np.meshgrid(np.arange(WIDTH, dtype=np.float64), np.arange(HEIGHT, dtype=np.float64))


def rgb(colour: str) -> Field:
    return np.array(ImageColor.getrgb(colour)) / 255.0


def ramp(amount: Field, *colours: str) -> Field:
    stops = np.array([rgb(colour) for colour in colours])
    places = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(amount, places, stops[:, i]) for i in range(3)], axis=-1)


def step(value: Field, low: float, high: float) -> Field:
    """Rises smoothly from 0 at `low` to 1 at `high`, which may be the smaller."""
    t: Field = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def mix(under: Field, over: Field, amount: Field) -> Field:
    return np.asarray(under + (over - under) * amount[..., None])


def shine(picture: Field, colour: str, amount: Field) -> Field:
    """Adds light, which approaches white without clipping."""
    return np.asarray(1 - (1 - picture) * np.exp(-rgb(colour) * amount[..., None]))


def spot(centre: Point, rx: float, ry: float) -> Field:
    return 1 / (1 + ((X - centre[0]) / rx)**2 + ((Y - centre[1]) / ry)**2)**1.5


def noise(x: Field, y: Field, seed: int, octaves: int = 5) -> Field:
    """Fractal value noise from 0 to 1, with features about one unit across."""
    lattice = np.random.default_rng(seed).random((256, 256))
    total = np.zeros_like(x)
    for octave in range(octaves):
        i, j = np.floor(x).astype(int), np.floor(y).astype(int)
        u, v = step(x - i, 0, 1), step(y - j, 0, 1)
        top, bottom = (lattice[i & 255, row & 255] * (1 - u) + lattice[(i + 1) & 255, row & 255] * u
                       for row in (j, j + 1))
        total += (top * (1 - v) + bottom * v) / 2**octave
        x, y = 1.83 * x + 0.9 * y + 17, 1.83 * y - 0.9 * x + 5
    return total / float(2 - 2**(1 - octaves))


def blur(field: Field, radius: float) -> Field:
    if field.ndim == 3:
        return np.stack([blur(field[..., i], radius) for i in range(field.shape[2])], axis=-1)
    margin = 40 if radius < 16 else 140  # Both give sizes that transform quickly.
    padded = np.pad(field, ((margin, margin), (160, 160)), mode="edge")
    pitch = np.fft.fftfreq(len(padded), 1)[:, None]**2 + np.fft.rfftfreq(WIDTH + 320, 1)**2
    response = np.exp(-np.minimum(2 * (np.pi * radius)**2 * pitch, 50))
    return np.fft.irfft2(np.fft.rfft2(padded) * response)[margin:-margin, 160:-160]


def sparks(share: float, seed: int) -> Field:
    """Lights that share of the pixels, most of them faintly."""
    return np.maximum(1 - np.random.default_rng(seed).random(X.shape) / share, 0)**2


def sample(field: Field, x: Field, y: Field) -> Field:
    rows, columns = np.clip(y, 0, HEIGHT - 1).astype(int), np.clip(x, 0, WIDTH - 1).astype(int)
    return np.asarray(field[rows, columns])


def layer(drawing: str) -> Field:
    return np.array(render(drawing, (WIDTH, HEIGHT))) / 255.0


def stencil(drawing: str) -> Field:
    return layer(drawing)[..., 3]


def draw(picture: Field, drawing: str, light: str = "#fff") -> Field:
    drawn = layer(drawing)
    return mix(picture, drawn[..., :3] * rgb(light), drawn[..., 3])


@dataclass(frozen=True)
class Weather:
    sky: tuple[str, ...]    # From overhead down to the horizon.
    cloud: tuple[str, ...]  # From shadow to full light.
    sun: Point
    glow: str
    water: str
    haze: str
    daylight: str           # Multiplies whatever stands in it.
    stars: float = 0
    cover: float = 0.5
    seed: int = 1


def sky(weather: Weather, horizon: float) -> Field:
    picture = ramp(Y / horizon, *weather.sky)
    stars = blur(sparks(0.0012, weather.seed) * noise(X / 200, Y / 200, 3, 2)**2, 0.7) * 26
    picture = shine(picture, "#dfe8ff", stars * weather.stars * step(Y, horizon, 60))
    distance = np.hypot(X - weather.sun[0], Y - weather.sun[1]) + 1
    picture = shine(picture, weather.glow, spot(weather.sun, 260, 150) * 0.9)
    picture = shine(picture, "#fff8e8", step(distance, 26, 22) * 4 + spot(weather.sun, 50, 50))
    # Clouds lie on a plane overhead, and are bright where they thin out towards the sun.
    depth = 1 / (np.maximum(horizon - Y, 0) + 110)
    density = noise((X - 640) * depth * 1.15, depth * 1500, weather.seed, 7)
    density += (weather.cover - 0.5) - 0.2 * spot(weather.sun, 110, 60)
    sunward = sample(blur(density, 2), X + (weather.sun[0] - X) / distance * 12,
                     Y + (weather.sun[1] - Y) / distance * 12)
    light = 0.26 + (density - sunward) * 5 + 0.6 * spot(weather.sun, 620, 330)
    light -= step(density, 0.52, 0.75) * 0.3
    return mix(picture, ramp(light, *weather.cloud),
               step(density, 0.49, 0.59) * step(Y, horizon + 10, horizon - 70) * 0.94)


def swell(horizon: float) -> Field:
    depth = 1 / (np.maximum(Y - horizon, 0) + 26)
    return noise((X - 640) * depth * 3.2, depth * 5200, 8, 4) - 0.5


def glitter(horizon: float, x: float, width: float) -> Field:
    """The path that a light at `x` lays on the water."""
    below = np.maximum(Y - horizon, 0)
    lane: Field = np.exp(-((X - x) / (width + below * 0.42))**2)
    crests = step(swell(horizon) + lane * 0.26, 0.24, 0.38)
    return np.asarray((crests * 2.2 + 0.3) * lane * (Y > horizon))


def seascape(weather: Weather, horizon: float) -> Field:
    above, waves, below = sky(weather, horizon), swell(horizon), np.maximum(Y - horizon, 0)
    mirror = sample(blur(above, 5), X + waves * 50, horizon - below * 0.9 - 34 + waves * 150)
    water = mix(mirror, rgb(weather.water), np.clip(0.3 + below / 520 - waves * 0.9, 0, 1))
    water = shine(water, weather.glow, glitter(horizon, weather.sun[0], 30))
    return mix(above, water, step(Y, horizon - 1, horizon + 1))


def roughen(mask: Field, amount: float) -> Field:
    return blur(sample(mask, X + (noise(X / 34, Y / 22, 4, 4) - 0.5) * amount,
                       Y + (noise(X / 26, Y / 34, 5, 4) - 0.5) * amount), 0.6)


def stone(picture: Field, mask: Field, weather: Weather) -> Field:
    """Fills the mask with faceted rock, lit from the left."""
    warp = noise(X / 60, Y / 60, 6, 3)
    facets = sum(np.floor(noise((X + Y * 0.25) / size + warp, Y / size / 2.4, size, 2) * 7) / 7
                 for size in (46, 19)) / 2
    relief = blur(np.abs(noise(X / 70 + warp, Y / 190, 7, 4) - 0.5), 1)
    slope = (sample(relief, X + 4, Y + 2) - relief) * 5
    colour = ramp(facets + slope - 0.05, "#1d1e2e", "#34344a", "#5f5762", "#a8948a", "#e6cfb0")
    rim = mask * (1 - sample(blur(mask, 4), X - 6, Y - 5))
    return mix(picture, shine(colour * rgb(weather.daylight), weather.glow, rim * 0.55), mask)


def fog(level: float, depth: float, seed: int) -> Field:
    wisps = noise(X / 330, Y / 60 + noise(X / 200, Y / 200, seed + 1, 2), seed)
    return np.asarray(step(wisps, 0.25, 0.8) * np.exp(-((Y - level) / depth)**2))


def beam(lamp: Point, degrees: float, spread: float = 0.085) -> Field:
    ray = ((X - lamp[0]) + 1j * (Y - lamp[1])) * np.exp(-1j * np.radians(degrees))
    across = ray.imag / (np.abs(ray.real) * spread + 9)
    streaks = 0.7 + 0.6 * noise(across * 3, X / 900, 2, 2)
    body: Field = np.exp(-across**4 * 0.7) * 0.8 + np.exp(-across**2 / 5) * 0.25
    return np.asarray(body * streaks * step(ray.real, 0, 16) / (1 + np.abs(ray) / 420)
                      * (0.6 + 0.8 * noise(X / 170, Y / 70, 9)))


def brushwork(picture: Field, radius: float = 1.8) -> Field:
    """A Kuwahara filter: each pixel takes its calmest neighbourhood, which leaves flat dabs."""
    mean = blur(picture, radius)
    unrest = (blur(picture**2, radius) - mean**2).sum(axis=-1)
    total, weights = np.zeros_like(picture), np.zeros_like(X)
    for angle in np.arange(8) * np.pi / 4:
        x, y = X + 0.5 + np.cos(angle) * radius * 2.2, Y + 0.5 + np.sin(angle) * radius * 1.6
        weight = 1 / (np.abs(sample(unrest, x, y)) + 1e-6)**3
        total += sample(mean, x, y) * weight[..., None]
        weights += weight
    return np.asarray(total / weights[..., None])


def varnish(picture: Field) -> Field:
    """Bloom, the tooth of the paper, and darker corners."""
    bright = np.maximum(picture - 0.62, 0)
    picture = 1 - (1 - picture) * (1 - blur(bright, 9) * 0.6) * (1 - blur(bright, 45) * 0.8)
    tooth = 1 + (noise((X + Y) / 14, (Y - X) / 3.5, 11, 3) - 0.5) * 0.05
    corners = 1 - 0.3 * step(np.hypot((X - 640) / 760, (Y - 330) / 520), 0.55, 1.2)
    return np.asarray(picture * (tooth * corners)[..., None])


def image(picture: Field) -> Image.Image:
    return Image.fromarray((np.clip(picture, 0, 1) * 255).round().astype(np.uint8))
