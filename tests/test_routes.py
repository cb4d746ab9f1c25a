"""`butai route`, and `butai play --route`, which replays whatever it finds."""

import random
import re

import pytest
from harness import MANIFEST, butai, diagnostics, json_lines, write_files

STORY = """mod cellar;
enum Go { Up, Hidden, Down, Out }
enum Sky { Clear, Storm }
struct Bag { coins: Int<0, 5> }
impl Bag {
    const fn is_full(&self) -> bool { self.coins == 5 }
    const fn spend(&mut self) -> bool { self.coins -= 1; true }
}
static mut BAG: Bag = Bag { coins: 0 };
static mut DEPTH: Int<0, 3> = 0;
#[entry] #[scene]
pushdown fn Main() {
    for _ in 0..3 { s!(t!["Knock."]); }
    loop {
        match choice!{
            id = "hall",
            t!["Up"] => Go::Up, t!["Hidden"] if false => Go::Hidden,
            t!["Down"] => Go::Down, t!["Out"] => Go::Out,
        } {
            Go::Up => BAG.coins += 1,
            Go::Hidden => s!(t!["Behind a hidden arm."]),
            Go::Down => cellar::Cellar(),
            Go::Out => break,
        }
    }
    let roll: Int<1, 900> = if BAG.coins == 1 { rng_choose() } else { 1 };
    if roll == 777 { s!(t!["Jackpot."]); }
    s!(t!["Coins: " {BAG.coins}]);
}
#[scene]
pushdown fn Stairs() {
    DEPTH += 1;
    if DEPTH < 3 && choice!{ id = "s", t!["On"] => Go::Down, t!["Back"] => Go::Up } == Go::Down {
        Stairs();
        s!(t!["Climbing back."]);
    }
}
#[entry] #[scene]
pushdown fn Extra(sky: Sky, n: Int<-5, 5>) {
    Stairs();
    if sky == Sky::Storm && n == -2 { s!(t!["Just so."]); }
}
#[scene]
pushdown fn Orphan() { s!(t!["Nobody calls."]); }
"""
CELLAR = """static mut VISITS: Int<0, 3> = 0;
#[scene]
pub pushdown fn Cellar() {
    VISITS += 1;
    s!(t!["Visit " {VISITS}]);
}
"""
# So few states are allowed that every answer has to come from the prover.
PROVER_ONLY = MANIFEST + "[build]\nstate-cap = 1\n"


def place(words, source=STORY, file="main.kix"):
    return f"{file}:{source[:source.index(words)].count(chr(10)) + 1}"


def write_story(folder, source=STORY, manifest=MANIFEST):
    return write_files(folder, {"kagari.toml": manifest, "main.kix": source, "cellar.kix": CELLAR})


@pytest.fixture
def game(tmp_path):
    return write_story(tmp_path)


@pytest.fixture(params=[MANIFEST, PROVER_ONLY], ids=["enumerated", "proved"])
def either(request, tmp_path):
    return write_story(tmp_path, manifest=request.param)


def find(game, line, *options):
    done = butai("route", game, "--to", line, "--json", *options)
    assert done.returncode == 0, done.stderr
    (found,) = json_lines(done)
    assert list(found) == ["route"]
    return found["route"]


def replay(game, route):
    done = butai("play", game, "--route", route, "--json")
    assert done.returncode == 0, done.stderr
    return json_lines(done)


def refusal(status, *arguments):
    done = butai(*arguments)
    assert done.returncode == status, done.stderr
    return done.stderr


def covered_lines(game):
    """For each route of the cover, the lines that it shows."""
    done = butai("route", game, "--cover", "--json")
    assert done.returncode == 0, done.stderr
    return [{f"{step['file']}:{step['line']}" for step in replay(game, found["route"])
             if "end" not in step} for found in json_lines(done)]


@pytest.mark.parametrize("words", ["Knock.", "Jackpot.", "Climbing back.", "Just so."])
def test_a_route_ends_on_its_line(either, words):
    assert replay(either, find(either, place(words)))[-1]["text"] == words


def test_any_line_of_a_step_names_it(game):
    assert find(game, place('t!["Down"]')) == find(game, "./" + place("match choice"))


def test_the_walkthrough_is_short_and_in_the_authors_words(game):
    hall = place("match choice")
    assert butai("route", game, "--to", place("Jackpot")).stdout.splitlines() == [
        f"{place('fn Main')}: start Main",
        f'{hall}: choose 1, "Up"',
        f'{hall}: choose 3, "Out"',
        f"{place('let roll')}: chance draws 777",
        f'{place("Jackpot")}: arrive at "Jackpot."',
        "", "route: " + find(game, place("Jackpot"))]
    assert "start Extra(Sky::Storm, -2)\n" in butai("route", game, "--to", place("Just so")).stdout


def test_a_condition_holds_on_arrival(either):
    assert replay(either, find(either, place("Coins"), "--when", "BAG.is_full()"))[-1]["text"] \
        == "Coins: 5"
    visit = place('"Visit', CELLAR, "cellar.kix")
    steps = replay(either, find(either, visit, "--when", "VISITS == 3 && crate::BAG.coins > 0"))
    assert steps[-1]["text"] == "Visit 3"


def test_a_condition_changes_no_route(game):
    assert find(game, place("Jackpot"), "--when", "true") == find(game, place("Jackpot"))


BLOCKED = """enum Act { Yes, No }
static mut TRUST: Int<0, 9> = 0;
static mut LIED: bool = false;
#[entry] #[scene] pushdown fn Main() {
    if choice!{ id = "a", t!["y"] => Act::Yes, t!["n"] => Act::No } == Act::Yes { TRUST += 2; }
    else { LIED = true; }
    if LIED && TRUST >= 1 { if TRUST < 5 {
        s!();
    } }
    match choice!{ id = "b", t!["y"] if TRUST > 5 => Act::Yes, t!["n"] => Act::No } {
        Act::Yes => s!(),
        Act::No => {}
    }
    if TRUST == 1 || TRUST == 8 {
        s!();
    }
}"""


@pytest.mark.parametrize("line, blamed", [
    (8, [("7:16", "test")]), (11, [("10:11", "arm")]), (15, [("14:8", "test"), ("14:22", "test")])])
def test_the_proof_names_the_tests_that_no_route_gets_by(tmp_path, line, blamed):
    game = write_files(tmp_path, {"main.kix": BLOCKED}) / "main.kix"
    told = refusal(1, "route", game, "--to", f"main.kix:{line}")
    assert sorted(re.findall(r"note: main.kix:(\d+:\d+): \w+ (test|arm)", told)) == sorted(blamed)


def test_no_route_comes_with_a_proof(either):
    for words in ["Behind a hidden arm", "Nobody calls"]:
        assert "\nproof: " in refusal(1, "route", either, "--to", place(words))
    told = refusal(1, "route", either, "--to", place("Jackpot"), "--when", "BAG.coins == 2")
    assert "\nproof: " in told and "without the condition, the line can be reached" in told


@pytest.mark.parametrize("condition, message", [
    ("VISITS > 0", "--when:1:1: error"),
    ("true && 3", "--when:1:9: error[E2001]"),
    ("DEPTH >", "error[E0001]"),
    ("true } fn more() {", "one expression"),
    ("{ const A: bool = true; A }", "one expression"),
    ("{ DEPTH = 1; true }", "not change them"),
    ("BAG.spend()", "not change them"),
    ("{ Stairs(); true }", "--when:1:3: error"),
])
def test_a_bad_condition_is_bad_usage(game, condition, message):
    assert message in refusal(2, "route", game, "--to", place("Coins"), "--when", condition)


@pytest.mark.parametrize("options, message", [
    ([], "either `--to"),
    (["--cover", "--to", "main.kix:13"], "either `--to"),
    (["--cover", "--when", "true"], "needs `--to`"),
    (["--to", "main.kix"], "is not FILE:LINE"),
    (["--to", "main.kix:0"], "is not FILE:LINE"),
    (["--to", "celar.kix:5"], "did you mean `cellar.kix`"),
    (["--to", "main.kix:30"], "the nearest are on lines 28 and 33"),
    (["--to", "main.kix:6"], "the nearest is on line 13"),
    (["--to", "main.kix:999", "--when", "true"], "the nearest is on line 44"),
])
def test_bad_usage(game, options, message):
    assert message in refusal(2, "route", game, *options)


def test_a_game_with_errors_is_not_blamed_on_the_condition(tmp_path):
    broken = write_story(tmp_path, STORY + "const A: bool = 3;")
    assert "--when" not in refusal(1, "route", broken, "--to", place("Coins"), "--when", "true")


DEEP = """enum Go { On, Back }
static mut N: Int<0, 200> = 0;
#[scene] pushdown fn Down() {
    N += 1;
    if N == 150 { s!(t!["Deep."]); }
    if N < 200 && choice!{ id = "s", t!["On"] => Go::On, t!["Back"] => Go::Back } == Go::On {
        Down();
        s!(t!["Up."]);
    }
}
#[entry] #[scene] pushdown fn Main() { Down(); }
"""


def test_what_lies_beyond_the_model_is_enumerated_or_else_undecided(tmp_path):
    game, line = write_story(tmp_path, DEEP), place("Deep", DEEP)
    assert replay(game, find(game, line))[-1]["text"] == "Deep."
    write_story(tmp_path, DEEP, PROVER_ONLY)
    assert "undecided" in refusal(1, "route", game, "--to", line)
    assert "undecided" in refusal(1, "route", game, "--cover")


def test_a_condition_that_faults_at_first_is_not_taken_for_a_proof(tmp_path):
    source = "static mut N: Int<0, 9> = 0;\n#[entry] #[scene] pushdown fn Main() {\n" \
        'while N < 9 { s!(t![{N}]); N += 1; } }'
    game, condition = write_story(tmp_path, source), "{ require(N > 0); N == 3 }"
    assert replay(game, find(game, "main.kix:3", "--when", condition))[-1]["text"] == "3"
    write_story(tmp_path, source, PROVER_ONLY)
    assert replay(game, find(game, "main.kix:3", "--when", condition))[-1]["text"] == "3"


def test_a_condition_too_wide_for_the_prover_is_met_by_varying_a_route(tmp_path):
    source = """enum Go { A, B }
static mut SUM: Int<0, 1000000000> = 0;
#[entry] #[scene] pushdown fn Main() {
    for _ in 0..28 {
        SUM += SUM;
        if choice!{ id = "c", t!["a"] => Go::A, t!["b"] => Go::B } == Go::B { SUM += 1; }
    }
    s!(t![{SUM}]);
}
"""
    game = write_story(tmp_path, source, PROVER_ONLY)
    route = find(game, "main.kix:8", "--when", "SUM > 200000000 && SUM < 210000000")
    assert 200000000 < int(replay(game, route)[-1]["text"]) < 210000000


def test_routes_keep_to_an_entrys_precondition(either):
    source = "#[entry] #[scene] pushdown fn Main(n: Int<0, 50>) { assume_args(n > 48);\n" \
        "s!(t![{n}]); }"
    (either / "main.kix").write_text(source)
    assert replay(either, find(either, "main.kix:2"))[-1]["text"] in ("49", "50")
    assert covered_lines(either) == [{"main.kix:2"}]


def test_a_render_that_fails_on_the_way_is_reported(tmp_path):
    source = "const fn bad(mut s: Screen) -> Screen { let mut n = 0; n = 1 / n; s }\n" \
        "#[entry] #[scene] pushdown fn Main() { s!(render = bad);\ns!(); }"
    assert "the game stopped" in refusal(
        1, "route", write_story(tmp_path, source), "--to", "main.kix:3")


def test_a_route_is_followed_past_a_render_that_fails(tmp_path):
    game = write_story(tmp_path, """enum Way { On }
        const fn bad(mut s: Screen) -> Screen { s.entity(EntityId(1)).set_z(7); halve(s, 0) }
        #[entry] #[scene] pushdown fn Main() { s!(render = bad); s!(t!["Between"]);
        choice!{ id = "shut", t!["On"] if SHUT => Way::On }; }
        const fn halve(s: Screen, mut n: i32) -> Screen { n = 1 / n; s }
        static mut SHUT: bool = false;""")
    route, = next(d["routes"] for d in diagnostics(game) if d["code"] == "E5003")
    done = butai("play", game, "--route", route, "--json")
    first, between, last = json_lines(done)
    assert (between["text"], last["line"]) == ("Between", 4)
    bare = write_story(tmp_path / "bare", "#[entry] #[scene] pushdown fn Main() { s!(); }")
    assert first["screen"] == json_lines(butai("play", bare, "--json"))[0]["screen"]
    assert done.returncode == 1 and re.findall(r"error\[(\w+)", done.stderr) == ["E4002", "E5003"]
    stored = butai("play", game, "--route", route, "--save", tmp_path / "a.save")
    assert stored.returncode == 1 and "E5003" not in stored.stderr
    assert not (tmp_path / "a.save").exists()


def test_a_cover_shows_every_reachable_step_and_has_no_spare_route(either):
    shown = covered_lines(either)
    reachable = ["Knock", "match choice", "Jackpot", "Coins", 'id = "s"', "Climbing", "Just so"]
    assert set().union(*shown) == {*map(place, reachable), "cellar.kix:5"}
    for i, lines in enumerate(shown):
        assert lines - set().union(*shown[:i], *shown[i + 1:])
    assert f"{place('Nobody calls')}: unreachable" in butai("route", either, "--cover").stderr


def test_a_cover_of_an_endless_story_stops(tmp_path):
    source = '#[entry] #[scene] pushdown fn Main() { loop {\ns!();\ns!(); } }'
    assert covered_lines(write_story(tmp_path, source)) == [{"main.kix:2", "main.kix:3"}]


def random_story(rng, flags):
    lines = ["enum Go { A, B }", "static mut N: Int<0, 7> = 0;"]
    lines += [f"static mut F{i}: bool = false;" for i in range(flags)]
    lines.append("#[entry] #[scene] pushdown fn Main() {")
    for i in range(flags):
        lines.append(f'if choice!{{ id = "c{i}", t!["a"] => Go::A, t!["b"] => Go::B }} == Go::A '
                     f"{{ F{i} = true; N {rng.choice('+-')}= 1; }}")
        tests = [rng.choice(["", "!"]) + f"F{rng.randint(0, i)}" for _ in range(rng.randint(1, 5))]
        lines.append(f'if {" && ".join(tests)} && N >= {rng.randint(0, 3)} {{ s!(t!["{i}"]); }}')
    return "\n".join(lines) + "\n}\n"


@pytest.mark.parametrize("seed", range(3))
def test_a_cover_misses_just_what_check_calls_dead(tmp_path, seed):
    source = random_story(random.Random(seed), 30)
    game = write_story(tmp_path, source)
    dead = {f"main.kix:{found['line']}" for found in diagnostics(game) if found["code"] == "W5009"}
    steps = {f"main.kix:{i + 1}" for i, line in enumerate(source.split("\n")) if "t![" in line}
    assert dead and set().union(*covered_lines(game)) == steps - dead


def test_a_replay_tells_which_arm_it_takes(tmp_path):
    story = write_files(tmp_path, {"a.play": "* Left\n* Right\n    Here.\n"}) / "a.play"
    assert butai("play", story, "--route", find(story, "a.play:3")).stdout == \
        "  1. Left\n  2. Right\n> Right\nHere.\n"


def test_play_stops_on_the_right_lap_and_repeats_draws_whatever_the_seed(game):
    head, digest = find(game, place("Knock")).split("-1/")
    assert [step["text"] for step in replay(game, f"{head}-3/{digest}")] == ["Knock."] * 3
    assert "does not fit" in refusal(2, "play", game, "--route", f"{head}-4/{digest}")
    route = find(game, place("Jackpot"))
    assert butai("play", game, "--route", route, "--seed", 9, "--last").stdout == "Jackpot.\n"


def test_play_refuses_damaged_and_foreign_routes(game):
    route = find(game, place("Jackpot"))
    version, entry, arguments, answers, step, digest = route.split("/")
    assert answers == "0.3.776"
    for changed, message in [
            ("", "damaged"), (route[:len(route) // 2], "damaged"), (route + "x", "damaged"),
            (route.replace(version, "r2"), "damaged"), (route.replace("776", "9" * 30), "damaged"),
            (route.replace(entry, "Other"), "another game"),
            (route.replace("Main/0", "Main/1"), "another game"),
            (route.replace(step, "9999-1"), "another game"),
            (route.replace(answers, "1.3.776"), "does not fit"),
            (route.replace(answers, "0.3.900"), "does not fit"),
            (route.replace(answers, "0.3"), "does not fit"),
            (route.replace(answers, answers + ".0"), "does not fit"),
            (route + "1", "does not fit")]:
        assert message in refusal(2, "play", game, "--route", changed), changed
    for option in [("--choose", "1"), ("--entry", "Extra")]:
        assert "cannot" in refusal(2, "play", game, "--route", route, *option)


def test_a_route_outlives_rewording_but_not_a_new_step_before_its_choices(game):
    route = find(game, place("Jackpot"))
    write_story(game, STORY.replace("Jackpot.", "Bingo."))
    assert replay(game, route)[-1]["text"] == "Bingo."
    write_story(game, STORY.replace("    loop {", "    s!(); loop {"))
    assert "does not fit" in refusal(2, "play", game, "--route", route)


def test_a_condition_at_a_screenplay_s_line_is_spelt_as_in_a_screenplay(tmp_path):
    game = write_files(tmp_path, {
        "main.play": "* A\n* B\n  @add gold 20\nYou have {gold}.\n"}) / "main.play"
    for condition in ("GOLD = 20 and not gold < 5", "gold≧２０　かつ　gold≦20"):
        route = find(game, "main.play:4", "--when", condition)
        assert replay(game, route)[-1]["text"] == "You have 20."
    told = refusal(2, "route", game, "--to", "main.play:4", "--when", "1 < glod")
    assert "--when:1:5" in told and "`gold`" in told
