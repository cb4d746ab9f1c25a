// Uses shared/motion.wgsl.

struct Args {
    overshoot: f32,
}

// Four swings, each from rest to rest: past the target, back short of it, past it again, and home.
fn effect(start: KgState, end: KgState, progress: f32, t: f32) -> KgState {
    let way = end.position - start.position;
    let distance = length(way);
    var times = array(0.0, 0.45, 0.68, 0.86, 1.0);
    var leads = array(-distance, args.overshoot, -0.4 * args.overshoot, 0.15 * args.overshoot, 0.0);
    let swing = u32(progress > times[1]) + u32(progress > times[2]) + u32(progress > times[3]);
    let part = smoothstep(times[swing], times[swing + 1u], progress);
    let lead = mix(leads[swing], leads[swing + 1u], part);
    var state = between(start, end, progress);
    state.position = end.position + way * (lead / max(distance, 1e-6));
    return state;
}
