// Uses shared/random.wgsl.

struct Args {
    color: vec4f,
    density: u32,
    speed: f32,
    angle: f32,
    length: f32,
}

const COLUMN = 8.0;

// A column holds one streak in each stretch of its length. The columns differ in speed and
// brightness, which reads as depth, and each streak has its own place in its stretch.
fn effect(uv: vec2f) -> vec4f {
    let down = vec2f(-sin(args.angle), cos(args.angle));
    let pixel = uv * kg_size();
    let across = dot(pixel, vec2f(down.y, -down.x)) / COLUMN;
    let column = random(vec2f(floor(across), 0.0), 1u);
    let streak = max(args.length, 1.0) * (0.75 + 0.5 * column.y);
    let stretch = 4.0 * streak + 40.0;
    let fallen = kg_time() * args.speed * (0.85 + 0.3 * column.y);
    let along = (dot(pixel, down) - fallen) / stretch + 7.0 * column.z;
    let drop = random(floor(vec2f(across, along)), 2u);

    let aside = abs(fract(across) - 0.2 - 0.6 * drop.x) * COLUMN;
    let from_tail = fract(along) * stretch - drop.y * (stretch - streak);
    let body = saturate(from_tail / streak) * saturate(streak - from_tail);
    let brightness = (0.5 + 0.5 * column.y) * f32(100.0 * column.x < f32(args.density));
    return args.color * (saturate(1.2 - aside) * sqrt(body) * brightness);
}
