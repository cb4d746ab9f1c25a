// What mixes are given besides. The blend functions are those of the W3C's Compositing and Blending,
// on straight colours; `b` is the backdrop's and `s` the source's.

fn kg_backdrop(uv: vec2f) -> vec4f {
    return kg_decode(textureSampleLevel(kg_texture_b, kg_sampler_b, kg_in_target(uv), 0.0));
}

fn kg_opacity() -> f32 {
    return kg_pixel.numbers.x;
}

// The source over the backdrop, with the straight colour `mixed` where they overlap.
fn kg_composite(source: vec4f, backdrop: vec4f, mixed: vec3f) -> vec4f {
    let overlap = vec4f(clamp(mixed, vec3f(0.0), vec3f(1.0)), 1.0) * (source.a * backdrop.a);
    return source * (1.0 - backdrop.a) + backdrop * (1.0 - source.a) + overlap;
}

fn kg_hard_light(b: vec3f, s: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - b) * (1.0 - s), 2.0 * b * s, s <= vec3f(0.5));
}

fn kg_soft_light(b: vec3f, s: vec3f) -> vec3f {
    let lifted = select(sqrt(b), ((16.0 * b - 12.0) * b + 4.0) * b, b <= vec3f(0.25));
    return b + (2.0 * s - 1.0) * select(lifted - b, b * (1.0 - b), s <= vec3f(0.5));
}

fn kg_dodge(b: vec3f, s: vec3f) -> vec3f {
    return min(b / max(1.0 - s, vec3f(1e-6)), vec3f(1.0));
}

// White that has been through the sRGB curve may be a rounding error short of 1.
fn kg_burn(b: vec3f, s: vec3f) -> vec3f {
    let burnt = 1.0 - min((1.0 - b) / max(s, vec3f(1e-6)), vec3f(1.0));
    return select(burnt, vec3f(1.0), b > vec3f(0.9999));
}

fn kg_lum(c: vec3f) -> f32 {
    return dot(c, vec3f(0.3, 0.59, 0.11));
}

fn kg_least(c: vec3f) -> f32 {
    return min(min(c.r, c.g), c.b);
}

fn kg_most(c: vec3f) -> f32 {
    return max(max(c.r, c.g), c.b);
}

fn kg_clip_color(c: vec3f) -> vec3f {
    let lum = kg_lum(c);
    let below = select(1.0, lum / max(lum - kg_least(c), 1e-6), kg_least(c) < 0.0);
    let above = select(1.0, (1.0 - lum) / max(kg_most(c) - lum, 1e-6), kg_most(c) > 1.0);
    return lum + (c - lum) * (below * above);
}

fn kg_set_lum(c: vec3f, lum: f32) -> vec3f {
    return kg_clip_color(c + (lum - kg_lum(c)));
}

fn kg_sat(c: vec3f) -> f32 {
    return kg_most(c) - kg_least(c);
}

fn kg_set_sat(c: vec3f, sat: f32) -> vec3f {
    return (c - kg_least(c)) * (sat / max(kg_sat(c), 1e-6));
}
