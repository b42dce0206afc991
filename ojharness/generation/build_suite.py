"""Writing the tests of a spec's plan, with their answers and a manifest."""

import os
from pathlib import Path

from ojharness.base.atomic_files import AtomicFiles
from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.formats.native.plan import REGRESSIONS, group_of
from ojharness.generation import manifest
from ojharness.generation.planned import planned_tests
from ojharness.grading.submissions import reference_of
from ojharness.grading.suite import answer_to, prepare_tests
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Test
from ojharness.results import FilesWritten
from ojharness.session import Options, Session, with_limits


def build_suite(problem: Problem, options: Options) -> FilesWritten:
    assert problem.tests_folder is not None
    reference, folder = reference_of(problem), Path(problem.tests_folder)
    if reference is None and type_of(problem).has_answers:
        raise UsageError(
            f"{problem.id} has no reference to make answers: add reference.py, or name one with `reference:`"
        )
    before = manifest.read_manifest(folder)
    unanswered = _without_own_answer(problem, before)
    if not (before or unanswered or any(entry.generator for entry in problem.plan)):
        raise UsageError(f"{problem.id} has nothing to build: no group under `tests` names a generator")
    with (
        Session(with_limits(problem, options), options, generates=True) as session,
        AtomicFiles(folder) as atomic,
    ):
        for name, pair in planned_tests(session, reference):
            atomic.add_test(name, pair[0], pair[1] or b"")
        if reference and unanswered:
            ready = prepare_tests(
                session, [Test(test.name, test.input, Blob.of(b""), test.advisory) for test in unanswered]
            )
            for test, answer in zip(
                ready, session.pool.map(answer_to, ((reference, test) for test in ready)), strict=True
            ):
                atomic.add(f"{test.name}.ans", answer)
        for name in atomic.differing():
            if name not in before:
                raise UsageError(
                    f"{folder / name} is a stored test, and `build` would overwrite it; "
                    "move it, or rename the group"
                )
            if not _is_as_built(folder, name, before):
                session.note(f"{folder / name} had been edited, and is generated again")
        obsolete = [name for name in before if name not in atomic.digests and os.path.lexists(folder / name)]
        edited = {name.rpartition(".")[0] for name in obsolete if not _is_as_built(folder, name, before)}
        removed = [name for name in obsolete if name.rpartition(".")[0] not in edited]
        session.notes += [
            f"{folder / name} is no longer planned but was edited, so it stays" for name in sorted(edited)
        ]
        atomic.add(manifest.NAME, manifest.manifest_bytes(atomic.digests))
        written = atomic.commit(removed)
        return FilesWritten(
            problem=problem.id,
            folder=str(folder),
            written=written,
            unchanged=len(atomic.digests) - len(written),
            removed=removed,
            isolation=session.isolation,
            notes=session.notes,
        )


def _without_own_answer(problem: Problem, built: dict[str, str]) -> list[Test]:
    """Stored inputs whose answers are missing, or came from an earlier build."""
    return [
        test
        for test in problem.tests
        if f"{test.name}.in" not in built
        and test.input.name.endswith(f"{test.name}.in")
        and group_of(test) != REGRESSIONS
        if test.answer is None or f"{test.name}.ans" in built
    ]


def _is_as_built(folder: Path, name: str, built: dict[str, str]) -> bool:
    return (folder / name).is_file() and Blob.file(folder / name).digest == built[name]
