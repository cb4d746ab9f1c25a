// Uses shared/ramps.wgsl.

struct Args {
    center: vec2f,
    sigma: f32,
}

fn effect(uv: vec2f) -> f32 {
    return bell((uv - args.center) * kg_size(), args.sigma);
}
