"""Inputs for a problem whose validator or check refuses much of what the contract allows."""

from collections import Counter
from functools import partial
from random import Random

from ojharness.base.blobs import Blob
from ojharness.contract import Case
from ojharness.contract.edit.mutate.editor import GENTLE, MENDING, Mutator
from ojharness.contract.edit.mutate.edits import edited
from ojharness.contract.language.inventory import Inventory
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin
from ojharness.search.corpus import Corpus
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile
from ojharness.suites.inputs.variation import first_legal, small_cases

_Change = tuple[
    bool, Mutator, str
]  # Whether it starts from a refused input, what it does, and to which name.


class Repairs(InputSource):
    """Changes one name: in a refused input so that it keeps a usual promise, or a little in a legal one.

    It learns which changes give new legal inputs, and makes those most. It waits while few are refused.
    """

    def __init__(self, legality: Legality, corpus: Corpus, seed: int, share: float) -> None:
        assert legality.contract
        names = dict.fromkeys(node.name for node in Inventory(legality.contract.body).values)
        self._changes: list[_Change] = [
            (mends, mutator, name)
            for mends, mutators in ((True, MENDING), (False, GENTLE))
            for mutator in mutators
            for name in names
        ]
        self._tried, self._accepted = Counter[_Change](), Counter[_Change]()
        self.share, self._corpus, self._rng = share, corpus, Random(f"{seed} repairs")
        self._origin = Origin("a change of one name", legality)

    def propose(self) -> Candidate | None:
        rng, corpus = self._rng, self._corpus
        if corpus.refused_share < TUNING.share_to_repair or not self._changes:
            return None
        [change] = rng.choices(self._changes, list(map(self._promise_of, self._changes)))
        mends, mutator, name = change
        parent = corpus.pick_refused(rng) if mends else corpus.pick_passed(rng) or corpus.pick_test(rng)
        make = partial(_changed, self._origin.legality, parent, mutator, name, mends, rng.getrandbits(48))
        return Candidate(make, self._origin, tag=change)

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self._tried[candidate.tag] += 1
        self._accepted[candidate.tag] += seen.was_judged

    def _promise_of(self, change: _Change) -> float:
        """The square of how often it has worked. One that is new counts as working half of the time."""
        return ((self._accepted[change] + 0.5) / (self._tried[change] + 1)) ** 2


def _changed(
    legality: Legality,
    parent: Blob | None,
    mutator: Mutator,
    name: str,
    is_for_all_cases: bool,
    seed: int,
    context: WorkerContext,
) -> GeneratedFile:
    contract, rng = legality.contract, Random(seed)
    assert contract

    def changed() -> list[Case]:
        cases = small_cases(context, contract, parent, rng)
        indices = range(len(cases))
        for index in indices if is_for_all_cases or not cases else [rng.choice(indices)]:
            if index < len(cases):  # A change to the header may lose some.
                cases = edited(contract, cases, index, rng, mutator, name)
        return cases

    return first_legal(legality, changed)
