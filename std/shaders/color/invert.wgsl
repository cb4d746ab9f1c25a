// Uses shared/recolor.wgsl.

struct Args {
    amount: f32,
}

fn recolor(color: vec3f) -> vec3f {
    return css_invert(color, args.amount);
}
