"""`butai play`, and what all commands share."""

import os
import pty
import subprocess

import pytest
from harness import BUTAI, MANIFEST, butai, json_lines, write_files

STORY = """enum Go { Left, Hidden, Right }
enum Mood { Calm, Cross }
const fn lit(mut s: Screen) -> Screen { s.entity(EntityId(1)).set_z(1); s }
#[entry] #[scene]
pushdown fn Main() -> (Go, Int<1, 1000>) {
    s!(who = "Ren", t![["灯台"]("とうだい") " \\"%s\\" \\u{1b}[2J"]);
    s!(render = lit);
    let way = choice!{
        id = "way", who = "Sora", text = t!["Which?"],
        render = |mut s| { s.choice_menu().disabled_arm(1, "Locked"); s },
        t!["Left"] => Go::Left, t!["Hidden"] if false => Go::Hidden, t!["Right"] => Go::Right,
    };
    let roll: Int<1, 1000> = rng_choose();
    s!(t!["Done."]);
    (way, roll)
}
#[entry] #[scene]
pushdown fn Extra(mood: Mood, n: Int<-5, 5>) -> Int<-5, 5> {
    s!(t![{if mood == Mood::Calm { "calm" } else { "cross" }}]);
    n
}
"""


@pytest.fixture
def game(tmp_path):
    return write_files(tmp_path, {"kagari.toml": MANIFEST, "main.kix": STORY})


def test_json_has_one_object_a_step_and_then_the_ending(game):
    *steps, ending = json_lines(butai("play", game, "--json", "--choose", "2"))
    hashes = [step.pop("screen") for step in steps]
    assert steps == [
        {"file": "main.kix", "line": 6, "who": "Ren", "text": '灯台 "%s" \x1b[2J'},
        {"file": "main.kix", "line": 7, "who": None, "text": None},
        {"file": "main.kix", "line": 8, "who": "Sora", "text": "Which?", "arms": ["Left", "Right"]},
        {"file": "main.kix", "line": 14, "who": None, "text": "Done."},
    ]
    assert hashes[0] != hashes[1] == hashes[2] == hashes[3]
    assert ending["end"][0] == "Go::Right"


def test_text_cannot_command_the_terminal_and_an_unanswered_choice_stops(game):
    done = butai("play", game)
    assert done.returncode == 0
    assert done.stdout == 'Ren: 灯台 "%s" \ufffd[2J\nSora: Which?\n' \
        "  1. Left\n  -  Locked\n  2. Right\n"


def test_steps_and_last(game):
    assert [s["line"] for s in json_lines(butai("play", game, "--json", "--steps", 2))] == [6, 7]
    assert [s["line"] for s in json_lines(butai("play", game, "--json", "--last"))] == [8]
    assert butai("play", game, "--choose", 1, "--last").stdout == "Done.\n"
    assert list(json_lines(butai("play", game, "--choose=1", "--last", "--json"))[0]) == ["end"]


def test_a_seed_fixes_draws_whoever_chooses(game):
    def ending(seed, choice):
        done = butai("play", game, "--json", "--seed", seed, "--choose", choice)
        return json_lines(done)[-1]["end"]

    at_random = [ending(seed, "random") for seed in range(8)]
    assert [roll for _, roll in at_random] == [ending(seed, 1)[1] for seed in range(8)]
    assert {way for way, _ in at_random} == {"Go::Left", "Go::Right"}
    assert len({roll for _, roll in at_random}) > 5


def test_entries_and_their_arguments(game):
    assert butai("play", game, "--entry", "Extra").stdout == "calm\n[The end: -5]\n"
    done = butai("play", game, "--entry", "Extra", "--arg", "Cross", "--arg", "-2", "--json")
    assert [line.get("text", line.get("end")) for line in json_lines(done)] == ["cross", -2]


def test_the_project_is_found_from_a_folder_below(game):
    (game / "deep/er").mkdir(parents=True)
    assert json_lines(butai("play", "--json", cwd=game / "deep/er"))[0]["file"] == "main.kix"


@pytest.mark.parametrize("arguments, complaint", [
    (["--choose", "3"], "main.kix:8 shows 2"),
    (["--choose", "0"], "positions from 1"),
    (["--choose", "1,x"], "positions from 1"),
    (["--steps", "many"], "whole number"),
    (["--seed"], "needs a value"),
    (["--jsno"], "did you mean `--json`"),
    (["--entry", "Mian"], "the entries are Main, Extra"),
    (["--entry", "Extra", "--arg", "Calm", "--arg", "6"], "not a value of `Int<-5, 5>`"),
    (["another"], "usage: butai play"),
])
def test_bad_usage(game, arguments, complaint):
    done = butai("play", game, *arguments)
    assert done.returncode == 2
    assert complaint in done.stderr


def test_statuses_of_check(tmp_path):
    write_files(tmp_path, {"warns.kis": "static mut A: bool = true;", "fails.kis": "const A: u8;"})
    assert butai("check", tmp_path / "warns.kis").returncode == 0
    assert butai("check", tmp_path / "warns.kis", "--deny-warnings").returncode == 1
    assert butai("check", tmp_path / "fails.kis").returncode == 1
    assert butai("play", tmp_path / "fails.kis").returncode == 1
    assert butai("check", tmp_path / "absent.kis").returncode == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fails.kis", "warns.kis"]


def test_a_person_at_a_terminal_is_waited_for_and_asked(game):
    ours, theirs = pty.openpty()
    with subprocess.Popen([BUTAI, "play", game], stdin=theirs, stdout=theirs, stderr=theirs) as run:
        os.write(ours, b"\n9\n2\n\n")
        assert run.wait(60) == 0
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert shown.count("1-2, or q>") == 2
    assert "> Right" in shown and "[The end: (Go::Right" in shown
