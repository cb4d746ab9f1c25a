// Four numbers from 0 to 1 for each whole point and seed: Jarzynski and Olano's hash, pcg4d.
fn random(point: vec2f, seed: u32) -> vec4f {
    var v = vec4u(bitcast<vec2u>(vec2i(point)), seed, 0u) * 1664525u + 1013904223u;
    v = stir(v);
    v = stir(v ^ (v >> vec4u(16u)));
    return vec4f(v >> vec4u(8u)) / 16777216.0;
}

fn stir(start: vec4u) -> vec4u {
    var v = start;
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    return v;
}
