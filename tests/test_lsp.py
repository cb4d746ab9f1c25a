"""`butai lsp`: diagnostics, quick fixes, bad input, and a real editor."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from editing import GAME, Editor, apply_edits, editor  # noqa: F401
from harness import BUTAI, ROOT, SANITIZERS, write_files
from PIL import ImageGrab
from screenplays import ASSETS
from test_window import display, wait_until, window_env  # noqa: F401

# flake8: noqa: F811

MERGE = """mod cast { pub const NAGI: EntityId = EntityId(1); }
enum Go { Near, Stay }
const fn at<const Z: i32>(mut s: Screen) -> Screen { s.entity(cast::NAGI).set_z(Z); s }
const fn idle(s: Screen) -> Screen { s }
#[entry] #[scene] pushdown fn Main() {
    match choice!{ id = "go", t!["Approach"] => Go::Near, t!["Stay"] => Go::Stay } {
        Go::Near => s!(render = at::<1>, t!["Closer."]),
        Go::Stay => s!(render = at::<2>, t!["Far enough."]),
    }
    /* 😀 */ STEP;
}
"""
NO_GLYPHS = [("W8502", 6)] * 2
PLAY_MERGE = "* Up\n    @bg roof\n    A.\n* In\n    @bg office\n    B.\n"


def test_reports_follow_the_typing(editor):
    main = editor.start(GAME, "main.kix")
    editor.replace(main, "TRUST += 1", "TRUST += 財布")
    editor.ask("hover", main)
    [report] = editor.reports[main.as_uri()]
    assert "財布" in editor.covered(main, report["range"]) and report["severity"] == 1
    editor.replace(main, "+= 財布", "+= 1")
    editor.ask("hover", main)
    assert editor.codes(main) == []
    assert main.read_text() == GAME["main.kix"]


def test_an_edit_shows_faults_in_closed_files_until_it_is_dropped(editor):
    cast = editor.start(GAME, "cast.kis", "story.play")
    editor.replace(cast, "fn holds", "fn has")
    editor.settle()
    assert editor.codes(editor.folder / "main.kix") == [("E2022", 7)]
    editor.notify("textDocument/didClose", editor.params(cast))
    editor.settle()
    assert editor.codes(editor.folder / "main.kix") == NO_GLYPHS


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def test_a_proof_that_never_ends_holds_nothing_up(editor):
    main = editor.start({"main.kix": MERGE.replace("STEP", 's!(t!["Morning."])')}, "main.kix")
    editor.settle()
    assert editor.codes(main) == [("W5004", 10)]
    assert editor.reports[main.as_uri()][0]["relatedInformation"]
    editor.edit(main, 0, 0, "\n\n")
    # Stopped before it is a program of its own, it would stop its parent too.
    while not (provers := [child for child in children(editor.process)
                           if "--prove" in Path(f"/proc/{child}/cmdline").read_text()]):
        time.sleep(0.001)
    os.kill(int(provers[0]), signal.SIGSTOP)
    assert editor.ask("hover", *editor.find("main.kix", "fn ‸idle"))
    assert editor.codes(main) == [("W5004", 12)]
    editor.replace(main, "{ s }", "{ 1 }")
    editor.ask("hover", main)
    assert editor.codes(main) == [("E2001", 6), ("W5004", 12)]
    editor.settle()
    assert editor.codes(main) == [("E2001", 6)] and provers[0] not in children(editor.process)


@pytest.mark.parametrize("name, text, marked, title", [
    *[("main.kix", MERGE.replace("STEP", step), "‸/* 😀", "add `s.entity(NAGI).set_z(1);`")
      for step in ('s!(t!["Morning."])', 's!(render = if 1 < 2 { idle } else { |old| idle(old) })',
                   'choice!{ id = "b", t!["Go"] => Go::Near }')],
    ("main.play", PLAY_MERGE + "? Now?\n* Go\n    C.\n* Stay\n", "‸? Now", "add `@bg roof`"),
    ("main.kis", "pub const fn f(mut s: Screen) -> Screen { s.camera().zoom().change(2.0); s }",
     "‸s.camera", ".apply_animation(instant())"),
    ("main.kis", 'pub fn f(灯台守: bool) -> (Text, bool) { ("😀", 灯台森) }', "‸灯台森", "灯台守"),
    ("main.play", "# Start\nA.\n-> Towre\n# Tower\nB.\n", "‸Towre", "Tower")])
def test_the_first_quick_fix_mends_it(editor, name, text, marked, title):
    assets = {f"assets/{file}": contents for file, contents in ASSETS.items()}
    path = editor.start({name: text, **assets}, name)
    editor.settle()
    assert editor.codes(path)
    first = editor.actions(name, marked)[0]
    assert title in first["title"] and first["isPreferred"]
    editor.apply(first["edit"])
    editor.settle()
    assert editor.codes(path) == [], editor.texts[path]


def test_formatting(editor):
    path = editor.folder / "unsaved.kix"
    editor.open(path, 'const A:Text=t!["😀"] ;\r\nconst  B: u8 = 1;\r\n')
    assert apply_edits(editor.texts[path].replace("\r", ""), editor.ask("formatting", path)) == \
        'const A: Text = t!["😀"];\nconst B: u8 = 1;\n'
    editor.replace(path, "= 1", "=")
    assert editor.ask("formatting", path) is None


def test_play_from_here(editor):
    play = editor.start({"a.play": "A.\n-> END\nNever.\n"}, "a.play")
    assert editor.actions("a.play", "‸-> END") == []
    command = editor.actions("a.play", "‸Never")[-1]["command"]
    editor.request("workspace/executeCommand", command)
    editor.wait_for(lambda _: editor.messages)
    assert "a.play:3" in editor.messages.pop()
    editor.edit(play, 0, 0, "B")
    assert editor.exchange("workspace/executeCommand", command)["error"]["message"] == \
        "save `a.play` first"


def test_play_from_here_opens_the_game_at_the_line(tmp_path, display):
    client = Editor(tmp_path, window_env(tmp_path, display))
    client.start({"a.play": "@bg blue\nA.\n@bg #ff0000\nB.\n@bg blue\nC.\n"}, "a.play")
    client.settle()
    client.request("workspace/executeCommand", client.actions("a.play", "‸B.")[-1]["command"])
    [game] = children(client.process)
    try:
        wait_until(lambda: ImageGrab.grab(xdisplay=display).getpixel((640, 200)) == (255, 0, 0))
        assert client.close() == 0
        assert "zombie" not in Path(f"/proc/{game}/status").read_text()
    finally:
        os.kill(int(game), signal.SIGKILL)


def test_a_long_screenplay_is_checked_around_the_edit_at_once(editor):
    scenes = "".join(f"# S{i}\n@set flag\n// {'.' * 9000}\nA.\n" for i in range(20))
    play = editor.start({"a.play": scenes}, "a.play")
    editor.replace(play, "# S19\n", "# S19\n@if flag + 1\n    B.\n")
    editor.ask("hover", play)
    assert [line for code, line in editor.codes(play) if code[0] == "E"] == [78]


def test_an_included_file_joins_the_game_that_loads_it(editor):
    part = editor.start({"main.play": "@include part\n# A\nA.\n-> B\n",
                         "part.play": "# B\nB.\n-> A\n"}, "part.play")
    editor.settle()
    assert ("E8507", 3) in editor.codes(part)
    editor.open(editor.folder / "main.play")
    editor.wait_for(lambda _: ("E8507", 3) not in editor.codes(part))
    found = editor.ask("definition", *editor.find("part.play", "-> ‸A"))
    assert editor.place(found) == ("main.play", 2, "A")


def test_files_that_vanish(editor):
    main = editor.start(GAME, "main.kix")
    editor.settle()
    (editor.folder / "cast.kis").unlink()
    editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
    editor.settle()
    assert ("E1002", 1) in editor.codes(main)
    shutil.rmtree(editor.folder)
    editor.edit(main, 0, 0, "\n")
    editor.settle()
    assert editor.codes(editor.folder / "kagari.toml") == [("E1033", 1)]
    assert editor.ask("completion", main) is None
    write_files(editor.folder, GAME)
    editor.notify("textDocument/didSave", editor.params(main))
    editor.settle()
    assert editor.codes(editor.folder / "kagari.toml") == []
    assert {code for code, _ in editor.codes(main)} == {"W8502"}


def test_malformed_messages(editor):
    main = editor.start(GAME, "main.kix")
    for junk in (b"\xff\x00junk\r\n\r\n", b"Content-Length: x\r\n\r\n{}",
                 b"Content-Length: -5\r\n\r\n",
                 b"Content-Length: 99999999999999999999\r\n\r\n", b"content-length: 2\r\n\r\n{[",
                 b"Content-Length: 0\r\n\r\n", b"Content-Length: 1" + b"x" * 5000,
                 b'Content-Length: 9000\r\n\r\n' + b"[" * 9000, b'Content-Length: 3\r\n\r\n"\\u'):
        editor.write(junk)
    for message in ([], 3, None, {}, {"id": {}, "method": 5}, {"id": "x", "result": 1}):
        editor.send(message)
    document = {"uri": main.as_uri()}
    odd = [None, 1, "", [], {}, -1, 2 ** 62, {"line": 2 ** 62, "character": 2 ** 62}]
    methods = ["completion", "signatureHelp", "hover", "definition", "references", "rename",
               "prepareRename", "documentHighlight", "codeAction", "formatting", "unheardOf"]
    for value in odd:
        params = {"textDocument": document, "position": value, "newName": value, "context": value,
                  "range": {"start": value, "end": value}, "query": value, "command": value,
                  "arguments": [main.as_uri(), value]}
        for each in value, params, {"textDocument": {"uri": value, "text": value}}:
            for method in ["workspace/symbol", "workspace/executeCommand",
                           *(f"textDocument/{name}" for name in methods)]:
                editor.exchange(method, each)
            for method in "textDocument/didOpen", "textDocument/didChange", "$/cancelRequest":
                editor.notify(method, each)
    for uri in "untitled:1", "file:///", "file:///%00%ff%.kix", "file://other/a.kix":
        editor.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "text": "fn \0"}})
        editor.request("textDocument/semanticTokens/full", {"textDocument": {"uri": uri}})
    editor.replace(main, "😀", "\ud83d")
    assert editor.ask("hover", *editor.find("main.kix", "; ‸TRUST"))
    assert editor.exchange("nothing", {})["error"]["code"] == -32601


@pytest.mark.parametrize("name", ["main.kix", "cast.kis", "story.play"])
def test_half_typed_code(editor, name):
    path = editor.start(GAME, name)
    dice = random.Random(name)
    whole = GAME[name]
    for _ in range(4):
        start, other = dice.randrange(len(whole)), dice.randrange(len(whole))
        typed = whole[:start] + dice.choice(["", ".", "::", "(", '"', whole[other:other + 12]])
        rest = whole[start + dice.choice([0, 5, 999]):]
        editor.edit(path, 0, len(editor.texts[path]), typed + rest)
        for method in ("completion", "signatureHelp", "hover", "definition", "references",
                       "documentSymbol", "semanticTokens/full", "formatting", "completion"):
            editor.ask(method, path, len(typed))
        editor.exchange("textDocument/rename", editor.params(path, start // 2, newName="x"))
    editor.edit(path, 0, len(editor.texts[path]), whole)
    editor.ask("hover", path)
    assert not [code for code, _ in editor.codes(path) if code in ("E0001", "E8506")]


def test_neovim(tmp_path):
    write_files(tmp_path, {**GAME, "main.kix": GAME["main.kix"].replace("\n", "\r\n"),
                           "merge.play": PLAY_MERGE + "Ren: Morning.\n"})
    homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CACHE", "DATA", "STATE")}
    subprocess.run(["nvim", "--headless", "-n", "-u", "NONE",
                    "--cmd", f"let g:butai_path='{BUTAI}'",
                    "-S", ROOT / "editors/neovim/butai.lua", "-S", ROOT / "tests/neovim.lua"],
                   cwd=tmp_path, env={**os.environ, **SANITIZERS, **homes}, timeout=180, check=True,
                   stdin=subprocess.DEVNULL)
    assert json.loads((tmp_path / "seen.json").read_text()) == {
        "underlined": "TRSUT", "fixed": "TRUST += 1;", "completions": ["coins", "holds"],
        "definition": "cast.kis:3", "proof": "W5004", "unsaved": "save",
        "played": "no step at story.play:10",
        "formatted": "    let 財布 = purse(3);"}
    assert "FAITH += 1" in (tmp_path / "main.kix").read_text()
    assert "and FAITH > 0" in (tmp_path / "story.play").read_text()
