"""`verify --mutants`: does the suite reject every slip in the reference that a search can expose?"""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.verify.mutant_sources import diff_of, mutants_of, subject_of
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import MIB, Source, Test, Verdict
from ojharness.results import MissedMutant, Mutants
from ojharness.scheduling.pool import InlinePool
from ojharness.search.confirm import confirm
from ojharness.search.differential import DifferentialTest, ProgramPair, blank_test
from ojharness.search.driver import Driver
from ojharness.search.minimize import minimize
from ojharness.search.saving import save_counterexample
from ojharness.search.strategies.draws import Draws
from ojharness.search.strategies.size_schedule import SizeSchedule
from ojharness.search.strategy import Outcome, Proposal, Round
from ojharness.search.tally import Budget
from ojharness.session import Session
from ojharness.suites.inputs.generators import GeneratedFile, default_mix
from ojharness.suites.run.submissions import adapt

SEARCH_FILES = 500  # Three times as many where a file holds one case.
SEARCH_S = 10.0
_REMEMBERED_BYTES = 64 * MIB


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
    holes, saved = [], 0
    try:
        schedule = SizeSchedule.of(problem, default_mix(problem), 0)
    except UsageError as error:
        findings.warning(f"the surviving mutants were not searched: {error}")
    else:
        test, legality = blank_test(problem), Legality.of_any_group(problem)
        jobs = ((ProgramPair(mutants[index], reference, test), schedule, legality) for index in survivors)
        for done, (index, found) in enumerate(
            zip(survivors, session.pool.map(_distinguish, jobs), strict=True)
        ):
            session.report("searching mutants", done, len(survivors))
            if found:
                holes.append(
                    MissedMutant(diff=diff_of(reference, mutants[index]), counterexample=found.as_failure())
                )
                if save:
                    with findings.catching():
                        session.note(f"saved {save_counterexample(problem, 'mutant', found)[0]}")
                        saved += 1
    if holes:
        remedy = "--save adds their inputs to it" if saved < len(holes) else "their inputs are saved"
        findings.error(f"the suite accepts {len(holes)} of {len(mutants)} mutants that are wrong; {remedy}")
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


def _distinguish(
    context: WorkerContext, pair: ProgramPair, schedule: SizeSchedule, legality: Legality
) -> Evidence | None:
    """A whole search as one job, since there are many mutants to share out."""
    files = context.memo.setdefault("mutant files", _AnsweredFiles())
    draws = _SharedDraws(schedule, files, DifferentialTest(context, pair))
    driver = Driver(InlinePool(context), [draws], opening_files=0)
    budget = Budget(SEARCH_S, SEARCH_FILES if schedule.many_cases else 3 * SEARCH_FILES)
    while report := driver.next_report(pair, budget):
        found = report.evidence
        if found and report.outcome is Outcome.FAILED:
            found = confirm(context, pair, found.input, found.verdict, thorough=False)
        if found and found.verdict == Verdict.JE:
            raise JudgeFault(found.message)
        if found:
            return (
                minimize(context, pair, legality, found, SEARCH_S).evidence if legality.can_vouch else found
            )
    return None


class _AnsweredFiles(Struct):
    """The files that a worker has made and answered, by their numbers."""

    known: dict[int, GeneratedFile] = {}
    room: int = _REMEMBERED_BYTES


class _SharedDraws(Draws):
    """Draws that are the same for every mutant, so that a worker makes and answers each only once."""

    def __init__(self, schedule: SizeSchedule, files: _AnsweredFiles, differential: DifferentialTest) -> None:
        super().__init__(schedule)
        self._files, self._differential = files, differential

    def propose(self) -> Round | None:
        plan = super().propose()
        return plan and Round(plan.numbers, partial(self._shared, plan))

    def _shared(self, plan: Round, number: int) -> Proposal | None:
        proposal = plan.proposal(number)
        return proposal and Proposal(
            partial(self._answered, proposal, number),
            proposal.maker,
            proposal.legality,
            is_blind=proposal.is_blind,
        )

    def _answered(self, proposal: Proposal, number: int, context: WorkerContext) -> GeneratedFile | None:
        file = self._files.known.get(number)
        if file is None and (file := proposal.make(context)):
            if proposal.is_blind and proposal.legality.validators_objection(context, file.data, hasty=True):
                return file  # It is about to be dropped, and may have no answer.
            answer = (self._differential.answer(file.data) or Output()).read()
            file = replace(file, answer=answer)
            self._files.room -= len(file.data) + len(answer)
            if self._files.room > 0:
                self._files.known[number] = file
        return file
