// Uses shared/motion.wgsl.

struct Args {
    amplitude: vec2f,
    rate: f32,
}

// Si(x), for x from 0: its power series near zero, and its asymptotic series beyond.
fn sine_integral(x: f32) -> f32 {
    let square = x * x;
    if x > 10.0 {
        let f = (1.0 - (2.0 - (24.0 - 720.0 / square) / square) / square) / x;
        let g = (1.0 - (6.0 - (120.0 - 5040.0 / square) / square) / square) / square;
        return KG_PI / 2.0 - f * cos(x) - g * sin(x);
    }
    var term = x;
    var sum = 0.0;
    for (var n = 1.0; n < 40.0; n += 2.0) {
        sum += term / n;
        term *= -square / ((n + 1.0) * (n + 2.0));
    }
    return sum;
}

fn effect(state: KgState, t: f32) -> KgState {
    let x = args.rate * t;
    return moved(state, args.amplitude * (2.0 / KG_PI * sign(x) * sine_integral(abs(x))));
}
