"""The graph of modes: what can be reached (W6001), left (E6002, E6003) or piled up (W6004)."""

import random

import pytest

from harness import diagnostics, write_files

SYSTEM = """
use std::system::{Action, Binding, Input, Key, bind, default_bindings};
#[entry] #[scene] pushdown fn Night() { s!(); }
fn on(run: Fn()) -> Element { button!{ on_click = run } }
fn begin() { nav::start(Night, (), |_| {}); }
fn bound(action: Action) -> Vec<Binding> {
    let mut all = Vec::new();
    all.push(bind(Input::Key(Key::F1), action));
    all
}
fn main() -> System {
    System {
        title: "", resolution: std::screen::size(64, 64), start: title, game: view, save_slots: 1,
        auto_slots: 1, backlog: 1, font: std::system::standard_font(), bindings: BINDINGS,
        text: std::narrative::text::text_style(9, WHITE), settings: std::standard::SETTINGS,
    }
}
"""
HELP = "fn help() -> Overlay { Overlay(on(nav::back)) }"
TRAP = "fn trap() -> Dialog { Dialog(row![]) }"


def found(folder, lines):
    """Each report as its code and the name of the function on its line."""
    write_files(folder, {"main.kix": "\n".join(lines)})
    return sorted(f"{d['code']} {lines[d['line'] - 1].split('fn ')[1].split('(')[0]}"
                  for d in diagnostics(folder / "main.kix"))


def own_system(folder, title="begin();", view="", items=(), bindings="Vec::new()"):
    return found(folder, [f"fn title() -> RootPage {{ RootPage(on(|| {{ {title} }})) }}",
                          f"fn view(game: Narrative) -> Element {{ on(|| {{ {view} }}) }}",
                          *items, SYSTEM.replace("BINDINGS", bindings)])


CASES = {
    "clean": ({}, []),
    "never started": ({"title": ""}, ["W6001 view"]),
    "started by a load": (
        {"title": "let _ = nav::load(std::system::saves::SaveSlot::Quick);"}, []),
    "never opened": ({"items": [HELP]}, ["W6001 help"]),
    "opened only from the unreachable": (
        {"items": [HELP, "fn lost() -> RootPage { RootPage(on(|| nav::call(help))) }"]},
        ["W6001 help", "W6001 lost"]),
    "opened on a dead branch": (
        {"title": "if false { nav::call(help) } begin();", "items": [HELP]}, []),
    "opened through a constant and a generic function": (
        {"title": "begin(); OPEN(1u8);", "items": [
            HELP, "const OPEN: fn(u8) = open::<u8>;", "fn open<T>(x: T) { nav::call(help) }"]}, []),
    "opened by a binding": ({"items": [HELP], "bindings": "bound(Action::Open(help))"}, []),
    "opened in the game": (
        {"view": "game.call(log);", "items": [
            "fn log(game: Narrative) -> GameOverlay { GameOverlay(on(nav::back)) }"]}, []),
    "opened by an exit handler": (
        {"title": "nav::start(Night, (), |_| nav::goto(end));",
         "items": ["fn end() -> RootPage { RootPage(row![]) }"]}, []),
    "a variable opens any of its kind": (
        {"title": "begin(); let target = help; nav::call(target);",
         "items": [HELP, HELP.replace("help", "other"), TRAP]}, ["W6001 trap"]),
    "a page that another only wraps": (
        {"title": "begin(); nav::call(outer);",
         "items": [HELP, "fn outer() -> Overlay { help() }"]}, []),
    "back in a root page": ({"title": "begin(); nav::back();"}, ["E6002 title"]),
    "back in the game's helper": (
        {"view": "leave();", "items": ["fn leave() { nav::back() }"]}, ["E6002 leave"]),
    "back as a value": ({"view": "on(nav::back);"}, ["E6002 view"]),
    "back in an exit handler": (
        {"title": "nav::call(ask);", "items": [
            "fn ask() -> Overlay { Overlay(on(|| nav::start(Night, (), |_| nav::back()))) }"]},
        ["E6002 ask"]),
    "back in a closure that is a dialog": (
        {"title": "begin(); nav::dialog_with(|| Dialog(on(nav::back)));"}, []),
    "no way out": ({"title": "begin(); nav::dialog(trap);", "items": [TRAP]}, ["E6003 trap"]),
    "no way out of a closure": (
        {"title": "begin(); nav::dialog_with(|| Dialog(row![]));"}, ["E6003 title"]),
    "the way out of another does not count": (
        {"title": "begin(); nav::dialog(trap);",
         "items": [HELP, TRAP.replace("row![]", "on(|| nav::call(help))")]}, ["E6003 trap"]),
    "a binding leads out": (
        {"title": "begin(); nav::dialog(trap);", "items": [TRAP],
         "bindings": "bound(Action::Back)"}, []),
    "the default bindings lead out": (
        {"title": "begin(); nav::dialog(trap);", "items": [TRAP],
         "bindings": "default_bindings()"}, []),
    "pushes itself": (
        {"title": "begin(); nav::call(again);", "items": [
            "fn again() -> Overlay { Overlay(on(|| { nav::back(); nav::call(again) })) }"]},
        ["W6004 again"]),
    "may push itself": (
        {"title": "begin(); nav::call(again);", "items": [
            "fn again() -> Overlay { Overlay(on(|| { nav::quit(); let p = again; nav::call(p) })) }"
        ]}, ["W6004 again"]),
    "a cycle through goto": (
        {"title": "begin(); nav::call(out);",
         "items": ["fn out() -> Overlay { Overlay(on(|| nav::goto(title))) }"]}, []),
    "a waiver": ({"items": [f'#[allow(W6001, "for the sequel")] {HELP}']}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_own_system(name, tmp_path):
    parts, expected = CASES[name]
    assert own_system(tmp_path, **parts) == expected


def test_parts_given_to_the_standard_system(tmp_path):
    assert found(tmp_path, [
        "const fn standard(mut s: Standard) -> Standard { "
        "s.pages.title = Some(title); s.pages.save = Some(save); s }",
        "fn title() -> RootPage { RootPage(button!{ on_click = || nav::dialog(trap) }) }",
        "fn save(game: Narrative) -> Element { button!{ on_click = nav::back } }",
        TRAP, "fn forgotten() -> RootPage { RootPage(row![]) }"]) == ["W6001 forgotten"]


@pytest.mark.parametrize("seed", range(8))
def test_random_graphs(seed, tmp_path):
    rng = random.Random(seed)
    count = 7
    opens = [{m for m in range(count) if rng.random() < 0.15} for _ in range(count)]
    leaves = [rng.random() < 0.7 for _ in range(count)]

    def beyond(modes):
        more = modes.union(*(opens[m] for m in modes))
        return modes if more == modes else beyond(more)

    reached = beyond({0, 1})
    reports = own_system(tmp_path, "begin(); nav::call(m0); nav::call(m1);", items=[
        f"fn m{m}() -> Overlay {{ Overlay(on(|| {{ {'nav::back();' * leaves[m]} "
        f"{' '.join(f'nav::call(m{n});' for n in sorted(opens[m]))} }})) }}" for m in range(count)])
    cycles = {report for report in reports if report.startswith("W6004")}
    on_cycle = {f"W6004 m{m}" for m in reached if m in beyond(opens[m])}
    assert cycles <= on_cycle and bool(cycles) == bool(on_cycle)
    assert set(reports) - cycles == {f"W6001 m{m}" for m in range(count) if m not in reached} | \
        {f"E6003 m{m}" for m in reached if not leaves[m]}
