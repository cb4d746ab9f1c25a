"""The codes that need files or an environment, the form for people, and `butai explain`."""

import re

import pytest
from harness import MANIFEST, ROOT, butai, diagnostics, write_files

SECTIONS = {code: text for page in sorted((ROOT / "docs/diagnostics").glob("*.md"))
            for code, text in re.findall(r"^## ([EW]\d+)\n(.*?)(?=^## |\Z)",
                                         page.read_text("utf-8"), re.M | re.S)}
CODES = sorted(SECTIONS, key=lambda code: code[1:])
EXAMPLES = {code: example for code, text in SECTIONS.items()
            for example in re.findall(r"```kagari\n(.*?)```", text, re.S)}


def places(path, **options):
    return [(d["code"], d["file"], d["line"]) for d in diagnostics(path, **options)]


def test_every_code_is_named_by_a_test():
    tests = [path for pattern in ("*.py", "*.c", "*.ki[sx]")
             for path in (ROOT / "tests").rglob(pattern)]
    named = {code for path in tests for code in re.findall(r"[EW]\d{4}", path.read_text("utf-8"))}
    assert set(CODES) - named == set()


@pytest.mark.parametrize("code", EXAMPLES)
def test_example_raises_its_code_alone(code, tmp_path):
    write_files(tmp_path, {"main.kix": EXAMPLES[code]})
    assert {d["code"] for d in diagnostics(tmp_path / "main.kix")} == {code}


def test_explain_prints_one_section_in_any_case():
    text = butai("explain", "e2019").stdout
    assert text.startswith("E2019: There are no `as` casts.\n\n    fn widen(")
    assert text.endswith("`.saturate()`.\n") and "```" not in text
    last_on_its_page = "E7003"
    assert butai("explain", last_on_its_page).stdout.split()[1:] == \
        SECTIONS[last_on_its_page].split()


def test_explain_lists_every_code():
    assert [line.split(":")[0] for line in butai("explain").stdout.splitlines()] == CODES


@pytest.mark.parametrize("words", [["E9999"], [""], ["E2001", "E2002"]])
def test_explain_refuses_what_is_not_one_code(words):
    done = butai("explain", *words)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr


def test_the_form_for_people(tmp_path):
    write_files(tmp_path, {"main.kis": "fn 灯台(数: u8) -> u32 {\n    let 台 = 数; 台\n}\n"})
    done = butai("check", tmp_path / "main.kis")
    assert (done.returncode, done.stderr) == (1, """\
main.kis:2:16: error[E2001]: mismatched types: expected `u32`, found `u8`
     2 |     let 台 = 数; 台
       |                  ^^ expected `u32`
  help: every such value fits; convert it
     2 |     let 台 = 数; 台.into()
       |                  ~~~~~~~~~
  note: main.kis:1:17: the function is declared to return this
     1 | fn 灯台(数: u8) -> u32 {
       |                    ---

1 error, 0 warnings; `butai explain E2001` tells more
""")


def test_a_bad_suffix_is_e0001_rather_than_e2012(tmp_path):
    write_files(tmp_path, {"main.kis": "const A: u8 = 1u9;"})
    assert places(tmp_path / "main.kis") == [("E0001", "main.kis", 1)], "E2012 is pre-empted"


def test_root_that_is_not_a_source(tmp_path):
    write_files(tmp_path, {"main.rs": "fn main() {}"})
    assert places(tmp_path / "main.rs") == [("E1001", "main.rs", 1)]


def test_module_files(tmp_path):
    write_files(tmp_path, {
        "kagari.toml": MANIFEST,
        "main.kix": "mod absent;\nmod twice;\nmod main;\nmod folder;\nmod inner;\n"
                    "use absent::*;\nconst QUIET: u8 = absent::A + twice::B + C;\n",
        "twice.kis": "", "twice/mod.kix": "", "folder.kis/file": "",
        "inner.kis": "\nmod sibling;", "sibling.kis": ""})
    assert places(tmp_path) == [
        ("E1002", "main.kix", 1), ("E1003", "main.kix", 2), ("E1004", "main.kix", 3),
        ("E1002", "main.kix", 4), ("E1002", "inner.kis", 2)]


def test_missing_root_is_reported_in_the_manifest(tmp_path):
    write_files(tmp_path, {"kagari.toml": MANIFEST})
    assert places(tmp_path) == [("E1002", "kagari.toml", 4)]


def test_asset_paths_do_not_depend_on_the_file_system(tmp_path):
    paths = ["bg/sea.png", r"BG\\Sea.PNG", "bg/../bg/./sea.png", r"bg/\u{304c}.png"]
    assets = ", ".join(f'asset("{path}")' for path in paths)
    write_files(tmp_path, {
        "assets/bg/sea.png": "", "assets/bg/\u304b\u3099.png": "",
        "main.kis": f"const A: [ImageAsset; 4] = [{assets}];\n"
                    "const SAME: [bool; 3] = [A[0] == A[1], A[0] == A[2], A[0] == A[3]];"})
    assert butai("call", tmp_path / "main.kis", "SAME").stdout == "[true, true, false]\n"


def test_assets_that_are_not_there(tmp_path):
    paths = ["see.png", "bg", "link.png", "TWIN.png"]
    write_files(tmp_path, {
        "assets/sea.png": "", "assets/bg/a": "", "outside.png": "",
        "assets/twin.png": "", "assets/Twin.png": "",
        "main.kis": "".join(f'const _: ImageAsset = asset("{path}");\n' for path in paths)})
    (tmp_path / "assets/link.png").symlink_to("../outside.png")
    found = diagnostics(tmp_path / "main.kis")
    assert [d["code"] for d in found] == ["E1027", "E1027", "E1029", "E1027"]
    assert "`sea.png`" in found[0]["notes"][0]["message"]


def test_system_fonts(tmp_path):
    write_files(tmp_path, {"kagari.toml": MANIFEST,
                           "main.kix": 'const FONT: FontAsset = system_font("a/b.ttf");'})
    env = {"HOME": f"{tmp_path}/home", "XDG_DATA_HOME": "",
           "XDG_DATA_DIRS": f"{tmp_path}/one:{tmp_path}/two"}
    [missing] = diagnostics(tmp_path, env=env)
    assert missing["code"] == "E1030"
    assert [note["message"] for note in missing["notes"]] == [
        f"looked in `{tmp_path}/{folder}`"
        for folder in ("home/.local/share/fonts", "home/.fonts", "one/fonts", "two/fonts")]
    write_files(tmp_path, {"two/fonts/a/b.ttf": ""})
    assert "system-fonts/a/b.ttf" in butai("call", tmp_path, "FONT", env=env).stdout
    write_files(tmp_path, {"kagari.toml": MANIFEST + "[assets]\nsystem-fonts = false\n"})
    assert places(tmp_path, env=env) == [("E1031", "main.kix", 1)]


def test_function_with_too_many_registers(tmp_path):
    write_files(tmp_path, {"main.kis": "fn large(a: u8) {\n" + "let a = a;" * 66000 + "}"})
    assert places(tmp_path / "main.kis") == [("E7002", "main.kis", 1)]
