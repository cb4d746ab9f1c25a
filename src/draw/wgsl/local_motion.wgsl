// See motion.wgsl.

fn kg_move(pixel: KgPixel) -> KgState {
    return effect(kg_state(pixel.color), pixel.numbers.y);
}
