"""The cels that make a face blink and speak, and the .asd file that plays them."""
# mypy: disable-error-code="import"

from collections.abc import Callable
from dataclasses import replace

from PIL import Image, ImageChops, ImageFilter

from faces import Expression

Box = tuple[int, int, int, int]

BLINK = """*rest
@wait time="&intrandom(2000, 5500)"
*blink
@eyes x={1} t=40
@eyes x={2} t=70
@eyes x={1} t=50
@eyes x={0} t=90
; Now and then, twice.
@jump target=*blink cond="intrandom(0, 4) == 0"
@jump target=*rest
"""
TALK = """*talk
@loop
@macro name=mouth
{copy}
@wait time=%t
@endmacro
*syllable
@mouth x={1} t=60
@mouth x={2} t=70 cond="intrandom(0, 2)"
@mouth x={0} t=60
@home
@jump target=*syllable
"""


def moving_part(base: Image.Image, drawn: Image.Image,
                variants: list[Image.Image]) -> tuple[Box, list[Image.Image]]:
    """Where the variants differ from the drawing, and that part at rest and in each of them. They
    are painted over the compressed base, so that no seam shows."""
    masks = [ImageChops.difference(drawn.convert("RGB"), variant.convert("RGB")).convert("L")
             .point(lambda level: 255 * (level > 2)).filter(ImageFilter.MaxFilter(5))
             for variant in variants]
    box = ImageChops.lighter(*masks).getbbox()
    return box, [base.crop(box)] + [Image.composite(variant, base, mask).crop(box)
                                    for variant, mask in zip(variants, masks)]


def animate(base: Image.Image, face: Expression,
            draw: Callable[[Expression], Image.Image]) -> tuple[Image.Image, str]:
    """The cell sheet, with a row for the mouth and one for open eyes, and the script."""
    shapes = {"laugh": ("talk", "smile"), "gasp": ("talk", "small"), "talk": ("murmur", "small")}
    rows = {"mouth": [replace(face, mouth=shape)
                      for shape in shapes.get(face.mouth, ("murmur", "talk"))]}
    if face.eyes == "open":
        rows["eyes"] = [replace(face, lid=max(face.lid, 8) + 8), replace(face, eyes="shut")]
    drawn = draw(face)
    parts = {name: moving_part(base, drawn, [draw(variant) for variant in variants])
             for name, variants in rows.items()}
    sheet = Image.new("RGBA", (3 * max(cels[0].width for _, cels in parts.values()),
                               sum(cels[0].height for _, cels in parts.values())))
    copies, offsets, top = {}, {}, 0
    for name, ((x, y, _, _), cels) in parts.items():
        width, height = cels[0].size
        copies[name] = f"@copy dx={x} dy={y} sx=%x sy={top} sw={width} sh={height}"
        offsets[name] = [width * index for index in range(3)]
        for offset, cel in zip(offsets[name], cels):
            sheet.paste(cel, (offset, top))
        top += height
    eyes = "@s\n"
    if "eyes" in parts:
        eyes = f"@loop\n@macro name=eyes\n{copies['eyes']}\n@wait time=%t\n@endmacro\n" + \
            BLINK.format(*offsets["eyes"])
    return sheet, f"; Written by sources/cels.py.\n@loadcell\n{eyes}\n" + \
        TALK.format(*offsets["mouth"], copy=copies["mouth"])
