"""Writing the tests of a spec's plan, with their answers and a manifest."""

import contextlib
import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from ojharness.base.atomic_files import AtomicFiles, keep_input
from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.contract.generate.version import GENERATOR_VERSION
from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle, OracleFailed
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Source, Test
from ojharness.options import Options, with_limits
from ojharness.problems.formats.native.plan import REGRESSIONS, group_of
from ojharness.results import FilesWritten
from ojharness.session import Session
from ojharness.suites.build import manifest
from ojharness.suites.build.build_history import BuildHistory
from ojharness.suites.build.older_inputs import OlderInputs
from ojharness.suites.build.planned import Order, make_inputs, named, orders_of
from ojharness.suites.run.submissions import reference_of
from ojharness.suites.run.suite import answer_to, prepare_tests


class NothingToBuild(UsageError):
    """The problem plans no tests."""


def build_suite(problem: Problem, options: Options, *, fresh: bool = False) -> FilesWritten:
    assert problem.tests_folder is not None
    folder = Path(problem.tests_folder)
    stored = manifest.read_manifest(folder)
    before, is_planned = stored.files, any(entry.generator for entry in problem.plan)
    if not (before or is_planned or _without_own_answer(problem, before, {})):
        raise NothingToBuild(f"{problem.id} has nothing to build: no group under `tests` names a generator")
    if problem.reference is None and type_of(problem).has_answers:
        raise UsageError(
            f"{problem.id} has no reference to make answers: add reference.py, or name one with `reference:`"
        )
    with contextlib.ExitStack() as stack:
        history = stack.enter_context(
            contextlib.closing(BuildHistory(problem, before, options, reuse=not fresh))
        )
        atomic = stack.enter_context(AtomicFiles(folder))
        build = _Build(with_limits(problem, options), options, history, atomic, stack)
        orders = orders_of(problem)
        older = OlderInputs(problem, stored, orders, history.plans_seen(before), keeps=not fresh)
        inputs = build.inputs(orders, older)
        unanswered = _without_own_answer(problem, before, inputs)
        answers = build.answers([Test(name, data) for name, data in inputs.items()], unanswered)
        for ending, files in ((".in", inputs), (".ans", answers)):
            for name, file in files.items():
                atomic.add_blob(name + ending, file)
        # Those that ask for a build are outdated now.
        said = Diagnostics((build.session if build.has_worked else problem).diagnostics)
        notes = said.without(Code.UNUSED).without(Code.NEEDS_BUILD).messages()
        removed = _make_room(atomic, before, notes)
        listed = dict(atomic.digests)
        if listed == before and stored.generator != GENERATOR_VERSION and not fresh:
            # An upgrade of the judge alone changes no file.
            atomic.add_blob(manifest.NAME, Blob.file(folder / manifest.NAME))
        else:
            atomic.add(manifest.NAME, manifest.manifest_bytes(listed, older.records()))
        written = atomic.commit(removed)
        history.record_state(listed)
        history.record_plans(listed, older.plans)
        return FilesWritten(
            problem=problem.id,
            folder=str(folder),
            written=written,
            unchanged=len(atomic.digests) - len(written),
            removed=removed,
            isolation=build.session.isolation if build.has_worked else "not needed",
            reused=len(inputs) + len(answers) - build.made,
            notes=notes,
        )


class _Build:
    """The files of one build. Each is reused, or else made, and no worker starts until one is needed."""

    def __init__(
        self,
        problem: Problem,
        options: Options,
        history: BuildHistory,
        atomic: AtomicFiles,
        stack: contextlib.ExitStack,
    ) -> None:
        self._problem, self._options, self._stack = problem, options, stack
        self._history, self._atomic = history, atomic
        self.made = 0

    @cached_property
    def session(self) -> Session:
        return self._stack.enter_context(Session(self._problem, self._options, generates=True))

    @property
    def has_worked(self) -> bool:
        return "session" in vars(self)

    def inputs(self, orders: list[Order], older: OlderInputs) -> dict[str, Blob]:
        """Each planned input by the name of its test."""
        waiting = [at for at, order in enumerate(orders) if older.may_keep(order)]
        files: list[list[Blob]] = [[] for _ in orders]
        self._fill(files, orders, sorted({*range(len(orders))} - {*waiting}))
        digests = [[file.digest for file in own] for own in files]
        kept = older.kept(self.session, digests) if older.has_doubts(digests) else {}
        whole = {place: file for place, file in kept.items() if older.is_whole(file)}
        self._fill(files, orders, [at for at in waiting if (at, 0) not in whole])
        for (at, index), file in whole.items():
            files[at][index : index + 1] = [file]
        return named(orders, files)

    def _fill(self, files: list[list[Blob]], orders: list[Order], wanted: list[int]) -> None:
        """Gives the orders at the `wanted` positions their files, from an earlier build or else new."""
        history, missing = self._history, []
        for at in wanted:
            known = history.files_for(history.key_of_inputs(orders[at]))
            if known is None:
                missing.append(at)
            else:
                files[at] = known
        if missing:
            for at, data in make_inputs(self.session, [orders[at] for at in missing], history.paths_read):
                files[missing[at]].append(self._hold(data))
            history.programs_were_built()
            history.record((history.key_of_inputs(orders[at]), files[at]) for at in wanted)

    def answers(self, generated: list[Test], stored: list[Test]) -> dict[str, Blob]:
        problem, history = self._problem, self._history
        if not (reference := reference_of(problem)) or not type_of(problem).has_answers:
            return {test.name: Blob.of(b"") for test in (*generated, *(stored if reference else ()))}
        demands = {test.name: Legality.of_test(problem, test).relaxed(test.advisory) for test in stored}

        def key(test: Test) -> str:
            return history.key_of_answer(reference, test.input, demands.get(test.name))

        answers = {
            test.name: file for test in (*generated, *stored) for file in history.files_for(key(test)) or ()
        }
        generated, stored = (
            [test for test in tests if test.name not in answers] for tests in (generated, stored)
        )
        if not (generated or stored):
            return answers
        blank = [
            Test(test.name, test.input, Blob.of(b""), test.advisory, subtask=test.subtask) for test in stored
        ]
        for job, tests in (
            (_answer_to_generated, generated),
            (answer_to, prepare_tests(self.session, blank)),
        ):
            made = self.session.pool.map(job, ((reference, test) for test in tests))
            for done, (test, answer) in enumerate(zip(tests, made, strict=True), 1):
                self.session.report("answering", done, len(tests), test.name)
                answers[test.name] = self._hold(answer)
        history.programs_were_built()
        history.record((key(test), [answers[test.name]]) for test in (*generated, *stored))
        return answers

    def _hold(self, data: bytes) -> Blob:
        self.made += 1
        return self._atomic.hold(data)


def _answer_to_generated(context: WorkerContext, reference: Source, test: Test) -> bytes:
    data = test.input.read()
    try:
        return Oracle(context, reference).solve(test, data).read()
    except OracleFailed as fault:
        raise JudgeFault(f"on {test.name}, {fault}; the input is kept in {keep_input(data)}") from None


def _make_room(atomic: AtomicFiles, before: dict[str, str], notes: list[str]) -> list[str]:
    """Returns the files of an earlier build that must go. It refuses to touch any other."""
    folder = atomic.folder
    for name in atomic.differing():
        if name not in before:
            raise UsageError(
                f"{folder / name} is a stored test, and `build` would overwrite it; "
                "move it, or rename the group"
            )
        if not _is_as_built(folder, name, before):
            notes.append(f"{folder / name} had been edited, and is generated again")
    obsolete = [name for name in before if name not in atomic.digests and os.path.lexists(folder / name)]
    edited = {name.rpartition(".")[0] for name in obsolete if not _is_as_built(folder, name, before)}
    notes += [
        f"{folder / name} was edited, and no generator makes it, so it stays" for name in sorted(edited)
    ]
    return [name for name in obsolete if name.rpartition(".")[0] not in edited]


def _without_own_answer(problem: Problem, built: dict[str, str], planned: Collection[str]) -> list[Test]:
    """The user's own inputs whose answers are missing, or are as an earlier build left them."""
    folder = Path(problem.tests_folder or "")
    return [
        test
        for test in problem.tests
        if test.name not in planned and group_of(test) != REGRESSIONS
        if test.input.name.endswith(name := f"{test.name}.in") and not _is_as_built(folder, name, built)
        if test.answer is None or _is_as_built(folder, f"{test.name}.ans", built)
    ]


def _is_as_built(folder: Path, name: str, built: dict[str, str]) -> bool:
    return name in built and (folder / name).is_file() and Blob.file(folder / name).digest == built[name]
