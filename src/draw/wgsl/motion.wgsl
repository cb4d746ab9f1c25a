// What motions are given. Each draws one pixel, which holds the bits of the resulting state. The
// colours are the states, and the first two numbers the progress and `t`.

struct KgState {
    position: vec2f,
    scale: f32,
    rotation: f32,
}

fn kg_state(packed: vec4f) -> KgState {
    return KgState(packed.xy, packed.z, packed.w);
}

@fragment
fn kg_main(pixel: KgPixel) -> @location(0) vec4u {
    kg_pixel = pixel;
    let state = kg_move(pixel);
    let bits = bitcast<vec4u>(vec4f(state.position, state.scale, state.rotation));
    return select(bits, vec4u(u32(kg_verdict())), kg_is_trial());
}
