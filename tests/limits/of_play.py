"""The limits of the player, of its scripts and of what it stores."""

from .trials import HEADLESS, MIB, limit, numbered, padded, story

SYSTEM = "fn main() -> System { let mut s = std::standard::system(); %s s }\n"


def script(text):
    return story("s!();", "", *HEADLESS, script=text)


def page(statements, items="", keys="wait 50"):
    """A title page that runs the statements."""
    return story("s!();", SYSTEM % "s.start = title;" + items + "fn title() -> RootPage { "
                 f"{statements} RootPage(button!{{ on_click = nav::start_main, t![\"Go\"] }}) }}",
                 *HEADLESS, script=keys)


limit("script size", 16 * MIB, "16 MiB", lambda n: script(padded("", n, "move 1 1\n")), slow=True)
limit("script waits", 6 * 3600_000, "6 hours", lambda n: script(f"wait {n}"), slow=True)
limit("wheel", 1000, "notches", lambda n: script(f"wheel {n}"), slow=True)
limit("capture's name", 64, "up to 64", lambda n: script("capture " + "a" * n), slow=True)
limit("typed text", 127, "127 bytes", lambda n: script("type " + "a" * n), slow=True)
limit("shot's time", 6 * 3600_000, "at most", slow=True, make=lambda n: story(
    "s!();", "", "shot", "--at", "main.kix:1", "--ms", str(n), "-o", "a.png"))
limit("resolution", 8192, "E4014", slow=True, make=lambda n: story(
    "s!();", SYSTEM % f"s.resolution = std::screen::size({n}, {n});", *HEADLESS,
    script="capture a"))
limit("modes", 64, "E4014", slow=True, make=lambda n: page(
    "std::ui::after(ms(1), || deeper(2));",
    f"fn deeper(n: u32) {{ if n <= {n} {{ nav::call_with(|| {{ std::ui::after(ms(1), || "
    "deeper(n + 1)); Overlay(button!{ on_click = nav::back, t![\"Back\"] }) }); } }", "wait 2000"))
limit("reactive closures", 200_000, "E4014", margin=100, slow=True, make=lambda n: page(
    f"for _ in 0..{n}u32 {{ std::ui::effect(|| {{}}); }}"))
limit("nested closures", 256, "E4014", margin=3, slow=True, make=lambda n: page(
    f"nest({n});", "fn nest(n: u32) { if n > 0 { std::ui::effect(|| nest(n - 1)); } }"))
limit("rounds of signals", 100, "E4014", margin=2, slow=True, make=lambda n: page(
    "let (get, set) = std::ui::signal::<u32>(0);"
    f"std::ui::effect(|| if get() < {n} {{ set(get() + 1) }});"))
limit("timers", 1000, "E4014", slow=True, make=lambda n: page(
    f"for _ in 0..{n}u32 {{ std::ui::after(secs(9), || {{}}); }}"))
limit("sprites of a frame", 50_000, "E8304", slow=True, make=lambda n: story(
    'minigame("a", |s| s, f);', f"""use std::minigame::{{Controls, Frame, block}};
    #[signal] fn f(_: Controls) -> Frame<bool> {{
        let mut frame = Frame::new();
        for _ in 0..{n}u32 {{ frame.draw(block(vec2(2.0, 2.0), WHITE, vec2(9.0, 9.0))); }}
        frame
    }}""", *HEADLESS, "--story", script="wait 100\ncapture a"))
limit("menu rows", 1000, "1000 rows", slow=True, make=lambda n: story(
    'choice!{ id = "a", ' + numbered('t!["#"] => E::V#,', n) + "};",
    "enum E {" + numbered("V#,", n) + "}", *HEADLESS, "--story", script="key Up\ncapture a"))
limit("stored variable", 16 * MIB, "cannot", margin=MIB, slow=True, make=lambda n: story(
    "s!(); A[0][0] = true; s!();",
    f"static mut A: [[bool; 1024]; {n // 1024}] = [[false; 1024]; {n // 1024}];",
    "play", "--steps", "1", "--save", "a.save"))
limit("size of butai.ids", 256 * MIB, "256 MiB", slow=True, make=lambda n: story(
    's!(t!["A"]);', "", "translate", "--lang", "de",
    butai_ids=padded("", n, "t000000001\tline\t\t" + "A line of a usual length. " * 3 + "\n")))
