"""Where a new seed goes in a line of a package's script, so that it makes another input of the same kind."""

import functools
import re

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.text import decode
from ojharness.model import SEED, ScriptLine

# As in `srand(atoi(argv[2]))`, `mt19937 rng(stoi(argv[2]))` and `seed = int(sys.argv[2])`.
_SEEDED_FROM = re.compile(
    r"(?i)\b(?:(\w*seed)\s*=|(?:srand\w*|\w*seed|Random|default_rng|mt19937\w* \w+)\s*[({])"
    r"(?:[\w:.]+\s*\(|\(\w[\w ]*\)|\s)*"
    r"(?:sys\.)?argv\[([1-9])\]\s*[);}\n]"
)
# As in `n, m, seed = map(int, sys.argv[1:])`.
_UNPACKED = re.compile(r"(?m)^[ \t]*([\w, ]+)=[^=\n]*\bargv\[1:\d*\]")


def with_open_seed(line: ScriptLine, *, is_validated: bool) -> ScriptLine | None:
    """The line with SEED among its arguments, or None if nothing shows where that would go.

    `is_validated` says that an input would be refused if its generator took the seed for something else.
    """
    if line.only_answers:
        return None
    if line.seed is not None:
        return line
    main = dict(line.generator.files).get(line.generator.main)  # A `build` script may have yet to write it.
    text = _text_of(main) if main else ""
    place = _place_of_seed(text, is_validated)
    if place is not None and place < len(line.args) and re.fullmatch("-?[0-9]+", line.args[place]):
        return replace(line, args=(*line.args[:place], SEED, *line.args[place + 1 :]))
    # testlib hashes all the arguments into its seed. But a generator that counts them may have optional ones.
    if "registerGen" in text and (is_validated or len(re.findall(r"\bargc\b", text)) <= 2):
        return replace(line, args=(*line.args, SEED))
    return None


@functools.lru_cache(maxsize=1)  # Most lines of a script call the generator of the line before.
def _text_of(main: Blob) -> str:
    return decode(main.read())


def _place_of_seed(text: str, is_validated: bool) -> int | None:
    """The index of the argument that seeds a program, unless the program also reads it as something else."""
    names = unpacked[1].replace(",", " ").split() if (unpacked := _UNPACKED.search(text)) else []
    if (direct := _SEEDED_FROM.search(text)) and text.count(f"argv[{direct[2]}]") == 1:
        variable, place = direct[1], int(direct[2]) - 1
    elif seeds := [name for name in names if name.lower() == "seed"]:
        variable, place = seeds[0], names.index(seeds[0])
    else:
        return None
    # The number of a test often seeds it and chooses its size. A mere seed is assigned once, and read once.
    uses = len(re.findall(rf"(?<![\w.]){variable}\b(?!\s*\()", text)) if variable else 0
    return place if is_validated or uses <= 2 else None
