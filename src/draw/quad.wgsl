// Every shader of the painter. Colours are premultiplied sRGB, in textures and targets alike.

// Matches `Instance` in painter.c.
struct Quad {
    @location(0) rect: vec4f,    // Two opposite corners, in clip space.
    @location(1) steps_a: vec4f, // How each map changes across the quad, then down it,
    @location(2) steps_b: vec4f,
    @location(3) steps_c: vec4f,
    @location(4) start_a: vec2f, // and its value at the first corner.
    @location(5) start_b: vec2f,
    @location(6) start_c: vec2f,
    @location(7) color: vec4f,
    @location(8) end_color: vec4f, // The colour runs to this along the x of map b.
    @location(9) border_color: vec4f,
    @location(10) numbers: vec4f,
    @location(11) sharpness: vec4f, // Pixels across and down texture a, then texture b.
    @location(12) opacity: f32,
}

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) a: vec2f,
    @location(1) b: vec2f,
    @location(2) c: vec2f,
    @location(3) gradient: vec4f,
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) border_color: vec4f,
    @location(6) @interpolate(flat) numbers: vec4f,
    @location(7) @interpolate(flat) sharpness: vec4f,
    @location(8) @interpolate(flat) opacity: f32,
}

@group(0) @binding(0) var texture_a: texture_2d<f32>;
@group(0) @binding(1) var sampler_a: sampler;
@group(1) @binding(0) var texture_b: texture_2d<f32>;
@group(1) @binding(1) var sampler_b: sampler;
@group(2) @binding(0) var texture_c: texture_2d<f32>;
@group(2) @binding(1) var sampler_c: sampler;

fn follow(start: vec2f, steps: vec4f, at: vec2f) -> vec2f {
    return start + steps.xy * at.x + steps.zw * at.y;
}

@vertex
fn corner(@builtin(vertex_index) index: u32, quad: Quad) -> Pixel {
    let at = vec2f(f32(index & 1u), f32(index >> 1u));
    let b = follow(quad.start_b, quad.steps_b, at);
    return Pixel(
        vec4f(mix(quad.rect.xy, quad.rect.zw, at), 0.0, 1.0),
        follow(quad.start_a, quad.steps_a, at),
        b,
        follow(quad.start_c, quad.steps_c, at),
        mix(quad.color, quad.end_color, b.x) * quad.opacity,
        quad.color,
        quad.border_color * quad.opacity,
        quad.numbers,
        quad.sharpness,
        quad.opacity,
    );
}

@fragment
fn solid(pixel: Pixel) -> @location(0) vec4f {
    return pixel.gradient;
}

// Map a gives pixels from the centre. Numbers: half the width and height, radius, border width.
@fragment
fn shape(pixel: Pixel) -> @location(0) vec4f {
    let radius = pixel.numbers.z;
    let past = abs(pixel.a) - pixel.numbers.xy + radius;
    let depth = radius - length(max(past, vec2f(0.0))) - min(max(past.x, past.y), 0.0);
    let covered = saturate(depth + 0.5);
    let border = pixel.border_color * (covered - saturate(depth - pixel.numbers.w + 0.5));
    return border + pixel.gradient * (covered - border.a);
}

// Numbers: the glyph's corners in the atlas, whose outermost pixels are empty.
@fragment
fn glyph(pixel: Pixel) -> @location(0) vec4f {
    let at = clamp(pixel.a, pixel.numbers.xy, pixel.numbers.zw);
    return pixel.color * (textureSample(texture_a, sampler_a, at).r * pixel.opacity);
}

fn sample_a(pixel: Pixel) -> vec4f {
    return textureSample(texture_a, sampler_a, pixel.a);
}

fn sample_b(pixel: Pixel) -> vec4f {
    return textureSample(texture_b, sampler_b, pixel.b);
}

// How much of the pixel lies on the texture.
fn coverage(at: vec2f, sharpness: vec2f) -> f32 {
    let inside = saturate(min(at, 1.0 - at) * sharpness + 0.5);
    return inside.x * inside.y;
}

fn edged_a(pixel: Pixel) -> vec4f {
    return sample_a(pixel) * coverage(pixel.a, pixel.sharpness.xy);
}

fn edged_b(pixel: Pixel) -> vec4f {
    return sample_b(pixel) * coverage(pixel.b, pixel.sharpness.zw);
}

// The plain shaders are for quads that lie wholly on their textures.
@fragment
fn image(pixel: Pixel) -> @location(0) vec4f {
    return sample_a(pixel) * pixel.opacity;
}

@fragment
fn edged_image(pixel: Pixel) -> @location(0) vec4f {
    return edged_a(pixel) * pixel.opacity;
}

// The rest are transitions from texture a to texture b. Their first number is the progress, and
// map c spans the layer's box. The two pictures are mixed before they meet the target, so where
// both are opaque the result is too.
fn turn(pixel: Pixel, amount: f32) -> vec4f {
    return mix(edged_a(pixel), edged_b(pixel), amount) * pixel.opacity;
}

@fragment
fn fade(pixel: Pixel) -> @location(0) vec4f {
    return mix(sample_a(pixel), sample_b(pixel), pixel.numbers.x) * pixel.opacity;
}

@fragment
fn edged_fade(pixel: Pixel) -> @location(0) vec4f {
    return turn(pixel, pixel.numbers.x);
}

// The x of map c counts stripes in the direction of travel.
@fragment
fn wipe(pixel: Pixel) -> @location(0) vec4f {
    return turn(pixel, step(fract(pixel.c.x), pixel.numbers.x));
}

// The colour fills the outline of both pictures, so a sprite does not become a box.
@fragment
fn through(pixel: Pixel) -> @location(0) vec4f {
    let a = edged_a(pixel);
    let b = edged_b(pixel);
    let phase = 2.0 * pixel.numbers.x - 1.0;
    let picture = select(a, b, phase > 0.0);
    return mix(pixel.color * max(a.a, b.a), picture, abs(phase)) * pixel.opacity;
}

// Numbers: the progress, the width of the soft band, and 1 if bright pixels turn first.
@fragment
fn rule(pixel: Pixel) -> @location(0) vec4f {
    let mask = textureSample(texture_c, sampler_c, pixel.c).rgb;
    let level = abs(pixel.numbers.z - dot(mask, vec3f(0.2126, 0.7152, 0.0722)));
    let band = pixel.numbers.y;
    // The slack turns a pixel that equals the threshold, whichever way the sums were rounded.
    let lead = pixel.numbers.x * (1.0 + band) - level + 1e-5;
    return turn(pixel, saturate(lead / max(band, 1e-6)));
}
