"""Text as it is drawn: where vertical and right-to-left lines lie, and how they are revealed."""

import numpy as np
from playing import Run, render, write_game

NASKH = 'const ARABIC: FontAsset = system_font("truetype/noto/NotoNaskhArabic-Regular.ttf");\n'
RED = "text_style(40, hex(0xFF0000))"


def ink(picture):
    """The left, top, right and bottom of all that is red."""
    rows, columns = np.nonzero(picture[..., 0] - picture[..., 1] > 128)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_a_vertical_label_turns_latin_and_takes_vertical_forms(tmp_path):
    def label(name, words):
        return render(name, f"""let e = s.entity(EntityId(1));
            e.opacity().change(1.0).apply_animation(instant());
            e.position().change(point(600, 100)).apply_animation(instant());
            e.label().set_style({RED}.vertical(true));
            e.label().change("{words}").apply_animation(cut());""", "Screen::empty()")

    game = write_game(tmp_path, "s!(render = word); s!(render = bar); s!(render = stop);",
                      label("word", "summer") + label("bar", "ー") + label("stop", "。"))
    run = Run(game, "; ".join(f"wait 500; capture {name}; key Enter" for name in "abc"), "--story")
    left, top, right, bottom = ink(run["a"])
    assert 610 < left < right < 650 and bottom - top > 4 * (right - left)
    left, top, right, bottom = ink(run["b"])
    assert abs((left + right) / 2 - 630) < 3 and bottom - top > 4 * (right - left)
    left, top, right, bottom = ink(run["c"])
    assert left > 630 and bottom < 120


def test_arabic_is_revealed_from_the_right_in_a_fallback_font(tmp_path):
    style = f"s.hud().set_window_style(Some(std::screen::window_style().text({RED})));"
    game = write_game(tmp_path, 's!(render = red, t!["منارة " ![""](click_wait()) "الميناء"]);',
                      NASKH + render("red", style))
    run = Run(game, "wait 2000; capture half; key Enter; wait 2000; capture all", "--story")
    half, whole = ink(run["half"]), ink(run["all"])
    assert half[2] == whole[2] > 1130
    assert whole[0] < half[0] - 60
    # Five empty boxes would be five ems wide.
    assert half[2] - half[0] < 120
