"""The round numbers that setters choose as bounds, and how a person writes them."""

import math
from decimal import Decimal

Number = int | Decimal

_LONGEST_WRITTEN = 40  # Digits. Longer bounds become powers of ten.
_NEAR_ONE_IN = 200  # A value that falls short of a round number by at most this share stands for it.


def round_up(value: Number) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is not below the value."""
    power = 10 ** (len(str(max(math.ceil(value), 1))) - 1)
    return next(int(power * digit) for digit in (1, 2, 5, 10) if power * digit >= value)


def nearly_round(value: Number) -> Number:
    """The round bound that the largest of many values stands for: 100,000 for 99,987.

    Any other value is returned as it is, and so is one like 999, which is a bound of its own.
    """
    if value < 0:
        return -nearly_round(-value)
    digits = len(str(int(value)))
    if digits > _LONGEST_WRITTEN:
        return int(value if value == 10 ** (digits - 1) else 10**digits - 1)
    power = 10 ** (digits - 1)
    near = int(-(-int(value) // power) * power)
    shortfall = near - value
    return near if isinstance(value, int) and 1 < shortfall <= near // _NEAR_ONE_IN else value


def number_text(value: Number) -> str:
    """Write a number as a setter would, such as `2e5` for 200,000."""
    if not isinstance(value, int):
        return f"{value.normalize():f}"
    if value < 0:
        text = number_text(-value)
        return f"-({text})" if "-" in text else f"-{text}"
    digits = str(value)
    head = digits.rstrip("0")
    if len(digits) > _LONGEST_WRITTEN:
        return f"10**{len(digits) - 1}" if head == "1" else f"10**{len(digits)}-1"
    return f"{head}e{len(digits) - 1}" if len(head) == 1 and len(digits) > 4 else digits
