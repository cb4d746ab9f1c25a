"""The symbolic checker against plain enumeration, and its routes against the real player."""

import random
import re

import pytest
from harness import ROOT, butai, diagnostics, json_lines, write_files
from random_idioms import (SET_Z, calling_story, counter_story, faces_story, hub_story,
                           mirror_story, number_story)
from random_story import jumping_story, random_story
from screenplays import ASSETS, write_play
from test_games import marked_diagnostics

# Each checker names its own step for a trap, and takes its own way as the mended one after a merge.
PLACED_FREELY = {"W5004", "W5013"}


def verdicts(found):
    return {(d["code"], None if d["code"] in PLACED_FREELY else d["line"]) for d in found}


def replay(game, report):
    plays = [butai("play", game, "--route", route, "--json", "--last")
             for route in report["routes"]]
    if report["code"].startswith("E"):
        assert plays[0].returncode == 1 and report["code"] in plays[0].stderr
        if "render" in report["message"]:
            assert json_lines(plays[0])[-1]["line"] == report["line"]
    elif report["code"] == "W5004":
        one, other = (json_lines(play)[-1] for play in plays)
        assert one["line"] == other["line"] == report["line"]
        assert one["screen"] != other["screen"]
    else:
        assert json_lines(plays[0])[-1]["line"] == report["line"]


def merges(found):
    return {(d["line"], d["column"]) for d in found if d["code"] == "W5004"}


def with_keyframe(source, line, column):
    lines = source.split("\n")
    before, step = lines[line - 1][:column - 1], lines[line - 1][column - 1:]
    lines[line - 1] = before + re.sub(
        r'^(s!\(|choice!\{ id = "\w+", )(render = .*?, (?=t!\[))?', r"\1render = fresh, ", step)
    return "\n".join(lines)


@pytest.mark.parametrize("write, batch", [*[(random_story, n) for n in range(1, 4)],
                                          *[(jumping_story, n) for n in range(1)]])
def test_the_checkers_agree_on_random_stories(tmp_path, write, batch):
    """A merge can hide those after it, so each is mended in turn, until neither finds any."""
    mended = 0
    for seed in range(batch * 12, batch * 12 + 12):
        source, replayed = write(seed), []
        while source:
            game = write_files(tmp_path, {f"{seed}.kix": source}) / f"{seed}.kix"
            plain, symbolic = (diagnostics(game, "--checker", checker)
                               for checker in ("enumerating", "symbolic"))
            assert verdicts(plain) == verdicts(symbolic), seed
            for report in symbolic:
                if report.get("routes") and report not in replayed:
                    replay(game, report)
                    replayed.append(report)
            shared = merges(plain) & merges(symbolic)
            assert shared or not merges(plain), seed
            source = shared and with_keyframe(source, *min(shared))
            mended += bool(shared)
    assert mended


def with_many_flags(body, items=""):
    """Forty independent choices come first, so the states cannot be listed."""
    flags = range(40)
    return "\n".join([
        "enum Act { Yes, No }", items, *[f"static mut F{i}: bool = false;" for i in flags],
        "#[entry] #[scene] pushdown fn Main() {",
        *[f'F{i} = choice!{{ id = "f{i}", t!["y"] => Act::Yes, t!["n"] => Act::No }} == Act::Yes;'
          for i in flags],
        f"if {' && '.join(f'F{i}' for i in flags)} {{ s!(); }}", body, "}"])


AGAIN = 'choice!{ id = "again", t!["y"] => Act::Yes, t!["n"] => Act::No } == Act::Yes'
NUDGE = """const fn nudge(mut s: Screen) -> Screen {
    let at = s.entity(EntityId(1)).position().get();
    s.entity(EntityId(1)).position().change(point(at.x + 1, 0)).apply_animation(instant());
    s
}"""
DIVE = f"""#[scene] pushdown fn Dive(depth: Int<0, 40>) {{
    if depth < LIMIT && {AGAIN} {{ Dive((depth + 1).saturate()); }} else if depth == 30 {{ s!(); }}
}}"""
KEY = "static mut KEY: bool = true;"
DOOR = 'if !F0 && F1 && F39 {{ KEY = false; }} while choice!{{ id = "door", t!["Go"] if {} => ' \
    'Act::Yes, t!["Stay"] => Act::No }} == Act::No {{}}'
PLACES = "match rng_choose::<Int<0, 299>>() { " + " ".join(
    f"{n} => s!(render = z::<{n}>)," for n in range(300)) + " }"
TWO_WAYS = f"if {AGAIN} {{ s!(render = z::<1>); }}\ns!();\n"
MOODY = """const fn moody(mut s: Screen) -> Screen {
    if s.contains(EntityId(1)) { s.entity(EntityId(1)).apply_animation(motion()); }
    s.music().volume().change(2.0).apply_animation(instant());
    s
}"""


@pytest.mark.parametrize("body, items, codes", [
    (DOOR.format("KEY"), KEY, ["W5013"]),
    (DOOR.format("KEY || !F0"), KEY, []),
    (f"while {AGAIN} {{ s!(render = nudge); }}", NUDGE, ["E5005"]),
    ("Dive(0);", DIVE.replace("LIMIT", "30"), []),
    ("Dive(0);", DIVE.replace("LIMIT", "29"), ["W5009"]),
    ("Dive(0);", DIVE.replace("LIMIT", "41"), ["E4003"]),
    (PLACES + "s!(render = z::<0>);", SET_Z, []),
    (PLACES + "s!();", SET_Z, ["W5004"]),
    (TWO_WAYS + "s!(render = moody);", SET_Z + MOODY, ["W5004", "E4008", "E4012"]),
], ids=["trap", "no trap", "drift", "deep", "not so deep", "endless", "places", "places merge",
        "faults behind a merge"])
def test_among_too_many_states_to_list(tmp_path, body, items, codes):
    write_files(tmp_path, {"main.kix": with_many_flags(body, items)})
    found = diagnostics(tmp_path / "main.kix")
    assert [d["code"] for d in found] == codes
    for report in found:
        if report["code"] in ("W5004", "W5013", "E4003", "E4008", "E4012"):
            replay(tmp_path / "main.kix", report)


@pytest.mark.parametrize("name", ["saturation", "merge_passing.kix", "merge_walkers.kix"])
def test_the_symbolic_checker_finds_what_is_marked(name):
    game = ROOT / "tests/games/story" / name
    found = diagnostics(game, "--checker", "symbolic")
    assert [(d["file"], d["line"], d["code"]) for d in found] == [
        mark[:3] for mark in marked_diagnostics(game)]


@pytest.mark.parametrize("write", [counter_story, number_story])
@pytest.mark.parametrize("batch", range(2))
def test_the_checkers_agree_on_numbers(tmp_path, write, batch):
    seen = set()
    for seed in range(batch * 12, batch * 12 + 12):
        game = write_files(tmp_path, {f"{seed}.kix": write(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        assert verdicts(plain) == verdicts(symbolic), seed
        seen |= {d["code"] for d in plain}
    assert seen == {"E5003", "W5009"}


def test_the_checkers_find_the_same_merges_among_counters(tmp_path):
    counts = set()
    for seed in range(16):
        game = write_files(tmp_path, {f"{seed}.kix": faces_story(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        assert (verdicts(plain), merges(plain)) == (verdicts(symbolic), merges(symbolic)), seed
        counts.add(len(merges(plain)))
    assert counts >= {0, 1, 2}


DAYS = """# Hub
? Day {day}.
* Work
    @add gold 30
* Visit Ren
    @add ren
* Visit Mio
    @add mio
    @set ren -= 1
* Buy a ring [if gold >= 100 and not ring]
    @set gold -= 100
    @set ring
@add day
-> Hub [if day < 16]
@if ring and ren >= 5 and mio >= MIO
    Mio: Oh.
"""


# Four days' work, one to buy, and 5 + 2 * 3 visits make 16.
@pytest.mark.parametrize("mio, codes", [("3", []), ("4", ["W5009"])])
def test_wide_counters_in_a_hub_of_few_laps(tmp_path, mio, codes):
    write_files(tmp_path, {"main.play": DAYS.replace("MIO", mio)})
    assert [d["code"] for d in diagnostics(tmp_path / "main.play")] == codes


def staged_story(seed):
    """People come and go by choices, and each `@bg` must list whoever is there."""
    dice = random.Random(seed)

    def staging():
        who = dice.choice(["ren", "さくら"])
        return dice.choice([f"@show {who}", f"@show {who} left", f"@hide {who}", "@hide all",
                            "@bg office", "@bg roof", "@bg roof keep"])

    lines = ["# Hub", staging(), "Here."]
    for number in range(dice.randint(1, 3)):
        lines += ["* One", f"    {staging()}", "    One.", "* Other", f"    {staging()}",
                  *([f"    @set went{number}"] if dice.random() < 0.5 else []), "    Other.",
                  dice.choice(["@bg office", staging()]), "Joined."]
    return "\n".join([*lines, "@bg office", "Again?", "* Yes -> Hub", "* No", "@end"])


def test_the_checkers_agree_on_who_is_left_on_stage(tmp_path):
    has_leftover = []
    for seed in range(16):
        game = write_play(tmp_path, staged_story(seed))
        plain, symbolic = (diagnostics(game, "--checker", checker)
                           for checker in ("enumerating", "symbolic"))
        assert verdicts(plain) == verdicts(symbolic), seed
        has_leftover.append(bool(merges(plain)))
    assert any(has_leftover) and not all(has_leftover)


def test_a_change_of_place_asks_only_after_those_on_stage(tmp_path):
    names = [f"extra{n}" for n in range(200)]
    scenes = "".join(f"@bg office\n@show {name}\nHello.\n" for name in names)
    fork = "* Meet\n    @show ren\n    Hi.\n* Pass\n    No.\n"
    game = write_play(tmp_path, f"{scenes}{fork}@bg roof\nAlone.\n{fork}Left over.\n",
                      {f"assets/{name}.png": ASSETS["office.png"] for name in names})
    found = diagnostics(game, "--checker", "symbolic")
    assert [(d["code"], d["line"]) for d in found] == [("W5004", 613)]


@pytest.mark.parametrize("write, code", [(hub_story, "W5013"), (mirror_story, "W5004")])
def test_the_checkers_agree_on_loops_and_lasting_pictures(tmp_path, write, code):
    has_fault = set()
    for seed in range(20):
        game = write_files(tmp_path, {f"{seed}.kix": write(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        assert verdicts(plain) == verdicts(symbolic), seed
        faults = [d for d in symbolic if d["code"] == code]
        has_fault.add(bool(faults))
        if faults:
            replay(game, faults[0])
    assert has_fault == {False, True}


def test_a_leftover_that_a_loop_carries_round_is_reported_at_its_cause(tmp_path):
    body = f"""s!(render = z::<0>);
        while {AGAIN} {{
            if {AGAIN.replace("again", "dress")} {{ COAT = true; s!(render = z::<1>); }}
            s!();
            if {AGAIN.replace("again", "strip")} {{ COAT = false; }}
            s!(t!["cause"]);
            if COAT {{ s!(render = z::<0>); COAT = false; }}
        }}"""
    source = with_many_flags(body, SET_Z + "static mut COAT: bool = false;")
    found = diagnostics(write_files(tmp_path, {"main.kix": source}) / "main.kix")
    assert [(d["code"], "cause" in source.split("\n")[d["line"] - 1]) for d in found] == [
        ("W5004", True)]


@pytest.mark.parametrize("last_reward, is_proved", [("FAME += 1;", True),
                                                    ("if !F0 { FAME += 1; }", False)])
def test_a_hub_of_many_quests_is_proved_to_end_only_if_it_does(tmp_path, last_reward, is_proved):
    quests = range(60)
    offers = [f'if choice!{{ id = "q{i}", t!["y"] if !DONE[{i}] && FAME >= {i // 3} '
              f'&& {f"DONE[{i // 2}]" if i else "true"} => Act::Yes, t!["n"] => Act::No }} '
              f'== Act::Yes {{ DONE[{i}] = true; {last_reward if i == 59 else "FAME += 1;"} }}'
              for i in quests]
    source = with_many_flags("while FAME < 60 {\n" + "\n".join(offers) + "}",
                             "static mut DONE: [bool; 60] = [false; 60];\n"
                             "static mut FAME: Int<0, 99> = 0;")
    game = write_files(tmp_path, {"main.kix": source}) / "main.kix"
    codes = [d["code"] for d in diagnostics(game, "--checker", "symbolic")]
    assert codes == [] if is_proved else codes in (["W5013"], ["W5006"])


@pytest.mark.parametrize("price, codes", [(999_999, []), (1_000_000, ["W5009"])])
def test_a_purse_of_a_million_is_followed_exactly(tmp_path, price, codes):
    wages = [f"if F{i} {{ GOLD += 24_999; }}" for i in range(40)]
    body = "\n".join([*wages, f"if GOLD == {price} - 39 {{ s!(); }}"])
    source = with_many_flags(body, "static mut GOLD: Int<0, 9_999_999> = 0;")
    found = diagnostics(write_files(tmp_path, {"main.kix": source}) / "main.kix")
    assert [d["code"] for d in found] == codes


def agrees(name, guard="true"):
    return (f'choice!{{ id = "{name}", t!["y"] if {guard} => Act::Yes, t!["n"] => Act::No }} '
            "== Act::Yes")


@pytest.mark.parametrize("deepest, codes", [(4, []), (3, ["W5009"])])
def test_many_scenes_that_call_one_another_to_a_bounded_depth(tmp_path, deepest, codes):
    count = 30
    topics = [f"""#[scene] pushdown fn Topic{i}() {{
        DEPTH += 1;
        if {agrees(f"a{i}", f"DEPTH < {deepest}")} {{ Topic{(i + 1) % count}(); }}
        if {agrees(f"b{i}", f"DEPTH < {deepest}")} {{ Topic{(i * 7 + 3) % count}(); }}
        {"if DEPTH == 4 { s!(); }" * (i == 3)}
        DEPTH -= 1;
    }}""" for i in range(count)]
    source = with_many_flags("".join(f"Topic{i}();" for i in range(count)),
                             "\n".join(["static mut DEPTH: Int<0, 9> = 0;", *topics]))
    found = diagnostics(write_files(tmp_path, {"main.kix": source}) / "main.kix")
    assert [d["code"] for d in found] == codes


def test_a_leftover_in_a_hub_of_counters_is_found_and_nothing_is_left_undecided(tmp_path):
    """Two events in either order leave one state, and the picture of the later."""
    events = "".join(f"{i} => {{ s!(render = z::<{i}>); SEEN[{i}] = true; "
                     f"if {agrees(f'e{i}')} {{ M[{i % 4}] += 1; M[{(i + 1) % 4}] -= 1; }} "
                     f"else {{ M[{(i + 1) % 4}] += 2; M[{i % 4}] -= 1; }} }}\n" for i in range(8))
    body = f"""while TURN < 40 && M[0] > 0 && M[1] > 0 && M[2] > 0 && M[3] > 0 {{
        s!(t!["A new day."]);
        match rng_choose::<Int<0, 7>>() {{ {events} }}
        TURN += 1;
    }}
    if SEEN[7] {{ s!(render = z::<0>); }}"""
    items = SET_Z + """static mut SEEN: [bool; 8] = [false; 8];
        static mut TURN: Int<0, 40> = 0; static mut M: [Int<0, 20>; 4] = [10; 4];"""
    source = with_many_flags(body, items)
    game = write_files(tmp_path, {"main.kix": source}) / "main.kix"
    found = diagnostics(game, "--checker", "symbolic")
    assert [(d["code"], "new day" in source.split("\n")[d["line"] - 1]) for d in found] == [
        ("W5004", True)]
    replay(game, found[0])


def test_the_checkers_agree_on_scenes_that_call_one_another(tmp_path):
    dead_steps = set()
    for seed in range(12):
        game = write_files(tmp_path, {f"{seed}.kix": calling_story(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        assert verdicts(plain) == verdicts(symbolic), seed
        dead_steps.add(sum(d["code"] == "W5009" for d in plain))
    assert len(dead_steps) > 1
