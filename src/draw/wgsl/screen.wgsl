// What filters and mixes are given. The colour holds where the screen lies in the textures, as a
// corner and a size, and the end colour the first and last texel centres that may be read.

fn kg_in_target(uv: vec2f) -> vec2f {
    let at = kg_pixel.color.xy + uv * kg_pixel.color.zw;
    return clamp(at, kg_pixel.end_color.xy, kg_pixel.end_color.zw);
}

// The first number is the source's opacity.
fn kg_source(uv: vec2f) -> vec4f {
    let texel = textureSampleLevel(kg_texture_a, kg_sampler_a, kg_in_target(uv), 0.0);
    return kg_decode(texel) * kg_pixel.numbers.x;
}

fn kg_straight(c: vec4f) -> vec3f {
    return clamp(kg_unpremultiply(c).rgb, vec3f(0.0), vec3f(1.0));
}

@fragment
fn kg_main(pixel: KgPixel) -> @location(0) vec4f {
    kg_pixel = pixel;
    return kg_finish(effect(pixel.c));
}
