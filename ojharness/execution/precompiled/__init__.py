"""Work that many compilations would repeat, done once in the background."""

import os

from ojharness.errors import UsageError
from ojharness.model import MIB

SETTING = "JUDGE_PRECOMPILED_MIB"
PAYS_AT_ONCE = 6  # So many programs save more time than precompiling for them takes.

_DEFAULT_MIB = 1024


def most_precompiled_bytes() -> int:
    """For all of them together. 0 turns them off."""
    wanted = os.environ.get(SETTING) or str(_DEFAULT_MIB)
    if not (wanted.isascii() and wanted.isdigit()):
        raise UsageError(f"{SETTING} must be a whole number of MiB, and is '{wanted}'")
    return int(wanted) * MIB
