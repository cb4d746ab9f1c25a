// The painter's own shaders, which follow pixel.wgsl.

@fragment
fn solid(pixel: KgPixel) -> @location(0) vec4f {
    return pixel.gradient;
}

// Map a gives pixels from the centre. Numbers: half the width and height, radius, border width.
@fragment
fn shape(pixel: KgPixel) -> @location(0) vec4f {
    let radius = pixel.numbers.z;
    let past = abs(pixel.a) - pixel.numbers.xy + radius;
    let depth = radius - length(max(past, vec2f(0.0))) - min(max(past.x, past.y), 0.0);
    let covered = saturate(depth + 0.5);
    let within = saturate(depth - pixel.numbers.w + 0.5);
    let border = pixel.border_color * (pixel.opacity * (covered - within));
    return border + pixel.gradient * (covered - border.a);
}

// Numbers: the glyph's corners in the atlas, whose outermost pixels are empty.
@fragment
fn glyph(pixel: KgPixel) -> @location(0) vec4f {
    let at = clamp(pixel.a, pixel.numbers.xy, pixel.numbers.zw);
    return pixel.color * (textureSample(kg_texture_a, kg_sampler_a, at).r * pixel.opacity);
}

fn sample_a(pixel: KgPixel) -> vec4f {
    return textureSample(kg_texture_a, kg_sampler_a, pixel.a);
}

fn sample_b(pixel: KgPixel) -> vec4f {
    return textureSample(kg_texture_b, kg_sampler_b, pixel.b);
}

// The plain shaders are for quads that lie wholly on their textures.
@fragment
fn image(pixel: KgPixel) -> @location(0) vec4f {
    return sample_a(pixel) * pixel.opacity;
}

@fragment
fn edged_image(pixel: KgPixel) -> @location(0) vec4f {
    return kg_edged_a(pixel) * pixel.opacity;
}

// The rest are transitions from texture a to texture b. Their first number is the progress, and
// map c spans the layer's box.
@fragment
fn fade(pixel: KgPixel) -> @location(0) vec4f {
    return mix(sample_a(pixel), sample_b(pixel), pixel.numbers.x) * pixel.opacity;
}

@fragment
fn edged_fade(pixel: KgPixel) -> @location(0) vec4f {
    return kg_turn(pixel, pixel.numbers.x);
}

// The x of map c counts stripes in the direction of travel.
@fragment
fn wipe(pixel: KgPixel) -> @location(0) vec4f {
    return kg_turn(pixel, step(fract(pixel.c.x), pixel.numbers.x));
}

// The colour fills the outline of both pictures, so a sprite does not become a box.
@fragment
fn through(pixel: KgPixel) -> @location(0) vec4f {
    let a = kg_edged_a(pixel);
    let b = kg_edged_b(pixel);
    let phase = 2.0 * pixel.numbers.x - 1.0;
    let picture = select(a, b, phase > 0.0);
    return mix(pixel.color * max(a.a, b.a), picture, abs(phase)) * pixel.opacity;
}

// The x of map c runs in the direction of travel. Maps a and b already carry the pictures along.
@fragment
fn slide(pixel: KgPixel) -> @location(0) vec4f {
    let is_inside = all(abs(pixel.c - 0.5) <= vec2f(0.5));
    return kg_turn(pixel, step(pixel.c.x, pixel.numbers.x)) * f32(is_inside);
}

@fragment
fn rule(pixel: KgPixel) -> @location(0) vec4f {
    let mask = textureSample(kg_texture_c, kg_sampler_c, pixel.c).rgb;
    return kg_turn_by_level(pixel, dot(mask, vec3f(0.2126, 0.7152, 0.0722)));
}
