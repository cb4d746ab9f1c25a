// Uses shared/random.wgsl.

struct Args {
    scale: f32,
    seed: u32,
}

fn slope(cell: vec2f, at: vec2f) -> f32 {
    let steepness = random(cell, args.seed).xy - 0.5;
    return dot(steepness, at - cell);
}

// Ken Perlin's gradient noise. Its values bunch about the middle, so they are spread out again, and
// a dissolve keeps an even pace.
fn effect(uv: vec2f) -> f32 {
    let at = uv * kg_size() / max(args.scale, 1.0) + 0.25;
    let cell = floor(at);
    let f = at - cell;
    let weight = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    let top = mix(slope(cell, at), slope(cell + vec2f(1.0, 0.0), at), weight.x);
    let bottom = mix(slope(cell + vec2f(0.0, 1.0), at), slope(cell + 1.0, at), weight.x);
    return 1.0 / (1.0 + exp(-13.0 * mix(top, bottom, weight.y)));
}
