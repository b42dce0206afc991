"""What the drawers of one shaped file share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from ojharness.contract.generate.shapes.landmarks import Landmarks
from ojharness.contract.generate.shapes.numbers import NUMBERS, within
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.generate.shapes.span import Span
from ojharness.contract.generate.shapes.subjects import Kind, subjects_of
from ojharness.contract.language.tree import Contract

CASE_POSITION = "#"
_LARGEST_SCALE = 10**6


class Shaping:
    """The shapes in force, and what has been drawn that later values should know of."""

    def __init__(self, contract: Contract, recipe: Recipe, rng: Random) -> None:
        subjects = subjects_of(contract)
        self.recipe, self.rng = recipe, rng
        self.shapes = {one.name: one.shapes[0] for one in subjects} | dict(recipe.shapes)
        self.scale = round(_LARGEST_SCALE ** rng.uniform(0.1, 1))
        self.landmarks: Landmarks | None = None
        self.is_suspended = (
            False  # A shape broke a rule, so values are drawn as usual until that part is done.
        )
        self.inner_size: int | None = None  # The most for a count or a length inside a list.
        self.vocabularies: dict[object, list[str]] = {}
        self.case = 0
        self.lists = [(CASE_POSITION, 1)]  # For each list under way, its position's name and its length.
        self._inner_sizes = {one.name for one in subjects if one.kind is Kind.SIZE and one.lists}
        self._outer_sizes = {one.name for one in subjects if one.kind is Kind.SIZE and not one.lists}
        self._last_size = 0
        self._largest = min(contract.largest_size, recipe.size or contract.largest_size)

    def steps(self, name: str, shape: str, bounds: tuple[int, int], widest: int, count: int) -> list[int]:
        """`widest` is the most steps that the name has in any case."""
        low, high = bounds
        if name in self.recipe.scaled:
            high = min(high, max(low, round(widest * self.recipe.share)))
        if self.inner_size is not None and name in self._inner_sizes:
            high = min(high, max(low, self.inner_size))
        # For graphs: as many nodes as the most edges can all join; the edges of a tree; those of all pairs.
        nodes = max(self._last_size, 0)
        special = {
            "root": (1 + math.isqrt(1 + 8 * self._largest)) // 2,
            "sparse": nodes - 1,
            "complete": math.comb(nodes, 2),
        }
        span = Span(self.rng, low, high, count, self.scale, self.landmarks)
        steps = within(
            span.repeating(special[shape]) if shape in special else NUMBERS.get(shape, Span.uniform)(span),
            low,
            high,
        )
        self._last_size = steps[0] if name in self._outer_sizes else self._last_size
        return steps

    @contextmanager
    def suspended(self) -> Iterator[None]:
        before, self.is_suspended = self.is_suspended, True
        try:
            yield
        finally:
            self.is_suspended = before
