"""The files that the sprite tests share. Every pixel of a sheet tells where it came from."""

import io

import numpy as np
from PIL import Image

CLIP_EXAMPLE = "*start\n" + "".join(
    f"@wait time=80\n@clip left={left} top=0\n" for left in range(50, 301, 50)
) + '@jump target="*start"\n'
CELL_EXAMPLE = "@loadcell\n@loop\n*start\n" + "".join(
    f"@copy dx=25 dy=15 sx={x} sy=0 sw=50 sh=70\n@wait time=80\n" for x in range(0, 300, 50)
) + '@jump target="*start"\n'
MACROS = """@loadcell
@macro name=cel
@copy dx=8 dy=4 sx=%x sy=0 sw=10 sh=10
@wait time=%t|40
@endmacro
*top
@cel x=0 t=100
@cel x=10
@cel x=20 t=0
@cel x=30 t=25.9
@jump target=*top
"""
OFF_THE_SHEET = """[wait time=70][clip left=40 top=0]
[wait time=30][clip left=80 top=0]
[wait time=50][clip left=81 top=0]
"""
TALK = """@loadcell
@s
*talk
@loop
*again
@home
@copy dx=0 dy=0 sx=10 sy=0 sw=10 sh=10
@wait time=60
@copy dx=0 dy=0 sx=0 sy=0 sw=10 sh=10
@wait time=90
@jump target=*again
"""


def sheet(width, height, blue=0):
    y, x = np.mgrid[:height, :width]
    return np.dstack([x % 256, y % 256, x // 256 + blue, np.full_like(x, 255)]).astype(np.uint8)


def encoded(pixels):
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG")
    return out.getvalue()


BASE, CELLS = sheet(100, 100, blue=100), sheet(300, 70, blue=200)


def files(script, base=BASE, cells=CELLS, name="a"):
    return {f"{name}.asd": script, f"{name}.png": encoded(base), f"{name}_a.png": encoded(cells)}


def patched(dx, dy, sx, width, height, cells=CELLS):
    pixels = BASE.copy()
    pixels[dy:dy + height, dx:dx + width] = cells[:height, sx:sx + width]
    return pixels


def window(pixels, left, width):
    return np.roll(pixels, -left, axis=1)[:, :width]
