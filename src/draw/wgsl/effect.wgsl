// What effects of every role are given. The fourth number is the effect's clock. The engine adds
// kg_private_work_limit, and kg_private_is_linear, without which colours stay as they are stored.

struct KgNoArgs {
    kg_unused: u32,
}

@group(3) @binding(0) var<storage, read> args: Args;

const KG_PI: f32 = 3.14159265358979;

var<private> kg_pixel: KgPixel;
var<private> kg_private_work: u32;

// Every loop of a game's file asks this before each lap.
fn kg_private_is_spent(weight: u32) -> bool {
    kg_private_work = min(kg_private_work + weight, 2u * kg_private_work_limit);
    return kg_private_work > kg_private_work_limit;
}

// A negative opacity asks only whether the loops came to their ends.
fn kg_is_trial() -> bool {
    return kg_pixel.opacity < 0.0;
}

fn kg_verdict() -> f32 {
    return f32(kg_private_work > kg_private_work_limit);
}

fn kg_time() -> f32 {
    return kg_pixel.numbers.w;
}

fn kg_srgb_to_linear(c: vec3f) -> vec3f {
    let curved = pow((max(c, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curved, c / 12.92, c <= vec3f(0.04045));
}

fn kg_linear_to_srgb(c: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(c, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, c * 12.92, c <= vec3f(0.0031308));
}

fn kg_premultiply(c: vec4f) -> vec4f {
    return vec4f(c.rgb * c.a, c.a);
}

fn kg_unpremultiply(c: vec4f) -> vec4f {
    return select(vec4f(0.0), vec4f(c.rgb / c.a, c.a), c.a > 0.0);
}
