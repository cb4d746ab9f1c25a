"""Manifests and sources that are malformed, oddly encoded, enormous or mangled."""

import random
import re

import pytest
from harness import MANIFEST, ROOT, butai, diagnostics, json_lines, write_files
from screenplays import told, write_play


def check_source(folder, text):
    return diagnostics(write_files(folder, {"main.kix": text}) / "main.kix", timeout=15)


def codes(found):
    return {d["code"] for d in found}


# Manifests

def check_manifest(folder, text):
    write_files(folder, {"kagari.toml": text, "main.kix": ""})
    done = butai("check", folder, "--json")
    found = json_lines(done)
    assert done.returncode == (2 if found else 0)
    assert all((d["code"], d["file"]) == ("E1033", "kagari.toml") for d in found)
    return found


def test_manifest_with_every_key(tmp_path):
    write_files(tmp_path, {"art/sea.png": "", "code/start.kis": """
        const SEA: ImageAsset = asset("sea.png");
        fn down(n: u8) -> u8 { if n == 0 { 0 } else { down(n - 1) + 1 } }
        fn shallow() -> u8 { down(5) }
        fn deep() -> u8 { down(20) }""", "kagari.toml": """
        toolchain.kagari = ">=0.1, <0.3"
        assets = { dir = "./art/", system-fonts = false, encoding = "CP932" }
        [project]
        name = "灯台"
        version = "1.2.3-beta.1+build.5"
        entry = 'code\\start.kis'
        [build]
        out-dir = "out"
        targets = ["v0", "v0"]
        runtime-compatibility = ["native_v0"]
        state-cap = 1_000
        screen-cap = 8
        recursion-depth = 10
        keyframe-check = true"""})
    assert butai("call", tmp_path, "shallow").stdout == "5\n"
    assert butai("call", tmp_path, "deep").returncode == 1


def test_manifest_is_found_upward(tmp_path):
    write_files(tmp_path, {"kagari.toml": MANIFEST, "main.kix": "oops", "a/b/file": ""})
    [found] = json_lines(butai("check", "--json", cwd=tmp_path / "a/b"))
    assert found["file"] == "main.kix"


def test_no_project(tmp_path):
    for path in (tmp_path, tmp_path / "absent.kix"):
        done = butai("check", path)
        assert done.returncode == 2 and "E1033" in done.stderr


WRONG_LINES = {
    "[project]": ['name = ""', 'version = "1.0"', 'entry = "main.rs"', "nmae = 1"],
    "[toolchain]": ["kagari = 0.1"],
    "[assets]": ['dir = "/art"', 'system-fonts = "no"', 'encoding = "runes"'],
    "[build]": ["out-dir = 'C:\\out'", "targets = []", 'runtime-compatibility = ["web"]',
                "state-cap = 0", "screen-cap = -1", "recursion-depth = 4294967297",
                "keyframe-check = 1"],
}


def test_each_wrong_key_is_reported_on_its_line(tmp_path):
    lines = [line for table, keys in WRONG_LINES.items() for line in (table, *keys)] + ["[extra]"]
    found = check_manifest(tmp_path, "\n".join(lines))
    assert [lines[d["line"] - 1] for d in found] == [x for x in lines if x not in WRONG_LINES]


@pytest.mark.parametrize("text, words", [
    ("", "lacks `project.name`"),
    (MANIFEST.replace('version = "0.1.0"', ""), "lacks `project.version`"),
    (MANIFEST.replace('kagari = "0.1"', ""), "lacks `toolchain.kagari`"),
    (MANIFEST.replace("0.1.0", "01.0.0"), "three numbers"),
    (MANIFEST.replace("main.kix", r"main.kix\u0000.txt"), "NUL"),
    (MANIFEST + "[project]", "redefine"),
    (MANIFEST + 'name = "unclosed', "string"),
    ("build = 1\n" + MANIFEST, "must be a table"),
    (MANIFEST + "a = " + "[" * 10000, "nested"),
    (MANIFEST + "a" + ".a" * 8000 + " = 1", "unknown"),
    (MANIFEST + "a" + ".a" * 100000 + " = 1", "over 16 KiB"),
    (b"\x80" + MANIFEST.encode(), "not UTF-8"),
], ids=lambda value: repr(value[-20:]))
def test_malformed_manifest(text, words, tmp_path):
    [found] = check_manifest(tmp_path, text)
    assert words in found["message"]


REQUIREMENTS = {
    None: ["0.1.0", "0", "^0.1", "~0.1.0", "=0.1.0", "*", "0.1.x", "<=0.1", " > 0.0.9 , < 1 ",
           ">=0.1.0-alpha"],
    "excludes": ["0.2", "0.1.1", "0.0", "1", ">0.1", "<0.1.0", "~0.0", ">=0.1, <0.1", "=0.1.0-rc"],
    "must be a version requirement": ["", "latest", "0.1,", "=>0.1", "0.1.0.0", "0.*.1", "0.1 0.2"],
}


@pytest.mark.parametrize("requirement, words",
                         [(each, words) for words in REQUIREMENTS for each in REQUIREMENTS[words]])
def test_version_requirement(requirement, words, tmp_path):
    found = check_manifest(tmp_path, MANIFEST.replace('"0.1"', f'"{requirement}"'))
    assert [words in d["message"] for d in found] == ([True] if words else [])


# Encodings

JAPANESE = '// 表\nconst\u3000灯台: Text = "ソラ\n①";\n'
JAPANESE_VALUE = '"ソラ\n①"\n'


@pytest.mark.parametrize("encoding, newline", [
    ("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-16-le", "\r\n"), ("utf-16-be", "\n")])
def test_unicode_in_any_form(encoding, newline, tmp_path):
    def encode(text):
        return ("\ufeff" * ("16" in encoding) + text).replace("\n", newline).encode(encoding)

    write_files(tmp_path, {"kagari.toml": encode(MANIFEST), "main.kix": encode(JAPANESE)})
    assert butai("call", tmp_path, "灯台").stdout == JAPANESE_VALUE
    [found] = check_source(tmp_path, encode(JAPANESE + "const 数: u8 = 256;"))
    assert (found["line"], found["column"]) == (4, 15)


@pytest.mark.parametrize("newline",
                         ["\u2028", "\u2029", "\v", "\n\f\n", "\u200b \n\u200b", "\n\ufeff"])
def test_a_screenplay_from_word_processors_and_web_pages(tmp_path, newline):
    script = "// Note\n# Start\n@add a\n* Go [if a = 1]\n  Ren: There.\n* Stay\nAfter…\n\x1a"
    game = write_play(tmp_path, script.replace("\n", newline))
    assert told(game, "--choose", "1") == ["There.", "After…"]
    assert butai("fmt", game).returncode == 0
    assert told(game, "--choose", "1") == ["There.", "After…"]


def test_a_legacy_encoding_must_be_named(tmp_path):
    [found] = check_source(tmp_path, JAPANESE.encode("cp932"))
    assert (found["code"], found["line"], found["column"]) == ("E1002", 1, 4)
    assert "--encoding" in found["notes"][0]["message"]
    source = tmp_path / "main.kix"
    assert butai("call", source, "灯台", "--encoding", "CP932").stdout == JAPANESE_VALUE
    assert butai("check", source, "--encoding", "runes").returncode == 2
    write_files(tmp_path, {"kagari.toml": MANIFEST + '[assets]\nencoding = "CP932"'})
    assert butai("call", tmp_path, "灯台").stdout == JAPANESE_VALUE


@pytest.mark.parametrize("bad", [b"\xff", b"\xc0\x80", b"\xed\xa0\x80", b"\xe7\x81"])
def test_invalid_utf8_is_located(bad, tmp_path):
    [found] = check_source(tmp_path, "\n// 灯".encode() + bad)
    assert (found["code"], found["line"], found["column"]) == ("E1002", 2, 5)


def test_binary_junk_gives_a_bounded_and_printable_report(tmp_path):
    write_files(tmp_path, {"main.kix": bytes(random.Random(1).choices(range(128), k=200000))})
    done = butai("check", tmp_path / "main.kix")
    assert done.returncode == 1 and "only the first 1000" in done.stderr
    assert not re.search(r"[\x00-\x08\x1b]", done.stderr)


# Depth. Each source is: before, `open` n times, middle, `close` n times, after.

NESTS = {
    "parentheses": ("fn f() -> u8 {", "(", "1", ")", "}"),
    "blocks": ("pushdown fn f(b: bool) -> bool {", "{", "b", "}", "}"),
    "arrays": ("fn f() {", "[", "true", "]", ";}"),
    "tuples": ("fn f() {", "(", "true", ",)", ";}"),
    "calls": ("const fn g(n: u8) -> u8 { n } const C: u8 =", "g(", "1", ")", ";"),
    "structs": ("struct S { s: bool } fn f() {", "S { s: ", "true", "}.s", ";}"),
    "negations": ("pushdown fn f(b: bool) -> bool {", "!", "b", "", "}"),
    "borrows": ("fn f() {", "&", "true", "", ";}"),
    "sums": ("fn f(n: u32) -> u32 {", "", "n", " + n", "}"),
    "conditions": ("pushdown fn f(b: bool) -> bool {", "", "b", " && b", "}"),
    "assignments": ("fn f(mut u: ()) {", "u = ", "()", "", "}"),
    "methods": ("fn f() -> Duration {", "", "ms(1)", ".times(1)", "}"),
    "fields": ("struct S { s: S } fn f(s: S) -> S {", "", "s", ".s", "}"),
    "indexes": ("fn f(a: [u8; 1]) -> u8 {", "a[", "0", "]", "}"),
    "closures": ("fn f() {", "|| ", "true", "", ";}"),
    "returns": ("fn f() {", "return ", "", "", "}"),
    "ifs": ("pushdown fn f(b: bool) {", "if b {", "", "}", "}"),
    "else ifs": ("fn f(b: bool) {", "if b {} else ", "{}", "", "}"),
    "matches": ("fn f(b: bool) {", "match b { _ => ", "()", "}", "}"),
    "loops": ("fn f() {", "for _ in 0..1 {", "", "}", "}"),
    "texts": ("fn f(t: Text) -> Text {", "t![{", "t", "}]", "}"),
    "arms": ("enum L { E, N(L) } fn f(l: L) { match l {", "L::N(", "_", ")", "=> {} _ => {} }}"),
    "alternatives": ("fn f(n: u8) { if let", "(1 | ", "2", ")", "= n {} }"),
    "types": ("fn f(o: ", "Option<", "u8", ">", ") {}"),
    "pointer types": ("type T = ", "fn() -> ", "u8", "", ";"),
    "type constants": ("type T = [u8; ", "-", "0", "", "];"),
    "functions": ("", "fn f() {", "", "}", ""),
    "imports": ("use ", "{", "std::time", "}", ";"),
    "paths": ("mod m { pub use crate::m; pub struct S; } type T = ", "m::", "S", "", ";"),
}
NESTS_NEVER_VALID = {
    "modules": ("", "mod m {", "", "}", ""),
    "impls": ("", "impl S {", "", "}", ""),
    "import paths": ("use ", "a::", "b", "", ";"),
    "casts": ("fn f() {", "", "1", " as u8", "}"),
    "question marks": ("fn f() {", "", "a", "?", "}"),
    "choices": ("fn f() {", 'choice!{ id = "a", t![] => ', "A", "}", "}"),
    "const arguments": ("type T = ", "A<{ B::<", "1", "> }>", ";"),
    "unclosed": ("fn f() {", "{([", "", "", ""),
}


def nest(parts, depth):
    before, opening, middle, closing, after = parts
    return f"{before} {opening * depth} {middle} {closing * depth} {after}\n"


def test_deep_nesting_is_refused(tmp_path):
    nests = {**NESTS, **NESTS_NEVER_VALID}
    files = {f"m{i}.kix": nest(parts, 100000) for i, parts in enumerate(nests.values())}
    main = "".join(f"mod m{i};" for i in range(len(files)))
    found = check_source(write_files(tmp_path, files), main)
    refused = [d["file"] for d in found if "levels deep" in d["message"]]
    assert refused == list(files)


def test_nesting_just_under_the_limit_compiles(tmp_path):
    # These take two levels for each repetition.
    doubled = {"calls", "assignments", "structs", "indexes"}
    source = "".join(f"mod m{i} {{ {nest(parts, 490 if name in doubled else 990)} }}\n"
                     for i, (name, parts) in enumerate(NESTS.items()) if name != "paths")
    assert check_source(tmp_path, source + nest(NESTS["paths"], 990)) == []


def numbered(template, count, separator=""):
    return separator.join(template.replace("$", str(i + 1)).replace("#", str(i))
                          for i in range(count))


# Size: sources that are flat, but long or explosive. None means that it must compile.

LARGE = {
    "many short chains": (None, "fn f(b: bool) {" + "match b { _ => ms(1) }.ms;" * 2000 + "}"),
    "long comment nest": (None, "/*" * 100000 + "*/" * 100000),
    "long array": (None, "const A: [u32; 70000] = [" + "7," * 70000 + "];"),
    "chain of constants": (
        None, numbered("const C#: u32 = C$ + 1;", 3000) + "const C3000: u32 = 0;"),
    "chain of structs": (
        None, numbered("struct S#(S$);", 3000) + "struct S3000; fn f(s: S0) -> bool { s == s }"),
    "wide match": (
        None, "fn f(n: u32) -> u32 { match n {" + numbered("# => $,", 2000) + "_ => 0 } }"),
    "branching type": (
        None,
        "struct N<T>(Option<N<(T, u8)>>, Option<N<(T, i8)>>); const C: N<u8> = N(None, None);"),
    "doubling structs": (
        None, numbered("struct S#(S$, S$);", 60) + "struct S60; fn f() -> Option<S0> { None }"),
    "doubling lets": ("E2040", "fn f() { let a = 1;" + "let a = (a, a);" * 100 + "}"),
    "doubling variables": (
        "E2040",
        "fn f() {" + numbered("let mut a#;", 60) + numbered("a# = (a$, a$);", 59)
        + "a59 = true; }"),
    "doubling aliases": ("E2040", numbered("type T$ = (T#, T#);", 100) + "type T0 = u8;"),
    "chain of aliases": ("E2040", numbered("type T# = T$;", 3000) + "type T3000 = u8;"),
    "chain of lengths": (
        "E2002",
        numbered("const C#: usize = C$ + C$ - C$;", 3000)
        + "const C3000: usize = 1; type T = [u8; C0];"),
    "chain of imports": ("E2040", numbered("use a$ as a#;", 1000) + "mod a1000 {}"),
    "endless generics": ("E2040", "fn f<T>(t: T) { f(Some(t)); f([t]) } fn g() { f(true) }"),
    "endless const generics": (
        "E2040", "fn f<const N: u64>() { f::<{ N + 1 }>() } fn g() { f::<0>() }"),
    "matches on a wide enum": (
        None,
        "enum E {" + numbered("V#,", 9000) + "} fn f(e: E) {"
        + "match e { E::V8000 => {} _ => {} }" * 500 + "}"),
    "many imports": ("E0001", "use " + "a::" * 900 + "{" + "b," * 2000 + "};"),
    "many fields": ("E0001", "struct S {" + numbered("f#: u8,", 1001) + "}"),
    "many bindings": (
        "E2040", "fn f(v: Vec<u8>) { let (" + numbered("a#,", 1001) + ") = loop {}; }"),
    "many captures": (
        "E2040",
        "fn f() {" + numbered("let a# = true;", 1001) + "|| {" + numbered("a#;", 1001) + "}; }"),
    "many generics": ("E2005", "struct S<" + numbered("T#,", 65) + ">;"),
    "long repeat": ("E2003", "fn f() { [0u8; 99999999999]; }"),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_source(name, tmp_path):
    code, source = LARGE[name]
    assert codes(check_source(tmp_path, source)) == ({code} if code else set())


def test_a_screenplay_with_one_line_of_many_comments(tmp_path):
    assert told(write_play(tmp_path, "/**/ " * 200_000 + "Here.")) == ["Here."]


def test_a_match_that_encodes_a_hard_problem_is_refused(tmp_path):
    rng = random.Random(1)
    width = 60

    def clause():
        chosen = rng.sample(range(width), 3)
        return ",".join(rng.choice(["true", "false"]) if i in chosen else "_" for i in range(width))

    arms = "".join(f"({clause()}) => {{}}" for _ in range(260))
    source = f"fn f(t: ({'bool,' * width})) {{ match t {{ {arms} }} }}"
    assert codes(check_source(tmp_path, source)) == {"E2040"}


# Mutation

SEEDS = [path.read_text("utf-8") for path in sorted((ROOT / "tests/games/language").glob("*.ki?"))]
TOKEN = re.compile(r'"[^"]*"|\w+|\S')


def mutate(rng, source):
    """Most changes swap a token for one of its own sort, so that they get past the parser."""
    tokens = TOKEN.findall(re.sub(r"//.*", "", source).replace("\n", " \0 "))
    for _ in range(rng.randint(1, 6)):
        at, other = rng.randrange(len(tokens)), rng.randrange(len(tokens))
        action = rng.random()
        if action < 0.75:
            tokens[at] = rng.choice([t for t in tokens if sort_of(t) == sort_of(tokens[at])])
        elif action < 0.85:
            del tokens[at:at + rng.randint(1, 4)]
        else:
            tokens[at:at] = tokens[other:other + rng.randint(1, 8)]
    return re.sub(r"(?<=\W) (?=\W)", "", " ".join(tokens)).replace("\0", "\n")


def sort_of(token):
    first = token[0]
    if first.isalnum():
        return first.isdigit(), first.isupper()
    return "operator" if first in "+-*/%" else first


@pytest.mark.parametrize("seed", range(4))
def test_mutated_sources_never_break_the_compiler(seed, tmp_path):
    rng = random.Random(seed)
    for round_number in range(3):
        files = {f"m{i}.kix": mutate(rng, source) for i, source in enumerate(SEEDS)}
        folder = write_files(tmp_path / str(round_number), files)
        found = check_source(folder, "".join(f"mod m{i};" for i in range(len(files))))
        assert "E7003" not in codes(found) and all(d["line"] for d in found)
