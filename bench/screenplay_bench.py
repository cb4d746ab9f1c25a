"""A cold check of a long screenplay, beside that of the Kagari that it expands to."""

import random
import tempfile
from pathlib import Path

from measure import BUTAI, Options, median_seconds, print_row, run
from script import FACES, PLACES, WORDS, picture

PHRASES = "灯台の 明かりが 今夜も 遅れて 港には 誰も 手紙を 石の下に 雨が 丘を 越えて 来た".split()
# How much longer the screenplay may take.
ALLOWANCE = 1.5


def screenplay(lines: int, seed: int, japanese: bool) -> str:
    """Episodes in a row, each with a choice that sets a flag or a counter, and a later test."""
    dice = random.Random(seed)
    out: list[str] = []

    def say(indent: str = "", face: str = "") -> None:
        if japanese:
            words = "".join(dice.choices(PHRASES, k=7))
            out.append(f"{indent}いねす{face and f'（{face}）'}「{words}。」")
        else:
            words = " ".join(dice.choices(WORDS, k=8)).capitalize()
            out.append(f"{indent}Ines{face and f' ({face})'}: {words}.")

    episode = 0
    while len(out) < lines:
        out += [f"# Episode {episode}", f"{'■BG' if japanese else '@bg'} {dice.choice(PLACES)}"]
        say(face="calm")
        for _ in range(dice.randint(20, 50)):
            say(face=dice.choice(FACES) if dice.random() < 0.2 else "")
        for label, effect in (("Agree", f"agreed{episode}"), ("Argue", f"nerve{episode % 3} += 1")):
            out += [f"* {label}", f"    @set {effect}"]
            say("    ", dice.choice(FACES))
        say(face="calm")
        for condition in (f"agreed{episode}", f"nerve{episode % 3} >= {1 + episode // 12}"):
            out.append(f"@if {condition}")
            say("    ")
        episode += 1
        out.append(f"-> Episode {episode}")
    return "\n".join([*out, f"# Episode {episode}", "@end Home", ""])


def write_game(folder: Path, lines: int, seed: int, japanese: bool) -> Path:
    (folder / "assets/ines").mkdir(parents=True, exist_ok=True)
    for shade, name in enumerate([*PLACES, *(f"ines/{face}" for face in FACES)]):
        (folder / f"assets/{name}.png").write_bytes(picture(shade * 25))
    (folder / "names.csv").write_text("kind,name,value\ncharacter,いねす,ines\n", "utf-8")
    (folder / "main.play").write_text(screenplay(lines, seed, japanese), "utf-8")
    return folder / "main.play"


def bench(options: Options) -> None:
    for language in ("English", "Japanese"):
        with tempfile.TemporaryDirectory() as scratch:
            play = write_game(Path(scratch), options.lines, options.seed, language == "Japanese")
            kagari = play.with_name("expanded.kix")
            kagari.write_text(run([BUTAI, "expand", play])[1].stdout, "utf-8")
            ours, theirs = (median_seconds([BUTAI, "check", "--deny-warnings", path], options.runs)
                            for path in (play, kagari))
            print_row(f"{language} screenplay", f"{ours:.3f} s", f"as Kagari {theirs:.3f} s",
                      f"{ours / theirs:.2f}×", f"at most {ALLOWANCE}×",
                      ours <= ALLOWANCE * theirs)
