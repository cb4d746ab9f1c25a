// Uses shared/ramps.wgsl.

struct Args {
    count: u32,
    spots: array<Spot>,
}

struct Spot {
    position: vec2f,
    color: vec4f,
    radius: f32,
}

fn effect(uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = 0u; i < min(args.count, 64u); i++) {
        let spot = args.spots[i];
        sum += spot.color * bell(uv * kg_size() - spot.position, spot.radius);
    }
    return sum / max(sum.a, 1.0);
}
