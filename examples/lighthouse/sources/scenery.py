"""The village's textures and sprites. The night is painted into them, so that windows can glow."""

from collections.abc import Callable
from functools import partial
from random import Random

from outdoors import pine, torii
from svg import box, brush, gradient, inked, line, oval, path, placed, soft, tag
from village import LAMPS, QUAY_LANTERNS, STREET

TIMBER, PAPER, GLOW = "#2b2436", "#ffdf9a", "#ffb85c"
SIDE = 256
PIXELS = 52  # To a tile, on the street.


def courses(width: int, height: int, w: int, h: int, joint: str, *colours: str) -> str:
    """Rows of stones or boards, which run on across the picture's edges."""
    rng = Random(w)
    parts = [box(0, 0, width, height, joint)]
    for y in range(0, height, h):
        start, first = rng.randrange(w), rng.choice(colours)
        for x in range(start - w, width, w):
            colour = first if x < 0 or x + w > width else rng.choice(colours)
            parts += [box(x + 1, y + 1, w - 2, h - 2, colour, rx=min(h / 6, 5)),
                      box(x + 3, y + 2, w - 6, 1.5, "#fff", opacity=0.08)]
    return "".join(parts)


def window(x: float, y: float, w: float, h: float, columns: int, rows: int) -> str:
    bars = ([f"M{x + w * i / columns},{y} v{h}" for i in range(1, columns)]
            + [f"M{x},{y + h * i / rows} h{w}" for i in range(1, rows)])
    return (soft(16, box(x, y, w, h, GLOW, opacity=0.7))
            + box(x, y, w, h, "#ffc873", stroke=TIMBER, stroke_width=7)
            + soft(8, oval(x + w / 2, y + h / 2, w * 0.33, h * 0.3, "#fff3cf"))
            + line(" ".join(bars), "#6b4030", 2.5))


def boards(width: int = SIDE) -> str:
    return (courses(width, SIDE, 128, 16, "#241f30", "#4a3f52", "#51445a", "#443a4e")
            + box(0, 0, width, 70, "#8f93b4") + box(0, 66, width, 9, TIMBER)
            + "".join(box(x - 5, 0, 10, SIDE, TIMBER) for x in range(0, width + 1, 128)))


def house_front() -> str:
    return (boards(512) + window(36, 100, 150, 84, 6, 3) + window(400, 100, 76, 84, 3, 3)
            + window(240, 88, 120, 164, 10, 2) + box(240, 206, 120, 50, "#3d2c30"))


def sign(words: str, x: float, y: float, size: int, colour: str) -> str:
    return tag("text", words, x=x, y=y, font_size=size, font_family="IPAexMincho", fill=colour,
               text_anchor="middle", stroke=colour, stroke_width=size / 30)


def shop_front() -> str:
    rng = Random(3)
    labels = ("#d4524c", "#4f8a7a", "#f6f1e7", "#c9842f", "#5a6fae")
    jars = (box(x, y - rng.choice((14, 18, 22)), 13, 24, rng.choice(labels), rx=3)
            + box(x, y, 18, 5, "#7a4a2c")
            for y in (160, 198) for x in range(44, 466, 18) if not 196 < x < 304)
    curtain = (box(196 + 41 * i, 78, 39, 56, "#35508f")
               + sign(letter, 215 + 41 * i, 116, 28, "#fff") for i, letter in enumerate("よろづ"))
    return "".join([boards(512), window(30, 84, 452, 172, 3, 1), *jars, *curtain,
                    box(30, 214, 160, 42, "#6b4030"), box(322, 214, 160, 42, "#6b4030"),
                    box(146, 16, 220, 48, "#e9d9b4", stroke=TIMBER, stroke_width=5),
                    sign("とき商店", 256, 54, 38, "#4a2a24")])


def cottage(width: int = SIDE) -> str:
    return box(0, 0, width, SIDE, "#aeb4d4") + box(0, 226, width, 30, "#565b7c")


def cottage_front() -> str:
    return (cottage(512) + window(56, 80, 92, 96, 2, 2) + window(364, 80, 92, 96, 2, 2)
            + box(214, 76, 84, 180, "#6d3f48", stroke=TIMBER, stroke_width=6)
            + window(236, 98, 40, 44, 2, 1) + oval(284, 176, 4, 4, "#f2cf74"))


def roof(dark: str, light: str) -> str:
    ribs = (gradient(f"rib{x}", (x, 0), (x + 32, 0), dark, light, dark, dark)
            + box(x, 0, 32, SIDE, f"url(#rib{x})") for x in range(0, SIDE, 32))
    laps = (line(f"M{x},{y} q8,8 16,2 t16,-2", "#12142a", 2.5, opacity=0.55)
            for x in range(0, SIDE, 32) for y in range(14, SIDE, 32))
    return "".join([*ribs, *laps])


def flecked(ground: str, count: int, mark: Callable[[Random], str]) -> str:
    """Marks that wrap round the picture's edges."""
    rng = Random(count)
    marks = "".join(placed(rng.uniform(0, SIDE), rng.uniform(0, SIDE), 1, mark(rng))
                    for _ in range(count))
    return box(0, 0, SIDE, SIDE, ground) + "".join(
        placed(x, y, 1, marks) for x in (-SIDE, 0, SIDE) for y in (-SIDE, 0, SIDE))


def blade(rng: Random) -> str:
    return line(f"M0,0 l{rng.uniform(-3, 3)},-8",
                rng.choice(("#28484c", "#3a6260", "#44706a")), 2)


def ripple(rng: Random) -> str:
    return oval(0, 0, rng.uniform(6, 26), rng.uniform(1, 3),
                rng.choice(("#12284e", "#24487a", "#24487a", "#3a659c")), opacity=0.7)


def street(is_festive: bool) -> str:
    """All of it in one picture, with the light of each lamp on the stones."""
    west, north, east, south = STREET
    lamps = LAMPS + [(x, z, 1.3) for x, z in QUAY_LANTERNS] * is_festive
    pools = (soft(32, oval((x - west) * PIXELS, (z - north) * PIXELS, r * PIXELS * k,
                           r * PIXELS * k * 0.8, colour, opacity=0.5),
                  style=f"mix-blend-mode:{blend}")
             for x, z, r in lamps
             for k, colour, blend in ((1, "#e88a30", "color-dodge"), (0.65, "#b8702c", "screen")))
    width, height = int((east - west) * PIXELS), int((south - north) * PIXELS)
    return "".join([
        courses(width, height, 52, 34, "#343a58", "#4d5678", "#535c80", "#485072", "#56597a"),
        placed(0, height - 30, 1, courses(width, 30, 104, 30, "#343a58", "#737b9e", "#6a7294")),
        *pools])


def paper_lantern() -> str:
    """64 by 80."""
    return (oval(32, 40, 27, 33, "#f0643c") + soft(4, oval(32, 42, 15, 21, "#ffe9a8"))
            + "".join(line(f"M9,{y} Q32,{y + 5} 55,{y}", "#b8402c", 1, opacity=0.5)
                      for y in range(22, 60, 8))
            + box(20, 3, 24, 8, TIMBER) + box(20, 69, 24, 8, TIMBER))


def lamp_post() -> str:
    return (line("M48,252 V14 M44,22 H80 V34", TIMBER, 7) + line("M46,250 V16", "#5d4f66", 2)
            + placed(54, 30, 0.8, paper_lantern()))


def stone_lantern() -> str:
    stone = partial(inked, fill="#7a82a6", ink="#343a58")
    return (stone("M24,158 L30,142 H66 L72,158Z") + stone("M39,142 V88 H57 V142Z")
            + stone("M22,78 H74 L66,90 H30Z") + stone("M30,46 H66 V78 H30Z")
            + box(37, 52, 22, 21, PAPER) + stone("M8,48 Q36,38 48,16 Q60,38 88,48Z")
            + oval(48, 13, 6, 7, "#7a82a6"))


def bus_stop() -> str:
    return (line("M48,180 V40", "#9aa2c4", 5) + path("M28,190 L34,172 H62 L68,190Z", "#6a7294")
            + oval(48, 34, 30, 30, "#e8e4e0", stroke="#c9524c", stroke_width=7)
            + sign("霧岬", 48, 42, 21, "#27335a") + box(28, 82, 40, 54, "#e8e4e0")
            + line("M35,94 H61", "#27335a", 3))


def shrub() -> str:
    """A camellia, out early."""
    rng = Random(8)
    spots = [(64 + rng.gauss(0, 20), 58 + rng.gauss(0, 11)) for _ in range(150)]
    return "".join([oval(64, 66, 50, 30, "#1c343c"),
                    *(oval(x, y, 8, 5, "#3f6e64" if y < 54 else "#2a4f50") for x, y in spots),
                    *(oval(x, y, 4, 4, "#de4f66") for x, y in spots[:7])])


def susuki() -> str:
    rng = Random(6)
    tips = [(64 + rng.uniform(-46, 40), rng.uniform(16, 60)) for _ in range(13)]
    return "".join(line(f"M{48 + x / 4},128 Q{40 + x / 3},70 {x},{y + 14}", "#4f7470", 2.5)
                   + brush("#c4cde4", 7,
                           f"{x - 3},{y + 22} {x},{y} {x + 8},{y - 8} {x + 18},{y - 4}")
                   for x, y in tips)


def railing() -> str:
    return line("M0,20 H128 M0,70 H128 M32,12 V128 M96,12 V128", "#a9b0d0", 11)


def tower_wall() -> str:
    return courses(SIDE, SIDE, 64, 32, "#b4b9d8", "#cdd1ea", "#c8cce6", "#d2d5ec")


TILES: dict[str, Callable[[], str]] = {
    "boards": boards, "cottage": cottage, "tower": tower_wall,
    "slates": partial(roof, "#2c3558", "#62729f"), "tiles": partial(roof, "#5a3048", "#a05a6c"),
    "wall": partial(courses, SIDE, SIDE, 64, 32, "#262b46", "#454c6e", "#4e5578", "#3d4466"),
    "steps": partial(courses, SIDE, SIDE, 128, 64, "#4a5274", "#6a7294", "#737b9e"),
    "planks": partial(courses, SIDE, SIDE, 256, 32, "#241f30", "#6a5866", "#745f6a", "#615160"),
    "grass": partial(flecked, "#305456", 420, blade),
    "sea": partial(flecked, "#193662", 110, ripple),
}
# Each is its drawing and its size.
SCENERY: dict[str, tuple[Callable[[], str], tuple[int, int]]] = {
    **{name: (draw, (SIDE, SIDE)) for name, draw in TILES.items()},
    "house_front": (house_front, (512, SIDE)), "shop_front": (shop_front, (512, SIDE)),
    "cottage_front": (cottage_front, (512, SIDE)),
    **{name: (partial(street, name == "street_lit"),
              (int((STREET[2] - STREET[0]) * PIXELS), int((STREET[3] - STREET[1]) * PIXELS)))
       for name in ("street", "street_lit")},
    "lantern": (paper_lantern, (64, 80)), "lamp_post": (lamp_post, (112, 256)),
    "stone_lantern": (stone_lantern, (96, 160)), "bus_stop": (bus_stop, (96, 192)),
    "camellia": (shrub, (128, 96)), "susuki": (susuki, (128, 128)),
    "railing": (railing, (128, 128)),
    "pine": (lambda: pine(130, 380, 3.3), (384, 384)),
    "torii": (lambda: placed(168, 272, 2, torii()), (336, 272)),
}
