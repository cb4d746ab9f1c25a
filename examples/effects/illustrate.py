#!/usr/bin/python3
"""Plays the gallery headless, and makes the contact sheets of docs/effects.md from its captures.

usage: illustrate.py [BUTAI [FOLDER]]   FOLDER keeps the full-size captures.
"""
# Pillow comes without type stubs.
# mypy: disable-error-code="import"

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageChops

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TILE = (320, 180)
GAP = 4
# When to look, in milliseconds. A motion is shown at several moments, one over another.
MOMENTS = [1000]
MOTION_MOMENTS = [20, 400, 750, 1100, 1500]
SETTLED_MS = 2500


def moments(module: str, name: str) -> list[int]:
    return MOTION_MOMENTS if module == "motions" and name != "stretch" else MOMENTS


def play(butai: Path, steps: list[tuple[str, str]], folder: Path) -> None:
    script = []
    for module, name in steps:
        now = 0
        for moment in moments(module, name):
            script += [f"wait {moment - now}", f"capture {name}-{moment}"]
            now = moment
        script += [f"wait {SETTLED_MS - now}", "key Enter"]
    (folder / "script").write_text("\n".join(script))
    subprocess.run([butai, "run", HERE, "--headless", "--story", "--script", folder / "script",
                    "--out", folder, "--data-dir", folder / "data"],
                   check=True, stdout=subprocess.DEVNULL)


def tile(folder: Path, module: str, name: str) -> Image.Image:
    first, *later = (Image.open(folder / f"{name}-{moment}.png").convert("RGB")
                     for moment in moments(module, name))
    for picture in later:
        first = ImageChops.lighter(first, picture)
    return first.resize(TILE, Image.Resampling.LANCZOS)


def contact_sheet(tiles: list[Image.Image]) -> Image.Image:
    columns = 4 if len(tiles) > 6 else 3
    width, height = TILE[0] + GAP, TILE[1] + GAP
    sheet = Image.new("RGBA", (columns * width - GAP, -(-len(tiles) // columns) * height - GAP))
    for index, picture in enumerate(tiles):
        sheet.paste(picture, (index % columns * width, index // columns * height))
    return sheet


def main() -> None:
    butai = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "build/butai"
    steps = re.findall(r"render = (\w+)::(\w+)", (HERE / "src/main.kix").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[2] if len(sys.argv) > 2 else scratch)
        folder.mkdir(exist_ok=True)
        play(butai, steps, folder)
        (ROOT / "docs/effects").mkdir(exist_ok=True)
        for module in dict(steps):
            tiles = [tile(folder, *step) for step in steps if step[0] == module]
            contact_sheet(tiles).save(ROOT / f"docs/effects/{module}.webp", quality=85)


if __name__ == "__main__":
    main()
