// Uses shared/motion.wgsl.

struct Args {
    turns: f32,
}

fn effect(start: KgState, end: KgState, progress: f32, t: f32) -> KgState {
    let angle = TURN * args.turns * progress;
    let turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    var state = between(start, end, progress);
    state.position = end.position + turn * (state.position - end.position);
    return state;
}
