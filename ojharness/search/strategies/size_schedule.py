"""Which generator makes each file of a search, and how large: small first, and large now and then."""

from __future__ import annotations

from random import Random

from msgspec import Struct

from ojharness.model import Problem
from ojharness.suites.inputs.generators import GeneratorCall, Scale

SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, None)
MAGNITUDES = (2, 10, 100, 10_000, 10**6, None)
SHARES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)

_SMALL_SIZES = 8  # So many of the sizes count as small, and most files have one of those.
_EXTRA_WEIGHT = 2  # A random magnitude or share is the largest this many times more often than another.
_STAY_AT_FULL_SIZE = 4  # Large files at the top of each climb, before the next begins.
_ONE_CASE_CHANCE = 0.75  # At the full size: one case may then use all that a file's totals allow.


class SizeStep(Struct, frozen=True):
    """How one file is to be made, as indices: into the schedule's calls, SIZES or SHARES, and MAGNITUDES."""

    call: int
    size: int = 0
    magnitude: int = 0
    one_case: bool = False


class SizeSchedule(Struct, frozen=True):
    """A step and a seed for each file's index, whatever was asked before. The generators take turns."""

    calls: tuple[GeneratorCall, ...]
    seed: int
    full_size: int  # The index of the first size at which all of the contract's sizes are within reach.
    many_cases: bool
    least_cases: int

    @classmethod
    def of(cls, problem: Problem, calls: list[GeneratorCall], seed: int) -> SizeSchedule:
        contract = problem.input or calls[0].legality.contract
        largest = contract.largest_size if contract else 0
        least = max(1, contract.min_cases) if contract else 1
        full_size = next(index for index, size in enumerate(SIZES) if size is None or size >= largest)
        return cls(tuple(calls), seed, full_size, bool(contract and contract.multi_case), least)

    def turn_of(self, index: int) -> int:
        """How many files the same generator has made before this one."""
        return index // len(self.calls)

    def seed_of(self, index: int) -> int:
        return self.calls[index % len(self.calls)].seed_for(self.seed, index)

    def step(self, index: int) -> SizeStep:
        turn, which = divmod(index, len(self.calls))
        call = self.calls[which]
        if not call.sized:
            return SizeStep(which)
        dice = self.seed_of(index) >> 8
        if call.is_function:
            random_share = min(dice % (len(SHARES) + _EXTRA_WEIGHT), len(SHARES) - 1)
            return SizeStep(which, turn if turn < len(SHARES) else random_share)
        opening = self._small_sizes * self._turns_per_small_size
        if turn < opening:
            return self._opening_step(which, turn)
        return self._later_step(which, turn - opening, Random(dice))

    def scale(self, step: SizeStep, most_cases: int | None = None) -> Scale:
        if self.calls[step.call].is_function:
            return Scale(share=SHARES[step.size], most_cases=most_cases)
        size = None if step.size >= self.full_size else SIZES[step.size]
        return Scale(size, MAGNITUDES[step.magnitude], one_case=step.one_case, most_cases=most_cases)

    @property
    def _small_sizes(self) -> int:
        return min(self.full_size + 1, _SMALL_SIZES)

    @property
    def _turns_per_small_size(self) -> int:
        """A file of many cases explores a size by itself; files of one case need many turns at it."""
        return 3 if self.many_cases else 24

    def _opening_step(self, which: int, turn: int) -> SizeStep:
        """Each small size in order, with the magnitudes in rotation. The first files keep small values."""
        return SizeStep(which, turn // self._turns_per_small_size, min(turn // 2, turn % len(MAGNITUDES)))

    def _later_step(self, which: int, turn: int, rng: Random) -> SizeStep:
        """A random small size, but now and then the next size of a climb to the full one."""
        magnitude = min(rng.randrange(len(MAGNITUDES) + _EXTRA_WEIGHT), len(MAGNITUDES) - 1)
        large_sizes = self.full_size + 1 - self._small_sizes
        climb_length = large_sizes + _STAY_AT_FULL_SIZE
        # The first climb is quick. Later ones are rare, since one large file costs as much as hundreds.
        turns_per_large_file = 2 if turn < 2 * climb_length else 6 if self.many_cases else 40
        large_files, turns_since_large = divmod(turn, turns_per_large_file)
        if turns_since_large or not large_sizes:
            return SizeStep(which, rng.randrange(self._small_sizes), magnitude)
        size = min(self._small_sizes + large_files % climb_length, self.full_size)
        return SizeStep(which, size, magnitude, size == self.full_size and rng.random() < _ONE_CASE_CHANCE)
