"""The proof that actors never deadlock, against brute force and at size."""

import os

import pytest
from harness import butai, diagnostics, write_files
from playing import png
from random_cast import MAP, Cast, Scheduler

CASTS = int(os.environ.get("CASTS", 30))
ASSETS = {"assets/map.csv": MAP, "assets/w.png": png("red", (12, 16))}


def deadlocks(game, *options):
    found = diagnostics(game, *options)
    assert {d["code"] for d in found} <= {"E8201", "W5009", "W5010"}, found
    return [d for d in found if d["code"] == "E8201"]


def assert_replays(game, report):
    done = butai("play", game, "--route", report["routes"][0])
    assert done.returncode == 1, done.stderr
    assert "E8201" in done.stderr


@pytest.mark.parametrize("part", range(2))
def test_random_casts_agree_with_brute_force(part, tmp_path):
    verdicts = []
    for seed in range(part, CASTS, 2):
        cast = Cast(seed)
        expected = Scheduler(cast).can_deadlock(limit=40 * CASTS)
        if expected is None:
            continue
        game = write_files(tmp_path, {"main.kix": cast.source(), **ASSETS}) / "main.kix"
        reports = deadlocks(game, *["--checker", "symbolic"] * part)
        assert bool(reports) == expected, f"seed {seed}"
        for report in reports:
            assert_replays(game, report)
        verdicts.append(expected)
    assert verdicts.count(True) >= CASTS // 15 <= verdicts.count(False)


def ring(name, size, level):
    """Each waits for the next one, so all must have begun for there to be a deadlock."""
    return "".join(
        f'const {name}{i}: Actor = actor("{name}{i}");\n'
        f"#[task] pushdown fn {name.lower()}{i}() {{ wait_ticks({i + 1}); "
        f"req_wait({name}{(i + 1) % size}, {level}, nod); }}\n" for i in range(size))


def start(name, members):
    return "".join(f"req({name}{i}, 3, {name.lower()}{i}); " for i in members)


def write_rings(folder, items, steps):
    source = f"#[task] pushdown fn nod() {{ wait_ticks(1); }}\n{items}" \
        f'#[entry] #[scene] pushdown fn Main() {{ s!(t!["Go"]);\n{steps}\njoin(); }}\n'
    return write_files(folder, {"main.kix": source}) / "main.kix"


def test_a_ring_of_eight_in_a_cast_of_thirty_two(tmp_path):
    items = ring("R", 8, 3) + "".join(ring(name, 8, 2) for name in "STU")
    game = write_rings(tmp_path, items, "".join(start(name, range(8)) for name in "STRU"))
    [report] = deadlocks(game)
    assert sum("waits for R" in note["message"] for note in report["notes"]) == 8
    assert_replays(game, report)


def test_rings_that_never_close_are_proved_one_by_one(tmp_path):
    """Together they have 3 to the power of 25 states, even if one task starts them all."""
    items = "".join(ring(name, 6, 3) for name in "RSTUV") + \
        'const BOSS: Actor = actor("Boss");\n#[task] pushdown fn begin() { ' + \
        "".join(start(name, range(5)) for name in "RSTUV") + "}\n"
    steps = "req(BOSS, 0, begin); join(); " + "".join(start(name, [5]) for name in "RSTUV")
    assert deadlocks(write_rings(tmp_path, items, steps)) == []


def test_a_ring_too_large_to_search_in_full_is_still_found(tmp_path):
    [report] = deadlocks(write_rings(tmp_path, ring("R", 14, 3), start("R", range(14))))
    assert sum("waits for R" in note["message"] for note in report["notes"]) == 14


@pytest.mark.parametrize("guard, count", [("F0 && !F39", 1), ("F0 && !F0", 0)])
def test_a_deadlock_behind_forty_flags(guard, count, tmp_path):
    flags = "".join(f"static mut F{i}: bool = false;\n" for i in range(40))
    asks = "".join(f'F{i} = choice!{{ id = "c{i}", render = |_| Screen::empty(), '
                   't!["a"] => Way::A, t!["b"] => Way::B } == Way::A;\n' for i in range(40))
    all_set = " && ".join(f"F{i}" for i in range(1, 39))
    game = write_rings(
        tmp_path, flags + "enum Way { A, B }\n" + ring("R", 2, 3),
        f"{asks}req(R0, 3, r0); if !({all_set} && {guard}) {{ join(); }} req(R1, 3, r1);")
    reports = deadlocks(game)
    assert len(reports) == count
    for report in reports:
        assert_replays(game, report)
