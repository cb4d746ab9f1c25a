"""`butai check` looks inside every file that a game names."""

import io
import os
import random
from pathlib import Path

from harness import ROOT, butai, diagnostics, write_files
from PIL import Image

MEDIA = {path.name: path.read_bytes() for path in sorted((ROOT / "tests/media").iterdir())
         if path.is_file() and path.suffix != ".py"}
USABLE = {name: data for name, data in MEDIA.items() if name not in ("animated.webp", "adpcm.wav")}
FONT = Path("/usr/share/fonts/truetype/bizud-gothic/BIZUDPGothic-Regular.ttf")


def kind_of(name):
    return "Image" if name.endswith((".png", ".jpg", ".webp")) else "Audio"


def write_game(folder, assets):
    """`assets` is a list of (kind, contents). The nth is the file `n`, named on line n + 1."""
    source = "".join(f'const A{n}: {kind}Asset = asset("{n}");\n'
                     for n, (kind, _) in enumerate(assets))
    files = {f"assets/{n}": data for n, (_, data) in enumerate(assets)}
    files["main.kix"] = source + "#[entry] #[scene] pushdown fn Main() { s!(); }"
    write_files(folder, files)
    return folder / "main.kix"


def refusals(game):
    """The message for each asset that was refused, by its position."""
    found = diagnostics(game)
    assert all(item["code"] == "E1034" for item in found), found
    return {item["line"] - 1: item["message"] for item in found}


def encoded(size, file_format):
    out = io.BytesIO()
    Image.new("L", size).save(out, file_format)
    return out.getvalue()


def test_every_format_is_accepted_whatever_its_name(tmp_path):
    assets = [(kind_of(name), data) for name, data in USABLE.items()]
    assets += [("Voice", MEDIA["speech.opus"]), ("Font", FONT.read_bytes())]
    done = butai("check", write_game(tmp_path, assets))
    assert (done.returncode, done.stdout, done.stderr) == (0, "no diagnostics\n", "")


def test_each_refusal_names_the_file_and_the_cause(tmp_path):
    font = FONT.read_bytes()
    cases = [
        ("Image", b"", "as an image: the file is empty"),
        ("Image", encoded((4, 4), "GIF"), "is a GIF image, not a PNG"),
        ("Image", encoded((4, 4), "BMP"), "is a BMP image"),
        ("Image", encoded((16385, 1), "JPEG"), "is 16385 by 1 pixels"),
        ("Image", MEDIA["animated.webp"], "is animated"),
        ("Image", MEDIA["stereo.ogg"], "is Ogg Vorbis sound"),
        ("Image", MEDIA["rgb.png"].replace(b"\r\n", b"\n"), "copied as text"),
        ("Image", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("Audio", MEDIA["rgb.png"], "as audio: the file is a PNG image"),
        ("Voice", MEDIA["adpcm.wav"], "as a voice: the WAV file is compressed"),
        ("Video", MEDIA["stereo.ogg"], "does not play video"),
        ("Font", MEDIA["rgb.png"], "as a font: it is not a TTF"),
        ("Font", font[:len(font) // 2], "cut short"),
        ("Font", font[:-1000], "cut short"),
    ]
    cases += [(kind_of(name), data[:-10], "cut short") for name, data in USABLE.items()]
    found = refusals(write_game(tmp_path, [case[:2] for case in cases]))
    for n, (_, _, cause) in enumerate(cases):
        assert f"`{n}`" in found[n] and cause in found[n]


def test_a_huge_file_is_refused_unread(tmp_path):
    game = write_game(tmp_path, [("Image", MEDIA["rgb.png"])])
    os.truncate(tmp_path / "assets/0", (256 << 20) + 1)
    assert "size limit" in refusals(game)[0]


def test_the_libraries_print_nothing_about_damaged_files(tmp_path):
    chance = random.Random(1)
    assets = []
    for name, data in list(USABLE.items()) * 10:
        at = chance.randrange(len(data))
        assets.append((kind_of(name), data[:at] + chance.randbytes(9) + data[at + 5:]))
    game = write_game(tmp_path, assets)
    done = butai("check", game, "--json")
    assert (done.returncode, done.stderr) == (1, "")
    assert len(refusals(game)) > len(assets) / 2
