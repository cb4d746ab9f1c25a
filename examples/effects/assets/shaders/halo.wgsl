// A filter: a band of light around the entity.

struct Args {
    color: vec4f,
    width: f32,
}

const TAPS = 24;

fn effect(uv: vec2f) -> vec4f {
    var nearby = 0.0;
    for (var i = 0; i < TAPS; i++) {
        // Turning by the golden angle spreads the taps evenly over a disc.
        let angle = 2.39996 * f32(i);
        let distance = args.width * sqrt((f32(i) + 0.5) / TAPS);
        nearby += kg_source(uv + distance * vec2f(cos(angle), sin(angle)) * kg_texel()).a;
    }
    let source = kg_source(uv);
    return source + args.color * min(2.0 * nearby / TAPS, 1.0) * (1.0 - source.a);
}
