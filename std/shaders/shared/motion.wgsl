// What motions have in common.

fn moved(state: KgState, by: vec2f) -> KgState {
    return KgState(state.position + by, state.scale, state.rotation);
}

fn between(start: KgState, end: KgState, progress: f32) -> KgState {
    return KgState(
        mix(start.position, end.position, progress),
        mix(start.scale, end.scale, progress),
        mix(start.rotation, end.rotation, progress),
    );
}

fn phase(t: f32, period: f32) -> f32 {
    return select(0.0, TURN * t / period, period > 0.0);
}

// From 0 up to 1 and back, once in each period.
fn swell(t: f32, period: f32) -> f32 {
    return (1.0 - cos(phase(t, period))) / 2.0;
}
