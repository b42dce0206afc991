"""The setting of one knob at which a comparison comes true."""

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.expressions import OPERATIONS

_SEARCHED = 100


def nearest_setting(difference: Callable[[int], Any], sign: str, span: tuple[int, int, int]) -> int:
    """The steps nearest the present ones at which `difference SIGN 0` holds, or which come closest to that.

    The difference is taken to be monotonic. For `==`, it is where it reaches or passes zero.
    """
    low, bad, high = span
    start = difference(bad)
    falls = start > 0 if sign == "==" else sign[0] == "<"
    reached = OPERATIONS[("<=" if falls else ">=") if sign == "==" else sign]
    at_end, good = (min if falls else max)((difference(end), end) for end in (low, high))
    if not reached(at_end, 0) or at_end == start:
        return bad if at_end == start else good
    guess = bad + int((good - bad) * start // (start - at_end))  # Most differences are linear.
    probes = [guess + 1, guess - 1, guess]
    while abs(good - bad) > 1:
        middle = probes.pop() if probes else (good + bad) // 2
        if min(good, bad) < middle < max(good, bad):
            good, bad = (middle, bad) if reached(difference(middle), 0) else (good, middle)
    return good


def nearest_element(values: list[Any], wanted: Any) -> int:
    if isinstance(wanted, str):
        return 0
    if len(values) > _SEARCHED:  # Each of many queries may ask.
        return int(wanted) % len(values)
    return min(range(len(values)), key=lambda at: abs(values[at] - wanted))


def nearest_pair(values: list[Any], wanted: Any) -> tuple[int, int]:
    """Two positions whose values add up to about `wanted`."""
    order = sorted(range(len(values)), key=values.__getitem__)
    left, right, misses = 0, len(order) - 1, []
    while left < right:
        miss = values[order[left]] + values[order[right]] - wanted
        misses.append((abs(miss), order[left], order[right]))
        left, right = (left + 1, right) if miss < 0 else (left, right - 1)
    return min(misses)[1:]
