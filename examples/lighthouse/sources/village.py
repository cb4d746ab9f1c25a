"""The map of Kiri. A studio would keep this in a spreadsheet, with formulas for the houses.

The street runs east and west along the quay. North of it, up the steps, is the light station."""

import cmath
import math
from random import Random

HEADER = ("shape,name,texture,top,span,walk,x,y,z,width,height,depth,rotation,"
          "x1,y1,z1,x2,y2,z2,x3,y3,z3,x4,y4,z4")
STREET = (-17.0, -6.0, 17.0, 6.0)  # West, north, east and south.
HILL, SEA_LEVEL = 2.5, -0.9
POSTS = [(-8.6, 5.2), (3.6, -1.4), (2.5, 5.2), (13.6, -3)]
# Where light falls on the street, and how far.
LAMPS = [(-5.5, -1.2, 2.9), (0.4, -1.6, 2.0), (-14.6, -0.6, 1.2), (-10.4, -0.6, 1.2),
         *((x + 0.4, z, 1.8) for x, z in POSTS)]
QUAY_LANTERNS = [(float(x), 5.6) for x in range(-16, 17, 2) if x != -6]
SPOTS = [
    # The event sheet's places.
    ("tower", 11.2, HILL, -9.6, 0), ("bench", 14.6, HILL, -7.6, 90), ("house", 5, HILL, -10.4, 0),
    ("shop", -5.5, 0, -1, 0), ("quay", -3.6, 0, 4.6, 0), ("shrine", -12.5, 0, 1, 0),
    ("square", 9.8, 0, 0.4, 90), ("steps", 4.6, 0, 0.2, 0), ("timetable", 12.4, 0, -1.6, 0),
    ("garden", 7, HILL, -8.4, 0),
    # For the events at ten and at midnight.
    ("door", 0.6, 0, -1.5, 180), ("indoors", 0.6, 0, -4, 0), ("street", 0, 0, 2, 0),
    ("east", 1.8, 0, 1.2, -90), ("jetty", -6, 0, 7.2, 0),
    *((f"edge {i + 1}", -4.4 + 1.4 * i, 0, 4.2, 0) for i in range(5)),
]
Corner = tuple[float, float, float]


class Sheet:
    def __init__(self) -> None:
        self.lines = [HEADER]

    def add(self, shape: str, texture: str, *numbers: float | None, name: str = "", top: str = "",
            span: float | str = "", walk: str = "") -> None:
        """The numbers begin with x, y and z."""
        cells = ("" if number is None else f"{round(number, 2) + 0:g}" for number in numbers)
        self.lines.append(",".join([shape, name, texture, top, str(span), walk, *cells]))

    def remark(self, words: str) -> None:
        self.lines.append(f"# {words}")

    def tile(self, texture: str, *corners: Corner, span: float | str = "", walk: str = "") -> None:
        self.add("tile", texture, *[None] * 7, *(n for corner in corners for n in corner),
                 span=span, walk=walk)

    def floor(self, texture: str, area: tuple[float, ...], y: float, span: float = 0,
              walk: str = "") -> None:
        west, north, east, south = area
        self.tile(texture, (west, y, north), (east, y, north), (east, y, south), (west, y, south),
                  span=span, walk=walk)

    def front(self, texture: str, x: float, y: float, z: float, width: float, height: float,
              span: float = 0, walk: str = "") -> None:
        """An upright face that looks south, with the middle of its foot there."""
        west, east = x - width / 2, x + width / 2
        self.tile(texture, (west, y + height, z), (east, y + height, z), (east, y, z), (west, y, z),
                  span=span, walk=walk)

    def sprite(self, texture: str, x: float, y: float, z: float, height: float) -> None:
        self.add("sprite", texture, x, y, z, None, height)

    def house(self, x: float, y: float, z: float, width: float, front: str,
              wall: str = "boards", roof: str = "slates") -> None:
        self.add("box", wall, x, y + 1.4, z, width, 2.8, 3.6, span=0)
        self.front(front, x, y, z + 1.82, width, 2.8)
        self.add("roof", "planks", x, y + 3.45, z, width + 0.7, 1.3, 4.3, top=roof, span=2)
        self.add("box", "#232a48", x, y + 4.12, z, width + 0.8, 0.2, 0.3)

    def drum(self, texture: str, x: float, z: float, foot: tuple[float, float],
             head: tuple[float, float], span: float = 0) -> None:
        """A round wall. Its foot and its head are each a height and a radius."""
        def corner(ring: tuple[float, float], side: int) -> Corner:
            at = cmath.rect(ring[1], side * math.tau / 14)
            return x + at.real, ring[0], z + at.imag
        for i in range(14):
            self.tile(texture, corner(head, i + 1), corner(head, i), corner(foot, i),
                      corner(foot, i + 1), span=span, walk="no")


def land(sheet: Sheet, is_festive: bool) -> None:
    sheet.remark("The street and the sea")
    sheet.floor("street_lit" if is_festive else "street", STREET, 0)
    sheet.floor("sea", (-160, -160, 160, 60), SEA_LEVEL, span=7, walk="no")
    sheet.add("box", "wall", 0, -0.62, 0, 34, 1.2, 12, span=2, walk="no")
    sheet.add("box", "wall", -37, -0.6, 0, 40, 1.2, 12, top="grass", span=3, walk="no")
    sheet.remark("The hill and its steps")
    sheet.add("box", "wall", 9.5, 0.5, -12, 15, 4, 12, top="grass", span=3)
    sheet.add("box", "wall", -27.5, 0.5, -15, 59, 4, 18, top="grass", span=3, walk="no")
    sheet.add("stairs", "wall", 7, HILL / 2, -4, 2.6, HILL, 4, top="steps", span=2)
    sheet.floor("steps", (6.2, -10, 7.8, -6), HILL + 0.01, span=1.6)
    sheet.floor("steps", (4.2, -11.6, 13, -10), HILL + 0.01, span=1.6)
    sheet.front("railing", 3.85, HILL, -6.1, 3.7, 0.7, span=0.7)
    sheet.front("railing", 12.65, HILL, -6.1, 8.7, 0.7, span=0.7)
    sheet.remark("The jetty and Tetsu's boat")
    sheet.add("box", "planks", -6, -0.08, 8.3, 2, 0.16, 4.6, span=2)
    for x, z in [(-7.0, 8.0), (-5, 8), (-7, 10.5), (-5, 10.5)]:
        sheet.add("box", "#3a3044", x, -0.3, z, 0.22, 1.4, 0.22, walk="no")
    deck = [(-4.4, 7.2), (-0.6, 7.2), (1.2, 8.1), (-0.6, 9), (-4.4, 9)]
    for (x, z), (x2, z2) in zip(deck, deck[1:] + deck[:1]):
        sheet.tile("#b9c0dc", (x, -0.2, z), (x2, -0.2, z2), (x2 * 0.9 - 0.3, -1, z2 * 0.7 + 2.4),
                   (x * 0.9 - 0.3, -1, z * 0.7 + 2.4), walk="through")
    sheet.floor("planks", (-4.3, 7.35, -0.7, 8.85), -0.45, span=2, walk="through")
    sheet.tile("planks", *((x, -0.22, z) for x, z in deck[1:4]), walk="through")
    sheet.add("box", "#8f98bd", -3.3, 0, 8.1, 1.1, 0.9, 1, top="#a8484c", walk="through")
    sheet.front("#ffdf9a", -3.3, 0, 8.62, 0.7, 0.3, walk="through")


def buildings(sheet: Sheet) -> None:
    sheet.remark("Houses")
    sheet.house(-5.5, 0, -4, 5.6, "shop_front")
    sheet.house(0.6, 0, -4.1, 5, "house_front")
    for x, y, z in [(-21.0, 0.0, -3.0), (-28, 0, -2), (-9, HILL, -11), (-17, HILL, -13),
                    (-2, HILL, -15), (-26, HILL, -11)]:
        sheet.house(x, y, z, 5, "house_front")
    sheet.remark("The shrine")
    sheet.front("torii", -12.5, 0, -0.6, 4.2, 3.4, walk="through")
    sheet.add("box", "wall", -12.5, 0.25, -4.4, 3, 0.5, 2.6, span=2, walk="no")
    sheet.add("box", "#8a3a40", -12.5, 1.3, -4.6, 1.8, 1.6, 1.6)
    sheet.front("#ffdf9a", -12.5, 0.7, -3.78, 0.7, 1)
    sheet.add("roof", "planks", -12.5, 2.55, -4.6, 2.8, 0.9, 2.8, 90, top="slates", span=2)
    sheet.remark("The light station")
    sheet.house(5, HILL, -13.4, 5.4, "cottage_front", "cottage", "tiles")
    x, z = 12.4, -13
    sheet.drum("tower", x, z, (HILL, 2), (HILL + 8, 1.25), span=2)
    sheet.drum("#9aa0c4", x, z, (HILL + 7.6, 1.25), (HILL + 8.1, 1.9))
    sheet.drum("railing", x, z, (HILL + 8.1, 1.9), (HILL + 8.7, 1.9))
    sheet.drum("#fff6c8", x, z, (HILL + 8, 1), (HILL + 9.8, 1))
    sheet.drum("#3d4a6a", x, z, (HILL + 9.8, 1.35), (HILL + 10.9, 0.05))
    sheet.add("box", "#6d3f48", x, HILL + 0.9, z + 1.8, 1, 1.8, 0.5)
    for height in (3.4, 5.8):
        sheet.add("box", "#ffdf9a", x, HILL + height, z + 1.85 - height * 0.094, 0.35, 0.7, 0.3)


def props(sheet: Sheet, is_festive: bool) -> None:
    sheet.remark("Lamps and greenery")
    for x, z in POSTS:
        sheet.sprite("lamp_post", x, 0, z, 3)
    for x in (-14.8, -10.2):
        sheet.sprite("stone_lantern", x, 0, -0.8, 1.6)
    sheet.sprite("bus_stop", 12.4, 0, -2.2, 2.3)
    for x, y, z in [(10.6, 0, -3), (14.6, HILL, -8.8)]:
        sheet.add("box", "planks", x, y + 0.42, z, 1.8, 0.1, 0.55, span=2, walk="no")
        for side in (-0.7, 0.7):
            sheet.add("box", "#3a3044", x + side, y + 0.2, z, 0.12, 0.4, 0.45, walk="no")
    for x, z, turn in [(-1.6, 5.1, 10), (-0.8, 5.2, 40), (-8.8, -1.6, 0), (15.6, 4.6, 20)]:
        sheet.add("box", "planks", x, 0.25, z, 0.7, 0.5, 0.6, turn, span=1, walk="no")
    for x, y, z in [(4.4, 0, -5), (9.2, 0, -5.2), (15.4, 0, -5), (-9.4, 0, -4.6),
                    (3, HILL, -10.8), (9, HILL, -12), (-15.8, 0, -3)]:
        sheet.sprite("camellia", x, y, z, 1.1)
    rng = Random(5)
    for _ in range(26):
        sheet.sprite("susuki", rng.uniform(-24, 3), HILL, rng.uniform(-8, -6.3), 1.2)
        sheet.sprite("pine", rng.uniform(-50, 1), HILL, rng.uniform(-23, -17), rng.uniform(5, 8))
    for x, y, z in [(15.4, HILL, -16), (8.6, HILL, -17), (-16.4, 0, -4.6), (-13, HILL, -8)]:
        sheet.sprite("pine", x, y, z, 5.5)
    for x, z in QUAY_LANTERNS * is_festive:
        sheet.sprite("lantern", x, 0, z, 0.55)
        for _ in range(3):
            sheet.sprite("lantern", x + rng.uniform(-1, 1), SEA_LEVEL, rng.uniform(9.5, 17), 0.4)


def plan(is_festive: bool) -> str:
    """With `is_festive`, every lantern in the village is out."""
    sheet = Sheet()
    land(sheet, is_festive)
    buildings(sheet)
    props(sheet, is_festive)
    sheet.remark("Where people stand")
    for name, x, y, z, heading in SPOTS:
        sheet.add("spot", "", x, y, z, None, None, None, heading, name=name)
    return "\n".join(sheet.lines) + "\n"
