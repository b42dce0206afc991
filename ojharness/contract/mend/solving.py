"""The setting of one part at which a comparison comes true."""

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.expressions import OPERATIONS

_SEARCHED = 100


def nearest_setting(difference: Callable[[int], Any], sign: str, span: tuple[int, int, int]) -> int:
    """The steps nearest the present ones at which `difference SIGN 0` holds, or which come closest to that.

    The difference is taken to be monotonic. For `==`, it is where it reaches or passes zero.
    """
    low, bad, high = span  # The search keeps a `bad` setting and a `good` one, and closes the gap.
    start = difference(bad)
    must_fall = start > 0 if sign == "==" else sign[0] == "<"
    if sign == "==":
        sign = "<=" if must_fall else ">="
    reached = OPERATIONS[sign]
    ends = (difference(low), low), (difference(high), high)
    at_end, good = min(ends) if must_fall else max(ends)
    if at_end == start:
        return bad
    if not reached(at_end, 0):
        return good
    guess = bad + int((good - bad) * start // (start - at_end))  # Most differences are linear.
    probes = [guess + 1, guess - 1, guess]
    while abs(good - bad) > 1:
        middle = probes.pop() if probes else (good + bad) // 2
        if good < middle < bad or bad < middle < good:
            if reached(difference(middle), 0):
                good = middle
            else:
                bad = middle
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
