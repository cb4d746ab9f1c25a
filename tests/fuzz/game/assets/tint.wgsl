// Smears the picture a little, and tints it.
struct Args {
    color: vec4f,
    amount: f32,
}

const TAPS = 2 * 2;

fn effect(uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = 0; i < TAPS; i++) {
        sum += kg_source(uv + f32(i) * kg_texel()); /* Down and to the right. */
    }
    return mix(sum / TAPS, args.color, args.amount);
}
