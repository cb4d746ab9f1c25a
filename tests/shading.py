"""Pieces of shaders, and of the games that use them."""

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


def use(role, name, args="()", *more):
    return f'shader::{role}(asset("{name}.wgsl"), {", ".join([args, *more])})'
