"""Each limit that is cheap to reach, from both sides. limits/measure.py tries all of them."""

import pytest
from harness import butai, write_files
from limits.catalog import LIMITS


@pytest.mark.parametrize("limit", [each for each in LIMITS if not each.is_slow],
                         ids=lambda limit: limit.name)
def test_both_sides(limit, tmp_path):
    for size in limit.inside, limit.outside:
        files, arguments = limit.make(size)
        done = butai(*arguments, cwd=write_files(tmp_path / str(size), files))
        output = done.stdout + done.stderr
        assert limit.is_kept(size, done.returncode, output), f"at {size}: {output[:2000]}"
