// Uses shared/ramps.wgsl.

struct Args {
    center: vec2f,
    inner: vec4f,
    outer: vec4f,
}

fn effect(uv: vec2f) -> vec4f {
    return mix(args.inner, args.outer, radial_ramp(uv, args.center));
}
