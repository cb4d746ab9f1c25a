"""`butai init`, and the starter game that it writes."""

import os
import subprocess
import tomllib

import pytest

from harness import BUTAI, ROOT, butai, json_lines, write_files

STARTER = ROOT / "templates/starter"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def project_name(folder):
    return tomllib.loads((folder / "kagari.toml").read_text())["project"]["name"]


def test_it_writes_the_starter_and_says_what_comes_next(tmp_path):
    done = butai("init", "new/harbour", cwd=tmp_path)
    assert done.returncode == 0
    assert "new/harbour" in done.stdout and "butai run" in done.stdout
    expected = contents(STARTER)
    expected["kagari.toml"] = expected["kagari.toml"].replace(b"@NAME@", b"harbour")
    assert contents(tmp_path / "new/harbour") == expected
    assert sum(map(len, expected.values())) < 256 * 1024


def test_the_starter_checks_and_has_two_endings(tmp_path):
    butai("init", tmp_path)
    assert butai("check", cwd=tmp_path).stdout == "no diagnostics\n"
    for choices, ending in (("1,1", "Lamp"), ("2,2", "Sunset")):
        steps = json_lines(butai("play", tmp_path, "--json", "--choose", choices))
        assert ending in steps[-1]["end"]


@pytest.mark.parametrize("name", ['say "hi"', "back\\slash", "霧岬の灯", "a\nb\tc\x1b\x7f", "@NAME@"])
def test_any_folder_name_is_the_projects_name(tmp_path, name):
    done = butai("init", tmp_path / name)
    assert "\x1b" not in done.stdout
    assert project_name(tmp_path / name) == name
    assert butai("check", tmp_path / name).stdout == "no diagnostics\n"


def test_a_name_that_is_not_text_is_replaced(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    assert butai("init", folder).returncode == 0
    assert project_name(folder) == "my-game"


@pytest.mark.parametrize("spelling", [".", "./", "../cove/"])
def test_it_joins_an_existing_folder(tmp_path, spelling):
    folder = write_files(tmp_path / "cove", {"src/notes.txt": "mine"})
    assert butai("init", spelling, cwd=folder).returncode == 0
    assert project_name(folder) == "cove"
    assert (folder / "src/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("obstacle",
                         ["kagari.toml", "story.play", "assets/music/waltz.ogg", "assets"])
def test_a_refusal_changes_nothing(tmp_path, obstacle):
    done = butai("init", write_files(tmp_path, {obstacle: "mine"}))
    assert done.returncode == 2 and obstacle in done.stderr
    assert contents(tmp_path) == {obstacle: b"mine"}


def test_a_roundabout_path_replaces_nothing(tmp_path):
    write_files(tmp_path, {"old/kagari.toml": "mine"})
    assert butai("init", "new/../old", cwd=tmp_path).returncode == 2
    assert contents(tmp_path) == {"old/kagari.toml": b"mine"} and os.listdir(tmp_path) == ["old"]


@pytest.mark.parametrize("folder", ["new/harbour", "."])
def test_a_failed_write_leaves_nothing_behind(tmp_path, folder):
    (tmp_path / "assets").mkdir()
    # The pictures fit under this limit on a file's size, and the music does not.
    done = subprocess.run(["bash", "-c", 'trap "" XFSZ; ulimit -f 64; exec "$@"', "-",
                           BUTAI, "init", folder], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "waltz.ogg" in done.stderr
    assert list(tmp_path.rglob("*")) == [tmp_path / "assets"]


def test_it_does_not_write_through_a_broken_link(tmp_path):
    (tmp_path / "kagari.toml").symlink_to(tmp_path / "elsewhere")
    assert butai("init", tmp_path).returncode == 2
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("arguments", [(), ("",), ("a", "b"), ("file",), ("file/game",)])
def test_bad_usage(tmp_path, arguments):
    done = butai("init", *arguments, cwd=write_files(tmp_path, {"file": "mine"}))
    assert done.returncode == 2 and done.stderr
    assert contents(tmp_path) == {"file": b"mine"}
