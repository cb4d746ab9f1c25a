"""Running the real binary, for every test."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUTAI = Path(os.environ.get("BUTAI", ROOT / "build/sanitize/butai")).resolve()
# Statuses that Butai never uses, so that a sanitizer's report cannot pass for a game's error.
# The smaller quarantine and stacks take a fifth off each of thousands of short runs.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99:quarantine_size_mb=16:malloc_context_size=8",
              "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}
MANIFEST = '[project]\nname = "test"\nversion = "0.1.0"\nentry = "main.kix"\n' \
    '[toolchain]\nkagari = "0.1"\n'


def butai(*arguments, cwd=None, env=None, timeout=120):
    """Runs a command that may fail but must not crash."""
    done = subprocess.run([BUTAI, *map(str, arguments)], cwd=cwd, timeout=timeout,
                          env={**os.environ, **SANITIZERS, **(env or {})},
                          stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", errors="replace")
    assert 0 <= done.returncode <= 5, f"status {done.returncode}\n{done.stderr[-6000:]}"
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def diagnostics(path, *arguments, **options):
    done = butai("check", path, "--json", *arguments, **options)
    # Otherwise a mistyped option would pass for a clean game.
    assert done.returncode in (0, 1), done.stderr
    return json_lines(done)


def write_files(folder, files):
    """Writes {name: text or bytes} below `folder`, and returns the folder."""
    for name, contents in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return folder
