"""What a player sees and hears in each language, from the sources and from a built game."""

import numpy as np
import pytest
from building import build, light_butai  # noqa: F401
from harness import ROOT, butai, diagnostics, json_lines, write_files
from playing import BLUE, GREEN, RATE, RED, Run, game, png, render, wav
from studio import read_rows, say, shown, translate, write_game, write_rows
from systems import system

STEPS = """s!(render = red, who = "Ren", t!["One"]);
           s!(who = "Ren", t!["Two"]);
           s!(who = "Ren", voice = asset("hm.wav"), t!["Three"]);"""


def level(height):
    return wav(np.full(RATE // 5, height))


def dubbed_game(folder, items=""):
    main = game(folder, STEPS, items, {"hm.wav": level(0.05), "lang/de/hm.wav": level(0.15),
                                       "lang/de/red.png": png(BLUE)})
    write_files(folder, {"kagari.toml": '[project]\nname = "x"\nversion = "1.0.0"\n'
                         'entry = "main.kix"\n[toolchain]\nkagari = "0.1"\n'})
    one, two = [row["id"] for row in translate(folder, {"One": "Eins"}) if row["speaker"]][:2]
    write_files(folder / "assets", {f"voices/{one}.wav": level(0.1),
                                    f"voices/{two}.wav": level(0.2),
                                    f"lang/de/voices/{one}.wav": level(0.3)})
    return main


def played(path, language):
    """The picture of the first line, and how loud each line's voice is beside the second's."""
    run = Run(path, "wait 500; capture a; key Enter; wait 500; key Enter; wait 500",
              "--audio", "--lang", language)
    levels = [np.abs(part).max() for part in np.array_split(run.sound(), 3)]
    return tuple(run["a"][50, 50]), [round(0.2 * each / levels[1], 2) for each in levels]


def test_a_language_has_its_own_pictures_and_voices(light_butai, tmp_path):  # noqa: F811
    main = dubbed_game(tmp_path / "source")
    assert played(main, "en") == (RED, [0.1, 0.2, 0.05])
    assert played(main, "de") == (BLUE, [0.3, 0.2, 0.15])
    build(light_butai, main.parent, tmp_path / "built")
    (tmp_path / "source").rename(tmp_path / "elsewhere")
    assert played(tmp_path / "built", "de") == (BLUE, [0.3, 0.2, 0.15])
    assert shown(tmp_path / "built") == ["Eins", "Two", "Three"]


def test_a_picture_stands_in_only_for_a_picture(tmp_path):
    main = game(tmp_path, 's!(voice = asset("sky.wav"), t!["One"]); s!(render = sky, t!["Two"]);',
                render("sky", 's.background().change(asset("sky.png")).apply_animation(cut());'),
                {"sky.wav": level(0.1), "sky.png": png(RED), "lang/de/sky.jpg": png(BLUE),
                 "lang/de/sky.flac": level(0.2)})
    write_files(tmp_path, {"lang/de.toml": ""})
    run = Run(main, "wait 500; key Enter; wait 500; capture a", "--lang", "de")
    assert tuple(run["a"][50, 50]) == BLUE


@pytest.mark.parametrize("wanted, chosen", [
    ("zh-TW", "zh-Hant"), ("zh_HK.UTF-8", "zh-Hant"), ("zh-CN", "zh-Hans"), ("zh", "zh-Hans"),
    ("pt-BR", "pt-BR"), ("pt-AO", "pt")])
def test_the_closest_language_is_chosen_by_script_and_then_region(tmp_path, wanted, chosen):
    write_files(write_game(tmp_path, say("One")), {
        f"lang/{tag}.csv": f"source,translation\nOne,{tag}\n"
        for tag in ["pt", "pt-BR", "zh-Hans", "zh-Hant"]})
    assert shown(tmp_path, wanted) == [chosen]


def test_changing_language_redraws_the_step_that_is_on_screen(tmp_path):
    main = dubbed_game(tmp_path, system(
        view="""column![button!{ on_click = || std::system::set_language("de"), t!["x"] },
                        label(t!["One"])]"""))
    switched = Run(main, "wait 500; capture a; click 5 5; wait 500; capture b")
    before, after = switched["a"], switched["b"]
    assert (tuple(before[50, 50]), tuple(after[50, 50])) == (RED, BLUE)
    started_so = Run(main, "wait 500; click 5 5; wait 500; capture c", "--lang", "de")
    assert (after == started_so["c"]).all() and (after[:40] != before[:40]).any()


@pytest.mark.parametrize("settings", ['fonts = ["serif.ttf"]', "text-size = 150"])
def test_a_language_has_its_own_font_and_size(settings, tmp_path):
    font = open("/usr/share/fonts/truetype/noto/NotoSerif-Regular.ttf", "rb").read()
    main = game(tmp_path, 's!(t!["The same words"]);', assets={"serif.ttf": font})
    write_files(tmp_path, {"lang/de.toml": settings, "lang/fr.toml": ""})
    source, french, german = (Run(main, "wait 2000; capture a", "--lang", language)["a"][500:640]
                              for language in ("en", "fr", "de"))
    assert (source == french).all() and (source != german).any()


def test_a_screenplay_is_translated_in_its_writers_terms(tmp_path):
    write_files(tmp_path, {
        "main.play": "# Day 1: the cape\n@set gold += 3\nさくら「<b>{gold}円</b>の灯台《とうだい》」\n"})
    assert butai("translate", tmp_path / "main.play", "--lang", "en", "--format", "csv").stdout == \
        "lang/en.csv: 0 of 2 translated\n"
    row = read_rows(tmp_path / "lang/en.csv")[1]
    assert (row["source"], row["context"]) == \
        ("{gold}<b>円</b>の｜灯台《とうだい》", "[Day 1: the cape, main.play:3]")
    write_rows(tmp_path / "lang/en.csv", [{**row, "translation": "¥{gold}"}])
    assert shown(tmp_path / "main.play", "en") == ["¥3"]


def test_the_example_is_wholly_in_japanese_too():
    example = ROOT / "examples/lighthouse"
    assert {row["status"].split()[0] for row in read_rows(example / "lang/ja.csv")} == \
        {"translated", "repeat"}
    for seed in range(3):
        english, japanese = (
            json_lines(butai("play", example, "--json", "--choose", "random", "--seed", seed,
                             "--lang", language))[:-1] for language in ("en", "ja"))
        assert [step.get("screen") for step in english] == [step.get("screen") for step in japanese]
        texts = [text for step in japanese
                 for text in (step.get("text"), step.get("balloon"), step["who"],
                              *step.get("arms", []))
                 if text and text not in ("Answered", "OutOfOil")]
        assert len(texts) > 100 and not any(text.isascii() for text in texts)


def test_a_language_s_own_files_do_not_rival_a_screenplay_s_names(tmp_path):
    game = write_files(tmp_path, {
        "main.play": "@bg sign\nHere.\n", "assets/places/sign.png": png(RED),
        "assets/lang/ja/places/sign.png": png(GREEN), "lang/ja.csv": "source,translation\n",
    }) / "main.play"
    assert not diagnostics(game)
    assert tuple(Run(game, "wait 900; capture a", "--lang", "ja")["a"][9, 9]) == GREEN
