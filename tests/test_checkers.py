"""The symbolic checker against plain enumeration, and its routes against the real player."""

import random

import pytest
from harness import ROOT, butai, diagnostics, json_lines, write_files
from random_story import jumping_story, random_story
from test_games import marked_diagnostics

# Each checker names its own step for a trap, and takes its own way as the mended one after a merge.
PLACED_FREELY = {"W5004", "W5013"}


def verdicts(found):
    return {(d["code"], None if d["code"] in PLACED_FREELY else d["line"]) for d in found}


def replay(game, report):
    plays = [butai("play", game, "--route", route, "--json", "--last")
             for route in report["routes"]]
    if report["code"].startswith("E"):
        assert plays[0].returncode != 0 and report["code"] in plays[0].stderr
    elif report["code"] == "W5004":
        one, other = (json_lines(play)[-1] for play in plays)
        assert one["line"] == other["line"] == report["line"]
        assert one["screen"] != other["screen"]
    else:
        assert json_lines(plays[0])[-1]["line"] == report["line"]


@pytest.mark.parametrize("write, batch", [*[(random_story, n) for n in range(4)],
                                          *[(jumping_story, n) for n in range(2)]])
def test_the_checkers_agree_on_random_stories(tmp_path, write, batch):
    seeds = range(batch * 25, batch * 25 + 25)
    undecided, replayed = [], 0
    for seed in seeds:
        game = write_files(tmp_path, {f"{seed}.kix": write(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        if any(d["code"] == "W5006" for d in plain + symbolic):
            undecided.append(seed)
        else:
            assert verdicts(plain) == verdicts(symbolic), seed
        for report in (d for d in symbolic if d.get("routes")):
            replay(game, report)
            replayed += 1
    assert len(undecided) <= 1 and replayed


def test_both_checkers_find_the_same_saturations():
    game = ROOT / "tests/games/story/saturation"
    found = diagnostics(game, "--checker", "symbolic")
    assert [(d["file"], d["line"], d["code"]) for d in found] == [
        mark[:3] for mark in marked_diagnostics(game)]


@pytest.mark.parametrize("guard, codes", [("KEY", ["W5013"]), ("KEY || !F0", [])])
def test_a_trap_among_too_many_states_to_list(tmp_path, guard, codes):
    flags = range(40)
    write_files(tmp_path, {"main.kix": "\n".join([
        "enum Act { Yes, No }\nstatic mut KEY: bool = true;",
        *[f"static mut F{i}: bool = false;" for i in flags],
        "#[entry] #[scene] pushdown fn Main() {",
        *[f'F{i} = choice!{{ id = "f{i}", t!["y"] => Act::Yes, t!["n"] => Act::No }} == Act::Yes;'
          for i in flags],
        f"if {' && '.join(['!F0', *[f'F{i}' for i in flags[1:]]])} {{ KEY = false; }}",
        f'while choice!{{ id = "door", t!["Go"] if {guard} => Act::Yes, t!["Stay"] => Act::No }}',
        "== Act::No {} }"])})
    assert [d["code"] for d in diagnostics(tmp_path / "main.kix")] == codes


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


@pytest.mark.parametrize("batch", range(2))
def test_the_checkers_agree_on_counters(tmp_path, batch):
    seen = set()
    for seed in range(batch * 25, batch * 25 + 25):
        game = write_files(tmp_path, {f"{seed}.kix": counter_story(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        assert verdicts(plain) == verdicts(symbolic), seed
        seen |= {d["code"] for d in plain}
    assert seen == {"E5003", "W5009"}
