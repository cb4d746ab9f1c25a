"""Every ready-made shader, against its formula. Many small entities share each capture.

The filters and blend modes follow the W3C's Filter Effects and its Compositing and Blending."""

import numpy as np

from pictures import (IMAGES, SECOND, SKY, capture, change, entity, expect, flat, mix,
                      pasted, placed, premultiplied, stack, straight, swap, to_linear, to_srgb,
                      with_alpha)

CARD, NOISE = IMAGES["card"], IMAGES["noise"]
W, H = 120, 80
U, V = np.meshgrid(np.arange(W) + 0.5, np.arange(H) + 0.5)


def cell(index):
    return 10 + 140 * (index % 9), 10 + 110 * (index // 9)


def beneath(image, at):
    return SKY[at[1]:at[1] + image.shape[0], at[0]:at[0] + image.shape[1]]


def grayscale(c, amount):
    k = 1 - min(amount, 1)
    return c @ np.array([[0.2126 + 0.7874 * k, 0.7152 - 0.7152 * k, 0.0722 - 0.0722 * k],
                         [0.2126 - 0.2126 * k, 0.7152 + 0.2848 * k, 0.0722 - 0.0722 * k],
                         [0.2126 - 0.2126 * k, 0.7152 - 0.7152 * k, 0.0722 + 0.9278 * k]]).T


def sepia(c, amount):
    k = 1 - min(amount, 1)
    return c @ np.array([[0.393 + 0.607 * k, 0.769 - 0.769 * k, 0.189 - 0.189 * k],
                         [0.349 - 0.349 * k, 0.686 + 0.314 * k, 0.168 - 0.168 * k],
                         [0.272 - 0.272 * k, 0.534 - 0.534 * k, 0.131 + 0.869 * k]]).T


LUMA = np.array([[0.213, 0.715, 0.072]] * 3)


def saturate(c, amount):
    return c @ (LUMA + amount * (np.eye(3) - LUMA)).T


def hue_rotate(c, angle):
    across = np.array([[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]])
    angle = np.radians(angle)
    return c @ (LUMA + np.cos(angle) * (np.eye(3) - LUMA) + np.sin(angle) * across).T


FILTERS = {
    "grayscale": grayscale, "sepia": sepia, "saturate": saturate, "hue_rotate": hue_rotate,
    "invert": lambda c, amount: min(amount, 1) + c * (1 - 2 * min(amount, 1)),
    "brightness": lambda c, amount: c * amount,
    "contrast": lambda c, amount: c * amount + 0.5 - 0.5 * amount,
}


def filtered(image, *chain):
    color = straight(image)
    for name, amount in chain:
        color = np.clip(FILTERS[name](color, amount), 0, 1)
    return with_alpha(color, image)


def test_colour_filters_are_those_of_css(tmp_path):
    cases = [(f"{name}(degrees({a * 150}))" if name == "hue_rotate" else f"{name}({a})",
              [(name, a * 150 if name == "hue_rotate" else a)])
             for name in FILTERS for a in (0.0, 0.4, 1.0, 1.7)]
    cases += [("adjust(color::NEUTRAL)", []),
              ("adjust(color::Adjust { grayscale: 0.2, sepia: 0.5, saturate: 1.8, "
               "hue: degrees(40.0), invert: 0.1, brightness: 1.2, contrast: 0.9 })",
               list(zip(FILTERS, (0.2, 0.5, 1.8, 40, 0.1, 1.2, 0.9))))]
    code = "".join(entity(i + 1, "noise", cell(i), filter=f"Some(color::{call})")
                   for i, (call, _) in enumerate(cases))
    shot, = capture(tmp_path, code + entity(99, "ghost", (20, 600), opacity=0.7,
                                            filter="Some(color::invert(1.0))"))
    expect(shot, SKY, pasted(*((filtered(NOISE, *chain), cell(i))
                               for i, (_, chain) in enumerate(cases)),
                             (0.7 * filtered(IMAGES["ghost"], ("invert", 1)), (20, 600))))


def lum(c):
    return (c @ [0.3, 0.59, 0.11])[..., None]


def low(c):
    return c.min(axis=-1, keepdims=True)


def sat(c):
    return np.ptp(c, axis=-1, keepdims=True)


def set_lum(c, level):
    c = c + level - lum(c)
    least, most = low(c), -low(-c)
    c = np.where(least < 0, level + (c - level) * level / (level - least), c)
    return np.where(most > 1, level + (c - level) * (1 - level) / (most - level), c)


def set_sat(c, amount):
    return np.where(sat(c) > 0, (c - low(c)) * amount / sat(c), 0)


def screen(b, s):
    return 1 - (1 - b) * (1 - s)


def hard_light(b, s):
    return np.where(s <= 0.5, b * 2 * s, screen(b, 2 * s - 1))


def soft_light(b, s):
    d = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (d - b))


BLENDS = {
    "multiply": np.multiply, "screen": screen, "overlay": lambda b, s: hard_light(s, b),
    "darken": np.minimum, "lighten": np.maximum,
    "color_dodge": lambda b, s: np.select([b == 0, s == 1], [0, 1], np.minimum(1, b / (1 - s))),
    "color_burn": lambda b, s: np.select([b == 1, s == 0], [1, 0], 1 - np.minimum(1, (1 - b) / s)),
    "hard_light": hard_light, "soft_light": soft_light, "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
    "hue": lambda b, s: set_lum(set_sat(s, sat(b)), lum(b)),
    "saturation": lambda b, s: set_lum(set_sat(b, sat(s)), lum(b)),
    "color": lambda b, s: set_lum(s, lum(b)), "luminosity": lambda b, s: set_lum(b, lum(s)),
}


def blended(name, backdrop, source, opacity):
    backdrop, source = to_linear(backdrop.astype(float)), to_linear(source.astype(float))
    b, s = straight(backdrop), straight(source)
    with np.errstate(all="ignore"):
        color = b + opacity * s if name == "add" else mix(b, BLENDS[name](b, s), opacity)
    return to_srgb(with_alpha(np.clip(color, 0, 1), backdrop))


def test_blend_modes_are_the_w3cs_in_linear_light(tmp_path):
    cases = [(name, opacity) for name in [*BLENDS, "add"] for opacity in (1.0, 0.6)]
    code, tiles = "", []
    for i, (name, opacity) in enumerate(cases):
        at = cell(i)
        corner = at[0] + 50, at[1]
        code += entity(i + 100, "noise", at, opacity=opacity, mix=f"Some(mix::{name}())") \
            + entity(i + 1, "extremes", corner) + entity(
                i + 200, "crossed", corner, opacity=opacity, mix=f"Some(mix::{name}())")
        tiles += [(blended(name, beneath(NOISE, at), NOISE, opacity), at),
                  (blended(name, IMAGES["extremes"], IMAGES["crossed"], opacity), corner)]
    shot, = capture(tmp_path, code)
    expect(shot, pasted(*tiles, onto=SKY))


def blurred(image, radius):
    """With an even radius, every tap falls on a pixel."""
    taps = np.arange(-6, 7)
    weights = np.exp(-taps ** 2 / 8) / np.exp(-taps ** 2 / 8).sum()
    image = to_linear(image)
    for axis in 0, 1:
        places = np.arange(image.shape[axis])
        image = sum(weight * image.take(places + tap * radius // 2, axis, mode="clip")
                    for tap, weight in zip(taps, weights))
    return image


def test_blur_and_frosted_glass(tmp_path):
    pane = dict(fill="rgba(0, 0, 0, 51)", fill_size="Some(Size { w: 120, h: 80 })")
    shot, = capture(
        tmp_path,
        entity(1, "noise", (30, 30), filter="Some(color::blur(4.0))")
        + entity(2, "noise", (200, 30), filter="Some(color::blur(-1.0))")
        + entity(3, "noise", (-10, 150), filter="Some(color::blur(2.0))")
        + entity(4, "noise", (300, 100))
        + entity(5, at=(310, 120),
                 mix="Some(mix::frosted_glass(6.0, rgba(0, 0, 255, 64)))", **pane))
    corner = np.s_[:250, :500]
    scene = stack(SKY, placed(NOISE, (300, 100)), placed(NOISE, (200, 30)))[corner]
    glass = stack(blurred(scene, 6)[120:200, 310:430], to_linear(flat((0, 0, 255, 64), W, H)),
                  flat((0, 0, 0, 51), W, H))
    scene[120:200, 310:430] = to_srgb(glass)
    expect(shot[corner], scene, to_srgb(blurred(placed(NOISE, (30, 30))[corner], 4)),
           to_srgb(blurred(placed(NOISE, (-10, 150))[corner], 2)))


def ramp(angle):
    x, y = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return 0.5 + ((U - W / 2) * x + (V - H / 2) * y) / (abs(x) * W + abs(y) * H)


DX, DY = U - 0.25 * W, V - 0.5 * H
OFF_CENTER = "Anchor { x: 0.25, y: 0.5 }"
RADIAL = np.hypot(DX, DY) / np.hypot(0.75 * W, 0.5 * H)
ROUNDED = 20 - np.hypot(np.maximum(abs(U - 60) - 40, 0), np.maximum(abs(V - 40) - 20, 0))
MASKS = {
    "linear(degrees(30.0))": ramp(30),
    f"radial({OFF_CENTER})": RADIAL,
    f"diamond({OFF_CENTER})": (abs(DX) + abs(DY)) / (0.75 * W + 0.5 * H),
    f"clock({OFF_CENTER}, degrees(90.0))": (np.degrees(np.arctan2(DY, DX)) - 90) % 360 / 360,
    "stripes(degrees(180.0), 3)": ramp(180) * 3 % 1,
    "stripes(degrees(90.0), 0)": ramp(90),
    "checker(3, 2)": (U // 40 + V // 40) % 2 / 2 + U % 40 / 80,
    "checker(0, 0)": U / W / 2,
    f"gaussian({OFF_CENTER}, 25.0)": np.exp(-(DX ** 2 + DY ** 2) / (2 * 25 ** 2)),
    "gaussian(CENTER, 0.0)": 0 * U,
    "rounded_rect(20.0, 0.0)": np.clip(ROUNDED + 0.5, 0, 1),
    "rounded_rect(20.0, 10.0)": (lambda t: t * t * (3 - 2 * t))(np.clip(ROUNDED / 10, 0, 1)),
}


def test_masks_on_entities_and_in_transitions(tmp_path):
    code, tiles = "", []
    for i, (call, level) in enumerate(MASKS.items()):
        code += entity(i + 1, "card", cell(i), mask=f"Some(mask::{call})") \
            + entity(i + 50, "card", cell(i + 18)) + swap(
                f"s.entity(EntityId({i + 50})).image()", "other",
                f"masked_with(mask::{call}, 102, {str(i % 2 == 1).lower()}, {SECOND})")
        turned = np.clip((0.5 * 1.4 - (1 - level if i % 2 else level)) / 0.4, 0, 1)
        tiles += [(CARD * level[..., None], cell(i)),
                  (mix(CARD, IMAGES["other"], turned), cell(i + 18))]
    shot, = capture(tmp_path, (code, 500))
    expect(shot, SKY, pasted(*tiles))


def painted(number, paint, at):
    return entity(number, at=at) + \
        f"s.entity(EntityId({number})).image().paint({paint}).apply_animation(cut());"


def light(*color):
    return to_linear(premultiplied(color))


def test_paints(tmp_path):
    box = "Size { w: 120, h: 80 }"
    spots = [((30, 40), (255, 0, 0, 255), 20.0), ((50, 30), (0, 90, 255, 200), 15.0),
             ((90, 50), (0, 255, 0, 255), 0.0)]
    total = sum(light(*color) * np.exp(-((U - x) ** 2 + (V - y) ** 2) / (2 * r * r))[..., None]
                for (x, y), color, r in spots if r)
    listed = ", ".join(f"texture::GaussianSpot {{ position: point{at}, color: rgba{color}, "
                       f"radius: {radius} }}" for at, color, radius in spots)
    paints = {
        f"solid(rgba(200, 90, 10, 128), {box})": light(200, 90, 10, 128) + 0 * CARD,
        f"solid(WHITE, {box}).masked(mask::checker(2, 2)).masked(mask::radial({OFF_CENTER}))":
            RADIAL[..., None] + 0 * CARD,
        f"linear_gradient(degrees(60.0), rgb(255, 0, 0), rgba(0, 200, 255, 100), {box})":
            mix(light(255, 0, 0, 255), light(0, 200, 255, 100), ramp(60)),
        f"radial_gradient({OFF_CENTER}, WHITE, BLACK, {box})":
            mix(light(255, 255, 255, 255), light(0, 0, 0, 255), RADIAL),
        f"gaussian_spots([{listed}], {box})": total / np.maximum(total[..., 3:], 1),
    }
    shot, = capture(tmp_path, "".join(painted(i + 1, f"texture::{call}", cell(i))
                                      for i, call in enumerate(paints)))
    expect(shot, SKY, pasted(*((to_srgb(image), cell(i))
                               for i, image in enumerate(paints.values()))))


def test_noise_rain_and_snow_behave_as_they_are_told(tmp_path):
    box = "Size { w: 400, h: 240 }"
    paints = [f"solid(WHITE, {box}).masked(mask::noise(20.0, {seed}))" for seed in (1, 2)] \
        + [f"rain(WHITE, {density}, 100.0, degrees(0.0), {box})" for density in (0, 50, 100)] \
        + [f"snow(WHITE, {density}, 100.0, 4.0, {box})" for density in (0, 50, 100)]
    places = [(400 * (i % 3), 240 * (i // 3)) for i in range(len(paints))]
    code = entity(1, fill="BLACK") + "".join(
        painted(i + 2, f"texture::{call}", places[i]) for i, call in enumerate(paints))
    before, after = ([shot[y:y + 240, x:x + 400, 0] / 255 for x, y in places]
                     for shot in capture(tmp_path, (code, 0), "", (code, 200))[::2])
    one, two, no_rain, some_rain, rain, no_snow, some_snow, snow = before
    assert 0.4 < one.mean() < 0.6 and one.min() < 0.1 and one.max() > 0.9
    assert abs(np.diff(one)).max() < 0.2 < abs(one - two).mean() and (one == after[0]).all()
    assert not no_rain.any() and not no_snow.any()
    assert rain.reshape(240, 50, 8).any(axis=(0, 2)).all()
    assert 15 < some_rain.reshape(240, 50, 8).any(axis=(0, 2)).sum() < 35
    assert 0.35 < some_snow.sum() / snow.sum() < 0.65
    for index in 4, 7:
        fall = max(range(-40, 41),
                   key=lambda by: (np.roll(before[index], by, 0) * after[index]).sum())
        assert abs(fall - 20) <= 3


def test_motions(tmp_path):
    t, phase = 0.31, 2 * np.pi * 0.31
    swell = (1 - np.cos(phase)) / 2

    def si(x):
        return np.trapz(np.sinc(np.linspace(0, x, 9001) / np.pi), dx=x / 9000) * 2 / np.pi

    fading = (1 - t) ** 2
    spiral = -60 * (1 - t) * np.exp(1j * phase / 2) + 60
    # Each gives its shift, scale and turn.
    local = {
        f"bob(30.0, {SECOND})": (0, -30 * swell, 1, 0),
        "bob(30.0, ms(200))": (0, -15 * (1 - np.cos(2 * np.pi * 0.55)), 1, 0),
        "bob(30.0, ms(0))": (0, 0, 1, 0),
        f"sway(degrees(20.0), {SECOND})": (0, 0, 1, 20 * np.sin(phase)),
        f"pulse(1.2, {SECOND})": (0, 0, 1 + 0.2 * swell, 0),
        f"spin({SECOND})": (0, 0, 1, 360 * t),
        f"orbit(20.0, {SECOND})": (20 * np.sin(phase), 40 * swell, 1, 0),
        f"decaying_quake(20, -10, {SECOND})": (20 * fading, -10 * fading, 1, 0),
        "decaying_quake(20, -10, ms(300))": (0, 0, 1, 0),
        f"sine_integral(offset(30, 0), 25.0, {SECOND})": (30 * si(25 * t), 0, 1, 0),
        "sine_integral(offset(0, 30), 70.0, ms(200))": (0, 30 * si(14), 1, 0),
    }
    travels = {
        f"arc(40.0, {SECOND})": (60 * t, -160 * t * (1 - t), 1 - t / 5, 30 * t),
        f"spiral(0.5, {SECOND})": (spiral.real, spiral.imag, 1 - t / 5, 30 * t),
        "bounce(25.0, ms(689))": (85, 0, 0.91, 13.5),
        "bounce(25.0, ms(310))": (60, 0, 0.8, 30),
    }
    code, layers = "", []
    for i, (call, (dx, dy, scale, turn)) in enumerate({**local, **travels}.items()):
        x, y = 120 + 240 * (i % 5), 130 + 220 * (i // 5)
        this = f"s.entity(EntityId({i + 1}))"
        code += entity(i + 1, "card", (x, y), anchor="CENTER") + (
            change(f"{this}.local_motion()", f"Some(motion::{call})") if call in local else
            f"{this}.travel(pose(point({x + 60}, {y}), 0.8, degrees(30.0)), motion::{call});")
        layers.append(placed(CARD, (x + dx, y + dy), (0.5, 0.5), scale, turn))
    shot, = capture(tmp_path, (code, 310))
    expect(shot, SKY, *layers)
