"""EXPLANATION"""

from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.finding import find
from ojharness.search.matchup import Goal
from ojharness.search.plan import SHRINK_S, Plan
from ojharness.search.reducing import FailingInput, reduce, reduce_each
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Budget

__all__ = [
    "SHRINK_S",
    "Budget",
    "Counterexample",
    "FailingInput",
    "Goal",
    "Plan",
    "SearchSetup",
    "SearchState",
    "find",
    "reduce",
    "reduce_each",
]
