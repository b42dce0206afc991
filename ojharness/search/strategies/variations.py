"""Changed and cut tests, and draws at middle scales. The ways that give new legal files get more turns."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random

from msgspec import Struct

from ojharness.base.blobs import Blob
from ojharness.judging.legality import Legality
from ojharness.model import Test
from ojharness.search.strategy import (
    Observation,
    Outcome,
    Proposal,
    Reaction,
    Round,
    Strategy,
    round_sizes,
)
from ojharness.suites.inputs.variation import Way, vary

_LARGEST_PARENT = 100_000  # Bytes.
_PARENTS_IN_A_ROUND = 24
_KEPT_OF_A_KIND, _MOST_KINDS = 6, 200
_SHARE = 5.0  # Files for each draw from an inferred contract.
_LEAST_WEIGHT = 0.05


class _Hazard(Struct, frozen=True):
    """What an input was like that the oracle took too long on."""

    size: int
    digits: int  # Of its longest number.

    @classmethod
    def of(cls, data: bytes) -> "_Hazard":
        return cls(len(data), max(map(len, re.findall(rb"[0-9]+", data)), default=0))

    def covers(self, other: "_Hazard") -> bool:
        """A tiny input is slow for its values alone."""
        return other.digits >= self.digits and (
            other.size >= 0.8 * self.size or self.digits > 5 > self.size / 20
        )


class _Plan(Struct, frozen=True):
    """All that decides the files of one round."""

    seed: int
    legality: Legality
    loose: Legality | None
    weights: dict[Way, float]
    stored: Sequence[Blob]
    bred: Sequence[Blob]
    hazards: tuple[_Hazard, ...]

    def choice(self, number: int) -> tuple[Way, Blob | None, int]:
        rng = Random(f"{self.seed} {number}")
        [way] = rng.choices([*self.weights], [*self.weights.values()])
        parents = {Way.SCALED: [None], Way.BRED: self.bred, Way.LOOSE: [*self.bred, *self.stored, None]}.get(
            way, self.stored
        )
        return way, rng.choice(parents), rng.getrandbits(48)

    def proposal(self, number: int) -> Proposal:
        way, parent, seed = self.choice(number)
        make = partial(
            vary,
            legality=(way is Way.LOOSE and self.loose) or self.legality,
            way=way,
            parent=parent,
            seed=seed,
        )
        return Proposal(make, way.value, self.legality, is_blind=True, keeps_data=True, shuns=self._is_hazard)

    def _is_hazard(self, data: bytes) -> bool:
        return bool(self.hazards) and any(one.covers(_Hazard.of(data)) for one in self.hazards)


class Variations(Strategy):
    """It breeds from the legal files that it meets, and most from those whose kind of answer is rare."""

    def __init__(self, legality: Legality, loose: Legality | None, tests: Sequence[Test], seed: int) -> None:
        """`loose` is the same as `legality`, less any rules that are guesses."""
        self._legality, self._seed, self._rng = legality, seed, Random(seed)
        self._loose = loose
        usable = (test.input for test in tests if test.input.size <= _LARGEST_PARENT)
        self._stored = sorted(usable, key=lambda blob: blob.size)
        self._sizes, self._start = round_sizes(_SHARE), 0
        self._plan: _Plan | None = None
        self._tried, self._fruitful = Counter[Way](), Counter[Way]()
        self._digests: set[bytes] = set()
        self._by_answer: dict[bytes, list[Blob]] = {}
        self._hazards: list[_Hazard] = []

    def propose(self) -> Round:
        rng, kinds = self._rng, [*self._by_answer.values()]
        # The square favours the small tests, which cost least to read and to change.
        places = (int(len(self._stored) * rng.random() ** 2) for _ in range(_PARENTS_IN_A_ROUND))
        stored = [self._stored[at] for at in places] if self._stored else []
        bred = [rng.choice(rng.choice(kinds)) for _ in range(_PARENTS_IN_A_ROUND if kinds else 0)]
        ways = [Way.SCALED, *[Way.EDITED, Way.CUT] * bool(stored), *[Way.BRED] * bool(bred)]
        ways += [Way.LOOSE] if self._loose else []
        weights = {
            way: max((self._fruitful[way] + 1) / (self._tried[way] + 1), _LEAST_WEIGHT) for way in ways
        }
        self._plan = _Plan(
            self._seed, self._legality, self._loose, weights, stored, bred, tuple(self._hazards)
        )
        start, self._start = self._start, self._start + next(self._sizes)
        return Round(range(start, self._start), self._plan.proposal)

    def observe(self, observation: Observation) -> Reaction:
        assert self._plan
        way = self._plan.choice(observation.number)[0]
        self._tried[way] += 1
        if observation.outcome is Outcome.TOO_MUCH_FOR_ORACLE and observation.evidence:
            self._hazards.append(_Hazard.of(observation.evidence.input))
            self._start = observation.number + 1
            return Reaction.RETRY
        if observation.outcome is Outcome.PASSED and observation.digest not in self._digests:
            self._digests.add(observation.digest)
            self._fruitful[way] += 1
            self._keep(observation)
        return Reaction.REPORT if observation.evidence else Reaction.GO_ON

    def _keep(self, observation: Observation) -> None:
        kind = observation.kind_of_answer
        if observation.data and (kind in self._by_answer or len(self._by_answer) < _MOST_KINDS):
            kept = self._by_answer.setdefault(kind, [])
            kept[:] = [*kept[1 - _KEPT_OF_A_KIND :], Blob.of(observation.data)]
