"""Random small stories that use every construct the checkers must model."""

import random

PRELUDE = """
enum Pick { P0, P1, P2 }
enum Mood { Calm, Cross, Glad }
struct Bag { key: bool, coins: Int<0, 2> }
static mut A: bool = false;
static mut B: bool = true;
static mut N: Int<0, 3> = 1;
static mut MOOD: Mood = Mood::Calm;
static mut SEEN: [bool; 3] = [false; 3];
static mut BAG: Bag = Bag { key: false, coins: 0 };
static mut LOOK: Render = z::<1, 0>;
static mut HOOK: pushdown fn() = flip;
const fn z<const E: u32, const V: i32>(mut s: Screen) -> Screen {
    s.entity(EntityId(E)).set_z(V);
    s
}
const fn fresh(_old: Screen) -> Screen { z::<1, 0>(Screen::empty()) }
const fn gone(mut s: Screen) -> Screen { s.despawn(EntityId(2)); s }
const fn echo(s: Screen) -> Screen { if s.contains(EntityId(2)) { z::<1, 1>(s) } else { s } }
const fn fussy(mut s: Screen) -> Screen {
    if s.contains(EntityId(2)) { s.entity(EntityId(2)).apply_animation(motion()); }
    s
}
const fn picky(mut s: Screen) -> Screen {
    if !s.contains(EntityId(1)) { s.music().volume().change(2.0).apply_animation(instant()); }
    z::<2, 1>(fussy(s))
}
const fn is_odd(n: Int<0, 3>) -> bool { n % 2 == 1 }
const fn spend(bag: &mut Bag) -> bool { let had = bag.coins > 0; bag.coins -= 1; had }
pushdown fn flip() { A = !A; }
pushdown fn drop_key() { BAG.key = false; }
pushdown fn raise(n: &mut Int<0, 3>) { *n += 1; }
pushdown fn twice(action: pushdown Fn()) { action(); action(); }
"""
RENDERS = ["z::<1, 0>", "z::<1, 1>", "z::<2, 1>", "z::<2, 2>", "fresh", "fresh", "gone", "echo",
           "LOOK"]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines, self.names, self.longest = [], 0, 7
        # With few renders, a story is more often consistent, which is as much worth testing.
        self.render_rate = self.rng.choice([0.2, 0.8])
        self.renders = RENDERS + ["fussy", "picky"] * (self.rng.random() < 0.3)

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def condition(self, scope, depth=0):
        rng = self.rng
        if depth < 2 and rng.random() < 0.3:
            left, right = self.condition(scope, depth + 1), self.condition(scope, depth + 1)
            return f"({left} {rng.choice(['&&', '||', '!='])} {right})"
        number = rng.choice(["N", "BAG.coins", *scope["numbers"]])
        plain = rng.choice(["A", "B", "BAG.key", "is_odd(N)", f"SEEN[{rng.randrange(3)}]",
                            "SEEN[BAG.coins]", "(MOOD == Mood::Glad)", *scope["flags"] * 2,
                            *[f"({number} {op} {rng.randrange(3)})" for op in ("<", "==", ">")]])
        return rng.choice(["", "!"]) + plain

    def render(self, scope):
        rng = self.rng
        if rng.random() > self.render_rate:
            return ""
        first, second = rng.sample(self.renders, 2)
        chosen = f"if {self.condition(scope)} {{ {first} }} else {{ {second} }}"
        return f"render = {chosen if rng.random() < 0.25 else first}, "

    def update(self, scope):
        rng = self.rng
        flag = rng.choice(["A", "B", "BAG.key", "SEEN[BAG.coins]", f"SEEN[{rng.randrange(3)}]",
                           *scope["mutable"]])
        return rng.choice([
            f"{flag} = true;", f"{flag} = false;", f"{flag} = {self.condition(scope)};",
            f"{rng.choice(['N', 'BAG.coins'])} {rng.choice(['+=', '-='])} 1;",
            f"MOOD = Mood::{rng.choice(['Calm', 'Cross', 'Glad'])};",
            rng.choice(["raise(&mut N);", "twice(|| N -= 1);", "B = spend(&mut BAG);", "HOOK();",
                        "HOOK = drop_key;", "LOOK = z::<1, 1>;", "SEEN = [B; 3];", "SEEN[N] = A;"]),
        ])

    def choice(self, scope):
        rng = self.rng
        arms = [f't!["{i}"]{f" if {self.condition(scope)}" * (rng.random() < 0.25)} => Pick::P{i}'
                for i in range(rng.randint(2, 3))]
        return f'choice!{{ id = "{self.name()}", {self.render(scope)}{", ".join(arms)} }}'

    def nest(self, head, scope, depth, tail="}"):
        self.lines.append(head)
        self.block({key: list(names) for key, names in scope.items()}, depth + 1)
        self.lines.append(tail)

    def statement(self, scope, depth):
        rng, add = self.rng, self.lines.append
        kind = rng.choice(["say"] * 6 + ["update"] * 4 + ["let", "let", "leave", "call", "call"] +
                          ["if", "if", "match", "match", "for", "while"] * (depth < 2))
        if kind == "say":
            shown = rng.choice(['"x"', '"x"', "{N}", *[f"{{{n}}}" for n in scope["numbers"]]])
            add(f"s!({self.render(scope)}t![{shown}]);")
        elif kind == "update":
            add(self.update(scope))
        elif kind == "let":
            name, sort = self.name(), rng.choice(["flags", "numbers", "mutable"])
            flag = rng.choice([self.condition(scope), f"{self.choice(scope)} == Pick::P0"])
            add(f"let {name}: Int<0, 3> = {rng.choice(['N', 'rng_choose::<Int<0, 2>>()'])};"
                if sort == "numbers" else f"let {'mut ' * (sort == 'mutable')}{name} = {flag};")
            for key in {sort, "flags" if sort == "mutable" else sort}:
                scope[key].append(name)
        elif kind == "leave":
            add(f"if {self.condition(scope)} {{ {rng.choice(scope['exits'])}; }}")
        elif kind == "call" and scope["scenes"]:
            call = rng.choice(scope["scenes"])
            add(f"if {call} {{ {self.update(scope)} }}" if rng.random() < 0.5 else f"{call};")
        elif kind == "if":
            self.nest(f"if {self.condition(scope)} {{", scope, depth, "")
            self.nest("} else {", scope, depth)
        elif kind == "match":
            add(f"match {self.choice(scope) if rng.random() < 0.8 else 'rng_choose::<Pick>()'} {{")
            for pattern in ["Pick::P0", "Pick::P1", "_"]:
                self.nest(f"{pattern} => {{", scope, depth)
            add("}")
        elif kind in ("for", "while"):
            name = self.name()
            inner = {**scope, "exits": [*scope["exits"], "break", "continue"],
                     "numbers": scope["numbers"] + [name] * (kind == "for")}
            self.nest(f"for {name} in 0..{rng.randint(1, 3)} {{" if kind == "for" else
                      f"while {self.choice(scope)} == Pick::P0 {{", inner, depth)

    def block(self, scope, depth):
        least, most = (self.longest - 3, self.longest) if depth == 0 else (0, 2)
        for _ in range(self.rng.randint(least, most)):
            self.statement(scope, depth)

    def scene(self, head, numbers, flags, scenes, first="", jumps=(), last="B"):
        scope = {"numbers": numbers, "flags": flags, "mutable": [], "scenes": scenes,
                 "exits": ["return A", *jumps]}
        self.nest(f"#[scene] pushdown fn {head} -> bool {{ {first}", scope, -1, last + " }")


def random_story(seed):
    writer = Writer(seed)
    writer.scene("Aside()", [], [], [])
    writer.scene("Deep(left: Int<0, 2>)", ["left"], [], ["Aside()"] + ["(left > 0 && Deep("
                 "(left - 1).saturate()))"] * 2, first="s!();")
    writer.lines.append("#[entry]")
    writer.scene("Main(flag: bool, size: Int<0, 1>)", ["size"], ["flag"], ["Aside()", "Deep(2)"])
    return PRELUDE + "\n".join(writer.lines) + "\n"


def jumping_story(seed):
    """Short scenes that lead to one another in any pattern, with a module of work variables."""
    writer = Writer(seed)
    rng = writer.rng
    count = rng.randint(2, 6)
    writer.lines.append("""mod cave {
#[work] static mut LIT: bool = false;
#[scene] pub pushdown fn Enter() -> bool { s!(); LIT = super::A; Nook(); goto(Leave()) }
#[scene] pub pushdown fn Nook() -> bool { if LIT { s!(); } LIT = true; false }
#[scene] pushdown fn Leave() -> bool { if !LIT { s!(); } LIT }
}""")
    jumps = [f"goto(Room{i}({argument}))" for i in range(count) for argument in ("A", "true")]
    writer.longest = 3
    for i in range(count):
        ways = [rng.choice([*jumps, "B", "goto(cave::Enter())"]) for _ in range(2)]
        scope = {"numbers": [], "flags": ["met"]}
        test = rng.choice([writer.condition(scope), f"{writer.choice(scope)} == Pick::P0"])
        writer.scene(f"Room{i}(met: bool)", [], ["met"], ["cave::Enter()", "cave::Nook()"], "s!();",
                     jumps, f"if {test} {{ {ways[0]} }} else {{ {ways[1]} }}")
    writer.lines.append("#[entry]")
    writer.scene("Main()", [], [], ["Room1(B)"], jumps=jumps, last="goto(Room0(A))")
    return PRELUDE + "\n".join(writer.lines) + "\n"
