"""Requirements, preconditions and waivers under each checker, and the fixes that W5004 offers."""

import re

import pytest
from harness import ROOT, butai, diagnostics, json_lines, write_files
from test_games import marked_diagnostics

FOLDER = ROOT / "tests/games/story/waivers"
CHECKERS = ["enumerating", "symbolic"]


@pytest.mark.parametrize("checker", CHECKERS)
@pytest.mark.parametrize("game", sorted(FOLDER.iterdir()), ids=lambda game: game.name)
def test_each_checker_gives_the_marked_reports(game, checker):
    found = diagnostics(game, "--checker", checker)
    assert sorted((d["file"], d["line"], d["code"]) for d in found) == sorted(
        mark[:3] for mark in marked_diagnostics(game))
    for fault in (d for d in found if d["code"] in ("E5012", "E5015")):
        done = butai("play", game, "--route", fault["routes"][0])
        assert done.returncode == 1 and f"error[{fault['code']}]" in done.stderr


def fork(folder, changes, merge=""):
    """A game in which one of two ways makes the changes, and `merge` runs where they meet."""
    return write_files(folder, {
        "assets/a.png": next((ROOT / "examples").rglob("*.webp")).read_bytes(),
        "assets/a.ogg": next((ROOT / "examples").rglob("*.ogg")).read_bytes(),
        "main.kix": f"""
enum Go {{ Left, Right }}
const SORA: Character = character(EntityId(1));
const LAMP: EntityId = EntityId(2);
static GORE: Setting<bool> = setting(true);
#[entry] #[scene] pushdown fn Main() {{
    s!(render = |mut s| {{ s.entity(SORA.entity); s.entity(LAMP); s.entity(EntityId(7)); s }});
    match choice!{{ id = "go", t!["Left"] => Go::Left, t!["Right"] => Go::Right }} {{
        Go::Left => s!(render = |mut s| {{ {changes} s }}),
        Go::Right => s!(t!["Right."]),
    }}
    s!(render = |mut s| {{ {merge} s }});
    s!(t!["Later."]);
}}"""}) / "main.kix"


NOW = ".apply_animation(instant());"
CUT = ".apply_animation(cut());"
SETTINGS = [
    ("Sora's image", 's.entity(SORA.entity).image().change(asset("a.png"))' + CUT),
    ("Lamp's image part 2", 's.entity(LAMP).part(Part(2)).change(asset("a.png"))' + CUT),
    ("entity 7's position", "s.entity(EntityId(7)).position().change(point(-3, 4))" + NOW),
    ("Lamp's scale", "s.entity(LAMP).scale().change(2.0)" + NOW),
    ("Lamp's rotation", "s.entity(LAMP).rotation().change(std::screen::degrees(1.5))" + NOW),
    ("Lamp's fill", "s.entity(LAMP).fill().change(std::screen::rgba(1, 0, 3, 4))" + NOW),
    ("Lamp's plane", "s.entity(LAMP).set_plane(Plane::Front);"),
    ("Lamp's z", "s.entity(LAMP).set_z(-2);"),
    ("Lamp's anchor", "s.entity(LAMP).set_anchor(Anchor { x: 0.5, y: 1.0 });"),
    ("Lamp's flip", "s.entity(LAMP).set_flip(std::screen::Flip::Both);"),
    ("Lamp's fill size", "s.entity(LAMP).set_fill_size(Some(Size { w: 0, h: 2 }));"),
    ("Lamp's gate", "s.entity(LAMP).gate(Some(crate::GORE));"),
    ("Lamp's label width", "s.entity(LAMP).label().set_width(Some(9));"),
    ("Lamp", "s.despawn(LAMP);"),
    ("the background's image", 's.background().change(asset("a.png"))' + CUT),
    ("the screen's text window", "s.hud().text_window().change(Visibility::Hidden)" + NOW),
    ("the screen's camera offset", "s.camera().offset().change(offset(0, 5))" + NOW),
    ("the music's volume", "s.music().volume().change(0.25)" + NOW),
    ("ambience 1's track", 's.ambience(1).change(looped(asset("a.ogg")).region(ms(5), None))'
     ".apply_animation(crossfade(ms(0)));"),
]


@pytest.mark.parametrize("words, statement", SETTINGS, ids=[words for words, _ in SETTINGS])
def test_the_offered_statements_mend_the_merge(words, statement, tmp_path):
    [merge] = diagnostics(fork(tmp_path, statement))
    assert merge["label"].startswith(words + ": ")
    offered = re.findall(r"put `(.*?)`", " ".join(note["message"] for note in merge["notes"]))
    assert offered[0] == statement and len(offered) == 1 + ("change" in statement)
    for fix in offered:
        assert diagnostics(fork(tmp_path, statement, fix), "--checker", "symbolic") == []


def test_may_vary_changes_nothing_in_play(tmp_path):
    def screens(merge):
        game = fork(tmp_path, SETTINGS[0][1], merge)
        return [step["screen"] for step in json_lines(butai("play", game, "--json", "--choose", 1))
                if "screen" in step]
    plain = screens("")
    assert len(set(plain)) == 2 and screens("s.entity(SORA.entity).image().may_vary();") == plain


def test_comparing_screens_does_not_escape(tmp_path):
    game = fork(tmp_path, SETTINGS[0][1], "s.entity(SORA.entity).image().may_vary();")
    game.write_text(game.read_text().replace(
        't!["Later."]', "render = |s| if s == Screen::empty() { Screen::empty() } else { s }"))
    assert [d["code"] for d in diagnostics(game)] == ["E4014"]
    assert [d["code"] for d in diagnostics(game, "--checker", "symbolic")] == ["W5006"]


@pytest.mark.parametrize("checker", CHECKERS)
def test_varying_parts_do_not_count_towards_the_screen_cap(checker, tmp_path):
    draws = "".join(f"""
        s!(render = |mut s| {{ s.entity(EntityId({n})); s }});
        if rng_choose::<Int<0, 1>>() == 1 {{
            s!(render = |mut s| {{ s.entity(EntityId({n})).scale().change(2.0){NOW} s }});
        }}
        s!(render = |mut s| {{ s.entity(EntityId({n})).scale().may_vary(); s }});"""
                    for n in range(1, 21))
    write_files(tmp_path, {"main.kix": f"#[entry] #[scene] pushdown fn Main() {{ {draws} }}"})
    assert diagnostics(tmp_path / "main.kix", "--checker", checker) == []
