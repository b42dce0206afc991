"""Random integers. They favour bounds and repeats, where faults gather."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ojharness.contract.language.sampling.bulk import BULK, bulk_generator

if TYPE_CHECKING:
    from random import Random


def between(rng: Random, low: int, high: int) -> int:
    """A uniform integer. Scaling a float is fastest, and is even enough for all but the widest ranges."""
    width = high - low + 1
    return low + (int(rng.random() * width) if width < 2**40 else rng.randrange(width))


def uniform(rng: Random, low: int, high: int, count: int) -> list[int]:
    width, random = high - low + 1, rng.random
    if count >= BULK and width < 2**40 and abs(low) < 2**62:
        drawn: list[int] = bulk_generator(rng).randint(low, high + 1, count, dtype="int64").tolist()
        return drawn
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
    """A value: mostly uniform, often at or beside a bound, and sometimes of any order of magnitude."""
    chance = rng.random()
    if chance < 0.6 or high - low < 4:
        return between(rng, low, high)
    if chance < 0.82:
        return low if chance < 0.7 else high
    if chance < 0.88:
        return rng.choice((low + 1, high - 1, min(max(0, low), high)))
    return _any_scale(rng, low, high)


def pick_size(rng: Random, low: int, high: int, capped: bool) -> int:
    """A count or a length. It leans toward `high`, and more so if the caller has `capped` that."""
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
        return uniform(rng, low, high, count)
    if style < 0.6:
        if count <= 64:
            return [pick(rng, low, high) for _ in range(count)]
        ends = rng.choices((low, high), k=count)
        return [
            end if rng.random() < 0.2 else x
            for x, end in zip(uniform(rng, low, high, count), ends, strict=True)
        ]
    if style < 0.75:
        return rng.choices([pick(rng, low, high) for _ in range(between(rng, 2, 5))], k=count)
    if style < 0.81:
        return rng.choices((low, high), k=count)
    if style < 0.87:
        return [pick(rng, low, high)] * count
    values = uniform(rng, low, high, count)
    if style < 0.94:
        usual, share = min(max(0, low), high), rng.random() ** 2
        return [value if rng.random() < share else usual for value in values]
    return sorted(values, reverse=style < 0.97)


def pick_different(rng: Random, points: int, count: int) -> list[int]:
    """Different numbers below `points`: often close together, and often with both ends among them."""
    if points <= 4 * count + 100:
        return rng.sample(range(points), count)
    style = rng.random()
    if style < 0.2:
        start = rng.choice((0, between(rng, 0, points - 2 * count), points - 2 * count))
        return [start + code for code in rng.sample(range(2 * count), count)]
    codes = dict.fromkeys((0, points - 1)[:count] if style < 0.4 else ())
    while len(codes) < count:
        codes[between(rng, 0, points - 1)] = None
    return rng.sample(list(codes), count)
