// What the four roles that colour pixels are given. Map c is `uv`. The border colour holds the size
// of the box, then that of the screen.

fn kg_target_size() -> vec2f {
    return kg_pixel.border_color.zw;
}

fn kg_texel() -> vec2f {
    return 1.0 / kg_pixel.border_color.xy;
}

// What a colour is divided by to make it straight. Light beyond its alpha, as in a glow, is kept.
fn kg_weight(c: vec4f) -> f32 {
    return max(max(max(c.r, c.g), max(c.b, c.a)), 1e-6);
}

// From a texture's colour to an effect's.
fn kg_decode(c: vec4f) -> vec4f {
    if !kg_private_is_linear {
        return c;
    }
    let weight = kg_weight(c);
    return vec4f(kg_srgb_to_linear(c.rgb * (1.0 / weight)) * weight, c.a);
}

// From an effect's colour to what is drawn.
fn kg_finish(color: vec4f) -> vec4f {
    var c = clamp(color, vec4f(0.0), vec4f(1.0));
    if kg_private_is_linear {
        let weight = kg_weight(c);
        c = vec4f(kg_linear_to_srgb(c.rgb * (1.0 / weight)) * weight, c.a);
    }
    return kg_unless_trial(c * kg_pixel.opacity);
}

fn kg_unless_trial(color: vec4f) -> vec4f {
    return select(color, vec4f(kg_verdict()), kg_is_trial());
}
