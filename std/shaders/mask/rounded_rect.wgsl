struct Args {
    radius: f32,
    feather: f32,
}

fn effect(uv: vec2f) -> f32 {
    let half = kg_size() / 2.0;
    let radius = clamp(args.radius, 0.0, min(half.x, half.y));
    let past = abs(uv * kg_size() - half) - half + radius;
    let depth = radius - length(max(past, vec2f(0.0))) - min(max(past.x, past.y), 0.0);
    // Without a feather, the edge is still smoothed over one pixel.
    return select(depth + 0.5, smoothstep(0.0, max(args.feather, 1.0), depth), args.feather > 1.0);
}
