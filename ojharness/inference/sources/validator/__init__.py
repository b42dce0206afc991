"""What the source of an input validator says about its input. Nothing is run.

A Checktestdata script (`ctd.py`) or a C++ program (`cpp.py`) is translated into the few steps of `script.py`.
`walk.py` follows those steps once, with terms in place of values, and notes what every accepted input keeps.
Code that is not understood is taken to change the variables that it names, so it only costs facts.
"""

import re
from pathlib import PurePath

from ojharness.inference.reading import Reading
from ojharness.inference.sources.validator.ctd import ctd_script
from ojharness.inference.sources.validator.script import Unreadable
from ojharness.inference.sources.validator.walk import reading_of

_LONGEST = 100_000  # Characters.
_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++")


def read_validator(name: str, text: str) -> Reading | None:
    """Read a validator's source; the file's name tells its language. None if it gives no fact."""
    suffix = PurePath(name).suffix.lower()
    if len(text) > _LONGEST or suffix not in (".ctd", *_CPP_SUFFIXES):
        return None
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        if suffix == ".ctd":
            reading = reading_of(ctd_script(text))
        else:
            from ojharness.inference.sources.validator.cpp import cpp_script

            reading = reading_of(cpp_script(text))
    except (Unreadable, RecursionError):
        return None
    return reading if reading.facts else None
