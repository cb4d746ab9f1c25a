// Uses shared/ramps.wgsl.

struct Args {
    angle: f32,
    start: vec4f,
    end: vec4f,
}

fn effect(uv: vec2f) -> vec4f {
    return mix(args.start, args.end, linear_ramp(uv, args.angle));
}
