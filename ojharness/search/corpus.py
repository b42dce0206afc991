"""What a search has tried so far, and the inputs among those that are worth building on."""

import re
from array import array
from collections import deque
from collections.abc import Sequence
from random import Random
from statistics import median
from typing import NamedTuple

from ojharness.base.blobs import Blob
from ojharness.model import Test
from ojharness.search.candidate import VALIDATOR, Candidate, Observation, Outcome
from ojharness.search.tuning import TUNING

Shapes = tuple[tuple[str, str], ...]

_NUMBER_ABOVE_ONE = re.compile(rb"[0-9]{2,}|[2-9]")


class Run(NamedTuple):
    """An input that the submission passed, with its time."""

    cpu_s: float
    data: bytes
    candidate: Candidate


class Corpus:
    """The memory that all sources share. Only the scheduler adds to it, in the order of the search."""

    def __init__(self, tests: Sequence[Test] = (), *, minds_times: bool = False) -> None:
        """Unless it `minds_times`, no recipe counts as slow, and so no noise can steer a search."""
        inputs = (test.input for test in tests if test.input.size <= TUNING.largest_test_seed)
        self._tests = sorted(inputs, key=lambda blob: blob.size)
        self.minds_times = minds_times
        self._tried = _HashSet(TUNING.remembered_inputs)
        self._seeds: dict[bytes, deque[bytes]] = {}  # By their kind of answer.
        self._timed: dict[int | None, list[Run]] = {}  # Shaped files by size, the slowest first.
        self._first_times: dict[int | None, list[float]] = {}
        self.legal_shapes: deque[Shapes] = deque(maxlen=TUNING.kept_recipes)
        self.refused_shapes: deque[Shapes] = deque(maxlen=TUNING.kept_recipes)
        self._refused: deque[bytes] = deque(maxlen=TUNING.kept_recipes)  # Small ones, by the validators.
        self.refused_share = 0.0  # Of the recent small inputs, by the validators or the check.
        self.passed = 0  # The different inputs, stored tests included.
        self.has_unchecked = False  # Whether any input was neither found illegal nor passed with its answer.
        self._slow_seeds: list[Run] = []
        self.slowest: list[Run] = []  # The slowest first.

    def __contains__(self, data: bytes) -> bool:
        return _key_of(data) in self._tried

    def add(self, candidate: Candidate, seen: Observation) -> None:
        if seen.cases and self._tried.add(_key_of(seen.data)):
            is_checked = seen.outcome is Outcome.PASSED and seen.answer is not None
            self.passed += is_checked
            self.has_unchecked |= not (is_checked or seen.refuser == VALIDATOR)
        if candidate.shaped and seen.outcome is Outcome.REFUSED:
            self.refused_shapes.append(candidate.shaped.recipe.shapes)
        if not candidate.shaped and seen.outcome is not Outcome.REPEAT:
            is_refused = seen.refuser in (VALIDATOR, "the check") or seen.refusals > 0
            self.refused_share += (is_refused - self.refused_share) / TUNING.usual_files
            if seen.refuser == VALIDATOR and len(seen.data) <= TUNING.vetting_bytes:
                self._refused.append(seen.data)
        if seen.outcome is not Outcome.PASSED or seen.cpu_s is None:
            return
        if candidate.shaped:
            self.legal_shapes.append(candidate.shaped.recipe.shapes)
        if self.minds_times:
            self._add_time(Run(seen.cpu_s, seen.data, candidate))
        if seen.answer is not None and len(seen.data) <= TUNING.largest_seed and not candidate.origin.test:
            kind = kind_of_answer(seen.answer)
            if kind in self._seeds or len(self._seeds) < TUNING.most_kinds:
                self._seeds.setdefault(kind, deque(maxlen=TUNING.seeds_of_a_kind)).append(seen.data)

    def pick_test(self, rng: Random, *, is_even: bool = False) -> Blob | None:
        """A stored test's input. The small ones cost least to change, so as a rule those are picked most."""
        place = rng.random() if is_even else rng.random() ** 2
        return self._tests[int(len(self._tests) * place)] if self._tests else None

    def pick_slow(self, rng: Random) -> Blob | None:
        """One of the slowest inputs that are small enough to change, if they took long at all."""
        slow = [run for run in self._slow_seeds if run.cpu_s > TUNING.striking_s]
        return Blob.of(rng.choice(slow).data) if slow else None

    def pick_passed(self, rng: Random) -> Blob | None:
        """A small new input that passed, from any source. Each kind of answer is as likely as another."""
        return Blob.of(rng.choice(rng.choice([*self._seeds.values()]))) if self._seeds else None

    def pick_any(self, rng: Random) -> Blob | None:
        """Mostly an input that passed, and sometimes a test. None, now and then, asks for a new one."""
        chance = rng.random()
        return self.pick_passed(rng) if chance < 0.5 else self.pick_test(rng) if chance < 0.7 else None

    def pick_refused(self, rng: Random) -> Blob | None:
        """A small input that keeps the contract, and that a validator has lately refused."""
        return Blob.of(rng.choice(self._refused)) if self._refused else None

    def slow_shapes(self, *, is_greedy: bool) -> list[Run]:
        """Runs on shaped files that took strikingly long, or any if it `is_greedy`, the slowest first."""
        start_up = min(map(min, self._first_times.values()), default=0.0)
        slow = []
        for size, runs in self._timed.items():
            usual = median(self._first_times[size]) - start_up
            striking = start_up + max(TUNING.striking_factor * usual, TUNING.striking_s)
            slow += [run for run in runs if is_greedy or run.cpu_s > striking]
        return sorted(slow, key=_slowest_first)

    def _add_time(self, run: Run) -> None:
        self.slowest = _slowest_of(self.slowest, run)
        if len(run.data) <= TUNING.largest_slow_seed:
            self._slow_seeds = _slowest_of(self._slow_seeds, run)
        if run.candidate.shaped:
            size = run.candidate.shaped.recipe.size
            self._timed[size] = _slowest_of(self._timed.get(size, []), run._replace(data=b""))
            if len(times := self._first_times.setdefault(size, [])) < TUNING.kept_recipes:
                times.append(run.cpu_s)


def _key_of(data: bytes) -> int:
    return hash(data) or 1


def _slowest_of(slowest: list[Run], run: Run) -> list[Run]:
    if len(slowest) == TUNING.slowest_kept and run.cpu_s <= slowest[-1].cpu_s:
        return slowest
    return sorted([*slowest, run], key=_slowest_first)[: TUNING.slowest_kept]


def _slowest_first(run: Run) -> float:
    return -run.cpu_s


def kind_of_answer(answer: bytes) -> bytes:
    """An answer's first words, with only the length of each number. 0, 1 and -1 are kinds of their own."""
    start = b" ".join(answer[:24].split()[:2])
    return _NUMBER_ABOVE_ONE.sub(lambda number: b"#" * len(number[0]), start)


class _HashSet:
    """A set of hashes other than 0, in a table of fixed size, which takes no more once it is full."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._slots = array("q", [0]) * (2 * capacity)

    def __contains__(self, key: int) -> bool:
        return self._slots[self._slot_of(key)] != 0

    def add(self, key: int) -> bool:
        """Says whether it is new."""
        slot = self._slot_of(key)
        is_new = not self._slots[slot]
        if self._room and is_new:
            self._slots[slot] = key
            self._room -= 1
        return is_new

    def _slot_of(self, key: int) -> int:
        slot = key % len(self._slots)
        while self._slots[slot] not in (0, key):
            slot = (slot + 1) % len(self._slots)
        return slot
