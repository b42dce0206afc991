"""Known inputs with one change, for problems whose promises the contract does not hold.

Each source here learns which of its changes give new legal inputs, and makes those most.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from ojharness.base.blobs import Blob
from ojharness.contract import Case
from ojharness.contract.edit.mutate.editor import GENTLE, MENDING, SWEEPING, Mutator
from ojharness.contract.edit.mutate.edits import edited
from ojharness.contract.edit.mutate.tiling import tile
from ojharness.contract.language.inventory import Inventory
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin
from ojharness.search.corpus import Corpus
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile
from ojharness.suites.inputs.variation import first_legal, small_cases, whole_cases

_TILINGS = (tile, partial(tile, column=0), partial(tile, column=1), partial(tile, renames=True))


class _Change(NamedTuple):
    """A mutator, and the name that it is applied to."""

    mutator: Mutator
    name: str = ""
    mends: bool = False  # Whether it is for each case of a refused input.


class _Changes(InputSource):
    """Chooses among some changes by how often each has worked."""

    def __init__(self, origin: Origin, rules: Legality, changes: Sequence[_Change], seed: int) -> None:
        """The inputs are made to keep `rules`, which may demand less than the origin's legality does."""
        self._origin, self._rules, self._changes = origin, rules, changes
        self._rng = Random(f"{seed} {origin.title}")
        self._tried, self._accepted = Counter[_Change](), Counter[_Change]()

    @abstractmethod
    def _parent_for(self, change: _Change) -> Blob | None: ...

    def propose(self) -> Candidate | None:
        if not self._changes:
            return None
        [change] = self._rng.choices(self._changes, list(map(self._promise_of, self._changes)))
        if (parent := self._parent_for(change)) is None:
            return None
        make = partial(_changed, self._rules, parent, change, self.is_small, self._rng.getrandbits(48))
        return Candidate(make, self._origin, tag=change)

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self._tried[candidate.tag] += 1
        self._accepted[candidate.tag] += seen.was_judged

    def _promise_of(self, change: _Change) -> float:
        """The square of how often it has worked. One that is new counts as working half of the time."""
        worth = TUNING.worth_of_mending if change.mends else 1
        return worth * ((self._accepted[change] + 0.5) / (self._tried[change] + 1)) ** 2


class Repairs(_Changes):
    """Makes a refused input keep a usual promise, or changes one name of a legal one.

    It waits while few inputs are refused.
    """

    def __init__(self, legality: Legality, rules: Legality, corpus: Corpus, seed: int, share: float) -> None:
        changes = [*_for_each_name(rules, MENDING, mends=True), *_for_each_name(rules, GENTLE)]
        super().__init__(Origin("a change of one name", legality), rules, changes, seed)
        self.share, self._corpus = share, corpus

    def propose(self) -> Candidate | None:
        return super().propose() if self._corpus.refused_share >= TUNING.share_to_repair else None

    def _parent_for(self, change: _Change) -> Blob | None:
        corpus, rng = self._corpus, self._rng
        return corpus.pick_refused(rng) if change.mends else corpus.pick_passed(rng) or corpus.pick_test(rng)


class LargeChanges(_Changes):
    """Changes one name of a whole test, or makes a large input of copies of a small one.

    Half of them start from the slowest inputs so far, if those are slow, and so climb toward a timeout.
    """

    is_small = False

    def __init__(self, legality: Legality, rules: Legality, corpus: Corpus, seed: int, share: float) -> None:
        each = _for_each_name(rules, SWEEPING)
        tilings = [_Change(mutator) for mutator in _TILINGS] * max(len(each) // len(_TILINGS), 1)
        origin = Origin("a large input made from a known one", legality, needs_answer=False)
        super().__init__(origin, rules, [*each, *tilings], seed)
        self.share, self._corpus = share, corpus

    def _parent_for(self, change: _Change) -> Blob | None:
        corpus, rng = self._corpus, self._rng
        if rng.getrandbits(1) and (slow := corpus.pick_slow(rng)):
            return slow
        is_tiled = change.mutator in _TILINGS
        return (is_tiled and rng.getrandbits(1) and corpus.pick_passed(rng)) or corpus.pick_test(
            rng, is_even=True
        )


def _for_each_name(rules: Legality, mutators: Sequence[Mutator], *, mends: bool = False) -> list[_Change]:
    assert rules.contract
    names = dict.fromkeys(node.name for node in Inventory(rules.contract.body).values)
    return [_Change(mutator, name, mends) for mutator in mutators for name in names]


def _changed(
    legality: Legality, parent: Blob, change: _Change, is_small: bool, seed: int, context: WorkerContext
) -> GeneratedFile:
    contract, rng = legality.contract, Random(seed)
    assert contract

    def changed() -> list[Case]:
        cases = small_cases(context, contract, parent, rng) if is_small else whole_cases(contract, parent)
        indices = range(len(cases))
        for index in indices if change.mends or not cases else [rng.choice(indices)]:
            if index < len(cases):  # A change to the header may lose some.
                cases = edited(contract, cases, index, rng, change.mutator, change.name)
        return cases

    return first_legal(legality, changed) if is_small else first_legal(legality, changed, attempts=1)
