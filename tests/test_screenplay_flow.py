"""Scenes, choices and variables in screenplays, their proofs, and the commands that take a line."""

import re

import pytest
from harness import MANIFEST, butai, diagnostics, write_files
from screenplays import places, steps, told, words, write_play

STORY = """\
@var gold = 10 (0..20)
# Gate
@bg office
? Ren: Which way?
* Shop [once]
    @set gold -= 7
    @set route = "sea"
    * Haggle [if gold < 5]
        @add gold 100
        @set rich
    * Pay
    You have {gold}.
    -> Gate
* [if rich] Ship -> Day 1-11
* Home -> Day 11-1

# Day 1-11
@call Storm
Never after a wreck.

# Day 11-1
@if rich and route = "sea"
    Rich, by {route}.
@elif not gold >= 10
    Poorer.
@else
    As before.
-> END

# Storm
* Hold on
    @return
* Let go
    @end Lost at sea
"""
JAPANESE = """\
＠変数　所持金　＝　１０（０〜２０）
＃門
■背景　ＯＦＦＩＣＥ
？さくら「どこへ？」
＊店【一度】
　＠設定　所持金　ー＝　７
　＠加算　好感度
　残り｛所持金｝円。
　→門
＊家　［もし　好感度　≧　１　かつ　所持金　≠　１０］　ー＞　イエ
＃いえ
＠エンド　帰宅
"""


@pytest.mark.parametrize("choices, last", [
    ("2", ["As before.", "Ending::End"]),
    ("1,2,1", ["You have 3.", "Which way?", "Poorer.", "Ending::End"]),
    ("1,1,2", ["You have 20.", "Which way?", "Rich, by sea.", "Ending::End"]),
    ("1,1,1,1", ["Never after a wreck.", "Ending::None"]),
    ("1,1,1,2", ["Which way?", "Ending::Lost_at_sea"]),
])
def test_a_story_and_its_expansion_play_alike(tmp_path, choices, last):
    game = write_play(tmp_path, STORY)
    kagari = write_files(tmp_path, {"main.kix": butai("expand", game).stdout}) / "main.kix"
    assert told(game, "--choose", choices)[-len(last):] == last
    ours, theirs = ([{**step, "file": "", "line": 0} for step in steps(path, "--choose", choices)]
                    for path in (game, kagari))
    assert ours == theirs


def test_the_story_is_sound_and_its_steps_know_their_lines(tmp_path):
    game = write_play(tmp_path, STORY)
    assert places(game) == []
    shown = steps(game, "--choose", "1,2,1")
    assert [(s["file"], s["line"]) for s in shown[:-1]] == \
        [("main.play", line) for line in (4, 8, 12, 4, 25)]
    assert (shown[0]["who"], shown[0]["arms"], shown[3]["arms"]) == \
        ("Ren", ["Shop", "Home"], ["Home"])


def test_everything_can_be_typed_with_an_input_method(tmp_path):
    game = write_play(tmp_path, JAPANESE)
    assert places(game) == []
    assert told(game, "--choose", "1,1") == ["どこへ？", "残り3円。", "どこへ？", "Ending::帰宅"]


def test_routes_to_a_writers_line(tmp_path):
    game = write_play(tmp_path, STORY)

    def arrives(line, *condition):
        done = butai("route", game, "--to", f"main.play:{line}", "--json", *condition)
        route = re.search(r'"route": ?"(.*?)"', done.stdout)
        return steps(game, "--route", route[1])[-1] if route else done.stderr

    assert arrives(23)["text"] == "Rich, by sea."
    assert arrives(12, "--when", "gold == 20")["text"] == "You have 20."
    # A command belongs to the step that shows it, and an arm to its choice.
    assert arrives(3)["text"] == arrives(15)["text"] == "Which way?"
    assert "nearest" in arrives(1)
    assert arrives(6)["arms"] == ["Haggle", "Pay"]
    assert arrives(10, "--when", "gold == 20")["text"] == "You have 20."
    assert arrives(18)["arms"] == ["Hold on", "Let go"]
    assert [arrives(line)["text"] for line in (22, 24, 26, 32)] == \
        ["Rich, by sea.", "Poorer.", "As before.", "Never after a wreck."]


def test_a_hub_laps_for_ever(tmp_path):
    game = write_play(tmp_path, "# Hub\n* Again\n    @add laps\n    -> Out\n* Stop\n    {laps}\n"
                      "# Out\n@bg office\n-> Hub\n")
    assert told(game, "--choose", "1," * 3000 + "2") == ["999"]
    game = write_play(tmp_path, game.read_text().replace("# Hub", "@var laps (0..5000)\n# Hub"))
    assert told(game, "--choose", "1," * 3000 + "2") == ["3000"]


def test_an_undeclared_counter_has_room_for_its_numbers(tmp_path):
    game = write_play(tmp_path, "@set a = 50000\n@set a += 70000\n@set b -= 3\n@set c = b * 2\n"
                      "@set d++\n@set e = a\n{a} {b} {c} {d} {e}\n")
    assert told(game)[0] == "120000 -3 -6 1 120000"


def test_staging_before_a_jump_or_an_end_costs_no_step(tmp_path):
    game = write_play(tmp_path, "# A\n@music theme\nOne.\n@bg office\n@wait 1\n-> B\n"
                      "# B\n@call C\nTwo.\n@bg black\n@wait 1\n# C\n@show ren\n")
    assert [step.get("text", "end") for step in steps(game)] == ["One.", "Two.", "end"]
    direct = write_play(tmp_path / "direct", "@music theme\n@bg office\n@show ren\nTwo.")
    assert steps(game)[1]["screen"] == steps(direct)[0]["screen"]


@pytest.mark.parametrize("first, second, label, fixes", [
    ("@show ren smile", "@show ren angry", "ren's face: smile or angry", 3),
    ("@show ren smile", "@hide ren", "ren: on stage or off stage", 2),
    ("@show ren left", "@show ren right", "ren's place: left or right", 2),
    ("@bg roof", "@bg dining room", "the background: roof or dining room", 3),
    ("@bg roof", "@bg black", "the background: roof or black", 2),
    ("@music theme", "@music stop", "the music: theme or none", 3),
    ("@nvl", "@adv", "the text: a full page or a window", 2),
    ("@window hide", "@window show", "the text window: hidden or shown", 2),
])
def test_each_fix_for_a_leftover_is_a_command_that_works(tmp_path, first, second, label, fixes):
    script = f"# A\n* One\n  @wait 1\n  {first}\n  Hm.\n  -> B\n" \
        f"* Two\n  {second}\n  Hm.\n  -> B\n# B\n%s\nSo.\n"
    [found] = diagnostics(write_play(tmp_path, script % ""))
    assert (found["code"], found["line"], found["label"]) == ("W5004", 13, label)
    assert found["notes"][0]["line"] == 4
    assert not re.search(r"render|Screen|\.png", words(found).replace("no render has", ""))
    commands = re.findall(r"`(@(?!set`|if`).*?)`", words(found))
    assert len(commands) == fixes
    for command in commands:
        assert places(write_play(tmp_path, script % command)) == [], command


@pytest.mark.parametrize("script, expected, advice", [
    ("A.\n* x [once]\n-> Main", [("E5003", 2)], "[once]"),
    ("# A\n@bg office\n-> B\n# B\n-> A", [("E5002", 5)], "staging and pauses do not count"),
    ("# A\nA.\n# B\nB.", [("W5008", 3)], "-> NAME"),
    ("# A\nA.\n# B\n@allow W5008 cut\nB.", [], ""),
    ("# A\n@allow W5008 cut\nA.", [("W5016", 2)], ""),
    ("A.\n@end\nB.", [("W5009", 3)], "jump or an ending"),
    ("@set a = 1\n@if a > 1\n  Never.\nB.", [("W5009", 3)], "conditions"),
    ("@set idle\nA.", [("W5010", 1)], "@if"),
    ("# A\nA.\n* on -> B\n* off\n# B\nB.\n-> B", [("W5013", 6)], "@end"),
    ("* a\n  @set paid\n* b\n@require paid\nA.", [("E5012", 4)], '"b"'),
    ("@set d = random(1, 6)\n@if d = 6\n  Six.\n@elif d > 6\n  Seven.", [("W5009", 5)], ""),
    ("# Tower\n-> Towre", [("E8507", 2)], "`Tower`"),
    ("@set curious\n@if curios\n  A.", [("E8507", 2)], "`curious`"),
    ("@set a\n@set a += 1", [("E8507", 2)], "is a flag"),
    ("@set a\n{a}", [("E8507", 2)], "is a flag"),
    ("@set a = sea", [("E8507", 1)], "quotation marks"),
    ("@var a = 1 (0..3)\n@set a = 4", [("E8507", 2)], "from 0 to 3"),
    ("@var a = 9 (0..3)\n{a}", [("E8506", 1)], "lies in the range"),
    ("@set met ren", [("E8506", 1)], "no spaces"),
    ("@add a\n@if a\n  A.", [("E2001", 2)], "love >= 3"),
    ("@add a\n@if a >\n  A.", [("E8506", 2)], "too soon"),
    ("@set a\n@if a\nA.", [("E8506", 2)], "indent"),
    ("@set a\n@if a\n  A.\n@end\nB.", [("E8506", 4)], "@ending"),
    ("@set a\n@if a\n  A.\n@endif", [("E8507", 4)], "indentation"),
    ("A.\n@else\n  B.", [("E8506", 2)], "lines up"),
    ("# A\nA.\n# ａ\nB.", [("E8507", 3)], "two scenes"),
    ("// Nothing yet", [("E8506", 1)], "no lines"),
    ("A.\n* " + "->[" * 100000, [("E8506", 2)], "at most"),
    ("@voice gone\nA.", [("W8503", 1)], "no voice"),
    ("@set a = 1.5\n{a}", [("E2022", 1)], "whole numbers"),
    ("@add a\n@set a /= a\n{a}", [("E2016", 2)], "@var"),
    ("@quake 0s\n@vary bg\nA.", [("W5016", 2)], "remove the line"),
    ("* Yes\nGood.\n* No\nBad.", [("W8509", 1)], "indent"),
    ("?\n* Yes\nGood.\n* No\nBad.", [], ""),
    ("A.\nRen: a//b//c//d//e//f//g", [("W8501", 2)], ""),
    ("@wait 500", [("E8506", 1)], "@wait 0.5s"),
    ("@bg", [("E8506", 1)], "@bg NAME"),
    ("@voice door\n-> END", [("E8506", 1)], "just before"),
    ("@name hero = Ren\n@if hero = \"Ren\"\n  A.", [("E8507", 2)], "not tested"),
    ("@include nowhere", [("E1002", 1)], "screenplay"),
    ("@include main", [("E1004", 1)], "already"),
    ("@include ../main", [("E1002", 1)], "only files of the project"),
    ("".join(f"{' ' * i}* a\n" for i in range(120)), [("E8506", 101)], "100 deep"),
], ids=lambda value: value[:24] if isinstance(value, str) else "")
def test_reports_are_at_the_writers_line(tmp_path, script, expected, advice):
    found = diagnostics(write_play(tmp_path, script))
    assert [(d["code"], d["line"]) for d in found] == expected
    assert all(d["file"] == "main.play" and advice in words(d) for d in found)


def test_timed_choices_hotspots_voices_names_and_unlocks(tmp_path):
    game = write_play(tmp_path, """\
@name hero = Ren
Your name? <ask hero>
@voice door
hero: I am <b>{hero}</b>.
* Knock [at office 320 400]
    @unlock the door
* Wait [after 3s]
@if unlocked(the door)
    Again.
""")
    assert places(game) == []
    shown = steps(game, "--choose", "2")
    assert (shown[1]["who"], shown[1]["text"], shown[2]["arms"][:2]) == \
        ("Ren", "I am Ren.", ["Knock", "Wait"])
    kagari = butai("expand", game).stdout
    for piece in ("ask_name(hero)", 'voice = play::asset("se/door.wav")', "after play::ms(3000)",
                  'hotspot(play::asset("office.png"), play::point(320, 400))', ".write(true)"):
        assert piece in kagari


def test_included_screenplays_share_their_names(tmp_path):
    game = write_play(tmp_path, "@include days\n@include last.play\n@set met\n-> one\n", {
        "days/1.play": "# One\nFirst.\n-> Two", "days/2.play": "# Two\n@if met\n  Met.\n-> Last",
        "last.play": "# Last\nLast."})
    assert places(game) == []
    assert [(s["file"], s["line"]) for s in steps(game)[:-1]] == \
        [("days/1.play", 2), ("days/2.play", 3), ("last.play", 2)]


def test_screenplays_and_kagari_call_each_other(tmp_path):
    write_play(tmp_path, "", {"kagari.toml": MANIFEST, "main.kix": """
mod first; mod second; mod rules;
use rules::*;
static mut LOVE: Int<0, 3> = 0;
#[entry] #[scene] pushdown fn Main() {
    first::Hello();
    first::Hello();
    if first::met { s!(t!["Love " {LOVE}]) }
}""", "rules.kix": """
mod hidden { #[scene] pub pushdown fn Duel(odds: Int<0, 9>) -> bool { s!(t!["Duel"]); odds > 4 } }
pub use hidden::*;
pub pushdown fn is_late() -> bool { crate::LOVE > 2 }
""", "first.play": """
@work visits = 0
# Hello
@set met
@add visits
Visit {visits}
-> Bye
""", "second.play": """
# Bye
@set won = Duel(5)
@if met and won and not is_late()
    @set love += 2
"""})
    assert places(tmp_path) == []
    assert told(tmp_path) == ["Visit 1", "Duel", "Visit 1", "Duel", "Love 3"]
    before = told(tmp_path)
    expanded = {f"{name}.kix": butai("expand", tmp_path, "--only", f"{name}.play").stdout
                for name in ("first", "second")}
    for name in ("first", "second"):
        (tmp_path / f"{name}.play").unlink()
    assert told(write_files(tmp_path, expanded)) == before
    assert butai("expand", tmp_path).returncode == 2


def test_a_programmers_command(tmp_path):
    files = {"names.csv": "kind,name,value\ncommand,雨,rain\n", "weather.kis": """
pub enum Kind { Drizzle, Storm }
#[command] pub const fn rain(s: &mut Screen, drops: u32, image: ImageAsset, kind: Option<Kind>,
                             loud: bool) {
    let e = s.entity(EntityId(drops + if kind == Some(Kind::Storm) { 100 } else { 0 }));
    e.image().change(image).apply_animation(cut());
    e.set_z(if loud { 1 } else { 0 });
}
#[command] pub const fn clear(_: Screen) -> Screen { Screen::empty() }
#[command] pub const fn odd(s: &mut Screen, pair: (u8, u8)) {}
"""}
    game = write_play(tmp_path, "@include weather\nA.\n@rain 3 dining room loud storm\nB.\n"
                      "@clear\nC.\n■雨　１０３　ＤＩＮＩＮＧ　ＲＯＯＭ　ｌｏｕｄ\nD.", files)
    assert places(game) == []
    a, b, c, d = (step["screen"] for step in steps(game)[:-1])
    assert a == c != b == d
    found = diagnostics(write_play(tmp_path, "@include weather\n@rain\n@odd\nA.", files))
    assert [(d["code"], d["file"], d["line"]) for d in found] == \
        [("E8506", "main.play", 2), ("E8507", "weather.kis", 10)]
    assert "@rain NUMBER NAME [Drizzle|Storm] [loud]" in words(found[0])


def test_a_save_outlives_edits(tmp_path):
    script = "# A\n@show ren smile\n* Left\n  Left.\n* Right -> B\n" \
        "# B\n* Up\n  Up.\n  Higher.\n* Down\n"
    game = write_play(tmp_path, script)
    assert told(game, "--choose", "2,1", "--steps", "3", "--save", tmp_path / "save") == ["Up."]
    edited = script.replace("  Left.", "  * New\n  * Other") \
        .replace("* Right", "* Back\n* Turn right") \
        .replace("# B", "# Unused\n@show さくら\n* One\n# B\nNew line.")
    assert told(write_play(tmp_path, edited), "--load", tmp_path / "save") == ["Up.", "Higher."]


def test_no_name_gets_in_the_way_of_the_expansion(tmp_path):
    types = "".join(f"pub struct {name} {{}}" for name in "Character Screen Size Text Meta".split())
    names = "s reached play staged ms asset goto Ending None Some match self Choice_1 pause".split()
    scenes = "".join(f"-> {name}\n# {name}\n@add {name}\n"
                     f"{name} (smile): {{{name}}}<wait>\n?\n* {name}\n" for name in names)
    rows = "".join(f"character,{name},ren\n" for name in names)
    game = write_play(tmp_path, '@include types\n@name hero = Ren\n@set it = "x"\n@unlock fn\n'
                      f"{{it}}\n@call Last\n{scenes}@end self\n# Last\n* On\n* Off -> END",
                      {"types.kis": types, "names.csv": "kind,name,value\n" + rows})
    assert places(game) == []
    assert told(game, "--choose", "1," * len(names) + "1") == \
        ["x", *"1" * len(names), "Ending::self_"]
