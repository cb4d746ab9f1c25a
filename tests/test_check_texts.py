"""Texts that are put together at run time, in stories that only the symbolic checker can prove."""

import random

import pytest
from harness import MANIFEST, butai, diagnostics, write_files
from test_checkers import AGAIN, replay, verdicts, with_many_flags

ITEMS = """
use std::narrative::text::effect;
const BELL: Text = t![![""](mark(1)) "Ding"];
const GONG: Text = t![![""](mark(2)) "Dong"];
const SOUNDS: [Text; 3] = ["Hush", BELL, GONG];
struct Page { title: Text, number: Int<0, 3> }
static mut ONE: Text = "one";
static mut TWO: Text = "two";
static mut PAGE: Page = Page { title: "", number: 0 };
static mut A: bool = false;
static mut N: Int<0, 2> = 0;
const fn loud(text: Text, rings: bool) -> Text { if rings { t![{text} {GONG}] } else { text } }
pushdown fn both(first: Text, second: Text) -> Text { t![{first} " and " {second}] }
"""
# Trial playthroughs never get in here.
RARELY = "rng_choose::<Int<0, 999>>() == 617"
PURSES = "static mut GOLD: Int<0, 4000> = 0; static mut BANK: Int<0, 4000> = 0;"
EARN = f"while {AGAIN} {{ GOLD += 7; if F31 {{ BANK += 3; }} }}"
LIST = 'let mut list: Text = ""; for i in 0..LAPS { if F35 { list = t![{list} ", " PIECE]; } } ' \
    "s!(t![{list}]);"


@pytest.mark.parametrize("body, codes", [
    ("if F31 { ONE = BELL; } if F32 { TWO = BELL; } s!(t![{ONE} {TWO}]);", ["E4010"]),
    ("if F31 { ONE = BELL; } if !F31 { TWO = BELL; } s!(t![{ONE} {TWO}]);", []),
    ("if F31 { ONE = BELL; } s!(t![{effect(ONE, mark(1))}]);", ["E4010"]),
    ("s!(t![{both(BELL, BELL)}]);", ["E4010"]),
    ("ONE = loud(ONE, F31); s!(t![{ONE} {SOUNDS[if F32 { 2 } else { 0 }]}]);", ["E4010"]),
    (EARN + "if F31 { ONE = BELL; } else { TWO = BELL; } s!(t![{ONE} {GOLD} {BANK} {TWO}]);", []),
    (EARN + "if F31 { ONE = BELL; } s!(t![{ONE} {GOLD} {BANK} {BELL}]);", ["E4010"]),
    (f"while {AGAIN} {{ {LIST.replace('LAPS', '100').replace('PIECE', '{i}')} }}", []),
    (LIST.replace("LAPS", "3").replace("PIECE", "{SOUNDS[i]}"), []),
    (LIST.replace("LAPS", "4").replace("PIECE", "{SOUNDS[i % 2]}"), ["E4010"]),
    ("".join(f'if F{30 + i % 10} {{ ONE = t![{{ONE}} " and {i}"]; }}' for i in range(200))
     + "s!(t![{ONE}]);", []),
    (f'while {AGAIN} {{ ONE = t![{{ONE}} " again"]; }} s!(t![{{ONE}}]);', ["W5006"]),
], ids=["two holes", "never both", "inside a mark", "known arguments", "const fn and table",
        "wide counters", "wide counters and a fault", "list in a hub", "each mark once",
        "marks in a list", "long log", "endless log"])
def test_among_too_many_states_to_list(tmp_path, body, codes):
    source = with_many_flags(f"if {RARELY} {{ {body} }}", ITEMS + PURSES)
    write_files(tmp_path, {"main.kix": source})
    found = [d for d in diagnostics(tmp_path / "main.kix", "--checker", "symbolic")
             if d["code"][:2] in ("E4", "E5") or d["code"] == "W5006"]
    assert [d["code"] for d in found] == codes
    for report in found:
        if report["code"] == "E4010":
            replay(tmp_path / "main.kix", report)


def test_a_log_that_may_grow_without_end_does_not_stop_a_build(tmp_path):
    source = with_many_flags(f'while {AGAIN} {{ LOG = t![{{LOG}} "!"]; }} s!(t![{{LOG}}]);',
                             'static mut LOG: Text = "";')
    game = write_files(tmp_path / "game", {"kagari.toml": MANIFEST, "main.kix": source})
    done = butai("build", game, "-o", tmp_path / "out")
    assert done.returncode == 0 and "W5006" in done.stderr


def text_story(seed):
    rng = random.Random(seed)

    def piece(depth):
        plain = ["ONE", "TWO", "held", "PAGE.title", "N", "SOUNDS[N]", "BELL", "GONG", "SOUNDS[0]"]
        if depth > 1 or rng.random() < 0.75:
            return f"{{{rng.choice(plain)}}}"
        inner = text(depth + 1)
        return rng.choice([f"{{effect({inner}, {rng.choice(['mark(1)', 'mark(3)', 'bold()'])})}}",
                           f"{{loud({inner}, A)}}", f"{{both({inner}, {text(depth + 1)})}}",
                           f"{{if A {{ {inner} }} else {{ {text(depth + 1)} }}}}"])

    def text(depth=0):
        return f"t![{' '.join(piece(depth) for _ in range(rng.choice([1, 1, 2])))}]"

    def statement(depth=0):
        target = rng.choice(["ONE", "TWO", "held", "PAGE.title"])
        simple = [f"{target} = {text()};", f"{target} = {text()};", f"s!({text()});",
                  f"A = {AGAIN.replace('again', f'c{rng.getrandbits(32)}')};", "N += 1;"]
        if depth > 1 or rng.random() < 0.6:
            return rng.choice(simple)
        head = rng.choice(["if A", "if !A", "if N == 1", "for _i in 0..2"])
        return f"{head} {{\n{statement(depth + 1)}\n{statement(depth + 1)} }}"

    return "\n".join([
        "enum Act { Yes, No }", ITEMS, "#[entry] #[scene] pushdown fn Main() {",
        f'let mut held: Text = ""; s!(); if !({RARELY}) {{ return; }}',
        "A = rng_choose::<Act>() == Act::Yes;", *[statement() for _ in range(6)], "}"])


def test_the_checkers_agree_on_repeated_marks(tmp_path):
    fails = []
    for seed in range(16):
        game = write_files(tmp_path, {f"{seed}.kix": text_story(seed)}) / f"{seed}.kix"
        plain, symbolic = (diagnostics(game, "--checker", c) for c in ("enumerating", "symbolic"))
        assert verdicts(plain) == verdicts(symbolic), seed
        fails.append(any(d["code"] == "E4010" for d in plain))
    assert any(fails) and not all(fails)
