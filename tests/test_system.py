"""std::system in the real player: modes, the running game, settings, saves and sound."""

import random
import socket
import threading

import numpy as np
import pytest
from pytest import approx

from playing import (ARMS, BLUE, COLORS, GRAY, GREEN, RATE, RED, SHOW_ANSWER, Run, game, png,
                     render, wav)
from systems import assert_lamps, box, lamps, run_page, system, trace

STEP = "#[shown] static mut STEP: Int<0, 99> = 0;"
SHOW_STEP = "row![lamp(STEP)]"
LEVELS = {"low.wav": wav(np.full(RATE, 0.1)), "high.wav": wav(np.full(RATE, 0.4))}


def lines(count, step='t!["abc"]'):
    return "".join(f"STEP = {i + 1}; s!({step});\n" for i in range(count))


def check_game(folder, steps, expected, items="", assets=None, view=SHOW_STEP, story=True, **more):
    path = game(folder, steps, STEP + items + system(view=view, **more), assets)
    return assert_lamps(lambda script: Run(path, script, story=story), expected)


def backdrop(picture):
    return {color: name for name, color in COLORS.items()}.get(tuple(picture[170, 310]))


def test_the_stack_of_modes(tmp_path):
    run = assert_lamps(lambda script: run_page(tmp_path, """
        row![lamp(1), lamp(LEVEL.get())].on_input(key(Key::D), || nav::dialog(ask))
            .on_input(key(Key::Q), nav::quit)""", script + "; key Q; key Q; capture late", """
        static LEVEL: Setting<u8> = setting(3);
        fn ask() -> Dialog {
            Dialog(row![column![].width(20), lamp(2)].on_input(key(Key::L), || LEVEL.set(4)))
        }
        fn other() -> Overlay { Overlay(row![lamp(5)].on_input(key(Key::G), || nav::goto(last))) }
        fn last() -> RootPage { RootPage(row![lamp(6)].on_input(key(Key::Q), nav::quit)) }""",
                                               bindings=[("O", "Open(other)")]), [
        ("key Escape", [1, 3]),
        ("key D; key L; key Q", [1, 3, 2]),
        ("key O; key O", [5]),
        ("pad East", [1, 3, 2]),
        ("key Escape", [1, 4]),
        ("key O; key G; key Escape", [6]),
    ])
    assert not (run.out / "late.png").exists()


def test_starting_with_arguments_and_leaving_with_a_result(tmp_path):
    check_game(tmp_path, "s!();", [
        ("key A", [7]),
        ("key Enter", [8]),
        ("key B", [0]),
        ("key Enter", [200]),
    ], """
        static GOT: Meta<u8> = meta(0);
        #[entry] #[scene] pushdown fn Next(n: Int<0, 9>) -> Int<1, 10> { STEP = n; s!(); n + 1 }
        fn end() -> RootPage {
            RootPage(row![lamp(GOT.get())].on_input(key(Key::B), || nav::start(Main, (), |_| {})))
        }""", story=False, page="""row![lamp(200)].on_input(key(Key::A), || {
            let seven: Int<0, 9> = 7;
            nav::start(Next, (seven,), |got| { GOT.set(got.into()); nav::goto(end) })
        })""")


def test_what_the_narrative_tells(tmp_path):
    locked = render("lock", 's.choice_menu().disabled_arm(0, t!["Locked"]);')
    check_game(tmp_path, lines(4) + f'choice!{{ id = "c", render = lock, {ARMS} }};' + lines(2), [
        ("wait 0", [1, 0, 1, 0, 1]),
        ("mouse Right", [1, 0, 1, 0, 0]),
        ("key Enter; key Enter; key R", [1, 1, 1, 0, 1]),
        ("key Enter; key Enter; key Enter; key Enter; key Enter", [0, 0, 4, 4, 1]),
        ("key K; key S; key Enter", [1, 0, 5, 0, 1]),
        ("key R; key R; key S", [0, 0, 4, 4, 1]),
    ], locked, bindings=[("R", "RollBack")], view="""
        let (kept, keep) = signal(None);
        row![flag(game.line() != None),
             flag(if let Some(line) = game.line() { line.read } else { false }),
             lamp(game.history().len()),
             lamp(if let Some(menu) = game.menu() { menu.arms.len() } else { 0 }),
             flag(game.hud().text_window == Visibility::Shown)]
            .on_input(key(Key::K), || if let Some(menu) = game.menu() { keep(menu.arms[1].arm) })
            .on_input(key(Key::S), || if let Some(arm) = kept() { game.select(arm) })""")


def test_covering_the_game_suspends_it_at_the_end_of_its_animations(tmp_path):
    slow = render("slow", 's.background().change(asset("red.png")).apply_animation(fade(secs(9)));')
    run = check_game(tmp_path, "s!(render = slow);" + lines(3), [
        ("key A; wait 16; key M; key Enter; wait 5000", [50]),
        ("key Escape; wait 499", [0]),
        ("wait 1", [1]),
    ], slow + """fn menu(game: Narrative) -> GameOverlay {
            GameOverlay(layer![game_screen!(game = game).cover(), row![lamp(50)].cover()])
        }""", bindings=[("M", "OpenInGame(menu)"), ("A", "ToggleAuto")])
    assert backdrop(run[0]) == "red"


def test_the_screen_is_scaled_into_its_box(tmp_path):
    spot = render("spot", """let e = s.entity(EntityId(1)); e.set_plane(Plane::OverWindow);
        e.opacity().change(1.0).apply_animation(instant()); e.set_anchor(TOP_LEFT);
        e.position().change(point(160, 90)).apply_animation(instant());
        e.image().change(asset("spot.png")).apply_animation(cut());""")
    run = check_game(tmp_path, "s!(render = spot);", [("wait 0", [])], spot,
                     {"spot.png": png(BLUE, (40, 20))},
                     view="row![game_screen!(game = game).width(160).height(90)]"
                          ".background(Paint::Color(WHITE))")
    assert box(run[0], BLUE) == (80, 45, 20, 10)


def test_auto_mode_waits_by_length_and_for_the_voice(tmp_path):
    steps = lines(1) + 'STEP = 2; s!(voice = asset("low.wav"), t!["a"]);' \
        f'STEP = 3; s!(t!["a" !["b"](click_wait())]); STEP = 4; choice!{{ id = "c", {ARMS} }};'
    check_game(tmp_path, steps, [
        ("wait 3000; key A; wait 799", [1]),
        ("wait 1", [2]),
        ("wait 999", [2]),
        ("wait 1", [3]),
        ("wait 1199", [3]),
        ("wait 1", [4]),
        ("wait 9000", [4]),
    ], assets=LEVELS, bindings=[("A", "ToggleAuto")])


def test_skipping_passes_only_what_has_been_read_even_in_an_earlier_run(tmp_path):
    steps = lines(6, 'render = slow, t!["a"]') \
        + f'STEP = 9; choice!{{ id = "c", {ARMS} }};' + lines(1)
    options = {"items": render("slow", "s.wait(secs(25));"), "bindings": [("S", "ToggleSkip")],
               "view": "row![lamp(STEP), flag(game.mode() == PlayMode::Skip)]"
                       ".on_input(key(Key::U), || SKIP_UNREAD.set(true))"}
    check_game(tmp_path, steps, [
        ("down Control; wait 500", [1, 1]),
        ("up Control; key S; wait 500", [1, 0]),
        ("key Enter; " * 5 + "key Enter", [4, 0]),
    ], **options)
    check_game(tmp_path, steps, [
        ("key S; wait 16", [2, 1]),
        ("wait 500", [4, 0]),
        ("key U; key S; wait 500", [9, 0]),
    ], **options)


def test_a_timed_choice_counts_only_while_it_is_in_front(tmp_path):
    arms = 't!["Red"] => Go::Red, t!["Green"] => Go::Green, after secs(2) => Go::Blue'
    run = check_game(tmp_path, f'match choice!{{ id = "c", {arms} }} {SHOW_ANSWER}', [
        ("wait 500", [2, 2]),
        ("key O; wait 9000; key Escape; key Digit3; wait 1499", [2, 1]),
        ("wait 1", [0, 0]),
    ], "fn other() -> Overlay { Overlay(column![]) }", bindings=[("O", "Open(other)")], view="""
        column![row![lamp(if let Some(menu) = game.menu() { menu.arms.len() } else { 0 }),
                     lamp(if let Some(left) = game.time_left() { left.ms / 1000 } else { 0 })],
                countdown(game, Paint::Color(WHITE)).width(200)]""")
    assert box(run[0], (255, 255, 255))[2] == 150 and backdrop(run[2]) == "blue"


def test_a_typed_name_is_shown_in_later_lines(tmp_path):
    run = check_game(tmp_path, 's!(t!["" {ask_name(NAME)}]); STEP = 1; s!(t![{NAME}]);', [
        ("down Control; wait 100; up Control; key Backspace; key Space; type ■■", [0]),
        ("key Enter", [1]),
    ], 'const NAME: Text = typed_name("name", "■");', skip_unread="true", view="""
        let (name, set_name) = signal::<Text>("■");
        column![lamp(STEP), message(game, text_style(20, rgb(0, 200, 0))),
                show(|| game.asked_name() != None, || text_input(TextInputProps {
                    value: name, on_change: set_name, limit: 9, style: None,
                    on_submit: Some(|| game.set_name(name())) }))].accent(BLACK)""")
    assert 30 < box(run[1], GREEN)[2] <= 40


SAVES = """row![
    lamp(if let Some(info) = saves::info(SaveSlot::Manual(1)) { info.time.year - 2000 } else { 0 }),
    flag(saves::info(SaveSlot::Auto(0)) != None), flag(saves::info(SaveSlot::Auto(1)) != None),
    flag(saves::info(SaveSlot::Manual(3)) != None), lamp(STEP),
    thumbnail(SaveSlot::Manual(1)).width(32).height(18),
].on_input(key(Key::L), || if let Err(why) = nav::load(SaveSlot::Manual(1)) {
    if why.describe() != "" { nav::call(refused) }
}).on_input(key(Key::C), || if let Some(slot) = saves::latest() { let _ = nav::load(slot); })
.on_input(key(Key::X), || saves::delete(SaveSlot::Manual(1)))"""


def test_saving_loading_and_continuing(tmp_path):
    steps = "STEP = 1; s!(render = green); STEP = 2; s!(render = gray); STEP = 3;" \
        f'match choice!{{ id = "c", {ARMS} }} {SHOW_ANSWER}'
    options = {"items": "fn refused() -> Overlay { Overlay(row![lamp(66)]) }", "page": SAVES,
               "bindings": [("F5", "QuickSave"), ("F9", "QuickLoad")],
               "view": SAVES + """.on_input(key(Key::S), || {
                   game.save(SaveSlot::Manual(1)); game.save(SaveSlot::Manual(3)) })"""}
    run = check_game(tmp_path, steps, [
        ("key L", [66]),
        ("key Escape; key F9; key S; key Enter; key F5", [26, 0, 0, 0, 2]),
        ("key Enter", [26, 1, 0, 0, 3]),
        ("key L", [26, 1, 0, 0, 1]),
        ("key F9", [26, 1, 0, 0, 2]),
        ("key Enter; key Digit3", [26, 1, 1, 0, 3]),
    ], **options)
    assert [backdrop(run[i]) for i in [3, 4]] == ["green", "gray"]
    assert tuple(run[2][9, 66]) == approx(GREEN, abs=3)
    run = check_game(tmp_path, steps, [
        ("wait 0", [26, 1, 1, 0, 0]),
        ("key X; key C", [0, 1, 1, 0, 3]),
    ], story=False, **options)
    assert backdrop(run[1]) == "blue" and tuple(run[1][9, 66]) == BLUE


def test_a_damaged_save_is_listed_and_refused(tmp_path):
    options = {"bindings": [("F5", "QuickSave"), ("F9", "QuickLoad")], "view": """row![lamp(STEP),
        flag(saves::fault(SaveSlot::Quick) == Some(saves::Fault::Damaged)),
        thumbnail(SaveSlot::Quick)]"""}
    check_game(tmp_path, lines(2), [("key F5", [1, 0])], **options)
    save = tmp_path / "out/data/quick.save"
    save.write_bytes(save.read_bytes()[:-9])
    run = check_game(tmp_path, lines(2), [("key Enter", [2, 1]), ("key F9; wait 200", [2, 1])],
                     **options)
    assert run[1][10:].any() and not run[0][10:].any()


def test_a_save_that_cannot_be_written_is_reported(tmp_path):
    path = game(tmp_path, "s!(render = red);", system(bindings=[("F5", "QuickSave")]))
    (tmp_path / "file").write_text("in the way")
    run = Run(path, "key F5; assert-no-crash", "--data-dir", tmp_path / "file/data")
    assert "butai: " in run.stderr and "file/data" in run.stderr


def test_settings_meta_and_seen_sets_outlive_the_run(tmp_path):
    items = """enum Blood { None, VeryLittle, Lots }
        static SHOW_HINTS: Setting<bool> = setting(false);
        static BLOOD: Setting<Blood> = setting(Blood::Lots);
        static RANK: Setting<Int<2, 9>> = setting(3);
        static NICK: Setting<Text> = setting("");
        static DONE: Meta<bool> = meta(false);
        use std::system::library::*;"""
    page = """row![
        flag(DONE.get()), each(|| images_in("cg"), |image| flag(std::system::seen_image(image))),
        each(own_settings, |own| lamp(own.get())),
        flag(own_settings()[0].label == "Show hints" && file_title(images_in("cg")[0]) == "A day"),
        flag(if let SettingKind::Options(names) = own_settings()[1].kind {
            names[1] == "Very little" } else { false }),
    ].on_input(key(Key::A), || for own in own_settings() { own.set(own.get() + 7) })"""
    items += "".join(render(f"show_{name[0]}", f's.background().change(asset("cg/{name}.png"))'
                            ".apply_animation(cut());") for name in ["b", "a_day"])
    options = {"assets": {"cg/a_day.png": png(RED, (4, 4)), "cg/b.png": png(GRAY, (4, 4))},
               "page": page, "view": page, "items": items}
    steps = "s!(); DONE.write(true); s!(render = show_b); s!(render = show_a);"
    check_game(tmp_path, steps, [
        ("wait 0", [0, 0, 0, 0, 2, 3, 1, 1]),
        ("key Enter; key A", [1, 0, 1, 1, 2, 9, 1, 1]),
    ], **options)
    check_game(tmp_path, steps, [("wait 0", [1, 0, 1, 1, 2, 9, 1, 1])], story=False, **options)


def test_the_engine_obeys_the_settings(tmp_path):
    slow = render("slow", 's.background().change(asset("red.png")).apply_animation(fade(secs(9)));')
    path = game(tmp_path, 's!(t!["■■■■"]); s!(render = slow);', slow + system(view="""
        column![message(game, text_style(20, rgb(0, 200, 0))).accent(BLACK),
                block(rgb(0, 0, 200), 20, 20).window_glass()]
            .on_input(key(Key::A), || {
                std::system::TEXT_SIZE.set(200); WINDOW_OPACITY.set(50); ANIMATIONS.set(false)
            })""", text_speed="ms(100)"))
    run = Run(path, trace(["wait 200", "key A", "key Enter; key Enter"]))
    assert [round(box(run[i], GREEN)[2] / 20) for i in [0, 1]] == [2, 4]
    assert box(run[0], BLUE) and box(run[1], (0, 0, 100)) and backdrop(run[2]) == "red"


def level_at(sound, ms):
    return round(float(sound[ms * RATE // 1000]), 2)


def test_the_systems_music_gives_way_to_a_game(tmp_path):
    run = run_page(tmp_path, """
        std::system::set_music(Some(looped(asset("high.wav"))), switch());
        row![flag(std::system::heard(asset("high.wav")))].on_input(key(Key::S), nav::start_main)
            .on_input(key(Key::V), || { MUSIC.set(volume(50)); MASTER.set(volume(50)) })
            .on_input(key(Key::M), || MUSIC.set(Volume { level: 50, muted: true }))""",
                   "wait 100; capture a; key S; wait 600; key Enter; wait 100; key V; wait 100; "
                   "key M; wait 100", "", LEVELS, "--audio")
    assert [level_at(run.sound(), ms) for ms in [90, 690, 790, 890, 990]] == [0.4, 0, 0.4, 0.1, 0]
    assert lamps(run["a"]) == [1]


def test_a_muted_game_lets_no_sample_through(tmp_path):
    path = game(tmp_path, 's!(voice = asset("high.wav"), t!["a"]);',
                system(master="Volume { level: 100, muted: true }"), LEVELS)
    assert not Run(path, "wait 50", "--audio").sound().any()


@pytest.mark.parametrize("sustain, level", [("false", 0), ("true", 0.4)])
def test_a_voice_may_go_on_into_the_next_step(tmp_path, sustain, level):
    path = game(tmp_path, 's!(voice = asset("high.wav"), t!["a"]); s!(t!["b"]);',
                system(voice_sustain=sustain), LEVELS)
    assert level_at(Run(path, "wait 50; key Enter; wait 100", "--audio").sound(), 140) == level


def music(name, fade):
    return f's.music().change(looped(asset("{name}.wav"))).apply_animation({fade});'


@pytest.mark.parametrize("way_back", ["R", "F9"])
def test_going_back_leaves_nothing_of_a_crossfade_or_an_entrance(tmp_path, way_back):
    items = render("calm", music("low", "switch()"), "green(s)") + render(
        "storm", music("high", "crossfade(secs(2))") + 's.play(sound(asset("high.wav")));'
        's.background().change(asset("red.png")).apply_animation(fade(secs(25)));')
    path = game(tmp_path, "s!(render = calm); s!(render = storm);", items + system(
        bindings=[("R", "RollBack"), ("F5", "QuickSave"), ("F9", "QuickLoad")]), LEVELS)
    run = Run(path, f"key F5; key Enter; wait 500; key {way_back}; wait 2500; capture a", "--audio")
    assert run.sound()[RATE * 520 // 1000:] == approx(0.1, abs=0.002)
    assert backdrop(run["a"]) == "green"


def test_any_way_to_a_step_gives_the_same_picture_music_and_history(tmp_path):
    chance = random.Random(5)
    items = "".join(render(name, music(name, "crossfade(ms(300))")) for name in ["low", "high"])
    items += "".join(
        render(f"to_{name}", f's.background().change(asset("{name}.png"))'
               ".apply_animation(fade(ms(200)));") for name in COLORS)
    renders = ["low", "high", *(f"to_{name}" for name in COLORS)]
    count = 14
    steps = "".join(f'STEP = {i}; s!(render = {chance.choice(renders)}, t!["{"■" * (i + 1)}"]);'
                    for i in range(count + 1))
    view = """
        column![lamp(STEP), each(|| game.history(), |entry| match entry {
            Entry::Line(line) => label(if let Some(text) = line.text { text } else { "" }),
            Entry::Chosen(text) => label(text) })].on_input(key(Key::W), || game.rewind(3))"""
    bindings = [("R", "RollBack"), ("F5", "QuickSave"), ("F9", "QuickLoad")]
    path = game(tmp_path, steps,
                STEP + items + system(view=view, skip_unread="true", bindings=bindings), LEVELS)

    def outcome(script):
        run = Run(path, script + "; wait 400; capture a", "--audio")
        return run["a"].tobytes(), round(float(run.sound()[-1]), 2), lamps(run["a"])
    read = outcome("wait 400; key Enter; " * count + "wait 0")
    assert read[2] == [count]
    for _ in range(4):
        at, saved, script = 0, None, []
        while at < count:
            move = chance.choice(["read", "read", "skip", "skip", "R", "F5", "F9", "W"])
            if move in ["read", "skip"]:
                at += 1
                script.append("wait 400; key Enter" if move == "read"
                              else "wait 16; down Control; up Control")
            elif move == "F5" or (move == "F9" and saved is not None) or (move == "R" and at) \
                    or (move == "W" and at > 4):
                saved = at if move == "F5" else saved
                at = saved if move in ["F5", "F9"] else at - 1
                script.append(f"key {move}")
        assert outcome("; ".join(script)) == read, script


def test_closing_the_window_asks_once(tmp_path):
    run = run_page(tmp_path, "row![lamp(1)]", "close; capture a; key Escape; close; capture b; "
                   "close; capture c", "fn sure() -> Overlay { Overlay(row![lamp(2)]) }",
                   boot="nav::on_close(|| nav::call(sure));")
    assert lamps(run["a"]) == lamps(run["b"]) == [2] and not (run.out / "c.png").exists()


def serve_speech(server, spoken, hangs_up):
    """Enough of speech-dispatcher's protocol, SSIP, for one client."""
    with server.accept()[0] as client, client.makefile("rwb", buffering=0) as stream:
        for line in stream:
            if hangs_up:
                return
            if line.upper().startswith(b"SPEAK"):
                stream.write(b"230 OK RECEIVING DATA\r\n")
                spoken.append(b"".join(iter(stream.readline, b".\r\n")).decode().strip())
                stream.write(b"225-1\r\n225 OK MESSAGE QUEUED\r\n")
            else:
                stream.write(b"200-1\r\n200 OK\r\n")


@pytest.mark.parametrize("script, last", [
    ("key A; key Enter; key Enter", None),
    ("key A; key Enter", "Sora One. . 二"),
    ("key A; key Enter; key Enter", "Red Green Blue"),
    ("key A; key Tab", "Go on"),
])
def test_reading_aloud_and_a_service_that_hangs_up(tmp_path, monkeypatch, script, last):
    steps = f's!(t!["a"]); s!(who = "Sora", t!["One.\\n.\\n二"]); choice!{{ id = "c", {ARMS} }};'
    path = game(tmp_path, steps, system(view="""
        row![flag(std::system::can_read_aloud()), button!{ t!["Go on"] }]
            .on_input(key(Key::A), || std::system::READ_ALOUD.set(true))"""))
    spoken = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPEECHD_ADDRESS", "unix_socket:speech")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("speech")
        server.listen()
        threading.Thread(target=serve_speech, args=(server, spoken, not last), daemon=True).start()
        run = Run(path, script + "; capture a")
    if lamps(run["a"]) == [0]:
        pytest.skip("libspeechd is not installed")
    assert spoken[-1:] == ([last] if last else [])
