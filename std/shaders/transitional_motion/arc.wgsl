// Uses shared/motion.wgsl.

struct Args {
    height: f32,
}

fn effect(start: KgState, end: KgState, progress: f32, t: f32) -> KgState {
    let lift = 4.0 * args.height * progress * (1.0 - progress);
    return moved(between(start, end, progress), vec2f(0.0, -lift));
}
