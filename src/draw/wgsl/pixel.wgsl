// How a quad reaches a fragment shader, for the painter's own shaders and for effects alike. It
// shares a module with a game's WGSL, so every name has a prefix that games may not declare.
// Textures and targets hold premultiplied sRGB.

// Matches `Instance` in painter.c.
struct KgQuad {
    @location(0) rect: vec4f,    // Two opposite corners, in clip space.
    @location(1) steps_a: vec4f, // How each map changes across the quad, then down it,
    @location(2) steps_b: vec4f,
    @location(3) steps_c: vec4f,
    @location(4) start_a: vec2f, // and its value at the first corner.
    @location(5) start_b: vec2f,
    @location(6) start_c: vec2f,
    @location(7) color: vec4f,
    @location(8) end_color: vec4f, // The gradient runs to this along the x of map b.
    @location(9) border_color: vec4f,
    @location(10) numbers: vec4f,
    @location(11) sharpness: vec4f, // Pixels across and down texture a, then texture b.
    @location(12) opacity: f32,
}

struct KgPixel {
    @builtin(position) position: vec4f,
    @location(0) a: vec2f,
    @location(1) b: vec2f,
    @location(2) c: vec2f,
    @location(3) gradient: vec4f,
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) end_color: vec4f,
    @location(6) @interpolate(flat) border_color: vec4f,
    @location(7) @interpolate(flat) numbers: vec4f,
    @location(8) @interpolate(flat) sharpness: vec4f,
    @location(9) @interpolate(flat) opacity: f32,
}

@group(0) @binding(0) var kg_texture_a: texture_2d<f32>;
@group(0) @binding(1) var kg_sampler_a: sampler;
@group(1) @binding(0) var kg_texture_b: texture_2d<f32>;
@group(1) @binding(1) var kg_sampler_b: sampler;
@group(2) @binding(0) var kg_texture_c: texture_2d<f32>;
@group(2) @binding(1) var kg_sampler_c: sampler;

fn kg_follow(start: vec2f, steps: vec4f, at: vec2f) -> vec2f {
    return start + steps.xy * at.x + steps.zw * at.y;
}

@vertex
fn kg_corner(@builtin(vertex_index) index: u32, quad: KgQuad) -> KgPixel {
    let at = vec2f(f32(index & 1u), f32(index >> 1u));
    let b = kg_follow(quad.start_b, quad.steps_b, at);
    return KgPixel(
        vec4f(kg_lerp(quad.rect.xyxy, quad.rect.zwzw, at.xyxy).xy, 0.0, 1.0),
        kg_follow(quad.start_a, quad.steps_a, at),
        b,
        kg_follow(quad.start_c, quad.steps_c, at),
        kg_lerp(quad.color, quad.end_color, b.xxxx) * quad.opacity,
        quad.color,
        quad.end_color,
        quad.border_color,
        quad.numbers,
        quad.sharpness,
        quad.opacity,
    );
}

// A game's file may give `mix` or `saturate` a meaning of its own, so neither is used here.
fn kg_lerp(a: vec4f, b: vec4f, amount: vec4f) -> vec4f {
    return a * (1.0 - amount) + b * amount;
}

// How much of the pixel lies on the texture.
fn kg_coverage(at: vec2f, sharpness: vec2f) -> f32 {
    let inside = clamp(min(at, 1.0 - at) * sharpness + 0.5, vec2f(0.0), vec2f(1.0));
    return inside.x * inside.y;
}

fn kg_edged_a(pixel: KgPixel) -> vec4f {
    let texel = textureSample(kg_texture_a, kg_sampler_a, pixel.a);
    return texel * kg_coverage(pixel.a, pixel.sharpness.xy);
}

fn kg_edged_b(pixel: KgPixel) -> vec4f {
    let texel = textureSample(kg_texture_b, kg_sampler_b, pixel.b);
    return texel * kg_coverage(pixel.b, pixel.sharpness.zw);
}

// In a transition from texture a to texture b. The two are mixed before they meet the target, so
// where both are opaque the result is too.
fn kg_turn(pixel: KgPixel, amount: f32) -> vec4f {
    return kg_lerp(kg_edged_a(pixel), kg_edged_b(pixel), vec4f(amount)) * pixel.opacity;
}

// Numbers: the progress, the width of the soft band, and 1 if high levels turn first.
fn kg_turn_by_level(pixel: KgPixel, level: f32) -> vec4f {
    let band = pixel.numbers.y;
    // The slack turns a pixel that equals the threshold, whichever way the sums were rounded.
    let lead = pixel.numbers.x * (1.0 + band) - abs(pixel.numbers.z - level) + 1e-5;
    return kg_turn(pixel, clamp(lead / max(band, 1e-6), 0.0, 1.0));
}
