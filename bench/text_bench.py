"""What a language adds to a cold `butai check`: reading its sheet, and fitting its text."""

import csv
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BUTAI, Options, median_seconds, print_row, run

SECONDS_PER_LANGUAGE = 1  # On 50,000 lines.
VOCABULARY = 20_000
LINES_PER_SCENE = 200
KANA = "あいうえおかきくけこさしすせそたちつてとなにのはまもやらりるれわをんっー"
KANJI = "灯台霧今夜海静晴船待油足階段登光波風空星雨岬港朝夕北南東西春夏秋冬"


def western(rng: random.Random, vocabulary: list[str], words: int) -> str:
    """A few words are common and most are rare, as in prose."""
    return " ".join(vocabulary[int(VOCABULARY ** rng.random()) - 1] for _ in range(words)) + "."


def japanese(rng: random.Random, phrases: int, ruby: bool) -> str:
    def phrase() -> str:
        kanji, kana = "".join(rng.choices(KANJI, k=2)), "".join(rng.choices(KANA, k=3))
        return f"｜{kanji}《{kana}》の" if ruby else kanji + kana

    return "「" + "、".join(phrase() for _ in range(phrases)) + "。」"


def write_story(game: Path, lines: int) -> None:
    scenes = range(max(lines // LINES_PER_SCENE, 1))
    source = ["#[entry] #[scene] pushdown fn Main() {", *(f"S{n}();" for n in scenes), "}"]
    for n in scenes:
        source += [f"#[scene] pushdown fn S{n}() {{",
                   *(f's!(t!["Line {n}.{k}"]);' for k in range(LINES_PER_SCENE)), "}"]
    (game / "main.kix").write_text("\n".join(source))
    (game / "kagari.toml").write_text(
        '[project]\nname = "fit"\nversion = "0.1.0"\nentry = "main.kix"\n'
        '[toolchain]\nkagari = "0.1"\n')


def bench(options: Options) -> None:
    rng = random.Random(options.seed)
    vocabulary = ["".join(rng.choices("etaoinshrdlucmfwypg", k=rng.randint(2, 7)))
                  for _ in range(VOCABULARY)]
    languages: list[tuple[str, str, Callable[[], str]]] = [
        ("Western", "de", lambda: western(rng, vocabulary, rng.randint(3, 24))),
        ("Japanese", "ja", lambda: japanese(rng, rng.randint(1, 12), False)),
        ("Japanese, all in ruby", "ja", lambda: japanese(rng, rng.randint(1, 6), True))]
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder)
        write_story(game, options.lines)
        run([BUTAI, "translate", game, "--lang", "fr", "--format", "csv"])
        sheet = game / "lang/fr.csv"
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            heading, *rows = csv.reader(file)
        sheet.unlink()
        check: list[str | Path] = [BUTAI, "check", game, "--deny-warnings"]
        alone = median_seconds(check, options.runs)
        for name, code, write_line in languages:
            for row in rows:
                if row[heading.index("source")].startswith("Line "):
                    row[heading.index("translation")] = write_line()
            sheet = game / f"lang/{code}.csv"
            with sheet.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([heading, *rows])
            added = median_seconds(check, options.runs) - alone
            sheet.unlink()
            limit = SECONDS_PER_LANGUAGE * max(options.lines / 50_000, 1)
            print_row(name, f"+{added:.3f} s", f"one language {alone:.3f} s", "",
                      f"under {limit:g} s", added < limit)
