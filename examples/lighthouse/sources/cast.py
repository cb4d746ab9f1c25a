"""The portraits, as SVG. Light falls from the upper left."""

from collections.abc import Callable

from faces import MIDDLE, Expression, brows, features, mouth
from svg import (box, brush, gradient, group, inked, line, mirrored, oval, path, placed, soft,
                 taper, within)

SHEET = (600, 800)
SKIN_INK = "#a3655a"
YOUNG_HEAD = ("M211,190 C205,100 395,100 389,190 C391,240 388,272 376,297 C362,322 322,346 300,350"
              " C278,346 238,322 224,297 C212,272 209,240 211,190Z")
Lock = tuple[str, int]  # A curve and a width.


def hair(locks: list[Lock], crown: str, fill: str, ink: str) -> str:
    """Locks that merge into one shape, with an outline and a few partings."""
    shapes = [crown] + [taper(curve, width, 0.12) for curve, width in locks]
    return (group(*(inked(shape, ink, ink, 3.6) for shape in shapes)) + path(crown, fill)
            + "".join(path(shape, fill, stroke=ink, stroke_width=0.9, stroke_opacity=0.4)
                      for shape in shapes[1:]))


def sheen(colour: str, y: float) -> str:
    """The broken ring of light on glossy hair."""
    strokes = []
    for i, x in enumerate(range(-84, 88, 8)):
        mid, half, lean = y + x * x / 330, (7, 13, 5, 10, 15)[i % 5], x / 170
        strokes.append(" ".join(f"{MIDDLE + x + lean * half * k},{mid + half * k}"
                                for k in (-1, -0.3, 0.3, 1)))
    return (soft(8, line(f"M218,{y + 20} Q300,{y - 22} 382,{y + 20}", colour, 20, opacity=0.4))
            + brush(colour, 5, *strokes, opacity=0.6))


def young_head(skin: str, shade: str, fringe: list[Lock]) -> str:
    cast_shadow = group(*(path(taper(curve, width + 4, 0.12), shade) for curve, width in fringe),
                        transform="translate(3 9)")
    return (inked(YOUNG_HEAD, skin, SKIN_INK, 1.8)
            + within(YOUNG_HEAD, soft(1, cast_shadow, opacity=0.85),
                     soft(8, line("M394,200 C394,290 370,320 310,356", shade, 20, opacity=0.7))))


def neck(skin: str, shade: str) -> str:
    outline = "M273,320 C275,360 272,380 250,394 L300,470 L350,394 C328,380 325,360 327,320Z"
    return inked(outline, skin, SKIN_INK, 1.8) + within(
        outline, soft(2, path("M260,320 L268,350 Q305,385 340,368 L340,320Z", shade)))


def tilted(face: Expression, *parts: str) -> str:
    return group(*parts, transform=f"rotate({face.tilt} 300 345)")


def button(x: float, y: float, fill: str, ink: str) -> str:
    return (oval(x, y, 8, 8, fill, stroke=ink, stroke_width=1.6)
            + oval(x - 2.5, y - 2.5, 2.5, 2, "#fff", opacity=0.6))


def oilskin() -> str:
    ink, shade = "#7a4a1c", "#d18a25"
    coat = ("M262,388 C230,400 190,408 172,428 C150,456 146,540 134,620 C126,690 122,750 124,810"
            " H476 C478,750 474,690 466,620 C454,540 450,456 428,428 C410,408 370,400 338,388"
            " Q300,440 262,388Z")
    jersey = "M258,388 Q300,424 342,388 L362,810 H238Z"
    stripes = (line(f"M230,{y} Q300,{y + 22} 370,{y}", "#2d416e", 11) for y in range(436, 810, 30))
    return "".join([
        gradient("coat", (150, 400), (430, 800), "#ffdc62", "#f7bd3a", "#e59f2c"),
        inked(coat, "url(#coat)", ink, 2.4),
        within(coat, soft(2, mirrored(
            MIDDLE, path("M396,500 C410,560 396,660 412,810 H438 C420,700 424,580 396,500Z", shade),
            path("M340,480 L410,440 L420,425 L340,400Z", shade)), opacity=0.75),
            soft(16, line("M440,430 Q480,600 480,800", "#b96f28", 44, opacity=0.6)),
            soft(2, brush("#fff6c8", 9, "186,432 162,460 162,520 152,580",
                          "222,510 214,540 216,570 220,600", opacity=0.8))),
        inked(jersey, "#f6f1e7", "#5b5470"),
        within(jersey, *stripes, line("M258,392 Q300,428 342,392", "#2d416e", 13),
               soft(4, mirrored(MIDDLE, line("M335,400 Q322,520 342,810", "#4a4470", 20)),
                    opacity=0.35)),
        mirrored(MIDDLE,
                 inked("M336,440 C326,540 334,680 342,810 H372 C362,680 354,540 360,450Z",
                       "#f9c845", ink),
                 inked("M334,372 C362,368 404,384 412,412 C396,440 362,462 330,490"
                       " C330,450 346,410 334,372Z", "#ffd95e", ink, 2.2),
                 brush(shade, 5, "348,388 356,410 350,440 340,466"),
                 brush(ink, 2.8, "398,484 412,560 402,680 414,815"),
                 brush(ink, 1.8, "410,600 426,612 440,630 450,655",
                       "412,650 424,654 436,664 444,676", "400,520 392,540 384,552 372,562",
                       opacity=0.6),
                 line("M366,458 C372,490 366,520 370,548", "#fff8e6", 3.5),
                 box(366, 546, 8, 18, "#8a5a32", rx=3)),
        *(button(255 - (y - 540) / 20, y, "#5a3c2a", ink) for y in (540, 620, 700, 780)),
    ])


def nagi(face: Expression) -> str:
    ink, skin, shade = "#221a2b", "#ffe8d8", "#f0b9a6"
    back = [("240,130 190,190 172,290 206,352", 46), ("360,130 410,190 428,290 394,352", 46),
            ("220,180 196,250 200,310 172,334", 28), ("380,180 404,250 400,310 430,330", 28),
            ("230,200 205,280 210,340 246,368", 44), ("370,200 395,280 390,340 354,368", 44)]
    fringe = [("280,92 200,110 182,230 226,334", 36), ("316,92 402,110 418,230 374,334", 36),
              ("290,90 232,110 208,180 216,262", 36), ("316,90 372,110 394,180 385,258", 34),
              ("312,88 262,110 238,170 240,226", 42), ("320,88 356,110 374,160 368,214", 34),
              ("318,88 336,120 346,165 338,208", 32), ("316,88 284,115 266,170 276,224", 38),
              ("318,88 308,130 294,185 308,238", 34)]
    crown = "M198,200 C186,110 240,72 304,72 C366,72 414,110 402,200 L380,160 H220Z"
    return "".join([
        gradient("hair", (280, 70), (310, 370), "#5a4560", "#3b2f4b", "#33304f", "#47507a"),
        inked("M204,404 C200,350 250,338 300,338 C350,338 400,350 396,404Z", "#c98524", "#7a4a1c"),
        tilted(face, hair(back, "M205,180 H395 L385,350 Q300,372 215,350Z", "url(#hair)", ink),
               soft(4, oval(300, 320, 76, 40, ink, opacity=0.75))),
        neck(skin, shade), oilskin(),
        tilted(face, young_head(skin, shade, fringe),
               features(face, ("#3c1d1a", "#a4571f", "#ffc861"), "#2e1a20"),
               path(taper("312,78 312,44 340,34 362,48", 7, 0.4), "#54415b", stroke=ink),
               hair(fringe, crown, "url(#hair)", ink), sheen("#b9a0c8", 128),
               brush("#7a6794", 2, "226,140 200,200 200,270 218,318",
                     "262,150 250,175 246,195 244,212", "380,150 402,200 402,270 384,318",
                     "308,150 302,175 302,200 306,220", "214,130 180,180 176,250 166,280",
                     "392,136 422,190 420,250 436,286"),
               group(brows(face, "#1d1420"), opacity=0.85),
               *(line(f"M362,{y} l32,-13", ink, 8) + line(f"M362,{y} l32,-13", colour, 5.5)
                 for y, colour in ((190, "#ee5f55"), (203, "#fdf3df")))),
    ])


def kimono() -> str:
    ink, shade = "#566596", "#a9b7e2"
    robe = ("M266,384 C236,402 200,410 184,432 C162,466 156,560 140,650 C132,710 124,760 120,810"
            " H480 C476,760 468,710 460,650 C444,560 438,466 416,432 C400,410 364,402 334,384"
            " L300,450Z")
    waves = (oval(x + 22 * (y // 14 % 2), y, r, r, "#e3eafc", stroke="#6f8fd0", stroke_width=1.6)
             for y in range(672, 840, 14) for x in range(100, 500, 44) for r in (22, 15, 8))
    blooms = (placed(x, y, scale, *(oval(0, -9, 6, 9, "#8fa9e6", transform=f"rotate({turn})")
                                    for turn in range(0, 360, 72)), oval(0, 0, 4, 4, "#fff"))
              for x, y, scale in ((204, 462, 1.2), (180, 560, 1), (232, 500, 0.7), (396, 470, 0.8),
                                  (424, 590, 1.2), (362, 548, 1), (176, 620, 0.7)))
    sash = "M212,600 Q300,616 388,600 L390,690 Q300,706 210,690Z"
    return "".join([
        gradient("robe", (180, 400), (420, 760), "#ffffff", "#e9eefc", "#cbd7f5"),
        inked(robe, "url(#robe)", ink),
        within(robe, *waves, group(*blooms, opacity=0.75), soft(4, mirrored(MIDDLE, path(
            "M388,490 C396,560 384,660 394,810 H424 C406,700 412,580 388,490Z", shade)),
            opacity=0.8), soft(16, line("M430,430 Q470,600 480,800", shade, 44))),
        mirrored(MIDDLE, brush(ink, 2.4, "388,484 398,560 386,680 396,815")),
        inked("M270,372 C272,404 290,432 316,456 L298,476 C270,448 252,420 252,392Z", "#dbe3f8",
              ink),
        inked("M330,372 C326,430 270,500 230,604 L258,606 C296,510 350,450 348,392Z", "#fbfcff",
              ink),
        line("M329,376 C324,420 296,456 280,490", "#d0566a", 3.5),
        inked(sash, "#3a4c8f", "#252f63"),
        within(sash, line("M205,612 Q300,628 395,612", "#8096d6", 3),
               line("M205,646 Q300,662 395,646", "#d9566a", 7)),
        button(300, 655, "#f2cf74", "#8a6424"),
    ])


def shio(face: Expression) -> str:
    ink, skin, shade = "#5d6aa3", "#fff1ec", "#e3c3cc"
    back = [("230,150 170,300 190,450 110,600", 50), ("370,150 430,300 420,430 506,570", 50),
            ("220,200 180,340 130,400 126,500", 24), ("385,200 420,330 480,380 492,470", 24),
            ("240,130 180,220 190,420 160,640", 60), ("360,130 420,220 410,420 446,640", 60)]
    fringe = [("280,92 170,120 222,340 204,540", 34), ("320,92 430,120 378,340 402,530", 34),
              ("290,90 205,110 200,220 224,318", 32), ("310,90 395,110 400,220 376,318", 32),
              ("296,88 246,105 222,170 228,236", 38), ("304,88 354,105 378,170 372,236", 38),
              ("298,88 266,115 248,170 256,220", 36), ("302,88 334,115 352,170 345,220", 36),
              ("300,88 284,125 276,180 286,228", 30), ("300,88 316,125 322,180 308,234", 30)]
    crown = "M200,200 C188,112 238,74 300,74 C362,74 412,112 400,200 L380,160 H220Z"
    camellia = (oval(0, -13, 13, 14, "#de4f66", stroke="#8f2b48", stroke_width=1.3,
                     transform=f"rotate({turn})") for turn in range(10, 370, 72))
    return "".join([
        gradient("hair", (300, 70), (300, 640), "#f4f5ff", "#c9d3f5", "#a9bdec", "#8fd0e6"),
        tilted(face, hair(back, "M205,180 H395 L420,520 H180Z", "url(#hair)", ink),
               soft(8, oval(300, 350, 84, 80, "#6f7cba"))),
        neck(skin, shade), kimono(),
        tilted(face, young_head(skin, shade, fringe),
               features(face, ("#1b2a5c", "#2f80b5", "#9af0ea"), "#2c2d55"),
               hair(fringe, crown, "url(#hair)", ink), sheen("#ffffff", 132),
               brush("#eef3ff", 2.2, "204,170 170,260 180,360 128,450",
                     "398,170 436,250 424,350 484,440", "200,250 198,340 210,420 204,490",
                     "400,250 402,340 392,420 399,490", "226,200 220,260 232,330 250,372"),
               brows(face, "#6a6fa5"),
               placed(218, 158, 1, brush("#3f7f78", 17, "0,0 -12,14 -18,28 -16,48",
                                         "0,0 4,-16 12,-30 26,-40"),
                      *camellia, oval(0, 0, 11, 11, "#b53354"), oval(0, 0, 6, 6, "#ffdf86"))),
    ])


def pea_coat() -> str:
    ink = "#141a2e"
    coat = ("M250,366 C210,384 156,392 132,418 C106,452 102,560 92,650 C86,710 84,760 86,810 H514"
            " C516,760 514,710 508,650 C498,560 494,452 468,418 C444,392 390,384 350,366Z")
    jersey = "M240,340 H360 L366,400 L300,560 L234,400Z"
    return "".join([
        gradient("coat", (130, 380), (470, 780), "#45598a", "#2d3b63", "#1f2846"),
        inked(coat, "url(#coat)", ink, 2.6),
        within(coat, soft(4, mirrored(MIDDLE, path(
            "M426,490 C436,560 424,660 436,810 H466 C450,700 452,580 426,490Z", ink)), opacity=0.5),
            soft(4, brush("#8ea3d6", 10, "160,410 118,430 120,520 110,590", opacity=0.6))),
        inked(jersey, "#dccfb4", "#6d604c"),
        within(jersey, *(line(f"M{x},340 V560", "#b5a588", 2.5) for x in range(240, 365, 10)),
               soft(8, oval(304, 400, 70, 46, "#6d604c", opacity=0.6))),
        line("M300,556 L344,600 V810", ink, 2.4),
        mirrored(MIDDLE, brush(ink, 3.2, "428,480 440,560 428,680 438,815"),
                 inked("M358,352 L412,392 L402,436 L380,438 L404,464 L300,566"
                       " C326,490 360,420 358,352Z", "#3c4e7d", ink, 2.4),
                 *(button(MIDDLE + 62, y, "#dcae55", "#6b4a1c") for y in (590, 670, 750))),
    ])


def old_eyes(face: Expression, is_bushy: bool = True) -> str:
    ink, top = "#33231f", 236 + face.lid
    opening = f"M324,248 C330,{top} 354,{top - 2} 364,249 C354,256 334,256 324,248Z"
    eye = {"glad": brush(ink, 4.5, "323,251 333,238 354,238 366,252"),
           "shut": brush(ink, 4.5, "323,246 334,255 354,255 366,247"),
           "open": within(opening, path(opening, "#f6eee6"), oval(343, 246, 9, 10, "#4b3628"),
                          oval(343, 246, 4.5, 5, "#1c1210"), oval(340, 244, 2.2, 2.2, "#fff"))
           + brush(ink, 4.5, f"321,249 330,{top - 1} 354,{top - 3} 368,251")}[face.eyes]
    inner, outer = 224 - face.worry - face.lift, 226 + face.worry * 0.6 - face.lift
    tufts = [(f"314,{inner} 330,{inner - 8} 356,{outer - 12} {384 - 5 * i},{outer + 6 - 7 * i}",
              15 - 2 * i) for i in (2, 1, 0)]
    return mirrored(MIDDLE, soft(4, oval(342, 240, 28, 14, "#c48a6a", opacity=0.55)), eye,
                    brush("#9c6248", 1.8, "328,260 338,266 352,266 362,259",
                          "369,250 374,250 378,248 382,246", "368,255 373,257 377,259 380,263"),
                    hair(tufts, "M0,0", "#f3f1ee", "#7d7a86") if is_bushy
                    else brush("#8d8998", 4, tufts[-1][0]))


def genzo(face: Expression) -> str:
    ink, skin, shade = "#6f6c7c", "#efc39f", "#cf9572"
    head = "M210,170 H390 C396,240 392,300 360,340 H240 C208,300 204,240 210,170Z"
    beard = ("M207,236 C216,262 222,284 246,296 C270,300 330,300 354,296 C378,284 384,262 393,236"
             " C404,300 384,376 300,396 C216,376 196,300 207,236Z")
    tufts = [(f"{300 + x},{318 - x * x / 190} {300 + x * 1.12},{350 - x * x / 190} "
              f"{300 + x * 1.08},{384 - x * x / 150} {300 + x * 0.86},{416 - x * x / 110}", 30)
             for x in (-80, 80, -62, 62, -42, 42, -21, 21, 0)]
    cap = ("M206,166 C180,146 176,112 206,96 C250,70 350,70 394,96 C424,112 420,146 394,166Z")
    tear = line("M360,258 C364,268 362,276 364,284", "#e9f7ff", 3.5)
    return gradient("beard", (260, 260), (330, 420), "#ffffff", "#e6e4e6", "#b9b8c8") + "".join([
        pea_coat(),
        tilted(
            face,
            mirrored(MIDDLE, inked("M388,226 C412,208 418,250 392,278Z", shade, SKIN_INK)),
            inked(head, skin, SKIN_INK),
            within(head, soft(4, oval(304, 190, 110, 28, "#a8705a", opacity=0.7)),
                   soft(8, mirrored(MIDDLE, oval(354, 278, 22, 12, "#e2795f", opacity=0.5)))),
            mirrored(MIDDLE, hair([("384,160 402,180 404,205 394,250", 22),
                                   ("390,164 404,176 410,192 414,210", 14)], "M0,0", "#e6e4e6",
                                  ink)),
            old_eyes(face), hair(tufts, beard, "url(#beard)", ink),
            oval(300, 322, 24, 13, skin), placed(MIDDLE, 323, 1.1, mouth(face.mouth)),
            mirrored(MIDDLE, hair([("300,296 322,288 346,298 358,328", 21),
                                   ("300,298 316,298 330,306 338,324", 17)], "M0,0", "#f7f6f5",
                                  ink)),
            path("M292,250 C290,270 278,278 281,289 C288,300 312,300 319,289"
                 " C322,278 310,270 308,250Z", "#ecb391"),
            brush(SKIN_INK, 2.6, "308,246 310,266 322,278 319,290",
                  "280,284 280,303 320,303 320,286"),
            soft(2, oval(296, 281, 6, 4, "#ffe6d0")), tear if face.tears else "",
            gradient("cap", (220, 80), (380, 170), "#50659a", "#27335a"),
            inked(cap, "url(#cap)", "#141a2e", 2.4),
            inked("M204,150 Q300,124 396,150 L394,184 Q300,160 206,184Z", "#1c2340", "#141a2e"),
            inked("M202,184 Q300,152 398,184 C380,210 220,210 202,184Z", "#171a28", "#0c0e18"),
            brush("#8492b8", 5, "226,187 250,178 280,176 310,177", opacity=0.7),
            line("M208,174 Q300,150 392,174", "#dcae55", 4),
            placed(300, 116, 1,
                   *(brush("#dcae55", 6, f"0,0 {x / 2},{y / 2} {x / 2},{y / 2} {x},{y}")
                     for x, y in ((28, 0), (-28, 0), (0, 20), (0, -20))),
                   button(0, 0, "#f2cf74", "#8a6424"))),
    ])


def cardigan() -> str:
    ink = "#4a2a40"
    wool = ("M258,384 C226,400 190,410 172,436 C150,470 142,560 132,650 C126,710 122,760 122,810"
            " H478 C478,760 474,710 468,650 C458,560 450,470 428,436 C410,410 374,400 342,384"
            " L300,450Z")
    apron = "M226,520 Q300,536 374,520 L396,810 H204Z"
    return "".join([
        gradient("wool", (160, 400), (440, 780), "#bd7f9a", "#9a5f7c", "#74466a"),
        inked(wool, "url(#wool)", ink, 2.4),
        within(wool, *(line(f"M{x},390 Q{x * 1.14 - 42},600 {x * 1.2 - 60},810", ink, 1.4,
                            opacity=0.18) for x in range(150, 460, 13)),
               soft(16, line("M440,430 Q480,600 480,800", ink, 40, opacity=0.5))),
        inked("M262,380 Q300,420 338,380 L344,540 H256Z", "#56648f", "#2c3558"),
        inked("M268,374 L318,462 L304,474 L256,392Z", "#ece6da", "#6d604c"),
        inked("M332,374 L276,490 L262,476 L274,450 L344,392Z", "#f6f1e7", "#6d604c"),
        mirrored(MIDDLE, brush(ink, 2.8, "400,490 412,560 402,680 414,815"),
                 inked("M346,392 L366,398 L372,526 L350,528Z", "#f6f1e7", "#6d604c")),
        inked(apron, "#f6f1e7", "#6d604c"),
        within(apron, soft(8, line("M384,520 L400,810", "#b9b0b8", 40, opacity=0.7)),
               line("M205,668 Q300,684 395,668", "#c9bfb0", 12)),
    ])


def toki(face: Expression) -> str:
    ink, skin, shade = "#6f6c7c", "#f6d6bd", "#dfab90"
    swept = [(f"300,112 {300 + side * 50},{100 + 9 * i} "
              f"{300 + side * (112 - 9 * i)},{130 + 12 * i} {300 + side * 92},{262 - 6 * i}", 34)
             for i in range(4) for side in (-1, 1)]
    crown = "M202,210 C186,120 240,88 300,88 C360,88 414,120 398,210 L300,136Z"
    return "".join([
        gradient("hair", (260, 50), (340, 280), "#f3f1f4", "#d5d1dc", "#a9a5ba"),
        neck(skin, shade), cardigan(),
        tilted(face, line("M236,84 L372,48", "#6b4a1c", 5), button(372, 48, "#de4f66", "#8f2b48"),
               oval(300, 78, 48, 38, "url(#hair)", stroke=ink, stroke_width=2),
               brush(ink, 1.6, "262,84 266,50 320,44 338,70", "276,90 282,64 316,60 326,84"),
               young_head(skin, shade, swept), old_eyes(face, is_bushy=False),
               mirrored(MIDDLE, soft(8, oval(354, 288, 22, 12, "#f08a80", opacity=0.5)),
                        brush("#b9806a", 2, "322,292 332,300 336,310 334,322"),
                        oval(344, 250, 31, 27, "#fff", fill_opacity=0.14, stroke="#a8793a",
                             stroke_width=2.6),
                        line("M300,243 Q308,242 313,247 M375,246 L390,240", "#a8793a", 2.6)),
               brush("#c98f76", 1.6, "268,196 288,191 312,191 332,196"),
               brush("#b9806a", 2.6, "291,286 295,294 305,294 309,286"),
               placed(MIDDLE, 315, 1.15, mouth(face.mouth)), hair(swept, crown, "url(#hair)", ink)),
    ])


def work_jacket() -> str:
    ink = "#1e3550"
    jacket = ("M252,372 C214,390 166,398 144,422 C118,456 112,560 102,650 C96,710 94,760 96,810"
              " H504 C506,760 504,710 498,650 C488,560 482,456 456,422 C434,398 386,390 348,372"
              " Q300,440 252,372Z")
    towel = "M334,356 C372,362 386,390 378,430 L372,590 L322,594 L326,440 C340,410 340,384 334,356Z"
    return "".join([
        gradient("jacket", (140, 380), (460, 790), "#6a9bc4", "#4f7fa8", "#365c85"),
        inked(jacket, "url(#jacket)", ink, 2.6),
        within(jacket, soft(16, line("M470,430 Q510,600 510,800", ink, 44, opacity=0.5))),
        inked("M258,374 Q300,420 342,374 L344,810 H256Z", "#c9743f", "#6b3618"),
        mirrored(MIDDLE, brush(ink, 3, "420,486 432,560 420,680 430,815"),
                 inked("M362,640 H412 V700 H362Z", "#48759e", ink),
                 inked(towel, "#f6f1e7", "#6d604c"),
                 within(towel, line("M318,566 H380 M318,578 H380", "#4f7fa8", 5),
                        brush("#c9bfb0", 4, "356,380 362,420 350,480 352,550"))),
    ])


def tetsu(face: Expression) -> str:
    ink, skin, shade = "#5c5a68", "#dfa97f", "#b87c58"
    head = ("M208,190 C200,84 400,84 392,190 C396,250 392,296 372,326 C354,350 326,360 300,360"
            " C274,360 246,350 228,326 C208,296 204,250 208,190Z")
    crop = "M204,214 C190,120 236,92 300,92 C364,92 410,120 396,214 L384,170 H216Z"
    band = "M202,160 Q300,128 398,160 L398,188 Q300,156 202,188Z"
    stubble = (oval(x + 5 * (y // 9 % 2), y, 1.1, 1.6, ink, opacity=0.5)
               for y in range(302, 362, 9) for x in range(215, 390, 10)
               if abs(x - MIDDLE) > 26 or y > 336)
    return "".join([
        gradient("hair", (260, 90), (340, 210), "#c4c2cc", "#8d8b96"),
        placed(-75, -86, 1.25, neck(skin, shade)), work_jacket(),
        tilted(face,
               mirrored(MIDDLE, inked("M388,226 C416,204 422,252 390,280Z", shade, SKIN_INK)),
               inked(head, skin, SKIN_INK),
               within(head, soft(8, oval(300, 345, 90, 46, ink, opacity=0.25),
                                 line("M396,190 C396,290 380,330 320,364", shade, 22)), *stubble),
               old_eyes(face, is_bushy=False),
               mirrored(MIDDLE, brush(ink, 10, f"318,{222 - face.worry} 334,214 354,214 376,224"),
                        brush("#9c6248", 2.2, "322,290 336,300 342,312 340,328")),
               brush("#9c6248", 1.6, "262,200 288,194 312,194 338,200"),
               brush(SKIN_INK, 2.6, "308,250 310,266 320,278 317,288",
                     "283,283 283,299 317,299 317,285"),
               placed(MIDDLE, 322, 1.35, mouth(face.mouth)), inked(crop, "url(#hair)", ink),
               inked(band, "#f6f1e7", "#6d604c"),
               within(band, *(line(f"M{x},190 l22,-56", "#4f7fa8", 4)
                              for x in range(200, 400, 24))),
               *(inked(taper(end, 18, 0.3), "#f6f1e7", "#6d604c")
                 for end in ("394,172 408,158 418,144 422,124", "394,174 412,174 426,180 440,192")),
               inked("M384,172 a11,12 0 1 0 22,0 a11,12 0 1 0 -22,0Z", "#f6f1e7", "#6d604c")),
    ])


def kota(face: Expression) -> str:
    ink, skin, shade = "#1a1620", "#fbdcc2", "#e8ab90"
    jumper = ("M264,388 C236,400 204,410 188,430 C168,458 164,540 154,620 C146,690 142,750 144,810"
              " H456 C458,750 454,690 446,620 C436,540 432,458 412,430 C396,410 364,400 336,388"
              " Q300,428 264,388Z")
    fringe = [("284,96 214,110 196,180 208,262", 30), ("316,96 386,110 404,180 392,262", 30),
              *((f"{300 + x / 5},92 {300 + x * 0.7},112 {300 + x},150 {304 + x},{202 - x % 3 * 7}",
                 36) for x in (-68, 68, -40, 40, -14, 14)),
              ("290,100 280,80 266,68 244,66", 20), ("304,100 310,76 322,62 344,56", 22)]
    crown = "M200,200 C188,114 240,80 300,80 C360,80 412,114 400,200 L380,156 H220Z"
    # He is drawn as large as the others, and then made a head shorter.
    return gradient("hair", (280, 70), (310, 270), "#565066", "#2f2a38") + placed(
        30, 150, 0.9,
        gradient("jumper", (170, 400), (430, 800), "#8fcb78", "#6fb060", "#4c8a50"),
        neck(skin, shade), inked(jumper, "url(#jumper)", "#28502e", 2.4),
        within(jumper, line("M140,520 Q300,548 460,520", "#fff6dc", 34),
               line("M260,390 Q300,434 340,390", "#4c8a50", 16)),
        mirrored(MIDDLE, brush("#28502e", 2.8, "388,490 398,560 390,680 400,815")),
        tilted(face, mirrored(MIDDLE, inked("M386,236 C412,218 416,262 384,286Z", skin, SKIN_INK)),
               young_head(skin, shade, fringe),
               features(face, ("#1c1410", "#4b3628", "#a8794a"), "#2e1a20"),
               hair(fringe, crown, "url(#hair)", ink), sheen("#9a94b4", 126), brows(face, ink),
               box(338, 296, 30, 11, "#f0c891", rx=4, transform="rotate(-14 353 301)")))


CAST: dict[str, tuple[Callable[[Expression], str], dict[str, Expression]]] = {
    "nagi": (nagi, {
        "calm": Expression("smile", lid=1, tilt=-2),
        "laugh": Expression("laugh", eyes="glad", lift=4, blush=0.55, tilt=-5),
        "cross": Expression("down", lid=6, worry=-8, lift=-4, blush=0.25, tilt=1),
        "sad": Expression("flat", lid=6, worry=7, gaze=-4, tilt=3),
        "startled": Expression("gasp", lid=-2, lift=8, pupil=0.82),
    }),
    "shio": (shio, {
        "calm": Expression("small", lid=5, worry=2, blush=0.25, tilt=3),
        "sad": Expression("down", lid=8, worry=8, gaze=4, blush=0.2, tilt=-2),
        "wonder": Expression("gasp", lid=-1, lift=6, worry=3, blush=0.3),
        "joy": Expression("talk", eyes="glad", worry=5, blush=0.55, tears=True, tilt=5),
    }),
    "toki": (toki, {
        "kind": Expression("smile", eyes="glad", lift=8, worry=2, tilt=-3),
        "sorry": Expression("down", lid=1, lift=6, worry=7, tilt=3),
    }),
    "tetsu": (tetsu, {
        "gruff": Expression("flat", lid=2, worry=-4, tilt=-2),
        "sorry": Expression("down", lid=4, worry=7, tilt=3),
    }),
    "kota": (kota, {"eager": Expression("smile", lid=1, lift=2, tilt=-4)}),
    "genzo": (genzo, {
        "stern": Expression("flat", lid=2, worry=-6),
        "weary": Expression("down", eyes="shut", worry=5, tilt=2),
        "startled": Expression("gasp", lid=-4, lift=6, worry=3),
        "smile": Expression("smile", eyes="glad", lift=3, worry=3, tilt=-2),
        "weeping": Expression("down", eyes="shut", worry=10, tears=True, tilt=2),
    }),
}
