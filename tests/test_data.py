"""HSL in both forms, and `data(...)` on HSL and sheets."""

import random

import openpyxl
import pytest
from harness import ROOT, butai, diagnostics, json_lines, write_files

TRIANGLES = """\
// A sample.
Triangles (numTriangle=2, name="Sample")
{
  Triangle (color="RED") { 0.0, 3.0, 2.5 }, // the first
  /* Another,
     on two lines. */
  Triangle (color=GREEN)
  {
    2.0
    1.0,
    -4e-1
    // nothing more
  },
}
"""
SHAPES = """
enum Hue { Red, Green }
struct Triangle { color: Hue, sides: [Decimal; 3] }
struct Triangles { num_triangle: Int<0, 9>, name: Text, all: Vec<Triangle> }
"""
ITEM = """
enum Kind { Food, KeyItem }
struct Item { name: Text, price: Int<-9, 999>, kind: Kind, rare: bool, rate: Option<Decimal> }
"""
ITEMS = '[Item { name: "Tea", price: 120, kind: Kind::Food, rare: false, rate: Some(0.25) }, ' \
    'Item { name: "=鍵", price: -3, kind: Kind::KeyItem, rare: true, rate: None }]'


def equals(folder, types, kind, name, expected):
    """Whether the file, read as `kind`, is the value of the expression."""
    write_files(folder, {"main.kix": f"""{types}
        const READ: {kind} = data("{name}");
        const fn expected() -> {kind} {{ {expected} }}
        const SAME: bool = READ == expected();
        #[entry] #[scene] pushdown fn Main() {{
            if SAME {{ s!(t!["same"]); }} else {{ s!(t!["other"]); }}
        }}"""})
    done = butai("play", folder / "main.kix", "--json")
    assert done.returncode == 0, done.stderr
    return json_lines(done)[0]["text"] == "same"


def convert(source, target):
    done = butai("hsl", source, "-o", target)
    assert (done.returncode, done.stderr) == (0, "")
    return target.read_bytes()


def test_both_forms_give_the_same_value(tmp_path):
    write_files(tmp_path, {"t.hsl": "\ufeff" + TRIANGLES.replace("\n", "\r\n")})
    convert(tmp_path / "t.hsl", tmp_path / "t.hslb")
    expected = """{ let mut all = Vec::new();
        all.push(Triangle { color: Hue::Red, sides: [0.0, 3.0, 2.5] });
        all.push(Triangle { color: Hue::Green, sides: [2.0, 1.0, -0.4] });
        Triangles { num_triangle: 2, name: "Sample", all } }"""
    assert equals(tmp_path, SHAPES, "Triangles", "t.hsl", expected)
    assert equals(tmp_path, SHAPES, "Triangles", "t.hslb", expected)
    assert not equals(tmp_path, SHAPES, "Triangles", "t.hslb", expected.replace("2.5", "2.6"))


def test_conversion_keeps_spellings_and_comments(tmp_path):
    write_files(tmp_path, {"t.hsl": TRIANGLES})
    convert(tmp_path / "t.hsl", tmp_path / "t.hslb")
    assert convert(tmp_path / "t.hslb", tmp_path / "u.hsl").decode() == """\
// A sample.
Triangles (numTriangle=2, name="Sample") {
  Triangle (color="RED") { 0.0, 3.0, 2.5 }, // the first
  /* Another,
     on two lines. */
  Triangle (color=GREEN) {
    2.0,
    1.0,
    -4e-1,
    // nothing more
  },
}
"""


def random_value(rng, depth):
    if depth == 0 or rng.random() < 0.4:
        return rng.choice(["0", "-0.10", "1e400", "0xFF", "9" * 50, "灯台", "true", "{}", '""',
                           r'"a\"b\\\n\u{1}"', '"// no comment"'])

    def gap():
        return rng.choice([", ", ",\n", "\n", ", // beside\n", ",\n/* above */ "])
    attributes = "".join(f"k{i}={random_value(rng, depth - 1)}{gap()}"
                         for i in range(rng.randrange(3)))
    children = "".join(random_value(rng, depth - 1) + "," + gap().lstrip(",")
                       for _ in range(rng.randrange(4)))
    return f"{rng.choice(['A', 'b_2'])} ({attributes}) {{ {children} }}"


def test_any_tree_survives_both_conversions(tmp_path):
    rng = random.Random(6)
    write_files(tmp_path, {"a.hsl": ",\n".join(random_value(rng, 4) for _ in range(200))})
    binary = convert(tmp_path / "a.hsl", tmp_path / "a.hslb")
    text = convert(tmp_path / "a.hslb", tmp_path / "b.hsl")
    assert convert(tmp_path / "b.hsl", tmp_path / "b.hslb") == binary
    for word in (b"// beside", b"/* above */", b"1e400", b"-0.10", b"\\u{1}"):
        assert text.count(word) == (tmp_path / "a.hsl").read_bytes().count(word) > 0


def test_a_damaged_binary_is_refused_or_still_converts(tmp_path):
    write_files(tmp_path, {"t.hsl": TRIANGLES})
    binary = convert(tmp_path / "t.hsl", tmp_path / "t.hslb")
    rng = random.Random(1)
    refused = 0
    for _ in range(25):
        damaged = bytearray(binary)
        damaged[rng.randrange(4, len(damaged))] = rng.randrange(256)
        write_files(tmp_path, {"d.hslb": bytes(damaged)})
        if butai("hsl", tmp_path / "d.hslb", "-o", tmp_path / "d.hsl").returncode:
            refused += 1
        else:
            convert(tmp_path / "d.hsl", tmp_path / "e.hslb")
    assert refused > 5


@pytest.mark.parametrize("text, place, words", [
    ("A {\n  1 2\n}", "2:5", "expected `,`"),
    ("A {\n  B (x=1\n", "2:5", "never closed"),
    ('A { "open\n}', "1:5", "not closed"),
    ("A (x 1)", "1:5", "name = value"),
    ('"C:\\dir"', "1:4", "unknown escape"),
    ("{" * 65 + "}" * 65, "1:66", "64 deep"),
    (b"A\n\xff", "2:1", "not UTF-8"),
])
def test_bad_text_is_located_and_writes_nothing(text, place, words, tmp_path):
    write_files(tmp_path, {"a.hsl": text})
    done = butai("hsl", "a.hsl", "-o", "a.hslb", cwd=tmp_path)
    assert done.returncode == 1 and not (tmp_path / "a.hslb").exists()
    assert f"a.hsl:{place}: error[E8560]" in done.stderr and words in done.stderr


@pytest.mark.parametrize("types, kind, text, expected", [
    ("", "u8", "0x10", "16"),
    ("", "[i8; 1]", "-7", "[-7]"),
    ("", "[(bool, Rat); 2]", '{true, "2/6"}, {no, 0.5}',
     "[(true, Rat::new(1, 3)), (false, Rat::new(1, 2))]"),
    ("struct P { x: u8, y: u8, z: Option<u8> }", "[P; 1]", "P (y=2) { 1 }",
     "[P { x: 1, y: 2, z: None }]"),
    ("", "[Text; 3]", '\ufeff\ufeff“a, "b"”,\xa0c\xa0\n\u200b"“d”"\x1a',
     r'["a, \"b\"", "c", "“d”"]'),
    ("struct P { x: u8, y: u8 }", "[P; 1]", "Points { {1, 2} }", "[P { x: 1, y: 2 }]"),
    ("enum S { Dot, Box { w: u8, h: u8 }, Ring(u8) }", "[S; 3]", "DOT, Box (w=1, h=2), ring { 3 }",
     "[S::Dot, S::Box { w: 1, h: 2 }, S::Ring(3)]"),
    ("struct C { tint: Color, fade: Duration, n: u8, rows: [[u8; 2]; 1] }", "C",
     'C (tint="#ff8000", fade="1.5s") { rows { {1, 2} }, n { 4 } }',
     "C { tint: rgb(255, 128, 0), fade: ms(1500), n: 4, rows: [[1, 2]] }"),
])
def test_trees_map_to_types(types, kind, text, expected, tmp_path):
    assert equals(write_files(tmp_path, {"d.hsl": text}), types, kind, "d.hsl", expected)


@pytest.mark.parametrize("text, line, column, words", [
    ('Item (name="a",\n price=1000, kind=Food, rare=no)', 2, 8, "does not fit in `Int<-9, 999>`"),
    ('Item (name="a",\n price=1.5, kind=Food, rare=no)', 2, 8, "not a whole number"),
    ('Item (name="a",\n price="1", kind=Food, rare=no)', 2, 8, "found the string"),
    ('Item (name="a", price=1,\n kind=Fod, rare=no)', 2, 7, "no variant `Fod`"),
    ('Item (name="a", price=1, kind=Food, rare=no,\n rat=1)', 2, 6, "no field `rat`"),
    ('Item (name="a", price=1, kind=Food, rare=no,\n Price=1)', 2, 8, "given twice"),
    ('\nItem (name="a", kind=Food, rare=no)', 2, 1, "lacks its field `price`"),
])
def test_a_misfit_is_reported_at_the_value(text, line, column, words, tmp_path):
    write_files(tmp_path, {"d.hsl": text, "main.kis": ITEM + 'const X: Item = data("d.hsl");'})
    [found] = diagnostics(tmp_path / "main.kis")
    assert [found[key] for key in ("code", "file", "line", "column")] == \
        ["E8561", "d.hsl", line, column]
    assert words in found["message"]


def test_sheets_are_lists_of_structs(tmp_path):
    write_files(tmp_path, {"items.csv": "Shop\n\nKind;memo;Name;Price (yen);Rare;Rate\n"
                           "food;x;Tea;１２０;;25%\n;;;;;\nkey item;;'=鍵;−３;TRUE;\n"})
    assert equals(tmp_path, ITEM, "[Item; 2]", "Items.CSV", ITEMS)
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("items")
    for row in (["name", "price", "kind", "rare", "rate"], ["Tea", 120.0, "Food", False, 0.25],
                ["=鍵", -3, "KeyItem", True]):
        sheet.append(row)
    sheet["A3"].data_type = "s"
    sheet["E2"].number_format = "0%"
    book.save(tmp_path / "items.xlsx")
    assert equals(tmp_path, ITEM, "[Item; 2]", "items.xlsx", ITEMS)


def test_a_cell_can_hold_a_list_or_an_asset(tmp_path):
    write_files(tmp_path, {"assets/a.png": (ROOT / "tests/media/rgb.png").read_bytes(),
                           "d.csv": 'icon,at\na.png,"1, 2"\n'})
    assert equals(tmp_path, "struct R { icon: ImageAsset, at: (u8, u8) }", "[R; 1]", "d.csv",
                  '[R { icon: asset("a.png"), at: (1, 2) }]')


@pytest.mark.parametrize("rows, line, column", [
    ('Tea,"1,200",Food,', 2, 2), ("Tea,1,Food,\nPie,2,Food,\nTotal,3,Food,", 4, 1)])
def test_a_bad_cell_is_named(rows, line, column, tmp_path):
    write_files(tmp_path, {"d.csv": "name,price,kind,rare\n" + rows,
                           "main.kis": ITEM + 'const X: Vec<Item> = data("d.csv");'})
    [found] = diagnostics(tmp_path / "main.kis")
    assert [found[key] for key in ("code", "file", "line", "column")] == \
        ["E8561", "d.csv", line, column]


@pytest.mark.parametrize("path", ["../outside.hsl", "link.hsl", "none.hsl"])
def test_data_stays_within_the_project(path, tmp_path):
    write_files(tmp_path, {"outside.hsl": "1", "game/main.kis": f'const X: u8 = data("{path}");'})
    (tmp_path / "game/link.hsl").symlink_to(tmp_path / "outside.hsl")
    assert [d["code"] for d in diagnostics(tmp_path / "game/main.kis")] == ["E8560"]
