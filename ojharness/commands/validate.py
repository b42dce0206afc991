"""`validate`: whether inputs keep the contract to the byte, and mending those that only need a new layout."""

import os
from collections.abc import Iterator, Sequence
from itertools import repeat
from pathlib import Path

from ojharness.base.blobs import Blob, PathName
from ojharness.base.cache import write_atomically
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import stored_as
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems.formats.folder import find_tests
from ojharness.results import FileCheck, ValidateResult
from ojharness.session import Session


def validate(
    problem: Problem, paths: Sequence[PathName], options: Options, *, fix: bool = False
) -> ValidateResult:
    any_group = Legality.of_any_group(problem)
    if not any_group.can_vouch:
        raise UsageError(
            f"{problem.id} has no contract and no validator, so there is nothing to check an input against"
        )
    blobs = list(_inputs(paths))
    for blob in blobs:
        blob.require_within_limit(blob.size)
    legalities: Iterator[Legality] = repeat(any_group)
    # A stored test's group may have constraints of its own, or other arguments for the validators.
    if problem.subtasks or any(test.validator_args or test.args or test.files for test in problem.tests):
        legalities = (
            Legality.of_tests(problem, tests) if tests else any_group for tests in stored_as(problem, blobs)
        )
    units = 1 + sum(blob.size for blob in blobs) // (4 << 20) + len(blobs) * len(problem.validators) // 8
    with Session(
        problem, options, units=min(units, len(blobs)), runs_programs=bool(problem.validators)
    ) as session:
        files: list[FileCheck] = []
        for check, mended in session.pool.map(_check, zip(blobs, legalities, repeat(fix))):
            session.report("validating", len(files), len(blobs))
            if mended is not None:
                _rewrite(Path(check.path), mended)
            files.append(check)
        return ValidateResult(ok=all(check.ok for check in files), files=files, notes=session.notes)


def _inputs(paths: Sequence[PathName]) -> Iterator[Blob]:
    for path in paths:
        if os.path.isdir(path):
            tests = find_tests(Path(path), Diagnostics())[0]
            if not tests:
                raise UsageError(f"{path}: no inputs in it")
            yield from (test.input for test in tests)
        else:
            yield Blob.file(path) if os.path.isfile(path) else Blob.snapshot(path)  # A pipe reads only once.


def _check(
    context: WorkerContext, blob: Blob, legality: Legality, fix: bool
) -> tuple[FileCheck, bytes | None]:
    """The finding, and the bytes to write if the file is to be mended."""
    data = blob.read()
    objection = legality.objection(context, data)
    if objection is None:
        return FileCheck(path=blob.name, ok=True, fits=_subtasks_kept(context.problem, legality, data)), None
    is_final = objection.is_to_values and to_unix(data) == data
    deeper = objection if is_final else legality.contracts_objection(data, strict=False)
    mended = data if deeper else legality.tidy(data)
    is_changed = mended != data
    del data  # A large file is not held twice while it is read again.
    fixable = is_changed and blob.path is not None and legality.objection(context, mended) is None
    if fix and fixable:
        return FileCheck(path=blob.name, ok=True, message=objection.message, fixable=True, fixed=True), mended
    objection = deeper if fix and deeper else objection
    line, column, message = objection.line, objection.column, objection.message
    return FileCheck(
        path=blob.name, ok=False, line=line, column=column, message=message, fixable=fixable
    ), None


def _subtasks_kept(problem: Problem, legality: Legality, data: bytes) -> list[str] | None:
    """For an input that is in none of them."""
    if legality.subtask or not problem.subtasks:
        return None
    demands = {one.name: Legality(one.contract, None, (), ()) for one in problem.subtasks}
    return [name for name, own in demands.items() if own.contracts_objection(data, strict=True) is None]


def _rewrite(path: Path, data: bytes) -> None:
    try:
        write_atomically(path.resolve(), data, keep_mode=True)
    except OSError as error:
        raise UsageError(f"{path}: cannot rewrite it: {error.strerror}") from None
