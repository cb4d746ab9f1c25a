"""The cape and the shore."""

from random import Random

import numpy as np

from paint import (X, Y, Field, Weather, beam, blur, brushwork, draw, fog, glitter, mix, noise,
                   ramp, rgb, roughen, sample, seascape, shine, sparks, spot, stencil, step, stone,
                   varnish)
from svg import (box, brush, gradient, group, line, mirrored, oval, path, placed, polygon, soft,
                 within)

DUSK = Weather(sky=("#232a5e", "#4b4585", "#a85f8c", "#f08f74", "#ffc883"),
               cloud=("#2e2c5c", "#5d4378", "#c9677e", "#ffa877", "#ffe9b4"), sun=(250, 372),
               glow="#ffa550", water="#1d2a55", haze="#d9929a", daylight="#e8b0ac", stars=0.25,
               seed=12)
NIGHT = Weather(sky=("#050a22", "#0b1a40", "#16335e", "#2f5c80"),
                cloud=("#08102a", "#14244a", "#2d4a76", "#7a9cc0", "#dbeaf5"), sun=(210, 120),
                glow="#3f6694", water="#050f26", haze="#527ba3", daylight="#5a74ac", stars=1,
                cover=0.46, seed=5)
DAWN = Weather(sky=("#3f74bd", "#79a9dc", "#c3cbe6", "#fbd3c4", "#ffeab8"),
               cloud=("#7f8cc2", "#b3a8d2", "#f5c4c8", "#ffe9d2", "#fffdf2"), sun=(330, 330),
               glow="#ffd28c", water="#2f6a9c", haze="#f6e2e2", daylight="#ffeee2", cover=0.47,
               seed=21)
LAMPLIGHT = "#ffd98c"
LAMP_HEIGHT = 222


def lighthouse() -> str:
    """The tower and the keeper's house, standing on the origin."""
    tower = "M-36,8 C-29,-60 -24,-130 -22,-190 H22 C24,-130 29,-60 36,8Z"
    iron = "#2c3040"
    return "".join([
        gradient("tower", (-34, 0), (34, 0), "#fffaf0", "#fff4e4", "#b3b0c8", "#77789f", "#8b8db3"),
        path("M28,10 V-34 H146 V10Z", "#a7a5bf"),
        path("M28,10 V-34 L52,-58 L76,-34 V10Z", "#efe6dc"),
        box(116, -76, 10, 22, "#6d6a84"), path("M50,-61 H132 L154,-31 H76Z", "#7d3f48"),
        line("M24,-31 L51,-60 L77,-31", "#55303c", 3),
        path(tower, "url(#tower)"),
        within(tower, *(line(f"M-40,{y} Q0,{y - 5} 40,{y}", "#55506c", 0.7, opacity=0.22)
                        for y in range(-180, 0, 9)),
               soft(2, box(-30, -192, 60, 16, "#4a4868", opacity=0.6)),
               line("M-40,0 Q0,-6 40,0", "#55506c", 14, opacity=0.5)),
        *(box(-9, y, 8, 15, "#3b3d5a", rx=4) for y in (-156, -104)),
        box(-13, -32, 14, 32, "#5d3b3e", rx=6),
        path("M-22,-186 L-34,-198 V-203 H34 V-198 L22,-186Z", "url(#tower)"),
        box(-19, -212, 38, 10, "url(#tower)"), box(-17, -236, 34, 25, "#8fa2b8", opacity=0.8),
        *(line(f"M{x},-236 V-212", iron, 1.4) for x in (-17, -6, 6, 17)),
        *(line(f"M{x},-203 V-215", iron, 0.9) for x in range(-33, 34, 6)),
        line("M-33,-215 H33 M-33,-209 H33 M0,-254 V-276 M-7,-269 H9", iron, 1.2),
        path("M-22,-235 C-18,-250 -6,-255 0,-255 C6,-255 18,-250 22,-235Z", "#4b5a66"),
        oval(0, -258, 4, 4, iron),
    ])


def station(picture: Field, weather: Weather, x: float, y: float, scale: float,
            lit: float) -> Field:
    picture = draw(picture, placed(x, y, scale, lighthouse()), weather.daylight)
    windows = stencil(placed(x, y, scale, *(box(at, -24, 10, 14, "#fff") for at in (47, 92, 122))))
    picture = mix(picture, rgb("#ffce7a" if lit else "#4a5577"), windows)
    lamp = (x, y - LAMP_HEIGHT * scale)
    glow = spot(lamp, 15 * scale, 13 * scale) * 7 + spot(lamp, 80 * scale, 70 * scale) * 0.6
    return shine(picture, LAMPLIGHT, (glow + blur(windows, 9) * 1.5) * lit)


def pine(x: float, y: float, scale: float) -> str:
    """Bent by the wind off the sea."""
    rng = Random(int(x))
    needles = (oval(cx + rng.gauss(0, r / 2.3), cy + rng.gauss(0, 3) - 2 * tier, rng.uniform(4, 10),
                    rng.uniform(1.5, 3), colour)
               for cx, cy, r in ((24, -92, 26), (-8, -68, 20), (46, -66, 26), (30, -44, 16))
               for tier, colour in enumerate(("#1c2f35", "#2f4d45")) for _ in range(34))
    return placed(x, y, scale, line("M0,6 C-6,-30 26,-50 20,-90 M10,-46 L-6,-66 M14,-54 L44,-64",
                                    "#2a2230", 4), *needles)


def pampas(plume: str) -> str:
    """The slope in the foreground, with its grass."""
    rng = Random(4)
    parts = [path("M0,560 C200,570 420,650 640,690 C900,700 1100,640 1280,610 V720 H0Z", "#1f2b35")]
    for _ in range(1500):
        x = rng.uniform(-20, 1300)
        y = float(np.interp(x, (0, 200, 640, 900, 1280), (565, 590, 700, 690, 615)))
        y += rng.uniform(0, 130)
        rise, lean = rng.uniform(30, 85), rng.uniform(-12, 44)
        parts.append(brush(rng.choice(("#1a2530", "#2b403f", "#42584a", "#6c7a55")), 3,
                           f"{x},{y} {x},{y - rise / 2} {x + lean / 3},{y - rise * 0.8} "
                           f"{x + lean},{y - rise}"))
    for _ in range(26):
        x = rng.choice((rng.uniform(-20, 230), rng.uniform(-20, 120), rng.uniform(1130, 1270)))
        top = rng.uniform(430, 560) + (50 if x > 600 else x / 4)
        parts.append(line(f"M{x - 24},720 Q{x - 22},{top + 70} {x},{top}", "#3a3c3c", 1.6))
        for _ in range(12):
            dx, dy = rng.uniform(22, 54), rng.uniform(-38, 6)
            parts.append(brush(plume, 2.6, f"{x - 4},{top + 12} {x + 2},{top - 14} "
                               f"{x + dx / 2},{top + dy - 10} {x + dx},{top + dy}", opacity=0.6))
    return "".join(parts)


def gulls() -> str:
    return "".join(placed(x, y, scale, brush("#4a4a68", 3, "-16,-3 -10,-9 -4,-6 1,2",
                                             "-1,2 4,-8 10,-11 18,-7"))
                   for x, y, scale in ((700, 190, 1), (752, 160, 0.7), (790, 214, 0.55)))


def surf(picture: Field, rocks: Field, waterline: float, weather: Weather) -> Field:
    near = sample(blur(rocks, 13), X, Y - 8) * step(Y, waterline - 30, waterline + 10)
    picture = mix(picture, rgb(weather.water) * 0.7, sample(blur(rocks, 6), X, Y - 30) * 0.5
                  * step(Y, waterline - 30, waterline))
    foam = step(near * noise(X / 30, Y / 4, 14, 3), 0.08, 0.3)
    return mix(picture, rgb(weather.haze) * 0.6 + rgb(weather.daylight) * 0.4, foam * 0.8)


def cape(weather: Weather, lit: float) -> Field:
    picture = seascape(weather, 400)
    for outline, strength in (("M430,402 Q520,362 580,374 Q660,330 760,356 L900,402Z", 0.3),
                              ("M560,408 Q650,372 720,380 Q800,340 900,350 V408Z", 0.55)):
        picture = mix(picture, rgb(weather.water), roughen(stencil(path(outline, "#000")), 12)
                      * strength)
    picture = mix(picture, rgb(weather.haze), fog(400, 36, 3) * 0.7)
    brow = "M822,392 C850,362 920,346 1000,342 C1100,334 1200,322 1290,300"
    rocks = roughen(stencil(
        path(brow + " V610 L980,590 L850,566 L742,548 L776,500 L800,488 L806,430Z", "#000")
        + path("M640,536 L656,478 L676,462 L694,500 L716,540Z M574,528 L592,504 L616,530Z",
               "#000")), 34)
    picture = stone(surf(picture, rocks, 530, weather), rocks, weather)
    meadow = brow + " V470 C1180,450 1120,400 1020,402 C940,384 880,388 822,392Z"
    turf = roughen(stencil(path(meadow, "#000", stroke="#000", stroke_width=12)), 22)
    green = ramp(noise(X / 50, Y / 11, 15) * 0.9 + step(Y + X / 9, 560, 440) * 0.4 - 0.15,
                 "#1c3038", "#35554a", "#6f8a52", "#c9c273")
    picture = mix(picture, green * rgb(weather.daylight), turf)
    picture = mix(picture, brushwork(picture), 0.75 - 0.6 * weather.stars * step(Y, 330, 200))
    fence = (line(f"M{x},{y} v-13 m0,4 l26,{(x - 960) / 22}", "#d9d2cc", 1.6)
             for x, y in ((1040 + 26 * i, 362 + 2.5 * i + 0.6 * i * i) for i in range(10)))
    picture = draw(picture, pine(1190, 336, 1) + pine(1240, 326, 0.75) + "".join(fence),
                   weather.daylight)
    picture = station(picture, weather, 985, 346, 1.08, lit)
    picture = mix(picture, rgb(weather.haze), fog(545, 55, 6) * 0.5)
    picture = shine(picture, LAMPLIGHT, beam((985, 346 - LAMP_HEIGHT * 1.08), 178) * lit**2 * 1.3)
    return varnish(draw(picture, pampas("#ffe9cf") + gulls() * (lit < 1), weather.daylight))


def torii() -> str:
    return group(
        mirrored(0, path("M40,0 L34,-112 H45 L54,0Z", "#d2493f"),
                 path("M0,-112 Q44,-112 74,-122 L70,-106 Q40,-100 0,-100Z", "#d2493f"),
                 path("M0,-120 Q46,-120 80,-132 L76,-120 Q44,-111 0,-111Z", "#22222e")),
        box(-62, -86, 124, 9, "#b83d3a"), box(-5, -102, 10, 18, "#b83d3a"),
        line("M-38,-72 Q0,-54 38,-72", "#d9c9a0", 3),
        *(path(f"M{x},-65 l4,6 -4,3 4,8 -7,-7 3,-4Z", "#fff") for x in (-18, 0, 18)))


def beach(picture: Field) -> Field:
    """Wet sand, and the glimmer of sea fireflies where the waves break."""
    tide = Y - 560 + (X - 640) * 0.05 + (noise(X / 210, Y / 90, 17, 3) - 0.5) * 80
    sand = sample(blur(picture, 7), X, 690 - Y * 0.72) * 0.5 + rgb("#0d1226") * 0.6
    picture = mix(picture, sand * (0.8 + 0.4 * noise(X / 60, Y / 6, 18))[..., None],
                  step(tide, 0, 8))
    lace = step(np.abs(noise(X / 46, Y / 7, 19, 3) - 0.5), 0.09, 0)
    for reach, strength in ((0, 1.0), (-52, 0.6), (-92, 0.35)):
        edge = tide - reach
        foam = step(edge, 3, 0) * (step(edge, -8, 0) + step(edge, -40, 0) * lace * 0.6)
        picture = shine(picture, "#6cc4f0", (foam + blur(foam, 9)) * strength * 0.7)
    motes = sparks(0.006, 2) * np.exp(-((tide + 10) / 60)**2)
    return shine(picture, "#5fd0ff", blur(motes, 1) * 14)


def shore() -> Field:
    picture = beach(seascape(NIGHT, 350))
    far = roughen(stencil(path("M900,362 L950,316 L975,252 Q1100,222 1290,190 V384Z", "#000")), 24)
    picture = mix(stone(picture, far, NIGHT), rgb("#1b3358"), far * 0.55)
    picture = station(picture, NIGHT, 1070, 238, 0.5, 1)
    picture = mix(picture, rgb(NIGHT.haze), fog(356, 52, 21) * 0.85)
    picture = draw(picture, placed(300, 408, 1.05, torii()), "#6470a8")
    rocks = roughen(stencil(path(
        "M190,440 L226,404 L300,396 L372,402 L420,442Z M440,444 L462,424 L490,446Z"
        " M-20,430 L50,452 L110,540 L190,600 L230,730 H-20Z M1300,400 L1210,440 L1170,520"
        " L1080,580 L1040,640 L1300,690Z M880,470 L912,436 L950,446 L976,476Z", "#000")), 30)
    picture = stone(surf(picture, rocks, 430, NIGHT), rocks, NIGHT)
    picture = 0.35 * picture + 0.65 * brushwork(picture, 1.4)
    picture = mix(picture, rgb(NIGHT.haze), fog(450, 60, 24) * 0.4)
    return varnish(shine(picture, LAMPLIGHT, beam((1070, 238 - LAMP_HEIGHT / 2), 175) * 0.9))


def rower() -> str:
    """Shio, standing in her boat with the oar, on the origin."""
    return "".join([
        gradient("gown", (-30, -70), (26, -84), "#3b4780", "#6672ad", "#b3b2d6", "#fff0cf"),
        gradient("locks", (-70, -70), (14, -146), "#46558f", "#8490c6", "#f6ecdc"),
        path("M-3,-122 C-14,-116 -14,-100 -10,-86 C-15,-64 -12,-40 -26,-8 H18"
             " C12,-34 16,-62 10,-86 C16,-100 14,-114 6,-122Z", "url(#gown)"),
        path("M-11,-95 H13 L11,-82 H-11 L-19,-74 L-24,-78 L-16,-88 L-23,-98Z", "#1f2852"),
        brush("#ffe9d0", 5, "20,-132 25,-142 28,-150 30,-161"),
        path("M2,-118 L20,-138 L27,-135 C27,-120 24,-104 14,-94 C8,-98 2,-106 2,-118Z", "#e9dfdc"),
        line("M1,-128 V-119", "#d9bfb8", 5), oval(3, -134, 7.5, 9, "#ffe9d0"),
        *(brush("url(#locks)", 8 - i * 0.6, f"8,-143 -16,-150 {-4 - i},{-112 + i} "
                f"{-14 - 5 * i},{-76 - i * i * 0.4}") for i in range(8)),
        path("M11,-137 C10,-148 -9,-148 -8,-132 L-3,-122 C3,-127 2,-135 11,-137Z", "url(#locks)"),
        oval(-2, -139, 2.8, 2.8, "#de4f66"), line("M-70,-36 L-160,16", "#1c1828", 4),
        path("M-118,-30 Q0,-6 150,-52 Q120,-6 84,8 H-96Z", "#1c1828"),
        line("M-118,-30 Q0,-6 150,-52", "#d9a86a", 2.5),
        line("M-108,-14 Q10,4 130,-28", "#45364a", 1.2),
        line("M128,-48 L140,-104 H154", "#1c1828", 2.5),
        oval(154, -88, 9, 13, "#ffe2a0"),
    ])


def open_sea() -> Field:
    """From the lantern's gallery, for the minigame."""
    picture = brushwork(seascape(NIGHT, 270), 1.4) * 0.8
    picture = mix(picture, rgb(NIGHT.haze), fog(280, 60, 41) * 0.75 + fog(470, 90, 43) * 0.25)
    rail = "".join(line(f"M-20,{y + 60} Q640,{y - 60} 1300,{y + 60}", "#0c1020", width)
                   for y, width in ((630, 13), (690, 7)))
    posts = "".join(line(f"M{640 + x},{630 + x * x / 7260} L{640 + x * 0.97},730", "#0c1020", 9)
                    for x in range(-600, 601, 120))
    glint = line("M-20,686 Q640,566 1300,686", "#c99a58", 2, opacity=0.7)
    return varnish(shine(draw(picture, rail + posts + glint), LAMPLIGHT,
                         spot((640, 800), 420, 130) * 0.7))


def homecoming() -> Field:
    """The boat comes in along the beam."""
    picture = mix(seascape(NIGHT, 380), rgb(NIGHT.haze), fog(380, 70, 31) * 0.8)
    far = roughen(stencil(path("M930,394 L976,350 L1000,290 Q1120,262 1290,240 V410Z", "#000")), 24)
    picture = brushwork(mix(stone(picture, far, NIGHT), rgb("#1b3358"), far * 0.4), 1.4)
    picture = station(picture, NIGHT, 1090, 278, 0.62, 1)
    picture = shine(picture, "#ffb860", beam((1090, 278 - LAMP_HEIGHT * 0.62), 150, 0.17) * 2.3
                    + glitter(380, 640, 70) * step(Y, 400, 560) * 0.9)
    hull = stencil(placed(470, 570, 1.35, rower()))
    ripple = (noise(X / 60, Y / 4, 33, 2) - 0.5) * 40
    picture = mix(picture, rgb("#0a1026"), sample(hull, X + ripple, 1156 - Y) * (Y > 576) * 0.6)
    picture = draw(picture, placed(470, 570, 1.35, rower()))
    rng = Random(9)
    motes = stencil("".join(
        path(polygon((x + r * np.cos(a), y + r * np.sin(a)) for a in np.arange(8) * np.pi / 4),
             "#fff", opacity=rng.random())
        for x, y, r in ((rng.gauss(600, 190), rng.gauss(430, 100), rng.uniform(1, 2.6))
                        for _ in range(110))))
    picture = shine(picture, LAMPLIGHT, spot((678, 451), 34, 34) * 2.4 + motes * 2
                    + blur(motes, 5) * 7)
    return varnish(mix(picture, rgb("#b9b4b4"), fog(600, 46, 35) * 0.3))
