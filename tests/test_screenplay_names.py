"""The names of pictures and sounds in a screenplay, and what its staging looks like."""

import numpy as np
import pytest
from harness import butai, diagnostics
from PIL import Image
from playing import BLUE, GRAY, GREEN, RATE, RED, Run, png
from screenplays import places, steps, words, write_play

SHEET = """\ufeff名前表;;

値;種類;名前;メモ
office.png;背景;支配人室;x
roof;BG;ｵｸｼﾞｮｳ
;bg;未定
gone.png;bg;消えた
ren;character;レン
smile;face;笑顔
theme;bgm;主題歌
"""


def screens(folder, commands, files=None):
    script = "".join(f"@bg black\n@music stop\n{command}\nLine.\n" for command in commands)
    game = write_play(folder, script, {"names.csv": SHEET, **(files or {})})
    return [step["screen"] for step in steps(game)[:-1]], diagnostics(game)


def test_spellings_of_one_name(tmp_path):
    groups = [["@bg office", "■BG 支配人室", "＠ＢＧ　ＯＦＦＩＣＥ", "■背景 office.png", "@Bg(office)"],
              ["@bg roof", "@bg bg/roof", "@bg おくじょう", "@bg オクジョウ cut"],
              ["@bg dining room", "@bg Dining_Room wipe 2s", '@bg "dining room"'],
              ["@show ren smile", "@show Ren SMILE center", "@show ren 笑顔", "■表示 ren 笑顔 中央"],
              ["@show ren look left"], ["@show ren look left left"],
              ["@show さくら", "@show サクラ ｴｶﾞｵ"], ["@show れん 笑顔"],
              ["@music theme", "■ＢＧＭ　主題歌"]]
    hashes, found = screens(tmp_path, [command for group in groups for command in group])
    assert found == []
    shown = [{hashes.pop(0) for _ in group} for group in groups]
    assert [len(each) for each in shown] == [1] * len(groups)
    assert len(set.union(*shown)) == len(groups)


@pytest.mark.parametrize("typo, meant", [
    ("@bg ofice", "@bg office"), ("■BG 支配人質", "@bg office"), ("@bg dinnig rom", "@bg dining room"),
    ("@show ren smlie", "@show ren smile"), ("@show レソ smile", "@show レン smile"),
    ("@music thema", "@music theme")])
def test_the_only_near_miss_is_used(tmp_path, typo, meant):
    (first, second), [found] = screens(tmp_path, [typo, meant])
    assert first == second
    assert (found["code"], found["severity"], found["line"]) == ("W8503", "warning", 3)
    assert "is used instead" in found["label"]


@pytest.mark.parametrize("command, advice", [
    ("@bg cellar", "bg,cellar,FILE"), ("@bg 未定", "not decided"), ("@bg 消えた", "no picture"),
    ("@bg room3", "`room2`"), ("@bg twin", "could be"), ("@bg theme", "no bg"),
    ("@show さくら angry", "no face"), ("@show nobody", "no face")])
def test_otherwise_a_placeholder_is_shown(tmp_path, command, advice):
    files = {f"assets/{name}.png": png(RED, (1, 1))
             for name in ("room1", "room2", "a/twin", "b/twin")}
    (first, *others), [found] = screens(tmp_path, [command, "", "@bg room1", "@bg room2"], files)
    assert first not in others
    assert (found["code"], found["line"]) == ("W8503", 3) and advice in words(found)


def test_a_build_is_refused_until_names_are_decided(tmp_path):
    done = butai("build", write_play(tmp_path, "@bg cellar\nA."), "-o", tmp_path / "out")
    assert done.returncode == 1 and "W8503" in done.stderr and not (tmp_path / "out").exists()
    assert places(write_play(tmp_path, "# A\n@allow W8503 later\nA.")) == [("E8506", 2)]


def test_a_placeholder_leaves_nothing_behind(tmp_path):
    game = write_play(tmp_path, "* a\n  @bg cellar\n  @show ren new\n  @sound bang\n  A.\n* b\n"
                      "@bg office keep\n@show ren smile\nB.")
    assert places(game) == [("W8503", 2), ("W8503", 3), ("W8503", 4)]


@pytest.mark.parametrize("files, place", [
    ({"names.csv": "kind,name\nbg,a\n"}, ("names.csv", 1, 1)),
    ({"names.csv": "kind,name,value\nbg,a,office\nbg,Ａ,roof\n"}, ("names.csv", 3, 2)),
    ({"names.csv": "kind,name,value\n,a,office\n"}, ("names.csv", 2, 1)),
    ({"names.csv": "kind,name,value\nscreen,size,big\n"}, ("names.csv", 2, 3)),
    ({"names.xlsx": b"PK\x03\x04broken"}, ("names.xlsx", 1, 1))])
def test_a_bad_names_sheet(tmp_path, files, place):
    [found] = diagnostics(write_play(tmp_path, "A.", files))
    assert (found["code"], found["file"], found["line"], found["column"]) == ("E8508", *place)


def test_files_are_found_whatever_their_case_and_accents(tmp_path):
    game = write_play(tmp_path, "@include café\n@include acts\n@include rules\n-> A", {
        "Cafe\u0301.play": "# A\nren: Hi.\n-> B", "Acts/b.PLAY": "# B\n@call C",
        "Rules.KIX": '#[scene] pub pushdown fn C() { s!(t!["Bye."]); }',
        "Names.CSV": "kind,name,value\nspeaker,ren,Ren Amamiya"})
    assert [(step["who"], step["text"]) for step in steps(game)[:-1]] == \
        [("Ren Amamiya", "Hi."), (None, "Bye.")]


def test_a_names_sheet_that_cannot_be_read_is_pointed_out(tmp_path):
    [found] = diagnostics(write_play(tmp_path, "A.", {"names.ods": b"PK"}))
    assert (found["code"], found["file"]) == ("W8509", "names.ods")


def shot(game, line, *options):
    file = game.with_name("shot.png")
    done = butai("shot", game, "--at", f"main.play:{line}", "-o", file, *options)
    assert done.returncode == 0, done.stderr
    return Image.open(file).convert("RGB")


def test_what_the_staging_draws(tmp_path):
    game = write_play(tmp_path, "@bg office\n@show ren smile left\nOne.\n@wait 1\n@bg roof cut\n"
                      "-> B\n# B\nTwo.\nRen (angry right): Three.\n@bg cellar\nFour.")
    one = shot(game, 3)
    assert (one.getpixel((320, 400)), one.getpixel((960, 400))) == (GRAY, RED)
    # The pause before the jump plays at the start of the next line.
    assert shot(game, 8, "--ms", "500").getpixel((960, 100)) == RED
    three = shot(game, 9)
    assert (three.getpixel((320, 400)), three.getpixel((960, 400))) == (GREEN, BLUE)
    name = shot(game, 11).crop((0, 0, 400, 200))
    assert (255, 255, 255) in name.getdata() and GREEN not in name.getdata()


def test_a_choice_can_keep_off_a_face(tmp_path):
    game = write_play(tmp_path, "@bg office\n@choices top\n* A\n■選択肢　下\n* B\nEnd.")
    top, bottom = (np.nonzero((np.asarray(shot(game, line))[:680, 640] != RED).any(axis=1))[0]
                   for line in (3, 5))
    assert top.max() < 200 and bottom.min() > 350


def test_a_background_takes_the_place_of_a_field(tmp_path):
    game = write_play(tmp_path, "@include yard\n@yard\nOutside.\n@bg office\nInside.", {
        "assets/yard.csv": "shape,texture,x,y,z,width,depth\nground,#406040,0,0,0,40,40\n",
        "yard.kis": """#[command] pub const fn yard(s: &mut Screen) {
            s.field().change(asset("yard.csv")).apply_animation(cut()); }"""})
    assert shot(game, 5).getpixel((640, 360)) == RED


def test_pauses_and_a_last_fade_play_without_a_click(tmp_path):
    game = write_play(tmp_path, "@music theme 0s\n@bg office\nOne.\n@bg roof cut\n@wait 1\n-> B\n"
                      "# B\n@bg dining room cut\nTwo.\n@bg office cut\n@wait 1\n@end")
    run = Run(game, "wait 2000; key Enter; wait 500; capture a; wait 2000; capture b; "
              "key Enter; wait 500; capture c; wait 3000; capture d", "--audio")
    assert [tuple(run[name][8, 8]) for name in "abc"] == [GREEN, BLUE, RED]
    assert not (run.out / "d.png").exists() or tuple(run["d"][8, 8]) != RED
    assert run.sound()[RATE // 2:RATE * 4].min() > 0.05, "the music plays on through the changes"
