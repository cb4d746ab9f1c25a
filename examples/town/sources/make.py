#!/usr/bin/python3
"""Makes the town's textures, walk sheets and map. Needs numpy and Pillow."""

from pathlib import Path

import figures
import plan
import textures
from figures import Person

ASSETS = Path(__file__).resolve().parent.parent / "assets"


def main() -> None:
    pictures = {
        "town/cobbles": textures.cobbles(),
        "town/grass": textures.grass(),
        "town/water": textures.water(),
        "town/planks": textures.planks(),
        "town/stone": textures.courses(0xB3AC9F, 4, 8),
        "town/roof_red": textures.courses(0xC2603F, 8, 6, 0.3),
        "town/roof_blue": textures.courses(0x567798, 8, 6, 0.3),
        "town/wall_cream": textures.wall(0xF3E7CC, "#5C9484"),
        "town/wall_rose": textures.wall(0xEFCDB8, "#5F7FAE"),
        "town/door": textures.door(),
        "town/awning": textures.awning(),
        "town/railing": textures.railing(),
        "town/clock": textures.clock(),
        "town/tree": figures.tree(1, [0x35693F, 0x468447, 0x62A04E, 0x86BA5A]),
        "town/blossom": figures.tree(2, [0xC9789A, 0xE596B0, 0xF5B7C8, 0xFBD6DE]),
        "town/bush": figures.bush(),
        "cast/aki": Person(0x9A4E2E, 0x3E78B5, 0xF2C14E, has_skirt=True, has_tail=True).sheet(),
        "cast/ren": Person(0x3A3F5C, 0x4F9467, 0xF4EEDC).sheet(),
        "cast/mio": Person(0xE6C06A, 0xCF5B56, 0xFFFFFF, has_skirt=True, hat=0xEBD9A4).sheet(),
        "cast/warden": Person(0xC9C9CF, 0x5B4F86, 0xD9B24C, hat=0x463C6B).sheet(),
        "cast/pip": Person(0xC8642C, 0xE0A030, 0x7A3B2A).sheet(),
        "cast/nan": Person(0x2E2A30, 0xE58BA8, 0xFFFFFF, has_skirt=True, has_tail=True).sheet(),
        "cast/tam": Person(0x6B4A2F, 0x6A6F7C, 0xC94040, hat=0xC94040).sheet(),
    }
    for name, picture in pictures.items():
        path = ASSETS / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.save(path, optimize=True)
    plan.write(ASSETS / "town/town.csv")


if __name__ == "__main__":
    main()
