"""Every operator on every kind of number, on random edge values, against Python's exact ones."""

import math
import operator
import random
from fractions import Fraction

import pytest
from harness import butai, diagnostics, write_files

TYPES = {f"{sign}{bits}": (sign == "i", 64 if bits == "size" else bits)
         for sign in "iu" for bits in (8, 16, 32, 64, 128, "size")}
COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">": operator.gt}


def bounds(name):
    signed, bits = TYPES[name]
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)


def expected(name, op, a, b):
    """The result, or the code of the fault."""
    low, high = bounds(name)
    if op in COMPARISONS:
        return str(COMPARISONS[op](a, b)).lower()
    if op in "/%" and b == 0:
        return "E4002"
    if op in ("<<", ">>"):
        if not 0 <= b < TYPES[name][1]:
            return "E4001"
        return str(((a << b) - low) % (high - low + 1) + low if op == "<<" else a >> b)
    quotient = math.trunc(Fraction(a, b)) if b else 0
    value = {"+": a + b, "-": a - b, "*": a * b, "/": quotient, "%": a - quotient * b,
             "&": a & b, "|": a | b, "^": a ^ b}[op]
    return str(value) if low <= value <= high else "E4001"


def edge_value(rng, name):
    low, high = bounds(name)
    # The VM changes representation at 2^62, and its instructions hold 32 bits.
    centre = rng.choice([0, 0, low, high, 1 << 62, -(1 << 62), 1 << 31, rng.randint(low, high)])
    return min(max(centre + rng.randint(-3, 3), low), high)


def spell(value):
    if value >= 1 << 127:
        return f"({value >> 1}u128 * 2 + {value & 1})"
    return f"({value + 1} - 1)" if value == -(1 << 127) else f"({value})"


def check_cases(folder, cases, prelude=""):
    """Each case is (type, expression, result or code)."""
    good = [case for case in cases if not case[2].startswith("E")]
    bad = [case for case in cases if case[2].startswith("E")]
    types, expressions, results = (", ".join(column) for column in zip(*good))
    write_files(folder, {
        "good.kis": f"{prelude}\nconst ALL: ({types}) = ({expressions});",
        "bad.kis": "".join(f"const _: {t} = {e};\n" for t, e, _ in bad) + prelude,
    })
    done = butai("call", folder / "good.kis", "ALL")
    assert done.returncode == 0, done.stderr
    assert list(zip(good, done.stdout.strip("()\n").split(", "))) == [(c, c[2]) for c in good]
    assert [(d["line"], d["code"]) for d in diagnostics(folder / "bad.kis")] == \
        [(line, case[2]) for line, case in enumerate(bad, 1)]


@pytest.mark.parametrize("name", TYPES)
def test_machine_integers(tmp_path, name):
    rng = random.Random(name)
    cases = []
    for _ in range(250):
        op = rng.choice([*"+-*/%&|^", "<<", ">>", *COMPARISONS])
        a = edge_value(rng, name)
        b = rng.randint(0, TYPES[name][1] + 1) if op in ("<<", ">>") else edge_value(rng, name)
        # A literal on the right takes other instructions than a variable does.
        right = spell(b) if rng.random() < 0.5 else f"id({spell(b)})"
        cases.append(("bool" if op in COMPARISONS else name, f"id({spell(a)}) {op} {right}",
                      expected(name, op, a, b)))
    check_cases(tmp_path, cases, f"const fn id(x: {name}) -> {name} {{ x }}")


def decimal_text(value):
    places = 0
    while (value * 10 ** places).denominator != 1:
        places += 1
    whole, rest = divmod(int(abs(value) * 10 ** places), 10 ** places)
    return "-" * (value < 0) + str(whole) + (f".{rest:0{places}}" if places else "")


@pytest.mark.parametrize("kind", ["Decimal", "Rat"])
def test_exact_numbers(tmp_path, kind):
    rng = random.Random(kind)

    def operand():
        top = rng.choice([rng.randint(-3, 3), rng.randint(-10 ** 9, 10 ** 9)])
        if kind == "Rat":
            bottom = rng.choice([1, -3, rng.randint(1, 10 ** 9)])
            return Fraction(top, bottom), f"Rat::new({top}, {bottom})"
        value = Fraction(top, 10 ** rng.randint(0, 9))
        return value, f"({decimal_text(value)}{'.0' * (value.denominator == 1)})"

    cases = []
    for _ in range(250):
        (a, left), (b, right), op = operand(), operand(), rng.choice([*"+-*/", *COMPARISONS])
        if op in COMPARISONS:
            result = str(COMPARISONS[op](a, b)).lower()
        elif op == "/" and b == 0:
            result = "E4002"
        else:
            value = a / b if op == "/" else {"+": a + b, "-": a - b, "*": a * b}[op]
            if kind == "Decimal" and op == "/":
                value = Fraction(math.trunc(value * 10 ** 7), 10 ** 7)
            result = decimal_text(value) if kind == "Decimal" else str(value)
        cases.append(("bool" if op in COMPARISONS else kind, f"{left} {op} {right}", result))
    check_cases(tmp_path, cases)
