// Uses shared/blend.wgsl.

alias Args = KgNoArgs;

fn blend(b: vec3f, s: vec3f) -> vec3f {
    return kg_soft_light(b, s);
}
