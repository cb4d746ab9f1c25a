alias Args = KgNoArgs;

fn effect(uv: vec2f) -> vec4f {
    let source = kg_source(uv);
    let backdrop = kg_backdrop(uv);
    let alpha = over(source, backdrop).a;
    return vec4f(min(source.rgb + backdrop.rgb, vec3f(alpha)), alpha);
}
