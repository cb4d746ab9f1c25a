"""A collection of signal functions beside a loop over Lua tables, and its memory in a long run."""

import statistics

from measure import BUTAI, HERE, Command, Options, measure_process, print_row, report, run

UPDATES = 10_000 * 2_000  # Objects and ticks, as in signals.kis.
GROWTH_ALLOWED = 1.05


def call(name: str) -> Command:
    return [BUTAI, "call", HERE / "signals.kis", name]


def peak_mib(name: str) -> float:
    return measure_process(call(name)).mib


def bench(options: Options) -> None:
    lua: Command = ["lua5.4", HERE / "signals.lua"]
    if run(call("crowd"))[1].stdout != run(lua)[1].stdout:
        raise RuntimeError("signals: Butai and Lua disagree")
    pairs = [(run(call("crowd"))[0], run(lua)[0]) for _ in range(options.runs)]
    ours, theirs = (UPDATES / 1e6 / statistics.median(times) for times in zip(*pairs))
    report("10,000 objects", f"{ours:.1f}M updates/s", f"Lua 5.4 {theirs:.1f}M/s",
           ours / theirs, 1)
    short, long = peak_mib("short_run"), peak_mib("long_run")
    print_row("Memory after a million ticks", f"{long:.1f} MiB", f"100,000 ticks {short:.1f} MiB",
              f"{long / short:.2f}×", "flat", long <= short * GROWTH_ALLOWED)
