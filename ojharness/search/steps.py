"""The steps by which a search leaves what the tests show, the safest first.

Each step is a list of assumptions, and so a contract. A step that allows nothing new is left out, so where a
statement gives every bound there is only one.
"""

import re
from collections.abc import Collection, Iterator
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from ojharness.contract import Contract
from ojharness.inference.assumptions import Assumption, BrokenGuess, NewCharacters, OutOfRange
from ojharness.inference.domains import Domain
from ojharness.inference.envelope import Envelope, is_index
from ojharness.inference.facts import Decimals, Integers, Letters
from ojharness.inference.outline import places_in
from ojharness.inference.rounding import Number, nearly_round, round_up
from ojharness.inference.sources.pins import SIZES
from ojharness.inference.sources.programs import Hints
from ojharness.inference.terms import Call, Name, names_in, value_of
from ojharness.search.tuning import TUNING, Reach

_NINES = re.compile(r"9+\.?9+")
# These habits are meant as often as a guessed rule is, so they are dropped as late.
_FIRM_HABITS = ("convex_ccw", "convex_cw")


class Step(NamedTuple):
    """How far some inputs may go. `rank` is its place in `TUNING.steps`."""

    rank: int
    reach: Reach
    assumed: frozenset[Assumption]

    def allows(self, one: Assumption) -> bool:
        return any(own.covers(one) for own in self.assumed)


class Steps:
    """The steps of one search."""

    def __init__(self, envelope: Envelope, hints: Hints, *, are_samples: bool) -> None:
        """Unless the tests `are_samples`, they are taken to reach the bounds, and no bold step is made."""
        self.envelope, self.hints, self._ceiling = envelope, hints, _size_ceiling(hints.ceilings)
        self._listed = {place.name for place in places_in(envelope.draft.layout) if place.holder}
        self.all: list[Step] = []
        for rank, reach in enumerate(TUNING.steps):
            assumed = frozenset(self._assumptions(reach))
            if (are_samples or not reach.is_bold) and not any(assumed <= step.assumed for step in self.all):
                self.all.append(Step(rank, reach, assumed))

    def contract(self, step: Step) -> Contract | None:
        return self.envelope.contract(step.assumed)

    def rank_of(self, assumed: Collection[Assumption]) -> int:
        """The first step that allows the boldest of these."""
        return max(map(self._rank_of_one, assumed), default=0)

    def reach_of(self, one: Assumption) -> Reach | None:
        """That of the first step that allows it. None if only the user could have made it."""
        rank = self._rank_of_one(one)
        return TUNING.steps[rank] if rank < len(TUNING.steps) else None

    def allowing(self, assumed: Collection[Assumption]) -> list[int]:
        """The ranks of the steps that allow any of these."""
        return [step.rank for step in self.all if any(step.allows(one) for one in assumed)]

    def _rank_of_one(self, one: Assumption) -> int:
        return next((step.rank for step in self.all if step.allows(one)), len(TUNING.steps))

    def _assumptions(self, reach: Reach) -> Iterator[Assumption]:
        envelope = self.envelope
        for (subject, side), end in envelope.ends.items():
            domain = envelope.domain_of(subject)
            if side == "low" and (least := self._least(domain, reach)) < end:
                yield OutOfRange(subject, side, least)
            if side == "high" and (most := self._most(domain, reach)) > end:
                yield OutOfRange(subject, side, most)
        for name, letters in envelope.words.items() if reach.is_near else ():
            seen = set(envelope.draft.characters[name])
            wanted = letters.characters | (_classes_of(seen) if reach.has_whole_alphabets else set())
            if new := wanted - seen:
                yield NewCharacters(name, "".join(sorted(new)))
        for habit in envelope.habits:
            is_firm = isinstance(habit.condition, Call) and habit.condition.function in _FIRM_HABITS
            if reach.drops_guesses if is_firm else reach.drops_habits:
                yield BrokenGuess(habit)
        if reach.drops_guesses:
            yield from map(BrokenGuess, envelope.guesses)

    def _least(self, domain: Domain, reach: Reach) -> Number:
        guessed, (seen, most_seen) = domain.ends["low"].number, domain.seen
        if not reach.is_near or is_index(domain):
            return seen
        if seen < 0:
            return min(guessed, -self._most(domain, reach))
        if domain.kind in SIZES:
            return max(guessed, reach.least_size)
        if guessed < 1:  # The guess knows better, as of the minutes of a time.
            return guessed
        # Values that are all large, such as years or moduli, may be so by rule.
        is_narrow = seen >= TUNING.round_bound // 10 and most_seen < TUNING.narrow_factor * seen
        if is_narrow and not reach.is_far_fetched:
            return seen
        is_listed = domain.name in self._listed
        return min(reach.least_value, 1) if is_listed else reach.least_value

    def _most(self, domain: Domain, reach: Reach) -> Number:
        guessed, seen = domain.ends["high"].number, domain.seen[1]
        largest = max(seen, -domain.seen[0])
        if not reach.is_near:
            return seen
        if _is_at_bound(largest):
            return min(guessed, max(nearly_round(largest), seen))
        if not _is_open_ended(domain, largest) or self.envelope.counts_cases(domain.subject):
            return guessed
        ceiling = self._ceiling_of(domain.name)
        most_size = min(max(guessed, reach.most_size), ceiling if self._ceiling else max(guessed, ceiling))
        if domain.kind in SIZES:
            return most_size
        # What a size bounds grows with it.
        return max(guessed, reach.most_value, most_size if domain.ends["high"].formulas else 0)

    def _ceiling_of(self, name: str) -> int:
        """The largest size at which the lengths that it is a part of, such as `n+m`, fit the arrays too."""
        size = room = self._ceiling or TUNING.unhinted_size
        for length in (one for one in self.envelope.lengths if name in names_in(one)):
            while (
                size > 1 and (value_of(length, {Name(one): size for one in names_in(length)}) or 0) > room + 1
            ):
                size //= 2
        return size


def _size_ceiling(hints: Collection[int]) -> int | None:
    """The least hint that is no small table's, or else the largest. None if there is no hint."""
    large = [hint for hint in hints if hint > TUNING.small_table]
    if not hints:
        return None
    return min(*large, TUNING.largest_size) if large else max(hints)


def _is_at_bound(largest: Number) -> bool:
    """Whether a sample's largest value is there to show the bound, as 100000 and 9.99 are."""
    if _NINES.fullmatch(str(largest)):
        return True
    return largest >= TUNING.round_bound and round_up(largest) == nearly_round(largest)


def _is_open_ended(domain: Domain, largest: Number) -> bool:
    """Whether a range may go on far beyond the tests. A code does not, nor a number of fixed width."""
    spelling = domain.form.spelling
    if not (spelling == Integers() or isinstance(spelling, Letters | Decimals)) or domain.seen[1] <= 0:
        return False
    return (
        domain.ends["high"].number > domain.seen[1] or largest == round_up(largest) >= TUNING.small_sizes[-1]
    )


def _classes_of(seen: set[str]) -> set[str]:
    """All letters or digits of each class of which several were seen. Two or three are often all there is."""
    classes = map(set, (ascii_lowercase, ascii_uppercase, digits))
    return set[str]().union(*(one for one in classes if len(one & seen) >= TUNING.letters_for_class))
