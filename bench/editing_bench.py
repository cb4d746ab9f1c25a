"""The language server and hot reload, on a translated game at three sizes."""

import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from lsp_client import Client
from measure import BUTAI, Options, add_growth_table
from saga import Saga

Times = defaultdict[str, list[float]]


def time_server(saga: Saga, runs: int, times: Times) -> None:
    path = saga.folder / "story.play"
    client = Client(BUTAI)
    client.open(path)
    client.ask("hover", path)  # It is answered once the game has been read.
    at = client.texts[path].rindex("@bg")
    mistake = "@set helped_Day0_1 += 1\n@if 3\n    Never.\n"
    for _ in range(runs):
        client.edit(path, at, at, mistake)
        start = time.perf_counter()
        client.wait_for(lambda _: client.codes(path))
        times["`lsp`: an error"].append(time.perf_counter() - start)
        client.edit(path, at, at + len(mistake), "")
        client.wait_for(lambda _: not client.codes(path))
        call = client.texts[path].index("Chapter 0")
        for method in "completion", "hover", "definition", "references", "semanticTokens/full":
            start = time.perf_counter()
            client.ask(method, path, call, context={"includeDeclaration": True})
            times[f"`lsp`: `{method}`"].append(time.perf_counter() - start)
    client.close()


def time_reloads(saga: Saga, folder: Path, runs: int, times: Times) -> None:
    """On the last line. The first reload also reads the workbook, so it is told apart."""
    path, script, trace = saga.folder / "story.play", folder / "script", folder / "trace"
    script.write_text("reload\n" * (runs + 1))
    with subprocess.Popen(
            [BUTAI, "run", saga.folder, "--at", saga.last_line, "--headless", "--script", script,
             "--out", folder / "out"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "BUTAI_TRACE": str(trace)}) as player:
        assert player.stdin and player.stdout
        for _ in player.stdout:
            path.write_text(path.read_text().replace("\n@end", " More.\n@end"))
            print(file=player.stdin, flush=True)
    events = [line.split() for line in trace.read_text().splitlines()]
    begun, ended = ([float(words[0]) for words in events if words[1] == f"reload-{what}"]
                    for what in ("begin", "end"))
    first, *later = (end - begin for begin, end in zip(begun, ended, strict=True))
    times["`run`: the first reload"], times["`run`: later ones"] = [first], later


def time_size(lines: int, seed: int, runs: int) -> dict[str, float]:
    times: Times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        saga = Saga(folder / "game", lines, seed)
        saga.translate()
        time_server(saga, runs, times)
        time_reloads(saga, folder, runs, times)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def bench(options: Options) -> None:
    add_growth_table("Request", options, [time_size(lines, options.seed, runs) for lines, runs in
                                          zip(options.sizes, (options.runs, options.runs, 1))])
