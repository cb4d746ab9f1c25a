// A mask: dots that grow until they meet, sooner on the left.

alias Args = KgNoArgs;

fn effect(uv: vec2f) -> f32 {
    let within = fract(uv * kg_size() / 80.0) - 0.5;
    return 0.7 * length(within) + 0.5 * uv.x;
}
