// A mask over texture a, and a transition that follows one.

fn kg_level(pixel: KgPixel) -> f32 {
    kg_pixel = pixel;
    return clamp(effect(pixel.c), 0.0, 1.0);
}

@fragment
fn kg_main(pixel: KgPixel) -> @location(0) vec4f {
    return kg_unless_trial(kg_edged_a(pixel) * (kg_level(pixel) * pixel.opacity));
}

@fragment
fn kg_transition(pixel: KgPixel) -> @location(0) vec4f {
    return kg_unless_trial(kg_turn_by_level(pixel, kg_level(pixel)));
}
