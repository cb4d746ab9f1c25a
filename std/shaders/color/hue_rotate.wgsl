// Uses shared/recolor.wgsl.

struct Args {
    angle: f32,
}

fn recolor(color: vec3f) -> vec3f {
    return css_hue_rotate(color, args.angle);
}
