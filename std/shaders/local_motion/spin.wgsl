// Uses shared/motion.wgsl.

struct Args {
    period: f32,
}

fn effect(state: KgState, t: f32) -> KgState {
    return KgState(state.position, state.scale, state.rotation + phase(t, args.period));
}
