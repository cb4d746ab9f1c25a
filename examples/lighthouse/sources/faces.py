"""Expressions. Every head is drawn on a 600 by 800 sheet, centred on x = 300."""

from dataclasses import dataclass

from svg import brush, gradient, group, line, mirrored, oval, path, placed, soft, within

MIDDLE = 300
LIP = "#8f4a45"
OPEN_MOUTH = "#93343f"


@dataclass(frozen=True)
class Expression:
    mouth: str
    eyes: str = "open"  # Or "glad" or "shut".
    lid: float = 0      # How far the upper lid droops.
    worry: float = 0    # Raises the inner ends of the brows. Below zero it is a frown.
    lift: float = 0     # Raises the whole brow.
    gaze: float = 0
    pupil: float = 1
    blush: float = 0.35
    tears: bool = False
    tilt: float = 0     # Of the head, in degrees.


def open_eye(face: Expression, side: int, lash: str) -> str:
    """Centred on the origin, with its outer corner towards positive x."""
    top = -19 + face.lid
    inner, outer = top - face.worry * 0.3, top + face.worry * 0.3
    lid = f"M-23,3 C-20,{inner + 7} -10,{inner} 2,{top} C14,{outer} 23,{outer + 6} 28,0"
    opening = lid + " C26,11 18,18 3,18 C-11,18 -20,14 -23,3Z"
    iris = group(
        oval(0, 0, 16, 20, "url(#iris)", stroke=lash, stroke_width=1.5),
        oval(0, -1, 7, 10, lash, opacity=0.85),
        brush("#fff", 5, "-11,8 -6,17 6,17 11,8", opacity=0.4),
        transform=f"translate({face.gaze * side} 0) scale({face.pupil})")
    # The light comes from the left in both eyes, though one eye mirrors the other.
    glint = (face.gaze - 7) * side
    return "".join([
        within(opening, path(opening, "#fdfbfb"), iris,
               line(lid, "#3a2a55", 17, opacity=0.25),
               oval(glint, max(-7, top + 8), 4.8, 5.4, "#fff"),
               oval(glint + 15 * side, 7, 2.2, 2.2, "#fff", opacity=0.9),
               brush("#e4f6ff", 7, "-22,11 -10,19 14,19 27,9", opacity=0.8 * face.tears)),
        path(lid + f" L26,9 C30,5 32,1 32,-2 L37,{outer + 11} L30,{outer + 10}"
             f" L33,{outer + 3} L25,{outer + 3} C18,{outer - 3} 10,{top - 5} 2,{top - 5}"
             f" C-12,{inner - 5} -22,{inner + 5} -23,3Z", lash),
        brush(lash, 2, "-8,18 2,20 14,19 22,13", opacity=0.7),
        brush(LIP, 1.6, f"-18,{top - 3} -8,{top - 12} 10,{top - 12} 22,{top - 5}", opacity=0.55),
    ])


def eye(face: Expression, side: int, lash: str) -> str:
    if face.eyes == "open":
        drawing = open_eye(face, side, lash)
    elif face.eyes == "glad":
        drawing = brush(lash, 6, "-23,9 -14,-12 16,-13 30,9") + brush(
            lash, 3, "20,-1 25,1 30,1 35,-1")
    else:
        drawing = brush(lash, 5.5, "-23,3 -12,15 16,15 31,0") + brush(
            lash, 3, "18,9 24,9 29,9 34,7")
    return group(drawing, transform=f"translate({MIDDLE + 47 * side} 254) scale({side} 1)")


def brows(face: Expression, colour: str) -> str:
    inner, outer = 214 - face.lift - face.worry, 215 - face.lift + face.worry * 0.5
    middle = (inner + outer) / 2 - 6 + max(face.worry, 0)
    return mirrored(MIDDLE, brush(colour, 3.8, f"322,{inner} 338,{middle} 358,{middle} "
                                  f"376,{outer}"))


def mouth(shape: str) -> str:
    """Centred on the origin."""
    closed = {"smile": "-15,-3 -7,5 7,5 15,-4", "small": "-10,-1 -4,3 4,3 10,-1",
              "flat": "-10,1 -4,0 4,0 10,1", "down": "-11,4 -5,-2 5,-2 11,4"}
    if shape in closed:
        return brush(LIP, 2.8, closed[shape]) + soft(1, oval(0, 8, 5, 1.6, "#e39a8f", opacity=0.6))
    outline = {"laugh": "M-17,-6 Q0,-2 17,-7 C16,8 8,16 0,16 C-8,16 -16,8 -17,-6Z",
               "talk": "M-11,-3 Q0,-1 11,-4 C10,5 5,9 0,9 C-5,9 -10,5 -11,-3Z",
               "murmur": "M-9,-1 Q0,0 9,-2 C8,3 4,5 0,5 C-4,5 -8,3 -9,-1Z",
               "gasp": "M-8,3 C-8,-7 8,-7 8,3 C8,14 -8,14 -8,3Z"}[shape]
    return within(outline, path(outline, OPEN_MOUTH), oval(0, 13, 12, 9, "#ee8c8c"),
                  oval(0, -6, 16, 5.5, "#fff")) + line(outline, LIP, 1.6)


def features(face: Expression, iris: tuple[str, ...], lash: str) -> str:
    """The eyes, nose, cheeks and mouth of a young face."""
    tear = mirrored(MIDDLE, brush("#cfeaff", 5, "370,264 371,278 368,292 361,308"),
                    oval(370, 265, 5, 4.5, "#f4fbff", stroke="#8fbfe6"))
    return "".join([
        gradient("iris", (0, -16), (0, 20), *iris),
        mirrored(MIDDLE, soft(8, oval(354, 287, 23, 11, "#ff7f86", opacity=face.blush)),
                 brush("#e5716f", 1.5, "346,281 345,284 344,287 342,290",
                       "354,281 353,284 352,287 350,291", "362,280 361,283 360,286 358,289",
                       opacity=face.blush)),
        eye(face, -1, lash), eye(face, 1, lash),
        brush("#c98676", 2.4, "301,283 303,287 304,290 299,293"),
        placed(MIDDLE, 313, 1.15, mouth(face.mouth)),
        tear if face.tears else "",
    ])
