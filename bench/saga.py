"""Writes a studio's whole project at any length: a screenplay a chapter, an event sheet, and a
cast, pictures, music, recordings and a translation that all grow with it."""

import csv
import io
import json
import random
import wave
from pathlib import Path

from measure import BUTAI, run
from script import FACES, MANIFEST, picture

CHAPTER_LINES = 1000
EPILOGUE_STEPS = 40  # After the last choice.
LINES_A_BACKGROUND, LINES_A_CHARACTER, LINES_A_TRACK, LINES_A_RECORDING = 100, 2000, 1000, 10
SYLLABLES = [consonant + vowel for consonant in "bdfhklmnprstvz" for vowel in "aeiou"]
KANA = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわん"
PLACES = ["Library", "Roof", "Garden", "Station"]


def silence() -> bytes:
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(bytes(960))
    return sound.getvalue()


def word(number: int) -> str:
    """A different one for each number."""
    return (word(number // len(SYLLABLES) - 1) if number >= len(SYLLABLES) else "") \
        + SYLLABLES[number % len(SYLLABLES)]


class Saga:
    def __init__(self, folder: Path, lines: int, seed: int) -> None:
        self.folder, self.dice = folder, random.Random(seed)
        self.cast = [f"{word(70 + n).capitalize()}n" for n in range(3 + lines // LINES_A_CHARACTER)]
        self.backgrounds = [f"view{n}" for n in range(2 + lines // LINES_A_BACKGROUND)]
        self.tracks = [f"tune{n}" for n in range(1 + lines // LINES_A_TRACK)]
        self.vocabulary = [word(n) for n in range(8000)]
        self.events = ["time,place,character,condition,scene"]
        self.write_assets()
        chapters = max(lines // CHAPTER_LINES, 1)
        for number in range(chapters):
            self.write(f"chapters/{number:04}.play", self.chapter(number, lines // chapters))
        self.write("events.csv", self.events)
        main = ["@include chapters", "@include events", "# Main",
                *(f"@call Chapter {n}" for n in range(chapters)), *self.talk(30),
                "* Stay", "* Leave", *self.talk(EPILOGUE_STEPS)]
        self.write("story.play", [*main, "@end Home"])
        self.last_line = f"story.play:{len(main)}"
        self.write("kagari.toml", [MANIFEST.replace("src/main.kix", "story.play")])

    def write(self, name: str, lines: list[str]) -> None:
        self.write_bytes(name, ("\n".join(lines) + "\n").encode())

    def write_bytes(self, name: str, content: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)

    def write_assets(self) -> None:
        faces = [f"{who.lower()}/{face}" for who in self.cast for face in FACES]
        for shade, name in enumerate([*(f"bg/{name}" for name in self.backgrounds), *faces]):
            self.write_bytes(f"assets/{name}.png", picture(shade * 37 % 256))
        for name in self.tracks:
            self.write_bytes(f"assets/music/{name}.wav", silence())

    def sentence(self) -> str:
        """A few words are common and most are rare, as in prose."""
        words = [self.vocabulary[int(len(self.vocabulary) ** self.dice.random()) - 1]
                 for _ in range(self.dice.randint(3, 14))]
        if self.dice.random() < 0.05:
            words[1] = f"<i>{words[1]}</i>"
        return " ".join(words).capitalize() + self.dice.choice("...?!")

    def opening(self) -> list[str]:
        return [f"@bg {self.dice.choice(self.backgrounds)}",
                f"@music {self.dice.choice(self.tracks)}"]

    def talk(self, count: int) -> list[str]:
        pair = self.dice.sample(self.cast, 2)
        lines = [*self.opening(), f"@show {pair[0]} calm left", f"@show {pair[1]} calm right"]
        for _ in range(count):
            who, roll = self.dice.choice(pair), self.dice.random()
            lead = "" if roll < 0.3 else f"{who} ({self.dice.choice(FACES)}): " if roll < 0.45 \
                else f"{who}: "
            lines.append(lead + self.sentence())
        return lines

    def day(self, name: str) -> tuple[list[str], list[str]]:
        """Its part of the chapter, and the scenes that the event sheet runs in it."""
        flag, places = f"helped_{name}", self.dice.sample(PLACES, 2)
        lines = [*self.talk(self.dice.randint(15, 45)), "* Lend a hand", f"    @set {flag}",
                 f"    {self.sentence()}", "* Walk on", f"    {self.sentence()}",
                 f"@if {flag}", f"    {self.sentence()}", "? Where now?"]
        scenes = []
        for place, who in zip(places, self.dice.sample(self.cast, 2)):
            lines += [f"* The {place}", f"    @event {name} {place}"]
            self.events.append(f"{name},{place},{who},,{place} {name}")
            scenes += [f"# {place} {name}", *self.talk(self.dice.randint(8, 24))]
        return lines, scenes

    def chapter(self, number: int, size: int) -> list[str]:
        lines, scenes = [f"# Chapter {number}"], list[str]()
        while len(lines) + len(scenes) < size:
            more, events = self.day(f"Day{number}_{len(lines)}")
            lines += more
            scenes += events
        return lines + scenes

    def translate(self) -> None:
        """Fills in a Japanese sheet, and leaves it as a workbook."""
        run([BUTAI, "translate", self.folder, "--lang", "ja", "--format", "csv"])
        sheet = self.folder / "lang/ja.csv"
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        source, translation = header.index("source"), header.index("translation")
        for row in rows:
            row[translation] = "".join(self.dice.choices(KANA, k=2 + len(row[source]) // 3))
        with sheet.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        run([BUTAI, "translate", self.folder, "--lang", "ja", "--format", "xlsx"])

    def record(self) -> None:
        listing = run([BUTAI, "voices", self.folder, "--json"])[1].stdout.splitlines()
        sound = silence()
        for line in map(json.loads, listing[::LINES_A_RECORDING]):
            self.write_bytes(f"assets/voices/{line['id']}.wav", sound)

    def patch(self) -> None:
        """Adds a line to the start of every chapter."""
        for path in sorted((self.folder / "chapters").iterdir()):
            lines = path.read_text().splitlines()
            self.write(f"chapters/{path.name}", [*lines[:5], self.sentence(), *lines[5:]])
