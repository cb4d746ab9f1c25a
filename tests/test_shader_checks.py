"""What `butai check` says of shaders, and of screens whose effects differ."""

import random
import re

import pytest

from harness import ROOT, butai, diagnostics
from pictures import change
from playing import render, write_game
from shading import COLOR, ITEMS, LEVEL, NO_ARGS, ONE, use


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
        "private": (body("§kg_private_work = 0u;"), "private"),
        "endless": (body("§loop { }"), "never ends"),
        "always": (body("§while (true) { }"), "never ends"),
        "memory": (body("var a: §array<array<f32, 900>, 9000>;"), "65536"),
        "length": (body("var a: array<f32, §max(1, 2)>;"), "whole numbers"),
    }
    found = check(tmp_path, {name: text.replace("§", "") for name, (text, _) in cases.items()})
    expect_marks(found, cases, "E8601")
    assert found["syntax"][0]["message"].startswith("shader `syntax.wgsl` (color): line 4: ")


def test_shaders_that_would_exhaust_a_compiler_are_refused_and_large_ones_are_not(tmp_path):
    def shapes(scale):
        n = int(20 * scale)
        return {
            "sum": body("let a = uv.x" + " + uv.y" * int(200 * scale) + ";"),
            "tests": body("let a = true" + " == true" * int(200 * scale) + ";"),
            "shifts": body("let a = 1u" + " >> 1" * int(200 * scale) + ";"),
            "table": body(f"var a: array<f32, {int(512 * scale)}>;"),
            "curves": body("var c = uv;" + "c = sin(c);" * 20 * n),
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
    tokens = re.findall(r"\w+|\s+|.",
                        (ROOT / "examples/effects/assets/shaders/halo.wgsl").read_text())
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
                      {"s.wgsl": f"struct Args {{ many: array<f32, {count}> }} {COLOR}"
                       + "{ return vec4(args.many[9]); }"})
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
        ("set_window_style", "Some(window_style().radius(3))", "None",
         ["window_style().radius(3)"]),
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
        steps += f's!(render = clear); match choice!{{ id = "c{i}", ' \
            't!["a"] => Way::A, t!["b"] => Way::B } ' \
            f"{{ Way::A => s!(render = a{i}), Way::B => s!(render = b{i}) }} s!();\n"
    game = write_game(tmp_path, steps, items, {"k.wgsl": ONE + LEVEL + "{ return args.value; }"})
    found = diagnostics(game, "--checker", checker)
    assert [(d["code"], d["line"]) for d in found] \
        == [("W5004", 2 + i) for i in range(len(pairs) - 1)]
    for diagnostic, (*_, words) in zip(found, pairs):
        assert all(each in str(diagnostic) for each in words), diagnostic


def test_the_gallery_checks_and_shows_every_ready_made_shader():
    gallery = ROOT / "examples/effects"
    assert butai("check", gallery, "--deny-warnings").returncode == 0
    code = "".join(path.read_text() for path in gallery.glob("src/*"))
    for path in ROOT.glob("std/shaders/*/*.wgsl"):
        assert path.parent.name == "shared" or f"::{path.stem}(" in code, path


def test_a_field_of_an_unknown_type_gets_one_report(tmp_path):
    game = write_game(tmp_path, "s!();", ITEMS + """
        #[shader_arg] struct Lost { a: Nope }
        const S: ColorShader<Lost> = asset("s.wgsl");""",
                      {"s.wgsl": f"struct Args {{ a: f32 }} {COLOR} {{ return vec4(args.a); }}"})
    assert [d["code"] for d in diagnostics(game)] == ["E1016"]
