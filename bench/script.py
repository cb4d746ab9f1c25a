"""Writes a Kagari game line by line, and records the faults that its author says are there."""

import random
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

STUCK, LEFTOVER, DEAD = "E5003", "W5004", "W5009"
Verdict = tuple[str, str, int]

PLACES = ["harbour", "market", "chapel", "orchard"]
FACES = ["calm", "glad", "cross", "weary"]
WORDS = ("the ferry lantern was late again and nobody on the quay would say why she kept "
         "his letter under a stone until rain came over our hill").split()
EPISODES_IN_A_CHAPTER = 4

MANIFEST = """[project]
name = "shapes"
version = "0.1.0"
entry = "src/main.kix"

[toolchain]
kagari = "0.1"
"""

STAGING = """pub enum Pick { A, B, C, D }
pub const INES: Character = character(EntityId(1));
pub const fn place(mut s: Screen, picture: ImageAsset) -> Screen {
    s.background().change(picture).apply_animation(fade(ms(400)));
    INES.show(&mut s, asset("calm.png"), point(640, 100), tween(ms(200)));
    s
}
pub const fn look(mut s: Screen, face: ImageAsset) -> Screen {
    INES.face(&mut s, face, cut());
    s
}"""


def picture(shade: int) -> bytes:
    """A PNG of one grey pixel."""
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(bytes([0, shade]))) + chunk(b"IEND"))


def read_expected(game: Path) -> list[Verdict]:
    rows = (row.split("\t") for row in (game / "expected.tsv").read_text().splitlines())
    return sorted((code, file, int(line)) for code, file, line in rows)


class Script:
    """A game of chapters, one to a file, each made of a few episodes."""

    def __init__(self, lines: int, seed: int, faults: bool) -> None:
        self.size, self.faults = lines, faults
        self.random = random.Random(seed)
        self.files: dict[str, list[str]] = {}
        self.expected: list[Verdict] = []
        self.file, self.depth, self.written, self.choices = "src/world.kix", 0, 0, 0
        self.put(STAGING)
        for name in PLACES:
            image = f'asset("{name}.png")'
            self.put(f"pub const fn to_{name}(s: Screen) -> Screen {{ place(s, {image}) }}")
            self.put(f"pub const fn {name}(_: Screen) -> Screen {{ to_{name}(Screen::empty()) }}")
        for name in FACES:
            self.put(f'pub const fn {name}(s: Screen) -> Screen {{ look(s, asset("{name}.png")) }}')

    def put(self, text: str, fault: str | None = None) -> None:
        """Appends lines. A `fault` is expected on the first of them."""
        lines = self.files.setdefault(self.file, [])
        if fault:
            self.expected.append((fault, self.file, len(lines) + 1))
        for line in text.splitlines():
            lines.append("    " * self.depth + line)
            self.written += 1

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.put(head + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.put("}")

    @contextmanager
    def scene(self, signature: str) -> Iterator[None]:
        with self.block(f"#[scene] pub pushdown fn {signature}"):
            yield

    def now_and_then(self) -> bool:
        """True once in a hundred times, and more often in a short game."""
        return self.random.random() < max(0.01, min(0.5, 150 / self.size))

    def plant(self) -> bool:
        """Whether to make a mistake here."""
        return self.now_and_then() and self.faults

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(WORDS, k=count)).capitalize()

    def say(self, render: str = "", fault: str | None = None, value: str = "") -> None:
        staging = f"render = {render}, " if render else ""
        hole = f" {{{value}}}" if value else ""
        self.put(f's!(who = "Ines", {staging}t!["{self.words(8)}."{hole}]);', fault)

    def talk(self, opening: str = "") -> None:
        """A run of dialogue, whose first line is a keyframe unless `opening` names its render."""
        self.say(opening or self.random.choice(PLACES))
        for _ in range(self.random.randint(6, 18) if self.size > 1000 else 1):
            self.say(self.random.choice(FACES) if self.random.random() < 0.2 else "")

    def choice(self, guards: Sequence[str], render: str = "") -> str:
        """A `choice!` on one line, with an arm for each guard. An empty guard always holds."""
        self.choices += 1
        arms = [f't!["{self.words(3)}"]{" if " + guard if guard else ""} => Pick::{variant}'
                for guard, variant in zip(guards, "ABCD")]
        staging = f"render = {render}, " if render else ""
        return f'choice!{{ id = "c{self.choices}", {staging}{", ".join(arms)} }}'

    def arms(self, guards: Sequence[str], render: str = "",
             fault: str | None = None) -> Iterator[int]:
        """Matches on a choice. The body of the caller's loop writes each arm."""
        self.put(f"let pick = {self.choice(guards, render)};", fault)
        with self.block("match pick"):
            for index in range(len(guards)):
                last = index == len(guards) - 1
                with self.block("_ =>" if last else f"Pick::{'ABCD'[index]} =>"):
                    yield index

    def fork(self, first: str, second: str) -> None:
        """A free choice between two effects, each with its own face."""
        for arm in self.arms(["", ""]):
            self.put([first, second][arm])
            self.say(["glad", "cross"][arm])

    def rejoin(self, leftover: bool) -> None:
        """Where ways reach one state with different faces: sets a face, or forgets to."""
        self.say("" if leftover else "calm", LEFTOVER if leftover else None)
        self.say("weary")

    def aside(self, condition: str, dead: bool = False) -> None:
        with self.block(f"if {condition}"):
            self.say(fault=DEAD if dead else None)

    def gate(self, guards: Sequence[str], stuck: bool) -> None:
        """A choice with only guarded arms. It can be passed by, so it cuts nothing off."""
        with self.block(f"if {self.choice(['', ''])} == Pick::A"):
            self.put(f"let _answer = {self.choice(guards)};", STUCK if stuck else None)

    def in_order(self, episodes: Sequence[int]) -> None:
        for number in episodes:
            self.put(f"Episode{number}();")

    def fill(self, episode: Callable[[int], None],
             chapter: Callable[[Sequence[int]], None] | None = None, ending: str = "",
             around: str = "", before: str = "", count: int = 0, opening: str = "") -> None:
        """Calls `episode` to write each scene `EpisodeN`: `count` of them, or until the game is
        long enough. `around` heads a loop round all the chapters, and `before` opens its laps.
        `opening` is the render of a line before all that."""
        chapters = number = 0
        start = self.written

        def wants_more() -> bool:
            return number < count if count else self.written - start < self.size

        while wants_more():
            self.file = f"src/chapter{chapters}.kix"
            self.put("use crate::world::*;")
            first = number
            while number == first or (number - first < EPISODES_IN_A_CHAPTER and wants_more()):
                episode(number)
                number += 1
            with self.scene("Chapter()"):
                (chapter or self.in_order)(range(first, number))
            chapters += 1
        self.file = "src/main.kix"
        self.put("mod world;\nuse world::*;")
        self.put("\n".join(f"mod chapter{number};" for number in range(chapters)))
        with self.block("#[entry] #[scene] pushdown fn Main()"):
            if opening:
                self.say(opening)
            with self.block(around) if around else nullcontext():
                self.put(before)
                self.put("\n".join(f"chapter{number}::Chapter();" for number in range(chapters)))
            self.say(PLACES[0])
            self.put(ending)

    def save(self, game: Path) -> None:
        for folder in ("src", "assets"):
            (game / folder).mkdir(parents=True, exist_ok=True)
        (game / "kagari.toml").write_text(MANIFEST)
        for name, lines in self.files.items():
            (game / name).write_text("\n".join(lines) + "\n")
        for shade, name in enumerate([*PLACES, *FACES, "trinket"]):
            (game / f"assets/{name}.png").write_bytes(picture(shade * 25))
        (game / "expected.tsv").write_text(
            "".join(f"{code}\t{file}\t{line}\n" for code, file, line in sorted(self.expected)))
