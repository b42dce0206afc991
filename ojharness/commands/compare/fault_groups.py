"""Grouping wrong programs by their fault.

Two programs share a group only if they go wrong in the same way on every test and on each other's
counterexamples. That may part two spellings of one mistake, but it does not join two mistakes.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ojharness.base.blobs import Blob, fingerprint
from ojharness.execution.streams import Output
from ojharness.grading.jobs import mark_of
from ojharness.grading.kept_results import Store
from ojharness.grading.progress import Sheet
from ojharness.grading.submissions import reference_of
from ojharness.judging.context import Bench
from ojharness.judging.legality import contracts_objection
from ojharness.judging.program_judge import Referee
from ojharness.judging.testdata import input_of
from ojharness.model import Source, Test, Verdict
from ojharness.results import Failure, FaultGroup
from ojharness.search.differential import Pairing
from ojharness.search.minimize import can_shrink, confirm, minimize
from ojharness.session import Session

SHRINK_EACH_S = 10.0
_CROSS_EXAMPLES = 24  # For each set of programs that the suite cannot tell apart.
_SHRINKABLE = (Verdict.WA, Verdict.RTE)


def group_by_fault(session: Session, sheets: Sequence[Sheet], store: Store) -> list[FaultGroup]:
    """The largest group first."""
    failures = {
        sheet: failure
        for sheet in sheets
        if (failure := sheet.result(session.problem).failure)
        and failure.verdict not in (Verdict.CE, Verdict.JE)
    }
    examples = failures | _shrink_all(session, failures, store)
    groups: list[FaultGroup] = []
    for alike in _partition((sheet, _signature(sheet)) for sheet in failures):
        session.report("grouping", len(groups))
        owners = {examples[sheet].input: sheet for sheet in alike if _is_replayable(examples[sheet])}
        tests = [_as_test(sheet, examples[sheet]) for sheet in list(owners.values())[:_CROSS_EXAMPLES]]
        outcomes: Iterable[object] = [None] * len(alike)
        if len(alike) > 1 and tests:
            outcomes = session.pool.map(_outcomes, ((sheet.source, tests) for sheet in alike))
        for members in _partition(zip(alike, outcomes, strict=True)):
            best = min((examples[sheet] for sheet in members), key=lambda one: (len(one.input), one.input))
            groups.append(
                FaultGroup(submissions=[sheet.source.path for sheet in members], counterexample=best)
            )
    return sorted(groups, key=lambda group: -len(group.submissions))


def _partition(labelled: Iterable[tuple[Sheet, object]]) -> list[list[Sheet]]:
    parts: dict[object, list[Sheet]] = {}
    for sheet, label in labelled:
        parts.setdefault(label, []).append(sheet)
    return list(parts.values())


def _signature(sheet: Sheet) -> object:
    return tuple(
        (index, mark.verdict, mark.digest)
        for index, mark in sheet.counted()
        if mark.verdict != Verdict.AC and not sheet.tests[index].advisory
    )


def _failing_test(sheet: Sheet) -> Test:
    assert sheet.first_failure is not None
    return sheet.tests[sheet.first_failure]


def _shrink_all(session: Session, failures: dict[Sheet, Failure], store: Store) -> dict[Sheet, Failure]:
    reference = reference_of(session.problem)
    if not can_shrink(session.problem) or not (reference or session.problem.interactor):
        return {}
    keys = {
        sheet: fingerprint(
            "shrunk", replace(sheet.source, path=""), sheet.compiled, reference, _failing_test(sheet)
        )
        for sheet, failure in failures.items()
        if failure.verdict in _SHRINKABLE
    }
    shrunk = {key: known for key in keys.values() if (known := store.get(key, Failure))}
    pending = {key: sheet for sheet, key in keys.items() if key not in shrunk}
    jobs = (
        (Pairing(sheet.source, reference, _failing_test(sheet)), failures[sheet])
        for sheet in pending.values()
    )
    for done, (key, failure) in enumerate(zip(pending, session.pool.map(_shrink, jobs), strict=True)):
        session.report("shrinking", done, len(pending), pending[key].source.path)
        shrunk[key] = failure
        store.put([(key, failure)])
    return {sheet: shrunk[key] for sheet, key in keys.items()}


def _shrink(bench: Bench, pairing: Pairing, failure: Failure) -> Failure:
    """The failure as it was, if it cannot be made smaller."""
    starts = [input_of(bench.problem, pairing.test)]
    if failure.case and not failure.truncated and not failure.diagnosis:
        starts.insert(0, failure.input.encode())
    for data in starts:
        if contracts_objection(bench.problem, data, strict=True, advisory=True):
            continue
        found = confirm(bench, pairing, data, failure.verdict, thorough=False)
        if found and found.failure.verdict == failure.verdict:
            best = minimize(bench, pairing, found, SHRINK_EACH_S).failure
            return best if best.verdict == failure.verdict else failure
    return failure


def _is_replayable(failure: Failure) -> bool:
    """Whether it is an input with its answer that is not simply a test of the suite."""
    is_new = failure.test is None or failure.case is not None
    return is_new and failure.verdict in _SHRINKABLE and not failure.truncated and failure.input.isascii()


def _as_test(sheet: Sheet, failure: Failure) -> Test:
    return replace(
        _failing_test(sheet), input=Blob.of(failure.input.encode()), answer=Blob.of(failure.expected.encode())
    )


def _outcomes(bench: Bench, source: Source, tests: Sequence[Test]) -> object:
    referee = Referee(bench, source, warm=True)
    attempts = (
        referee.judge(test, test.input.read(), Output(test.answer.read() if test.answer else b""))
        for test in tests
    )
    return tuple((attempt.verdict, mark_of(referee, attempt).digest) for attempt in attempts)
