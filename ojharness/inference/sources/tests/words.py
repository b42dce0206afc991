"""The domain of a column that holds no plain numbers: choices, a pattern or an alphabet."""

import re
import string
from itertools import groupby

from ojharness.inference.facts import Choices, Pattern
from ojharness.inference.sources.tests.columns import MOST_DISTINCT, SIGN, Column

# Each class of characters, with how many of them must be seen for all to be assumed.
_CLASSES = ((string.ascii_lowercase, 7), (string.ascii_uppercase, 7), (string.digits, 5))
_WELL_SEEN = 2000  # Characters, after which one that has not come is taken to be barred.
_WELL_MEASURED = 50  # Words, after which the same goes for a shorter one.
_PLAIN_CHOICE = re.compile(r"[!-{}~\w]{1,30}")
_FEW_CHOICES = 8


def choices_of(column: Column) -> Choices | None:
    """The choices of a column, if it has a few words that come again and again."""
    options = sorted(token.decode(errors="replace") for token in column.distinct)
    repeats: float  # How often each must come on average.
    if len(options) <= _FEW_CHOICES // 2:
        repeats = 1.5
    elif len(options) <= _FEW_CHOICES:
        repeats = 3
    else:
        repeats = 10
    if not 2 <= len(options) <= min(MOST_DISTINCT, column.tokens / repeats) or column.lengths[1] == 1:
        return None
    if not all(_PLAIN_CHOICE.fullmatch(option) and ".." not in option for option in options):
        return None
    return Choices(tuple(options))


def pattern_of(column: Column) -> Pattern | None:
    """A pattern for a column, if its words share an outline, as `Alice` and `Bob` or `e4` and `a1` do."""
    if not column.outline or column.tokens < 2 or not all(map(str.isascii, column.alphabet)):
        return None
    if set(column.outline) == {SIGN}:
        return None
    pieces = []
    for kind, segment in zip(column.outline, column.segments, strict=True):
        least, most = segment.lengths
        least = 1 if least < most and column.tokens < _WELL_MEASURED else least
        if most == 1:
            repeat = ""
        elif least == most:
            repeat = f"{{{most}}}"
        else:
            repeat = f"{{{least},{most}}}"
        if kind == "0" and segment.is_integer and most > 1 and segment.numbers[0] > 0:
            pieces.append(f"[1-9][0-9]{{{least - 1},{most - 1}}}")
        elif kind == SIGN:
            signs = re.escape("".join(sorted(segment.alphabet)))
            pieces.append(f"[{signs}]" if len(segment.alphabet) > 1 else signs)
        else:
            pieces.append(f"[{alphabet_of(segment)}]{repeat}")
    return Pattern("".join(pieces))


def _run_key(numbered: tuple[int, str]) -> int | None:
    """A key that letters or digits share while their codes rise by one, and that all signs share."""
    at, char = numbered
    return ord(char) - at if char.isalnum() else None


def letters_of(column: Column) -> set[str]:
    """Guess the characters of a column: those that it has, and the rest of each class that it has many of."""
    letters = column.alphabet - {" "}
    for members, enough in _CLASSES:
        if column.characters < _WELL_SEEN and len(letters.intersection(members)) >= enough:
            letters |= set(members)
    return letters


def alphabet_of(column: Column) -> str:
    """Guess a column's alphabet, as a spec writes it. The shrinker prefers its first character."""
    letters = letters_of(column)
    ordered = sorted(letters, key=lambda c: (c != ".", c == "-", not c.islower(), not c.isalnum(), c))
    text = ""
    for _, run in groupby(enumerate(ordered), _run_key):
        chars = "".join(char for _, char in run)
        text += f"{chars[0]}-{chars[-1]}" if len(chars) > 3 and chars.isalnum() else chars
    return text or "a"
