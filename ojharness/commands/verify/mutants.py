"""`verify --mutants`: does the suite reject every slip in the reference that a search can expose?"""

from collections.abc import Iterator, Sequence

from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.verify.mutant_sources import diff_of, mutants_of, subject_of
from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of, legal_tests
from ojharness.model import Source, Test, Verdict
from ojharness.results import MissedMutant, Mutants
from ojharness.search import Budget, Counterexample, Plan, SearchSetup, SearchState, find
from ojharness.search.shortfall import require_a_search
from ojharness.search.sources.stored import AnsweredInputs
from ojharness.session import Session
from ojharness.suites.build.saving import save_counterexample
from ojharness.suites.inputs.generators import default_mix, needs_inference
from ojharness.suites.run.submissions import adapt

SEARCH_FILES = 500  # Three times as many where a file holds one case.
SEARCH_S = 10.0


def audit_mutants(
    session: Session, tests: Sequence[Test], findings: Diagnostics, save: bool
) -> Mutants | None:
    problem = session.problem
    reference = adapt(problem, subject_of(problem), Diagnostics(), keep_language=True)
    # An advisory test rejects nobody. Most mutants fail a small one, and soon.
    binding = sorted((test for test in tests if not test.advisory), key=lambda test: test.input.size)
    if not session.pool.call(_passes, reference, binding):
        findings.warning("mutants were not run, since the reference itself fails the suite")
        return None
    mutants = mutants_of(session, reference)
    survivors = []
    for index, passes in enumerate(session.pool.map(_passes, ((mutant, binding) for mutant in mutants))):
        session.report("running mutants", index, len(mutants))
        survivors += [index] if passes else []
    setup = SearchSetup(session.in_silence(), [reference], accused=reference, is_brute=False)
    holes, saved, guesses = [], 0, 0
    try:
        searches = _counterexamples(setup, [mutants[index] for index in survivors])
        for done, (index, found) in enumerate(zip(survivors, searches, strict=True)):
            session.report("searching mutants", done, len(survivors))
            if found is None:
                continue
            diff = diff_of(reference, mutants[index])
            assumes = setup.assumptions_of(found.evidence.input, is_new=True) if found.is_ours else []
            holes.append(MissedMutant(diff=diff, counterexample=found.evidence.as_failure(), assumes=assumes))
            if found.voucher(setup.legality) in ("guessed", "statement"):
                guesses += 1
            elif save:
                with findings.catching():
                    session.note(f"saved {save_counterexample(problem, 'mutant', found.evidence)[0]}")
                    saved += 1
    except UsageError as error:
        findings.warning(f"the surviving mutants were not searched: {error}")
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


def _passes(context: WorkerContext, source: Source, tests: Sequence[Test]) -> bool:
    problem, program = context.problem, JudgedProgram(context.warm(), source)
    for test in tests:
        ruling = program.judge(test, input_of(problem, test), answer_of(problem, test)).ruling
        if ruling.verdict == Verdict.JE:
            raise JudgeFault(f"on {test.name}, with a mutant's output: {ruling.message}")
        if ruling.verdict != Verdict.AC:
            return False
    return True


def _counterexamples(setup: SearchSetup, mutants: Sequence[Source]) -> Iterator[Counterexample | None]:
    """Search for each mutant's fault. The inputs that one search has made and answered serve the next."""
    problem = setup.problem
    is_multi_case = problem.input is not None and problem.input.multi_case
    plan = Plan(
        seed=0,
        budget=Budget(SEARCH_S, SEARCH_FILES if is_multi_case else 3 * SEARCH_FILES),
        generators=() if needs_inference(problem, None) else default_mix(problem),
        tests=legal_tests(problem),
        passes_tests=True,
        shrink_seconds=SEARCH_S,
        answered=AnsweredInputs(),
    )
    for mutant in mutants:
        found = find(setup, mutant, plan, state := SearchState())
        if found is None:
            require_a_search(setup, state)
        elif not found.blames_submission:
            raise JudgeFault(found.evidence.message)
        yield found
