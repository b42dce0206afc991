"""Shapes of single numbers, of lists of numbers and of indices."""

from collections.abc import Callable

from ojharness.contract.generate.shapes.hash_collisions import (
    against_dict,
    against_set,
    against_unordered_map,
)
from ojharness.contract.generate.shapes.span import Span
from ojharness.contract.language.primality import prime_near

Shape = Callable[[Span], list[int]]

_FEW = 20


def _identity(span: Span) -> list[int]:
    start = span.one if span.one + span.count - 1 <= span.high else span.nearest(span.high - span.count + 1)
    return list(range(start, start + span.count))


def _cycle(span: Span) -> list[int]:
    values = _identity(span)
    return values[1:] + values[:1]


def _zigzag(span: Span) -> list[int]:
    values = span.rising(span.count)
    return [values[-1 - at // 2] if at % 2 else values[at // 2] for at in range(span.count)]


def _organ_pipe(span: Span) -> list[int]:
    values = span.rising(span.count)
    return values[::2] + values[1::2][::-1]


def _powers(span: Span) -> list[int]:
    powers = [1 << bits for bits in range(max(span.high, 1).bit_length()) if 1 << bits >= span.low]
    return span.repeating(*powers or [span.high])


def _largest_power(span: Span) -> int:
    return 1 << max(span.high, 1).bit_length() - 1


def _largest_prime(span: Span) -> int:
    return (span.high.bit_length() < 200 and prime_near(span.high, span.low, span.high)) or span.high


def _aimed_at(landmark: str) -> Shape:
    def aim(span: Span) -> list[int]:
        return span.repeating(span.low + getattr(span.landmarks, landmark) if span.landmarks else span.high)

    return aim


OF_ANY_NUMBER: dict[str, Shape] = {
    "random": Span.uniform,
    "max": lambda span: span.repeating(span.high),
    "min": lambda span: span.repeating(span.low),
    "middle": lambda span: span.repeating(span.low + span.width // 2),
    "small": lambda span: span.uniform(span.nearest(0), span.one + 9),
    "large": lambda span: span.uniform(span.high - max(span.width // 100, 1)),
}
OF_A_VALUE: dict[str, Shape] = OF_ANY_NUMBER | {
    "scale": lambda span: span.uniform(span.nearest(0), span.one + span.scale),
    "prime": lambda span: span.repeating(_largest_prime(span)),
    "power": lambda span: span.repeating(_largest_power(span)),
    "all-ones": lambda span: span.repeating((1 << max(span.high + 1, 2).bit_length() - 1) - 1),
}
OF_A_LIST: dict[str, Shape] = OF_A_VALUE | {
    "increasing": lambda span: span.rising(span.count),
    "decreasing": lambda span: span.rising(span.count)[::-1],
    "equal": lambda span: span.repeating(span.any()),
    "two-values": lambda span: span.rng.choices((span.any(), span.any()), k=span.count),
    "few-values": lambda span: span.rng.choices([span.any() for _ in range(_FEW)], k=span.count),
    "identity": _identity,
    "countdown": lambda span: _identity(span)[::-1],
    "cycle": _cycle,
    "zigzag": _zigzag,
    "organ-pipe": _organ_pipe,
    "ends": lambda span: span.repeating(span.low, span.high),
    "powers": _powers,
}
AT_LANDMARKS: dict[str, Shape] = {name: _aimed_at(name) for name in ("hub", "deepest", "opposite")}
AGAINST_HASHES: dict[str, Shape] = {
    "anti-unordered-map": against_unordered_map,
    "anti-dict": against_dict,
    "anti-set": against_set,
}
NUMBERS = OF_A_LIST | AT_LANDMARKS | AGAINST_HASHES

# Two neighbouring values of a row, such as `l r`, as the shape of each.
OF_A_RANGE: dict[str, tuple[str, str]] = {
    "whole": ("min", "max"),
    "long": ("small", "large"),
    "prefixes": ("min", "increasing"),
    "suffixes": ("increasing", "max"),
    "points": ("increasing", "increasing"),
    "sliding": ("identity", "cycle"),
    "nested": ("identity", "decreasing"),
}
OF_A_ROUTE: dict[str, tuple[str, str]] = {
    "from-hub": ("hub", "random"),
    "diameter": ("opposite", "deepest"),
}


def within(values: list[int], low: int, high: int) -> list[int]:
    if low <= min(values) and max(values) <= high:
        return values
    return [low if value < low else high if value > high else value for value in values]


def made_distinct(values: list[int], high: int) -> list[int]:
    """Different values in the same order, each moved as little as can be. There must be room below `high`."""
    order = sorted(range(len(values)), key=values.__getitem__)
    moved, floor, ceiling = values.copy(), min(values), high - len(values) + 1
    for at in order:
        moved[at] = value = min(max(values[at], floor), ceiling)
        floor, ceiling = value + 1, ceiling + 1
    return moved
