// The shapes that masks and paints have in common. Distances are in the box's pixels.

fn linear_ramp(uv: vec2f, angle: f32) -> f32 {
    let way = vec2f(cos(angle), sin(angle)) * kg_size();
    return saturate(0.5 + dot(uv - 0.5, way) / (abs(way.x) + abs(way.y)));
}

fn farthest_corner(center: vec2f) -> vec2f {
    return max(abs(center), abs(1.0 - center)) * kg_size();
}

fn radial_ramp(uv: vec2f, center: vec2f) -> f32 {
    return saturate(length((uv - center) * kg_size()) / length(farthest_corner(center)));
}

fn bell(way: vec2f, sigma: f32) -> f32 {
    return select(0.0, exp(-dot(way, way) / (2.0 * sigma * sigma)), sigma > 0.0);
}
