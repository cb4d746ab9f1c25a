"""The manual's code samples, put together as games.

A page is one game, which must check without a warning. Each fence names its language:

    kagari, play, csv, toml   Added to main.kix, story.play, names.csv or kagari.toml
    asd, hsl, wgsl            Added to the file that is named
    diff                      Changes the file that is named
    script                    Played headless on the game so far
    console                   Run on the game so far, and must print what it shows
    text, c, sh               Not compiled

These words may follow the language:

    FILE.EXT        The sample goes into that file
    scene, render   It is the body of one
    new             Another game starts here
    W5004           The game is meant to get that report

What a sample needs and a reader does not goes in a fence within `<!-- -->`. The game has the
starter's assets, and stand-ins for the other pictures, sounds and fonts that it names.
"""

import json
import re
import shlex
import shutil
import tomllib
from typing import NamedTuple

from harness import BUTAI, MANIFEST, ROOT, butai, diagnostics, write_files
from playing import GRAY, Run, png, wav

PLAIN = {"text", "c", "sh"}
USUAL_FILES = {"kagari": "main.kix", "play": "story.play", "csv": "names.csv",
               "toml": "kagari.toml"}
LANGUAGES = {*PLAIN, *USUAL_FILES, "asd", "hsl", "wgsl", "diff", "script", "console"}
WRAPPERS = {"scene": "#[entry] #[scene] pushdown fn Sample{line}() {{\n{text}}}\n",
            "render": "const fn sample_{line}(mut s: Screen) -> Screen {{\n{text}s }}\n"}
FENCE = re.compile(r"^( *)```(.*)\n((?s:.*?))^\1```$", re.M)
CODE = re.compile(r"[EW]\d{4}")
STARTER = ROOT / "templates/starter"


class Sample(NamedTuple):
    line: int
    language: str
    words: list
    text: str


def samples(page):
    text = page.read_text("utf-8")
    for fence in FENCE.finditer(text):
        language, *words = fence[2].split() or [""]
        yield Sample(text.count("\n", 0, fence.start()) + 1, language, words,
                     re.sub(f"(?m)^{fence[1]}", "", fence[3]))


def stand_in(name):
    """The contents for an asset that a page names and does not give."""
    match name.rsplit(".")[-1]:
        case "png" | "webp" | "jpg":
            return png(GRAY, (640, 480))
        case "wav" | "ogg" | "opus":
            return wav([0.0] * 4800)
        case "ttf" | "otf":
            return (BUTAI.parent / "runtime/fonts/BIZUDPGothic-Bold.ttf").read_bytes()


class Game:
    """Takes a page's samples in order, as a reader would type them in."""

    def __init__(self, folder):
        self.folder, self.settings, self.expected = folder, {}, set()
        self.is_checked = True
        shutil.copytree(STARTER / "assets", folder / "assets")

    def read(self, name):
        path = self.folder / name
        return path.read_text("utf-8") if path.exists() else ""

    def add(self, sample):
        names = [word for word in sample.words if "." in word]
        codes = set(filter(CODE.fullmatch, sample.words))
        assert set(sample.words) <= {*names, *codes, *WRAPPERS, "new"}, sample
        if sample.language == "console":
            return self.run(sample.text)
        if sample.language == "script":
            return Run(self.prepare() / "kagari.toml", sample.text.encode())
        assert names or sample.language in USUAL_FILES, f"line {sample.line} names no file"
        [name] = names or [USUAL_FILES[sample.language]]
        self.is_checked = False
        self.expected |= codes
        text = sample.text
        for word in set(sample.words) & set(WRAPPERS):
            text = WRAPPERS[word].format(line=sample.line, text=text)
        if sample.language == "diff":
            self.patch(name, text)
        elif name == "kagari.toml":
            for table, values in tomllib.loads(text).items():
                self.settings.setdefault(table, {}).update(values)
        else:
            write_files(self.folder, {name: self.read(name) + text})

    def patch(self, name, diff):
        old, new = ("".join(line[1:] + "\n" for line in diff.splitlines() if line[:1] != other)
                    for other in "+-")
        assert self.read(name).count(old) == 1, f"{name} does not have this just once:\n{old}"
        write_files(self.folder, {name: self.read(name).replace(old, new)})

    def prepare(self):
        """Writes the manifest, and what stands in for pictures, sounds and fonts."""
        manifest = tomllib.loads(MANIFEST)
        manifest["project"]["entry"] = "story.play" if self.read("story.play") else "main.kix"
        for table, values in self.settings.items():
            manifest.setdefault(table, {}).update(values)
        entry = manifest["project"]["entry"]
        write_files(self.folder, {entry: self.read(entry), "kagari.toml": "".join(
            f"[{table}]\n" + "".join(f"{key} = {json.dumps(values[key])}\n" for key in values)
            for table, values in manifest.items())})
        for path in list(self.folder.rglob("*.*")):
            if path.suffix in (".kix", ".kis", ".csv", ".toml", ".hsl", ".asd"):
                for name in re.findall(r"\w[\w/-]*\.(?:png|webp|jpg|wav|ogg|opus|ttf|otf)\b",
                                       path.read_text("utf-8")):
                    if not any((self.folder / "assets").rglob(name)):
                        write_files(self.folder, {f"assets/{name}": stand_in(name)})
        return self.folder

    def run(self, session):
        """Each command must print the lines below it. `...` stands for any text."""
        commands = re.findall(r"^\$ butai (.*)\n((?:[^$].*\n|\n)*)", session, re.M)
        assert len(commands) == len(re.findall(r"^\$", session, re.M)) > 0, session
        for arguments, shown in commands:
            done = butai(*shlex.split(arguments), cwd=self.prepare())
            printed = done.stdout + done.stderr
            pattern = ".*".join(map(re.escape, shown.split("...")))
            assert re.search(pattern, printed, re.S) and (shown or done.returncode == 0), \
                f"butai {arguments}\n{printed}"
            self.is_checked |= (arguments, shown) == ("check", "no diagnostics\n")

    def finish(self):
        if not self.is_checked:
            found = diagnostics(self.prepare())
            assert {report["code"] for report in found} == self.expected, "\n".join(
                "{file}:{line}: {code}: {message}".format(**report) for report in found)


def follow(page_samples, folder):
    game = Game(folder / "first")
    for sample in page_samples:
        assert sample.language in LANGUAGES, f"line {sample.line}: which language is this?"
        if "new" in sample.words:
            game.finish()
            game = Game(folder / f"line-{sample.line}")
        if sample.language not in PLAIN:
            game.add(sample)
    game.finish()
