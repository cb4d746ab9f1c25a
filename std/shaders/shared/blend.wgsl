// A shader that uses this defines `blend`, from the straight colours of the backdrop and the source.

fn effect(uv: vec2f) -> vec4f {
    let source = kg_source(uv);
    let backdrop = kg_backdrop(uv);
    return kg_composite(source, backdrop, blend(kg_straight(backdrop), kg_straight(source)));
}
