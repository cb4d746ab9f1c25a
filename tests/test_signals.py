"""Signal functions, against sequences that Yampa 0.15 gives and against plain Python."""

import math
import random
import re
from xml.etree import ElementTree

import pytest
from harness import butai, write_files

R = [n / 2 for n in range(14)], 0.1
N = list(range(25)), 0.25
X = [1, 1, 1, 2, 3, 3, 4, 4, 4, 5, 6, 6, 7, 7, 7, 8, 9], 1
_ = None

YAMPA = """
use std::signal::*;

/// An input of -1 stands for no event.
const fn event(x: f64) -> Option<f64> { when(x >= 0.0, x) }
#[signal] fn at(step: u64) -> bool { count(Some(())) == step + 1 }

const SUM: Sf<f64, f64> = integral;
#[signal] fn short_delay(x: f64) -> f64 { delay(0.0001, 17.0, x) }
#[signal] fn long_delay(x: f64) -> f64 { delay(0.6, 17.0, x) }
#[signal] fn no_delay(x: f64) -> f64 { delay(0.0, 17.0, x) }
#[signal] fn slope(x: f64) -> f64 { derivative(x * x) }
#[signal] fn held(x: f64) -> f64 { hold(99.99, event(x)) }
/// 100 and up stand for multiplying by a hundredth of the rest.
#[signal] fn accumulated(x: f64) -> Option<f64> {
    accum(0.0, event(x), |total, e| if e < 100.0 { total + e } else { total * (e - 100.0) / 100.0 })
}
#[signal] fn after_three() -> bool { after(3.0).is_some() }
#[signal] fn after_one() -> bool { after(1.0).is_some() }
#[signal] fn repeating() -> bool { repeatedly(0.795).is_some() }
#[signal] fn late() -> bool { edge(local_time() >= 4.26).is_some() }
#[signal] fn not_at_first() -> bool {
    not_yet(when(repeatedly(0.795).is_some() | after(0.0).is_some(), ())).is_some()
}
#[signal] fn summed(x: f64) -> f64 { rec { let sum = x + pre(0.0, sum); } sum }

const CLOCK: Sf<f64, (f64, Option<()>)> = |_| (local_time(), edge(integral(0.5) >= 2.0));
const fn restarted() -> Sf<f64, f64> { switch(CLOCK, |_| restarted()) }
const fn restarted_late() -> Sf<f64, f64> { d_switch(CLOCK, |_| restarted_late()) }

#[signal] fn replaced(x: f64) -> f64 {
    let (third, ninth, fifteenth) = (at(3), at(9), at(15));
    let next: Option<Sf<f64, f64>> = if third { Some(|x| 3.0 * x) } else if ninth { Some(SUM) }
        else if fifteenth { Some(|x| 7.0 * x) } else { None };
    run(r_switch(|x: f64| x + 3.0), (x, next))
}

const RESUMED: Sf<f64, f64> = k_switch(SUM, |(_, y)| edge(y >= 0.2), |first, _|
    switch(|x| { let y = integral(x) - 1.0; (y, edge(y >= 1.0)) }, |_| first));

const GROW: Sf<(f64, IdList<f64>), Changes<f64, f64>> = |(x, _)| {
    let mut changes = Changes::none();
    if edge(x >= 1.25).is_some() { changes.spawn(SUM); }
    if edge(x >= 3.75).is_some() { changes.spawn(|x| integral(x) + 10.0); }
    changes
};
const GROWN: Sf<f64, Vec<f64>> = p_switch(IdList::new(), broadcast, GROW).then(|all| all.values());
const GROWN_LATE: Sf<f64, Vec<f64>> =
    dp_switch(IdList::new(), broadcast, GROW).then(|all| all.values());
"""


def firing(*steps, count=25):
    return [step in steps for step in range(count)]


def events(*values):
    return [-1 if value is None else value for value in values], 1


SEQUENCES = {
    "SUM": (R, [0, 0, 0.05, 0.15, 0.3, 0.5, 0.75, 1.05]),
    "short_delay": (N, [17, 0, 1, 2, 3, 4]),
    "long_delay": (N, [17, 17, 17, 0, 1, 2, 3, 4, 5]),
    "no_delay": (N, [0, 1, 2]),
    "slope": (N, [0, 4, 12, 20]),
    "held": (events(_, _, 1, _, 2, _, _, _, 3, 4, 4, _, 0),
             [99.99, 99.99, 1, 1, 2, 2, 2, 2, 3, 4, 4, 4, 0]),
    "accumulated": (events(_, _, 1, _, 2, _, _, _, 400, 5, 5, _, 150),
                    [_, _, 1, _, 3, _, _, _, 9, 14, 19, _, 9.5]),
    "after_three": (N, firing(12)),
    "after_one": (R, firing(11, count=14)),
    "repeating": (N, firing(4, 7, 10, 13, 16, 20, 23)),
    "late": (N, firing(18)),
    "not_at_first": (N, firing(4, 7, 10, 13, 16, 20, 23)),
    "summed": (([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2], 1), [0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 7, 9]),
    "restarted": (X, [0, 1, 2, 3, 0, 1, 2, 3, 0, 1]),
    "restarted_late": (X, [0, 1, 2, 3, 4, 1, 2, 3, 4, 1]),
    "replaced": (X, [4, 4, 4, 6, 9, 9, 12, 12, 12, 0, 5, 11, 17, 24, 31, 56, 63]),
    "RESUMED": (R, [0, 0, 0.05, 0.15, -1, -0.8, -0.55, -0.25, 0.1, 0.5, 0.95, 0.3, 0.85, 1.45]),
    "GROWN": (R, [[], [], [], [0], [0.15], [0.35], [0.6], [0.9], [10, 1.25], [10.4, 1.65]]),
    "GROWN_LATE": (R, [[], [], [], [], [0.15], [0.35], [0.6], [0.9], [1.25], [10.4, 1.65]]),
}


def signal(folder, source, name, inputs, dt, *options):
    write_files(folder, {"main.kis": source})
    return butai("signal", folder / "main.kis", name, "--dt", dt,
                 "--input", ",".join(map(repr, inputs)), *options)


def outputs(*arguments):
    done = signal(*arguments)
    assert done.returncode == 0, done.stderr
    return [eval(line, {"true": True, "false": False, "Some": float})
            for line in done.stdout.splitlines()]


@pytest.mark.parametrize("name", SEQUENCES)
def test_sequence(tmp_path, name):
    (inputs, dt), expected = SEQUENCES[name]
    found = outputs(tmp_path, YAMPA, name, inputs, dt)
    assert found[:len(expected)] == [pytest.approx(value, abs=1e-4) for value in expected]


class Network:
    """Random feedback through delays, some hidden in a function or a branch, and the same here."""

    LIBRARY = """
        #[signal] fn lag(gain: f64, x: f64) -> f64 { let root = 1.0 / (1.0 + x * x);
                                                     gain * pre(1.0, root) }
        #[signal] fn spring(x: f64) -> f64 {
            rec { let at = integral(speed); let speed = integral(pull); let pull = x - at; }
            at
        }"""

    def __init__(self, rng):
        self.names = [f"v{i}" for i in range(rng.randint(2, 6))]
        kinds = ["pre", "integral", "lag", "spring", "gated", "sum"]
        # A name needs only those before it at once, and then the order is shuffled.
        self.lets = [(name, rng.choice(kinds), rng.choice(["x", *self.names[:i]]),
                      rng.choice(self.names)) for i, name in enumerate(self.names)]
        forms = {"pre": "{0} + pre(0.5, {1})", "integral": "integral({1} - {0})",
                 "lag": "lag({0}, {1})", "spring": "spring({1}) - {0}", "sum": "{0} * 0.5 + x",
                 "gated": "if {0} > 0.3 {{ pre(2.0, {1}) }} else {{ -1.0 }}"}
        lines = [f"let {name} = {forms[kind].format(now, later)};"
                 for name, kind, now, later in self.lets]
        rng.shuffle(lines)
        self.source = f"{self.LIBRARY}\n#[signal] fn net(x: f64) -> f64 {{ rec {{ " \
            f"{' '.join(lines)} }} {' + '.join(self.names)} }}"

    def run(self, inputs, dt):
        first = {"pre": 0.5, "lag": 1.0, "gated": 2.0, "spring": (0.0, 0.0)}
        kept = {name: first.get(kind, 0.0) for name, kind, *_ in self.lets}
        for x in inputs:
            v = {"x": x}
            for name, kind, now, _ in self.lets:
                a, k = v[now], kept[name]
                v[name] = (a + k if kind == "pre" else k if kind == "integral" else
                           a * k if kind == "lag" else k[0] - a if kind == "spring" else
                           a * 0.5 + x if kind == "sum" else k if a > 0.3 else -1.0)
            for name, kind, now, later in self.lets:
                a, b, k = v[now], v[later], kept[name]
                kept[name] = (k + dt * (b - a) if kind == "integral" else
                              1 / (1 + b * b) if kind == "lag" else
                              (k[0] + dt * k[1], k[1] + dt * (b - k[0])) if kind == "spring" else
                              k if kind == "gated" and a <= 0.3 else b)
            yield sum((v[name] for name in self.names[1:]), v[self.names[0]])


@pytest.mark.parametrize("seed", range(15))
def test_feedback_gives_the_same_bits_as_python(tmp_path, seed):
    rng = random.Random(seed)
    network, inputs = Network(rng), [rng.uniform(-1, 1) for _ in range(30)]
    assert outputs(tmp_path, network.source, "net", inputs, 0.1) == list(network.run(inputs, 0.1))


@pytest.mark.parametrize("call, function, low, high", [
    ("x.sin()", math.sin, -1000, 1000), ("x.cos()", math.cos, -1000, 1000),
    ("x.exp()", math.exp, -300, 300), ("x.ln()", math.log, 1e-9, 50), ("x.sqrt()", math.sqrt, 0, 9),
    ("x.atan2(1.5 - x * x)", lambda x: math.atan2(x, 1.5 - x * x), -3, 3),
    ("x % 0.7", lambda x: math.fmod(x, 0.7), -9, 9), ("x.round()", round, -9, 9),
    ("(-vec2(x, 1.0) * 2.0 + 0.5 * Vec2::polar(4.0, 0.0) / 2.0).length()",
     lambda x: math.hypot(1 - 2 * x, 2), -9, 9)])
def test_maths(tmp_path, call, function, low, high):
    rng = random.Random(1)
    inputs = [rng.uniform(low, high) for _ in range(300)]
    assert outputs(tmp_path, f"#[signal] fn f(x: f64) -> f64 {{ {call} }}", "f", inputs, 1) == \
        [pytest.approx(function(x), rel=1e-14, abs=1e-15) for x in inputs]


def test_a_literal_compares_as_a_variable_does(tmp_path):
    limits = ["0.0", "0.5", "0.1", "1280.0", "3000001.5"]
    tests = [f"x {op} {limit}" for limit in limits for op in ["<", "<=", ">", ">="]]
    source = f"#[signal] fn f(x: f64) -> [bool; 40] {{ [{', '.join(tests)}, " \
        f"{', '.join(f'!({test})' for test in tests)}] }}"
    inputs = [-1.0, -0.0, *(float(limit) + step for limit in limits for step in [-1e-9, 0, 1e-9])]
    assert outputs(tmp_path, source, "f", inputs, 1) == [
        [eval(test, {"x": x}) == wanted for wanted in [True, False] for test in tests]
        for x in inputs]


def test_a_ball_can_bounce_more_often_than_calls_can_nest(tmp_path):
    source = """use std::signal::*;
        const fn ball(n: u32) -> Sf<f64, u32> {
            switch(|_| (n, not_yet(Some(()))), |_| ball(n + 1))
        }
        const BALL: Sf<f64, u32> = ball(0);"""
    assert outputs(tmp_path, source, "BALL", [0] * 5000, 1) == list(range(5000))


def test_members_keep_their_state_and_are_routed_the_outputs_before(tmp_path):
    source = """use std::signal::*;
        const fn member(start: f64) -> Sf<f64, f64> {
            |x| start + accum_hold(0.0, Some(x), |a, b| a + b)
        }
        const ALL: Sf<f64, (Vec<u64>, Vec<f64>)> = p_switch(
            IdList::of([member(1.0), member(10.0)]),
            |_, before| |id| match before.get(id + 1) { Some(next) => next, None => 1.0 },
            |(x, _)| {
                let mut changes = Changes::none();
                if x > 0.0 { changes.kill(1); changes.kill(7); changes.spawn(member(100.0)); }
                changes
            }).then(|all| (all.keys(), all.values()));"""
    assert outputs(tmp_path, source, "ALL", [0, 0, 1, 0], 1) == [
        ([1, 0], [11, 2]), ([1, 0], [12, 13]), ([2, 0], [101, 25]), ([2, 0], [102, 26])]


@pytest.mark.parametrize("route", ["broadcast", "|x, _| |id| x + 0.0 * f64::from(id)"])
def test_a_crowd_against_python(tmp_path, route):
    """Kills come in any order and twice over, and a copy of the crowd must not disturb it."""
    source = f"""use std::signal::*;
        const fn member(n: u64) -> Sf<f64, f64> {{ |x| f64::from(n) + integral(x) }}
        const CROWD: Sf<f64, IdList<f64>> = dp_switch(IdList::new(), {route}, |(_, all)| {{
            let mut changes = Changes::none();
            let tick = count(Some(()));
            for id in all.keys() {{
                if (id * 7 + tick) % 5 == 0 {{ changes.kill(id); changes.kill(id); }}
            }}
            for n in 0..tick % 7 {{ changes.spawn(member(n)); }}
            changes
        }});
        #[signal] fn both(x: f64) -> (Vec<u64>, Vec<f64>) {{
            let mut crowd = keep(CROWD);
            let mut copy = crowd;
            copy.tick(1.0, 1000.0);
            let all = crowd.tick(1.0, x);
            (all.ids, all.items)
        }}"""
    members, made, expected = {}, 0, []
    for tick in range(1, 41):
        members = {key: value + tick - 1 for key, value in members.items()}
        expected.append((list(members), list(members.values())))
        members = {key: value for key, value in members.items() if (key * 7 + tick) % 5}
        members.update({made + n: n for n in range(tick % 7)})
        made += tick % 7
    assert outputs(tmp_path, source, "both", range(1, 41), 1) == expected


def test_collisions_are_those_that_trying_every_pair_finds(tmp_path):
    source = """use std::signal::*;
        const fn boxes(seed: u64) -> Vec<Hitbox> {
            let mut all = Vec::new();
            for i in 0..120u64 {
                let at = vec2(random(seed, i), random(seed + 1, i)) * 200.0 - vec2(99.0, 99.0);
                let size = (random(seed + 2, i) * 9.0 - 5.0).exp();
                all.push(if i % 3 == 0 { rectangle(at, vec2(size, 2.0)) }
                         else { circle(at, size) });
            }
            all
        }
        const BOXES: Sf<f64, (Vec<Hitbox>, Vec<Hitbox>, Vec<(usize, usize)>)> = |x| {
            let (a, b) = (boxes(x.to_i64().saturate()), boxes((x.to_i64() + 50).saturate()));
            (a, b, collisions(a, b))
        };"""
    done = signal(tmp_path, source, "BOXES", [0, 10, 20], 1)
    assert done.returncode == 0, done.stderr

    def touch(a, b):
        gaps = [max(abs(p - q) - (s + t) / 2, 0) for p, q, s, t in zip(a[0], b[0], a[1], b[1])]
        return math.hypot(*gaps) <= a[2] + b[2]

    for line in done.stdout.splitlines():
        unnamed = re.sub(r"\w+ \{", "(", re.sub(r"\w+: ", "", line))
        first, second, pairs = eval(unnamed.replace("}", ")"))
        assert len(pairs) > 50
        assert pairs == [(i, j) for i, a in enumerate(first) for j, b in enumerate(second)
                         if touch(a, b)]


@pytest.mark.parametrize("source, code", [
    ("const fn f() -> Sf<f64, f64> { switch(|x| (x, Some(())), |_| f()) }", "E4003"),
    ("""const fn f() -> Sf<f64, IdList<f64>> { p_switch(IdList::of([sf(|x: f64| x)]), broadcast,
        |(_, all)| { let mut c = Changes::none();
        for _ in 0..all.len() * 1001 { c.spawn(|x| x); }
        c }).then(|_| IdList::new()) }""", "E8304"),
    ("#[signal] fn f(x: f64) -> f64 { 1.0 / x }", "E4002"),
    ("#[signal] fn f(x: f64) -> f64 { (x - 1.0).sqrt() }", "E4001"),
    ("#[signal] fn f(x: f64) -> f64 { rec { let y = pre(99.0, y * y * y); } y }", "E4001"),
    ("#[signal] fn f(x: f64) -> f64 { rec { let y = delay(x, 0.0, y); } y }", "E8301"),
], ids=["switching", "spawning", "division", "root", "overflow", "no delay"])
def test_a_fault_stops_with_its_place(tmp_path, source, code):
    done = signal(tmp_path, "use std::signal::*;\n" + source, "f", [0] * 10, 1)
    assert done.returncode == 1 and re.match(rf"main\.kis:\d+:\d+: error\[{code}\]", done.stderr)


@pytest.mark.parametrize("name, dt, inputs", [
    ("SUM", 0, [1]), ("SUM", "fast", [1]), ("SUM", 1, ["x"]), ("SUM", 1, [math.inf]),
    ("SUM", 1, []), ("event", 1, [1]), ("at", 1, [1]), ("nothing", 1, [1])])
def test_bad_usage(tmp_path, name, dt, inputs):
    done = signal(tmp_path, YAMPA, name, inputs, dt)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("butai: ")


def test_the_plot_has_a_point_for_each_sample(tmp_path):
    outputs(tmp_path, YAMPA, "SUM", *R, "--plot", tmp_path / "plot.svg")
    lines = ElementTree.parse(tmp_path / "plot.svg").findall("{*}polyline")
    heights = [[float(point.split(",")[1]) for point in line.get("points").split()]
               for line in lines]
    assert [len(each) for each in heights] == [14, 14]
    assert heights[1] == sorted(heights[1], reverse=True) and heights[1][-1] > heights[0][-1]
