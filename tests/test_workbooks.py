"""Translators' workbooks as other programs save them, through a refresh."""

import io
import random
import re
import shutil
import zipfile

import openpyxl
import pytest
from harness import ROOT, butai, diagnostics, write_files
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from studio import read_rows, say, shown, write_game

FORMULAS = ["=1+1", "+81", "- Yes", "@home", "'=quoted"]
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def run_translate(folder, *arguments):
    done = butai("translate", folder, "--lang", "ja", *arguments)
    assert done.returncode == 0, done.stderr
    return folder / "lang/ja.xlsx"


def test_a_refresh_keeps_all_that_a_translator_added(tmp_path):
    path = run_translate(write_game(tmp_path, say("Alpha", "Bravo", "Charlie")))
    book = openpyxl.load_workbook(path)
    sheet = book.active
    sheet["D2"], sheet["L1"], sheet["L2"] = "あ", "length", "=LEN(D2)+Glossary!A2"
    sheet["D2"].fill = PatternFill("solid", fgColor="FFFF00")
    sheet["D2"].comment = Comment("Too formal?", "Translator")
    sheet["C3"].comment = Comment("Who says this?", "Translator")
    sheet["I4"].hyperlink = "notes.txt"
    sheet.column_dimensions["D"].width = 99
    book.create_sheet("Glossary", 0).append(["source", "translation"])
    book.save(path)
    glossary = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")

    run_translate(write_game(tmp_path, say("New one", "New two", "Alpha", "Charlie")))
    assert zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml") == glossary
    sheet = openpyxl.load_workbook(path)["ja"]
    assert [cell.value for cell in sheet["C"][1:]] == \
        ["New one", "New two", "Alpha", "Charlie", "Bravo"]
    assert (sheet["D4"].value, sheet["L4"].value) == ("あ", "=LEN(D4)+Glossary!A2")
    assert (sheet["D4"].fill.fgColor.rgb, sheet["D4"].comment.text) == ("00FFFF00", "Too formal?")
    assert (sheet["C6"].comment.text, sheet["E6"].value) == ("Who says this?", "unused")
    assert sheet["I5"].hyperlink.target == "notes.txt"
    assert sheet["D2"].comment is None and sheet.column_dimensions["D"].width == 99
    assert sheet.auto_filter.ref == "A1:K6"


def test_text_that_looks_like_a_formula_stays_text_in_both_formats(tmp_path):
    path = run_translate(write_game(tmp_path, say(*FORMULAS)))
    sheet = openpyxl.load_workbook(path).active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == \
        [(text, "s") for text in FORMULAS]
    for row, text in enumerate(reversed(FORMULAS), 2):
        sheet.cell(row, 4, text).data_type = "s"
    sheet.parent.save(path)
    run_translate(tmp_path, "--format", "csv")
    assert [row["source"] for row in read_rows(path.with_suffix(".csv"))] == \
        ["'" + text for text in FORMULAS]
    assert (tmp_path / "lang/ja.xlsx.bak").exists()
    assert shown(tmp_path, "ja") == FORMULAS[::-1]
    run_translate(tmp_path, "--format", "xlsx")
    assert shown(tmp_path, "ja") == FORMULAS[::-1] and diagnostics(tmp_path) == []


def with_parts(path, parts):
    """The workbook's bytes, with some of its parts replaced."""
    out = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, parts.get(name) or old.read(name))
    return out.getvalue()


def sheet_of(*cells):
    """A sheet with prefixed names and no cell references, whose sources are 1, 2, 3 and so on."""
    def text(words):
        return f'<x:c t="inlineStr"><x:is><x:t>{words}</x:t></x:is></x:c>'
    rows = [text("source") + text("translation")] + \
        [f"<x:c><x:v>{number}</x:v></x:c>{cell}" for number, cell in enumerate(cells, 1)]
    return {"xl/worksheets/sheet1.xml": f'<x:worksheet xmlns:x="{MAIN}"><x:sheetData>'
            + "".join(f"<x:row>{row}</x:row>" for row in rows) + "</x:sheetData></x:worksheet>"}


def test_furigana_rich_text_and_formulas_read_as_they_show(tmp_path):
    path = run_translate(write_game(tmp_path, say(*"12345")))
    path.write_bytes(with_parts(path, sheet_of(
        '<x:c t="inlineStr"><x:is><x:t>灯台</x:t><x:rPh sb="0" eb="2"><x:t>トウダイ</x:t></x:rPh>'
        '</x:is></x:c>',
        '<x:c t="inlineStr"><x:is><x:r><x:t>a_x000D_\n</x:t></x:r><x:r><x:rPr><x:b/></x:rPr>'
        '<x:t>b</x:t></x:r></x:is></x:c>',
        '<x:c t="str"><x:f t="shared" si="0" ref="B4:B5">A4&amp;"!"</x:f><x:v>3!</x:v></x:c>',
        '<x:c t="str"><x:f t="shared" si="0"/><x:v>4!</x:v></x:c>',
        '<x:c><x:v>0.30000000000000004</x:v></x:c>')))
    expected = ["灯台", "a\nb", "3!", "4!", "0.3"]
    assert shown(tmp_path, "ja") == expected
    run_translate(write_game(tmp_path, say(*"012345")))
    assert shown(tmp_path, "ja") == ["0"] + expected
    assert openpyxl.load_workbook(path).active["B6"].value == '=A6&"!"'
    assert "<x:b/>" in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").decode()


@pytest.mark.parametrize("parts, code, words", [
    (sheet_of('<x:c t="e"><x:f>-Yes</x:f><x:v>#NAME?</x:v></x:c>'), "E8541", "has no value"),
    (sheet_of("<x:c><x:f>A2</x:f></x:c>"), "E8541", "has no value"),
    (sheet_of("<x:c>"), "E8540", "XML is damaged"),
    (sheet_of("<a>" * 99 + "</a>" * 99), "E8540", "nested too deeply"),
    (sheet_of('<x:c r="XFD2"><x:v>1</x:v></x:c><x:c><x:v>1</x:v></x:c>'), "E8540", "columns"),
    ({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}, "E8540", "document type"),
])
def test_a_bad_workbook_is_explained(parts, code, words, tmp_path):
    path = run_translate(write_game(tmp_path, say("1")))
    path.write_bytes(with_parts(path, parts))
    [found] = diagnostics(tmp_path)
    assert found["code"] == code and words in found["message"]


@pytest.mark.parametrize("size, words", [(600 << 20, "over 512 MiB"), (10, "damaged")])
def test_the_size_that_a_workbook_unpacks_to_is_limited_and_held_to(size, words, tmp_path):
    path = run_translate(write_game(tmp_path, say("1")))
    with zipfile.ZipFile(path, "a") as archive:
        archive.getinfo("xl/worksheets/sheet1.xml").file_size = size
        archive.writestr("other", "")
    [found] = diagnostics(tmp_path)
    assert found["code"] == "E8540" and words in found["message"]


def test_a_damaged_workbook_is_refused_or_refreshed(tmp_path):
    fixture = ROOT / "tests/sheets/libreoffice.xlsx"
    parts = zipfile.ZipFile(fixture)
    write_game(tmp_path, say("First", "Half"))
    rng = random.Random(2)
    values = ["", "0", "-1", "99999999999", "A0", "XFD1048576", "B9:A1", "../../x", "s", "e"]
    statuses = set()
    for _ in range(16):
        name = rng.choice(list(filter(re.compile("sheet1|omm|vml|book").search, parts.namelist())))
        text = re.sub(r'(?<==")[^"]*|(?<=>)[^<>]+(?=</)',
                      lambda found: rng.choice(values) if rng.random() < 0.05 else found[0],
                      parts.read(name).decode().split("?>")[-1])
        damaged = with_parts(fixture, {name: text})
        path = write_files(tmp_path, {"lang/ja.xlsx": damaged}) / "lang/ja.xlsx"
        status = butai("translate", tmp_path, "--lang", "ja").returncode
        assert status != 2 or path.read_bytes() == damaged
        statuses.add(status)
    assert {0, 2} <= statuses


def test_a_workbook_that_libreoffice_edited_and_saved(tmp_path):
    """tests/sheets/make.py made it from Butai's own."""
    lines = ["Ren: The lamp is out.", "=Fog", "Two lines", "Half", "Copied"]
    write_files(write_game(tmp_path, say(*lines)), {"lang/ja.toml": ""})
    path = shutil.copy(ROOT / "tests/sheets/libreoffice.xlsx", tmp_path / "lang/ja.xlsx")
    expected = ["灯が消えた。", "=霧", "一行目\n二行目", "1/2", "灯が消えた。！"]
    assert shown(tmp_path, "ja") == expected
    run_translate(write_game(tmp_path, say("First", *lines)))
    assert shown(tmp_path, "ja") == ["First"] + expected
    book = openpyxl.load_workbook(path)
    assert book["ja"]["D4"].comment.text == "Check the reading."
    assert (book["ja"]["D8"].value, book["Glossary"]["A1"].value) == ('=D4&"！"', "lamp")
