"""Actors in play: their actions, balloons and triggers, and saves in the middle of an event."""

import numpy as np
import pytest

import studio
from building import build, light_butai  # noqa: F401
from harness import butai, json_lines, write_files
from playing import RATE, RED, Run, png, wav, write_game
from test_fields import COVERS, FROM_ABOVE, PLACES, aki, explore, field_game, hold, near

ACTORS = """use std::actor::*; use std::screen::audio::sound;
const HERO: Actor = actor(AKI.name).player();
"""
FRIEND = "const FRIEND: Actor = actor(REN.name).walker(REN)%s;\n"
LOAD = "key F9; wait 300; click 540 420; move 0 0; "
PAPER = (253, 251, 245)


def event_game(folder, steps, habits="", **options):
    return field_game(folder, steps, items=ACTORS + FRIEND % habits + COVERS, **options)


def has_balloon(image, paper=PAPER):
    return (image == paper).all(-1).sum() > 2000


def balloons(game, *options):
    lines = json_lines(butai("play", game, "--json", *options))
    return [(line["who"], line["balloon"]) for line in lines if "balloon" in line]


WALK = """s!(render = stage, t!["Before"]);
req(FRIEND, 3, || { wait_ticks(30); req_wait(HERO, 1, || mes(t!["Wait for me"])); });
req(HERO, 3, || { glide(-3.0, 0.0, 0.0, 60); move_to("start"); move_beside(FRIEND, 0.0, -2.0); });
join();
s!(t!["After"]);"""


def test_an_interrupted_action_resumes_and_saves_and_rollback_restore_it(tmp_path):
    """She glides for half a second, speaks for 1.7 s, and then glides for the other half."""
    game = event_game(tmp_path, WALK)
    run = Run(game, "wait 500; key Enter; wait 1000; capture speaking; key F5; wait 6000; "
              "capture after; " + LOAD + "wait 100; capture loaded; wait 6000; capture again; "
              "key Backspace; wait 100; capture back; key Enter; wait 1000; capture repeated")
    assert has_balloon(run["speaking"]) and aki(run["speaking"]) == near(-1.5, 3)
    assert not has_balloon(run["after"]) and aki(run["after"]) == near(2, 1)
    assert has_balloon(run["loaded"]) and aki(run["loaded"]) == near(-1.5, 3)
    assert aki(run["again"]) == near(2, 1)
    assert not has_balloon(run["back"]) and abs(aki(run["back"])[0]) < 0.09
    assert has_balloon(run["repeated"]) and aki(run["repeated"]) == near(-1.5, 3)


def test_an_event_begins_where_its_staging_would_begin_a_line(tmp_path):
    game = event_game(tmp_path, """
        std::story::pass_step(|s| { let mut s = stage(s); s.wait(secs(3)); s.begin_text(); s });
        req_wait(FRIEND, 3, || mes(t!["Now"]));
        s!(t!["After"]);""")
    run = Run(game, "wait 500; capture staging; wait 3000; capture begun")
    assert not has_balloon(run["staging"]) and has_balloon(run["begun"])


def test_a_click_ends_a_balloon_and_skipping_ends_the_event(tmp_path):
    game = event_game(tmp_path, WALK + 's!(render = to_red, t!["Unread"]);')
    run = Run(game, "wait 500; key Enter; wait 700; key Enter; wait 100; capture clicked; "
              "wait 4000; key Backspace; down Control; wait 100; up Control; capture skipped; "
              "key F3; wait 20; capture listed")
    assert not has_balloon(run["clicked"]) and aki(run["clicked"])[0] < -1.55
    assert aki(run["skipped"]) == near(2, 1)
    assert (run["listed"][:40, :300] != run["skipped"][:40, :300]).any()


def test_talk_and_touch_tasks_run_while_the_player_walks(tmp_path):
    game = event_game(tmp_path, explore('examine("far")'),
                      '.balloon(rgb(9, 9, 90), WHITE)'
                      '.on_talk(|| mes(t!["Good day to you"])).on_touch(|| req(HERO, 0, thrown))')
    game.write_text(game.read_text() + "#[task] pushdown fn thrown() { glide(-3.0, 0.0, 0.0, 5); }")
    run = Run(game, "wait 100; key Enter; wait 50; capture far; " + hold("Right", 200) +
              "key Enter; " + hold("Left", 200) + "capture talking; wait 3000; " +
              hold("Right", 340) + "capture thrown")
    assert not has_balloon(run["far"], (9, 9, 90))
    assert has_balloon(run["talking"], (9, 9, 90)) and aki(run["talking"]) == near(0, 3)
    assert aki(run["thrown"])[0] < -1.4


def test_poses_hops_sounds_and_the_party(tmp_path):
    game = event_game(
        tmp_path, """s!(render = stage); req_wait(SECOND, 0, || {
            play_sound(sound(asset("beep.wav"))); pose(asset("green.png"), 1, 60); });
            s!(render = to_red);""",
        staging=PLACES + FROM_ABOVE + "s.field().set_party([REN, AKI]);",
        assets={"beep.wav": wav(np.full(24000, 0.5)), "green.png": png((0, 200, 0), (8, 8))})
    game.write_text(game.read_text() + 'const SECOND: Actor = actor("Second").party(1);')
    run = Run(game, "key Enter; wait 400; capture sounding; wait 400; capture posing; wait 900; "
              "capture over", "--audio")
    assert aki(run["sounding"]) == near(0, 3) and abs(run.sound()[9600]) > 0.1
    assert not (run["posing"] == (255, 0, 255)).all(-1).any()
    assert (run["posing"] == (0, 200, 0)).all(-1).sum() > 2000
    assert tuple(run["over"][360, 640]) == RED


def test_a_player_who_is_put_out_of_reach_gets_a_menu(tmp_path):
    game = event_game(tmp_path, 's!(render = stage); req_wait(HERO, 0, || warp_to("pillar"));' +
                      explore("talk(REN)"))
    run = Run(game, "key Enter; wait 500; key Digit1; wait 100; capture picked")
    assert tuple(run["picked"][360, 640]) == RED


def test_a_later_start_finds_everyone_where_earlier_steps_left_them(tmp_path):
    game = event_game(tmp_path, """s!(render = stage);
        req_wait(HERO, 0, || glide(-2.0, 0.0, -2.0, 300));
        s!();
        let _ = explore!{ id = "e", render = stage, enter("gate") => Go::A };
        s!();""")
    for line, place in [(4, near(-2, 1)), (6, pytest.approx((0, -5), abs=1))]:
        run = Run(game, "capture start", "--at", f"main.kix:{line}", story=False)
        assert aki(run["start"]) == place


def test_an_unchecked_deadlock_stops_the_game_with_its_report(tmp_path):
    game = event_game(tmp_path, "req_wait(HERO, 3, || req_wait(HERO, 3, || wait_ticks(1)));")
    assert "waits for Aki" in Run(game, "wait 100; expect-crash").stderr


CHAT = """const FROG: Actor = actor("Frog");
#[task] pushdown fn chat() { mes(t!["One"]); wait_ticks(200); mes(t!["Two"]); }
"""
CHAT_STEPS = 'req(FROG, 3, chat); s!(t!["A"]); s!(t!["B"]); join(); s!(t!["C"]);'


def test_balloons_are_translated_in_a_built_game_too(light_butai, tmp_path):  # noqa: F811
    game = studio.write_game(tmp_path / "game", CHAT_STEPS, CHAT)
    studio.translate(game, {"Frog": "Frosch", "Two": "Zwei"})
    build(light_butai, game, tmp_path / "out")
    for played in (game, tmp_path / "out"):
        assert balloons(played, "--lang", "de") == [("Frosch", "One"), ("Frosch", "Zwei")]


def test_a_balloon_has_its_speaker_in_sheets_and_lasts_as_long_as_its_recording(tmp_path):
    game = studio.write_game(tmp_path, "req(FROG, 1, both); req(TOAD, 1, both); join();"
                             "req_wait(TOAD, 3, || req_wait(FROG, 3, || chat()));", CHAT + """
        const TOAD: Actor = actor(t!["Toad"]);
        #[task] pushdown fn both() { mes(t!["Croak"]); }""")
    rows = {row["source"]: row for row in studio.refresh(game)}
    assert [rows[line]["speaker"] for line in ("One", "Two", "Croak")] == ["Frog", "Frog", ""]

    def ticks():
        return json_lines(butai("play", game, "--events", "--json"))[-2]["event_ticks"]

    unvoiced = ticks()
    write_files(game, {f"assets/voices/{rows['One']['id']}.wav": wav(np.zeros(3 * RATE))})
    assert ticks() - unvoiced == (180 + 18) - (70 + 3 * len("One"))
    listed = json_lines(butai("voices", game, "--json"))
    assert sorted(line["who"] or "" for line in listed) == ["", "Frog", "Frog"]


def test_the_backlog_of_a_loaded_game_has_balloons_as_it_has_lines(tmp_path):
    said = write_game(tmp_path / "said", 's!(who = "Frog", t!["One"]); s!(who = "Frog", t!["Two"]);'
                      's!(t!["End"]);')
    acted = write_game(tmp_path / "acted", 'req_wait(FROG, 3, chat); s!(t!["End"]);', CHAT)
    look = "wait 1000; key F5; " + LOAD + "wait 3000; key L; wait 1000; capture log"
    assert (Run(said, "wait 500; key Enter; wait 500; key Enter; " + look)["log"] ==
            Run(acted, "wait 7000; " + look)["log"]).all()


@pytest.mark.parametrize("old, new, said", [
    ("", "", ["Two"]),
    ('"Two"]', '"Too"]', ["Too"]),
    ("200", "900", ["Two"]),
    ("wait_ticks(200);", "req(FROG, 0, || wait_ticks(1));", []),
])
def test_a_task_goes_on_in_a_patched_game_unless_its_outline_has_changed(old, new, said, tmp_path):
    studio.write_game(tmp_path, CHAT_STEPS, CHAT)
    assert balloons(tmp_path, "--steps", 2, "--save", tmp_path / "s") == [("Frog", "One")]
    studio.write_game(tmp_path, CHAT_STEPS, CHAT.replace(old, new))
    assert [words for _, words in balloons(tmp_path, "--load", tmp_path / "s")] == said


def test_requests_since_the_last_step_begin_again_if_their_outline_has_changed(tmp_path):
    studio.write_game(tmp_path, CHAT_STEPS, CHAT)
    balloons(tmp_path, "--steps", 1, "--save", tmp_path / "s")
    studio.write_game(tmp_path, CHAT_STEPS, CHAT.replace("wait_ticks(200);", ""))
    assert balloons(tmp_path, "--load", tmp_path / "s") == [("Frog", "One"), ("Frog", "Two")]
