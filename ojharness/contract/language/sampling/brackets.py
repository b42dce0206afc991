"""Balanced bracket sequences."""

from __future__ import annotations

from itertools import accumulate
from typing import TYPE_CHECKING

from ojharness.contract.language.sampling.numbers import between, pick_many

if TYPE_CHECKING:
    from random import Random


def random_brackets(rng: Random, pairs: int, kinds: list[str]) -> list[str]:
    """Each of the `kinds` is an opening and a closing character."""
    choices = iter(pick_many(rng, 0, len(kinds) - 1, pairs))
    text, due = [], []
    for step in _random_walk(rng, pairs):
        if step > 0:
            kind = kinds[next(choices)]
            text.append(kind[0])
            due.append(kind[1])
        else:
            text.append(due.pop())
    return text


def _random_walk(rng: Random, pairs: int) -> list[int]:
    """Steps up and down that never go below the start. A uniform walk is neither deep nor flat."""
    style = rng.random()
    if style < 0.3:
        depth = pairs if style < 0.1 else 1 if style < 0.2 else between(rng, 1, max(pairs, 1))
        hills, rest = divmod(pairs, max(depth, 1))
        return ([1] * depth + [-1] * depth) * hills + [1] * rest + [-1] * rest
    around = between(rng, 0, pairs) if style < 0.5 else 0
    steps = [1, -1] * (pairs - around) + [-1]
    rng.shuffle(steps)
    # Of all rotations, only the one that begins after the first lowest point stays up until its last step.
    heights = list(accumulate(steps))
    lowest = heights.index(min(heights))
    return [1] * around + steps[lowest + 1 :] + steps[:lowest] + [-1] * around
