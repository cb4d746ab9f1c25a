struct Args {
    center: vec2f,
    start: f32,
}

fn effect(uv: vec2f) -> f32 {
    let way = (uv - args.center) * kg_size();
    return fract((atan2(way.y, way.x) - args.start) / TURN);
}
