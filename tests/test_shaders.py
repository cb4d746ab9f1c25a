"""A game's own shaders: each role, their arguments and clocks, and those that cannot run."""

import numpy as np

from pictures import (IMAGES, SEA, SECOND, SKY, X, capture, change, entity, expect, flat, mix,
                      pasted, placed, swap, to_linear, to_srgb)
from shading import COLOR, ITEMS, LEVEL, LOCAL, NO_ARGS, ONE, TRAVEL, use

CARD = IMAGES["card"]


def show(folder, shaders, *steps, items="", **options):
    files = {f"{name}.wgsl": text for name, text in shaders.items()}
    return capture(folder, *steps, items=ITEMS + items, shaders=files, **options)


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
        entity(1, "card", (300, 100), rotation="degrees(90.0)", mask=effect,
               fill="rgba(0, 0, 0, 99)")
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
        + f"{this}.apply_animation(motion().key(ms(600), offset(100, 0))" \
        + ".key(ms(700), offset(0, 0)));" \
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
              inner: [Inner { flag: false, at: point(0, 0) },
                      Inner { flag: k > 0, at: point(k, -k) }],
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
        struct Args {{ a: u32, b: vec4f, c: u32, d: array<Inner, 2>, e: i32, f: f32, g: Pair,
                       h: f32, i: vec2f, j: f32, k: vec2f, l: {array}, }}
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
    text = ONE + COLOR + """{
        return vec4(kg_srgb_to_linear(vec3(kg_time() / 10.0, args.value, 0.0)), 1.0);
    }"""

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
    shaders = {"bad": broken,
               "big": "struct Args { many: array<f32> }" + COLOR + "{ return vec4(1.0); }",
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
        + swap("s.entity(EntityId(3)).image()", "other",
               f'masked({use("mask", "bad")}, {SECOND})') \
        + paint(4, (600, 0), use("paint", "bad", "()", "BOX")) \
        + paint(5, (800, 0), use("paint", "big", "Big { many: [0.0; 4097] }", "BOX")) \
        + paint(6, (1000, 0), use("paint", "spin", "One { value: 0.0 }", "BOX")) \
        + paint(7, (1000, 200), use("paint", "spin", "One { value: 0.5 }", "BOX"))
    roles = "color", "mix", "mask", "texture", "transitional motion"
    warnings = [f"`bad.wgsl` ({role}) is skipped: line 2" for role in roles] \
        + ["over 16384 bytes", "loops run too long"]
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
