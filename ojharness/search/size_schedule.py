"""Which generator makes each file of a search, and how large: small first, and large now and then."""

from random import Random

from msgspec import Struct

from ojharness.generation.generators import Recipe
from ojharness.generation.make_file import Scale
from ojharness.model import Problem

_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, None)
_SMALL_SIZES = 8  # The rungs that most files stay on.
_MAGNITUDES = (2, 10, 100, 10_000, 10**6, None)
_SHARES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_TINY = 4  # Up to this rung, a slow brute force is slow in the values and not in their number.


class Rung(Struct, frozen=True):
    """A place on the ladders of one recipe."""

    recipe: int
    size: int = 0
    magnitude: int = 0
    one_case: bool = False


class Schedule(Struct, frozen=True):
    recipes: tuple[Recipe, ...]
    seed: int
    top: int  # The first rung at which the contract's sizes are all within reach.
    many_cases: bool
    least_cases: int

    @classmethod
    def of(cls, problem: Problem, recipes: list[Recipe], seed: int) -> "Schedule":
        largest = problem.input.largest_size if problem.input else 0
        least = max(1, problem.input.min_cases) if problem.input else 1
        top = next(rung for rung, size in enumerate(_SIZES) if size is None or size >= largest)
        return cls(tuple(recipes), seed, top, bool(problem.input and problem.input.multi_case), least)

    def rung(self, index: int) -> tuple[Rung, int]:
        """With the seed for that file."""
        turn, which = divmod(index, len(self.recipes))
        recipe = self.recipes[which]
        seed = recipe.seed_for(self.seed, index)
        if not recipe.sized:
            return Rung(which), seed
        dice = seed >> 8
        if recipe.is_function:
            return Rung(which, turn if turn < len(_SHARES) else min(dice % 8, len(_SHARES) - 1)), seed
        rng, small = Random(dice), min(self.top + 1, _SMALL_SIZES)
        # A file of many cases explores a size by itself; files of one case need many turns at it.
        turns_per_size = 3 if self.many_cases else 24
        if turn < small * turns_per_size:
            return Rung(which, turn // turns_per_size, min(turn // 2, turn % len(_MAGNITUDES))), seed
        magnitude = min(rng.randrange(len(_MAGNITUDES) + 2), len(_MAGNITUDES) - 1)
        turn -= small * turns_per_size
        large = self.top + 1 - small
        # The first climb is quick. Later ones are rare, since one large file costs as much as hundreds.
        step, rest = divmod(turn, 2 if turn < 2 * (large + 4) else 6 if self.many_cases else 40)
        if rest or not large:
            return Rung(which, rng.randrange(small), magnitude), seed
        size = min(small + step % (large + 4), self.top)
        return Rung(which, size, magnitude, one_case=size == self.top and rng.random() < 0.75), seed

    def scale(self, rung: Rung, most_cases: int | None = None) -> Scale:
        if self.recipes[rung.recipe].is_function:
            return Scale(share=_SHARES[rung.size], most_cases=most_cases)
        size = None if rung.size >= self.top else _SIZES[rung.size]
        return Scale(size, _MAGNITUDES[rung.magnitude], one_case=rung.one_case, most_cases=most_cases)


class Ceiling(Struct, frozen=True):
    """What a brute force is too slow for: one recipe's files from this size, or this magnitude, up."""

    recipe: int
    size: int | None = None
    magnitude: int | None = None
    cases: int = 0  # How many such a file may still hold.

    @classmethod
    def above(cls, rung: Rung, cases: int, schedule: Schedule) -> "Ceiling | None":
        """For a file of so many cases that took too long. None if there is nothing smaller to try."""
        recipe, least = schedule.recipes[rung.recipe], schedule.least_cases
        if recipe.program or recipe.finite:
            return None
        # Fewer cases come first: that loses no kind of case. Two are enough for a state leak.
        fewer = max(least, cases // 30, min(2, cases - 1)) if cases > least else 0
        if rung.size <= _TINY and not recipe.is_function and (rung.magnitude or fewer):
            return cls(rung.recipe, magnitude=rung.magnitude, cases=fewer)
        return cls(rung.recipe, size=rung.size, cases=fewer) if rung.size or fewer else None

    def covers(self, rung: Rung) -> bool:
        if rung.recipe != self.recipe:
            return False
        return rung.size >= self.size if self.size is not None else rung.magnitude >= (self.magnitude or 0)

    def in_words(self, schedule: Schedule) -> str:
        recipe = schedule.recipes[self.recipe]
        if self.cases:
            return "on some full files, so those got fewer cases"
        if self.size is None:
            return (
                f"on large values, so the search kept them within {_MAGNITUDES[(self.magnitude or 1) - 1]:,}"
            )
        if recipe.is_function:
            return f"for {recipe.name} with size={_SHARES[self.size]:g}, so the search stayed below that"
        at = "the full size" if self.size >= schedule.top else f"size {_SIZES[self.size]:,}"
        return f"at {at}, so the search stayed at or below size {_SIZES[self.size - 1]:,}"
