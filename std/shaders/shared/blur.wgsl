// A shader that uses this is run twice, so that 13 + 13 taps do the work of 13 by 13. Texture c is
// what is to be blurred and then, the second time, the first result. The first argument must be the
// radius, from which the engine knows how far the shader reaches.

fn is_first_pass() -> bool {
    return kg_pixel.numbers.y > 0.0;
}

fn tap(uv: vec2f) -> vec4f {
    return kg_decode(textureSampleLevel(kg_texture_c, kg_sampler_c, kg_in_target(uv), 0.0));
}

fn taps(uv: vec2f, apart: vec2f) -> vec4f {
    return tap(uv - apart) + tap(uv + apart);
}

// Tap n weighs exp(-n * n / 8), and the weights add up to 1.
fn blurred(uv: vec2f, radius: f32) -> vec4f {
    let axis = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), is_first_pass());
    let apart = axis * kg_texel() * clamp(radius / 2.0, 0.0, 1e6);
    return 0.199676 * tap(uv) + 0.176213 * taps(uv, apart) + 0.121109 * taps(uv, 2.0 * apart) +
        0.064825 * taps(uv, 3.0 * apart) + 0.027023 * taps(uv, 4.0 * apart) +
        0.008773 * taps(uv, 5.0 * apart) + 0.002218 * taps(uv, 6.0 * apart);
}
