struct Args {
    columns: u32,
    rows: u32,
}

fn effect(uv: vec2f) -> f32 {
    let at = uv * vec2f(max(vec2u(args.columns, args.rows), vec2u(1u)));
    return fract((floor(at.x) + floor(at.y)) / 2.0) + fract(at.x) / 2.0;
}
