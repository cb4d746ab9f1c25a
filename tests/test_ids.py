"""butai.ids, and what `check --against` makes of a patch."""

import random
import shutil
import subprocess

import pytest

from building import build, light_butai  # noqa: F401
from harness import MANIFEST, ROOT, butai, diagnostics, write_files
from saving import choice, edited, load, save, say, scene, shown, story, write_game


@pytest.fixture
def release(light_butai, tmp_path):  # noqa: F811
    """Builds a version of the game into `old`, and gives the entries of its butai.ids."""
    def run(source, status=0):
        game = write_game(tmp_path / "game", source)
        done = build(light_butai, game, tmp_path / "old", status=status)
        return entries(game) if status == 0 else done
    return run


def entries(game):
    """Each entry that is not retired, as its id, kind, speaker and words."""
    found, is_retired = [], False
    for line in (game / "butai.ids").read_text("utf-8").split("\n"):
        if line.startswith("["):
            is_retired = line.startswith("[retired ")
        elif "\t" in line and not is_retired:
            found.append(tuple((line + "\t\t").split("\t")[:4]))
    return found


def ids(listed):
    return {words: name for name, _, _, words in listed}


def test_everything_is_listed_with_its_kind_and_speaker(release):
    listed = release(story(
        's!(who = "Ren", history = t!["(sighs)"], t!["Day " {N} ", " ["灯"]("ひ") "\\t\\\\ "]);'
        's!(who = t!["Ren"], t!["Yes."]); s!(); Aside(); rng_choose::<Go>();' +
        choice("door", "Left") + ";",
        'static mut N: Int<0, 1> = 0; const TITLE: Text = t!["Title"];' +
        scene("Aside()", say("Hm."))))
    assert [entry[1:] for entry in listed] == [
        ("ui", "", "Title"), ("line", "", "Hm."), ("name", "", "Ren"),
        ("line", "Ren", "Day {}, 灯\\t\\\\\\s"), ("history", "Ren", "(sighs)"),
        ("line", "Ren", "Yes."), ("step", "", ""), ("call", "", "Aside"), ("draw", "", "Go"),
        ("choice", "", "door"), ("arm", "", "Left")]
    assert len({entry[0] for entry in listed}) == len(listed)


def test_ids_survive_edits_and_are_never_given_again(release):
    first = ids(release(story(say("The lamp is lit.", "Fog rolls in.", "霧が深くなってきた。",
                                  "Gulls cry.", "We climb.", "It is cold.") + "Aside();",
                              scene("Aside()", say("A ship passes.", "It is gone.")))))
    second = ids(release(story(
        say("Prologue.", "It is cold.", "The lamp is now lit.", "霧が濃くなってきた。", "Gulls cry.") +
        "Coda();", scene("Coda()", say("A ship passes.", "We climb.", "It is gone.")))))
    renamed = {"The lamp is now lit.": "The lamp is lit.", "霧が濃くなってきた。": "霧が深くなってきた。"}
    for words in set(second) - {"Prologue.", "Coda"}:
        assert second[words] == first[renamed.get(words, words)]
    assert second["Prologue."] not in first.values()
    third = ids(release(story(
        say("Prologue.", "It is cold.", "The lamp is now lit.", "Fog rolls in.",
            "霧が濃くなってきた。", "Gulls cry.", "The lamp is lit."))))
    assert third["Fog rolls in."] == first["Fog rolls in."], "a line that is put back"
    assert third["The lamp is lit."] not in {*first.values(), *second.values()}


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_keep_each_line_its_id(release, seed):
    rng = random.Random(seed)

    def sentence():
        return " ".join("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=5)) for _ in range(6))

    def version():
        names = [f"S{i}()" for i in range(len(scenes))]
        listed = release(story("".join(f"{name};" for name in names), "".join(
            scene(name, say(*(line["words"] for line in lines)))
            for name, lines in zip(names, scenes))))
        return zip(sum(scenes, []), (entry[0] for entry in listed if entry[1] == "line"))

    scenes = [[{"words": sentence()} for _ in range(40)] for _ in range(3)]
    given = set()
    for _ in range(3):
        for line, name in version():
            assert line.get("id") == name or ("id" not in line and name not in given)
            given.add(line.setdefault("id", name))
        for lines in scenes:
            # Far enough apart that no new line takes the very place of one that goes.
            lines.insert(3, {"words": sentence()})
            rng.choice(lines[12:18])["words"] += " indeed"
            lines.insert(8, lines.pop(rng.randrange(30, 34)))
            del lines[rng.randrange(21, 26)]
        scenes[0].append(scenes[1].pop(0))


def test_repeated_lines_keep_their_own_ids(release):
    before = release(story(say(*"a … b … c … d".split())))
    after = release(story(say(*"… a … b c … x d".split())))
    assert [after[i][0] for i in (2, 5)] == [before[i][0] for i in (1, 5)]


def test_two_branches_merge(release, tmp_path):
    base = story(say(*"abcdefgh"))
    ours, theirs = (edited(base, say("h"), say("h", words)) for words in ("ours", "theirs"))
    file, known = tmp_path / "game/butai.ids", {}
    for name, source in {"base": base, "ours": ours, "theirs": theirs}.items():
        known.update(ids(release(source)))
        shutil.copy(file, tmp_path / name)
        shutil.copy(tmp_path / "base", file)
    merged = subprocess.run(["git", "merge-file", "-p", "ours", "base", "theirs"], cwd=tmp_path,
                            capture_output=True).stdout
    assert b"<<<<<<<" in merged
    file.write_bytes(b"\xef\xbb\xbf" + merged.replace(b"\n", b"\r\n"))
    assert ids(release(edited(base, say("h"), say("h", "ours", "theirs")))) == known
    assert b"<<<<<<<" not in file.read_bytes()


@pytest.mark.parametrize("text, complaint", [
    ("butai-ids 2\n", "butai.ids:1: it was written by a newer"),
    ("butai-ids 1\n[Main]\nrubbish\n", "butai.ids:3: this is not an id")])
def test_a_file_that_cannot_be_read_is_not_overwritten(release, tmp_path, text, complaint):
    write_files(tmp_path, {"game/butai.ids": text})
    assert complaint in release(story(say("a")), status=2).stderr
    assert (tmp_path / "game/butai.ids").read_text() == text


def test_a_file_of_version_1_is_read(light_butai, tmp_path):  # noqa: F811
    game = shutil.copytree(ROOT / "tests/stored/game", tmp_path / "game")
    shutil.copy(ROOT / "tests/stored/butai-v1.ids", game / "butai.ids")
    before = entries(game)
    build(light_butai, game, tmp_path / "out")
    assert ids(entries(game))["A gale."] == ids(before)["A storm."]


def test_ids_carry_a_save_across_rewrites_and_into_a_build(release, tmp_path):
    game = tmp_path / "game"
    release(story(say("a", "b", "c")))
    save(game, "--steps", 2)
    for lines in ("a x c", "p x q", "p y q", "o p y q r"):
        release(story(say(*lines.split())))
    assert shown(load(game))[0] == "y"
    assert shown(butai("play", tmp_path / "old", "--json", "--load", game / "slot.save"))[0] == "y"


CELLAR = scene("Cellar()", say("dark", "damp", "cold"))
OLD = story(say("one", "two") + "if " + choice("door", "Left", "Right") + " == Go::Right "
            "{ TRUST = 5; Cellar(); }" + say("three") + 's!(t![{TRUST}]);',
            "static mut TRUST: Int<0, 5> = 0;" + CELLAR)
EARLY = (say("one"), choice("early", "Up") + ";" + say("one"))


@pytest.mark.parametrize("edits, expected", [
    ([], []),
    ([(say("two"), ""), ("damp", "damper"), (say("three"), say("new", "three"))], []),
    ([EARLY], []),
    ([("Int<0, 5>", "Int<0, 3>"), ("= 5", "= 3")], []),
    ([(CELLAR, ""), ("Cellar();", "")],
     [("W8580", "main.kix:3 to 5 (3 steps), in `Cellar`: the saved step is gone")]),
    ([(EARLY[0], "let way = " + EARLY[1]), (say("two"), say("two") + "if way == Go::Up {s!();}")],
     [("W8580", "(2 steps), in `Main`: the save has no value for `way`")]),
    ([EARLY, ("Int<0, 5>", "Int<0, 3>"), ("= 5", "= 3")],
     [("W8581", "`TRUST` is `4` would resume with `3`")]),
    ([EARLY] + [("TRUST", "FAITH")] * 3, [("W8581", "without the old `TRUST`")]),
])
def test_check_tells_which_saves_a_patch_breaks(release, tmp_path, edits, expected):
    release(OLD)
    new = OLD
    for edit in edits:
        new = edited(new, *edit)
    found = diagnostics(write_game(tmp_path / "game", new), "--against", tmp_path / "old")
    assert [diag["code"] for diag in found] == [code for code, _ in expected]
    for diag, (_, words) in zip(found, expected):
        assert words in " ".join(part["message"] for part in [diag, *diag["notes"]])


def test_check_against_a_renamed_game_or_no_build(release, tmp_path):
    release(OLD)
    game = write_files(tmp_path / "game", {"kagari.toml": edited(MANIFEST, '"test"', '"other"')})
    done = butai("check", game, "--against", tmp_path / "old", "--deny-warnings")
    assert done.returncode == 1 and "no save of the old build would load" in done.stderr
    assert butai("check", game, "--against", tmp_path / "absent").returncode == 2
