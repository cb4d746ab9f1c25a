// Uses shared/motion.wgsl.

struct Args {
    height: f32,
    period: f32,
}

fn effect(state: KgState, t: f32) -> KgState {
    return moved(state, vec2f(0.0, -args.height * swell(t, args.period)));
}
