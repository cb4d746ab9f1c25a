// Uses shared/ramps.wgsl.

struct Args {
    angle: f32,
    count: u32,
}

fn effect(uv: vec2f) -> f32 {
    return fract(linear_ramp(uv, args.angle) * f32(max(args.count, 1u)));
}
