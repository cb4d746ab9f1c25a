#!/usr/bin/python3
"""Renders the assets of the example and of the starter game.

    make.py [PREFIX...]      such as `cast/nagi` or `music`; with none, everything

Needs numpy, Pillow, rsvg-convert, oggenc and the fonts that cards.py names."""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import cards
import cels
import indoors
import music
import outdoors
import village
import walkers
from cast import CAST, SHEET
from faces import Expression
from paint import image
from scenery import SCENERY
from sounds import SOUNDS
from svg import placed, render
from synth import RATE, Wave

EXAMPLE = Path(__file__).resolve().parent.parent
STARTER = EXAMPLE.parent.parent / "templates/starter"


def sprite(name: str, face: Expression) -> Image.Image:
    return render(CAST[name][0](face), SHEET, zoom=0.9)


def drawn(draw: Callable[[], str], size: tuple[int, int], zoom: float = 1) -> Image.Image:
    return render(draw(), size, zoom)


CARDS = {"title": ("A NIGHT AT CAPE KIRI", "The Last Light", "霧岬の灯", False),
         "homecoming": ("THE END", "Homecoming", "おかえり", True),
         "harbour": ("THE END", "Harbour Lights", "港の灯", True),
         "vigil": ("THE END", "The Long Watch", "灯台守", False)}
MAPS = {"village/kiri": False, "village/kiri_lit": True}
FACES = {f"cast/{name}_{expression}": (name, face)
         for name, (_, expressions) in CAST.items() for expression, face in expressions.items()}
PICTURES: dict[str, Callable[[], Image.Image]] = {
    "places/cape_dusk": lambda: image(outdoors.cape(outdoors.DUSK, lit=0.6)),
    "places/cape_night": lambda: image(outdoors.cape(outdoors.NIGHT, lit=1)),
    # Seen from the other side, since the sun does not rise where it set.
    "places/cape_dawn": lambda: ImageOps.mirror(image(outdoors.cape(outdoors.DAWN, lit=0))),
    "places/shore": lambda: image(outdoors.shore()),
    "places/boat": lambda: image(outdoors.homecoming()),
    "places/room": lambda: image(indoors.keepers_room()),
    "places/lantern_lit": lambda: image(indoors.lantern_lit()),
    "places/lantern_dark": lambda: image(indoors.lantern_dark()),
    "places/open_sea": lambda: image(outdoors.open_sea()),
    "shutter/beam": cards.shaft,
    "shutter/pool": cards.pool,
    "shutter/boat": lambda: render(placed(170, 170, 1, outdoors.rower()), (340, 190)),
    **{f"{folder}cards/{name}": partial(cards.card, *words, is_japanese=bool(folder))
       for name, words in CARDS.items() for folder in ("", "lang/ja/")},
    **{f"village/{name}": partial(drawn, *picture) for name, picture in SCENERY.items()},
    **{f"walkers/{name}": partial(drawn, partial(walkers.sheet, who), walkers.SHEET, 1.5)
       for name, who in walkers.PEOPLE.items()},
    "effects/mist": cards.mist,
    "effects/tide": cards.tide_rule,
    **{path: partial(sprite, *who) for path, who in FACES.items()},
}
AUDIO = {"music/theme": music.theme, "music/kettle": music.kettle, "music/fog": music.fog,
         "music/signal": music.signal, **SOUNDS}
# The theme's introduction is heard only once.
TAGS = {"music/theme": (f"LOOPSTART={12 * RATE}", f"LOOPLENGTH={48 * RATE}")}
# The starter is compiled into `butai`, so its copies are squeezed harder.
STARTER_NAMES = {"places/cape_dusk": "bg/dusk", "places/lantern_lit": "bg/lamp",
                 "cast/nagi_calm": "nagi/calm", "cast/nagi_laugh": "nagi/laugh",
                 "music/kettle": "music/waltz"}


def destination(game: Path, name: str) -> Path:
    file = game / "assets" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def encode(sound: Wave, file: Path, quality: int, *tags: str) -> None:
    """A fixed serial number keeps the output repeatable."""
    subprocess.run(["oggenc", "--quiet", f"--quality={quality}", "--serial=1", "--raw",
                    f"--raw-rate={RATE}", f"--raw-chan={sound.ndim}", f"--output={file}",
                    *(f"--comment={tag}" for tag in tags), "-"],
                   input=np.round(sound * 32767).astype("<i2").tobytes(), check=True)


def animate(name: str) -> None:
    who, face = FACES[name]
    base = Image.open(destination(EXAMPLE, f"{name}.webp")).convert("RGBA")
    sheet, script = cels.animate(base, face, partial(sprite, who))
    sheet.save(destination(EXAMPLE, f"{name}_a.webp"), lossless=True)
    destination(EXAMPLE, f"{name}.asd").write_text(script)


def make(name: str) -> None:
    copy = STARTER_NAMES.get(name)
    if name in PICTURES:
        picture = PICTURES[name]()
        picture.save(destination(EXAMPLE, f"{name}.webp"), quality=90)
        if name in FACES:
            animate(name)
        if copy:
            picture.save(destination(STARTER, f"{copy}.webp"), quality=72)
    elif name in MAPS:
        destination(EXAMPLE, f"{name}.csv").write_text(village.plan(MAPS[name]))
    else:
        sound = AUDIO[name]()
        encode(sound, destination(EXAMPLE, f"{name}.ogg"), 3, *TAGS.get(name, ()))
        if copy:
            encode(sound.mean(axis=1), destination(STARTER, f"{copy}.ogg"), -1)


def main() -> None:
    prefixes = tuple(sys.argv[1:]) or ("",)
    names = [name for name in [*PICTURES, *MAPS, *AUDIO] if name.startswith(prefixes)]
    if not names:
        sys.exit(__doc__)
    for name in names:
        print(name, flush=True)
        make(name)


if __name__ == "__main__":
    main()
