struct Args { amount: f32 }

fn effect(uv: vec2f) -> vec4f {
    return kg_source(uv) * args.amount;
}
