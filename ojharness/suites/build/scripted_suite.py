"""Building the tests of a package's script into the cache.

It goes in three stages: generating, validating and answering. Each step of a stage is one entry of the cache,
so a change to one program repeats only the steps that use it. The last two are keyed by the input's content:
an answer never meets another input, even if a generator does not repeat.
"""

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

import ojharness
from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.cache import cached_entry, find_entry
from ojharness.base.diagnostics import Diagnostic, Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.text import count_of
from ojharness.execution.builds import prepared
from ojharness.execution.isolation.levels import requested_level
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import is_sample
from ojharness.model import Comparison, OwnSetup, Problem, Script, Source, Test
from ojharness.options import Options
from ojharness.problems.formats.scripts import is_from_windows
from ojharness.session import Session
from ojharness.suites.build.scripted_jobs import ANSWER, INPUT, Made, answer, generate, validate
from ojharness.suites.inputs.script_lines import title_of
from ojharness.suites.run.jobs import compile_source
from ojharness.suites.run.submissions import adapt

_KIND = "blobs"
_FORMAT = 2  # Raised whenever the same script would give other entries.
_DIGEST = ".sha256"  # Beside each file of an entry, so that no later command must hash it.
_MOST_FAULTS = 3  # Each may have cost a whole time limit.
_LEAST_TIME_S = 6.0  # The solution gets a multiple of the time limit, or of this.


class _Unbuildable(Exception):
    """Its arguments are the faults."""


class _Step(NamedTuple):
    key: str
    title: str
    programs: tuple[Source, ...]
    arguments: tuple[Any, ...]


def with_built_tests(problem: Problem, options: Options) -> Problem:
    script = problem.script
    assert script
    try:
        tests = _built(problem, options, problem.tests)
    except _Unbuildable as error:
        note = f"the tests of {problem.id} cannot be built from its script"
        faults = error.args[0] + script.advice, *error.args[1:]
        return replace(problem, tests=(), script=None, test_faults=faults).with_notes(note)
    built = replace(problem, tests=tests, script=None, script_lines=(*problem.script_lines, *script.lines))
    return built.with_diagnostics(_warnings_on_digests(script, tests))


def _warnings_on_digests(script: Script, tests: Sequence[Test]) -> list[Diagnostic]:
    """Tests that differ from their package's record are still legal, and rightly answered."""
    ours = {
        test.name: (test.input.digest, test.answer and test.answer.digest) for test in tests if script.digests
    }
    other = [name for name, *digests in script.digests if ours.get(name) != tuple(digests)]
    if not other:
        return []
    message = (
        f"the package's hashes do not fit {count_of(len(other), 'test')}, such as {other[0]}: "
        "a program has changed since they were recorded, or depends on its platform"
    )
    return [Diagnostic("warning", message)]


def with_built_samples(problem: Problem, options: Options) -> Problem:
    try:
        samples = _built(problem, options, [test for test in problem.tests if is_sample(test)])
    except _Unbuildable as error:
        tests = tuple(replace(test, is_sample=False) for test in problem.tests)
        skipped = Diagnostic("warning", f"skipped the samples: {error.args[0]}")
        return replace(problem, tests=tests).with_diagnostics([skipped])
    by_name = {test.name: test for test in samples}
    return replace(problem, tests=tuple(by_name.get(test.name, test) for test in problem.tests))


def _built(problem: Problem, options: Options, tests: Sequence[Test]) -> tuple[Test, ...]:
    with contextlib.ExitStack() as stack:
        builder = _Builder(problem, options, stack)
        return tuple(builder.answered(builder.validated(builder.generated(tests))))


class _Builder:
    """Makes a script's inputs and answers. It starts workers only if the cache lacks something."""

    def __init__(self, problem: Problem, options: Options, stack: contextlib.ExitStack) -> None:
        assert problem.script
        self._script, self._options, self._stack = problem.script, options, stack
        # The problem as its package has it, whatever the flags say.
        self._problem = replace(
            problem,
            script=None,
            limits=replace(problem.limits, time_s=max(problem.limits.time_s, _LEAST_TIME_S)),
            io_files=self._script.io_files,
            checkers=self._script.checkers,
            check_function=None,
            comparison=Comparison(),
            own_setup=OwnSetup(),
        )
        self._lines = {name: line for line in self._script.lines for name, _ in line.makes}
        self._own_solutions = dict(self._script.own_solutions)
        self._session: Session | None = None
        self._identities: dict[int, str] = {}
        self._compiled: set[int] = set()

    def generated(self, tests: Sequence[Test]) -> list[Test]:
        """The tests, with what generators make in place of the stand-ins."""
        by_name, steps = {test.name: test for test in tests}, []
        lines = [line for line in self._script.lines if any(name in by_name for name, _ in line.makes)]
        for line in lines:
            # One that writes files, and does not say so, names them after its tests.
            files = [file or name for name, file in line.makes] if line.protocol == "plain" else []
            call = line.args, line.seed, line.tries, line.protocol, line.stdin, line.resources
            first = next(name for name, _ in line.makes if name in by_name)
            key = self._key([line.generator], call, files)
            steps.append(_Step(key, self._title_of(first), (line.generator,), (line,)))
        for line, entry in zip(lines, self._entries("generating", generate, steps), strict=True):
            for place, (name, _) in enumerate(line.makes):
                if test := by_name.get(name):
                    data = test.input if line.only_answers else _file_of(entry, str(place))
                    by_name[name] = replace(test, input=data, answer=test.answer or _file_of(entry, ANSWER))
        return list(by_name.values())

    def validated(self, tests: Sequence[Test]) -> list[Test]:
        """Stored tests that have their answers are taken as they are."""
        programs = tuple(validator.source for validator in self._problem.validators)
        ready, steps = {}, {}
        for test in tests:
            is_new = test.name in self._lines or self._answerer_of(test)
            if is_new and programs:
                setting = test.validator_args, test.args, test.files, self._script.tidies
                key = self._key(programs, test.input, setting)
                steps[test.name] = _Step(
                    key, self._title_of(test.name), programs, (test, self._script.tidies)
                )
            elif not test.is_binary:
                test = replace(test, input=_in_unix_form(test.input))
            ready[test.name] = test
        for name, entry in zip(steps, self._entries("validating", validate, [*steps.values()]), strict=True):
            ready[name] = replace(ready[name], input=_file_of(entry, INPUT) or ready[name].input)
        return list(ready.values())

    def answered(self, tests: Sequence[Test]) -> list[Test]:
        problem, by_name, steps = self._problem, {test.name: test for test in tests}, {}
        judges = [helper.source for helper in (*problem.checkers, problem.interactor) if helper]
        adapted: dict[int, Source] = {}
        for test in tests:
            if solution := self._answerer_of(test):
                if id(solution) not in adapted:
                    adapted[id(solution)] = adapt(problem, solution, Diagnostics())
                programs = (*judges, adapted[id(solution)])
                setting = test.args, test.files, test.checker_args, problem.io_files, problem.second_run
                key = self._key(programs, test.input, setting)
                steps[test.name] = _Step(key, self._title_of(test.name), programs, (test, programs[-1]))
            elif test.answer is None and type_of(problem).has_answers:
                raise _Unbuildable(f"cannot build {self._title_of(test.name)}: no solution gives its answer")
        for name, entry in zip(steps, self._entries("answering", answer, [*steps.values()]), strict=True):
            by_name[name] = replace(by_name[name], answer=_file_of(entry, ANSWER))
        return list(by_name.values())

    def _answerer_of(self, test: Test) -> Source | None:
        """The solution that must give a test its answer, if it lacks one."""
        return None if test.answer else self._own_solutions.get(test.name, self._script.solution)

    def _title_of(self, name: str) -> str:
        if (line := self._lines.get(name)) is None:
            return f"test {name}"
        return f"test {name} (`{title_of(line, line.seed)}`{line.where and ', at '}{line.where})"

    def _key(self, programs: Iterable[Source], *parts: object) -> str:
        identities = [self._identity(program) for program in programs]
        return "script-" + fingerprint(_FORMAT, ojharness.__version__, identities, parts)

    def _identity(self, program: Source) -> str:
        """Its text, flags and toolchain, wherever its package lies."""
        if id(program) not in self._identities:
            is_unconfined = requested_level(self._options.no_sandbox) == "none"
            try:
                built = prepared(program, unconfined=is_unconfined)[2]
            except MissingToolchain:  # A cluster may have it.
                built = fingerprint(program.files, program.language)
            self._identities[id(program)] = fingerprint(built, program.main, program.entry)
        return self._identities[id(program)]

    def _entries(self, stage: str, job: Callable[..., Made], steps: Sequence[_Step]) -> list[Path]:
        """Each step's entry in the cache. Raises _Unbuildable."""
        by_key = {step.key: step for step in reversed(steps)}
        entries = {key: entry for key in by_key if (entry := find_entry(_KIND, key))}
        missing = [step for step in steps if step.key not in entries and by_key[step.key] is step]
        faults: list[str] = []
        if missing:
            session = self._with_compiled(program for step in missing for program in step.programs)
            session.report(stage, 0, len(missing))
            results = session.pool.map(job, (step.arguments for step in missing))
            for done, (step, made) in enumerate(zip(missing, results, strict=True), 1):
                session.report(stage, done, len(missing))
                if not isinstance(made, str):
                    entries[step.key] = cached_entry(_KIND, step.key, partial(_write, made))
                    continue
                faults.append(f"cannot build {step.title}: {made}")
                if len(faults) == _MOST_FAULTS:
                    break
        if faults:
            raise _Unbuildable(*faults)
        return [entries[step.key] for step in steps]

    def _with_compiled(self, programs: Iterable[Source]) -> Session:
        """The session, with these programs compiled. One that does not compile is so tried only once."""
        if self._session is None:
            session = Session(self._problem, self._options, units=len(self._problem.tests) + 3)
            self._session = self._stack.enter_context(session)
        new = list({id(one): one for one in programs if id(one) not in self._compiled}.values())
        self._compiled.update(map(id, new))
        self._session.report("compiling")
        outcomes = self._session.pool.map(compile_source, ((program,) for program in new))
        if faults := [
            f"cannot build the tests: {program.path} "
            + (
                f"cannot run: {outcome.message}"
                if outcome.missing
                else f"does not compile:\n{outcome.message}"
            )
            for program, outcome in zip(new, outcomes, strict=True)
            if outcome.verdict
        ]:
            raise _Unbuildable(*faults)
        return self._session


def _in_unix_form(stored: Blob) -> Blob:
    if not is_from_windows(stored):
        return stored
    key = "script-" + fingerprint(_FORMAT, stored)
    entry = cached_entry(_KIND, key, lambda folder: _write({INPUT: to_unix(stored.read())}, folder))
    return Blob(stored.name, str(entry / INPUT))


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        (folder / name).write_bytes(data)
        (folder / (name + _DIGEST)).write_text(hashlib.sha256(data).hexdigest())


def _file_of(entry: Path, name: str) -> Blob | None:
    path = entry / name
    return (
        Blob(str(path), str(path), digest=(entry / (name + _DIGEST)).read_text()) if path.exists() else None
    )
