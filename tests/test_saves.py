"""Saves, through `butai play`: in the same build, after patches, and when they are not sound."""

import os
import random
import re
import shutil

import pytest

from harness import MANIFEST, ROOT, butai, json_lines, write_files
from random_story import jumping_story, random_story
from saving import across, choice, edited, load, save, say, scene, shown, story, write_game

SEEDS = range(int(os.environ.get("BUTAI_SAVE_SEEDS", 4)))
STORED = ROOT / "tests/stored"
EARLY = choice("early", "Up", "Left") + ";\n"
FORK = ("match " + choice("fork", "Left", "Right") + " {\nGo::Left => {" + say("went left") +
        "}\nGo::Right => {" + say("went right") + "}\n_ => {" + say("went astray") + "} }\n")
WITH_MIDDLE = ('t!["Right"]', 't!["Middle"] => Go::Middle, t!["Right"]')


def test_the_old_last_label_runs_its_branch_after_an_arm_is_inserted(tmp_path):
    old = story(say("one") + FORK)
    done = across(tmp_path, old, edited(old, *WITH_MIDDLE), ["--steps", 2], ["--choose", 3])
    assert shown(done) == [["Left", "Middle", "Right"], "went right", None]


@pytest.mark.parametrize("edit", [
    WITH_MIDDLE, ("Left, Middle, Right", "Right, Left, Middle"), ('t!["Right"]', 't!["East"]')])
def test_a_route_keeps_the_arm_that_was_picked(tmp_path, edit):
    old = story("let mut n: Int<0, 9> = 1;" + FORK + 's!(t!["last " {n}]);')
    new = edited(edited(old, *edit), "= 1;", "= 2;")
    done = across(tmp_path, old, new, ["--choose", 2, "--steps", 2])
    assert shown(done) == ["went right", "last 2", None], "replayed, so with today's value"


def test_a_line_is_found_corrected_below_inserted_ones(tmp_path):
    old = story(say("The sea.", "I saw teh lamp.", "It was lit."))
    new = story(say("a", "b", "c", "The sea.", "I saw the lamp.", "It was lit."))
    done = across(tmp_path, old, new, ["--steps", 2])
    assert (shown(done), done.stderr) == (["I saw the lamp.", "It was lit.", None], "")


@pytest.mark.parametrize("patch", ["", say("new"), EARLY])
def test_a_hidden_arm_stays_hidden(tmp_path, patch):
    body = "KEY = false;" + edited(FORK, 't!["Left"]', 't!["Up"] if KEY => Go::Up, t!["Left"]')
    old, new = (story(first + body, "static mut KEY: bool = true;") for first in ("", patch))
    assert shown(across(tmp_path, old, new, [])) == [["Left", "Right"]]


@pytest.mark.parametrize("before, step, after, rest", [
    ("a … b … c", 4, "… x a … b … c", "… c"),  # Which of several alike.
    ("a … b … c", 4, "a b … c", "… c"),
    ("a … b … c", 2, "a b … c", "b … c"),
    ("a … b … c", 2, "a …… b … c", "…… b … c"),
    ("… … … …", 3, "x … … … … y", "… … y"),
    ("a b c d e", 2, "a c d b e", "b e"),  # Moved.
    ("a b c", 2, "a 全く別の文 c", "全く別の文 c"),  # Rewritten in its place.
    ("line-40 line-41 line-42", 2, "line-40 line-42", "line-42"),
    ("a b c", 3, "a b", "b"),
])
def test_a_step_is_told_from_those_like_it(tmp_path, before, step, after, rest):
    done = across(tmp_path, story(say(*before.split())), story(say(*after.split())),
                  ["--steps", step])
    assert shown(done)[:-1] == rest.split()


def test_a_scene_that_is_called_again_is_resumed_under_its_own_caller(tmp_path):
    aside = scene("Aside()", say("aside"))
    body = say("a") + "Aside();" + say("b") + "Aside();" + say("c")
    done = across(tmp_path, story(body, aside), story("Aside();" + body, aside), ["--steps", 4])
    assert shown(done) == ["aside", "c", None]


def test_lines_may_move_to_a_new_scene_and_scenes_be_renamed(tmp_path):
    old = story(say("a", "b", "c") + "Coda();" + say("f"), scene("Coda()", say("d", "e")))
    new = story(say("a") + "Middle(); Ending();" + say("f"),
                scene("Middle()", say("b", "c")) + scene("Ending()", say("d", "e")))
    assert shown(across(tmp_path, old, new, ["--steps", 3]))[0] == "c"
    assert shown(across(tmp_path, old, new, ["--steps", 5])) == ["e", "f", None]


STATE = """
enum Mood { Calm, Glad }
struct Bag { key: bool, coins: Int<0, 9> }
static mut BAG: Bag = Bag { key: false, coins: 0 };
static mut MOOD: Mood = Mood::Calm;
static mut NOTE: Text = "none";
""" + scene("Pay(purse: &mut Int<0, 9>, times: &mut Int<0, 9>)",
            say("pay") + "*purse -= 1; *times += 1;")
SPENDING = story(
    'BAG.coins = 8; MOOD = Mood::Glad; NOTE = t!["a leter"]; let mut times: Int<0, 9> = 0;'
    "for lap in 0..3 { Pay(&mut BAG.coins, &mut times);"
    's!(t![{lap} " " {times} " " {BAG.coins} " " {NOTE} {if MOOD == Mood::Glad { "!" } else '
    '{ "." }}]); }', STATE)


@pytest.mark.parametrize("edits, second, last", [
    ([], "1 2 6 a leter!", "2 3 5 a leter!"),
    ([("{ Calm, Glad }", "{ Glad, Sad, Calm }"),
      ("key: bool, coins: Int<0, 9>", "coins: Int<0, 9>, map: bool, key: bool"),
      ("key: false,", "key: false, map: true,"),
      ("static mut BAG", "static mut NEW: Int<0, 9> = 7; static mut BAG"),
      ("{lap}", "{NEW} {lap}")], "71 2 6 a leter!", "72 3 5 a leter!"),
    ([("0..3", "0..4")], "1 2 6 a leter!", "3 4 4 a leter!"),
    ([("let mut times", "let mut extra: Int<0, 9> = 4; let mut times"),
      ("{lap}", "{extra}")], "4 2 6 a leter!", "4 3 5 a leter!"),
    ([("Int<0, 9>", "Int<0, 5>")] * 2 + [("= 8", "= 5")], "1 2 4 a leter!", "2 3 3 a leter!"),
])
def test_a_new_early_choice_resumes_from_the_snapshot(tmp_path, edits, second, last):
    new = edited(SPENDING, "BAG.coins = 8", EARLY + "BAG.coins = 8")
    for edit in edits:
        new = edited(new, *edit)
    done = across(tmp_path, SPENDING, new, ["--steps", 3])
    lines = shown(done)
    assert (lines[0], lines[1], lines[-2], done.stderr) == ("pay", second, last, "")


def test_a_variable_keeps_its_instance_of_a_generic_function(tmp_path):
    items = "const fn n<const N: i64>() -> Int<0, 9> { if N == 1 { 1 } else if N == 2 { 2 } " \
        "else { 3 } }\nstatic mut PICK: const fn() -> Int<0, 9> = n::<1>;"
    body = "PICK = n::<2>;" + say("a") + "s!(t![{PICK()}]);"
    new = story(EARLY + "PICK = n::<3>;" + body, items)
    assert shown(across(tmp_path, story(body, items), new, ["--steps", 1])) == ["a", "2", None]


def test_a_resumed_game_can_be_saved_and_patched_again(tmp_path):
    second = edited(SPENDING, "BAG.coins = 8", EARLY + "BAG.coins = 8")
    across(tmp_path, SPENDING, second, ["--steps", 1], ["--steps", 4, "--save",
                                                        tmp_path / "slot.save"])
    assert shown(load(tmp_path))[0] == "1 2 6 a leter!"
    write_game(tmp_path, edited(second, '" " {times}', '"/" {times}'))
    assert shown(load(tmp_path))[:3] == ["1/2 6 a leter!", "pay", "2/3 5 a leter!"]


def test_a_rebalanced_counter_does_not_take_a_player_off_their_branch(tmp_path):
    old = story("TRUST += 2; if TRUST >= 2 {" + say("in") + 's!(t![{TRUST}]); } else {' +
                say("out") + "}", "static mut TRUST: Int<0, 5> = 0;")
    done = across(tmp_path, old, edited(old, "+= 2", "+= 1"), ["--steps", 1])
    assert shown(done) == ["in", "2", None]


def test_when_nothing_fits_the_last_point_that_does_is_offered(tmp_path):
    opening = say("one") + choice("door", "Left", "Right") + ";" + say("two")
    old = story(opening + "if " + choice("fork", "Left", "Right") + " == Go::Right { Cellar(); }",
                scene("Cellar()", say("dark", "damp")))
    new = story(opening + choice("fork", "Left", "Up") + ";" + say("end"))
    done = across(tmp_path, old, new, ["--choose", "1,2", "--steps", 6], status=2)
    assert not done.stdout and "no longer be reached" in done.stderr
    assert "--or-earlier" in done.stderr
    assert shown(load(tmp_path, "--or-earlier")) == [["Left", "Up"]]


def test_a_patch_that_leads_into_endless_lines_does_not_hang_a_load(tmp_path):
    old = story("if LOST { loop {" + say("round") + "} }" + FORK, "static mut LOST: bool = false;")
    done = across(tmp_path, old, edited(old, "= false", "= true"), ["--choose", 1])
    assert shown(done) == ["went left", None]


def test_a_new_local_with_no_value_is_not_made_up(tmp_path):
    old = story(say("a", "b", "c"))
    new = story("let way = " + EARLY + say("a", "b") + "if way == Go::Up { s!(); }" + say("c"))
    across(tmp_path, old, new, ["--steps", 2], status=2)
    assert shown(across(tmp_path, old, new, ["--steps", 3])) == ["c", None]


def test_a_screenplay_keeps_its_arms_by_their_labels(tmp_path):
    old = "# Gate\nWhich way?\n* Shop\n    Bread.\n* Go home\n    @set tired\nLater.\n" \
        "@if tired\n    Asleep.\nDawn.\n"
    new = edited(edited(old, "* Go home", "* Harbour\n    Gulls.\n* Go home now"), "Later.",
                 "@set late\nLater.\n@if late\n    Late.")
    done = across(tmp_path, old, new, ["--choose", 2, "--steps", 3], entry="main.play")
    assert shown(done)[:4] == ["Later.", "Late.", "Asleep.", "Dawn."]


def test_the_screen_survives_by_replay_and_by_resuming(tmp_path):
    game = shutil.copytree(STORED / "game", tmp_path / "game")
    source = (game / "main.kix").read_text()
    expected = json_lines(save(game, "--choose", "2,1,2", "--steps", 14))[-1]
    for patched in (edited(source, "Harbour", "Port"),
                    edited(source, "    if RETURNED", 'choice!{ id = "x", t!["x"] => Go::Rest };'
                           "if RETURNED")):
        (game / "main.kix").write_text(patched)
        assert json_lines(load(game, "--steps", 1)) == [expected]
    (game / "main.kix").write_text(edited(patched, 'asset("night.png")', "DAY"))
    assert json_lines(load(game, "--steps", 1))[0]["text"] == expected["text"]


def test_names_unlocks_and_time_outs(tmp_path):
    game = shutil.copytree(STORED / "game", tmp_path / "game")
    data = ["--data-dir", tmp_path / "data"]
    steps = json_lines(save(game, "--name", "hero=%s {0} [n]\\", *data))
    assert (steps[1]["who"], steps[2]["arms"]) == \
        ("%s {0} [n]\\", ["Sail on", "Fish", "(time runs out)"])
    assert shown(load(game, "--choose", 3))[1] == "We ate them all."
    assert json_lines(load(game, "--choose", 3))[2]["who"] == "%s {0} [n]\\"
    assert shown(load(game, "--choose", "random", *data))[-2:] == ["Harbour.", None]
    assert shown(save(game, *data))[1] == "You have been here before."


def test_a_story_that_ends_is_saved_at_its_last_step(tmp_path):
    save(write_game(tmp_path, story(say("a", "b"))))
    assert shown(load(tmp_path)) == ["b", None]


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]


def test_an_unsound_save_is_refused_and_changes_nothing(tmp_path):
    save(write_game(tmp_path, story(say("a", "b"))), "--steps", 1)
    slot, kept = tmp_path / "slot.save", tmp_path / "kept.save"
    sound = slot.read_bytes()
    assert b"Main" not in sound
    kept.write_bytes(sound)
    for data, reason in [(b"", "damaged"), (sound[:20], "damaged"), (sound[:-1], "damaged"),
                         (sound + b"\n", "damaged"), (flipped(sound, 20), "damaged"),
                         (flipped(sound, len(sound) // 2), "damaged"),
                         (sound[:7] + b"\2" + sound[8:], "newer version"),
                         (b"PK\3\4" * 99, "other kind of file")]:
        slot.write_bytes(data)
        done = load(tmp_path, "--save", kept, "--or-earlier", status=2)
        assert reason in done.stderr and not done.stdout
        assert (slot.read_bytes(), kept.read_bytes()) == (data, sound)
    slot.write_bytes(sound)
    write_files(tmp_path, {"kagari.toml": edited(MANIFEST, '"test"', '"other"')})
    assert "another game" in load(tmp_path, status=2).stderr


@pytest.mark.parametrize("options, complaint", [
    (["--load", "absent"], "cannot read"), (["--load", "."], "not a regular file"),
    (["--save", "absent/slot"], "cannot save"), (["--save", "."], "not a regular file"),
    (["--load", "x", "--entry", "Main"], "says where to start"), (["--name", "x"], "KEY=TEXT"),
    (["--lang", "tlh"], "no language"), (["--data-dir", "main.kix/data"], "could not be written")])
def test_bad_usage(tmp_path, options, complaint):
    done = butai("play", write_game(tmp_path, story(say("a"))), *options, cwd=tmp_path)
    assert done.returncode == 2 and complaint in done.stderr


def test_a_save_of_version_1_loads_by_each_means(tmp_path):
    game = shutil.copytree(STORED / "game", tmp_path / "game")
    shutil.copy(STORED / "v1/manual-0.save", game / "slot.save")
    source = (game / "main.kix").read_text()
    results = []
    for edit in [("", ""), ("Harbour", "Port"), ('"plan"', '"scheme"')]:
        (game / "main.kix").write_text(edited(source, *edit))
        results.append(json_lines(load(game, "--choose", "1,2")))
    assert results[0] == results[1] == results[2]
    assert "凪" in [step["who"] for step in results[0]]


def at_start(source, statement):
    return re.sub(r"(fn Main\(.*?{)", r"\1" + statement, source)


def numbered(source):
    """Random stories say `x` on every line; some of them get words of their own."""
    rng, count = random.Random(0), iter(range(10 ** 6))
    return re.sub(r't!\["x"\]', lambda _: f't!["line {next(count)} of the tale"]'
                  if rng.random() < 0.7 else 't!["x"]', source)


def edit_at_random(source, rng):
    """Inserts and rewords lines, and reorders variants and variables, leaving the story's course
    as it is."""
    lines = []
    for line in source.split("\n"):
        if line.startswith("s!(") and rng.random() < 0.3:
            lines.append(f's!(t!["NEW {rng.random()}"]);')
        lines.append(line.replace("of the tale", "of this tale") if rng.random() < 0.3 else line)
    text = edited("\n".join(lines), "Calm, Cross, Glad", "Glad, Calm, Cross")
    return edited(text, "static mut A:", "static mut FIRST: bool = true;\nstatic mut A:")


def course(done):
    return [(step.get("arms"), (step.get("text") or "").replace("of this", "of the"),
             step.get("screen"), step.get("end"))
            for step in json_lines(done) if not (step.get("text") or "").startswith("NEW")]


@pytest.mark.parametrize("write", [random_story, jumping_story])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_stories_go_on_alike_after_random_edits(tmp_path, write, seed):
    rng, source = random.Random(seed), numbered(at_start(write(seed), 's!(t!["x"]);'))
    game = write_game(tmp_path, source)
    options = ["--json", "--choose", "random", "--seed", seed]
    whole = butai("play", game, *options, "--steps", 60)
    count = sum("end" not in step for step in json_lines(whole))
    saved = course(save(game, *options[1:], "--steps", rng.randint(1, count)))[-1]
    options += ["--load", game / "slot.save", "--steps", 60]
    expected = course(butai("play", game, *options))
    assert expected[0] == saved
    patched = edit_at_random(source, rng)
    early = 'choice!{ id = "early", t!["NEW"] => Pick::P0 };'
    for version in (patched, at_start(patched, early)):
        done = butai("play", write_game(tmp_path, version), *options)
        actual = course(done)
        assert actual and actual == expected[:len(actual)], done.stderr
        assert len(actual) >= min(len(expected), 20)
