// Uses shared/blur.wgsl.

struct Args {
    radius: f32,
    tint: vec4f,
}

// Content this opaque, or more, is wholly glass. Anything fainter is taken for a soft edge.
const GLASS_ALPHA = 0.06;

fn effect(uv: vec2f) -> vec4f {
    let frosted = blurred(uv, args.radius);
    if is_first_pass() {
        return frosted;
    }
    let source = kg_source(uv);
    let glass = min(source.a / GLASS_ALPHA, kg_opacity());
    return over(source, mix(kg_backdrop(uv), over(args.tint, frosted), glass));
}
