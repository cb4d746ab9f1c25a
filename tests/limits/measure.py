"""Tries every limit on the optimised build: at a tenth of it, just inside it and just outside.

    ./dev build && python3 tests/limits/measure.py [PART OF A NAME]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))
from harness import ROOT, write_files  # noqa: E402
from limits.catalog import LIMITS  # noqa: E402

CPU_SECONDS, ADDRESS_SPACE = 30, 6 << 30


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def run(limit, size):
    """Gives the status, the output, and the cost in words."""
    with tempfile.TemporaryDirectory() as folder:
        files, arguments = limit.make(size)
        write_files(Path(folder), files)
        # GNU time, since a child of this process would count its memory too.
        done = subprocess.run(
            ["time", "-f", "\n%U %S %M", os.environ.get("BUTAI", ROOT / "build/butai"), *arguments],
            cwd=folder, preexec_fn=cap, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    user, system, kib = map(float, figures.split())
    return done.returncode, output, f"{user + system:6.2f} s {kib / 1024:5.0f} MiB"


def measure(limit):
    sizes = max(limit.most // 10, 1), limit.inside, limit.outside
    runs = [run(limit, size) for size in sizes]
    print(f"{limit.name:26}{''.join(cost for _, _, cost in runs)}", flush=True)
    faults = [f"  WRONG at {size}, with status {status}: {output[:300]!r}\n"
              for size, (status, output, _) in zip(sizes[1:], runs[1:])
              if not limit.is_kept(size, status, output)]
    print(*faults, sep="", end="")
    return not faults


if __name__ == "__main__":
    print(f"{'':26}{'A tenth':>18}{'Inside':>18}{'Outside':>18}")
    sys.exit(not all([measure(each) for each in LIMITS if "".join(sys.argv[1:]) in each.name]))
