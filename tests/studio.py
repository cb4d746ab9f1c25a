"""Games, and their sheets as a translator handles them, for the tests of the studio tools."""

import csv

from harness import MANIFEST, butai, json_lines, write_files


def write_game(folder, body, items=""):
    """A project whose only scene is `body`."""
    source = f"#[entry] #[scene] pushdown fn Main() {{\n{body}\n}}\n{items}\n"
    return write_files(folder, {"kagari.toml": MANIFEST, "main.kix": source})


def say(*lines):
    """Steps from "Speaker: words" or "words"."""
    return "\n".join('s!(who = "%s", t!["%s"]);' % tuple(line.split(": ", 1)) if ": " in line
                     else f's!(t!["{line}"]);' for line in lines)


def steps(folder, *arguments):
    done = butai("play", folder, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return [step for step in json_lines(done) if "end" not in step]


def shown(folder, language="de", *arguments):
    return [step["text"] for step in steps(folder, "--lang", language, *arguments)]


def read_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)


def refresh(folder, language="de", status=0):
    """Runs `butai translate` for CSV, and returns the rows that are the game's own."""
    done = butai("translate", folder, "--lang", language, "--format", "csv")
    assert done.returncode == status, done.stderr
    return [row for row in read_rows(folder / f"lang/{language}.csv")
            if "[standard menus]" not in row["context"]]


def translate(folder, translations, language="de"):
    """Fills in the first row of each source, in a sheet that is refreshed first."""
    rows = refresh(folder, language)
    for source, translation in translations.items():
        next(row for row in rows if row["source"] == source)["translation"] = translation
    write_rows(folder / f"lang/{language}.csv", rows)
    return rows
