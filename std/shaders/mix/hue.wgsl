// Uses shared/blend.wgsl.

alias Args = KgNoArgs;

fn blend(b: vec3f, s: vec3f) -> vec3f {
    return kg_set_lum(kg_set_sat(s, kg_sat(b)), kg_lum(b));
}
