"""`butai fmt`, and the reference that `butai doc` writes."""

import random
import re

import pytest
from harness import MANIFEST, ROOT, butai, diagnostics, write_files
from random_story import random_story
from screenplays import write_play

TIDY = '''//! A file.

use std::screen::{Flip, anim::*};

/// Kept.
#[entry] #[scene]
pub pushdown fn Main() {
    let xs: Vec<Option<Int<-1, { 2 + 1 }>>> = Vec::<_>::new();   // Lined up.
    let f = |a: &mut i32, (b, _)| -> i32 { *a * -b >> 1 };
    if xs.len() < 2
        && !(1 > 2 || xs[0] != None) {
        /* Before
     the step. */
        s!(who = "あ", t!["😀 " ["灯台"]("とう"|"だい") !["x"](bold()) {1 + 1}]);
        // Last.
    } else { n -= /* one */ 1; }

    'outer: for i in 0..=3 {
        match (i, p) {
            (1 | 2, Point { x, .. }) if x & 1 == 0 => break 'outer,
            (3.., _) => || f(&mut 1)?,
        }
    }
    xs.get(0)
        .map(|x| {
            x
        })
}
'''
UNTIDY = '''

//! A file.   \n


use std :: screen::{ Flip ,anim :: * } ;

  /// Kept.
# [entry]#[ scene ]
pub  pushdown fn Main ( ){

let xs :Vec < Option<Int< - 1,{2+1}> > > =Vec :: < _ > :: new();   // Lined up.
\tlet f=| a:& mut i32,( b,_ ) |->i32{* a*- b>>1};
if xs . len()<2
&&! ( 1>2||xs [0]!=None ){
/* Before
     the step. */
s ! (who="あ",t! [ "😀 "[ "灯台" ] ( "とう" | "だい" )! ["x"] (bold()){ 1+1 } ]);
// Last.

}else{n-=  /* one */  1;}

'outer :for i in 0 ..= 3{
match(i,p){
(1|2,Point{x,..})if x&1==0=>break 'outer,
(3 .. ,_)=>| |f(&mut 1) ? ,
}
}
xs.get(0)
.map(|x|{
x
})
}'''
PLAY = "# A\n\n* One\n  Ren: Hi.  \n  // Why.\n  @if x\n\t\tさくら「あ  \n   い」\n\n\n\n* Two\n@set x"
TIDY_PLAY = "# A\n\n* One\n    Ren: Hi.\n    // Why.\n    @if x\n        さくら「あ  \n   い」\n\n" \
    "* Two\n@set x\n"


def formatted(folder, name, contents, *options):
    write_files(folder, {name: contents})
    assert butai("fmt", name, *options, cwd=folder).returncode == 0
    return (folder / name).read_bytes()


@pytest.mark.parametrize("name, untidy, tidy", [
    ("a.kix", UNTIDY, TIDY), ("a.kix", TIDY, TIDY), ("a.play", PLAY, TIDY_PLAY),
    ("a.kis", " \n", ""), ("a.kis", "// Alone.", "// Alone.\n"),
    ("a.play", "　段落。\n* あ\n  い\n", "　段落。\n* あ\n  い\n"),
    ("a.play", "* a\n    b\n  * c\n", "* a\n    b\n  * c\n")])
def test_layout(tmp_path, name, untidy, tidy):
    assert formatted(tmp_path, name, untidy).decode() == tidy


@pytest.mark.parametrize("encoding, mark, end", [
    ("utf-8", "\ufeff", "\r\n"), ("utf-16-le", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n"),
    ("cp932", "", "\r\n")])
def test_the_encoding_and_line_ends_stay(tmp_path, encoding, mark, end):
    def saved(text):
        return (mark + text.replace("\n", end)).encode(encoding)
    assert formatted(tmp_path, "a.play", saved(PLAY), "--encoding", "CP932") == saved(TIDY_PLAY)


def test_check_lists_files_and_writes_nothing(tmp_path):
    write_files(tmp_path, {"a.kix": UNTIDY, "b.kix": TIDY, "c/d.play": PLAY, ".e/f.kix": UNTIDY})
    done = butai("fmt", "--check", tmp_path)
    assert (done.returncode, done.stdout) == (1, "a.kix\nc/d.play\n")
    assert (tmp_path / "a.kix").read_text() == UNTIDY


def test_a_broken_file_is_left_alone(tmp_path):
    broken = {"a.kis": "fn  f( {", "b.kis": 'const  A: Text = "', "c.play": "@if  \n\n\n/* x",
              "d.kis": b"fn  \xff() {}"}
    write_files(tmp_path, {**broken, "e.kix": UNTIDY})
    before = {name: (tmp_path / name).read_bytes() for name in broken}
    done = butai("fmt", tmp_path)
    assert (done.returncode, done.stdout) == (2, "e.kix\n")
    assert all(f"{name}:" in done.stderr for name in broken)
    assert before == {name: (tmp_path / name).read_bytes() for name in broken}
    assert butai("fmt", tmp_path / "a.kis").returncode == 1


def test_the_file_is_replaced_whole_and_keeps_its_mode(tmp_path):
    path = write_files(tmp_path, {"a.kix": UNTIDY}) / "a.kix"
    path.chmod(0o600)
    with path.open() as reader:
        butai("fmt", path)
        assert reader.read() == UNTIDY
    assert (path.read_text(), path.stat().st_mode & 0o777) == (TIDY, 0o600)
    assert list(tmp_path.iterdir()) == [path]


def scatter(text, dice, gaps=("", " ", "  ")):
    """Adds those between tokens."""
    return re.sub(r'"(?:\\.|[^"\\])*"|//.*|/\*[\s\S]*?\*/|([ \t]+|(?<=[(,;\[])|(?=[),;\]]))',
                  lambda m: m[0] if m[1] is None else m[1] + dice.choice(gaps), text)


def test_every_source_of_the_repository_keeps_its_tokens_and_settles(tmp_path):
    dice = random.Random(1)
    sources = [path for folder in ("std", "examples", "tests/games")
               for path in sorted((ROOT / folder).rglob("*.ki[sx]"))]
    texts = {f"{i}{path.suffix}": path.read_text() for i, path in enumerate(sources)}
    write_files(tmp_path / "plain", texts)
    texts = dict(dice.sample(list(texts.items()), 25))
    write_files(tmp_path / "scattered", {name: scatter(text, dice) for name, text in texts.items()})
    gaps = ["", "", "", "\n", "\n\n\n", " /* a */", " // b\n", "\n/* c\n*/ "]
    write_files(tmp_path / "broken_up", {name: scatter(texts[name], dice, gaps) for name in texts})
    contents = {path: "".join(path.read_text().split()) for path in tmp_path.rglob("*.ki[sx]")}
    refused = butai("fmt", tmp_path).stderr
    assert "cannot be formatted" not in refused
    assert butai("fmt", "--check", tmp_path).stdout == ""
    assert all("".join(path.read_text().split()) == old for path, old in contents.items())
    for name, text in texts.items():
        plain, scattered = ((tmp_path / each / name).read_text() for each in ("plain", "scattered"))
        if f"plain/{name}" not in refused and "/*" not in text:
            assert re.sub(" +(?=//)", " ", plain) == re.sub(" +(?=//)", " ", scattered)


def meaning(game):
    code = butai("play", game, "--json", "--choose", "random", "--steps", 60).stdout
    return (re.sub(r'"line": ?\d+', "", code),
            sorted((d["code"], d.get("routes", [])) for d in diagnostics(game)))


@pytest.mark.parametrize("seed", range(2))
def test_a_random_story_means_the_same(tmp_path, seed):
    text = scatter(random_story(seed), random.Random(seed)).replace(";", ";\n\n\n")
    game = write_files(tmp_path, {"main.kix": text}) / "main.kix"
    before = meaning(game)
    assert butai("fmt", game).stdout
    assert before[0] and meaning(game) == before


def random_block(dice, indent, depth):
    for number in range(dice.randint(1, 3)):
        opener = dice.choice(["* Arm", "@if flag", None]) if depth else None
        for line in [opener] * dice.randint(1, 2) if opener else []:
            yield indent + line
            yield from random_block(dice, indent + dice.choice([" ", "   ", " " * 6]), depth - 1)
        yield indent + dice.choice([f"Ren: {number}.  ", "@set flag", "さくら「あ \n  い」"])
        yield dice.choice(["", " \n\n", "// Note", "  /* a\n\n\n b */", "@allow W5009 why"])


def test_random_screenplays_stand_for_the_same_code(tmp_path):
    dice = random.Random(2)
    scenes = ["\n".join([f"# S{i}", "@unset flag", *random_block(dice, "", 3)]) for i in range(12)]
    game = write_play(tmp_path, "\n".join(scenes))
    before = butai("expand", game).stdout
    assert butai("fmt", game).stdout and not butai("fmt", "--check", game).stdout
    assert "\n" + " " * 12 + "@set flag" in game.read_text()
    assert before and butai("expand", game).stdout == before


def test_steps_keep_their_ids_and_saves(tmp_path):
    text = "\n\n" + scatter(random_story(1), random.Random(3))
    game = write_files(tmp_path / "game", {"kagari.toml": MANIFEST, "main.kix": text})
    butai("translate", game, "--lang", "fr")
    ids = (game / "butai.ids").read_bytes()
    save = tmp_path / "save"
    shown = butai("play", game, "--choose", "random", "--steps", 2, "--last", "--save", save)
    assert butai("fmt", game).stdout
    assert butai("translate", game, "--lang", "fr").returncode == 0
    assert (game / "butai.ids").read_bytes() == ids
    loaded = butai("play", game, "--load", save, "--steps", 1)
    assert shown.stdout and (loaded.stdout, loaded.stderr) == (shown.stdout, "")


def test_the_reference_is_current(tmp_path):
    assert butai("doc", "-o", tmp_path).returncode == 0
    fresh, kept = ({path.name: path.read_text() for path in folder.iterdir()}
                   for folder in (tmp_path, ROOT / "docs/std"))
    assert fresh == kept, "run `butai doc -o docs/std`"
    assert "- `const fn position(&mut self) -> &mut Prop<Point>`: Where the anchor is." \
        in fresh["std.screen.md"]
    assert "screen: &mut Screen`" not in fresh["std.screen.md"]
    assert set(re.findall(r"\]\((std[\w.]*)\)", "".join(fresh.values()))) <= set(fresh)


def test_the_reference_replaces_no_other_file(tmp_path):
    write_files(tmp_path, {"README.md": "Mine"})
    assert butai("doc", "-o", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]


def test_without_a_path_it_formats_the_nearest_game(tmp_path):
    write_files(tmp_path, {"kagari.toml": MANIFEST, "main.kix": "fn  f( ) {}\n", "below/note": ""})
    assert butai("fmt", cwd=tmp_path / "below").returncode == 0
    assert (tmp_path / "main.kix").read_text() == "fn f() {}\n"
