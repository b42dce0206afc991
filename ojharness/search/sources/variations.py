"""Small inputs that draws seldom give: changes of known inputs, and draws at one common scale."""

from functools import partial
from random import Random

from ojharness.base.blobs import Blob
from ojharness.judging.legality import Legality
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin
from ojharness.search.corpus import Corpus
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.variation import Way, vary


class Variations(InputSource):
    """Varies the inputs of the corpus in one way."""

    def __init__(
        self,
        way: Way,
        legality: Legality,
        corpus: Corpus,
        seed: int,
        share: float,
        rules: Legality | None = None,
    ) -> None:
        """The inputs are made to keep `rules`, which may demand less than `legality` does."""
        self.share, self._way, self._corpus, self._rng = share, way, corpus, Random(f"{seed} {way.name}")
        self._origin, self._rules = Origin(way.value, legality), rules or legality
        self.delay = 0 if legality.is_inferred else TUNING.small_draws_first
        self._unmade = 0  # Candidates in a row of which no input could be made.

    def propose(self) -> Candidate | None:
        if self._unmade >= TUNING.most_refusals:
            return None
        parent = self._parent()
        if parent is None and self._way not in (Way.SCALED, Way.LOOSE, Way.REPEATED, Way.POWER):
            return None
        make = partial(
            vary, legality=self._rules, way=self._way, parent=parent, seed=self._rng.getrandbits(48)
        )
        return Candidate(make, self._origin)

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self._unmade = 0 if seen.cases else self._unmade + 1

    def _parent(self) -> Blob | None:
        if self._way is Way.SCALED:
            return None
        if self._way in (Way.REPEATED, Way.POWER):
            return self._corpus.pick_any(self._rng)
        if self._way is Way.BRED or (self._way is Way.LOOSE and self._rng.getrandbits(1)):
            return self._corpus.pick_passed(self._rng)
        return self._corpus.pick_test(self._rng)
