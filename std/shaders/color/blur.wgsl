// Uses shared/blur.wgsl.

struct Args {
    radius: f32,
}

fn effect(uv: vec2f) -> vec4f {
    return blurred(uv, args.radius);
}
