"""The round numbers that setters choose as bounds, and how a person writes them."""

import math
from decimal import Decimal

Number = int | Decimal

_LONGEST_WRITTEN = 40  # Digits. Longer bounds become powers of ten.


def round_up(value: Number) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is not below it."""
    power = 10 ** (len(str(max(math.ceil(value), 1))) - 1)
    return next(int(power * digit) for digit in (1, 2, 5, 10) if power * digit >= value)


def nearly_round(value: Number) -> Number:
    """What the largest of many values stands for: 99,987 for 100,000. But 999 is a bound of its own."""
    if value < 0:
        return -nearly_round(-value)
    digits = len(str(int(value)))
    if digits > _LONGEST_WRITTEN:
        return int(value if value == 10 ** (digits - 1) else 10**digits - 1)
    power = 10 ** (digits - 1)
    near = int(-(-int(value) // power) * power)
    return near if isinstance(value, int) and 1 < near - value <= near // 200 else value


def number_text(value: Number) -> str:
    if not isinstance(value, int):
        return f"{value.normalize():f}"
    if value < 0:
        return f"-({text})" if "-" in (text := number_text(-value)) else f"-{text}"
    digits = str(value)
    head = digits.rstrip("0")
    if len(digits) > _LONGEST_WRITTEN:
        return f"10**{len(digits) - 1}" if head == "1" else f"10**{len(digits)}-1"
    return f"{head}e{len(digits) - 1}" if len(head) == 1 and len(digits) > 4 else digits
