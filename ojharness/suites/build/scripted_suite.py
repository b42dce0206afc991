"""Building the tests of a package's script into the cache.

Each run of a generator is one entry, and so is each input's validation with its answer. The second kind is
keyed by the input's content, so an answer never meets another input, even if a generator does not repeat.
"""

import contextlib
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
from ojharness.execution.builds import prepared
from ojharness.execution.isolation.levels import requested_level
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.testdata import is_sample
from ojharness.model import Comparison, OwnSetup, Problem, Source, Test
from ojharness.options import Options
from ojharness.problems.formats.scripts import is_from_windows
from ojharness.session import Session
from ojharness.suites.build.scripted_jobs import ANSWER, INPUT, Made, complete, generate, title_of
from ojharness.suites.run.jobs import compile_source
from ojharness.suites.run.submissions import adapt

_KIND = "blobs"
_FORMAT = 1  # Raised whenever the same script would give other entries.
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
    try:
        return replace(problem, tests=_built(problem, options, problem.tests), script=None)
    except _Unbuildable as error:
        note = f"the tests of {problem.id} cannot be built from its script"
        return replace(problem, tests=(), script=None, test_faults=error.args).with_notes(note)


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
        return builder.completed(tests, builder.generated(tests))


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
        self._session: Session | None = None
        self._identities: dict[int, str] = {}
        self._compiled: set[int] = set()

    def generated(self, tests: Sequence[Test]) -> dict[str, Blob]:
        """The inputs that generators make, by the names of the blobs that stood in for them."""
        names, resources = {test.input.name: test.name for test in tests}, self._script.resources
        lines = [line for line in self._script.lines if any(name in names for name, _ in line.makes)]
        steps = []
        for line in lines:
            files = [file or Path(name).name for name, file in line.makes]
            first = next(names[name] for name, _ in line.makes if name in names)
            key = self._key([line.generator], line.args, files, resources)
            steps.append(
                _Step(key, f"test {first} (`{title_of(line)}`)", (line.generator,), (line, resources))
            )
        return {
            name: Blob.file(entry / str(place))
            for line, entry in zip(lines, self._entries("generating", generate, steps), strict=True)
            for place, (name, _) in enumerate(line.makes)
        }

    def completed(self, tests: Sequence[Test], generated: Mapping[str, Blob]) -> tuple[Test, ...]:
        problem, script = self._problem, self._script
        solution = script.solution and adapt(problem, script.solution, Diagnostics())
        titles = {name: f" (`{title_of(line)}`)" for line in script.lines for name, _ in line.makes}
        ready, steps = {}, {}
        for test in tests:
            title, answerer = titles.get(test.input.name, ""), None if test.answer else solution
            ready[test.name] = test = replace(test, input=generated.get(test.input.name, test.input))
            if not (title or answerer):
                ready[test.name] = replace(test, input=_in_unix_form(test.input))
                continue
            helpers = problem.helpers if answerer else problem.validators
            programs = (*(helper.source for helper in helpers), *filter(None, [answerer]))
            setting = test.validator_args, test.checker_args, problem.io_files, problem.second_run
            key = self._key(programs, test.input, setting, script.tidies, bool(answerer))
            steps[test.name] = _Step(
                key, f"test {test.name}{title}", programs, (test, answerer, script.tidies)
            )
        for name, entry in zip(steps, self._entries("answering", complete, [*steps.values()]), strict=True):
            made = {part: Blob.file(entry / part) for part in (INPUT, ANSWER) if (entry / part).exists()}
            ready[name] = replace(ready[name], **made)
        return tuple(ready.values())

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
