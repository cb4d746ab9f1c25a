"""`butai build`: what it refuses, what it leaves alone, and that its folder plays anywhere."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from building import build, light_butai, playthrough  # noqa: F401
from harness import BUTAI, SANITIZERS, butai, write_files
from playing import Run, game, write_game


@pytest.fixture(scope="module")
def engine(light_butai):  # noqa: F811
    return light_butai


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def saying(folder, words):
    return write_game(folder / "source", f's!(t!["{words}"]);')


def test_building_again_replaces_only_what_was_built(engine, tmp_path):
    out = write_files(tmp_path / "out", {"notes.txt": "mine", "lib/plugin.so": "mine too"})
    build(engine, saying(tmp_path, "Old"), out)
    assert (tmp_path / "source/butai.ids").exists()
    newer = Path(shutil.copy(engine, write_files(tmp_path / "engine", {"runtime/game": "newer"})))
    build(newer, saying(tmp_path, "New"), out)
    assert "New" in playthrough(out)[1]
    found = contents(out)
    assert set(found) == {"notes.txt", "lib/plugin.so", "game", "game.pack", "butai-files.txt"}
    assert (found["notes.txt"], found["game"]) == (b"mine", b"newer")


@pytest.mark.parametrize("name", ["game", "game/script.rpy", "game.pack", "lib", "butai-files.txt"])
def test_another_file_is_never_replaced(engine, tmp_path, name):
    out = write_files(tmp_path / "out", {name: "mine"})
    assert "cannot" in build(engine, saying(tmp_path, "Hi"), out, status=2).stderr
    assert contents(out) == {name: b"mine"}


def test_the_list_of_files_cannot_reach_outside(engine, tmp_path):
    out, source = tmp_path / "out", saying(tmp_path, "Hi")
    build(engine, source, out)
    outside = write_files(tmp_path / "outside", {"file": "mine"})
    (out / "link").symlink_to(outside)
    with open(out / "butai-files.txt", "a") as listing:
        listing.write(f"../outside/file\n{outside}/file\nlink/file\n")
    build(engine, source, out)
    assert contents(outside) == {"file": b"mine"}


def test_a_failed_build_leaves_the_earlier_one(engine, tmp_path):
    out = tmp_path / "out"
    build(engine, saying(tmp_path, "Old"), out)
    before = contents(out)
    assert "E5012" in build(engine, write_game(
        tmp_path / "source", 's!(t!["A"]); std::narrative::require(false);'), out, status=1).stderr
    broken = game(tmp_path / "source", "s!(render = red);", assets={"red.png": b"not a picture"})
    assert "E1034" in build(engine, broken, out, status=1).stderr
    lone = shutil.copy(engine, tmp_path)
    assert "no player to ship" in build(lone, saying(tmp_path, "New"), out, status=2).stderr
    lock = os.open(out, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    assert "another build" in build(engine, saying(tmp_path, "New"), out, status=2).stderr
    os.close(lock)
    assert contents(out) == before
    build(lone, saying(tmp_path, "New"), tmp_path / "never", status=2)
    assert not (tmp_path / "never").exists()


def test_a_build_that_was_cut_off_is_mended(engine, tmp_path):
    out = write_files(tmp_path / "out", {".butai-partial/0": "half", ".butai-partial/2": ""})
    build(engine, saying(tmp_path, "Hi"), out)
    assert not (out / ".butai-partial").exists() and "Hi" in playthrough(out)[1]


def test_an_undecided_proof_needs_leave(engine, tmp_path):
    source = write_game(tmp_path, """
        let mut n: Int<0, 9> = 0;
        for _ in 0..2000000 { n += 1; }
        std::narrative::require(n == 9);
        s!(t!["Done"]);""")
    assert "--allow-undecided" in build(engine, source, tmp_path / "out", status=1).stderr
    assert "not checked" in build(engine, source, tmp_path / "out", "--allow-undecided").stderr


def test_the_folder_plays_from_anywhere(tmp_path):
    subprocess.run(["cmake", "--build", BUTAI.parent, "--target", "game"], check=True)
    source = game(tmp_path / "source", 's!(render = green, t!["Hello"]);')
    assert butai("build", source, "-o", tmp_path / "out").returncode == 0
    expected = Run(source, "wait 900; capture a")
    folder = (tmp_path / "out").rename(tmp_path / "moved 灯台")
    (tmp_path / "link").symlink_to(folder / "game")
    shutil.rmtree(source.parent / "assets")

    def play(*options, **variables):
        return subprocess.run([tmp_path / "link", *options], cwd="/", capture_output=True,
                              text=True,
                              env={**SANITIZERS, **variables}, timeout=120)
    script = ["--headless", "--story", "--script", source.parent / "script", "--out",
              tmp_path / "shots"]
    assert play(*script).returncode == 0
    assert (tmp_path / "shots/a.png").read_bytes() == (expected.out / "a.png").read_bytes()
    assert not any(path.is_symlink() for path in folder.rglob("*"))
    loaded = play(LD_TRACE_LOADED_OBJECTS="1").stdout
    assert "build/deps" not in loaded and "toml" not in loaded
    assert b"mismatched types" not in (folder / "game").read_bytes()
    assert "Open Font License" in next(folder.glob("licences/fonts-*")).read_text()

    assert play("--verify").returncode == 0
    unseen = play(HOME=str(tmp_path))
    assert unseen.returncode == 2 and unseen.stderr.startswith("game: there is no display")
    assert "butai" not in unseen.stderr
    (folder / "fonts/BIZUDPGothic-Regular.ttf").unlink()
    assert "font" in play(*script).stderr
    (folder / "game.pack").write_bytes(b"BUTAIPAK")
    assert "cut short" in play(*script).stderr
