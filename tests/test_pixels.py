"""Captures of the stage, against pictures worked out here with numpy.

Every image is a premultiplied array of floats by row, column and channel."""

import io

import numpy as np
import pytest
from PIL import Image

from playing import Run, render, write_game

WIDTH, HEIGHT = 1280, 720
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)
SECOND = "ms(1000)"
ITEMS = """
use std::screen::{BOTTOM_CENTER, CENTER, Flip, degrees, rgba};
use std::screen::anim::{Direction, blinds, rule_with};
static ON: Setting<bool> = setting(true);
static OFF: Setting<bool> = setting(false);
"""


def waves(seed, width, height, alpha=None):
    """Bytes that are smooth, so that filters agree on them, and nowhere symmetric."""
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    rates = np.random.default_rng(seed).uniform(0.02, 0.07, (3, 3))
    channels = [128 + 120 * np.sin(a * x + b * y + 100 * c) for a, b, c in rates]
    channels.append(np.full(x.shape, 255) if alpha is None else alpha(x / width, y / height))
    return np.dstack(channels).round().astype(np.uint8)


FILES = {
    "sky": waves(1, WIDTH, HEIGHT),
    "sea": waves(2, WIDTH, HEIGHT),
    "card": waves(3, 120, 80),
    "tall": waves(4, 60, 160),
    "ghost": waves(5, 100, 100, lambda x, y: np.clip(500 * np.minimum(x, y) - 100, 0, 255)),
    "noise": np.random.default_rng(6).integers([0, 0, 0, 255], 256, (51, 33, 4), np.uint8),
    "mask": waves(7, WIDTH, HEIGHT)[..., [0, 0, 0, 3]],
}


def premultiplied(pixels):
    image = np.asarray(pixels, np.float32) / 255
    image[..., :3] *= image[..., 3:]
    return image


IMAGES = {name: premultiplied(pixels) for name, pixels in FILES.items()}
SKY, SEA = IMAGES["sky"], IMAGES["sea"]


def flat(color, width=WIDTH, height=HEIGHT):
    return np.tile(premultiplied(color), (height, width, 1))


def placed(image, at, anchor=(0, 0), scale=1.0, turn=0.0):
    """The image on a clear screen. The edge of a turned one is NaN, which matches anything."""
    image = IMAGES[image] if isinstance(image, str) else image
    height, width = image.shape[:2]
    z = (X - at[0] + 1j * (Y - at[1])) * np.exp(-1j * np.radians(turn)) / scale
    u, v = z.real + anchor[0] * width, z.imag + anchor[1] * height
    depth = np.minimum(np.minimum(u, width - u), np.minimum(v, height - v)) * scale
    inside = depth > 0
    u, v = np.clip(u[inside] - 0.5, 0, width - 1), np.clip(v[inside] - 0.5, 0, height - 1)
    left, top = u.astype(int), v.astype(int)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    screen = np.zeros((HEIGHT, WIDTH, 4), np.float32)
    screen[inside] = mix(mix(image[top, left], image[top, right], u - left),
                         mix(image[bottom, left], image[bottom, right], u - left), v - top)
    if turn % 90:
        screen[abs(depth) < 1] = np.nan
    return screen


def mix(old, new, amount):
    return old + (new - old) * np.asarray(amount, np.float32)[..., None]


def stack(*layers):
    result = layers[0]
    for layer in layers[1:]:
        result = layer + result * (1 - layer[..., 3:])
    return result


def expect(capture, *layers, tolerance=2):
    error = abs(capture - stack(*layers)[..., :3] * 255).max(axis=2)
    assert np.isnan(error).mean() < 0.01
    wrong = np.argwhere(error > tolerance + 0.01)
    assert not len(wrong), f"{len(wrong)} pixels from (y, x) {wrong[0]}, by {np.nanmax(error)}"


def change(target, value, animation="instant()"):
    return f"{target}.change({value}).apply_animation({animation});"


def swap(layer, name, transition="cut()"):
    return change(layer, f'asset("{name}.png")', transition)


def entity(number, image=None, at=(0, 0), **settings):
    """Shows an entity. Each setting names a property, or a `set_` method without that prefix."""
    this = f"s.entity(EntityId({number}))"
    code = swap(f"{this}.image()", image) if image else ""
    for name, value in {"position": f"point{at}", "opacity": 1.0, **settings}.items():
        tweened = name in ("position", "opacity", "scale", "rotation", "fill")
        code += change(f"{this}.{name}()", value) if tweened else f"{this}.set_{name}({value});"
    return code


def named_in(code):
    """The files of the images that the code names."""
    assets = {}
    for name in (name for name in FILES if f'"{name}.png"' in code):
        out = io.BytesIO()
        Image.fromarray(FILES[name]).save(out, "PNG", compress_level=0)
        assets[f"{name}.png"] = out.getvalue()
    return assets


def capture(folder, *steps):
    """Plays steps that each start on the sky, with no text window. A step is a render's code, or
    that and the milliseconds after which to look."""
    steps = [(step, 0) if isinstance(step, str) else step for step in steps]
    base = swap("s.background()", "sky") + change("s.hud().text_window()", "Visibility::Hidden") \
        + change("s.hud().quick_menu()", "Visibility::Hidden")
    items = "".join(render(f"r{i}", base + code, "Screen::empty()")
                    for i, (code, _) in enumerate(steps))
    story = "".join(f's!(render = r{i}, t![""]);' for i in range(len(steps)))
    game = write_game(folder, story, ITEMS + items, named_in(items))
    run = Run(game, "; wait 2000; key Enter; ".join(
        f"wait {wait}; capture c{i}" for i, (_, wait) in enumerate(steps)))
    return [run[f"c{i}"] for i in range(len(steps))]


def test_unscaled_images_are_exact_even_when_an_odd_size_is_centred(tmp_path):
    shot, = capture(tmp_path, entity(1, "noise", (7, 9)) + entity(2, "noise", (-5, 700))
                    + entity(3, "noise", (200, 200), anchor="CENTER"))
    expect(shot, SKY, placed("noise", (7, 9)), placed("noise", (-5, 700)),
           placed("noise", (183, 174)), tolerance=0)


def test_order_is_by_plane_then_z_then_id(tmp_path):
    back_to_front = [(9, "Background", 50), (8, "Stage", -1), (2, "Stage", 0), (3, "Stage", 0),
                     (1, "Stage", 4), (7, "Front", -9), (4, "OverWindow", -20)]
    shot, = capture(tmp_path, "".join(sorted(
        entity(number, "card", (10 * i, 7 * i), plane=f"Plane::{plane}", z=z)
        for i, (number, plane, z) in enumerate(back_to_front))))
    expect(shot, SKY, *(placed("card", (10 * i, 7 * i)) for i in range(len(back_to_front))))


def test_the_text_window_lies_between_front_and_over_window(tmp_path):
    items = render("r", entity(1, "card", (300, 600), plane="Plane::Front")
                   + entity(2, "card", (700, 600), plane="Plane::OverWindow"))
    game = write_game(tmp_path, 's!(render = r, t!["."]);', items, named_in(items))
    shot = Run(game, "wait 1000; capture c")["c"]
    assert (shot[600:680, 700:820] == FILES["card"][..., :3]).all()
    assert abs(shot[600:680, 300:420] - FILES["card"][..., :3]).mean() > 20


def test_anchor_scale_rotation_and_flip(tmp_path):
    card = IMAGES["card"]
    shot, = capture(
        tmp_path,
        entity(1, "card", (100, 100), anchor="BOTTOM_CENTER")
        + entity(2, "card", (400, 200), anchor="Anchor { x: 0.25, y: 0.75 }", scale=2.0)
        + entity(3, "card", (800, 100), rotation="degrees(90.0)")
        + entity(4, "card", (1000, 200), anchor="CENTER", scale=1.5, rotation="degrees(30.0)")
        + entity(5, "card", (100, 400), flip="Flip::Horizontal")
        + entity(6, "card", (300, 400), flip="Flip::Vertical", scale=0.75)
        + entity(7, "ghost", (600, 400), flip="Flip::Both", rotation="degrees(-20.0)")
        + entity(8, "card", (900, 500), scale=0.0))
    expect(shot, SKY, placed(card, (100, 100), (0.5, 1)), placed(card, (400, 200), (0.25, 0.75), 2),
           placed(card, (800, 100), turn=90), placed(card, (1000, 200), (0.5, 0.5), 1.5, 30),
           placed(card[:, ::-1], (100, 400)), placed(card[::-1], (300, 400), scale=0.75),
           placed(IMAGES["ghost"][::-1, ::-1], (600, 400), turn=-20))


def test_fills_parts_gates_and_opacity_of_the_whole(tmp_path):
    shot, = capture(
        tmp_path,
        entity(1, at=(500, 500), scale=0.1, fill="rgba(0, 0, 80, 100)")
        + entity(2, "tall", (200, 300), anchor="BOTTOM_CENTER", opacity=0.6, fill="rgb(255, 0, 0)",
                 fill_size="Some(Size { w: 150, h: 40 })")
        + swap("s.entity(EntityId(2)).part(Part(5))", "ghost")
        + swap("s.entity(EntityId(2)).part(Part(2))", "card")
        + entity(3, at=(600, 200), anchor="CENTER", rotation="degrees(40.0)",
                 fill="rgba(0, 255, 0, 128)", fill_size="Some(Size { w: 200, h: 100 })")
        + entity(4, "card", (900, 100)) + "s.entity(EntityId(4)).gate(Some(ON));"
        + entity(5, "card", (900, 300)) + "s.entity(EntityId(5)).gate(Some(OFF));")
    group = stack(*(placed(image, (170, 140))
                    for image in (flat((255, 0, 0, 255), 150, 40), "tall", "card", "ghost")))
    expect(shot, SKY, flat((0, 0, 80, 100)), 0.6 * group,
           placed(flat((0, 255, 0, 128), 200, 100), (600, 200), (0.5, 0.5), turn=40),
           placed("card", (900, 100)))


def test_the_camera_moves_all_but_the_top_plane_and_unsized_fills(tmp_path):
    shot, = capture(
        tmp_path,
        entity(1, "card", (700, 360)) + entity(2, fill="rgba(90, 0, 0, 60)", plane="Plane::Front")
        + entity(3, "card", (20, 20), plane="Plane::OverWindow")
        + change("s.camera().offset()", "offset(30, -10)") + change("s.camera().zoom()", 1.5)
        + change("s.camera().rotation()", "degrees(90.0)"))
    expect(shot, placed(SKY, (670, 350), (0.5, 0.5), 1.5, 90),
           placed("card", (670, 440), scale=1.5, turn=90), flat((90, 0, 0, 60)),
           placed("card", (20, 20)))


def test_tweens_and_motions_in_flight(tmp_path):
    shot, = capture(tmp_path, (
        entity(1, "card", (100, 100))
        + change("s.entity(EntityId(1)).position()", "point(501, 100)", f"tween({SECOND})")
        + change("s.entity(EntityId(1)).opacity()", 0.0, f"tween({SECOND})")
        + entity(2, "card", (600, 400))
        + f"s.entity(EntityId(2)).apply_animation(jump(80, {SECOND}));"
        + f"s.camera().apply_animation(shake(12, {SECOND}, 1));", 250))
    expect(shot, placed(SKY, (-12, 0)), 0.75 * placed("card", (188.25, 100)),
           placed("card", (588, 340)))


LEVEL = FILES["mask"][..., 0].astype(float)
# At three tenths of the way: how much of the new picture each pixel shows.
SHARES = {
    "fade(": 0.3,
    "wipe(Direction::Right, ": X < 384,
    "wipe(Direction::Left, ": X > 896,
    "wipe(Direction::Down, ": Y < 216,
    "wipe(Direction::Up, ": Y > 504,
    "blinds(Direction::Right, 8, ": X % 160 < 48,
    "blinds(Direction::Up, 6, ": Y % 120 > 84,
    'rule(asset("mask.png"), ': LEVEL <= 76.5,
    'rule_with(asset("mask.png"), 0, true, ': LEVEL >= 178.5,
    'rule_with(asset("mask.png"), 60, false, ': np.clip((0.3 * 315 - LEVEL) / 60, 0, 1),
}


def test_transitions_of_the_background(tmp_path):
    shots = capture(tmp_path, *((swap("s.background()", "sea", f"{start}{SECOND})"), 300)
                                for start in SHARES))
    for shot, share in zip(shots, SHARES.values()):
        expect(shot, mix(SKY, SEA, share))


def test_through_a_colour(tmp_path):
    code = swap("s.background()", "sea", f"through(rgb(255, 200, 0), {SECOND}, ms(400))")
    going, held, coming = capture(tmp_path, (code, 200), (code, 700), (code, 1300))
    color = flat((255, 200, 0, 255))
    expect(going, mix(SKY, color, 0.4))
    expect(held, color)
    expect(coming, mix(color, SEA, 0.8))


@pytest.mark.parametrize("opacity", [1.0, 0.5])
def test_transitions_of_sprites_of_different_sizes(tmp_path, opacity):
    def sprite(number, old, new, transition):
        return entity(number, old, (200 * number, 400), anchor="BOTTOM_CENTER", opacity=opacity) \
            + swap(f"s.entity(EntityId({number})).image()", new, transition)

    def at(number, image):
        return placed(image, (200 * number, 400), (0.5, 1))

    shot, = capture(tmp_path, (
        sprite(1, "card", "tall", f"fade({SECOND})") + sprite(2, "ghost", "card", f"fade({SECOND})")
        + sprite(3, None, "ghost", f"fade({SECOND})")
        + sprite(4, "card", "tall", f"wipe(Direction::Down, {SECOND})")
        + sprite(5, None, "ghost", f"through(WHITE, {SECOND}, ms(0))"), 250))
    expect(shot, SKY, *(opacity * layer for layer in (
        mix(at(1, "card"), at(1, "tall"), 0.25), mix(at(2, "ghost"), at(2, "card"), 0.25),
        0.25 * at(3, "ghost"), mix(at(4, "card"), at(4, "tall"), Y < 280),
        0.5 * at(5, "ghost")[..., [3] * 4])))


def test_labels_are_anchored_turned_and_crossfaded(tmp_path):
    def label(text, transition="cut()", **settings):
        return entity(1, fill="BLACK") + entity(2, at=(640, 360), anchor="CENTER", **settings) \
            + change("s.entity(EntityId(2)).label()", f't!["{text}"]', transition)

    old, new, between, doubled, turned = capture(
        tmp_path, label("田田田田"), label("Lighthouse"),
        (label("田田田田") + label("Lighthouse", f"fade({SECOND})"), 400),
        label("田田田田", scale=2.0), label("田田田田", rotation="degrees(90.0)"))
    assert abs(between - (0.6 * old + 0.4 * new)).max() <= 2

    def extent(shot):
        rows, columns = np.nonzero(shot[..., 0] > 127)
        assert abs(columns.mean() - 640) < 5 and abs(rows.mean() - 360) < 5
        return np.array([np.ptp(columns), np.ptp(rows)]) + 1

    assert 110 < extent(old)[0] <= 128
    assert abs(extent(doubled) - 2 * extent(old)).max() <= 2
    assert abs(extent(turned)[::-1] - extent(old)).max() <= 1


def test_the_side_image_stands_on_the_window_and_swaps_like_any_layer(tmp_path):
    side = "s.hud().side_image()"
    steps = [swap("s.background()", "sky") + swap(side, "card"),
             swap(side, "tall", f"fade({SECOND})"),
             f"{side}.clear().apply_animation(fade({SECOND}));",
             swap(side, "card") + change("s.hud().text_window()", "Visibility::Hidden")]
    items = "".join(render(f"r{i}", code) for i, code in enumerate(steps))
    story = "".join(f's!(render = r{i}, t!["."]);' for i in range(len(steps)))
    run = Run(write_game(tmp_path, story, items, named_in(items)),
              "wait 1000; capture card; key Enter; wait 500; capture both; wait 500; capture tall; "
              "key Enter; wait 1000; capture none; key Enter; capture hidden")
    left, foot = 96, 697  # Of its place, which is 200 wide.
    assert (run["card"][foot - 80:foot, left + 40:left + 160] == FILES["card"][..., :3]).all()
    assert (run["tall"][foot - 160:foot, left + 70:left + 130] == FILES["tall"][..., :3]).all()
    # Where only one of the two lies, it is half-way to what is behind it.
    for rows, columns in [(slice(foot - 60, foot - 20), slice(left + 130, left + 160)),
                          (slice(foot - 160, foot - 80), slice(left + 70, left + 130))]:
        card, both, tall = (run[name][rows, columns] for name in ["card", "both", "tall"])
        assert abs(both - (card + tall) / 2).max() <= 2 and abs(card - tall).mean() > 20
    gone = (slice(foot - 60, foot - 20), slice(left + 70, left + 130))
    assert (run["none"][gone] < 90).all() and not (run["tall"][gone] < 90).all()
    expect(run["hidden"], SKY)


def test_no_glyph_is_lost_among_many_huge_ones(tmp_path):
    def label(number, text, color):
        this = f"s.entity(EntityId({number})).label()"
        return entity(number) + f"{this}.set_style(text_style(640, {color}));" \
            + change(this, f'"{text}"', "cut()")
    # Each of these takes a page of the atlas to itself.
    kanji = bytes(byte for cell in range(0xa1, 0xa1 + 90) for byte in (0xb4, cell)).decode("euc-jp")
    crowd = "".join(label(n + 1, glyph, "BLACK") for n, glyph in enumerate(kanji))
    last = label(100, "●", "hex(0xff00ff)")
    # The crowd comes first, while the last glyph is not yet cached.
    crowded, alone = (np.all(shot == (255, 0, 255), axis=2).sum()
                      for shot in capture(tmp_path, crowd + last, last))
    assert alone > 100000 and 0.9 < crowded / alone < 1.05
