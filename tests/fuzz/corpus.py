"""The fuzz targets' seeds, taken from the repository's own files, and how to start a target."""

import hashlib
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# Inputs that once found a fault, in a folder for each target.
FINDINGS = HERE / "findings"
SEED_SIZE_LIMIT = 16 << 10
# A game that runs until a budget stops it takes seconds, and so would all its offspring.
EXHAUSTING = re.compile(rb"E4003|E4004|E4014")

KAGARI = ["tests/games/**/*.ki[sx]", "tests/stored/game/*.kix"]
SCREENPLAYS = ["tests/fuzz/game/*.play", "templates/**/*.play", "examples/**/*.play"]
SHEETS = ["tests/fuzz/game/**/*.csv", "templates/**/*.csv", "examples/**/*.csv"]
# Each target's files, and the language of the manual's samples that suit it.
SAMPLES = {
    "syntax": (KAGARI + ["std/**/*.ki[sx]"], "kagari"),
    "kagari": (KAGARI, "kagari"),
    "editor": (KAGARI, "kagari"),
    "screenplay-syntax": (SCREENPLAYS, "play"),
    "screenplay": (SCREENPLAYS, "play"),
    "screenplay-editor": (SCREENPLAYS, "play"),
    "events": (["tests/fuzz/game/events.csv", "examples/**/events.csv"], None),
    "names": (["tests/fuzz/game/names.csv", "examples/**/names.csv"], None),
    "data-sheet": (["tests/fuzz/game/items.csv"], None),
    "data-hsl": (["tests/fuzz/game/*.hsl"], None),
    "manifest": (["tests/**/kagari.toml"], "toml"),
    "translation": (["tests/fuzz/game/lang/*.csv"], None),
    "language": (["tests/fuzz/game/lang/*.toml"], "toml"),
    "ids": (["tests/**/*.ids"], None),
    "script": (["tests/fuzz/game/script.txt"], "script"),
    "hsl": (["tests/fuzz/game/*.hsl"], "hsl"),
    "sheet": (SHEETS + ["tests/sheets/*.xlsx"], "csv"),
    "workbook": (["tests/sheets/*.xlsx"], None),
    "image": (["tests/media/*.png", "tests/media/*.jpg", "tests/media/*.webp"], None),
    "sound": ([f"tests/media/*.{kind}" for kind in ("wav", "flac", "ogg", "opus", "mp3")], None),
    "asd": (["tests/fuzz/game/**/*.asd", "examples/**/*.asd"], "asd"),
    "map": (["tests/fuzz/game/assets/*.csv"], None),
    "wgsl": (["tests/**/*.wgsl", "examples/**/*.wgsl", "std/**/*.wgsl"], "wgsl"),
}


def targets(program):
    return subprocess.run([program], check=True, capture_output=True, text=True).stdout.split()


def command(program, target, scratch):
    """How to start a target, in a new copy of the game within `scratch`."""
    shutil.rmtree(scratch / "game", ignore_errors=True)
    game = shutil.copytree(HERE / "game", scratch / "game")
    return [program, f"--target={target}", f"--game={game}"]


def unzipped(path):
    """A workbook as formats.c takes it."""
    with zipfile.ZipFile(path) as book:
        return b"".join(b"%b\n%b\f" % (name.encode(), book.read(name)) for name in book.namelist())


def with_cursors(text):
    """A text as editor.c takes it."""
    words = text.split(b" ")
    spacing = len(words) // 3 + 1
    return b" ".join(word + b"\1" * (i % spacing == 5) for i, word in enumerate(words))


def samples(target):
    patterns, language = SAMPLES.get(target, ([], None))
    read = unzipped if target == "workbook" else Path.read_bytes
    found = [read(path) for pattern in patterns for path in sorted(ROOT.glob(pattern))
             if path.stat().st_size <= SEED_SIZE_LIMIT]
    for page in sorted(ROOT.glob("docs/*.md")) if language else []:
        found += re.findall(rb"(?ms)^```%b\b.*?\n(.*?)^```" % language.encode(), page.read_bytes())
    found = [sample for sample in found if not EXHAUSTING.search(sample)]
    return [with_cursors(text) for text in found] if target.endswith("editor") else found


def write_seeds(program, target, folder, scratch, env=None):
    folder.mkdir(parents=True, exist_ok=True)
    for sample in samples(target):
        (folder / hashlib.sha1(sample).hexdigest()).write_bytes(sample)
    subprocess.run([*command(program, target, scratch), f"--seeds={folder}"], check=True, env=env)
