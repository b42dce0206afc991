"""The shapes of random trees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ojharness.contract.language.sampling.numbers import between

if TYPE_CHECKING:
    from random import Random

Shape = Literal["random", "deep", "path", "star", "caterpillar", "binary"]

# The share of connected graphs that keep their labels. A path from node 1 is a recursion's worst case.
IN_ORDER = 0.15

_WEIGHTS: dict[Shape, int] = {"random": 4, "deep": 2, "path": 1, "star": 1, "caterpillar": 1, "binary": 1}


def pick_shape(rng: Random, nodes: int) -> tuple[Shape, int]:
    """A shape, and the length of the spine should it be a caterpillar."""
    spine = between(rng, 1, max(1, nodes // 2))
    return rng.choices(list(_WEIGHTS), weights=list(_WEIGHTS.values()))[0], spine
