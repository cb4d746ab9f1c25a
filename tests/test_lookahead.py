"""Look-ahead: what the next steps need is loaded before they begin, and nothing else changes."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from harness import BUTAI, SANITIZERS
from playing import ARMS, GO, GREEN, Run, game, png, render, write_game
from test_window import display, wait_until  # noqa: F401

NEXT = "wait 400; key Enter"


@pytest.fixture
def unforeseen(tmp_path, monkeypatch):
    """The images that had to be loaded without having been looked ahead to."""
    monkeypatch.setenv("BUTAI_TRACE", str(tmp_path / "trace"))
    return lambda: [line.split()[2] for line in (tmp_path / "trace").read_text().splitlines()
                    if " image-unforeseen " in line]


def backdrops(names, size=(64, 64)):
    items = "".join(render(name,
                           f's.background().change(asset("{name}.png")).apply_animation(cut());')
                    for name in names)
    return items, {f"{name}.png": png(GREEN, size) for name in names}


@pytest.mark.parametrize("arm", [1, 2, 3])
def test_every_arm_and_every_draw_is_foreseen(tmp_path, unforeseen, arm):
    items, assets = backdrops("first one two three heads tails last".split())
    source = write_game(tmp_path, f"""s!(render = first);
        match choice!{{ id = "c", {ARMS} }} {{
            Go::Red => s!(render = one), Go::Green => s!(render = two), _ => s!(render = three) }}
        if rng_choose::<Int<0, 1>>() == 0 {{ s!(render = heads); }} else {{ s!(render = tails); }}
        s!(render = last);""", items + GO, assets)
    Run(source, f"{NEXT}; wait 900; key Digit{arm}; {NEXT}; {NEXT}; wait 400", "--seed", arm)
    assert unforeseen() == ["first.png"]
    assert (tmp_path / "trace").read_text().count(" step") == 5


def test_the_opening_is_loaded_behind_the_title_page(tmp_path, unforeseen):
    run = Run(game(tmp_path, "s!(render = green);"), "wait 900; click 340 351; wait 900; capture a",
              story=False)
    assert tuple(run["a"][5, 5]) == GREEN and unforeseen() == []


def test_it_leaves_no_trace(tmp_path):
    """An arm that is never taken counts, draws, unlocks, faults and names a broken image."""
    source = game(tmp_path, """
        match choice!{ id = "c", t!["Safe"] => Go::Green, t!["Not"] => Go::Red } {
            Go::Red => { N += 1; SEEN.write(true); s!(render = red); require(false); }
            _ => {}
        }
        if N == 0 { s!(render = green); } else { s!(render = blue); }""",
                  "static mut N: Int<0, 9> = 0; static SEEN: Meta<bool> = meta(false);\n",
                  {"red.png": b"broken"})
    run = Run(source, "wait 900; key Digit1; wait 400; capture a; assert-no-crash")
    assert tuple(run["a"][5, 5]) == GREEN and "error[" not in run.stderr
    assert "E1034" in Run(source, "wait 900; key Digit2; expect-crash").stderr


def test_only_what_is_over_the_budget_is_waited_for(tmp_path, display):  # noqa: F811
    """Each arm's picture takes 48 MiB, so two of the three fit."""
    items, assets = backdrops(["one", "two", "three"], (4096, 3072))
    source = write_game(tmp_path, f"""match choice!{{ id = "c", {ARMS} }} {{
        Go::Red => s!(render = one), Go::Green => s!(render = two), _ => s!(render = three) }}
        s!(render = one);""", items + GO, assets)
    trace = tmp_path / "trace"
    trace.touch()
    env = {**os.environ, **SANITIZERS, "DISPLAY": display, "XDG_RUNTIME_DIR": str(tmp_path),
           "SDL_AUDIODRIVER": "absent", "BUTAI_TRACE": str(trace)}

    def is_at_rest(pid):
        def switches():
            return [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
        before = switches()
        time.sleep(0.7)
        return switches() == before

    with subprocess.Popen([BUTAI, "run", source, "--story", "--data-dir", tmp_path / "data"],
                          env=env) as running:
        try:
            for steps, key in (2, "3"), (3, "Return"):
                wait_until(lambda: " frame " in trace.read_text() and is_at_rest(running.pid))
                subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "^main",
                                "windowfocus",
                                "--sync", "key", "--window", "0", key], env=env, check=True)
                wait_until(lambda: trace.read_text().count(" step ") == steps)
        finally:
            running.kill()
    waits = [line.split()[1:] for line in trace.read_text().splitlines() if " image-" in line]
    assert waits == [["image-unforeseen", "three.png"]]
