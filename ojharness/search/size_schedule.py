"""Which generator makes each file of a search, and how large: small first, and large now and then."""

from random import Random

from msgspec import Struct

from ojharness.generation.generators import GeneratorCall, Scale
from ojharness.model import Problem

_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, None)
_SMALL_SIZES = 8  # The rungs that most files stay on.
_MAGNITUDES = (2, 10, 100, 10_000, 10**6, None)
_SHARES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
_TINY = 4  # Up to this rung, a slow brute force is slow in the values and not in their number.


class SizeStep(Struct, frozen=True):
    """A place on the ladders of one recipe."""

    call: int
    size: int = 0
    magnitude: int = 0
    one_case: bool = False


class SizeSchedule(Struct, frozen=True):
    calls: tuple[GeneratorCall, ...]
    seed: int
    top: int  # The first rung at which the contract's sizes are all within reach.
    many_cases: bool
    least_cases: int

    @classmethod
    def of(cls, problem: Problem, calls: list[GeneratorCall], seed: int) -> "SizeSchedule":
        largest = problem.input.largest_size if problem.input else 0
        least = max(1, problem.input.min_cases) if problem.input else 1
        top = next(step for step, size in enumerate(_SIZES) if size is None or size >= largest)
        return cls(tuple(calls), seed, top, bool(problem.input and problem.input.multi_case), least)

    def step(self, index: int) -> tuple[SizeStep, int]:
        """With the seed for that file."""
        turn, which = divmod(index, len(self.calls))
        call = self.calls[which]
        seed = call.seed_for(self.seed, index)
        if not call.sized:
            return SizeStep(which), seed
        dice = seed >> 8
        if call.is_function:
            return SizeStep(which, turn if turn < len(_SHARES) else min(dice % 8, len(_SHARES) - 1)), seed
        rng, small = Random(dice), min(self.top + 1, _SMALL_SIZES)
        # A file of many cases explores a size by itself; files of one case need many turns at it.
        turns_per_size = 3 if self.many_cases else 24
        if turn < small * turns_per_size:
            return SizeStep(which, turn // turns_per_size, min(turn // 2, turn % len(_MAGNITUDES))), seed
        magnitude = min(rng.randrange(len(_MAGNITUDES) + 2), len(_MAGNITUDES) - 1)
        turn -= small * turns_per_size
        large = self.top + 1 - small
        # The first climb is quick. Later ones are rare, since one large file costs as much as hundreds.
        step, rest = divmod(turn, 2 if turn < 2 * (large + 4) else 6 if self.many_cases else 40)
        if rest or not large:
            return SizeStep(which, rng.randrange(small), magnitude), seed
        size = min(small + step % (large + 4), self.top)
        return SizeStep(which, size, magnitude, one_case=size == self.top and rng.random() < 0.75), seed

    def scale(self, step: SizeStep, most_cases: int | None = None) -> Scale:
        if self.calls[step.call].is_function:
            return Scale(share=_SHARES[step.size], most_cases=most_cases)
        size = None if step.size >= self.top else _SIZES[step.size]
        return Scale(size, _MAGNITUDES[step.magnitude], one_case=step.one_case, most_cases=most_cases)


class OracleLimit(Struct, frozen=True):
    """What a brute force is too slow for: one recipe's files from this size, or this magnitude, up."""

    call: int
    size: int | None = None
    magnitude: int | None = None
    cases: int = 0  # How many such a file may still hold.

    @classmethod
    def above(cls, step: SizeStep, cases: int, schedule: SizeSchedule) -> "OracleLimit | None":
        """For a file of so many cases that took too long. None if there is nothing smaller to try."""
        call, least = schedule.calls[step.call], schedule.least_cases
        if call.program or call.finite:
            return None
        # Fewer cases come first: that loses no kind of case. Two are enough for a state leak.
        fewer = max(least, cases // 30, min(2, cases - 1)) if cases > least else 0
        if step.size <= _TINY and not call.is_function and (step.magnitude or fewer):
            return cls(step.call, magnitude=step.magnitude, cases=fewer)
        return cls(step.call, size=step.size, cases=fewer) if step.size or fewer else None

    def covers(self, step: SizeStep) -> bool:
        if step.call != self.call:
            return False
        return step.size >= self.size if self.size is not None else step.magnitude >= (self.magnitude or 0)

    def in_words(self, schedule: SizeSchedule) -> str:
        call = schedule.calls[self.call]
        if self.cases:
            return "on some full files, so those got fewer cases"
        if self.size is None:
            return (
                f"on large values, so the search kept them within {_MAGNITUDES[(self.magnitude or 1) - 1]:,}"
            )
        if call.is_function:
            return f"for {call.name} with size={_SHARES[self.size]:g}, so the search stayed below that"
        at = "the full size" if self.size >= schedule.top else f"size {_SIZES[self.size]:,}"
        return f"at {at}, so the search stayed at or below size {_SIZES[self.size - 1]:,}"
