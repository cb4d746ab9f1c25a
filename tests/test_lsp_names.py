"""What `butai lsp` knows of names: hover, navigation, renaming, completion and highlighting."""

import pytest
from editing import CURSOR, GAME, editor, offset_of, shared  # noqa: F401

# flake8: noqa: F811


@pytest.mark.parametrize("name, marked, expected", [
    ("main.kix", "TR‸UST += 1", "pub static mut TRUST: Int<0, 3> = 0\n```\n\nHow far she"),
    ("main.kix", "{財‸布.coins", "財布: Bag"),
    ("main.kix", "財布.‸coins", "coins: Int<0, 9>\n```\n\nIn yen."),
    ("main.kix", "財布.holds‸", "least: Int<0, 9>, exactly: bool) -> bool\n```\n\nWhether it"),
    ("main.kix", "use ‸cast", "mod cast\n```\n\nWho is in it."),
    ("story.play", "😀{g‸old}", "variable gold: a counter from 0 to 5"),
    ("story.play", "@‸bg", "@bg NAME"), ("story.play", "@mu‸sic", "@music stop"),
    ("story.play", "‸trust", "How far she trusts him.")])
def test_hover(shared, name, marked, expected):
    assert expected in shared.ask("hover", *shared.find(name, marked))["contents"]["value"]


@pytest.mark.parametrize("name, marked, expected", [
    ("main.kix", "; ‸TRUST += 1", ("cast.kis", 3, "TRUST")),
    ("main.kix", "= ‸purse", ("cast.kis", 16, "bag")),
    ("main.kix", "if ‸財布", ("main.kix", 5, "財布")),
    ("main.kix", "mod ‸cast", ("cast.kis", 1, "")),
    ("main.kix", "story::‸Lamp", ("story.play", 1, "Lamp Room")),
    ("story.play", "-> ‸屋上", ("story.play", 11, "屋上")),
    ("cast.kis", "-> ‸T", ("cast.kis", 17, "T"))])
def test_definition(shared, name, marked, expected):
    assert shared.place(shared.ask("definition", *shared.find(name, marked))) == expected


def test_definition_in_the_library(shared):
    file, _, text = shared.place(shared.ask("definition", *shared.find("cast.kis", ": ‸EntityId")))
    assert (file, text) == ("mod.kis", "EntityId")


def test_references_reach_files_that_are_not_open(editor):
    editor.start(GAME, "cast.kis")
    found = editor.ask("references", *editor.find("cast.kis", "‸TRUST"), context={})
    assert sorted(map(editor.place, found)) == [
        ("main.kix", 3, "TRUST"), ("main.kix", 6, "TRUST"), ("main.kix", 7, "TRUST"),
        ("story.play", 6, "trust")]
    assert len(editor.ask("documentHighlight", *editor.find("main.kix", "‸財布"))) == 3


def test_renaming(editor):
    main = editor.start(GAME, "main.kix")
    for name, marked, new, expected in [
        ("main.kix", "; ‸TRUST", "FAITH",
         ["mut FAITH", "{Mood, FAITH,", "]); FAITH +=", "and FAITH >"]),
        ("main.kix", ".‸coins", "yen", ["Bag { yen: coins }", "{ yen: mut coins }", "財布.yen}"]),
        ("cast.kis", "fn ‸bag", "sack", ["sack as purse", "= purse(3)", "= sack(1)"]),
        ("main.kix", "= ‸purse", "wallet", ["sack as wallet", "= wallet(3)", "fn sack"]),
        ("main.kix", "‸Lamp_Room", "Top Floor", ["# Top Floor", "-> Top Floor", "::Top_Floor()"]),
        ("story.play", "@add ‸gold", "お金", ["😀{お金}", "[if お金 >=", "@var お金 = 1", "@add お金"]),
    ]:
        editor.apply(editor.ask("rename", *editor.find(name, marked), newName=new))
        everything = "".join(editor.texts.values())
        assert [each for each in expected if each not in everything] == []
    editor.settle()
    assert not [code for code, _ in editor.codes(main) if code[0] == "E"]


def test_a_character_and_its_module_are_renamed_together(editor):
    text = "mod cast { pub const A: u8 = 1; pub mod A { pub const B: u8 = A; use super::A; } }\n" \
        "use cast::A;\nconst C: u8 = A + A::B;\n"
    path = editor.start({"main.kis": text}, "main.kis")
    editor.apply(editor.ask("rename", *editor.find("main.kis", "‸A + "), newName="Z"))
    assert editor.texts[path] == text.replace("A", "Z")


def test_a_name_in_a_sheet_is_found_but_not_renamed(editor):
    editor.start({"main.play": "@include events\nA.\n@event Dawn Roof\n# Chat\nB.\n",
                  "events.csv": "time,place,character,condition,scene\nDawn,Roof,,,Chat\n"},
                 "main.play")
    params = editor.params(*editor.find("main.play", "‸Chat"), newName="Talk", context={})
    [found] = editor.request("textDocument/references", params)
    assert editor.place(found)[:2] == ("events.csv", 2)
    assert "row 2" in editor.exchange("textDocument/rename", params)["error"]["message"]


def test_a_local_in_a_shorthand(shared):
    edit = shared.ask("rename", *shared.find("cast.kis", "bag(‸coins"), newName="n")
    assert [each["newText"] for edits in edit["changes"].values() for each in edits] == \
        ["n", "coins: n"]


@pytest.mark.parametrize("name, marked, new, reason", [
    ("cast.kis", "‸NAGI", "TRUST", "clash"), ("cast.kis", "‸exactly", "least", "clash"),
    ("cast.kis", "mut ‸coins", "value", "clash"), ("story.play", "# ‸屋上", "lamp room", "clash"),
    ("story.play", "# ‸屋上", "a // b", "not be read"), ("cast.kis", "‸NAGI", "fn", "cannot be"),
    ("cast.kis", "‸NAGI", "a b", "cannot be"), ("cast.kis", "‸EntityId", "Id", "library"),
    ("main.kix", "mod ‸cast", "crew", "named after"), ("cast.kis", "‸self.", "me", "keyword")])
def test_a_harmful_rename_is_refused(shared, name, marked, new, reason):
    params = shared.params(*shared.find(name, marked), newName=new)
    assert reason in shared.exchange("textDocument/rename", params)["error"]["message"]


def typing(client, method, name, old, new):
    """Asks about an edit at once, and takes the edit back."""
    path = client.find(name, CURSOR)[0]
    client.ask("documentSymbol", path)
    before = client.texts[path]
    answer = client.ask(method, path, client.replace(path, old, new))
    client.edit(path, 0, len(client.texts[path]), before)
    return answer


@pytest.mark.parametrize("typed, present, absent", [
    ("財布.‸", "coins holds", "hidden TRUST"), ("if 財布.ho‸", "holds", "coins"),
    ("let x = (1, purse(1).‸", "holds", "purse"), ("‸", "財布 TRUST purse Some let s!", "bag NAGI"),
    ("let near = 1; { let inner = 2; } ne‸", "near", "inner"), ("tr‸", "TRUST true", "purse"),
    ("cast::‸", "NAGI Bag", "SECRET let"), ("Mood::‸", "Calm Cross", "TRUST"),
    ("match Mood::Calm { Mood::C‸", "Calm", "TRUST"), ("let v: Vec<Mo‸", "Mood", "purse"),
    ("Vec::<u8>::‸", "new push", "holds"), ("cast::Bag { ‸", "coins", "holds"),
    ("s!(‸", "who render TRUST", "id"), ("TRUST.‸", "saturate into", "holds"),
    ('explore!{ id = "a", ‸', "talk examine enter", "history"),
    ("s!(render = |mut s| { s.camera().‸ });", "zoom", "entity screen"),
    ('choice!{ id = "a", t!["😀"] if 財布.‸', "holds", "let"),
    ('let a: ImageAsset = asset("ren/‸', "ren/smile.png", "theme.wav"),
    ("use std::screen::an‸", "anim", "core"), ("// TR‸", "", "TRUST"), ('s!(t!["TR‸', "", "TRUST"),
    ("} #[‸", "scene signal allow", "builtin opaque"),
    ("} const fn new(fresh: cast::Bag) { fresh.‸", "holds", "let"),
    ("} impl Mood { fn f(self, b: cast::Bag) { b.‸", "holds", "let"),
])
def test_completion_in_kagari(shared, typed, present, absent):
    found = typing(shared, "completion", "main.kix", "    if 財布", f"    {typed}\n    if 財布")
    labels = {item["label"] for item in found["items"]}
    assert labels >= set(present.split()) and not labels & set(absent.split())


@pytest.mark.parametrize("typed, present, absent", [
    ("@", "bg,music stop,if", "gold"), ("-> la", "Lamp Room", "屋上"), ("＊行く→", "屋上", "gold"),
    ("@call ", "屋上,Main", "gold"), ("■背景　", "office,roof,dining room", "theme"),
    ("@music ", "theme", "office"), ("@show ", "Ren,さくら", "smile,left"),
    ("@show Ren ", "smile,angry,left", "えがお,roof"), ("さくら（", "えがお", "smile"),
    ("@if gold > 1 and ", "gold,TRUST", "bg"), ("Ren: I have {g", "gold", "TRUST"),
    ("R", "Ren", "gold"), ("Ren: R", "", "Ren"), ("Ren: <!sh", "shake", "bg"),
    ("@bg roof ", "wipe,keep", "office")])
def test_completion_in_a_screenplay(shared, typed, present, absent):
    found = typing(shared, "completion", "story.play", "Done.", typed + CURSOR)
    labels = {item["label"] for item in found["items"]}
    assert labels | {""} >= set(present.split(",")) and not labels & set(absent.split(","))


def test_a_completion_replaces_what_is_typed(shared):
    [item] = typing(shared, "completion", "main.kix", "TRUST += 1", "TRUS‸")["items"]
    span = item["textEdit"]["range"]
    assert shared.covered(shared.folder / "main.kix", span) == "TRUS"
    assert item["documentation"]["value"] == "How far she trusts him."


@pytest.mark.parametrize("typed, active", [
    ("財布.holds(‸", "least: Int<0, 9>"), ("財布.holds(purse(1).coins, (‸", "exactly: bool"),
    ("if 財布.holds(1, purse(‸))", "coins: Int<0, 9>"), ("Mood::Cross(‸", "bool"),
    ("cast::Bag::holds(‸", "self")])
def test_signature_help(shared, typed, active):
    found = typing(shared, "signatureHelp", "main.kix", "TRUST += 1;", typed)
    [signature] = found["signatures"]
    start, end = signature["parameters"][found["activeParameter"]]["label"]
    assert signature["label"][start:end] == active


def test_signature_of_a_command(shared):
    found = typing(shared, "signatureHelp", "story.play", "Done.", "@show ‸")
    assert found["signatures"][0]["label"].startswith("@show CHARACTER [NAME]")


def test_symbols(shared):
    def outline(name):
        return {each["name"]: [child["name"] for child in each["children"]]
                for each in shared.ask("documentSymbol", *shared.find(name, CURSOR))}
    assert outline("story.play") == {"Lamp Room": ["Pay", "Stay"], "屋上": []}
    assert outline("cast.kis").items() >= {"Mood": ["Calm", "Cross"], "TRUST": [],
                                           "impl Bag": ["holds", "hidden"]}.items()
    found = shared.request("workspace/symbol", {"query": "lr"})
    assert [shared.place(each["location"]) for each in found] == [("story.play", 1, "Lamp Room")]


@pytest.mark.parametrize("name, expected", [
    ("main.kix", {"let": "keyword", '"😀なぎ"': "string", "財布": "variable", "coins": "property",
                  "holds": "method", "s!": "macro", "cast": "namespace", "3": "number"}),
    ("story.play", {"Lamp Room": "function", "さくら": "class", "えがお": "enumMember",
                    "gold": "variable", "// A note.": "comment", "add": "keyword",
                    "屋上": "function", "office": "string"})])
def test_highlighting(shared, name, expected):
    path = shared.folder / name
    data = shared.ask("semanticTokens/full", path)["data"]
    types = shared.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    line, column, found = 0, 0, {}
    for down, across, length, kind, _ in zip(*[iter(data)] * 5):
        line, column = line + down, across + (0 if down else column)
        start, end = (offset_of(shared.texts[path], {"line": line, "character": column + more})
                      for more in (0, length))
        found[shared.texts[path][start:end]] = types[kind]
    assert found.items() >= expected.items()
