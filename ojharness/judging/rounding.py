"""Whether two numbers differ only in how far they were rounded when they were printed."""

import re
from collections.abc import Iterable

from ojharness.model import Rounding

FINE_PLACES = 6  # A number with so many places is taken for an approximation, however it was printed.

_NUMBER = re.compile(rb"[+-]?(?=\.?[0-9])[0-9]{0,400}(?:\.([0-9]{0,400}))?([eE][+-]?[0-9]{1,3})?")
_STREAM_DIGITS = 6  # The significant digits that `cout` and `%g` print.
_STREAM_ERROR = "5e-6"


def places_of(token: bytes) -> int | None:
    """How many decimal places a number has, or None for any other token. An exponent counts as fine."""
    if not (number := _NUMBER.fullmatch(token)):
        return None
    return FINE_PLACES if number[2] else len(number[1] or b"")


def most_places(texts: Iterable[bytes]) -> int:
    return max((places_of(token) or 0 for text in texts for token in text.split()), default=0)


def is_exact(rounding: Rounding, expected: bytes, got: bytes) -> bool:
    """Whether both are printed alike, and so coarsely that any difference is a real one."""
    places = places_of(expected)
    return places is not None and places == places_of(got) and places <= rounding.exact_places


def is_rounded(rounding: Rounding, expected: bytes, got: bytes) -> bool:
    """Whether they agree as far as the coarser of them goes."""
    from decimal import Decimal

    answer_places, output_places = places_of(expected), places_of(got)
    if answer_places is None or output_places is None:
        return False
    answer, output = Decimal(expected.decode()), Decimal(got.decode())
    error = abs(answer - output)
    if len(answer.as_tuple().digits) <= _STREAM_DIGITS and error <= Decimal(_STREAM_ERROR) * abs(answer):
        return True
    places = min(max(answer_places, rounding.answer_places), max(output_places, rounding.output_places))
    # A whole unit allows for ties and for truncation. In the first place, that would be too much.
    return error <= (Decimal("0.05") if places <= 1 else Decimal(10) ** -places)
