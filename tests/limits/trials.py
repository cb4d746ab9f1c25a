"""The form of a limit's trial, and the small games that trials are made of."""

import io
import struct
from dataclasses import dataclass
from typing import Callable

from PIL import Image

KIB, MIB = 1 << 10, 1 << 20
LIMITS = []
HEADLESS = ("run", "--headless", "--script", "script", "--out", "out")


@dataclass
class Limit:
    name: str
    most: int
    refusal: str  # What is said past the limit, and never within it.
    make: Callable  # From a size to the files, and the arguments to run among them.
    margin: int  # How far short of `most` a size must be, for what the trial itself takes.
    excess: int  # How much further than one past `most` it must be, where the count is rough.
    is_slow: bool  # Too much for every run of the tests.

    @property
    def inside(self):
        return self.most - self.margin

    @property
    def outside(self):
        return self.most + 1 + self.excess

    def is_kept(self, size, status, output):
        if size > self.most:
            return 0 <= status <= 5 and self.refusal in output
        return status == 0 and self.refusal not in output


def limit(name, most, refusal, make, margin=0, excess=0, slow=False):
    LIMITS.append(Limit(name, most, refusal, make, margin, excess, slow))


def numbered(template, count, separator=""):
    """`#` counts from 0, and `$` from 1."""
    return separator.join(template.replace("$", str(i + 1)).replace("#", str(i))
                          for i in range(count))


def padded(start, size, filler="\n", end=""):
    """Exactly `size` bytes."""
    start, filler, end = (part if isinstance(part, bytes) else part.encode()
                          for part in (start, filler, end))
    count, rest = divmod(size - len(start) - len(end), len(filler))
    return start + filler * count + b" " * rest + end


def png(width=8, height=8):
    out = io.BytesIO()
    Image.new("1", (width, height)).save(out, "PNG")
    return out.getvalue()


def wav(rate=8000, channels=1, frames=100):
    size = channels * frames
    return struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 36 + size, b"WAVEfmt ", 16, 1, channels, rate,
                       rate * channels, channels, 8, b"data", size) + b"\x80" * size


def source(text, *command, **files):
    """In a file's name, `__` stands for a slash and `_` for a dot."""
    named = {name.replace("__", "/").replace("_", "."): data for name, data in files.items()}
    verb, *options = command or ["check"]
    return {"main.kix": text, **named}, [verb, "main.kix", *options]


def story(steps, items="", *command, **files):
    return source(f"#[entry] #[scene] pushdown fn Main() {{ {steps} }}\n{items}", *command, **files)


def staged(statements, items="", *command, **files):
    return story("s!(render = stage);", "const fn stage(_: Screen) -> Screen { "
                 f"let mut s = Screen::empty(); {statements} s }}\n{items}", *command, **files)


def screenplay(text, **files):
    contents, _ = source("", **files)
    return {**contents, "story.play": text}, ["check", "story.play"]
