"""std::ui in the real player: reactivity, elements, looks, focus and typing."""

import io
import random

import pytest
from PIL import Image

from playing import BLUE, GRAY, GREEN, RED
from systems import assert_lamps, box, lamps, run_page, trace

C = "const R: Color = rgb(200, 0, 0); const G: Color = rgb(0, 200, 0);" \
    "const B: Color = rgb(0, 0, 200); const Y: Color = rgb(120, 120, 120);"
NUMBER = "let (n, set) = signal::<i32>(0);"


def check_page(folder, page, expected, items=""):
    return assert_lamps(lambda script: run_page(folder, page, script, C + items), expected)


def test_only_what_read_a_change_runs_again(tmp_path):
    check_page(tmp_path, """
        let (a, set_a) = signal(0);
        let (b, set_b) = signal(0);
        let (runs, set_runs) = signal(0);
        let (sum, set_sum) = signal(0);
        let count: Fn() = || set_runs(untracked(runs) + 1);
        count();
        effect(|| set_sum(a() + b()));
        row![{ count(); lamp(a()) }, lamp(b()), lamp(runs()), lamp(sum()), lamp(LEVEL.get())]
            .on_input(key(Key::A), || set_a(a() + 1)).on_input(key(Key::B), || set_b(b() + 10))
            .on_input(key(Key::S), || set_a(a())).on_input(key(Key::L), || LEVEL.set(9))""", [
        ("wait 0", [0, 0, 2, 0, 3]),
        ("key A", [1, 0, 3, 1, 3]),
        ("key B", [1, 10, 3, 11, 3]),
        ("key S", [1, 10, 3, 11, 3]),
        ("key L", [1, 10, 3, 11, 9]),
    ], "static LEVEL: Setting<u8> = setting(3);")


def test_what_a_run_made_goes_with_it(tmp_path):
    check_page(tmp_path, NUMBER + """
        let (is_on, set_on) = signal(true);
        let (echo, set_echo) = signal(0);
        let (rings, set_rings) = signal(0);
        row![lamp(echo()), lamp(rings()), show(is_on, || {
            effect(|| set_echo(n()));
            after(ms(100), || set_rings(rings() + 1));
            lamp(77)
        })].on_input(key(Key::A), || set(n() + 1)).on_input(key(Key::T), || set_on(!is_on()))""", [
        ("key A; wait 99", [1, 0, 77]),
        ("wait 1", [1, 1, 77]),
        ("key T; key A", [1, 1]),
        ("key T; wait 50; key T; wait 500", [2, 1]),
    ])


def test_each_follows_any_list_and_keeps_the_rows_that_stay(tmp_path):
    chance = random.Random(3)
    lists = [chance.choices(range(1, 7), k=chance.randrange(8)) for _ in range(25)]
    cases = "".join(f"{i} => {{ {''.join(f'all.push({item});' for item in items)} }}"
                    for i, items in enumerate(lists))
    made, expected = 0, []
    for before, items in zip([[]] + lists, lists):
        made += sum(max(items.count(item) - before.count(item), 0) for item in set(items))
        expected.append(("key A", [made] + items + [99]))
    check_page(tmp_path, """
        let (n, set) = signal(-1);
        let (made, set_made) = signal(0);
        row![lamp(made()),
             each(|| items(n()), |item| { set_made(untracked(made) + 1); lamp(item) }), lamp(99)]
            .on_input(key(Key::A), || set(n() + 1))""", expected,
               f"fn items(n: i32) -> Vec<u8> {{ let mut all = Vec::new(); "
               f"match n {{ {cases} _ => {{}} }} all }}")


def test_layout_and_images(tmp_path):
    nine = Image.new("RGB", (30, 30), RED)
    nine.paste(GREEN, (10, 10, 20, 20))
    wide = Image.new("RGB", (40, 20), BLUE)
    files = {}
    for name, image in {"nine.png": nine, "wide.png": wide}.items():
        image.save(out := io.BytesIO(), "PNG")
        files[name] = out.getvalue()
    fitted = 'image!(fit = Fit::{}, asset("wide.png")).width(100).height(100)'.format
    cases = {
        "row![block(R, 20, 10), spacer(), block(B, 30, 10)].padding(uniform(5))": (285, 5, 30, 10),
        "column![block(R, 9, 20), block(B, 30, 10)].gap(4).align(Align::End, Align::Center)":
            (145, 170, 30, 10),
        "column![block(R, 9, 9), show(|| false, || block(R, 9, 9)).padding(uniform(9)),"
        "block(B, 9, 9)].gap(1)": (0, 10, 9, 9),
        "layer![block(B, 40, 20).at(point(100, 100), Anchor::BOTTOM_CENTER)]": (80, 80, 40, 20),
        "layer![show(|| true, || column![].background(Paint::Color(B))).cover()]": (0, 0, 320, 180),
        "row![block(B, 40, 20).shift(offset(3, 4))].width(30).clip()": (3, 4, 27, 20),
        'row![image!(asset("wide.png")).width(80)]': (0, 0, 80, 40),
        fitted("Stretch"): (0, 0, 100, 100),
        fitted("Contain"): (0, 25, 100, 50),
        fitted("Cover"): (0, 0, 100, 100),
        fitted("Natural"): (0, 0, 40, 20),
        'column![].background(Paint::NineSlice { image: asset("nine.png"), insets: uniform(9) })':
            None,
    }
    arms = "".join(f"{i + 1} => {case}," for i, case in enumerate(cases))
    run = run_page(tmp_path, NUMBER + f"""
        layer![show(|| true, || match n() {{ {arms} _ => column![] }}).cover()]
            .on_input(key(Key::A), || set(n() + 1))""",
                   trace(["key A"] * len(cases)), C, files)
    assert {case: box(run[i], BLUE) for i, case in enumerate(cases)} == cases
    sliced = run[len(cases) - 1]
    assert [tuple(sliced[y, x]) for x, y in [(8, 8), (311, 171), (160, 8), (60, 40)]] \
        == [RED, RED, RED, GREEN]


def test_the_look_of_a_control(tmp_path):
    run = run_page(tmp_path, """
        let (is_on, set_on) = signal(false);
        let all = button_style(look(R)).hover(look(G)).focus(look(B)).pressed(look(Y));
        let slow = button_style(look(R)).hover(look(G)).change(tween(ms(100)));
        row![button!{ style = all }.width(40).height(40),
             toggle!{ style = all, value = is_on(), on_change = set_on }.width(40).height(40),
             toggle!{ style = button_style(look(R)), value = true }.width(40).height(40),
             button!{ style = all, disabled = true }.width(40).height(40),
             button!{ style = slow }.width(40).height(40)]""", trace([
        "wait 0", "move 20 20", "key Tab", "click 60 20; move 140 20", "move 180 20; wait 50"]), C)

    def colors(i):
        return [tuple(run[i][20, x]) for x in [20, 60, 100, 140, 180]]
    faint = (100, 0, 0)
    assert colors(0) == [RED, RED, RED, faint, RED] and tuple(run[0][1, 100]) == (255, 255, 255)
    assert [colors(1)[0], colors(2)[0]] == [GREEN, BLUE]
    assert colors(3) == [RED, GRAY, RED, faint, RED]
    assert colors(4)[4] == (100, 100, 0)


def test_text_takes_its_own_style_or_its_buttons_or_the_systems(tmp_path):
    run = run_page(tmp_path, """
        let lit = Look { background: Paint::None, text: text_style(32, G) };
        column![button!{ style = button_style(look(BLACK)).hover(lit), t!["■"],
                         text!(style = text_style(16, B), t!["■"]) }.width(200).height(60),
                t!["■"]]""", trace(["wait 0", "move 5 5"]), C)
    assert box(run[0], GREEN) is None and box(run[0], (255, 255, 255))[1] < 60
    assert box(run[1], (255, 255, 255))[1] > 60
    assert box(run[1], GREEN)[2] > 1.8 * box(run[1], BLUE)[2]


def test_vertical_texts_wrap_to_the_height_that_they_get(tmp_path):
    run = run_page(tmp_path, """
        row![text!(style = text_style(20, G).vertical(true), t!["■■■■■■■■■■■■■■■■■■■■"]),
             block(B, 9, 9)]""", "capture a", C)
    assert box(run["a"], BLUE)[0] == 3 * 30 and box(run["a"], GREEN)[2] > 2 * 30


def button(number, more=""):
    return f"button!{{ on_click = || set({number}) }}.width(40).height(20){more}"


def test_focus_order_and_activation(tmp_path):
    check_page(tmp_path, NUMBER + f"""
        column![lamp(n()), {button(1, ".focus_order(2)")}, {button(2)},
                button!{{ on_click = || set(9), disabled = true }}.height(20),
                {button(3, ".no_focus()")}, {button(4, ".focus_order(1)")}]""", [
        ("key Enter; key Space", [0]),
        ("key Down; key Enter", [2]),
        ("key Tab; key Enter", [4]),
        ("pad DpadRight; pad South", [1]),
        ("key Down; down Shift; key Tab; key Tab; up Shift; key Enter", [4]),
        ("click 10 60", [4]),
        ("click 10 80", [3]),
    ])


def test_arrows_go_by_position_in_a_spatial_area(tmp_path):
    check_page(tmp_path, NUMBER + f"""
        column![lamp(n()), column![row![{button(1)}, {button(2)}], row![{button(3)}, {button(4)}]]
            .spatial_focus(), {button(5, ".focus_first()")}]""", [
        ("key Up; key Enter", [5]),
        ("key Up; key Enter", [4]),
        ("key Up; key Enter", [2]),
        ("key Left; key Down; key Enter", [3]),
        ("key Down; key Enter", [5]),
    ])


def test_a_modal_element_takes_the_input_and_gives_the_focus_back(tmp_path):
    check_page(tmp_path, NUMBER + f"""
        let (is_lit, set_lit) = signal(false);
        column![row![lamp(n()), flag(is_lit())], {button(1)}, {button(2, ".on_focus(set_lit)")},
                show(|| n() == 2, || column![{button(3)}].modal().on_back(|| set(8)))]""", [
        ("key Down; key Down", [0, 1]),
        ("key Enter; click 10 15", [2, 0]),
        ("key Down; key Enter", [3, 1]),
        ("key Enter; key Escape", [8, 1]),
    ])


def test_sliders_and_selects(tmp_path):
    run = check_page(tmp_path, """
        let (level, set_level) = signal::<Int<10, 35>>(20);
        let (word, set_word) = signal(0);
        let style = SliderStyle { track: Paint::Color(Y), fill: Paint::Color(G),
                                  thumb: Paint::Color(B), thumb_size: std::screen::size(20, 20) };
        column![row![lamp(level()), select!{
                    value = word(), on_change = set_word, style = button_style(look(R)),
                    option(1, lamp(101)), option(2, lamp(102)), option(3, lamp(103)) }],
                slider!{ value = level(), on_change = set_level, step = 10, style = style }
                    .width(120)].gap(6)""", [
        ("key Tab", [20]),
        ("key Enter", [20, 101]),
        ("key Left", [20, 103]),
        ("key Right; key Right", [20, 102]),
        ("key Down; key Right", [30, 102]),
        ("key Right; key Right", [35, 102]),
        ("click 0 20", [10, 102]),
        ("click 53 20", [20, 102]),
    ])
    assert box(run[7], BLUE) == (40, 16, 20, 20) and box(run[7], GREEN)[::2] == (10, 30)


def test_scrolling(tmp_path):
    run = run_page(tmp_path, """
        column![block(Y, 9, 30), column![scroll(|| column![block(R, 50, 300), block(B, 50, 10)])
            .from_end()], block(G, 9, 30)]""",
                   trace(["wait 0", "wheel 1", "key Home", "key PageDown; key PageDown",
                          "key Home; click 48 149"]), C)
    assert box(run[0], GREEN) == (0, 150, 9, 30)
    assert [(box(run[i], BLUE) or [0, None])[1] for i in range(5)] == [140, None, None, 140, 140]


def test_typing(tmp_path):
    check_page(tmp_path, NUMBER + """
        let (name, set_name) = signal::<Text>("");
        column![row![lamp(typing::characters(name()).len()), lamp(n()),
                     flag(name() == "a %s か\\u{3099}")],
                text_input(TextInputProps { value: name, on_change: set_name, limit: 6,
                                            on_submit: Some(|| set(n() + 1)), style: None })]
            .on_input(key(Key::A), || set(50))
            .on_input(Input::Pad(PadButton::West), || set_name(typing::without_last(name())))
            .on_input(Input::Pad(PadButton::North),
                      || set_name(typing::append(name(), "xyz", 6)))""", [
        ("key A; type a %s か\u3099!!", [6, 0, 1]),
        ("key Backspace", [5, 0, 0]),
        ("compose ka; key Enter; key Backspace", [5, 0, 0]),
        ("type か\u3099; key Enter", [6, 1, 1]),
        ("pad West; pad West", [4, 1, 0]),
        ("pad North", [6, 1, 0]),
    ])


@pytest.mark.parametrize("page, items, message", [
    (NUMBER + "column![lamp(9 / (1 - n()))].on_input(key(Key::A), || set(1))", "", "E4002"),
    (NUMBER + "column![].on_input(key(Key::A), || set(9 / n()))", "", "E4002"),
    (NUMBER + "effect(|| if n() > 0 { set(n() + 1) }); column![].on_input(key(Key::A), || set(1))",
     "", "never settle"),
    (NUMBER + "column![deep(n())].on_input(key(Key::A), || set(999))",
     "fn deep(n: i32) -> Element { column![if n > 0 { deep(n - 1) } else { column![] }] }",
     "nests more than 256 deep"),
    ("column![].on_input(key(Key::A), || nav::call(again))",
     "fn again() -> Overlay { nav::call(again); Overlay(column![]) }", "more than 64 modes"),
    ("column![].on_input(key(Key::A), || nav::goto(again))",
     "fn again() -> RootPage { nav::goto(again); RootPage(column![]) }", "never waits"),
    ("column![].on_input(key(Key::A), || loop {})", "", "E4003"),
])
def test_a_fault_in_a_page_gives_the_error_screen(tmp_path, page, items, message):
    run = run_page(tmp_path, page, "assert-no-crash; key A; expect-crash; capture a", items)
    assert message in run.stderr and lamps(run["a"]) == [] and run["a"].max() > 200


def test_a_fault_in_main_gives_the_error_screen(tmp_path):
    run = run_page(tmp_path, "column![]", "expect-crash; capture a",
                   boot="let none: Vec<u8> = Vec::new(); none[0];")
    assert "E4005" in run.stderr and run["a"].shape == (720, 1280, 3) and run["a"].max() > 200
