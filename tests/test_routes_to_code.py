"""Routes to lines that are not steps."""

import random
import re

import pytest
from harness import butai, diagnostics, json_lines, write_files
from random_story import jumping_story, random_story
from test_routes import place

STORY = """enum Go { Left, Right, Out }
static mut LAPS: Int<0, 9> = 0;
static mut LUCKY: bool = false;
static mut SHUT: bool = false;
pushdown fn count<const FAR: i32>() {
    LAPS += if FAR == 1 { 3 } else { 1 };
}
#[entry] #[scene] pushdown fn Main() {
    loop {
        match choice!{ id = "c", t!["L"] => Go::Left, t!["R"] => Go::Right, t!["O"] => Go::Out } {
            Go::Left => count::<0>(),
            Go::Right => {
                count::<1>();
            }
            Go::Out => break,
        }
        if LAPS == 4 {
            // Only now.
            LUCKY = true;
        }
        let way = if SHUT { Go::Left } else { Go::Right };
        match way {
            Go::Left => s!(t!["Never."]),
            Go::Right => {}
            Go::Out => {}
        }
        // Before a test that fails.
        if SHUT {
            LAPS = 0;
        }
        if false {
            LAPS = 1;
        }
        let both = SHUT && LUCKY;
        s!(t![{LAPS} {if LUCKY && !both { t![" lucky"] } else { t![] }}]);
    }
    LUCKY = false;
}
"""


def line_of(words):
    return place(words, STORY)


def route_to(game, line, *options):
    return butai("route", game, "--to", line, "--json", *options)


def replay(game, done):
    return butai("play", game, "--json", "--route", json_lines(done)[0]["route"])


@pytest.fixture
def game(tmp_path):
    return write_files(tmp_path, {"main.kix": STORY}) / "main.kix"


@pytest.mark.parametrize("words, condition, text", [
    ("LUCKY = true", "!LUCKY", "4 lucky"),
    ("Only now", "true", "4 lucky"),
    ("if LAPS == 4", "true", "4 lucky"),
    ("Go::Left =>", "LAPS == 0", "1"),
    ("Go::Right =>", "LAPS == 2", "5"),
    ("LAPS += if", "LAPS == 8 && !LUCKY", "9"),
    ("let both", "LAPS == 2", "2"),
    ("let way", "LAPS == 2", "2"),
    ("match way", "LAPS == 3", "3"),
    ("Before a test", "LAPS == 3", "3"),
])
def test_the_route_ends_on_the_first_step_after_the_line(game, words, condition, text):
    done = route_to(game, line_of(words), "--when", condition)
    assert json_lines(replay(game, done))[-1]["text"] == text


@pytest.mark.parametrize("words", ["LAPS = 0;\n  ", "if SHUT {\n", "LAPS = 1"])
def test_code_that_never_runs_is_proved_so(game, words):
    done = route_to(game, line_of(words))
    assert done.returncode == 1 and "no playthrough reaches" in done.stderr


def test_a_condition_holds_before_the_line_runs(game):
    done = route_to(game, line_of("LUCKY = true"), "--when", "LUCKY")
    assert done.returncode == 1 and "without the condition" in done.stderr


def test_a_condition_that_faults_at_first_proves_nothing(game):
    done = route_to(game, line_of("let both"), "--when", "{ require(LAPS > 3); LAPS == 5 }")
    assert done.returncode == 1 and "undecided" in done.stderr


def test_a_line_after_the_last_step_leads_to_the_end(game):
    told = butai("route", game, "--to", line_of("LUCKY = false;\n}")).stdout
    assert re.search(r'choose 3, "O"\n.*: the story ends\n', told)


@pytest.mark.parametrize("write", [random_story, jumping_story])
@pytest.mark.parametrize("seed", range(12))
def test_a_line_is_reached_just_when_a_require_there_would_fail(tmp_path, write, seed):
    lines = write(seed).splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("#[scene]"))
    plain = [i for i in range(start, len(lines))
             if re.fullmatch(r"(A|B|N|MOOD|BAG|SEEN|let |for |match rng)[^{]*[;{]", lines[i])]
    for i in random.Random(seed).sample(plain, min(2, len(plain))):
        trapped = [*lines[:i], "require(false); " + lines[i], *lines[i + 1:]]
        write_files(tmp_path, {"a/main.kix": "\n".join(lines), "b/main.kix": "\n".join(trapped)})
        done = route_to(tmp_path / "a/main.kix", f"main.kix:{i + 1}")
        if done.returncode == 0:
            stopped = replay(tmp_path / "b/main.kix", done).stderr
            assert re.search(rf"main.kix:{i + 1}:1: error\[E5012", stopped), stopped
        elif "the game stopped" not in done.stderr:
            assert "no playthrough reaches" in done.stderr
            found = diagnostics(tmp_path / "b/main.kix", "--checker", "enumerating")
            assert "E5012" not in [d["code"] for d in found]
