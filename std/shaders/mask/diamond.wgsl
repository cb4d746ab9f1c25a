// Uses shared/ramps.wgsl.

struct Args {
    center: vec2f,
}

fn effect(uv: vec2f) -> f32 {
    return dot(abs(uv - args.center), kg_size()) / dot(farthest_corner(args.center), vec2f(1.0));
}
