"""`butai shot` and `butai run --at`: the player, started in the middle of a playthrough."""

import numpy as np
import pytest
from harness import butai, json_lines
from PIL import Image
from playing import ARMS, BLUE, GREEN, RATE, RED, Run, game, menu_game, render, wav

STEPS = f"""s!(render = red, t!["First."]);
PICKED = choice!{{ id = "c", {ARMS} }};
if PICKED == Go::Green {{ s!(render = green); }}
s!(who = "Ren", t!["Here " ![""](click_wait()) "we are."]);
Inner();
s!(render = gray);"""
ITEMS = """static mut PICKED: Go = Go::Red;
#[scene] pushdown fn Inner() { s!(render = to_blue, t!["Inside."]); }
use std::narrative::text::click_wait;
""" + render("to_blue", 's.background().change(asset("blue.png")).apply_animation(fade(ms(800)));')
HERE, INSIDE = "main.kix:5", "main.kix:10"


@pytest.fixture
def story(tmp_path):
    return game(tmp_path, STEPS, ITEMS)


def shot(story, *options):
    path = story.parent / "shot.png"
    done = butai("shot", story, "-o", path, *options)
    assert done.returncode == 0, done.stderr
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def corner(picture):
    return tuple(picture[10, 10])


def test_a_settled_shot_is_what_a_reader_sees_who_got_there(story):
    played = Run(story, "key Enter; key Enter; wait 500; key Digit2; key Enter; wait 1000; "
                        "key Enter; wait 60000; capture here")["here"]
    assert corner(played) == GREEN
    assert np.array_equal(shot(story, "--at", HERE, "--when", "PICKED == Go::Green"), played)


def test_a_timed_shot_shows_the_steps_own_transition(story):
    played = Run(story, "key Enter; key Enter; wait 500; key Digit1; wait 1000; key Enter; "
                        "wait 1000; key Enter; wait 100; capture early")["early"]
    assert corner(played) not in (RED, BLUE)
    assert np.array_equal(shot(story, "--at", INSIDE, "--ms", 100), played)


def test_run_goes_on_with_the_call_stack_of_a_route(story):
    (found,) = json_lines(
        butai("route", story, "--to", INSIDE, "--when", "PICKED == Go::Green", "--json"))
    run = Run(story, "capture a; wait 2000; capture b; key Enter; capture c",
              "--route", found["route"])
    assert [corner(run[name]) for name in "abc"] == [GREEN, BLUE, (120, 120, 120)]
    elsewhere = Run(story, "wait 1", "--route", found["route"], "--at", HERE, status=2)
    assert f"does not end at {HERE}" in elsewhere.stderr


def test_the_music_plays_at_once_and_earlier_sounds_do_not(tmp_path):
    start = render("start", 's.music().change(looped(asset("low.wav")))'
                            '.apply_animation(crossfade(ms(5000)));'
                            's.play(sound(asset("high.wav")));')
    sounds = {"low.wav": wav(np.full(RATE, 0.1)), "high.wav": wav(np.full(RATE, 0.4))}
    source = game(tmp_path, "s!(render = start);\ns!();\ns!();", start, sounds)
    for line in [3, 4]:
        sound = Run(source, "wait 200", "--audio", "--at", f"main.kix:{line}").sound()
        assert sound[RATE // 10] == pytest.approx(0.1, abs=0.002)


def test_a_menu_over_the_limit_stops_a_shot(tmp_path):
    source = menu_game(tmp_path, 'for i in 3..1001 { s.choice_menu().disabled_arm(1, t!["a"]); }')
    source.write_text(source.read_text().replace("} { Go::Red", "}\n{ Go::Red"))
    done = butai("shot", source, "--at", "main.kix:2", "-o", tmp_path / "a.png")
    assert done.returncode == 1 and "a menu can show 1000 rows" in done.stderr
    assert not (tmp_path / "a.png").exists()


@pytest.mark.parametrize("command, status, message", [
    ("shot -o a.png", 2, "needs `--at` or `--route`"),
    (f"shot --at {HERE}", 2, "needs `-o FILE`"),
    (f"shot --at {HERE} -o .", 2, "cannot write"),
    (f"shot --at {HERE} -o a.png --ms 21600001", 2, "at most 21600000"),
    (f"shot --at {HERE} -o a.png --when false", 1, "no playthrough reaches"),
    ("shot --route r1 -o a.png", 2, "damaged"),
    ("shot --route r1 --when true -o a.png", 2, "`--when` cannot"),
    ("run --when true", 2, "needs `--at`"),
    (f"run --at {HERE} --entry Main", 2, "the route picks the entry"),
    ("run --seed 3", 2, "`--seed` needs `--headless`"),
])
def test_refusals(story, command, status, message):
    done = butai(*command.split(), story, cwd=story.parent)
    assert done.returncode == status and message in done.stderr
