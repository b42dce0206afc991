"""`verify --mutants`: does the suite reject every slip in the reference that a search can expose?"""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.commands.verify.findings import Findings
from ojharness.commands.verify.mutation import diff_of, mutate
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.streams import Output
from ojharness.generation.generators import default_mix
from ojharness.generation.make_file import make_file
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import MIB, Source, Test, Verdict
from ojharness.results import MissedMutant, Mutants
from ojharness.search.differential import DifferentialTest, ProgramPair, blank_test
from ojharness.search.minimize import Counterexample, confirm, minimize
from ojharness.search.saving import save_counterexample
from ojharness.search.size_schedule import SizeSchedule
from ojharness.session import Session

SEARCH_FILES = 500  # Three times as many where a file holds one case.
SEARCH_S = 10.0
_REMEMBERED_BYTES = 64 * MIB


def audit_mutants(session: Session, tests: Sequence[Test], findings: Findings, save: bool) -> Mutants | None:
    problem = session.problem
    right = [one.source for one in problem.solutions if one.is_meant_to_pass]
    reference = next((source for source in right if source.language.family == "python"), None)
    if reference is None:
        raise UsageError(f"--mutants needs a right solution in Python, and {problem.id} has none")
    text = dict(reference.files)[reference.main].read().decode(errors="replace")
    try:
        texts = mutate(text)
    except SyntaxError as error:
        raise UsageError(f"{reference.path}:{error.lineno}: {error.msg}") from None
    binding = [test for test in tests if not test.advisory]  # An advisory test rejects nobody.
    if not session.pool.call(_passes, reference, binding):
        findings.warning("mutants were not run, since the reference itself fails the suite")
        return None
    mutants = [_with_text(reference, one) for one in texts]
    survivors = []
    for index, passes in enumerate(session.pool.map(_passes, ((mutant, binding) for mutant in mutants))):
        session.report("running mutants", index, len(mutants))
        survivors += [index] if passes else []
    holes = []
    try:
        schedule = SizeSchedule.of(problem, default_mix(problem), 0)
    except UsageError as error:
        findings.warning(f"the surviving mutants were not searched: {error}")
    else:
        jobs = (
            (ProgramPair(mutants[index], reference, blank_test(problem)), schedule) for index in survivors
        )
        for done, (index, found) in enumerate(
            zip(survivors, session.pool.map(_distinguish, jobs), strict=True)
        ):
            session.report("searching mutants", done, len(survivors))
            if found:
                holes.append(
                    MissedMutant(
                        diff=diff_of(reference.path, text, texts[index]), counterexample=found.failure
                    )
                )
                if save:
                    session.note(f"saved {save_counterexample(problem, 'mutant', found)[0]}")
    if holes:
        remedy = "their inputs are saved" if save else "--save adds their inputs to it"
        findings.error(f"the suite accepts {len(holes)} of {len(mutants)} mutants that are wrong; {remedy}")
    return Mutants(
        total=len(mutants),
        killed=len(mutants) - len(survivors),
        missed=len(holes),
        undistinguished=len(survivors) - len(holes),
        holes=holes,
    )


def _with_text(source: Source, text: str) -> Source:
    files = tuple(
        (name, Blob.of(text.encode(), name) if name == source.main else blob) for name, blob in source.files
    )
    # Its syntax is known to be right, so the compile step has nothing to say.
    return replace(source, path="mutant.py", files=files, language=replace(source.language, compile=()))


def _passes(context: WorkerContext, source: Source, tests: Sequence[Test]) -> bool:
    problem, program = context.problem, JudgedProgram(context.warm(), source)
    for test in tests:
        ruling = program.judge(test, input_of(problem, test), answer_of(problem, test)).ruling
        if ruling.verdict == Verdict.JE:
            raise JudgeFault(f"on {test.name}, with a mutant's output: {ruling.message}")
        if ruling.verdict != Verdict.AC:
            return False
    return True


def _distinguish(context: WorkerContext, pair: ProgramPair, schedule: SizeSchedule) -> Counterexample | None:
    """Every mutant meets the same files, so a worker makes and answers each only once."""
    differential, deadline = DifferentialTest(context, pair), time.monotonic() + SEARCH_S
    known: dict[int, tuple[bytes, bytes]] = context.memo.setdefault("mutant files", {})
    room = _REMEMBERED_BYTES - sum(len(data) + len(answer) for data, answer in known.values())
    for index in range(SEARCH_FILES if schedule.many_cases else 3 * SEARCH_FILES):
        step, seed = schedule.step(index)
        call = schedule.calls[step.call]
        if index in known:
            data, answer = known[index]
        else:
            file = make_file(context.warm(), call, seed, index, schedule.scale(step))
            assert file
            data, answer = file.data, differential.answer(file.data).read()
            if (room := room - len(data) - len(answer)) > 0:
                known[index] = data, answer
        verdict = differential.judge(data, Output(answer)).verdict
        if verdict != Verdict.AC:
            call.legality.require(context, data, call.title)
            if found := confirm(context, pair, data, verdict, thorough=False):
                if found.failure.verdict == Verdict.JE:
                    raise JudgeFault(found.failure.message)
                return (
                    minimize(context, pair, call.legality, found, SEARCH_S)
                    if call.legality.can_vouch
                    else found
                )
        if time.monotonic() > deadline:
            break
    return None
