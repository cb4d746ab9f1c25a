"""Runs each small game under games/, which states in its comments what it expects.

A game is a folder with a kagari.toml, or a source file outside any such folder.

    //~ E2001 words      `check` reports this code on this line, mentioning the words.
    //$ play --choose 2  Runs `butai play GAME --choose 2`, which must print...
    //| a line           ...exactly these lines,
    //! 1 words          and exit with this status (else 0), with the words on stderr.

`check` must report nothing but what is marked. A line can carry several `//~` marks.
"""

import re
import shlex

import pytest
from harness import ROOT, butai, diagnostics

GAMES = ROOT / "tests/games"
PROJECTS = sorted(manifest.parent for manifest in GAMES.rglob("kagari.toml"))
LONE_FILES = sorted(path for path in GAMES.rglob("*.ki[sx]")
                    if not any(project in path.parents for project in PROJECTS))


def source_lines(game):
    for path in sorted(game.rglob("*.ki[sx]")) if game.is_dir() else [game]:
        name = str(path.relative_to(game if game.is_dir() else game.parent))
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
            yield name, number, line


def marked_diagnostics(game):
    return [(name, number, *(mark.strip() + " ").split(" ", 1))
            for name, number, line in source_lines(game) for mark in line.split("//~")[1:]]


def marked_commands(game):
    commands = []
    for _, _, line in source_lines(game):
        match = re.match(r"\s*//([$|!]) ?(.*)", line)
        if match and match[1] == "$":
            commands.append({"words": shlex.split(match[2]), "output": "", "failure": "0"})
        elif match and match[1] == "|":
            commands[-1]["output"] += match[2] + "\n"
        elif match:
            commands[-1]["failure"] = match[2]
    return commands


def all_words(diagnostic):
    notes = [f"{note['message']} {note.get('replacement', '')}" for note in diagnostic["notes"]]
    return " ".join([diagnostic["message"], diagnostic.get("label", ""), *notes])


@pytest.mark.parametrize("game", PROJECTS + LONE_FILES, ids=lambda g: str(g.relative_to(GAMES)))
def test_game(game):
    marks, commands = marked_diagnostics(game), marked_commands(game)
    assert marks or commands, "the game expects nothing"
    found = [((d["file"], d["line"], d["code"]), all_words(d)) for d in diagnostics(game)]
    report = "\n".join(f"{place} {words}" for place, words in found)
    assert sorted(place for place, _ in found) == sorted(mark[:3] for mark in marks), report
    for *place, wanted in marks:
        assert any(at == tuple(place) and wanted.strip() in words for at, words in found), report
    for command in commands:
        done = butai(command["words"][0], game, *command["words"][1:])
        status, _, complaint = command["failure"].partition(" ")
        assert (done.stdout, done.returncode) == (command["output"], int(status)), done.stderr
        assert complaint in done.stderr
