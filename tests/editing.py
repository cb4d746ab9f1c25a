"""A game open in a scripted editor, for the tests of `butai lsp`."""

import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from harness import BUTAI, MANIFEST, ROOT, SANITIZERS, write_files
from screenplays import ASSETS

sys.path.append(str(ROOT / "bench"))
from lsp_client import Client, apply_edits, offset_of, position  # noqa: E402

CURSOR = "‸"
GAME = {
    "kagari.toml": MANIFEST,
    "cast.kis": '''//! Who is in it.
/// How far she trusts him.
pub static mut TRUST: Int<0, 3> = 0;
pub const NAGI: EntityId = EntityId(1);
const SECRET: bool = true;
pub enum Mood { Calm, Cross(bool) }
pub struct Bag {
    /// In yen.
    coins: Int<0, 9>,
}
impl Bag {
    /// Whether it holds that much.
    pub const fn holds(&self, least: Int<0, 9>, exactly: bool) -> bool { self.coins >= least }
    const fn hidden(&self) {}
}
pub const fn bag(coins: Int<0, 9>) -> Bag { Bag { coins } }
pub const fn same<T>(value: T) -> T { let Bag { mut coins } = bag(1); coins = 2; value }
''',
    "main.kix": '''mod cast;
mod story;
use cast::{Mood, TRUST, bag as purse};
#[entry] #[scene] pushdown fn Main() {
    let 財布 = purse(3);
    s!(who = "😀なぎ", t!["𠮷野家 " {財布.coins}]); TRUST += 1;
    if 財布.holds(2, false) && TRUST > 0 { story::Lamp_Room(); }
}
''',
    "story.play": '''# Lamp Room
@bg office
// A note.
さくら（えがお）「😀{gold}円」
Ren (smile): Hello.
* Pay [if gold >= 1 and trust > 0] -> 屋上
* Stay
    @add gold
    -> lamp_room

# 屋上
@var gold = 1 (0..5)
@music stop
Done.
''',
    **{f"assets/{name}": contents for name, contents in ASSETS.items()}}


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


class Editor(Client):
    def __init__(self, folder, env=None):
        super().__init__(BUTAI, {**SANITIZERS, "XDG_CACHE_HOME": str(folder / "cache"),
                                 "SDL_VIDEODRIVER": "absent", **(env or {})})
        self.folder = folder / "a gamé"

    def start(self, files, *names):
        write_files(self.folder, files)
        for name in names:
            self.open(self.folder / name)
        return self.folder / names[0]

    def text(self, path):
        return self.texts[path] if path in self.texts else path.read_text()

    def find(self, name, marked):
        """The file, and the offset of the cursor in the first text like `marked`."""
        path = self.folder / name
        if path not in self.texts:
            self.open(path)
        return path, self.texts[path].index(marked.replace(CURSOR, "")) + marked.index(CURSOR)

    def replace(self, path, old, new):
        """Returns where the cursor is in the new text."""
        start = self.texts[path].index(old)
        self.edit(path, start, start + len(old), new.replace(CURSOR, ""))
        return start + new.find(CURSOR)

    def covered(self, path, span):
        text = self.text(path)
        return text[offset_of(text, span["start"]):offset_of(text, span["end"])]

    def place(self, location):
        path = path_of(location["uri"])
        span = location["range"]
        return path.name, span["start"]["line"] + 1, self.covered(path, span)

    def apply(self, edit):
        for uri, edits in edit["changes"].items():
            path = path_of(uri)
            if path not in self.texts:
                self.open(path)
            self.edit(path, 0, len(self.texts[path]), apply_edits(self.texts[path], edits))

    def actions(self, name, marked):
        path, offset = self.find(name, marked)
        at = position(self.texts[path], offset)
        return self.ask("codeAction", path, range={"start": at, "end": at})


@pytest.fixture
def editor(tmp_path):
    client = Editor(tmp_path)
    yield client
    assert client.close() == 0
    assert not client.messages


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """GAME, for tests that leave it as they found it."""
    client = Editor(tmp_path_factory.mktemp("shared"))
    client.start(GAME, "main.kix", "story.play")
    yield client
    assert client.close() == 0
