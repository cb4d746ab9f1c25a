"""Small seeded stories, each in one manner that the symbolic checker has a method for."""

import random

SET_Z = "const fn z<const V: i32>(mut s: Screen) -> Screen { s.entity(EntityId(1)).set_z(V); s }"


def counter_story(seed):
    """Three counters that are wide enough to be reasoned about by their sums."""
    rng = random.Random(seed)

    def comparison():
        a, b = rng.sample("XYZ", 2)
        left = rng.choice([a, a, f"{a} + {b}", f"{a} - {b}"])
        right = rng.choice([b, *[rng.randint(0, 9)] * 3])
        return f"{left} {rng.choice(['>=', '>', '>=', '<', '<=', '==', '!='])} {right}"

    def condition():
        joined = rng.choice([" && ", " && ", " || "]).join(comparison() for _ in range(3))
        return rng.choice([joined, joined, f"!({joined})"])

    def change():
        plain = f"{rng.choice('XYZ')} {rng.choice(['+=', '+=', '+=', '-='])} {rng.randint(1, 3)};"
        return rng.choice([plain] * 8 + [f"if {comparison()} {{ {plain} }}", "X = Y;",
                                         f"for _i in 0..2 {{ {plain} }}"])

    lines = []
    for i in range(7):
        lines.append(f'if choice!{{ id = "c{i}", t!["a"] => Way::A, t!["b"] => Way::B }} == Way::A'
                     f" {{ {change()} }} else {{ {change()} }}")
        lines.append(rng.choice([
            f"if {condition()} {{ s!(); }}",
            f"let held = {condition()}; {change()} if held && {comparison()} {{ s!(); }}",
            f"if {comparison()} {{ {change()} if {condition()} {{ s!(); }} }}"]))
    return "\n".join([
        "enum Way { A, B }",
        *[f"static mut {name}: Int<0, 20> = {rng.choice([0, 0, 2, 19])};" for name in "XYZ"],
        "#[entry] #[scene] pushdown fn Main() {", *lines,
        f'choice!{{ id = "last", t!["a"] if {condition()} => Way::A }}; }}'])


def number_story(seed):
    """Arithmetic on numbers that are too wide to list, or that have gaps, or can be negative."""
    rng = random.Random(seed)
    ranges = {name: rng.choice([(0, 40), (-30, 70), (5, 300), (0, 99999), (-10**6, 10**6)])
              for name in "XYZ"}

    def number():
        return rng.choice([rng.randint(1, 9)] * 3 + [rng.randint(10, 90), rng.randint(100, 90000)])

    def value():
        a, b = rng.sample("XYZ", 2)
        return rng.choice([a, a, f"{a} + {b}", f"{a} - {b}", f"{a} * {rng.randint(-3, 5)}",
                           f"{a} / {number()}", f"{a} % {rng.randint(2, 9)}", f"{number()} - {a}"])

    def condition():
        return (f"{value()} {rng.choice(['>=', '>', '<', '<=', '==', '!='])} "
                f"{rng.choice([value(), number(), rng.randint(-3, 12)])}")

    def change():
        a = rng.choice("XYZ")
        plain = rng.choice([f"{a} += {number()};", f"{a} -= {number()};", f"{a} += {value()};",
                            f"{a} = ({value()}).saturate();"])
        return rng.choice([plain] * 4 + [
            f"if {condition()} {{ {plain} }}", f"for _i in 0..3 {{ {plain} }}",
            f"let old = {value()}; {plain} s!(); if old > {a} {{ s!(); }}"])

    lines = []
    for i in range(5):
        lines.append(f'if choice!{{ id = "c{i}", t!["a"] => Way::A, t!["b"] => Way::B }} == Way::A'
                     f" {{\n{change()}\n}} else {{\n{change()}\n}}")
        lines.append(f"if {condition()} {{ s!(); }}")
    return "\n".join([
        "enum Way { A, B }",
        *[f"static mut {name}: Int<{low}, {high}> = {rng.choice([5, 12, high - 3])};"
          for name, (low, high) in ranges.items()],
        "#[entry] #[scene] pushdown fn Main() {", *lines, "s!(t![{X} {Y} {Z}]);",
        f'choice!{{ id = "last", t!["a"] if {condition()} => Way::A }}; }}'])


def faces_story(seed):
    """Faces that only counters tell apart: some saturate, some are set, some count in a loop."""
    rng = random.Random(seed)

    def change():
        plain = f"{rng.choice('XYZ')} {rng.choice(['+=', '+=', '+=', '-='])} {rng.randint(1, 2)};"
        return rng.choice([plain] * 12 + ["", "X = 9;", f"if Y > 9 {{ {plain} }}",
                                          f"for _i in 0..2 {{ {plain} }}"])

    forks = [f'if choice!{{ id = "c{i}", t!["a"] => Way::A, t!["b"] => Way::B }} == Way::A '
             f"{{ {change()} s!(render = z::<1>); }} else {{ {change()} s!(render = z::<2>); }}\n"
             f"s!({rng.choice(['', 'render = z::<0>'])});\ns!(render = z::<0>);" for i in range(5)]
    return "\n".join([
        "enum Way { A, B }", SET_Z,
        *[f"static mut {name}: Int<0, 20> = {rng.choice([0, 9, 9, 9, 19])};" for name in "XYZ"],
        "#[entry] #[scene] pushdown fn Main() {", *forks, "s!(t![{X} {Y} {Z}]); }"])


def hub_story(seed):
    """One loop of errands, some of which can be spoilt for good."""
    rng = random.Random(seed)
    count = rng.randint(2, 4)

    def need(errand):
        other = rng.randrange(count) if rng.random() < 0.1 else rng.randrange(max(errand, 1))
        if other == errand:
            return "true"
        return rng.choice([f"Q[{other}] == 2"] * 5 + [f"FAME >= {rng.randint(0, errand)}"] * 5 + [
            f"FAME > {errand}", f"FAME < {rng.randint(1, 4)}", f"Q[{other}] != 2", "RESTED",
            f"FAME == {errand}", "SKILL >= 2"])

    def reward():
        return rng.choice(["FAME += 1;"] * 10 + [
            "", "FAME += 2;", "FAME -= 1;", "if RESTED { FAME += 1; }", "RESTED = false;",
            f"FAME += 1; Q[{rng.randrange(count)}] = {rng.randrange(3)};"])

    def offer(name, guard, effect):
        return (f'if choice!{{ id = "{name}", t!["y"] if {guard} => Act::Yes, t!["n"] => Act::No }}'
                f" == Act::Yes {{ {effect} }}")

    lines = [offer("rest", "true", rng.choice(["RESTED = true;", "SKILL += 1;"] * 3 + [
        "RESTED = true; SKILL += 1;", "Q[0] = 2;", "FAME = 0;"]))]
    for errand in range(count):
        lines.append(offer(f"take{errand}", f"Q[{errand}] == 0 && {need(errand)}",
                           f"Q[{errand}] = 1;"))
        lines.append(offer(f"end{errand}", f"Q[{errand}] == 1", f"Q[{errand}] = 2; {reward()}"))
    rng.shuffle(lines)
    goes_on = rng.choice([f"Q[{count - 1}] != 2", f"FAME < {rng.randint(count - 1, count + 1)}"])
    return "\n".join([
        "enum Act { Yes, No }", f"static mut Q: [Int<0, 2>; {count}] = [0; {count}];",
        f"static mut FAME: Int<0, {rng.choice([4, 20])}> = 0;",
        "static mut RESTED: bool = false;", "static mut SKILL: Int<0, 3> = 0;",
        "#[entry] #[scene] pushdown fn Main() {", f"while {goes_on} {{", *lines, "}",
        "s!(t![{FAME} {SKILL}]); }"])


def mirror_story(seed):
    """A part of the screen that is meant to follow a variable or some flags, and is never reset."""
    rng = random.Random(seed)
    count = rng.randint(5, 9)
    by_flags = rng.random() < 0.4

    def change(number):
        value = rng.randrange(3)
        right = f"COAT = {value}; s!(render = z::<{value}>);"
        if by_flags:
            right = f"SEEN[{number}] = true; s!(render = z::<{value}>);"
        return rng.choice([right] * 20 + [
            f"SEEN[{number}] = true; {right}", f"s!(render = z::<{value}>);",
            f"COAT = {value};", f"SEEN[{rng.randrange(count)}] = false; {right}",
            "s!(render = if COAT == 0 { z::<0> } else if COAT == 1 { z::<1> } else { z::<2> });"])

    def agrees(name):
        return f'choice!{{ id = "{name}", t!["y"] => Act::Yes, t!["n"] => Act::No }} == Act::Yes'

    lines = [f"if {agrees(f'c{number}')} {{\n{change(number)}\n}}\ns!();"
             for number in range(count)]
    if rng.random() < 0.3:
        lines = [f"while {agrees('on')} {{", *lines,
                 *["if COAT == 1 { s!(render = z::<1>); }"] * 12, "}"]
    return "\n".join([
        "enum Act { Yes, No }", f"static mut SEEN: [bool; {count}] = [false; {count}];",
        "static mut COAT: Int<0, 2> = 0;",
        SET_Z,
        "#[entry] #[scene] pushdown fn Main() {", "s!(render = z::<0>);", *lines,
        "if SEEN[COAT] { s!(); } }"])


def calling_story(seed):
    """Scenes that call one another, held back by a counter, a flag or an argument."""
    rng = random.Random(seed)
    count = rng.randint(2, 4)

    def call(name):
        callee = f"S{rng.randrange(count)}"
        guard, body = rng.choice([
            (f"DEPTH < {rng.randint(1, 4)}", f"DEPTH += 1; {callee}(n); DEPTH -= 1;"),
            ("!BUSY", f"BUSY = true; {callee}(0); BUSY = false;"),
            (f"n < {rng.randint(1, 3)}", f"{callee}((n + 1).saturate());"),
            ("!USED", f"USED = true; {callee}(n);")])
        return (f'if choice!{{ id = "{name}", t!["y"] if {guard} => Act::Yes, t!["n"] => Act::No }}'
                f" == Act::Yes {{\n{body}\n}}")

    def probe():
        tests = [f"DEPTH == {rng.randint(0, 4)}", f"n == {rng.randint(0, 3)}", "BUSY", "USED"]
        return f"if {' && '.join(rng.sample(tests, 2))} {{\ns!();\n}}"

    scenes = [f"#[scene] pushdown fn S{i}(n: Int<0, 3>) {{\n"
              + "\n".join([*(call(f"c{i}_{k}") for k in range(1 + (i == 0))), probe(), "}"])
              for i in range(count)]
    return "\n".join([
        "enum Act { Yes, No }", "static mut DEPTH: Int<0, 4> = 0;",
        "static mut BUSY: bool = false;", "static mut USED: bool = false;", *scenes,
        "#[entry] #[scene] pushdown fn Main() { S0(0); }"])
