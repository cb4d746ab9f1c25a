// Uses shared/motion.wgsl.

struct Args {
    angle: f32,
    period: f32,
}

fn effect(state: KgState, t: f32) -> KgState {
    let lean = args.angle * sin(phase(t, args.period));
    return KgState(state.position, state.scale, state.rotation + lean);
}
