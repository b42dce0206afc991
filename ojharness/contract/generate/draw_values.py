"""Random values of one domain. They favour bounds and repeats, where faults gather."""

import math
from collections.abc import Callable
from decimal import Decimal
from random import Random
from typing import Any

from ojharness.contract.analysis.sizes import Sizes
from ojharness.contract.expressions import evaluator
from ojharness.contract.generate.pins import Pin
from ojharness.contract.simplest import from_steps, step_bounds, to_steps
from ojharness.contract.tree import Case, Choices, Decimals, Domain, Env, Integers, Strings

_CHARACTERS_PER_VALUE = 8  # A character costs far less time and memory than a number.


class DeadEnd(Exception):
    """The values drawn so far cannot be completed to a legal case."""


class DrawState:
    """The state of one attempt at a case."""

    __slots__ = ("caps", "magnitude", "rng", "room", "size", "spent")

    def __init__(self, rng: Random, room: int) -> None:
        self.rng = rng
        self.room = room
        self.size: int | None = None
        self.magnitude: int | None = None
        self.caps: dict[str, int] = {}  # What the file's totals leave for a name.
        self.spent = 0

    def spend(self, values: int) -> None:
        if self.spent + values > self.room:
            raise DeadEnd(f"a case would have more than {self.room:,} values")
        self.spent += values


DrawPart = Callable[
    [DrawState, Case, Env], None
]  # A number that is already in the record stays, if it is legal.


def between(rng: Random, low: int, high: int) -> int:
    width = high - low + 1
    return low + (int(rng.random() * width) if width < 2**40 else rng.randrange(width))


def _uniform(rng: Random, low: int, high: int, count: int) -> list[int]:
    width, random = high - low + 1, rng.random
    if width < 2**40:
        return [low + int(random() * width) for _ in range(count)]
    bits, getrandbits = width.bit_length() + 16, rng.getrandbits
    return [low + getrandbits(bits) % width for _ in range(count)]


def _any_scale(rng: Random, low: int, high: int) -> int:
    """Small and large distances from the simplest value are equally likely."""
    centre = min(max(0, low), high)
    reach = 1 << between(rng, 0, max(high - centre, centre - low).bit_length())
    return between(rng, max(low, centre - reach), min(high, centre + reach))


def pick(rng: Random, low: int, high: int) -> int:
    chance = rng.random()
    if chance < 0.6 or high - low < 4:
        return between(rng, low, high)
    if chance < 0.82:
        return low if chance < 0.7 else high
    if chance < 0.88:
        return rng.choice((low + 1, high - 1, min(max(0, low), high)))
    return _any_scale(rng, low, high)


def pick_size(rng: Random, low: int, high: int, capped: bool) -> int:
    chance = rng.random()
    if chance < (0.4 if capped else 0.25):
        return high
    if chance < (0.7 if capped else 0.35):
        return between(rng, high - (high - low) // 4, high)
    if chance < (0.9 if capped else 0.6):
        return between(rng, low, high)
    return low if not capped and chance < 0.7 else _any_scale(rng, low, high)


def pick_many(rng: Random, low: int, high: int, count: int) -> list[int]:
    """A list in one of several styles, since independent draws almost never repeat or line up."""
    style = rng.random()
    if style < 0.45:
        return _uniform(rng, low, high, count)
    if style < 0.6:
        if count <= 64:
            return [pick(rng, low, high) for _ in range(count)]
        ends = rng.choices((low, high), k=count)
        return [
            end if rng.random() < 0.2 else x
            for x, end in zip(_uniform(rng, low, high, count), ends, strict=True)
        ]
    if style < 0.75:
        return rng.choices([pick(rng, low, high) for _ in range(between(rng, 2, 5))], k=count)
    if style < 0.81:
        return rng.choices((low, high), k=count)
    if style < 0.87:
        return [pick(rng, low, high)] * count
    values = _uniform(rng, low, high, count)
    if style < 0.94:
        usual, share = min(max(0, low), high), rng.random() ** 2
        return [value if rng.random() < share else usual for value in values]
    return sorted(values, reverse=style < 0.97)


class ValueDrawer:
    """The values of one name. Those of every domain but strings are drawn as integers, called steps."""

    def __init__(self, name: str, domain: Domain, sizes: Sizes, pin: Pin | None) -> None:
        self.name = name
        self.domain = domain
        self.pin = pin
        self.is_size = name in sizes.names or isinstance(domain, Strings)
        self.is_index = name in sizes.indexed
        self.options: tuple[Any, ...] = ()
        if isinstance(domain, Choices):
            self.options = (
                tuple(word for word in domain.options if pin and word in pin.words) or domain.options
            )
            self.is_size = False
        else:
            self.low, self.high = evaluator(domain.low), evaluator(domain.high)
        self.is_plain = isinstance(domain, Integers)

    def bounds(self, env: Env) -> tuple[int, int]:
        """The legal steps (or lengths) that the pin allows."""
        if self.options:
            return 0, len(self.options) - 1
        low, high = self.low(env), self.high(env)
        if self.pin and self.pin.span:
            low, high = max(low, self.pin.span[0]), min(high, self.pin.span[1])
        if isinstance(self.domain, Decimals):
            low, high = step_bounds(low, high, self.domain)
        elif isinstance(self.domain, Strings):
            low = max(low, 0)
        if low > high:
            raise DeadEnd(f"no value is left for {self.name}")
        if self.pin and self.pin.end:
            return (low, low) if self.pin.end == "min" else (high, high)
        return low, high

    def window(self, draw: DrawState, env: Env, at_least: int = 1) -> tuple[int, int]:
        """The bounds under the caps on size and magnitude, but with room for `at_least` values."""
        low, high = self.bounds(env)
        if self.is_size:
            high = min(high, draw.caps.get(self.name, high))
            if low > high:
                raise DeadEnd(f"the total leaves too little for {self.name}")
            if draw.size is not None and not self.pin:
                high = min(high, max(draw.size, low + at_least - 1))
            return low, high
        if draw.magnitude is None or self.is_index or self.pin or self.options:
            return low, high
        centre, reach = min(max(0, low), high), draw.magnitude
        if isinstance(self.domain, Decimals):
            reach *= 10**self.domain.max_places
        reach = max(
            reach, at_least - 1 if at_least > min(high, centre + reach) - max(low, centre - reach) + 1 else 0
        )
        return max(low, centre - reach), min(high, centre + reach)

    def one(self, draw: DrawState, env: Env) -> Any:
        low, high = self.window(draw, env)
        if self.options:
            return draw.rng.choice(self.options)
        step = (
            pick_size(draw.rng, low, high, draw.size is not None)
            if self.is_size
            else pick(draw.rng, low, high)
        )
        return step if self.is_plain else self.values([step], draw, env)[0]

    def many(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        low, high = self.window(draw, env)
        return self.values(pick_many(draw.rng, low, high, count), draw, env)

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        domain = self.domain
        if isinstance(domain, Decimals):
            return [from_steps(step, domain) for step in steps]
        if isinstance(domain, Strings):
            return self.strings(steps, domain, draw, env)
        return [self.options[step] for step in steps] if self.options else steps

    def strings(self, lengths: list[int], domain: Strings, draw: DrawState, env: Env) -> list[str]:
        if self.pin and self.pin.words:
            if not self.low(env) <= len(word := str(self.pin.words[0])) <= self.high(env):
                raise DeadEnd(f"the pin of {self.name} has the wrong length")
            return [word] * len(lengths)
        draw.spend(math.ceil(sum(lengths) / _CHARACTERS_PER_VALUE))
        rng, letters = draw.rng, domain.alphabet.replace(" ", "")
        if (
            draw.magnitude is not None and len(letters) > 10
        ):  # Every symbol of a small alphabet has a meaning.
            letters = letters[: draw.magnitude + 2]
        text = [letters[step] for step in pick_many(rng, 0, len(letters) - 1, sum(lengths))]
        strings, start = [], 0
        for length in lengths:
            if " " in domain.alphabet and length > 2:
                for at in _uniform(rng, start + 1, start + length - 2, between(rng, 0, length // 3)):
                    text[at] = " "
            strings.append("".join(text[start : start + length]))
            start += length
        return strings

    def allows(self, value: int | Decimal, env: Env) -> bool:
        """Whether a number that a rule calls for is legal here."""
        if self.options:
            return value in self.options
        low, high = self.bounds(env)
        return low <= (to_steps(value, self.domain) if isinstance(self.domain, Decimals) else value) <= high
