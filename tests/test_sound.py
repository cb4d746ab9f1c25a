"""What a game sounds like, measured on the audio.wav of headless runs.

The sound files are ramps and steady levels, so one sample tells what is playing and from where.
"""

import numpy as np
import pytest
from pytest import approx

from harness import ROOT
from playing import RATE, Run, render, wav, write_game
from systems import system

SOUNDS = {
    "ramp.wav": wav(np.arange(2 * RATE) / RATE / 4),  # A quarter of the seconds into it.
    "low.wav": wav(np.full(RATE, 0.1)),
    "high.wav": wav(np.full(RATE, 0.4)),
}


def play(name):
    return f's.play(sound(asset("{name}.wav")));'


def music(name, fade="switch()", channel="music()"):
    return f's.{channel}.change(looped(asset("{name}.wav"))).apply_animation({fade});'


def record(folder, steps, items, script):
    return Run(write_game(folder, steps, items, SOUNDS), script, "--audio").sound()


def record_renders(folder, bodies, script):
    """Plays a step without text for each render."""
    return record(folder, "".join(f"s!(render = r{i});" for i in range(len(bodies))),
                  "".join(render(f"r{i}", body) for i, body in enumerate(bodies)), script)


def assert_levels(sound, expected):
    """`expected` maps milliseconds to samples."""
    assert {ms: sound[ms * RATE // 1000] for ms in expected} == approx(expected, abs=0.002)


def test_the_same_track_plays_on_until_it_is_replayed(tmp_path):
    items = render("start", music("ramp")) + render("again", music("ramp", "crossfade(ms(80))")) \
        + render("keyframe", music("ramp"), "Screen::empty()") \
        + render("replay", "s.wait(ms(100)); s.replay_bgm();") \
        + render("silent", "", "Screen::empty()")
    steps = "".join(f"s!(render = {r});" for r in "start again keyframe replay silent".split())
    sound = record(tmp_path, steps, items, "wait 400; key Enter; " * 4 + "wait 100")
    assert len(sound) == 1700 * RATE // 1000
    assert sound[RATE // 50:RATE * 13 // 10] == approx(
        np.arange(RATE // 50, RATE * 13 // 10) / RATE / 4, abs=1e-4)
    assert_levels(sound, {1400: 0.025, 1590: 0.0725, 1650: 0})


def test_loop_points_are_exact(tmp_path):
    sound = record_renders(tmp_path, [
        's.music().change(looped(asset("ramp.wav")).region(ms(200), Some(ms(450))))'
        ".apply_animation(switch());"], "wait 950")
    frames = np.concatenate([np.arange(21600), np.arange(9600, 21600), np.arange(9600, 21600)])
    assert sound[1000:] == approx(frames[1000:] / RATE / 4, abs=1e-4)


@pytest.mark.parametrize("region, start, lap", [("", 4800, 7200),
                                                (".region(ms(50), None)", 2400, 12000)])
def test_a_files_loop_tags_apply_unless_a_region_is_given(tmp_path, region, start, lap):
    items = render("r", f's.music().change(looped(asset("a.ogg")){region})'
                   ".apply_animation(switch());")
    game = write_game(tmp_path, "s!(render = r);", items,
                      {"a.ogg": (ROOT / "tests/media/looping.ogg").read_bytes()})
    sound = Run(game, "wait 600", "--audio").sound()
    first, second = sound[start:start + lap], sound[start + lap:start + 2 * lap]
    assert first.max() > 0.1 and second == approx(first, abs=1e-4)


def test_fades(tmp_path):
    sound = record_renders(tmp_path, [
        music("low"),
        music("high", "crossfade(ms(400))"),
        music("low", "fade_out_in(ms(200), ms(200))"),
        "s.music().volume().change(0.5).apply_animation(tween(ms(400)));",
        "s.music().stop().apply_animation(crossfade(ms(400)));",
    ], "wait 500; key Enter; " * 4 + "wait 500")
    assert_levels(sound, {400: 0.1, 700: 0.25, 950: 0.4, 1100: 0.2, 1200: 0, 1300: 0.05,
                          1450: 0.1, 1700: 0.075, 1950: 0.05, 2200: 0.025, 2450: 0})


def test_ambience_channels_are_independent(tmp_path):
    sound = record_renders(tmp_path, [
        music("high") + "".join(music("low", channel=f"ambience({i})") for i in range(4)),
        "s.ambience(3).stop().apply_animation(switch());",
    ], "wait 1200; key Enter; wait 100")
    assert_levels(sound, {100: 0.8, 1100: 0.8, 1250: 0.7})


def test_one_shots_outlive_their_step_until_stopped(tmp_path):
    sound = record_renders(tmp_path, [
        music("low") + 's.play(sound(asset("ramp.wav")).range(secs(1), None).volume(0.5)'
        ".delay(ms(105)));",
        "",
        "s.stop_sounds(ms(100));",
    ], "wait 200; key Enter; wait 200; key Enter; wait 200")
    assert_levels(sound, {104: 0.1, 305: 0.25, 550: 0.1})
    assert np.argmax(sound > 0.101) == approx(105 * RATE // 1000, abs=24)


def test_a_click_discards_unstarted_sounds_but_keeps_a_track_change(tmp_path):
    sound = record_renders(tmp_path, ["s.wait(ms(300));" + play("high") + music("low")],
                           "wait 100; key Enter; wait 400")
    assert_levels(sound, {90: 0, 150: 0.1, 400: 0.1})


def test_a_barrier_waits_for_a_sound_to_end(tmp_path):
    sound = record_renders(tmp_path, [play("low") + "s.barrier();" + play("high")], "wait 1100")
    assert_levels(sound, {990: 0.1, 1020: 0.4})


def test_a_voice_starts_with_the_text_and_ends_at_the_next_step(tmp_path):
    sound = record(tmp_path, 's!(render = late, voice = asset("high.wav"), t!["Hello"]);'
                   's!(render = late, voice = asset("low.wav"), t!["Goodbye"]);',
                   render("late", "s.wait(ms(200)); s.begin_text();"),
                   "wait 500; key Enter; wait 100; key Enter; wait 50")
    assert_levels(sound, {190: 0, 220: 0.4, 490: 0.4, 550: 0, 630: 0.1})


def test_a_sound_at_a_mark_follows_the_reveal(tmp_path):
    sound = record(tmp_path, 's!(render = cue, t![!["abcd"](speed(ms(50))) !["e"](click_wait())'
                   ' !["f"](pause(ms(100)).and(mark(1)))]);',
                   render("cue", "s.at_mark(std::narrative::Mark(1));" + play("high")),
                   "wait 50; key Enter; wait 450; key Enter; wait 200")
    assert np.argmax(sound > 0.001) == approx(625 * RATE // 1000, abs=24)


def test_skipping_keeps_the_music_and_drops_the_rest(tmp_path):
    sound = record(tmp_path, 's!(t!["a"]); s!(render = busy, voice = asset("high.wav"), t!["b"]);'
                   'choice!{ id = "c", t!["c"] => Go::On };',
                   "enum Go { On }" + system(skip_unread="true")
                   + render("busy", play("high") + "s.wait(secs(9));" + music("low")),
                   "down Control; wait 200")
    assert sound.max() == approx(0.1, abs=0.002) and sound[-1] == approx(0.1, abs=0.002)
