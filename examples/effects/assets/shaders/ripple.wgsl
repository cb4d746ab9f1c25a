// A filter: the picture wavers, as when a memory begins.

struct Args {
    height: f32,
    wavelength: f32,
}

fn effect(uv: vec2f) -> vec4f {
    let y = uv.y * kg_target_size().y;
    let shift = args.height * sin(2.0 * KG_PI * y / args.wavelength + 3.0 * kg_time());
    return kg_source(uv + vec2f(shift, 0.0) * kg_texel());
}
