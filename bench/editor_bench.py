"""How soon an editor hears of a mistake, and gets its completions, in a long story."""

import statistics
import tempfile
import time
from pathlib import Path

from lsp_client import Client
from measure import BUTAI, Options, print_row, run
from screenplay_bench import write_game

ERROR_LIMIT_MS, COMPLETION_LIMIT_MS = 100, 30
TRIALS_PER_RUN = 4


def print_times(name: str, seconds: list[float], limit: int) -> None:
    median = 1000 * statistics.median(seconds)
    print_row(name, f"{median:.1f} ms", f"slowest {1000 * max(seconds):.1f} ms", "",
              f"under {limit} ms", median < limit)


def measure(name: str, path: Path, after: str, mistake: str, half_typed: list[str],
            trials: int) -> None:
    """Each is typed on a new line, after a line in the second half that holds `after`."""
    client = Client(BUTAI)
    client.open(path)
    client.settle()
    text = client.texts[path]
    at = text.index("\n", text.index(after, len(text) // 2)) + 1
    errors, completions = [], []
    for trial in range(trials):
        client.edit(path, at, at, mistake)
        start = time.perf_counter()
        client.wait_for(lambda _: any(code[0] == "E" for code, _ in client.codes(path)))
        errors.append(time.perf_counter() - start)
        typed = half_typed[trial % len(half_typed)]
        question = client.params(path, at)
        question["position"]["character"] = len(typed)
        # The check of this edit is under way while the editor asks.
        client.edit(path, at, at + len(mistake), typed + "\n")
        start = time.perf_counter()
        found = client.request("textDocument/completion", question)
        completions.append(time.perf_counter() - start)
        assert found["items"], typed
        client.edit(path, at, at + len(typed) + 1, "")
        client.settle()
    client.close()
    print_times(f"An error in {name}", errors, ERROR_LIMIT_MS)
    print_times(f"Completion in {name}", completions, COMPLETION_LIMIT_MS)


def bench(options: Options) -> None:
    trials = TRIALS_PER_RUN * options.runs
    with tempfile.TemporaryDirectory() as folder:
        play = write_game(Path(folder).resolve(), options.lines, options.seed, japanese=True)
        measure("a screenplay", play, "■BG", "@set nerve0 = agreed0\n", ["-> ", "@", "@bg "],
                trials)
    options.need_tools()
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder).resolve()
        run([options.tools / "make-story", game, "--lines", str(options.lines)])
        measure("Kagari", game / "src/part0.kix", "\n    s!(who", "    let n: bool = 3;\n",
                ["    ", "    if F1", "    crate::", "    s!(render = |mut s| { s."], trials)
