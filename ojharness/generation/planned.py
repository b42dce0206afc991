"""The tests that a spec plans, generated afresh."""

from collections.abc import Iterator

from ojharness.errors import JudgeFault
from ojharness.formats.native.plan import MAX_FILES
from ojharness.generation.generators import planned_generator
from ojharness.generation.make_test import TestData, make_test, numbered
from ojharness.model import PlanEntry, Source
from ojharness.session import Session


def planned_tests(session: Session, reference: Source | None) -> Iterator[tuple[str, TestData]]:
    entries = [entry for entry in session.problem.plan if entry.generator]
    for done, entry in enumerate(entries):
        session.report("generating", done, len(entries), entry.name)
        yield from _group(session, entry, reference)


def _group(session: Session, entry: PlanEntry, reference: Source | None) -> Iterator[tuple[str, TestData]]:
    call = planned_generator(session.problem, entry)
    count = entry.files or (MAX_FILES + 1 if call.finite else 1)
    jobs = ((call, call.seed_for(entry.name, index), index, reference) for index in range(count))
    if not call.finite:
        for index, pair in enumerate(session.pool.map(make_test, jobs)):
            assert pair
            yield f"{entry.name}/{numbered(index, count)}", pair
        return
    pairs = []  # How many there are decides how wide their numbers must be.
    for pair in session.pool.map(make_test, jobs):
        if pair is None:
            session.pool.drain()
            break
        pairs.append(pair)
    if len(pairs) > MAX_FILES:
        raise JudgeFault(
            f"the generator {call.name} fills more than {MAX_FILES:,} files; bound it with `files`"
        )
    yield from ((f"{entry.name}/{numbered(index, len(pairs))}", pair) for index, pair in enumerate(pairs))
