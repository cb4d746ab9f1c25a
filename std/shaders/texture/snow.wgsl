// Uses shared/random.wgsl.

struct Args {
    color: vec4f,
    density: u32,
    speed: f32,
    radius: f32,
}

const CELL = 48.0;

// `nearness` is 1 for the front layer. A flake never leaves its cell, but whole rows sway and each
// row starts at its own place, so that no grid shows.
fn flakes(pixel: vec2f, nearness: f32, seed: u32) -> f32 {
    let y = (pixel.y - kg_time() * args.speed * nearness) / CELL + 0.37 * f32(seed);
    let row = random(vec2f(0.0, floor(y)), seed + 8u);
    let drift = 14.0 * nearness * sin(kg_time() * (0.5 + 0.5 * row.y) + TURN * row.z);
    let at = vec2f((pixel.x + drift) / CELL + row.x, y);
    let flake = random(floor(at), seed);

    let radius = clamp(args.radius, 0.0, CELL / 4.0) * nearness * (0.7 + 0.3 * flake.w);
    let sway = 4.0 * sin(kg_time() * (1.0 + flake.w) + 40.0 * flake.z);
    let margin = 1.3 * radius + vec2f(4.5, 0.5);
    let center = mix(margin, CELL - margin, flake.yz) + vec2f(sway, 0.0);
    let distance = length(fract(at) * CELL - center);
    let disc = 1.0 - smoothstep(0.5 * radius, 1.3 * radius + 0.5, distance);
    let is_there = 100.0 * flake.x < f32(args.density);
    return disc * min(radius, 1.0) * (0.4 + 0.6 * nearness) * f32(is_there);
}

fn effect(uv: vec2f) -> vec4f {
    let pixel = uv * kg_size();
    let clear = (1.0 - flakes(pixel, 1.0, 0u)) * (1.0 - flakes(pixel, 0.7, 1u)) *
        (1.0 - flakes(pixel, 0.45, 2u));
    return args.color * (1.0 - clear);
}
