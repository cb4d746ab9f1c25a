"""Fields in a game: `explore!`, its proofs, walking, saves and the camera."""

import io
import math

import numpy as np
import pytest
from PIL import Image

from harness import butai, diagnostics, json_lines
from playing import BACKDROPS, BLUE, PICTURES, RED, Run, render, write_game

HEADER = "shape,name,texture,x,y,z,width,height,depth,rotation,walk\n"
# Stairs to the west lead up to a bridge, which crosses over the way to the gate.
YARD = HEADER + """ground,,#406040,0,0,0,16,,12
stairs,,#808080,-4,1,0,2,2,2
box,,#808080,-4,1,-2,2,2,2
box,,#806040,0,1.9,-2,6,0.2,2
box,,#808080,4,1,3,0.2,2,6
box,,#808080,7,1,-5,1,2,1
spot,start,,0,0,3
spot,well,,2,0,3
spot,far,,6,0,3
spot,bridge,,1,2,-2
spot,pillar,,7,2,-5
area,gate,,0,0.5,-5,2,1,1
area,span,,1,2.5,-2,1,1,2
"""
CAST = """use std::screen::degrees; use std::screen::field::{Focus, eight_way, four_way};
const AKI: Walker = walker(0, t!["Aki"], four_way(asset("aki.png"))).height(1.0);
const REN: Walker = walker(1, t!["Ren"], eight_way(asset("ren.png"))).height(1.0);
enum Go { A, B }
static mut KEY: bool = false;
"""
SCALE = 360 / (24 * math.tan(math.radians(15)))  # Pixels a tile, from above.
FROM_ABOVE = """s.field_camera().set_orthographic(true);
s.field_camera().pitch().change(degrees(90.0)).apply_animation(instant());
s.field_camera().distance().change(24.0).apply_animation(instant());"""
EVEN_LIGHT = """s.field().shade().change(WHITE).apply_animation(instant());
s.field().sunlight().change(BLACK).apply_animation(instant());
s.hud().quick_menu().change(Visibility::Hidden).apply_animation(instant());"""
PLACES = 's.field().walker(AKI).place("start"); s.field().set_player(AKI);' \
    's.field().walker(REN).place("well");'


def encoded(pixels):
    out = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(out, "PNG")
    return out.getvalue()


def field_game(folder, steps, staging=PLACES + FROM_ABOVE, items="", sheet=YARD, assets=None):
    """Aki is a magenta square. Ren's colour tells the column and the row of his sheet."""
    ren = [[(255, 20 + 40 * column, 20 + 40 * row) for column in range(6)] for row in range(4)]
    files = {"m.csv": sheet, "aki.png": encoded(np.full((32, 24, 3), (255, 0, 255))),
             "ren.png": encoded(np.repeat(np.repeat(ren, 8, 0), 8, 1)),
             **PICTURES, **(assets or {})}
    stage = 's.field().change(asset("m.csv")).apply_animation(cut());' + EVEN_LIGHT + staging
    return write_game(folder, steps, CAST + BACKDROPS + items
                      + render("stage", stage, "Screen::empty()"), files)


def explore(a, b='enter("gate")'):
    """Red follows the first arm and blue the second; then the player walks on."""
    return f"""loop {{ match explore!{{ id = "e", render = stage, {a} => Go::A, {b} => Go::B }} {{
        Go::A => s!(render = to_red), Go::B => s!(render = to_blue) }} }}"""


COVERS = "".join(render(f"to_{name}", f"""let e = s.entity(EntityId(1));
    e.image().change(asset("{name}.png")).apply_animation(cut());
    e.opacity().change(1.0).apply_animation(instant());""") for name in ("red", "blue"))


def yard(folder, a="talk(REN)", **options):
    return field_game(folder, explore(a), items=COVERS, **options)


def aki(image):
    """Where her feet are, in a picture from above."""
    rows, columns = np.nonzero((image == (255, 0, 255)).all(-1))
    return (columns.min() - 640) / SCALE + 0.5, (rows.max() + 1 - 360) / SCALE


def near(x, z):
    return pytest.approx((x, z), abs=0.09)


def hold(key, ms):
    return f"down {key}; wait {ms}; up {key}; wait 100; "


def click(x, z):
    return f"click {round(640 + x * SCALE)} {round(360 + z * SCALE)}; "


def test_play_and_routes_treat_it_as_a_choice(tmp_path):
    game = field_game(tmp_path, """loop { match explore!{ id = "e", render = stage,
        talk(REN) => Go::A, t!["Leave"] at enter("gate") if KEY => Go::B } {
        Go::A => KEY = true, Go::B => break } }
        s!(t!["Out"]);""")
    assert diagnostics(game) == []
    route = json_lines(butai("route", game, "--to", "main.kix:5", "--json"))[0]["route"]
    steps = json_lines(butai("play", game, "--route", route, "--json"))
    assert [step.get("arms") for step in steps[:2]] == [["Ren"], ["Ren", "Leave"]]
    assert steps[2]["text"] == "Out"


@pytest.mark.parametrize("trigger, staging, code, words", [
    ('examine("bridge")', PLACES, None, ""),
    ('examine("far")', PLACES, None, ""),
    ('enter("gatee")', PLACES, "E8405", "did you mean `gate`"),
    ("talk(REN)", PLACES + "s.field().remove(REN);", "E8405", "Ren is not on the field"),
    ("talk(REN)", "", "E8405", "nobody on the field"),
    ("talk(REN)", PLACES + "s.field().clear().apply_animation(cut());", "E8405", "no field"),
    ('examine("pillar")', PLACES, "E8406", "`pillar`"),
    ("talk(REN)", PLACES + 's.field().walker(REN).place("pillar");', "E8406", "`Ren`"),
    ("talk(REN)", PLACES + 's.field().walker(REN).place("moon");', "E8407", "no spot `moon`"),
    ("talk(REN)", PLACES + 's.field().walker(REN).walk_to("pillar");', "E8407", "no way"),
    ("talk(REN)", PLACES + 's.field().walker(REN.speed(0.0)).place("far");', "E8408", "speed"),
])
def test_what_cannot_be_reached_is_an_error(tmp_path, trigger, staging, code, words):
    game = field_game(tmp_path, f'explore!{{ id = "e", render = stage, {trigger} => Go::A }};',
                      staging)
    errors = [d for d in diagnostics(game) if d["severity"] == "error"]
    assert [d["code"] for d in errors] == [code] * bool(code)
    assert all(words in d["message"] for d in errors)


@pytest.mark.parametrize("counters", [0, 24])
def test_an_arm_is_checked_in_the_states_that_show_it(tmp_path, counters):
    """With many counters, there are too many states to list."""
    flags = "".join(f"static mut F{i}: bool = false;" for i in range(counters))
    draws = "".join(f"F{i} = rng_choose::<Int<0, 1>>() == 1; s!(t![\"a\"]);"
                    for i in range(counters))
    uses = "".join(f"if F{i} {{ s!(t![\"b\"]); }}" for i in range(counters))
    step = 'explore!{{ id = "{}", render = stage, talk(REN) => Go::A, ' \
        'examine("pillar") if KEY => Go::B }};'
    steps = f"{draws}{uses}\n{step.format('a')}\nKEY = true;\n{step.format('b')}"
    game = field_game(tmp_path, steps, items=flags)
    assert [(d["code"], d["line"]) for d in diagnostics(game)] == [("E8406", 5)]


def test_walking_up_stairs_and_over_and_under_a_bridge(tmp_path):
    run = Run(yard(tmp_path, 'enter("span")'),
              hold("Right", 100) + hold("Up", 1650) + "capture under; " + hold("Up", 500)
              + "capture gate; key Enter; " + hold("Down", 1900) + hold("Left", 1100)
              + hold("Up", 1300) + "capture top; " + hold("Up", 1000) + "capture edge; "
              + hold("Right", 1500) + "capture span")
    assert aki(run["under"]) == near(0.4, -3.6)
    assert tuple(run["gate"][0, 0]) == BLUE
    assert aki(run["top"])[0] == pytest.approx(-4, abs=0.1)
    assert aki(run["edge"]) == near(-4, -3)
    assert tuple(run["span"][0, 0]) == RED


def test_walking_follows_the_camera_and_slides_along_walls(tmp_path):
    staging = PLACES + FROM_ABOVE + 's.field().walker(REN).place("far");'
    run = Run(yard(tmp_path, staging=staging),
              "down Up; down Right; wait 100; up Up; wait 2000; capture wall; "
              + hold("Down", 300) + "up Right; wait 100; capture slid; "
              + hold("E", 1000) + hold("Up", 500) + hold("Q", 1000) + "capture turned")
    assert aki(run["wall"]) == near(3.62, 2.72)
    assert aki(run["slid"]) == near(3.62, 3.57)
    assert aki(run["turned"]) == near(1.62, 3.57)


def test_talking_needs_nearness_and_a_tap_is_never_lost(tmp_path):
    run = Run(yard(tmp_path), "key Enter; key Digit1; wait 100; capture far; "
              + "key Right; wait 50; " * 3 + "capture tapped; " + hold("Right", 400)
              + "capture blocked; key Enter; capture talk; key Enter; wait 100; capture back")
    assert aki(run["far"]) == near(0, 3)
    assert aki(run["tapped"]) == pytest.approx((0.2, 3), abs=0.02)
    assert aki(run["blocked"]) == near(1.37, 3)
    assert tuple(run["talk"][0, 0]) == RED
    assert aki(run["back"]) == aki(run["blocked"])


def test_a_click_finds_a_way_round_and_a_menu_pauses_the_walk(tmp_path):
    run = Run(yard(tmp_path), click(-6, 3) + "wait 500; key Escape; wait 3000; key Escape; "
              "capture paused; " + click(6, 4) + "wait 5000; capture there; "
              + click(2, 2.5) + "wait 4000; capture talk")
    assert aki(run["paused"]) == near(-1.95, 3)
    assert aki(run["there"]) == near(6, 4)
    assert tuple(run["talk"][0, 0]) == RED


def test_positions_do_not_depend_on_how_time_is_sliced(tmp_path):
    def walk(slice_ms):
        waits = f"wait {slice_ms}; " * (600 // slice_ms)
        return Run(yard(tmp_path / str(slice_ms)),
                   f"down Up; down E; {waits}down Left; {waits}up E; {waits}capture end")["end"]
    assert (walk(3) == walk(50)).all()


def test_saves_and_rollback_keep_positions(tmp_path):
    game = yard(tmp_path)
    run = Run(game, hold("Right", 250) + "key Enter; key Enter; " + hold("Left", 750)
              + "capture saved; key F5; wait 100", "--data-dir", tmp_path / "data")
    assert aki(run["saved"]) == near(-2, 3)
    load = "key F9; wait 300; click 540 420; wait 300; capture loaded; "
    run = Run(game, load + "key Backspace; key Backspace; wait 100; capture first; "
              + load + "key Backspace; key Enter; wait 100; capture again",
              "--data-dir", tmp_path / "data")
    assert aki(run["loaded"]) == near(-2, 3)
    assert aki(run["first"]) == near(0, 3)
    assert aki(run["again"]) == near(1, 3)
    # An edit of the map leaves the player where they were, unless that would wall them in.
    for edit, x in [("5,1,-5,1,1,1", -2), ("-2,0.5,3,1,1,1,,no", 0)]:
        run = Run(yard(tmp_path, sheet=f"{YARD}box,,#808080,{edit}"), load,
                  "--data-dir", tmp_path / "data")
        assert aki(run["loaded"]) == near(x, 3)


def test_a_walk_begins_at_the_cursor_and_goes_on_through_steps(tmp_path):
    """The last step lacks one of its triggers, so it is a menu."""
    steps = """s!(render = stage); s!();
        explore!{ id = "e", enter("gate") => Go::A, enter("moon") => Go::B };
        s!(render = to_red);"""
    game = field_game(tmp_path, steps, PLACES + FROM_ABOVE
                      + 's.wait(ms(500)); s.field().walker(AKI).walk_to("far");', COVERS)
    run = Run(game, "wait 450; capture before; wait 300; key Enter; wait 4000; capture after; "
              "key Enter; wait 300; key Digit2; capture chosen")
    assert aki(run["before"]) == near(0, 3) and aki(run["after"]) == near(6, 3)
    assert tuple(run["chosen"][0, 0]) == RED


def turning(folder, yaws, staging, **options):
    """A picture for each yaw."""
    items = "".join(render(f"r{i}", f"s.field_camera().yaw().change(degrees({yaw:.2f}))"
                           ".apply_animation(instant());", "stage(s)")
                    for i, yaw in enumerate(yaws))
    game = field_game(folder, "".join(f"s!(render = r{i});" for i in range(len(yaws))), staging,
                      items, **options)
    run = Run(game, "".join(f"capture c{i}; key Enter; " for i in range(len(yaws))))
    return [run[f"c{i}"] for i in range(len(yaws))]


def test_the_row_follows_the_camera_and_walls_hide_walkers(tmp_path):
    sheet = HEADER + "spot,here,,0,0,0\nbox,,#0000ff,0,0.5,-1,0.6,1,0.2"
    images = turning(tmp_path, range(0, 360, 45), 's.field().walker(REN).place("here");',
                     sheet=sheet)
    seen = [tuple(image[335, 640]) for image in images]
    assert seen.pop(4) == (0, 0, 255)
    assert [((g - 20) // 40, (b - 20) // 40) for _, g, b in seen] == [
        (1, 0), (4, 0), (1, 1), (4, 2), (4, 3), (1, 2), (4, 1)]


def test_a_landmark_moves_steadily_at_every_heading(tmp_path):
    spot = np.exp(-((np.indices((32, 32)) - 15.5)**2).sum(0) / 40) * 255
    sheet = HEADER.replace("walk", "span") + "ground,,spot.png,3,0,1,0.5,,0.5,,0"
    black = "".join(f"s.field().{name}().change(BLACK).apply_animation(instant());"
                    for name in ("sky", "haze"))
    yaws = [45, 135.01, 180, 270, 359.99, 314.99, 315, 315.01]
    images = turning(tmp_path, yaws, black, sheet=sheet, assets={"spot.png": encoded(spot)})
    found = []
    for yaw, image in zip(np.radians(yaws), images):
        weight = image[..., 0] / image[..., 0].sum()
        found.append([(weight.sum(axis) * (np.arange(size) + 0.5)).sum()
                      for axis, size in enumerate((1280, 720))])
        right, toward = 3 * np.cos(yaw) - np.sin(yaw), 3 * np.sin(yaw) + np.cos(yaw)
        scale = 360 / np.tan(np.radians(15)) / (16 - toward * np.cos(np.radians(30)))
        assert found[-1] == pytest.approx([640 + right * scale, 360 + toward / 2 * scale], abs=0.1)
    assert (np.diff(np.array(found)[-3:, 0]) > 0).all()


def test_a_field_fades_in_over_the_background(tmp_path):
    game = field_game(tmp_path, "s!(render = red); s!(render = show);", items=render(
        "show", 's.field().change(asset("m.csv")).apply_animation(fade(ms(1000)));' + EVEN_LIGHT),
        sheet=HEADER + "ground,,#0000c8,0,0,0,8,,8")
    assert Run(game, "key Enter; wait 500; capture a")["a"][360, 640] == pytest.approx(
        (100, 0, 100), abs=2)


def test_a_report_draws_the_field_and_its_walkers(tmp_path):
    site = tmp_path / "site"
    assert butai("report", field_game(tmp_path, "s!(render = stage);"), "-o", site).returncode == 0
    thumbnail = Image.open(site / "pictures/1.jpg")
    # The picture is 0.3 of the screen. The ground is at its middle, and Aki three tiles below.
    assert thumbnail.getpixel((192, 108)) == pytest.approx((0x40, 0x60, 0x40), abs=12)
    assert thumbnail.getpixel((192, 108 + int(2.6 * SCALE * 0.3))) == pytest.approx(
        (255, 0, 255), abs=30)


def test_a_built_game_carries_its_map(tmp_path):
    game = yard(tmp_path / "source", sheet=YARD.replace("#406040", "blue.png"))
    assert butai("build", game, "-o", tmp_path / "built").returncode == 0
    (tmp_path / "source/assets/m.csv").unlink()
    image = Run(tmp_path / "built", hold("Left", 500) + "capture a")["a"]
    assert aki(image) == near(-2, 3) and tuple(image[360, 640]) == BLUE
