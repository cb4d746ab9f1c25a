"""Event sheets: what they yield, their proofs, and `butai events`."""

import io
import zipfile

import openpyxl
import pytest
from harness import MANIFEST, butai, diagnostics, write_files
from screenplays import steps, told, words, write_play

HEADER = "time,place,character,condition,scene\n"
ROWS = """\
Morning,Library,Sakura,!MET,Meet
Morning,Roof,Sakura,MET && LOVE >= 1,Chat
Morning,Library,"Ren, Mio",,Study
Night,Roof,Ren,,
"""
MAIN = """
mod events;
use events::{Person, Place, Time};
mod state { pub static mut MET: bool = false; }
use state::*;
static mut LOVE: Int<0, 3> = 0;
enum Go { Library, Roof }
#[scene] pushdown fn Meet() { MET = true; LOVE += 1; s!(t!["Meet"]); }
#[scene] pushdown fn Chat() { s!(t!["Chat"]); }
#[scene] pushdown fn Study() { s!(t!["Study"]); }
#[entry] #[scene] pushdown fn Main() -> (Option<Place>, Option<Person>, bool) {
    for _ in 0..2 {
        let go = choice!{ id = "go", t!["Library"] => Go::Library, t!["Roof"] => Go::Roof };
        events::run(Time::Morning, if go == Go::Roof { Place::Roof } else { Place::Library });
    }
    (events::place_of(Time::Morning, Person::Sakura), events::who_is_at(Time::Night, Place::Roof),
     events::has_scene(Time::Night, Place::Roof))
}
"""
PLAY = """\
@include events
# 一日
＊図書室
　@event 朝　図書室
＊屋上
　■イベント　朝　屋上
→一日
# 出会い
さくら「はじめまして」
@set 出会った
# 告白
さくら「好きです」
@end 恋
"""
JAPANESE = "イベント表\n\nシーン;条件;備考;時間;場所;キャラクター\n" \
    "出会い;！出会った;;朝;図書室;さくら\n告白;出会った　＝　TRUE;x;朝;屋上;サクラ\n"


def project(folder, rows):
    return write_files(folder, {"kagari.toml": MANIFEST, "main.kix": MAIN,
                                "events.csv": HEADER + rows})


def cells(game):
    return [(d["code"], d["file"], d["line"], d["column"]) for d in diagnostics(game)]


def test_the_first_row_that_holds_runs(tmp_path):
    game = project(tmp_path, ROWS)
    assert cells(game) == []
    assert told(game, "--choose", "1,2")[:-1] == ["Meet", "Chat"]
    assert told(game, "--choose", "1,1")[:-1] == ["Meet", "Study"]
    assert told(game, "--choose", "2,2") == [["Some(Place::Library)", "Some(Person::Ren)", False]]
    assert told(game, "--choose", "2,1")[-1][0] == "Some(Place::Roof)"


def test_a_command_takes_a_sheet_s_names(tmp_path):
    game = write_play(tmp_path, "@include events\n@include rules\n@visit ROOF ren\nA.\n"
                      "@event Night Roof\n@visit roof nobody\nB.", {
                          "events.csv": HEADER + "Night,Roof,Ren,,\n", "rules.kis": """
        use super::events::{self, Person};
        #[command] pub const fn visit(s: &mut Screen, place: events::Place, who: Person) {}"""})
    [found] = diagnostics(game)
    assert found["line"] == 6 and "@visit Roof Ren" in words(found)
    write_files(tmp_path, {"main.play": game.read_text().replace("nobody", "Ren")})
    assert told(game)[:2] == ["A.", "B."]


def test_muster_stands_everyone_where_the_sheet_says(tmp_path):
    def screens(first, second):
        write_files(project(tmp_path, ROWS), {"main.kix": MAIN.split("#[entry]")[0] + f"""
            const fn stand(s: &mut Screen, who: Person, place: Option<Place>) {{
                let id = match who {{ Person::Sakura => 1, Person::Ren => 2, Person::Mio => 3 }};
                let z = match place {{ Some(Place::Library) => 1, Some(Place::Roof) => 2, _ => 3 }};
                s.entity(EntityId(id)).set_z(z);
            }}
            const fn by_hand(mut s: Screen, z: [i32; 3]) -> Screen {{
                s.entity(EntityId(1)).set_z(z[0]);
                s.entity(EntityId(2)).set_z(z[1]);
                s.entity(EntityId(3)).set_z(z[2]);
                s
            }}
            #[entry] #[scene] pushdown fn Main() {{
                {first} s!(t!["One"]); MET = true; LOVE = 1; {second} s!(t!["Two"]);
            }}"""})
        return [step["screen"] for step in steps(tmp_path) if step.get("text")]
    by_hand = "std::story::pass_step(|s| by_hand(s, %s));"
    morning, night = "events::muster(Time::Morning);", "events::muster(Time::Night);"
    assert screens(morning, morning) == screens(by_hand % [1, 1, 1], by_hand % [2, 1, 1])
    assert screens(night, "") == screens(by_hand % [3, 2, 3], "")


def test_two_places_at_one_time(tmp_path):
    # These look as if they could overlap, but no route has LOVE without MET.
    assert cells(project(tmp_path, ROWS.replace("MET && ", ""))) == []
    game = project(tmp_path, ROWS.replace("Ren, Mio", "Ren, ＳＡＫＵＲＡ"))
    [found] = diagnostics(game)
    assert cells(game) == [("E8504", "events.csv", 4, 3)]
    assert found["message"] == "Sakura can be in two places at Morning: Roof and Library"
    assert (found["notes"][0]["line"], found["notes"][0]["column"]) == (3, 3)
    replay = butai("play", game, "--route", found["routes"][0])
    assert "Meet" in replay.stdout and "E8504" in replay.stderr
    assert "    C4 | Ren, ＳＡＫＵＲＡ\n" in butai("check", game).stderr


@pytest.mark.parametrize("checker", ["enumerating", "symbolic"])
def test_rows_that_never_run(tmp_path, checker):
    game = project(tmp_path, ROWS + "Morning,Library,,,Chat\nMorning,Roof,,LOVE > 2,Chat\n"
                   "Noon,Roof,,,Chat\n")
    found = diagnostics(game, "--checker", checker)
    assert [(d["code"], d["line"], d["column"]) for d in found] == \
        [("W8505", n, 5) for n in (6, 7, 8)]
    assert found[0]["notes"][0]["line"] == 4


@pytest.mark.parametrize("row, code, column, advice", [
    ("Noon,Roof,,,Chta", "E8507", 5, "`Chat`"), ("Noon,Roof,,LOEV > 1,Chat", "E8507", 4, "`LOVE`"),
    ("Noon,Roof,,LOVE,Chat", "E2001", 4, "compared"),
    ("Noon,Roof,,LOVE >,Chat", "E8506", 4, "soon"),
    ("Noon,Roof,,true } fn x() {,Chat", "E8506", 4, "does not fit"),
    ("Noon,Roof,,state::GONE,Chat", "E1016", 4, "GONE"),
    (",Roof,Ren,,Chat", "E8508", 1, "no time"), ("Noon,,Ren,,Chat", "E8508", 2, "no place")])
def test_errors_are_at_the_cell(tmp_path, row, code, column, advice):
    game = project(tmp_path, ROWS + row)
    assert cells(game) == [(code, "events.csv", 6, column)]
    assert advice in words(diagnostics(game)[0])


def test_a_sheet_that_lacks_a_column_is_the_only_error(tmp_path):
    game = write_files(project(tmp_path, ""), {"events.csv": "time,scene\n"})
    assert cells(game) == [("E8508", "events.csv", 1, 1)]


def test_a_screenplay_runs_a_japanese_sheet(tmp_path):
    game = write_play(tmp_path, PLAY, {"events.csv": JAPANESE})
    assert cells(game) == []
    assert told(game, "--choose", "2,1,1,2") == ["はじめまして", "好きです", "Ending::恋"]
    write_play(tmp_path, PLAY.replace("朝　図書室", "朝　図書館"))
    assert cells(game) == [("E8507", "main.play", 4, 9)]


def lists(book):
    """The choices that each column's drop-down offers, by its header."""
    sheet = book.worksheets[0]
    offered = {}
    for rule in sheet.data_validations.dataValidation:
        title, area = rule.formula1.lstrip("=").split("!")
        first = next(iter(rule.sqref.ranges))
        header = sheet.cell(first.min_row - 1, first.min_col).value
        area = area.replace("$", "") if ":" in area else f"{area}:{area}".replace("$", "")
        offered[header] = [row[0].value for row in book[title.strip("'")][area]]
    return offered


def test_the_workbook_is_written_and_then_refreshed(tmp_path):
    game = write_play(tmp_path, PLAY, {"names.csv": "kind,name,value\ntime,夜,\n"})
    assert butai("events", game, "--lang", "ja").returncode == 0
    file = tmp_path / "events.xlsx"
    book = openpyxl.load_workbook(file)
    assert lists(book) == {"時間": ["夜", "朝"], "場所": ["図書室", "屋上"], "キャラクター": ["さくら"],
                           "条件": ["出会った", "!出会った"], "シーン": ["出会い", "告白"]}
    sheet = book.worksheets[0]
    sheet["F1"] = "メモ"
    sheet.append(["朝", "図書室", "さくら", "!出会った", "出会い", "=1+1"])
    sheet.append(["朝", "屋上", "さくら", "出会った", "告白"])
    sheet["A2"].comment = openpyxl.comments.Comment("要確認", "planner")
    book.create_sheet("予定")["A1"] = "mine"
    book.save(file)
    write_play(tmp_path, PLAY + "# 別れ\n@allow W5008 later\nレン「さようなら」\n")
    assert butai("events", game).returncode == 0
    book = openpyxl.load_workbook(file)
    assert (lists(book)["シーン"][-1], lists(book)["キャラクター"]) == ("別れ", ["さくら", "レン"])
    sheet = book.worksheets[0]
    assert (sheet["F2"].value, sheet["A2"].comment.text, book["予定"]["A1"].value) == \
        ("=1+1", "要確認", "mine")
    assert cells(game) == []
    assert told(game, "--choose", "1,2")[-1] == "Ending::恋"


def test_lists_from_kagari_and_from_a_csv_sheet(tmp_path):
    game = write_files(project(tmp_path, ROWS),
                       {"main.kix": MAIN.replace('s!(t', 's!(who = "Aoi", t')})
    before = told(game, "--choose", "1,2")
    assert butai("events", game, "--convert").returncode == 0
    assert (game / "events.csv.bak").read_text() == HEADER + ROWS
    assert cells(game) == [] and told(game, "--choose", "1,2") == before
    offered = lists(openpyxl.load_workbook(game / "events.xlsx"))
    assert offered["character"] == ["Sakura", "Ren", "Mio", "Aoi"]
    (game / "events.xlsx").unlink()
    assert butai("events", game).returncode == 0
    assert lists(openpyxl.load_workbook(game / "events.xlsx")) == {
        "time": ["Morning", "Night"], "place": ["Roof", "Library"], "character": ["Aoi"],
        "condition": ["MET", "!MET", "LOVE >= 1"], "scene": ["Meet", "Chat", "Study"]}


def test_what_cannot_be_refreshed_is_left_alone(tmp_path):
    game = project(tmp_path, ROWS)
    assert butai("events", game).returncode == 0
    assert (game / "events.csv").read_text() == HEADER + ROWS
    assert not (game / "events.xlsx").exists()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("mine.txt", "mine")
    (game / "events.csv").unlink()
    write_files(game, {"events.xlsx": archive.getvalue()})
    assert butai("events", game).returncode == 2
    assert (game / "events.xlsx").read_bytes() == archive.getvalue()


def test_a_sheet_can_have_thousands_of_times(tmp_path):
    rows = "".join(f"Day{n},Roof,Ren,,\n" for n in range(12_000))
    game = write_play(tmp_path, "@include events\n@event Last Roof\n# Dusk\nDusk.\n",
                      {"events.csv": f"{HEADER}{rows}Last,Roof,Ren,,Dusk\n"})
    assert told(game)[0] == "Dusk."
