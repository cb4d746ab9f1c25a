"""Every limit's trial."""

from . import of_code, of_files, of_play, trials  # noqa: F401

LIMITS = trials.LIMITS
