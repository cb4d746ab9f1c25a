struct Args {
    color: vec4f,
}

fn effect(uv: vec2f) -> vec4f {
    return args.color;
}
