// See motion.wgsl.

fn kg_move(pixel: KgPixel) -> KgState {
    return effect(kg_state(pixel.color), kg_state(pixel.end_color), pixel.numbers.x, pixel.numbers.y);
}
