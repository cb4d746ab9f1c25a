// Uses shared/motion.wgsl.

struct Args {
    scale: f32,
    period: f32,
}

fn effect(state: KgState, t: f32) -> KgState {
    let factor = mix(1.0, args.scale, swell(t, args.period));
    return KgState(state.position, state.scale * factor, state.rotation);
}
