// Uses shared/recolor.wgsl.

struct Args {
    amount: f32,
}

fn recolor(color: vec3f) -> vec3f {
    return css_grayscale(color, args.amount);
}
