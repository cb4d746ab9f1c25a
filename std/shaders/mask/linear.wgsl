// Uses shared/ramps.wgsl.

struct Args {
    angle: f32,
}

fn effect(uv: vec2f) -> f32 {
    return linear_ramp(uv, args.angle);
}
