"""`./dev fuzz`: runs libFuzzer on each target in turn, or replays one input."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus

BUILD = corpus.ROOT / "build/fuzz"
PROGRAM = BUILD / "butai-fuzz"
# The engine's own budgets allow some seconds and 1 GiB, and the sanitizers multiply both.
LIMITS = ["-timeout=60", "-rss_limit_mb=4096", "-close_fd_mask=1"]
WORD = re.compile(rb"[A-Za-z_][\w-]{2,20}")


def environment(scratch):
    return {"ASAN_OPTIONS": "quarantine_size_mb=32:malloc_context_size=8",
            "UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, "XDG_CACHE_HOME": str(scratch)}


def write_dictionary(seeds, path):
    """The words of the seeds, so that each can turn up in any other."""
    words = {word for seed in seeds.iterdir() for word in WORD.findall(seed.read_bytes())}
    path.write_bytes(b"".join(b'"%b"\n' % word for word in sorted(words | {b"0"})[:10000]))


def fuzz(target, seconds, scratch):
    """Prints a line of figures. False after a finding."""
    folder, env = BUILD / "targets" / target, environment(scratch)
    corpus.write_seeds(PROGRAM, target, folder / "seeds", scratch, env)
    write_dictionary(folder / "seeds", folder / "dictionary")
    (folder / "corpus").mkdir(exist_ok=True)
    inputs = [folder / "corpus", folder / "seeds", *corpus.FINDINGS.glob(target)]
    with open(folder / "log", "wb") as log:
        done = subprocess.run(
            [*corpus.command(PROGRAM, target, scratch), *LIMITS, f"-max_total_time={seconds}",
             f"-dict={folder}/dictionary", f"-artifact_prefix={folder}/", "-print_final_stats=1",
             "-entropic_scale_per_exec_time=1", "-mutate_depth=2", *inputs], stderr=log, env=env)
    text = (folder / "log").read_text(errors="replace")
    runs, edges = (int(("0", *re.findall(pattern, text))[-1])
                   for pattern in (r"executed_units: (\d+)", r" cov: (\d+)"))
    verdict = f"  FAILED: see {folder / 'log'}" if done.returncode else ""
    print(f"{target:18} {runs:10,} runs {edges:7,} edges{verdict}", flush=True)
    return not done.returncode


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("target", nargs="?", default="all",
                        choices=["all", *corpus.targets(PROGRAM)])
    parser.add_argument("seconds", nargs="?", default=60, type=int, help="for each target")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run only this input")
    options = parser.parse_args()
    if options.seconds < 1 or (options.replay and options.target == "all"):
        parser.error("name a target to replay on, or at least one second to fuzz for")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.replay:
            return subprocess.run([*corpus.command(PROGRAM, options.target, scratch), *LIMITS,
                                   options.replay.resolve()], env=environment(scratch)).returncode
        chosen = corpus.targets(PROGRAM) if options.target == "all" else [options.target]
        return int(not all([fuzz(target, options.seconds, scratch) for target in chosen]))


if __name__ == "__main__":
    sys.exit(main())
