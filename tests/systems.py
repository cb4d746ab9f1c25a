"""Small games with a `main` of their own, which show what they know as rows of coloured lamps."""

import numpy as np

from playing import Run, game

SETTINGS = {
    "text_speed": ("Duration", "ms(0)"),
    "auto_delay": ("Duration", "ms(500)"),
    "auto_delay_per_char": ("Duration", "ms(100)"),
    "skip_unread": ("bool", "false"),
    **{bus: ("Volume", "volume(100)") for bus in ["master", "music", "sound", "voice"]},
    "voice_sustain": ("bool", "false"),
    "wait_for_voice": ("bool", "true"),
    "window_opacity": ("Int<0, 100>", "100"),
    "fullscreen": ("bool", "false"),
    "animations": ("bool", "true"),
}

HELPERS = """
use std::narrative::{Entry, PlayMode};
use std::screen::{TOP_LEFT, uniform};
use std::system::{Action, Input, Key, MouseButton, PadButton, bind, default_bindings};
use std::system::saves::{self, SaveSlot};
use std::ui::*;
use std::ui::style::{Look, Paint, SliderStyle, button_style};

fn block(color: Color, width: u32, height: u32) -> Element {
    column![].width(width).height(height).background(Paint::Color(color))
}
fn lamp<T: Integer>(number: T) -> Element { block(rgb(number.saturate(), 1, 2), 10, 10) }
fn flag(is_on: bool) -> Element { lamp(if is_on { 1 } else { 0 }) }
fn key(key: Key) -> Input { Input::Key(key) }
const fn look(color: Color) -> Look {
    Look { background: Paint::Color(color), text: text_style(16, WHITE) }
}
"""


def system(page="column![]", view="column![]", bindings=(), boot="", **settings):
    """A `main` at 320×180. `page` is the start page's element, and `view`, which can use `game`,
    lies over the story's screen. `bindings` pairs keys with actions."""
    statics = "".join(
        f"static {name.upper()}: Setting<{kind}> = setting({settings.get(name, initial)});\n"
        for name, (kind, initial) in SETTINGS.items())
    bound = "".join(f"bindings.push(bind(Input::Key(Key::{key}), Action::{action}));"
                    for key, action in bindings)
    handles = ", ".join(f"{name}: {name.upper()}" for name in SETTINGS)
    return f"""
        fn first_page() -> RootPage {{ RootPage({{ {page} }}) }}
        fn view(game: Narrative) -> Element {{
            let content = {{ {view} }};
            layer![game_screen!(game = game).cover(), content.cover()]
        }}
        fn main() -> System {{
            let mut bindings = default_bindings();
            {bound} {boot}
            System {{
                title: "Test", resolution: std::screen::size(320, 180), start: first_page,
                game: view, save_slots: 3, auto_slots: 2, backlog: 5,
                font: std::system::standard_font(), text: text_style(16, WHITE), bindings,
                settings: Settings {{ {handles} }},
            }}
        }}
        {statics}{HELPERS}"""


def run_page(folder, page, script, items="", assets=None, *options, status=0, **more):
    """Runs a script on a start page."""
    return Run(game(folder, "s!(render = red);", items + system(page, **more), assets), script,
               *options, status=status, story=False)


def lamps(picture):
    """The numbers on the lamps along the top edge."""
    return [int(red) for red, *rest in picture[5, 5::10].tolist() if rest == [1, 2]]


def box(picture, color):
    """The x, y, width and height of all that has this colour, or None."""
    rows, columns = np.nonzero(np.all(picture == color, axis=2))
    if not len(rows):
        return None
    return (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)


def trace(steps):
    """A script that captures after each group of commands, under the names 0, 1, ..."""
    return "; ".join(f"{step}; capture {i}" for i, step in enumerate(steps))


def assert_lamps(play, expected):
    """`play` runs a script. `expected` pairs commands with the lamps that they should lead to."""
    run = play(trace(step for step, _ in expected))
    for i, (step, wanted) in enumerate(expected):
        assert lamps(run[i]) == wanted, f"after {i}, `{step}`: {lamps(run[i])}, not {wanted}"
    return run
