"""Grouping wrong programs by their fault.

Two programs share a group only if they go wrong in the same way on every test and on each other's
counterexamples. That may part two spellings of one mistake, but it does not join two mistakes.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import input_of
from ojharness.model import Source, Test, Verdict
from ojharness.results import FaultGroup
from ojharness.search.differential import PLAIN_FAILURES
from ojharness.search.reducing import FailingInput, prepare_to_reduce, reduce_each
from ojharness.search.setup import SearchSetup
from ojharness.search.tuning import TUNING
from ojharness.session import Session
from ojharness.suites.run.jobs import outcome_of
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import SubmissionProgress
from ojharness.suites.run.submissions import reference_of

SHRINK_EACH_S = 10.0
_TELLING_FAILURES, _REPRESENTATIVES = 10, 8


def group_by_fault(
    session: Session, graded: Sequence[SubmissionProgress], kept: KeptResults, right: Sequence[Source] = ()
) -> list[FaultGroup]:
    """The groups of failing programs, the largest first. Any `right` programs give the answers."""
    failures = {
        progress: evidence
        for progress in graded
        if (evidence := progress.evidence()) and evidence.verdict not in (Verdict.CE, Verdict.JE)
    }
    classes = _partition((progress, manner_of_failing(progress)) for progress in failures)
    first = {progress for alike in classes for progress in _first_to_shrink(alike)}
    shrunk, setup = _shrink_all(
        session, {one: failures[one] for one in failures if one in first}, kept, right
    )
    examples = failures | shrunk
    groups: list[FaultGroup] = []
    for alike in classes:
        session.report("grouping", len(groups))
        parts = _by_behaviour(session, alike, examples)
        if len(parts) > 1 and (rest := {one: failures[one] for one in alike if one not in first}):
            examples |= _shrink_all(session, rest, kept, right)[0]
            parts = _by_behaviour(session, alike, examples)
        for members in parts:
            best = min(
                (examples[progress] for progress in members), key=lambda one: (len(one.input), one.input)
            )
            legality = setup.legality if setup and best.test is None else None
            groups.append(
                FaultGroup(
                    submissions=[progress.source.path for progress in members],
                    counterexample=best.as_failure(),
                    legality=legality.voucher if legality else None,
                    unread=list(legality.unread) if legality else [],
                    assumes=setup.assumptions_of(best.input, is_new=False) if setup and legality else [],
                )
            )
    return sorted(groups, key=lambda group: -len(group.submissions))


def _first_to_shrink(alike: list[SubmissionProgress]) -> list[SubmissionProgress]:
    """Where many tests show one fault, a few programs stand for all, unless their examples part them."""
    is_well_shown = len(manner_of_failing(alike[0])) >= _TELLING_FAILURES
    return alike[:_REPRESENTATIVES] if is_well_shown else alike


def _by_behaviour(
    session: Session, alike: list[SubmissionProgress], examples: dict[SubmissionProgress, Evidence]
) -> list[list[SubmissionProgress]]:
    """Programs that fail the tests alike, parted by what they do on each other's counterexamples."""
    owners = {examples[progress].input: progress for progress in alike if _is_replayable(examples[progress])}
    tests = [_as_test(one, examples[one]) for one in list(owners.values())[: TUNING.cross_examples]]
    if len(alike) == 1 or not tests:
        return [alike]
    behaviours = session.pool.map(_behaviour, ((progress.source, tests) for progress in alike))
    return _partition(zip(alike, behaviours, strict=True))


def _partition(labelled: Iterable[tuple[SubmissionProgress, object]]) -> list[list[SubmissionProgress]]:
    parts: dict[object, list[SubmissionProgress]] = {}
    for progress, label in labelled:
        parts.setdefault(label, []).append(progress)
    return list(parts.values())


def manner_of_failing(progress: SubmissionProgress) -> tuple[object, ...]:
    """A value that is equal for programs that fail the same tests with the same outputs."""
    return tuple(
        (index, outcome.verdict, outcome.digest)
        for index, outcome in progress.counted()
        if outcome.verdict != Verdict.AC and not progress.tests[index].advisory
    )


def _failing_test(progress: SubmissionProgress) -> Test:
    assert progress.first_failure is not None
    return progress.tests[progress.first_failure]


def _shrink_all(
    session: Session, failures: dict[SubmissionProgress, Evidence], kept: KeptResults, right: Sequence[Source]
) -> tuple[dict[SubmissionProgress, Evidence], SearchSetup | None]:
    """Each failure as small as it can be made, and the setup that vouches for the new inputs."""
    problem = session.problem
    failing = [progress for progress, evidence in failures.items() if evidence.verdict in PLAIN_FAILURES]
    if not failing:
        return {}, None
    setup = SearchSetup(session, right, accused=failing[0].source, explains_marks=True)
    inputs = {test: input_of(problem, test) for test in dict.fromkeys(map(_failing_test, failing))}
    if not prepare_to_reduce(setup, list(inputs.values())):
        return {}, None
    documents = setup.inference.documents if setup.inference else None
    evidence_of_rules = problem.tests, problem.solutions, problem.validators, documents
    known = right or reference_of(problem), problem.input is None and evidence_of_rules
    keys = {
        progress: fingerprint(
            "shrunk", replace(progress.source, path=""), progress.compiled, known, _failing_test(progress)
        )
        for progress in failing
    }
    shrunk = {key: found for key in keys.values() if (found := kept.get(key, Evidence))}
    pending = {key: progress for progress, key in keys.items() if key not in shrunk}
    starts = {key: _starts(one, failures[one], inputs[_failing_test(one)]) for key, one in pending.items()}
    while starts:
        reduced = reduce_each(setup, [ways.pop(0) for ways in starts.values()], SHRINK_EACH_S)
        for (key, ways), best in zip(list(starts.items()), reduced, strict=True):
            session.report("shrinking", len(pending) - len(starts), len(pending), pending[key].source.path)
            if best or not ways:
                is_as_stored = (
                    best and setup.legality.voucher != "contract" and best.evidence.input == best.original
                )
                shrunk[key] = best.evidence if best and not is_as_stored else failures[pending[key]]
                kept.put([(key, shrunk[key])])
                del starts[key]
    return {progress: shrunk[key] for progress, key in keys.items()}, setup


def _starts(progress: SubmissionProgress, evidence: Evidence, whole: bytes) -> list[FailingInput]:
    """What to shrink: the one case that failed, if that is known, and otherwise the whole test."""
    test = _failing_test(progress)
    starts = [FailingInput(progress.source, whole, test, evidence.verdict)]
    if evidence.case and not evidence.truncated and not evidence.diagnosis:
        starts.insert(
            0, FailingInput(progress.source, evidence.input, replace(test, answer=None), evidence.verdict)
        )
    return starts


def _is_replayable(evidence: Evidence) -> bool:
    """Whether it is an input with its answer that is not simply a test of the suite."""
    is_new = evidence.test is None or evidence.case is not None
    return is_new and evidence.verdict in PLAIN_FAILURES and not evidence.truncated


def _as_test(progress: SubmissionProgress, evidence: Evidence) -> Test:
    return replace(
        _failing_test(progress),
        input=Blob.of(evidence.input),
        answer=Blob.of(evidence.answer),
    )


def _behaviour(context: WorkerContext, source: Source, tests: Sequence[Test]) -> object:
    program = JudgedProgram(context.warm(), source)
    attempts = (
        program.judge(test, test.input.read(), Output(test.answer.read() if test.answer else b""))
        for test in tests
    )
    return tuple((attempt.verdict, outcome_of(program, attempt).digest) for attempt in attempts)
