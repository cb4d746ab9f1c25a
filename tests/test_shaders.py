"""A game's own shaders: each role, their arguments and clocks, and every way for one to be wrong."""

import random
import re

import numpy as np
import pytest

from harness import ROOT, butai, diagnostics
from pictures import (IMAGES, SEA, SECOND, SKY, X, capture, change, entity, expect, flat, mix,
                      pasted, placed, swap, to_linear, to_srgb)
from playing import render, write_game

CARD = IMAGES["card"]
ITEMS = """
use std::screen::shader::{self, ColorShader, LocalMotionBehavior, LocalMotionShader, MaskShader};
use std::screen::shader::{MixShader, TextureShader, TransitionalMotionShader};
#[shader_arg] struct One { value: Decimal }
const BOX: Size = Size { w: 120, h: 80 };
"""
NO_ARGS = "alias Args = KgNoArgs;\n"
ONE = "struct Args { value: f32 }\n"
COLOR = "fn effect(uv: vec2<f32>) -> vec4<f32>"
LEVEL = "fn effect(uv: vec2f) -> f32"
LOCAL = "fn effect(state: KgState, t: f32) -> KgState"
TRAVEL = "fn effect(start: KgState, end: KgState, progress: f32, t: f32) -> KgState"


def show(folder, shaders, *steps, items="", **options):
    files = {f"{name}.wgsl": text for name, text in shaders.items()}
    return capture(folder, *steps, items=ITEMS + items, shaders=files, **options)


def use(role, name, args="()", *more):
    return f'shader::{role}(asset("{name}.wgsl"), {", ".join([args, *more])})'


def paint(number, at, value, transition="cut()"):
    return entity(number, at=at) + \
        f"s.entity(EntityId({number})).image().paint({value}).apply_animation({transition});"


def test_a_filter_works_in_screen_space_and_in_linear_light(tmp_path):
    shaders = {"f": ONE + COLOR + """{
        let c = kg_source(uv - vec2(200.0, 0.0) * kg_texel());
        return vec4(c.bgr * args.value * f32(all(kg_target_size() == vec2(1280.0, 720.0))), c.a);
    }"""}
    effect = f'Some({use("filter", "f", "One { value: 0.5 }")})'
    one, whole = show(
        tmp_path, shaders, entity(1, "card", (100, 100), opacity=0.5, filter=effect),
        change("s.filter()", effect) + change("s.camera().offset()", "offset(-200, 0)")
        + entity(2, "card", (500, 100), plane="Plane::OverWindow"))

    def filtered(image):
        return to_srgb(to_linear(image)[..., [2, 1, 0, 3]] * [0.5, 0.5, 0.5, 1])

    expect(one, SKY, 0.5 * placed(filtered(CARD), (300, 100)))
    expect(whole, filtered(SKY[:, np.maximum(np.arange(1280), 200)]), placed(CARD, (500, 100)))


def test_a_mix_gives_the_finished_picture_even_over_the_window(tmp_path):
    shaders = {"m": NO_ARGS + COLOR + """{
        let source = kg_source(uv);
        let backdrop = kg_backdrop(uv);
        return kg_composite(source, backdrop, kg_straight(backdrop).gbr * kg_opacity());
    }"""}
    effect = f'Some({use("mix", "m")})'
    shot, = show(tmp_path, shaders, entity(1, "card", (100, 100), opacity=0.5, mix=effect) + entity(
        2, "card", (400, 100), opacity=0.5, mix=effect, plane="Plane::OverWindow"))
    sky = to_linear(SKY)
    covered = (placed(CARD, (100, 100)) + placed(CARD, (400, 100)))[..., 3]
    expect(shot, to_srgb(mix(sky, sky[..., [1, 2, 0, 3]] * [0.5, 0.5, 0.5, 1], covered / 2)))


def test_a_mask_spans_the_box_and_leaves_an_unsized_fill_alone(tmp_path):
    shaders = {"k": NO_ARGS + LEVEL + "{ return uv.x * kg_size().x / 40.0 - 1.0; }",
               "t": NO_ARGS + LEVEL + "{ return uv.x + kg_time(); }"}
    effect = f'Some({use("mask", "k")})'
    still, turning = show(
        tmp_path, shaders,
        entity(1, "card", (300, 100), rotation="degrees(90.0)", mask=effect, fill="rgba(0, 0, 0, 99)")
        + entity(2, "card", (500, 100), flip="Flip::Horizontal", mask=effect),
        (swap("s.background()", "sea", f'masked({use("mask", "t")}, ms(500))'), 250))
    masked = CARD * np.clip((np.arange(120) + 0.5) / 40 - 1, 0, 1)[:, None]
    expect(still, SKY, flat((0, 0, 0, 99)), placed(masked, (300, 100), turn=90),
           placed(masked[:, ::-1], (500, 100)))
    expect(turning, mix(SKY, SEA, X < 320))


def test_a_paint_acts_as_an_image_of_its_size(tmp_path):
    shaders = {"p": NO_ARGS + COLOR + """{
        return kg_premultiply(vec4(kg_srgb_to_linear(vec3(uv, kg_size().y / 160.0)), 0.8));
    }"""}
    value = use("paint", "p", "()", "BOX")
    shot, = show(tmp_path, shaders, (
        paint(1, (200, 200), value) + "s.entity(EntityId(1)).set_anchor(BOTTOM_CENTER);"
        + entity(2, "card") + paint(2, (400, 100), value, f"fade({SECOND})")
        + paint(3, (700, 100), value) + change("s.entity(EntityId(3)).rotation()", "degrees(30.0)"),
        250))
    u, v = np.meshgrid((np.arange(120) + 0.5) / 120, (np.arange(80) + 0.5) / 80)
    image = 0.8 * np.dstack([u, v, 0.5 + 0 * u, 1 + 0 * u])
    expect(shot, SKY, placed(image, (140, 120)), placed(mix(CARD, image, 0.25), (400, 100)),
           placed(image, (700, 100), turn=30))


def test_a_local_motion_rides_on_a_travel_and_a_motion(tmp_path):
    shaders = {
        "l": NO_ARGS + LOCAL + """{
            return KgState(state.position + vec2(1000.0 * t, state.position.x / 10.0), state.scale,
                           state.rotation + KG_PI / 2.0);
        }""",
        "t": NO_ARGS + TRAVEL + """{
            return KgState(vec2(end.position.x, start.position.y + 400.0 * progress + 100.0 * t),
                           start.scale + end.scale, 0.0);
        }""",
        "nan": ONE + LOCAL + "{ return KgState(state.position / args.value, 1.0, 0.0); }"}
    looping = use("local_motion", "l", "()",
                  "LocalMotionBehavior::Periodic { after: ms(100), period: ms(150) }")
    stalling = use("local_motion", "l", "()", "LocalMotionBehavior::Stall { after: ms(40) }")
    travel = use("transitional_motion", "t", "()", SECOND) + ".ease(Easing::InQuad).delay(ms(100))"
    broken = use("local_motion", "nan", "One { value: 0.0 }",
                 "LocalMotionBehavior::Stall { after: ms(1) }")
    this = "s.entity(EntityId(1))"
    code = entity(1, "card", (100, 100), scale=0.25, local_motion=f"Some({looping})") \
        + f"{this}.travel(pose(point(600, 300), 0.75, degrees(0.0)), {travel});" \
        + f"{this}.apply_animation(motion().key(ms(600), offset(100, 0)).key(ms(700), offset(0, 0)));" \
        + entity(2, "card", (200, 400), local_motion=f"Some({stalling})") \
        + entity(3, "card", (20, 20), local_motion=f"Some({broken})")
    during, _, landed = show(tmp_path, shaders, (code, 600), "", (code, 1200))
    others = placed(CARD, (240, 420), turn=90), placed(CARD, (20, 20))
    expect(during, SKY, placed(CARD, (850, 320), turn=90), *others)
    expect(landed, SKY, placed(CARD, (750, 360), scale=0.75, turn=90), *others)


def test_every_kind_of_argument_arrives_and_floats_are_eased(tmp_path):
    items = """
    enum Kind { A, B, C }
    #[shader_arg] struct Inner { flag: bool, at: Point }
    #[shader_arg] struct All<const N: usize> {
        kind: Kind, color: Color, count: u32, inner: [Inner; 2], signed: i32, ratio: Rat,
        by: Offset, angle: std::screen::Angle, size: Size, time: Duration, anchor: Anchor,
        rest: [Decimal; N],
    }
    const fn all(k: i32) -> All<3> {
        All { kind: if k == 0 { Kind::A } else { Kind::C }, count: (4 * k).saturate(), signed: -k,
              color: if k == 0 { TRANSPARENT } else { rgba(255, 188, 0, 102) },
              inner: [Inner { flag: false, at: point(0, 0) }, Inner { flag: k > 0, at: point(k, -k) }],
              ratio: Rat::new(k.into(), 3), by: offset(3 * k, 0), angle: degrees(90.0), size: BOX,
              time: ms((500 * k).saturate()), anchor: BOTTOM_CENTER, rest: [1.0, 2.0, 3.5] }
    }"""
    seen = {"f32(args.a)": 2, "args.b.r": 0.1, "args.b.g": 0.05, "args.b.a": 0.1, "f32(args.c)": 8,
            "f32(args.d[1].flag)": 1, "args.d[1].at.y": -0.5, "f32(args.e)": -2, "args.f": 1 / 6,
            "args.g.x": 1.5, "args.h": np.pi / 2, "args.i.y": 80, "args.j": 0.25, "args.k.x": 0.5,
            "args.l[2]": 3.5}
    shaders = {}
    for name, array, last in [("open", "array<f32>", "f32(arrayLength(&args.l)) - 3.0"),
                              ("roomy", "array<f32, 2 * MOST>", "args.l[MOST]")]:
        errors = ", ".join([f"{code} - ({value})" for code, value in seen.items()] + [last])
        shaders[name] = f"""const MOST = 32u; alias Pair = vec2<f32>;
        struct Inner {{ flag: u32, at: Pair }}
        struct Args {{ a: u32, b: vec4f, c: u32, d: array<Inner, 2>, e: i32, f: f32, g: Pair, h: f32,
                       i: vec2f, j: f32, k: vec2f, l: {array}, }}
        {COLOR} {{
            var errors = array({errors});
            return vec4(vec3(f32(abs(errors[u32(uv.x * 16.0)]) < 0.001)), 1.0);
        }}"""
    shots = show(tmp_path, shaders, *((
        change("s.filter()", f'Some({use("filter", name, "all(0)")})')
        + change("s.filter()", f'Some({use("filter", name, "all(2)")})', f"tween({SECOND})"), 250)
        for name in shaders), items=items)
    for shot in shots:
        assert dict(zip([*seen, "last"], shot[0, 40::80, 0])) == dict.fromkeys([*seen, "last"], 255)


def test_a_clock_runs_on_until_its_shader_changes(tmp_path):
    text = ONE + COLOR + "{ return vec4(kg_srgb_to_linear(vec3(kg_time() / 10.0, args.value, 0.0)), 1.0); }"

    def step(name, value, delay=0):
        args = f"One {{ value: {value} }}"
        return change("s.filter()", f'Some({use("filter", name, args)})',
                      f"tween({SECOND}).delay(ms({delay}))")

    # Each step lasts for two seconds after its capture.
    shots = show(tmp_path, {"a": text, "b": text}, (step("a", 0.2), 400), (step("a", 0.6), 500),
                 (step("b", 1.0, delay=300), 100), (step("b", 1.0), 0), (step("a", 0.0, 200), 600))
    seen = np.array([shot[0, 0, :2] for shot in shots])
    wanted = [(0.04, 0.2), (0.29, 0.4), (0.5, 0.6), (0.18, 1), (0.04, 0)]
    assert abs(seen - np.multiply(wanted, 255)).max() <= 1


def test_whatever_cannot_run_is_skipped_with_one_warning(tmp_path):
    broken = NO_ARGS + "fn effect() { nonsense }"
    shaders = {"bad": broken, "big": "struct Args { many: array<f32> }" + COLOR + "{ return vec4(1.0); }",
               "spin": ONE + COLOR + """{
                   var sum = 0.0;
                   loop { sum += args.value; if sum >= 100.0 { return vec4(1.0); } }
               }"""}
    travel = use("transitional_motion", "bad", "()", SECOND)
    code = entity(1, "card", (0, 0), filter=f'Some({use("filter", "bad")})', opacity=0.5,
                  mix=f'Some({use("mix", "bad")})') \
        + entity(2, "card", (200, 0)) \
        + f"s.entity(EntityId(2)).travel(pose(point(200, 400), 1.0, degrees(0.0)), {travel});" \
        + entity(3, "card", (400, 0)) \
        + swap("s.entity(EntityId(3)).image()", "other", f'masked({use("mask", "bad")}, {SECOND})') \
        + paint(4, (600, 0), use("paint", "bad", "()", "BOX")) \
        + paint(5, (800, 0), use("paint", "big", "Big { many: [0.0; 4097] }", "BOX")) \
        + paint(6, (1000, 0), use("paint", "spin", "One { value: 0.0 }", "BOX")) \
        + paint(7, (1000, 200), use("paint", "spin", "One { value: 0.5 }", "BOX"))
    roles = "color", "mix", "mask", "texture", "transitional motion"
    warnings = [f"`bad.wgsl` ({role}) is skipped: line 2" for role in roles] \
        + ["over 16384 bytes", "over 8192 laps"]
    shot, _ = show(tmp_path, shaders, (code, 250), code, warnings=warnings,
                   items="#[shader_arg] struct Big { many: [Decimal; 4097] }")
    expect(shot, SKY, 0.5 * placed(CARD, (0, 0)), pasted(
        (CARD, (200, 100)), (mix(CARD, IMAGES["other"], 0.25), (400, 0)),
        (flat((255, 255, 255, 255), 120, 80), (1000, 200))))


def test_a_loop_that_is_endless_only_in_places_is_cut_short(tmp_path):
    shaders = {"s": NO_ARGS + COLOR + """{
        while uv.x < 0.01 && uv.y < 0.02 { }
        for (var i = 0; i < 3; i++) { }
        return vec4(1.0);
    }"""}
    shot, = show(tmp_path, shaders, paint(1, (0, 0), use("paint", "s", "()", "BOX")))
    expect(shot, SKY, placed(flat((255, 255, 255, 255), 120, 80), (0, 0)))


def test_enormous_blurs_sizes_and_counts_are_bounded(tmp_path):
    most = 4294967295
    dot = 'e.image().paint(texture::solid(WHITE, Size { w: 1, h: 1 })).apply_animation(cut());'
    huge, crowded = show(
        tmp_path, {},
        paint(1, (-9, -9), f"texture::solid(BLACK, Size {{ w: {most}, h: {most} }})")
        + entity(2, "card", (600, 300), filter="Some(color::blur(1000000000000000000000000.0))",
                 mask=f"Some(mask::checker({most}, {most}))"),
        "for n in 1u32..5000 { let e = s.entity(EntityId(n));"
        + change("e.opacity()", 1.0) + dot + "}", warnings=["the rest are skipped"])
    assert huge.mean() < 2
    expect(crowded, SKY, placed(flat((255, 255, 255, 255), 1, 1), (0, 0)))


def check(folder, shaders, role="ColorShader", items="", **options):
    """Gives the diagnostics of each of {name: text or (text, its argument type)}."""
    shaders = {name: each if isinstance(each, tuple) else (each, "()")
               for name, each in shaders.items()}
    items += "".join(f'const S{i}: {role}<{args}> = asset("{name}.wgsl");\n'
                     for i, (name, (_, args)) in enumerate(shaders.items()))
    game = write_game(folder, "s!();", ITEMS + items,
                      {f"{name}.wgsl": text for name, (text, _) in shaders.items()})
    found = diagnostics(game, **options)
    assert all(re.fullmatch(r"assets/\w+\.wgsl", d["file"]) or d["code"] == "W8603" for d in found)
    return {name: [d for d in found if d["file"] == f"assets/{name}.wgsl"] for name in shaders}


def expect_marks(found, cases, code):
    """In each case's text, § marks where the fault is reported."""
    for name, (text, words) in cases.items():
        before = text.split("§")[0].split("\n")
        assert [(d["code"], d["line"], d["column"]) for d in found[name]] \
            == [(code, len(before), len(before[-1]) + 1)], (name, found[name])
        assert words in found[name][0]["message"], (name, found[name])


def body(code):
    return f"{NO_ARGS}\n{COLOR} {{\n    {code}\n    return vec4(1.0);\n}}\n"


def test_faults_are_placed_in_the_authors_file(tmp_path):
    cases = {
        "syntax": (body("let a = 1.0 §2.0;"), "line 4: expected"),
        "unknown": (body("\tlet 色 = §colour; // 色の名前"), "`colour`"),
        "types": (body("let a = 1;\n    let b = §uv * kg_source(uv);"), "Multiply"),
        "other_role": (body("let a = §kg_backdrop(uv);"), "kg_backdrop"),
        "signature": (NO_ARGS + "fn §effect(uv: vec2f) -> f32 { return 1.0; }", COLOR),
        "parameters": (NO_ARGS + "fn §effect() -> vec4f { return vec4(1.0); }", COLOR),
        "no_effect": ("§" + NO_ARGS, COLOR),
        "empty": ("§", COLOR),
        "no_args": ("§" + COLOR + "{ return vec4(1.0); }", "KgNoArgs"),
        "unclosed": (f"{NO_ARGS}{COLOR} §{{\n return vec4(1.0);\n", "never closed"),
        "comment": (body("") + "§/* /* */", "never closed"),
        "binding": (body("") + "§@group(0) @binding(7) var other: sampler;", "@group"),
        "reserved": (body("") + "fn §kg_mine() {}", "reserved"),
        "private": (body("§kg_private_laps = 0u;"), "private"),
        "endless": (body("§loop { }"), "never ends"),
        "always": (body("§while (true) { }"), "never ends"),
        "memory": (body("var a: §array<array<f32, 9000>, 9000>;"), "65536"),
        "length": (body("var a: array<f32, §max(1, 2)>;"), "whole numbers"),
    }
    found = check(tmp_path, {name: text.replace("§", "") for name, (text, _) in cases.items()})
    expect_marks(found, cases, "E8601")
    assert found["syntax"][0]["message"].startswith("shader `syntax.wgsl` (color): line 4: ")


def test_shaders_that_would_exhaust_a_compiler_are_refused_and_large_ones_are_not(tmp_path):
    def shapes(scale):
        n = int(20 * scale)
        return {
            "sum": body("let a = uv.x" + " + uv.y" * int(240 * scale) + ";"),
            "signs": body("let a = " + "- " * int(150 * scale) + "uv.x;"),
            "brackets": body("let a = " + "(" * 2 * n + "uv" + ")" * 2 * n + ";"),
            "blocks": body("{" * 2 * n + "}" * 2 * n),
            "arms": body("if uv.x < 0.0 {}" + " else if uv.y < 0.0 {}" * 5 * n),
            "types": body("var a: " + "array<" * n + "f32" + ", 1>" * n + ";"),
            "chain": body("") + "const c0 = 1.0;" + "".join(
                f"const c{i + 1} = c{i};" for i in range(3 * n)),
            "calls": body(f"f{n // 3}();") + "fn f0() {}" + "".join(
                f"fn f{i + 1}() {{ f{i}(); f{i}(); }}" for i in range(n // 3)),
            "doubling": body("let a0 = uv;" + "".join(
                f"let a{i + 1} = array(a{i}, a{i});" for i in range(n // 3))),
            "file": body("") + "//" + "x" * int(200000 * scale),
        }

    assert not any(check(tmp_path / "large", shapes(1)).values())
    for name, found in check(tmp_path / "huge", shapes(40)).items():
        assert [d["code"] for d in found] == ["E8601"], name


def test_mutilated_shaders_never_crash_the_check(tmp_path):
    chance = random.Random(5)
    tokens = re.findall(r"\w+|\s+|.", (ROOT / "examples/effects/assets/shaders/halo.wgsl").read_text())
    shaders = {}
    for i in range(120):
        mutant = list(tokens)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(mutant))
            mutant[at:at + chance.randint(0, 4)] = chance.choices(
                tokens + ["\0", "@", "array<", "/*", "loop", "-1"], k=chance.randint(0, 2))
        shaders[f"m{i}"] = ("".join(mutant), "Halo")
    found = check(tmp_path, shaders, items="#[shader_arg] struct Halo { c: Color, w: Decimal }")
    assert 60 < sum(map(bool, found.values())) < 120


def test_args_must_match_the_struct(tmp_path):
    items = "#[shader_arg] struct Two { color: Color, parts: [One; 2] }"
    part = "struct Part { v: f32 }\n"
    cases = {
        "type": ("struct Args { a: §vec3f, b: array<Part, 2> }" + part, "`Two.color` arrives as"),
        "ints": ("struct Args { a: §vec4<u32>, b: array<Part, 2> }" + part, "`vec4<f32>`"),
        "fewer": ("struct §Args { a: vec4f }", "no member for `Two.parts`"),
        "more": ("struct Args { a: vec4f, b: array<Part, 2>, §c: f32 }" + part, "member `c`"),
        "length": ("struct Args { a: vec4f, b: §array<Part, 3> }" + part, "2 items, not 3"),
        "scalar": ("struct Args { a: vec4f, b: §f32 }", "an array"),
        "nested": ("struct Args { a: vec4f, b: array<Part, 2> }\nstruct Part { v: §i32 }",
                   "`Two.parts[0].value` arrives as `f32`"),
        "padded": ("struct Args { §@size(32) a: vec4f, b: array<Part, 2> }" + part, "padding"),
        "none": ("alias Args = §KgNoArgs;", "a struct"),
    }
    effect = COLOR + "{ return vec4(1.0); }"
    shaders = {name: (text.replace("§", "") + effect, "Two") for name, (text, _) in cases.items()}
    shaders["unit"] = ONE + effect
    shaders["fine"] = ("alias Args = Mine; /* a: f32 */ struct Mine { @align(16) a: vec4<f32>,\n"
                       "b: array<Part, (1 << 2) - 2u>, };" + part + effect, "Two")
    found = check(tmp_path, shaders, items=items)
    expect_marks(found, {**cases, "unit": ("struct §Args", "`()`")}, "E8602")
    assert not found["fine"]


@pytest.mark.parametrize("count, codes", [(4096, []), (4097, ["W8603"])])
def test_the_limit_on_arguments(tmp_path, count, codes):
    game = write_game(tmp_path, "s!();", ITEMS + f"""
        #[shader_arg] struct Big {{ many: [Decimal; {count}] }}
        const S: ColorShader<Big> = asset("s.wgsl");""",
                      {"s.wgsl": "struct Args { many: array<f32> }" + COLOR + "{ return vec4(1.0); }"})
    assert [d["code"] for d in diagnostics(game)] == codes


def test_a_file_as_an_editor_saves_it_has_its_fault_in_the_same_place(tmp_path):
    text = body("let a = §nowhere; // 霧")
    clean = text.replace("§", "")
    files = {"crlf": clean.replace("\n", "\r\n").encode(), "bom": clean.encode("utf-8-sig"),
             "wide": clean.encode("utf-16")}
    expect_marks(check(tmp_path, files), dict.fromkeys(files, (text, "nowhere")), "E8601")


def test_only_a_games_own_shaders_need_a_driver(tmp_path):
    no_driver = {"BUTAI_GPU": "none"}
    found = check(tmp_path / "own", {"fine": body(""), "endless": body("loop {}")}, env=no_driver)
    assert [[d["code"] for d in each] for each in found.values()] == [["W8604"], ["E8601"]]
    blur = render("r", change("s.filter()", "Some(std::shaders::color::blur(2.0))"))
    assert not diagnostics(write_game(tmp_path, "s!(render = r);", blur), env=no_driver)


@pytest.mark.parametrize("checker", ["enumerating", "symbolic"])
def test_a_differing_effect_is_named(tmp_path, checker):
    mio = "s.entity(MIO)"
    fog = "texture::solid(rgba(1, 2, 3, 4), BOX)"
    pairs = [
        ("s.filter()", "Some(color::blur(2.0))", "Some(color::blur(2.5))",
         ["the screen's filter", "blur(radius: 2)", "blur(radius: 2.5)"]),
        (f"{mio}.mix()", "Some(mix::multiply())", "None", ["Mio's mix", "multiply()", "none"]),
        (f"{mio}.mask()", f'Some({use("mask", "k", "One { value: 0.5 }")})',
         "Some(mask::radial(std::screen::CENTER))", ["k.wgsl(value: 0.5)", "center: (0.5, 0.5)"]),
        (f"{mio}.local_motion()", "Some(motion::spin(secs(1)))", "None",
         ["Mio's local motion", "spin(period: 1000 ms), repeating every 1000 ms"]),
        (f"{mio}.image()", fog, fog + ".masked(mask::checker(2, 3))",
         ["solid(color: #01020304) at 120 by 80, masked by checker(columns: 2, rows: 3)"]),
        (f"{mio}.stretch()", "stretch(2.0, 1.0)", "stretch(1.0, 1.0)", ["Mio's stretch", "(2, 1)"]),
        ("set_text_mode", "TextMode::Page", "TextMode::Window", ["text mode", "Page", "Window"]),
        ("set_window_style", "Some(window_style().radius(3))", "None", ["window_style().radius(3)"]),
        ("s.filter()", "Some(color::sepia(0.5))", "Some(color::sepia(0.25 + 0.25))", None),
    ]
    items = ITEMS + """use std::shaders::{color, mask, mix, motion, texture};
        use std::screen::{TextMode, rgba, stretch, window_style};
        const MIO: EntityId = EntityId(1); enum Way { A, B }"""
    items += render("clear", "", "Screen::empty()")
    steps = ""
    for i, (target, *values, _) in enumerate(pairs):
        for way, value in zip("ab", values):
            items += render(f"{way}{i}", f"s.hud().{target}({value});" if "(" not in target else
                            f"{target}.paint({value}).apply_animation(cut());" if "image" in target
                            else change(target, value))
        steps += f's!(render = clear); match choice!{{ id = "c{i}", t!["a"] => Way::A, t!["b"] => ' \
            f"Way::B }} {{ Way::A => s!(render = a{i}), Way::B => s!(render = b{i}) }} s!();\n"
    game = write_game(tmp_path, steps, items, {"k.wgsl": ONE + LEVEL + "{ return args.value; }"})
    found = diagnostics(game, "--checker", checker)
    assert [(d["code"], d["line"]) for d in found] == [("W5004", 2 + i) for i in range(len(pairs) - 1)]
    for diagnostic, (*_, words) in zip(found, pairs):
        assert all(each in str(diagnostic) for each in words), diagnostic


def test_the_gallery_checks_and_shows_every_ready_made_shader():
    gallery = ROOT / "examples/effects"
    assert butai("check", gallery, "--deny-warnings").returncode == 0
    code = "".join(path.read_text() for path in gallery.glob("src/*"))
    for path in ROOT.glob("std/shaders/*/*.wgsl"):
        assert path.parent.name == "shared" or f"::{path.stem}(" in code, path
