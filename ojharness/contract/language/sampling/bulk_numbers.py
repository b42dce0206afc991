"""Many draws at once with numpy. Each gives the values, and leaves the state, that single draws would."""

from random import Random

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_SMALL_BOUND = 1024  # Below it, single draws are faster.


def _words(rng: Random, count: int) -> Integers:
    """The generator's next outputs of 32 bits."""
    return np.frombuffer(rng.getrandbits(32 * count).to_bytes(4 * count, "little"), "<u4").astype(np.int64)


def randoms(rng: Random, count: int) -> NDArray[np.float64]:
    """`rng.random()`, which takes 27 bits of one word and 26 of the next."""
    words = _words(rng, 2 * count)
    return (((words[::2] >> 5) << 26) + (words[1::2] >> 6)) / 2.0**53


def scaled(rng: Random, width: int | Integers, count: int) -> Integers:
    """`int(rng.random() * width)`"""
    return (randoms(rng, count) * width).astype(np.int64)


def below(rng: Random, bound: int, count: int) -> Integers:
    """`rng.randrange(bound)`, which takes the top bits of words until they are less than the bound."""
    found = np.empty(0, np.int64)
    while len(found) < count:
        tries = _words(rng, count - len(found)) >> (32 - bound.bit_length())
        found = np.concatenate([found, tries[tries < bound]])
    return found


def _below_falling(rng: Random, bound: int, count: int) -> Integers:
    """`rng.randrange` of `bound`, `bound - 1` and so on."""
    found, last = [], bound - count
    while bound > max(last, _SMALL_BOUND):
        bits = bound.bit_length()
        # Never more words than draws that are left with so many bits, or the state would run ahead.
        tries = _words(rng, min(bound - last, bound - (1 << bits - 1) + 1, bound // 16)) >> (32 - bits)
        taken = tries < bound - len(tries)
        # Whether a try near the bound counts depends on how many before it did.
        doubtful, more = np.flatnonzero((tries < bound) & ~taken), 0
        margins = bound - tries[doubtful] - np.cumsum(taken)[doubtful]
        for place, margin in zip(doubtful.tolist(), margins.tolist(), strict=True):
            if more < margin:
                taken[place] = True
                more += 1
        found.append(tries[taken])
        bound -= len(found[-1])
    return np.concatenate(
        [*found, np.array([rng.randrange(one) for one in range(bound, last, -1)], np.int64)]
    )


def _dealt(rng: Random, size: int, count: int) -> Integers:
    """Cards from `range(size)`: each turn takes one from a random place, and moves the last card there."""
    turns, picks = np.arange(count), _below_falling(rng, size, count)
    places, turns_by_place = np.divmod(np.sort(picks * count + turns), count)
    is_again = places[1:] == places[:-1]
    is_final = np.append(~is_again, True)
    # The card that a turn moves came with the last turn to pick its place, or has lain there from the start.
    filled_by = np.full(size, -1)
    filled_by[places[is_final]] = turns_by_place[is_final]
    origin = filled_by[size - 1 - turns]
    origin = np.where(origin < 0, turns, origin)  # A turn that picks the last card moves none.
    while not np.array_equal(earlier := origin[origin], origin):
        origin = earlier
    picks[turns_by_place[1:][is_again]] = size - 1 - origin[turns_by_place[:-1][is_again]]
    return picks


def shuffled(rng: Random, size: int) -> Integers:
    """`list(range(size))` after `rng.shuffle`, which deals all cards but one, to the end of the list."""
    if size < 2:
        return np.arange(size)
    dealt = _dealt(rng, size, size - 1)
    return np.append(dealt, size * (size - 1) // 2 - dealt.sum())[::-1]


def sample(rng: Random, size: int, count: int) -> Integers:
    """`rng.sample(range(size), count)`, which goes about it in another way if it takes only a few."""
    if not 0 < size <= 3 * count:
        return np.array(rng.sample(range(size), count), np.int64)
    return _dealt(rng, size, count)
