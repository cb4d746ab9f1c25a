"""Saving a game, patching it and loading, for tests."""

from harness import MANIFEST, butai, json_lines, write_files

ENUMS = "enum Go { Left, Middle, Right, Up }\n"


def say(*lines):
    return "".join(f's!(t!["{line}"]);\n' for line in lines)


def choice(name, *arms):
    """Each arm is a variant of Go, or a label and a variant."""
    pairs = [(arm, arm) if isinstance(arm, str) else arm for arm in arms]
    listed = ", ".join(f't!["{label}"] => Go::{variant}' for label, variant in pairs)
    return f'choice!{{ id = "{name}", {listed} }}'


def scene(name, body):
    return f"#[scene] pushdown fn {name} {{\n{body}}}\n"


def story(body, items=""):
    return f"{ENUMS}{items}\n#[entry] {scene('Main()', body)}"


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def write_game(folder, source, entry="main.kix"):
    return write_files(folder, {"kagari.toml": MANIFEST.replace("main.kix", entry), entry: source})


def shown(done):
    """What each step says or offers, and how the story ends."""
    return [step["end"] if "end" in step else step.get("arms") or step["text"]
            for step in json_lines(done)]


def save(game, *options):
    done = butai("play", game, "--json", "--save", game / "slot.save", *options)
    assert done.returncode == 0, done.stderr
    return done


def load(game, *options, status=0):
    done = butai("play", game, "--json", "--load", game / "slot.save", *options)
    assert done.returncode == status, done.stderr
    return done


def across(folder, old, new, saving, loading=(), status=0, entry="main.kix"):
    """Saves in one version and loads in another."""
    save(write_game(folder, old, entry), *saving)
    return load(write_game(folder, new, entry), *loading, status=status)
