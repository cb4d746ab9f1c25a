// The filter functions of the W3C's Filter Effects, on straight sRGB. Each is clamped, as there.
// A shader that uses this defines `recolor`, and the engine spares it the trip to linear light.

fn effect(uv: vec2f) -> vec4f {
    let source = kg_source(uv);
    return vec4f(recolor(kg_straight(source)) * source.a, source.a);
}

fn css_grayscale(color: vec3f, amount: f32) -> vec3f {
    return mix(color, vec3f(dot(color, vec3f(0.2126, 0.7152, 0.0722))), saturate(amount));
}

fn css_sepia(color: vec3f, amount: f32) -> vec3f {
    let toned = color * mat3x3f(0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131);
    return saturate(mix(color, toned, saturate(amount)));
}

fn gray(color: vec3f) -> vec3f {
    return vec3f(dot(color, vec3f(0.213, 0.715, 0.072)));
}

fn css_saturate(color: vec3f, amount: f32) -> vec3f {
    return saturate(mix(gray(color), color, max(amount, 0.0)));
}

fn css_hue_rotate(color: vec3f, angle: f32) -> vec3f {
    let across = color * mat3x3f(-0.213, -0.715, 0.928, 0.143, 0.140, -0.283, -0.787, 0.715, 0.072);
    return saturate(mix(gray(color), color, cos(angle)) + across * sin(angle));
}

fn css_invert(color: vec3f, amount: f32) -> vec3f {
    return mix(color, 1.0 - color, saturate(amount));
}

fn css_brightness(color: vec3f, amount: f32) -> vec3f {
    return saturate(color * amount);
}

fn css_contrast(color: vec3f, amount: f32) -> vec3f {
    return saturate((color - 0.5) * max(amount, 0.0) + 0.5);
}
