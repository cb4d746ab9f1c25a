"""The keeper's room and the lantern room."""

from random import Random

import numpy as np

from outdoors import LAMPLIGHT, NIGHT
from paint import (X, Y, Field, blur, brushwork, draw, fog, layer, mix, noise, ramp, rgb, sample,
                   seascape, shine, spot, stencil, step, varnish)
from svg import (box, brush, gradient, group, inked, line, mirrored, oval, path, placed, polygon,
                 soft, within)

WOOD, DARK_WOOD, BRASS = "#8a5c3a", "#3f2a20", "#d6a553"
WINDOW = "M520,400 V190 C520,70 760,70 760,190 V400Z"


def shadowed(*parts: str) -> str:
    """Things that hang on a wall, or stand against it."""
    return group(*parts, style="filter: drop-shadow(4px 7px 5px #1d1012b0)")


def walls() -> str:
    """In one-point perspective, about (640, 330)."""
    rng = Random(1)
    boards = (inked(polygon([(x, 560), (x + 44, 560), (640 + (x - 596) * 1.75, 730),
                             (640 + (x - 640) * 1.75, 730)]),
                    rng.choice(("#70492f", "#7c5336", "#664129")), DARK_WOOD, 1.5)
              for x in range(-20, 1300, 44))
    panels = (inked(f"M{x},410 h35 V560 h-35Z", rng.choice(("#4f6a63", "#55716a", "#4a635e")),
                    "#2c3c3a", 1.5) for x in range(150, 1130, 35))
    return "".join([
        box(0, 0, 1280, 720, "#dcc8a6"), *boards, *panels, box(150, 402, 980, 12, WOOD),
        box(150, 546, 980, 16, DARK_WOOD), box(0, 0, 1280, 50, "#54392a"),
        mirrored(640, path("M0,-36 L150,50 V562 L0,632Z", "#b9a283"),
                 path("M0,424 L150,402 V562 L0,632Z", "#3e544f"), line("M0,430 L150,408", WOOD, 13),
                 shadowed(box(142, 40, 20, 524, "#5b3c2a"),
                          *(path(polygon([(x, 62), (x + 30, 62), (x * 1.3 - 152, -10),
                                          (x * 1.3 - 192, -10)]), DARK_WOOD) for x in (250, 470)))),
        shadowed(box(150, 44, 980, 18, "#5b3c2a")),
        oval(640, 660, 330, 56, "#7d3434"),
        *(oval(640, 660, 330 * k, 56 * k, "none", stroke="#d2a066", stroke_width=3)
          for k in (0.92, 0.7, 0.4)),
    ])


def logbooks() -> str:
    rng = Random(3)
    parts = [inked("M184,110 H420 V566 H184Z", "#2a1b17", "#6d472e", 14)]
    for shelf in range(196, 560, 88):
        x = 194.0
        while x < 392:
            w, h = rng.uniform(11, 20), rng.uniform(54, 72)
            cloth = rng.choice(("#8c3b34", "#35546b", "#3f6150", "#b08c56", "#5b3d52", "#cdbb98"))
            parts += [box(x, shelf - h, w, h, cloth, rx=2),
                      box(x + w - 4, shelf - h, 4, h, "#000", opacity=0.25),
                      box(x + 2, shelf - h + 9, w - 5, 9, "#ead9ac", opacity=0.8),
                      box(x, shelf - 11, w, 2, BRASS)]
            x += w + rng.choice((1, 1, 1, 1, 7))
        parts += [box(190, shelf - 79, 224, 16, "#000", opacity=0.35),
                  box(184, shelf, 236, 9, WOOD)]
    return shadowed(*parts)


def wall_things() -> str:
    chart = "M850,130 H1060 V280 H850Z"
    coast = "M850,130 H1060 V170 C1020,176 1030,206 990,204 L950,236 C944,200 900,214 850,176Z"
    return shadowed(
        inked(chart, "#b9cbbf", DARK_WOOD, 9),
        within(chart, *(line(coast, "#7d9c9c", width, opacity=0.3) for width in (16, 36, 60)),
               inked(coast, "#e6d29e", "#7a6240", 1.5),
               *(line(f"M{850 + k},130 v150 M850,{130 + k} h210", "#556", 0.5, opacity=0.5)
                 for k in range(30, 210, 30)),
               line("M880,270 L950,236 L1030,272", "#b2453c", 1.4, stroke_dasharray="4 4")),
        oval(968, 330, 29, 29, "#f3e9d2", stroke=BRASS, stroke_width=7),
        *(line("M968,308 v4", DARK_WOOD, 1.5, transform=f"rotate({turn} 968 330)")
          for turn in range(0, 360, 30)),
        line("M955,334 L968,330 L970,311", DARK_WOOD, 2.4),
        inked("M866,312 h50 v62 h-50Z", "#cdb894", DARK_WOOD, 5), oval(891, 336, 8, 10, "#5d4a3c"),
        path("M874,370 C876,344 906,344 908,370Z", "#f0e6d2"),
        oval(64, 230, 36, 66, "none", stroke="#e9e0d0", stroke_width=22),
        oval(64, 230, 36, 66, "none", stroke="#c4473c", stroke_width=22, stroke_dasharray="41 41",
             stroke_linecap="butt"),
        *(line(f"M{x},0 V{y}", "#6b5638", 2) + oval(x, y, 20, 22, glass)
          + line(f"M{x - 19},{y - 6} l19,26 19,-26 -38,12 h38 l-19,-26Z", "#6b5638", 1.2)
          + oval(x - 7, y - 8, 4, 5, "#fff", opacity=0.7)
          for x, y, glass in ((1196, 170, "#56a79b"), (1232, 226, "#5486ad"))))


def desk() -> str:
    curtain = "M760,84 H812 C816,200 806,300 822,410 H776 C796,300 760,220 738,84Z"
    return "".join([
        line(WINDOW, "#5b3c2a", 16),
        line("M640,100 V400 M520,200 H760 M520,300 H760", DARK_WOOD, 6),
        mirrored(640, shadowed(path(curtain, "#a5483c")),
                 within(curtain, soft(2, brush("#5f2426", 9, "760,70 776,220 800,300 788,420",
                                               "790,70 796,220 802,300 806,420")))),
        line("M456,84 H824", BRASS, 6),
        shadowed(box(500, 398, 280, 14, WOOD), box(470, 478, 18, 130, DARK_WOOD),
                 box(792, 478, 18, 130, DARK_WOOD), box(466, 470, 348, 44, "#654028"),
                 path("M484,436 H796 L830,472 H450Z", "#a87447")),
        path("M590,446 Q622,436 648,445 Q676,436 704,446 L716,466"
             " Q680,458 648,467 Q614,458 578,466Z",
             "#f6ecd2"), line("M648,445 V467", "#9c8660", 1.4),
        placed(742, 452, 1, path("M-20,0 C-20,-8 -6,-8 -5,-16 C-24,-22 -22,-40 0,-42"
                                 " C22,-40 24,-22 5,-16 C6,-8 20,-8 20,0Z", BRASS),
               path("M-8,-42 C-24,-60 -10,-76 -7,-104 H7 C10,-76 24,-60 8,-42Z", "#fff0c4",
                    opacity=0.85)),
        box(528, 436, 20, 22, "#dfe3dc", rx=4),
    ])


def stove() -> str:
    return shadowed(
        gradient("iron", (970, 0), (1090, 0), "#6a6268", "#38333c", "#1f1c24"),
        box(1078, 0, 26, 450, "#35303a"), line("M1090,450 Q1090,470 1060,470", "#35303a", 26),
        line("M990,580 l-8,30 M1066,580 l8,30", "#1f1c24", 10),
        box(974, 440, 108, 146, "url(#iron)", rx=18), box(966, 432, 124, 13, "#4d4750", rx=5),
        box(996, 486, 58, 56, "#ff9a3c", rx=8),
        *(line(f"M{x},486 v56", "#1f1c24", 4) for x in (1010, 1025, 1040)),
        path("M992,432 C982,384 1058,384 1048,432Z", "#c98a55"),
        line("M994,418 Q980,414 974,398", "#c98a55", 7),
        line("M1000,400 C1000,366 1040,366 1040,400", DARK_WOOD, 3.5),
        brush("#ffe9c4", 4, "1012,400 1002,404 998,414 999,426"))


def outside(horizon: float) -> Field:
    view = mix(seascape(NIGHT, horizon), rgb(NIGHT.haze), fog(horizon, 70, 41) * 0.8)
    return brushwork(view, 1.3)


def keepers_room() -> Field:
    wear = 0.8 + 0.26 * noise(X / 70, Y / 70, 42, 6) + 0.14 * noise(X / 4, Y / 50, 43, 2)
    flame, fire = (742, 392), (1025, 514)
    light = (rgb("#3a3c5e") + rgb("#ffb866") * spot(flame, 520, 400)[..., None] * 1.02
             + rgb("#ff7a33") * spot(fire, 190, 170)[..., None] * 0.8) * wear[..., None]
    room = layer(walls() + logbooks() + wall_things() + stove())[..., :3] * light
    picture = mix(room, sample(outside(310), X - 390, Y - 30), stencil(path(WINDOW, "#000")))
    front = layer(desk())
    picture = mix(picture, front[..., :3] * light, front[..., 3])
    picture = 0.5 * picture + 0.5 * brushwork(picture, 1.3)
    steam = step(noise(X / 18, Y / 30, 44, 3), 0.3, 0.8) * spot((966, 360), 20, 46)
    picture = shine(picture, "#ffb45c", spot(flame, 16, 24) * 7 + spot(flame, 130, 130) * 0.55
                    + spot(fire, 44, 44) * 1.2)
    return varnish(shine(picture, "#fff", steam * 0.7))


def glazing() -> str:
    """The lantern's diagonal bars, its dome and its parapet, as they curve round the viewer."""
    def x_at(bay: float) -> float:
        return 640 + 560 * float(np.tan(bay * 0.2))
    bars = "".join(f"M{x_at(bay)},20 L{x_at(bay + turn)},540" for bay in range(-6, 6)
                   for turn in (-1, 1))
    return "".join([
        line(bars, "#1c2230", 9), line(bars, "#8a7a62", 2, transform="translate(-2 0)"),
        line("M0,268 Q640,296 1280,268", "#1c2230", 6),
        path("M0,0 H1280 V10 Q640,130 0,10Z", "#3b3a44"), line("M0,10 Q640,130 1280,10", BRASS, 5),
        path("M0,530 Q640,420 1280,530 V720 H0Z", "#8d8f92"),
        path("M0,700 Q640,540 1280,700 V720 H0Z", "#4a3a38"),
        line("M0,530 Q640,420 1280,530", "#2a2c38", 20), line("M0,522 Q640,412 1280,522", BRASS, 4),
        *(oval(x, 540 + (x - 640)**2 / 5200, 17, 19, "#2a2c38", stroke=BRASS, stroke_width=4)
          for x in (110, 330, 950, 1170)),
    ])


def lens_frame(outline: str) -> str:
    return "".join([
        gradient("brass", (470, 0), (810, 0), "#5a3c1e", "#e9c070", "#a87634", BRASS, "#4a3018"),
        gradient("plinth", (520, 0), (760, 0), "#16282a", "#3f6a60", "#27463f", "#101c20"),
        line(outline, "url(#brass)", 9),
        mirrored(640, line("M672,72 C770,150 776,380 742,486", "#7a5426", 7)),
        line("M484,170 Q640,146 796,170 M470,400 Q640,420 810,400", "#7a5426", 7),
        box(580, 52, 120, 22, "url(#brass)", rx=8), box(626, 0, 28, 56, "url(#brass)"),
        path("M548,520 H732 L716,570 V660 L770,720 H510 L564,660 V570Z", "url(#plinth)"),
        *(box(x, 506, 7, 26, "#7a5426") for x in range(506, 772, 13)),
        box(478, 482, 324, 30, "url(#brass)", rx=10),
        oval(640, 610, 36, 36, "none", stroke=BRASS, stroke_width=7),
        line("M604,610 h72 M640,574 v72", BRASS, 4),
    ])


def lantern_room(colours: tuple[str, ...], lit: float) -> Field:
    """`colours` are those of the glass, from its shadows to its highlights."""
    centre = (640, 284)
    outline = "M590,72 C500,110 464,200 464,284 C464,370 476,440 500,486 H780" \
        " C804,440 816,370 816,284 C816,200 780,110 690,72Z"
    light = rgb("#46557f") + rgb(colours[-2]) * (spot(centre, 520, 460) * lit)[..., None]
    light *= (0.8 + 0.4 * noise(X / 40, Y / 60, 45))[..., None]
    view, cage = outside(380), layer(glazing())
    picture = mix(view, cage[..., :3] * light, cage[..., 3])
    # A bull's-eye of rings in the middle, and tiers of prisms above and below it.
    radius, angle = np.hypot(X - 640, Y - 284), np.arctan2(Y - 284, X - 640)
    tiers = (Y + (X - 640)**2 * (Y - 284) / 190000) / 17
    prisms = np.where((np.abs(Y - 286) < 122) & (np.abs(X - 640) < 122), radius**1.25 / 52, tiers)
    sparkle = noise(angle * 4, np.floor(prisms) * 3.1, 46, 3)
    glass = ramp((prisms % 1)**1.5 * 0.4 + sparkle * 0.5 - 0.16 + spot(centre, 170, 200) * 0.5,
                 *colours)
    picture = draw(mix(picture, blur(glass, 0.7), stencil(path(outline, "#000")) * 0.94),
                   lens_frame(outline), "#fff" if lit > 0.5 else "#66759f")
    rays = step(noise(np.cos(angle) * 7, np.sin(angle) * 7, 47, 2), 0.35, 0.9)
    glow = (spot(centre, 44, 44) * 5 + spot(centre, 330, 280) * (0.3 + rays * 0.6)
            + spot(centre, 520, 9) * 0.7)
    return varnish(shine(picture, LAMPLIGHT, glow * max(lit - 0.2, 0)))


def lantern_lit() -> Field:
    return lantern_room(("#3a2c22", "#8c6a34", "#e0a850", "#ffd98c", "#fffbe8"), 1)


def lantern_dark() -> Field:
    return lantern_room(("#060d1e", "#0f2440", "#1f4a66", "#4f88a2", "#b8dde6"), 0.2)
