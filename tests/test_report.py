"""`butai report`, as Chromium shows it."""

import base64
import itertools
import re
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from PIL import Image
from pytest import approx

from browser import chromium
from harness import MANIFEST, ROOT, butai, json_lines, write_files
from playing import BLUE, GRAY, GREEN, PICTURES, RED, game

STORY = """@include events
# Gate
@bg gray
Mio: Which way is it?
* The hill
    @bg red
    Mio: Up we go.
* The wood
    @bg green
    今日は晴れです。
* Neither
    @end Home
@event Day Park
? Stay or go?
* Stay -> Gate
* Go -> Shore

# Bench
Ren: Hello.

# Shore
@bg blue
The sea.
@bg gray
@end Sea
"""
MARKUP = "</title><img src=x onerror=alert(1)>\"'&amp;<script>alert(1)</script>%s%n"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def report(path, site, *options, status=0):
    done = butai("report", path, "-o", site, *options)
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("game"), {
        "kagari.toml": MANIFEST.replace("main.kix", "main.play"), "main.play": STORY,
        "events.csv": "time,place,character,condition,scene\nDay,Park,Ren,,Bench\n"
                      "Night,<b>Inn</b>,Mio,,\n",
        **{f"assets/{name}": contents for name, contents in PICTURES.items()}})
    report(folder, folder / "site")
    return folder / "site"


def colors(tab, selector):
    """The nearest of the test's colours to each of these pictures."""
    def nearest(url):
        pixel = Image.open(unquote(urlparse(url).path)).getpixel((20, 20))
        return next(color for color in (RED, GREEN, BLUE, GRAY) if pixel == approx(color, abs=4))
    return [nearest(url) for url in tab.value(f"all({selector!r}).map(e => e.src)")]


def rows(tab, number=0):
    return tab.value(f"[...all('table')[{number}].tBodies[0].rows]"
                     ".map(row => [...row.cells].map(cell => cell.innerText.trim()))")


def arrows(tab):
    """Pairs of titles, by where on the page each path begins and ends."""
    return {tuple(pair) for pair in tab.value("""all('.plane path').map(path => {
        const ends = [0, path.getTotalLength()].map(at => path.getPointAtLength(at)).map(p =>
            all('.box').find(b => Math.abs(p.x - b.offsetLeft - b.offsetWidth / 2) < 40 &&
                p.y >= b.offsetTop - 1 && p.y <= b.offsetTop + b.offsetHeight + 1).title);
        return path.classList.contains('back') ? ends.reverse() : ends; })""")}


def test_every_page_is_whole_and_offline(tab, site):
    for page in site.glob("*.html"):
        tab.open(page)
        assert tab.value("Promise.all(all('img').map(i => (i.loading = 'eager', i.decode())))"
                         ".then(() => getComputedStyle(all('nav')[0]).display)") == "flex"
        urls = tab.value("all('[href]').map(e => e.href)") + \
            [sent["request"]["url"] for sent in tab.seen("Network.requestWillBeSent")]
        assert all(url.startswith(site.as_uri()) and Path(urlparse(url).path).is_file()
                   for url in urls), page
        assert tab.value("document.body.scrollWidth <= innerWidth"), page
        for a, b in itertools.combinations(tab.boxes(".box"), 2):
            assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or \
                min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"]), page


def test_the_flowchart_has_every_way_and_zooms(tab, site):
    tab.open(site / "flowchart.html")
    assert arrows(tab) == {
        ("Start", "Gate"), ("Gate", "Choice"), ("Choice", "The hill"), ("Choice", "The wood"),
        ("Choice", "Neither"), ("Neither", "Home"), ("The hill", "Bench"), ("The wood", "Bench"),
        ("Bench", "Gate"), ("Gate", "Stay or go?"), ("Stay or go?", "Stay"), ("Stay", "Choice"),
        ("Stay or go?", "Go"), ("Go", "Shore"), ("Shore", "Sea")}
    for zoom in (25, 150, 100):
        tab.click(f"label:has([value='{zoom}'])")
        assert tab.boxes(".box.scene")[0]["width"] == approx(264 * zoom / 100)
    tab.click("label:has([value='whole'])")
    assert tab.value("all('.view').every(e => e.scrollWidth <= e.clientWidth)")


def test_each_distinct_screen_is_on_the_storyboard_once(tab, site):
    tab.open(site / "storyboard.html")
    assert sorted(colors(tab, "figure img")) == sorted([GRAY, RED, GREEN, BLUE])


def test_both_pictures_of_a_merge_are_side_by_side(tab, site):
    tab.open(site / "warnings.html")
    assert set(colors(tab, "article:has(.pair) img")[:2]) == {RED, GREEN}
    first, second = tab.boxes(".pair img")[:2]
    assert first["top"] == second["top"] and first["right"] < second["left"]


def test_each_walkthrough_leads_to_its_ending(tab, site):
    endings = {}
    for page in site.glob("ending-*.html"):
        tab.open(page)
        picks = ",".join(re.findall(r"(?m)^choose (\d)", "\n".join(tab.texts(".turn"))))
        end = json_lines(butai("play", site.parent, "--json", "--choose", picks))[-1]["end"]
        endings[tab.texts("h1")[0]] = (end, len(picks.split(",")))
        if tab.texts("h1") == ["Home"]:  # Its last step only stages, so no player stops on it.
            done = butai("shot", *tab.texts("pre")[0].split()[2:], "-o", "a.png", cwd=site.parent)
            assert done.returncode == 0, done.stderr
    assert endings == {"Home": ("Ending::Home", 1), "Sea": ("Ending::Sea", 2)}


def test_the_event_sheet_prints(tab, site):
    tab.open(site / "events.html")
    assert rows(tab) == [["Day", "Park", "Ren", "", "Bench", "2"],
                         ["Night", "<b>Inn</b>", "Mio", "", "", "3"]]
    tab.call("Emulation.setEmulatedMedia", media="print")
    assert tab.boxes("nav")[0]["height"] == 0 < tab.boxes("table")[0]["height"]
    tab.call("Emulation.setEmulatedMedia", media="")
    assert b"/Count 1" in base64.b64decode(tab.call("Page.printToPDF")["data"])


def test_counts(tab, site):
    tab.open(site / "counts.html")
    assert rows(tab, 0)[0][1:4] == ["6", "17", "58"]
    assert ["Home", "1", "4", "16", "1"] in rows(tab, 1)
    assert [row[:3] for row in rows(tab, 2)] == [["Narration", "3", "9"], ["Mio", "2", "7"],
                                                 ["Ren", "1", "1"]]


def test_translations_are_counted_and_no_gpu_is_needed(tab, tmp_path):
    done = butai("report", ROOT / "examples/lighthouse", "-o", tmp_path, "--screens", "0",
                 env={"VK_ICD_FILENAMES": "none"})
    assert done.returncode == 0 and not (tmp_path / "pictures").exists(), done.stderr
    tab.open(tmp_path / "counts.html")
    english, japanese = rows(tab)
    assert japanese[0] == "日本語" and japanese[1] == english[1] and japanese[4] == "100%"
    assert japanese[3] != english[3]


def test_story_text_stays_text(tab, tmp_path):
    text = MARKUP.replace('"', '\\"')
    write_files(tmp_path, {"kagari.toml": MANIFEST.replace('"test"', f'"{text}"')})
    game(tmp_path, f's!(who = "{text}", render = red, t!["{text}"]);'
         f'choice!{{ id = "c", text = t!["{text}"], t!["{text}"] => Go::Red }};')
    report(tmp_path, tmp_path / "site")
    for page in (tmp_path / "site").glob("*.html"):
        tab.open(page)
        assert tab.texts("nav b") == [MARKUP] and not tab.texts("script, [onerror]"), page
    tab.open(tmp_path / "site/scene-1.html")
    assert tab.texts(".lines b, .choice b, .arm b, figure b, figure p") == [MARKUP] * 5
    assert tab.value("all('.arm')[0].title") == MARKUP


def test_a_long_story_shows_only_the_choices_that_decide(tab, tmp_path):
    flavour = "".join(f'choice!{{ id = "c{i}", t!["a"] => Go::Red, t!["b"] => Go::Blue }};'
                      for i in range(50))
    path = game(tmp_path, flavour + 'if choice!{ id = "d", t!["Left"] => Go::Red, t!["Right"] => '
                "Go::Blue } == Go::Red { L(); } else { R(); } if false { s!(); }",
                "#[scene] pushdown fn L() { s!(); } #[scene] pushdown fn R() { s!(); }")
    report(path, tmp_path / "site", "--screens", "0")
    tab.open(tmp_path / "site/flowchart.html")
    assert tab.texts(".arm") == ["Left", "Right"]
    assert sorted(tab.texts(".ending b")) == ["The end of L", "The end of R"]
    tab.open(tmp_path / "site/scene-1.html")
    assert len(tab.texts(".choice")) == 51


def test_scenes_have_their_writer_s_names_and_staging_is_no_scene(tab, tmp_path):
    write_files(tmp_path, {"main.play": """# Dim it
@bg black
-> The Long Watch
# The Long Watch
? Well?
* Wait [once]
    @call Flash it
    -> The Long Watch
* Sleep [once]
    @call Flash it
    @end Good night, all
# Flash it
@flash red
"""})
    report(tmp_path / "main.play", tmp_path / "site", "--screens", "0")
    tab.open(tmp_path / "site/flowchart.html")
    assert arrows(tab) == {
        ("Start", "The Long Watch"), ("The Long Watch", "Well?"), ("Well?", "Wait"),
        ("Wait", "Well?"), ("Well?", "Sleep"), ("Sleep", "Good night, all")}
    tab.open(tmp_path / "site/ending-1.html")
    assert tab.texts(".turn")[0] == "start Dim it"


def test_a_scene_that_only_waits_for_actors_has_its_picture(tab, tmp_path):
    path = game(tmp_path, 's!(render = red, t!["a"]); Hop();', """const FROG: Actor = actor("Frog");
        #[scene] pushdown fn Hop() { req_wait(FROG, 1, || wait_ticks(1)); }""")
    report(path, tmp_path / "site")
    tab.open(tmp_path / "site/index.html")
    assert tab.texts(".card b") == ["Main", "Hop"] and colors(tab, ".card img") == [RED, RED]


def test_a_story_that_drifts_for_ever_stops_at_the_limit(tmp_path):
    path = game(tmp_path, "loop { s!(render = drift); }", """
        const fn drift(mut s: Screen) -> Screen {
        let zoom = s.camera().zoom().get();
        s.camera().zoom().change(zoom + 0.1).apply_animation(instant()); s }""")
    done = report(path, tmp_path / "site", "--screens", "3", status=1)
    assert "E5005" in done.stderr and "stopped after 3 screens" in done.stderr
    assert "butai play --route r1/" in (tmp_path / "site/warnings.html").read_text()
    assert "No playthrough came to an end" in (tmp_path / "site/endings.html").read_text()


def test_it_replaces_only_its_own_files(tmp_path):
    path, site = game(tmp_path, "s!(render = red); s!(render = blue);"), tmp_path / "site"
    write_files(site, {"index.html": "mine", "pictures/cat.jpg": "cat"})
    assert "index.html" in report(path, site, "--screens", "0", status=2).stderr
    assert {p.name: p.read_text() for p in site.rglob("*.*")} == {"index.html": "mine",
                                                                  "cat.jpg": "cat"}
    (site / "index.html").rename(site / "mine.html")
    report(path, site)
    report(path, site, "--screens", "0")
    assert [p.name for p in site.glob("pictures/*")] == ["cat.jpg"]
    before = (site / "index.html").read_text()
    path.write_text("broken")
    report(path, site, status=1)
    assert (site / "index.html").read_text() == before
    assert (site / "mine.html").read_text() == "mine"


def test_it_leaves_a_built_game_alone(tmp_path):
    listing = "# Butai build, format 1. Building again replaces these files, and no others.\ngame\n"
    site = write_files(tmp_path / "dist", {"butai-files.txt": listing, "game": "player"})
    assert "holds a built game" in report(game(tmp_path, "s!();"), site, status=2).stderr
    assert (site / "game").exists()
