"""What the text of a program hints at, whatever its language. A hint is no fact: it only steers a search."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

_NUMBER = re.compile(r"(?<![\w.])(\d[\d_']{0,30}(?:\.\d{1,9})?(?:[eE]\+?\d\d?)?)[uUlL]*(?![\w.])")
_POWER = re.compile(r"(?:(\d{1,3})\s*\*\s*)?\(?(?:(\d{1,2})\s*(?:\*\*|\^)|1[uUlL]*\s*<<)\s*(\d{1,2})\b")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
# Where the size of an array stands. The rest of such a place is searched for numbers.
_SIZE = re.compile(
    r"""
    (?: \b(?:int|long|short|char|bool|boolean|double|float|string|String|ll|LL)\b \s* \w* \s*
      | [\]>,] \s* \w* \s*
    ) \[ (?=([^\][\n]{1,30})\])                         # int a[200005], b[55][55]
    | \] \s* \* \s* (?=(\(?[\d_e*+ ]{1,30}))            # [0] * 200005
    | (?: \#define \s+ | \b ) (?i:max_?\w{0,4}|\w{0,4}_?max|mx\w?|[A-Z]{1,2}|size?)
      (?: \s*=\s* | [ \t]+ ) (?=(\(?[\d_'e.*+<() ]{1,30}))  # MAXN = 2e5 + 5
    """,
    re.VERBOSE,
)
_WIDE_READ = re.compile(r"""scanf\s*\(\s*"[^"\n]{0,80}%(?:ll|I64)|nextLong|parseLong""")
_NARROW_READ = re.compile(r"""scanf\s*\(\s*"[^"\n]{0,80}%d|nextInt|parseInt""")
_SMALLEST_CAPACITY, _LARGEST_CAPACITY = 10, 10**7
_TABLE_SIZES = (26, 27, 32, 64, 127, 128, 255, 256)  # Those of letters, bits and bytes.
_LONGEST_SOURCE = 200_000  # Characters. No more of a program is looked at.


class Hints(NamedTuple):
    """What a right solution and a submission suggest of the real bounds."""

    ceilings: Collection[int] = ()  # Of sizes.
    reads_64_bits: bool = False  # Whether the right solution takes care to, and does not for every number.

    @classmethod
    def of(cls, right: str, submission: str) -> "Hints":
        """The submission's arrays may be its fault, so they count only if the right solution has none."""
        reads_both = bool(_WIDE_READ.search(right) and _NARROW_READ.search(right))
        return cls(ceilings_in(right) or ceilings_in(submission), reads_both)


def numbers_in(source: str) -> set[int]:
    """The numbers that a program's text has, as in `200'000`, `2e5`, `2 * 10**5` or `1 << 18`."""
    plain = {int(Decimal(re.sub("[_']", "", text))) for text in _NUMBER.findall(source)}
    return plain | {
        int(times or 1) * int(base or 2) ** int(power) for times, base, power in _POWER.findall(source)
    }


def ceilings_in(source: str) -> set[int]:
    """The bounds that a program's arrays seem to be made for: 200,000 for `a[200005]`."""
    places = _SIZE.findall(_COMMENT.sub("", source[:_LONGEST_SOURCE]))
    capacities = {max(numbers_in("".join(groups)), default=0) for groups in places}
    return {
        _without_slack(capacity)
        for capacity in capacities
        if _SMALLEST_CAPACITY <= capacity <= _LARGEST_CAPACITY and capacity not in _TABLE_SIZES
    }


def _without_slack(capacity: int) -> int:
    """Keep only the first digit, since people add a little to a bound."""
    power = 10 ** (len(str(capacity)) - 1)
    return int(capacity // power * power)
