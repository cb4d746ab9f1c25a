"""Small screenplays with a stock of pictures and sounds, for the tests of them and of sheets."""

from harness import butai, diagnostics, json_lines, write_files
from playing import BLUE, GRAY, GREEN, RED, png, wav

ASSETS = {"office.png": png(RED), "bg/roof.png": png(GREEN), "dining room.png": png(BLUE),
          "ren/smile.png": png(GRAY, (200, 400)), "ren/angry.png": png(BLUE, (200, 400)),
          "ren_look left.png": png(GREEN, (200, 400)), "さくら_えがお.png": png(GREEN, (200, 400)),
          "theme.wav": wav([0.25] * 4800), "se/door.wav": wav([0.5] * 480)}


def write_play(folder, script, files=None):
    assets = {f"assets/{name}": contents for name, contents in ASSETS.items()}
    return write_files(folder, {**assets, "main.play": script, **(files or {})}) / "main.play"


def steps(game, *arguments):
    done = butai("play", game, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json_lines(done)


def told(game, *arguments):
    """The text of each step that has one, and then the ending."""
    said = [step.get("text", step.get("end")) for step in steps(game, *arguments)]
    return [each for each in said if each is not None]


def places(game):
    return [(d["code"], d["line"]) for d in diagnostics(game)]


def words(diagnostic):
    return " ".join([diagnostic["message"], diagnostic.get("label", ""),
                     *(note["message"] for note in diagnostic["notes"])])
