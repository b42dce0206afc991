"""The sources that seek rare faults, which random draws seldom meet."""

from collections import Counter

from ojharness.contract.language.inventory import Inventory
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import blank_test
from ojharness.model import Source
from ojharness.search.candidate import InputSource
from ojharness.search.corpus import Corpus
from ojharness.search.plan import Plan
from ojharness.search.setup import SearchSetup
from ojharness.search.sources.bisections import Bisections, wide_names
from ojharness.search.sources.changes import LargeChanges, Repairs
from ojharness.search.sources.in_order import InOrder
from ojharness.search.sources.literals import Literals, literals_of
from ojharness.search.sources.variations import Variations
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.variation import Way


class RareSources:
    """Makes them for one search, for any of its contracts."""

    def __init__(self, setup: SearchSetup, plan: Plan, corpus: Corpus, submission: Source) -> None:
        self._setup, self._corpus, self._seed = setup, corpus, plan.seed
        has_answers = type_of(setup.problem).has_answers
        self._oracle = (setup.oracle, blank_test(setup.problem)) if setup.oracle and has_answers else None
        # Where some inputs may not be shown, the reference's constants could give them away. And a submission
        # must not get to choose inputs, and learn from the report which of them are hidden.
        programs = [] if plan.goal.withheld else [submission, *filter(None, [setup.oracle])]
        statement = setup.inference.documents.statement if setup.inference else setup.problem.prose
        of_peers = Counter(literal for peer in plan.peers for literal in literals_of([peer], None))
        self._literals = [*dict.fromkeys([*literals_of(programs, statement), *dict(of_peers.most_common())])]

    def within(self, legality: Legality, share: float = 1.0) -> list[InputSource]:
        """`share` is what the usual small sources have between them."""
        assert legality.contract
        corpus, seed = self._corpus, self._seed
        is_few = len(Inventory(legality.contract.body).values) == 1 and not legality.contract.largest_size
        sources: list[InputSource] = [
            InOrder(legality, corpus, share * (TUNING.one_number_share if is_few else TUNING.in_order_share)),
            Literals(legality, self._literals, corpus, seed, share * TUNING.literals_share),
            Variations(Way.REPEATED, legality, corpus, seed, share * TUNING.repeats_share),
        ]
        if wide_names(legality.contract):
            sources.append(Variations(Way.POWER, legality, corpus, seed, share * TUNING.powers_share))
            if self._oracle:
                sources.append(
                    Bisections(legality, self._oracle, corpus, seed, share * TUNING.bisections_share)
                )
        if legality.validators or legality.check_hook:
            sources.append(
                Repairs(legality, self._loosened(legality), corpus, seed, share * TUNING.repairs_share)
            )
        for source in sources:
            source.delay = TUNING.rare_delay
        return sources

    def large(self) -> list[InputSource]:
        """Only where more than the contract is known: tests, or something that refuses."""
        legality = self._setup.legality
        if not (legality.validators or legality.check_hook or self._setup.problem.tests):
            return []
        rules = self._loosened(legality)
        return [LargeChanges(legality, rules, self._corpus, self._seed, TUNING.large_changes_share)]

    def _loosened(self, legality: Legality) -> Legality:
        return self._setup.without_guessed_rules() or legality
