// Uses shared/motion.wgsl.

struct Args {
    horizontal: i32,
    vertical: i32,
    duration: f32,
}

fn effect(state: KgState, t: f32) -> KgState {
    let left = select(0.0, 1.0 - t / args.duration, t < args.duration);
    let side = 1.0 - 2.0 * (floor(t * 60.0) % 2.0);
    return moved(state, vec2f(vec2i(args.horizontal, args.vertical)) * (side * left * left));
}
