"""Where there is no answer: on which tests the solutions differ, and how they split."""

from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.text import decode
from ojharness.classroom.fault_groups import SHRINK_EACH_S
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import KEPT_BYTES
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import input_of
from ojharness.model import Source, Test, Verdict
from ojharness.results import Disagreement, Side
from ojharness.search import FailingInput, SearchSetup, reduce_each
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import EVERY_TEST, SubmissionProgress
from ojharness.suites.run.suite import has_no_verdict


def find_disagreements(
    session: Session, graded: Sequence[SubmissionProgress], tests: Sequence[Test]
) -> list[Disagreement]:
    """In test order, after a shrunk one where the problem allows that."""
    splits = [
        (test, index, sides)
        for index, test in enumerate(tests)
        if has_no_verdict(session.problem, test) and len(sides := _sides(session, graded, test, index)) > 1
    ]
    assumes: dict[Test, list[str]] = {}
    if splits:
        test, _, sides = splits[0]
        problem, (majority, minority) = session.problem, (side[0].source for side in sides[:2])
        setup = SearchSetup(session, [majority], accused=minority, is_brute=False)
        session.report("shrinking", detail=test.name)
        failing = FailingInput(minority, input_of(problem, test), test, Verdict.WA)
        [best] = reduce_each(setup, [failing], SHRINK_EACH_S)
        if best and best.evidence.input != best.original:
            how = "shrunk on a guess" if setup.legality.is_guess else "shrunk"
            small = replace(test, name=f"{test.name}, {how}", input=Blob.of(best.evidence.input))
            again = grade(
                session,
                [progress.solution for side in sides for progress in side],
                [small],
                EVERY_TEST,
                explain=False,
            )
            if len(sides := _sides(session, again, small, 0)) > 1:
                splits.insert(0, (small, 0, sides))
                assumes[small] = setup.assumptions_of(best.evidence.input, is_new=False)
    return [
        Disagreement(
            test=test.name,
            input=decode(test.input.read()[:KEPT_BYTES]),
            assumes=assumes.get(test, []),
            sides=[
                Side(
                    submissions=[progress.source.path for progress in side],
                    output=decode(side[0].outcomes[index].output),
                )
                for side in sides
            ],
        )
        for test, index, sides in splits
    ]


def _sides(
    session: Session, graded: Sequence[SubmissionProgress], test: Test, index: int
) -> list[list[SubmissionProgress]]:
    """Of the programs that ran to their end; the others have a verdict already."""
    by_output: dict[str, list[SubmissionProgress]] = {}
    for progress in graded:
        if (
            (outcome := progress.outcomes.get(index))
            and outcome.verdict == Verdict.AC
            and progress.counts(index)
        ):
            by_output.setdefault(outcome.digest, []).append(progress)
    sides = sorted(by_output.values(), key=len, reverse=True)
    if not session.problem.comparison_for(test).tolerance:
        return sides
    merged: list[list[SubmissionProgress]] = []
    for side in sides:
        close = (
            other for other in merged if session.pool.call(_agree, other[0].source, side[0].source, test)
        )
        if twin := next(close, None):
            twin += side
        else:
            merged.append(side)
    return sorted(merged, key=len, reverse=True)


def _agree(context: WorkerContext, first: Source, second: Source, test: Test) -> bool:
    data = input_of(context.problem, test)
    answer = JudgedProgram(context, first).judge(test, data, None).output
    return JudgedProgram(context, second).judge(test, data, answer).verdict == Verdict.AC
