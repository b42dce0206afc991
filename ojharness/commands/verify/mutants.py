"""`verify --mutants`: does the suite reject every slip in the reference that a search can expose?"""

from collections.abc import Sequence

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.testdata import legal_tests
from ojharness.model import Source, Test
from ojharness.results import GUESSES, MissedMutant, Mutants
from ojharness.search import Budget, Counterexample, Plan, SearchSetup
from ojharness.search.crowd import Crowd
from ojharness.search.shortfall import require_a_search
from ojharness.session import Session
from ojharness.suites.build.saving import save_counterexample
from ojharness.suites.inputs.generators import default_mix, needs_inference
from ojharness.suites.mutants.programs import mutate_reference

SEARCH_FILES = 500  # Three times as many where a file holds one case.
SEARCH_S = 10.0  # For each mutant.


def audit_mutants(
    session: Session, tests: Sequence[Test], findings: Diagnostics, save: bool
) -> Mutants | None:
    if (mutation := mutate_reference(session, tests)) is None:
        findings.warning("mutants were not run, since the reference itself fails the suite")
        return None
    mutants, survivors = mutation.mutants, mutation.accepted
    setup = SearchSetup(
        session.seeing(session.problem), [mutation.subject], accused=mutation.subject, is_brute=False
    )
    holes, saved, guesses = [], 0, 0
    try:
        broken = _counterexamples(setup, survivors) if survivors else {}
    except UsageError as error:
        broken = {}
        findings.warning(f"the surviving mutants were not searched: {error}")
    for mutant in filter(broken.__contains__, survivors):
        found, diff = broken[mutant], mutation.diff_of(mutant)
        assumes = setup.assumptions_of(found.evidence.input, is_new=True) if found.is_ours else []
        holes.append(MissedMutant(diff=diff, counterexample=found.evidence.as_failure(), assumes=assumes))
        if found.voucher(setup.legality) in GUESSES:
            guesses += 1
        elif save:
            with findings.catching():
                session.note(f"saved {save_counterexample(session.problem, 'mutant', found.evidence)[0]}")
                saved += 1
    if sure := len(holes) - guesses:
        remedy = "--save adds their inputs to it" if saved < sure else "their inputs are saved"
        findings.error(f"the suite accepts {sure} of {len(mutants)} mutants that are wrong; {remedy}")
    if guesses:
        findings.warning(
            f"the suite accepts {guesses} of {len(mutants)} mutants that are wrong if their inputs are "
            "legal; no contract or validator vouches for those, so they are not saved"
        )
    return Mutants(
        total=len(mutants),
        killed=len(mutants) - len(survivors),
        missed=len(holes),
        undistinguished=len(survivors) - len(holes),
        holes=holes,
    )


def _counterexamples(setup: SearchSetup, mutants: Sequence[Source]) -> dict[Source, Counterexample]:
    problem = setup.problem
    is_multi_case = problem.input is not None and problem.input.multi_case
    plan = Plan(
        seed=0,
        budget=Budget(SEARCH_S * len(mutants), SEARCH_FILES if is_multi_case else 3 * SEARCH_FILES),
        generators=() if needs_inference(problem, None) else default_mix(problem),
        tests=legal_tests(problem),
        shrink_seconds=SEARCH_S,
    )
    crowd = Crowd(setup, mutants, plan)
    crowd.search()
    if crowd.faults:
        raise JudgeFault(crowd.faults[0].message)
    if not crowd.broken:
        require_a_search(setup, crowd.state)
    return crowd.broken
