// Uses shared/recolor.wgsl.

struct Args {
    grayscale: f32,
    sepia: f32,
    saturate: f32,
    hue: f32,
    invert: f32,
    brightness: f32,
    contrast: f32,
}

fn recolor(color: vec3f) -> vec3f {
    let toned = css_sepia(css_grayscale(color, args.grayscale), args.sepia);
    let turned = css_hue_rotate(css_saturate(toned, args.saturate), args.hue);
    let lit = css_brightness(css_invert(turned, args.invert), args.brightness);
    return css_contrast(lit, args.contrast);
}
