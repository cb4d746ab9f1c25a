"""The VM beside Lua."""

import statistics

from measure import BUTAI, HERE, Command, Options, report, run

WORKLOADS = ["fibonacci", "takeuchi", "array_sum", "sieve", "matrix_product", "sort_by_reference"]


def bench(options: Options) -> None:
    for name in WORKLOADS:
        butai: Command = [BUTAI, "call", HERE / "vm.kis", name]
        lua: Command = ["lua5.4", HERE / "vm.lua", name]
        if run(butai)[1].stdout != run(lua)[1].stdout:
            raise RuntimeError(f"{name}: Butai and Lua disagree")
        # In turns, so that a busy moment on the machine falls on both.
        pairs = [(run(butai)[0], run(lua)[0]) for _ in range(options.runs)]
        ours, theirs = (statistics.median(times) for times in zip(*pairs))
        report(f"`{name}`", f"{ours:.3f} s", f"Lua 5.4 {theirs:.3f} s", theirs / ours, 1)
