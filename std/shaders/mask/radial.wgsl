// Uses shared/ramps.wgsl.

struct Args {
    center: vec2f,
}

fn effect(uv: vec2f) -> f32 {
    return radial_ramp(uv, args.center);
}
