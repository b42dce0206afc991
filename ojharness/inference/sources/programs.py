"""What the text of a program hints at, whatever its language. A hint is no fact: it only steers a search."""

import re
from collections.abc import Collection, Iterable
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
_STRING = r""""(?:[^"\\\n]|\\.){0,200}"|(?<![\w'])'(?:[^'\\\n]|\\.){0,200}'"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRING_OR_HASH_COMMENT = re.compile(rf"({_STRING})|#[^\n]*")
_QUOTED = re.compile(r"""[`"“'‘]([^`"“”'‘’\n]{1,40})[`"”'’]|\\texttt\{([^{}]{1,40})\}""")
_PLUS_A_LITTLE = re.compile(r"(\d+(?:[eE]|\s*(?:\*\*|\^|<<)\s*)\d\d?)\)?\s*([+-])\s*(\d{1,2})\b")
_THOUSANDS = re.compile(r"(?<=\d)(?:\\?,|\\ )(?=\d{3}\b)")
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


def literals_in_program(source: str, *, has_hash_comments: bool) -> list[int | str]:
    """The strings and the numbers that a program spells out, its comments aside."""
    pattern = _STRING_OR_HASH_COMMENT if has_hash_comments else _STRING_OR_COMMENT
    code = pattern.sub(lambda found: found[1] or " ", source[:_LONGEST_SOURCE])
    return _literals(code, [string[1:-1] for string in pattern.findall(code)])


def literals_in_statement(text: str) -> list[int | str]:
    """The words that a statement quotes, and its numbers, as in `998,244,353` or `10^{9}+7`."""
    plain = _THOUSANDS.sub("", re.sub("[{}]", "", text[:_LONGEST_SOURCE]))
    plain = re.sub(r"\\times|\\cdot", "*", plain)
    return _literals(plain, map("".join, _QUOTED.findall(text[:_LONGEST_SOURCE])))


def _literals(text: str, strings: Iterable[str]) -> list[int | str]:
    words = [word for string in strings for word in (string, *string.split()) if word]
    sums = {
        max(numbers_in(power), default=0) + int(sign + little)
        for power, sign, little in _PLUS_A_LITTLE.findall(text)
    }
    return [*dict.fromkeys(words), *sorted(numbers_in(text) | sums, reverse=True)]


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
