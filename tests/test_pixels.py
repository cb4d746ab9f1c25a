"""Captures of the stage, against pictures worked out here with numpy."""

import numpy as np
import pytest

from pictures import (FILES, IMAGES, SEA, SECOND, SKY, X, Y, capture, change, entity, expect, flat,
                      mix, named_in, pasted, placed, stack, swap)
from playing import Run, render, write_game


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
    corner = np.lib.stride_tricks.sliding_window_view(run["card"][400:, :400], (2, 4, 3))
    (top, left, _), = np.argwhere((corner == FILES["card"][:2, :4, :3]).all(axis=(3, 4, 5)))
    left, foot = left - 40, 400 + top + 80  # Of a place 200 wide about its middle.
    assert (run["card"][foot - 80:foot, left + 40:left + 160] == FILES["card"][..., :3]).all()
    assert (run["tall"][foot - 160:foot, left + 70:left + 130] == FILES["tall"][..., :3]).all()
    # Where only one of the two lies, it is half-way to what is behind it.
    for rows, columns in [(slice(foot - 60, foot - 20), slice(left + 130, left + 160)),
                          (slice(foot - 160, foot - 80), slice(left + 70, left + 130))]:
        card, both, tall = (run[name][rows, columns] for name in ["card", "both", "tall"])
        assert abs(both - (card + tall) / 2).max() <= 2 and abs(card - tall).mean() > 20
    gone = (slice(foot - 60, foot - 20), slice(left + 70, left + 130))
    assert (run["none"][gone] < 90).all() and not (run["tall"][gone] < 90).all()
    expect(run["hidden"][:foot], SKY[:foot])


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


def test_stretch_is_along_the_entitys_own_axes_and_tweens(tmp_path):
    wide = np.tile(flat((255, 0, 0, 255), 1, 1), (20, 300, 1))
    box = dict(fill="rgb(255, 0, 0)", fill_size="Some(Size { w: 100, h: 40 })", anchor="CENTER")
    shot, = capture(tmp_path, (
        entity(1, at=(400, 300), stretch="stretch(3.0, 0.5)", rotation="degrees(90.0)", **box)
        + entity(2, at=(800, 300), scale=2.0, **box)
        + change("s.entity(EntityId(2)).stretch()", "stretch(2.0, 0.0)", f"tween({SECOND})")
        + entity(3, "card", (200, 500), stretch="stretch(-1.0, 1.0)"), 500))
    expect(shot, SKY, placed(wide, (400, 300), (0.5, 0.5), turn=90),
           placed(flat((255, 0, 0, 255), 300, 40), (800, 300), (0.5, 0.5)),
           placed(IMAGES["card"][:, ::-1], (80, 500)))


def test_slides_and_pushes_stay_within_the_layers_box(tmp_path):
    old, new = IMAGES["card"], IMAGES["other"]
    code, tiles = "", []
    for i, (way, axis, sign) in enumerate([("Left", 1, -1), ("Right", 1, 1), ("Up", 0, -1),
                                           ("Down", 0, 1)]):
        for row, kind in enumerate(["slide", "push"]):
            number, at = 1 + 2 * i + row, (100 + 200 * i, 100 + 200 * row)
            code += entity(number, "card", at) + swap(
                f"s.entity(EntityId({number})).image()", "other",
                f"{kind}(Direction::{way}, {SECOND})")
            size = old.shape[axis]
            along = np.indices(old.shape[:2])[axis]
            has_turned = (along if sign > 0 else size - 1 - along) < size // 4
            beneath = np.roll(old, sign * size // 4, axis) if kind == "push" else old
            tiles.append(placed(mix(beneath, np.roll(new, sign * size // 4, axis), has_turned), at))
    shot, = capture(tmp_path, (code, 250))
    expect(shot, SKY, *tiles)


def test_a_crowd_keeps_its_order_though_it_is_drawn_in_batches(tmp_path):
    chance = np.random.default_rng(9)
    crowd = [(chance.choice(["noise", "card", "other", "tall"]),
              tuple(chance.integers(0, (900, 500)).tolist())) for _ in range(300)]
    shot, = capture(tmp_path, "".join(entity(i + 1, *each) for i, each in enumerate(crowd)))
    expect(shot, pasted(*((IMAGES[name], at) for name, at in crowd), onto=SKY), tolerance=0)
