// Uses shared/motion.wgsl.

struct Args {
    radius: f32,
    period: f32,
}

fn effect(state: KgState, t: f32) -> KgState {
    let angle = phase(t, args.period);
    return moved(state, args.radius * vec2f(sin(angle), 1.0 - cos(angle)));
}
