"""The town's sheet. A studio would keep this in a spreadsheet, with formulas for the houses."""

import csv
import math
import random
from pathlib import Path

CORNERS = [f"{axis}{corner}" for corner in "1234" for axis in "xyz"]
COLUMNS = "shape name texture top span walk x y z width height depth rotation".split() + CORNERS
TERRACE = 2.5
rows: list[dict[str, object]] = []


def add(shape: str, texture: str, *numbers: float, **cells: object) -> None:
    """The numbers are the centre, the size and the rotation, or a tile's corners."""
    names = CORNERS if shape == "tile" else COLUMNS[6:]
    rows.append({"shape": shape, "texture": texture, **cells,
                 **{name: f"{round(number, 3) + 0:g}" for name, number in zip(names, numbers)}})


def remark(words: str) -> None:
    rows.append({"shape": f"# {words}"})


def floor(texture: str, west: float, north: float, east: float, south: float, y: float,
          **cells: object) -> None:
    add("tile", texture, west, y, north, east, y, north, east, y, south, west, y, south, **cells)


def upright(texture: str, a: tuple[float, float], b: tuple[float, float], y: float, height: float,
            **cells: object) -> None:
    add("tile", texture, a[0], y + height, a[1], b[0], y + height, b[1], b[0], y, b[1],
        a[0], y, a[1], **cells)


def railing(a: tuple[float, float], b: tuple[float, float], y: float) -> None:
    upright("railing.png", a, b, y, 0.8, span=0.8)


def house(x: float, y: float, z: float, width: float, heading: float, look: str, roof: str) -> None:
    """Its door faces `heading`."""
    sin, cos = math.sin(math.radians(heading)), math.cos(math.radians(heading))

    def at(across: float, ahead: float) -> tuple[float, float]:
        return x + across * cos + ahead * sin, z - across * sin + ahead * cos
    add("box", "stone.png", x, y + 0.15, z, width + 0.16, 0.3, 4.16, heading, span=2, walk="no")
    add("box", f"wall_{look}.png", x, y + 2.3, z, width, 4, 4, heading, span=2)
    add("roof", "planks.png", x, y + 5.15, z, width + 0.6, 1.9, 4.9, heading,
        top=f"roof_{roof}.png", span=2)
    flue = at(width / 2 - 1, -0.7)
    add("box", "stone.png", flue[0], y + 5.8, flue[1], 0.6, 1.4, 0.6, heading, span=2)
    start = 0.3 - width / 2 + 2 * (width // 4)
    upright("door.png", at(start, 2.1), at(start + 1.4, 2.1), y, 2)


def tree(x: float, y: float, z: float, height: float, kind: str = "tree") -> None:
    add("sprite", f"{kind}.png", x, y, z, height=round(height, 1))
    if max(abs(x), abs(z)) < 18:
        add("box", "none", x, y + 1, z, 0.4, 2, 0.4)


def land() -> None:
    remark("The land")
    add("ground", "cobbles.png", 0, 0, -1, 20, depth=18, span=3)
    add("ground", "cobbles.png", 0, 0, -16, 5, depth=12, span=3)
    floor("cobbles.png", -1.5, 11, 1.5, 90, 0, span=3)
    floor("cobbles.png", -1.5, -90, 1.5, -22, 0, span=3)
    for west, north, east, south in [(-90, -90, -10, 8), (10, -90, 90, 8),
                                     (-10, -90, -1.5, -22), (1.5, -90, 10, -22),
                                     (-10, -22, -2.5, -10), (2.5, -22, 10, -10),
                                     (-90, 11, -1.5, 90), (1.5, 11, 90, 90)]:
        floor("grass.png", west, north, east, south, 0, span=4)
    for a, b in [((-17, -21), (17, -21)), ((17, -21), (17, 17)), ((17, 17), (-17, 17)),
                 ((-17, 17), (-17, -21))]:
        upright("none", a, b, 0, 6)
    remark("The canal and its bridge")
    floor("water.png", -90, 8, 90, 11, -0.7, span=4, walk="no")
    for z in (8, 11):
        add("box", "stone.png", 0, -0.45, z, 180, 1.1, 0.4, span=2)
    add("slope", "stone.png", 0, 0.3, 7, 3, 0.6, 2, 180, top="planks.png", span=2)
    add("box", "planks.png", 0, 0.5, 9.5, 3, 0.2, 3, 90, span=2)
    add("slope", "stone.png", 0, 0.3, 12, 3, 0.6, 2, top="planks.png", span=2)
    for side in (-1, 1):
        railing((side * 1.45, 8), (side * 1.45, 11), 0.6)
        railing((side * 1.5, 17), (side * 17, 17), 0)


def terraces() -> None:
    remark("The terraces, the footbridge between them and the gate")
    for side in (-1, 1):
        add("box", "stone.png", side * 9.75, TERRACE / 2, -15, 14.5, TERRACE, 10,
            top="grass.png", span=3)
        railing((-2.5, -12.5 + side * 0.95), (2.5, -12.5 + side * 0.95), TERRACE)
        railing((side * 2.55, -10.05), (side * 2.55, -11.5), TERRACE)
        add("box", "stone.png", side * 2.2, 2.2, -20, 1, 4.4, 1.2, span=2)
    for west, east in [(-17, -6.5), (-3.5, -2.55), (2.55, 17)]:
        railing((west, -10.05), (east, -10.05), TERRACE)
    add("stairs", "stone.png", -5, TERRACE / 2, -8, 3, TERRACE, 4, top="cobbles.png", span=2)
    add("box", "planks.png", 0, TERRACE - 0.125, -12.5, 5, 0.25, 2, span=2)
    add("roof", "planks.png", 0, 4.9, -20, 6.4, 1, 2.4, top="roof_blue.png", span=2)
    remark("The clock tower")
    add("box", "stone.png", 8, TERRACE + 3.25, -16, 3, 6.5, 3, span=2)
    for heading in (0, 90):
        add("roof", "planks.png", 8, TERRACE + 7.6, -16, 3.7, 2.2, 3.7, heading,
            top="roof_blue.png", span=2)
    upright("clock.png", (7, -14.47), (9, -14.47), TERRACE + 4, 2)
    upright("clock.png", (6.47, -17), (6.47, -15), TERRACE + 4, 2)
    upright("door.png", (7.3, -14.47), (8.7, -14.47), TERRACE, 2)


def square() -> None:
    remark("Houses")
    house(-12.5, 0, -5.5, 6, 90, "cream", "red")
    house(-12.8, 0, 2.5, 4, 96, "rose", "blue")
    house(12.5, 0, -5.5, 4, -90, "rose", "red")
    house(12.7, 0, 2, 6, -94, "cream", "blue")
    house(-10, TERRACE, -17, 6, 0, "cream", "red")
    house(13.5, TERRACE, -17, 4, 0, "rose", "red")
    remark("The fountain and the stall")
    for heading in range(0, 360, 45):
        x, z = math.sin(math.radians(heading)) * 1.5, math.cos(math.radians(heading)) * 1.5
        add("box", "stone.png", x, 0.3, z, 1.38, 0.6 + heading % 90 / 4500, 0.32, heading,
            span=2, walk="no")
    for heading in (0, 45, 90, 135):
        add("ground", "water.png", 0, 0.4 + heading / 45000, 0, 1.2, depth=2.9, rotation=heading,
            span=4, walk="no")
    add("box", "stone.png", 0, 0.8, 0, 0.45, 1.2, 0.45, 45, span=2)
    add("box", "stone.png", 0, 1.45, 0, 1, 0.18, 1, 45, top="water.png", span=2)
    add("box", "planks.png", 6, 0.4, -6.2, 3, 0.8, 0.7, span=2, walk="no")
    add("roof", "awning.png", 6, 2.65, -7.2, 3.6, 0.6, 2.4, span=3.6)
    for x, z in [(4.5, -6.2), (7.5, -6.2), (4.5, -8.2), (7.5, -8.2)]:
        add("box", "#6b4630", x, 1.2, z, 0.12, 2.4, 0.12)
    for x, color in [(5.1, "#d9483b"), (5.6, "#f0a63a"), (6.9, "#8fbf4a")]:
        add("box", "planks.png", x, 0.88, -6.2, 0.42, 0.16, 0.5, top=color)
    for x, z, heading in [(8.6, -7.6, 10), (8.9, -6.6, 35), (-9, 6.3, 20)]:
        add("box", "planks.png", x, 0.35, z, 0.7, 0.7, 0.7, heading, walk="no")
    for x, z in [(-2.4, 6.6), (2.4, 6.6), (-2.9, -9.3), (2.9, -9.3)]:
        add("box", "#3b3638", x, 1.1, z, 0.1, 2.2, 0.1)
        add("box", "#ffeeb0", x, 2.35, z, 0.26, 0.32, 0.26)
        add("roof", "#3b3638", x, 2.6, z, 0.4, 0.18, 0.4)


def plants() -> None:
    remark("Trees and bushes")
    for x, y, z in [(-7.5, 0, 4.8), (7.8, 0, 5.6), (-15, TERRACE, -12.5), (-4.5, TERRACE, -17.5)]:
        tree(x, y, z, 4.2, "blossom")
    for x, y, z in [(-9.7, 0, -1.3), (-9.6, 0, -9), (9.8, 0, -2.3), (-11, 0, 6.6), (11, 0, 6.6),
                    (-3, 0, 13.4), (3, 0, 13.8), (-7.5, 0, -9.3), (5, TERRACE, -14.6),
                    (-13, TERRACE, -11), (11.5, TERRACE, -11), (6, 0, 12.4), (-8, 0, 12.5)]:
        add("sprite", "bush.png", x, y, z, height=0.95)
    chance = random.Random(2)
    for _ in range(150):
        angle, reach = chance.uniform(0, math.tau), chance.uniform(20, 52)
        x, z = math.sin(angle) * reach, math.cos(angle) * reach - 2
        # None stands in the town, or to its south where the camera comes in.
        is_outside = z < -22 or (abs(x) > 19 and z < 6.5) or reach > 42
        if is_outside and abs(x) > 3.5 and not 6.5 < z < 12.5:
            tree(round(x, 1), 0, round(z, 1), chance.uniform(4, 6.5))


def places() -> None:
    remark("Where people stand, and what they look for")
    for name, x, y, z, heading in [("road", 0, 0, 15, 180), ("square", 0, 0, 4, 180),
                                   ("fountain", -2.8, 0, 0.8, 45), ("stall", 6, 0, -7, 0),
                                   ("gate", 1, 0, -17.5, 0), ("tower", 8, TERRACE, -14, 180),
                                   ("canal", 4.5, 0, 6.8, 0), ("by the gate", -0.5, 0, -16, 180),
                                   ("west tree", -7.6, 0, 4.2, 90), ("east tree", 7.9, 0, 5, -90),
                                   ("steps", -5, 0, -5, 0), ("north side", 0, 0, -5, 0)]:
        add("spot", "", x, y, z, name=name, rotation=heading)
    add("area", "", 0, 0.5, -20, 3.4, 1, 1, name="gate")


def write(path: Path) -> None:
    for part in (land, terraces, square, plants, places):
        part()
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
