"""The packed game: it plays as its sources do, and no damage to it goes unnoticed or does harm."""

import random
import shutil

import numpy as np
import pytest

from building import HEADER, build, light_butai, playthrough, resealed  # noqa: F401
from harness import ROOT, butai, write_files
from playing import Run, game, render, wav

SECRET = "a remark for the authors alone"


@pytest.fixture(scope="module")
def engine(light_butai):  # noqa: F811
    return light_butai


@pytest.fixture(scope="module")
def small(engine, tmp_path_factory):
    """A game's source and its pack."""
    folder = tmp_path_factory.mktemp("small")
    source = game(folder, f"""
        // {SECRET}
        s!(render = red, t!["One"]);
        if rng_choose::<Int<0, 1>>() == 1 {{ N += 1; }}
        match choice!{{ id = "c", t!["Green"] => Go::Green, t!["Blue"] => Go::Blue }} {{
            Go::Green => s!(render = green, t!["Two"]),
            _ => s!(render = tune, t!["Three"]),
        }}
        if N > 0 {{ s!(t!["Lucky"]); }}""",
                  "static mut N: Int<0, 3> = 0;\n" + render("tune",
                                                            's.play(sound(asset("a.wav")));'),
                  {"a.wav": wav(np.sin(np.arange(4800) / 9) / 2)})
    build(engine, source, folder / "built")
    return source, (folder / "built/game.pack").read_bytes()


@pytest.mark.parametrize("name", ["examples/lighthouse", "templates/starter"])
def test_a_built_game_plays_as_its_sources_do(engine, tmp_path, name):
    source = shutil.copytree(ROOT / name, tmp_path / "source")
    build(engine, source, tmp_path / "built")
    expected = [playthrough(source, "--seed", seed) for seed in range(3)]
    assert all(status == 0 and len(lines) > 500 for status, lines in expected)
    shutil.rmtree(source)
    paths = ["built", "built/game", "built/game.pack"]
    assert [playthrough(tmp_path / path, "--seed", seed)
            for seed, path in enumerate(paths)] == expected


def test_pictures_and_sound_come_from_the_pack(small, tmp_path):
    source, pack = small
    built = write_files(tmp_path, {"game.pack": pack}) / "game.pack"
    script = "wait 500; capture a; click 640 100; wait 900; key Down; key Down; key Enter; wait 300"
    loose, packed = (Run(path, script, "--story", "--audio") for path in (source, built))
    assert (loose["a"] == packed["a"]).all() and tuple(packed["a"][10, 10]) == (200, 0, 0)
    assert (loose.sound() == packed.sound()).all() and packed.sound().max() > 0.2


def test_a_pack_is_repeatable_and_holds_no_source_text(engine, small, tmp_path):
    source, pack = small
    moved = shutil.copytree(source.parent, tmp_path / "elsewhere") / source.name
    build(engine, moved, tmp_path / "built")
    assert (tmp_path / "built/game.pack").read_bytes() == pack
    assert SECRET.encode() not in pack and str(source.parent).encode() not in pack


def altered(pack, at):
    return pack[:at] + bytes([pack[at] ^ 0x10]) + pack[at:][1:]


@pytest.mark.parametrize("change, words", [
    (lambda pack: b"", "cut short"),
    (lambda pack: pack[:20], "cut short"),
    (lambda pack: pack[:-1], "cut short"),
    (lambda pack: pack + b"\0", "damaged"),
    (lambda pack: b"PK\3\4" + pack[4:], "not a game that Butai built"),
    (lambda pack: altered(pack, 8), "a newer version"),
    (lambda pack: altered(pack, 24), "damaged"),
    (lambda pack: altered(pack, 32), "damaged"),
    (lambda pack: altered(pack, 100), "does not match its checksum"),
    (lambda pack: altered(pack, len(pack) - 300), "damaged"),
    (lambda pack: resealed(altered(pack, HEADER.unpack_from(pack)[3])), "another version"),
    (lambda pack: resealed(pack.replace(b"screen::core::animate", b"screen::core::ANIMATE")),
     "needs a builtin"),
])
def test_a_bad_pack_is_refused(small, tmp_path, change, words):
    write_files(tmp_path, {"game.pack": change(small[1])})
    done = butai("play", tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr, done.stderr


def test_a_large_pack_has_each_asset_checked_as_it_is_used(engine, tmp_path):
    source = game(tmp_path, 's!(t!["One"]); s!(render = tune);',
                  render("tune", 's.play(sound(asset("a.wav")));'),
                  {"a.wav": wav(np.zeros(9 << 20))})
    build(engine, source, tmp_path / "built")
    pack = tmp_path / "built/game.pack"
    pack.write_bytes(altered(pack.read_bytes(), 9 << 20))
    run = Run(pack, "wait 500; click 640 100; wait 500", "--story", status=3)
    assert "E1034" in run.stderr and "pack is damaged" in run.stderr
    line = next(n for n, text in enumerate(source.read_text().split("\n"), 1) if "a.wav" in text)
    assert f"main.kix:{line}:" in run.stderr


def test_no_pack_crashes_the_player(small, tmp_path):
    """`butai` asserts that. The changes are resealed, so that they get past the checksum."""
    pack, seeded, refused = small[1], random.Random(4), 0
    for _ in range(80):
        changed = bytearray(pack)
        for _ in range(seeded.choice([1, 1, 3])):
            at = seeded.randrange(HEADER.unpack_from(pack)[3], len(pack))
            changed[at] = seeded.choice([0, 1, 127, 255, changed[at] ^ 1, seeded.randrange(32)])
        write_files(tmp_path, {"game.pack": resealed(changed)})
        refused += playthrough(tmp_path)[0] == 2
    assert 10 < refused < 80


def test_the_tools_ask_for_sources(small, tmp_path):
    done = butai("check", write_files(tmp_path, {"game.pack": small[1]}))
    assert done.returncode == 2 and "is a built game" in done.stderr
