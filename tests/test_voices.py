"""`butai voices`, and recordings that attach to lines by their names."""

import html.parser

import openpyxl
import pytest
from harness import ROOT, butai, diagnostics, json_lines, write_files
from studio import say, translate, write_game

TAKES = [(ROOT / "tests/media" / name).read_bytes() for name in ("stereo.ogg", "speech.opus")]
LINES = ["Fog.", "Ren: The lamp is out.", "Mio: Then we light it.", "Ren: With what?"]


def voices(folder, *arguments):
    done = butai("voices", folder, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json_lines(done)


def states(folder, *arguments):
    return [line["status"] for line in voices(folder, *arguments)]


def record(folder, line, take=0):
    write_files(folder / "assets", {line["voice"]: TAKES[take]})


def script(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row)) for row in rows]


def test_each_character_gets_a_script_with_cues_and_file_names(tmp_path):
    lines = voices(write_game(tmp_path, say(*LINES)))
    assert sorted(path.name for path in (tmp_path / "voice-scripts").iterdir()) == [
        f"{name}.{kind}" for name in ("Mio", "Narration", "Ren") for kind in ("html", "xlsx")]
    assert [(row["cue"], row["line"], row["file"])
            for row in script(tmp_path / "voice-scripts/Ren.xlsx")] == [
        ("Fog.", "The lamp is out.", f"voices/{lines[1]['id']}.ogg"),
        ("Mio: Then we light it.", "With what?", f"voices/{lines[3]['id']}.ogg")]


def test_a_line_of_another_branch_is_no_cue(tmp_path):
    voices(write_game(tmp_path, f"""
        match choice! {{ id = "c", t!["Up"] => Go::Up, t!["Down"] => Go::Down }} {{
            Go::Up => {{ {say("Ren: a", "Ren: b")} }}
            Go::Down => {{ {say("Ren: c")} }}
        }}""", "enum Go { Up, Down }"))
    assert [row["cue"] for row in script(tmp_path / "voice-scripts/Ren.xlsx")] == \
        ["Choice: Up / Down", "Ren: a", "(Another branch)"]


def test_missing_and_unused_recordings_are_listed(tmp_path):
    lines = voices(write_game(tmp_path, say(*LINES)))
    write_files(tmp_path / "assets/voices", {
        f"ren/take 2_{lines[1]['id'].upper()}.OGG": TAKES[0], "t000000001.ogg": TAKES[0],
        "stray.ogg": TAKES[0], "notes.txt": "", f"._{lines[2]['id']}.ogg": "resource fork"})
    assert states(tmp_path) == ["unvoiced", "recorded", "missing", "missing", "unused", "unused"]
    report = butai("voices", tmp_path).stdout
    assert f"main.kix:4: missing {lines[2]['voice']}: Mio: Then we light it.\n" in report
    assert "unused voices/stray.ogg\n" in report and "1 recorded, 2 missing, 2 unused" in report


def test_an_edited_line_keeps_its_recording_marked_outdated(tmp_path):
    line = voices(write_game(tmp_path, say(*LINES)))[1]
    record(tmp_path, line)
    # The edit comes before Butai has seen the recording.
    write_game(tmp_path, say("Night.", *LINES).replace("is out", "has gone out"))
    for _ in range(2):
        edited = voices(tmp_path)[2]
        assert [edited[key] for key in ("status", "voice", "recorded")] == \
            ["outdated", line["voice"], "The lamp is out."]
    record(tmp_path, line, take=1)
    assert states(tmp_path)[2] == "recorded"
    write_game(tmp_path, say("Night.", *LINES).replace("is out.", "has gone out!"))
    assert states(tmp_path)[2] == "outdated"
    assert states(tmp_path, "--accept", line["id"])[2] == states(tmp_path)[2] == "recorded"
    assert butai("voices", tmp_path, "--accept", "t000000001").returncode == 2


def test_a_dub_has_its_own_scripts_and_recordings(tmp_path):
    translate(write_game(tmp_path, say(*LINES)), {"With what?": "Womit?", "Ren": "Renate"})
    line = voices(tmp_path, "--lang", "de")[3]
    assert [line[key] for key in ("who", "text", "voice")] == \
        ["Renate", "Womit?", f"lang/de/voices/{line['id']}.ogg"]
    record(tmp_path, line)
    assert states(tmp_path, "--lang", "de")[1:] == ["untranslated", "untranslated", "recorded"]
    assert states(tmp_path)[3] == "missing"
    translate(tmp_path, {"With what?": "Und womit?"})
    assert states(tmp_path, "--lang", "de")[3] == "outdated"
    assert butai("voices", tmp_path, "--lang", "fr").returncode == 2


def test_a_directors_notes_follow_their_line(tmp_path):
    voices(write_game(tmp_path, say(*LINES)))
    path = tmp_path / "voice-scripts/Ren.xlsx"
    book = openpyxl.load_workbook(path)
    book.active["H3"] = "Weary."
    book.save(path)
    voices(write_game(tmp_path, say("Ren: Hello?", *LINES)))
    assert [(row["line"], row["notes"]) for row in script(path)] == \
        [("Hello?", None), ("The lamp is out.", None), ("With what?", "Weary.")]


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.words = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.words += data


def test_names_and_lines_stay_text(tmp_path):
    words = "=1+1 <script>a &amp; b</script>"
    write_game(tmp_path, say(f"../<img>: {words}", "ren: a", "Ren: b")
               + 's!(who = "Ren", t![["灯"]("<ひ>")]);')
    voices(tmp_path, "-o", tmp_path / "out")
    assert sorted(path.stem for path in (tmp_path / "out").glob("*.html")) == \
        ["Ren 2", "____img_", "ren"]
    page = Page((tmp_path / "out/____img_.html").read_text("utf-8"))
    assert words in page.words and "../<img>" in page.words and not page.tags & {"script", "img"}
    assert "<ruby>灯<rt>&lt;ひ&gt;</rt></ruby>" in (tmp_path / "out/Ren 2.html").read_text("utf-8")
    cell = openpyxl.load_workbook(tmp_path / "out/____img_.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == (words, "s")


@pytest.mark.parametrize("files, code", [({"{}.ogg": TAKES[0], "b_{}.opus": TAKES[1]}, "E8546"),
                                         ({"{}.ogg": b"not a sound"}, "E1034")])
def test_a_bad_recording_is_an_error_at_its_line(files, code, tmp_path):
    line = voices(write_game(tmp_path, say(*LINES)))[1]
    write_files(tmp_path / "assets/voices",
                {name.format(line["id"]): sound for name, sound in files.items()})
    assert [(d["code"], d["line"]) for d in diagnostics(tmp_path)] == [(code, 3)]
