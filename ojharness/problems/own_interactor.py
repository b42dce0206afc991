"""A problem under --interactor: its tests are the hidden inputs of a contestant's own interactor."""

import os
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source
from ojharness.execution.programs.unbuffered import unbuffered
from ojharness.model import Helper, Problem, Source

_LEAST_S = 5.0  # It is new, so it may well hang, and nobody wants to wait for that.
_TIME_FACTOR = 3


def with_interactor(problem: Problem, path: PathName) -> Problem:
    """It takes the place of whatever judged before."""
    if not os.path.exists(path):
        raise UsageError(f"--interactor {os.fspath(path)}: no such file; pass an interactor's source file")
    if problem.passes > 1 or problem.second_run:
        raise UsageError(f"{problem.id} runs a program more than once on a test, so leave out --interactor")
    if problem.interactor or problem.checkers or problem.check_function:
        replaced = "interactor" if problem.interactor else "checker"
        problem = problem.with_notes(f"--interactor replaces the {replaced} of {problem.id}")
    source = load_source(Path(path), load_languages(problem.own_setup), trusted=True)
    return replace(
        _without_conversations(problem),
        interactor=Helper(source, "testlib", may_crash_at_end=True),
        checkers=(),
        check_function=None,
        vets_checker=True,
        io_files=("", ""),
        unstated=tuple(one for one in problem.unstated if one in ("time", "memory")),
    )


def with_interactor_settled(problem: Problem, time_s: float | None) -> Problem:
    """Sets how it runs, once the statement and the set-up are known. `time_s` is the user's own limit."""
    assert problem.interactor
    seconds = max(_LEAST_S, _TIME_FACTOR * (time_s or problem.limits.time_s))
    is_bare = problem.kind == "folder"  # Any other has programs of its own, which share these limits.
    return replace(
        problem,
        interactor=replace(problem.interactor, source=_unbuffered(problem.interactor.source)),
        helper_limits=replace(problem.helper_limits, time_s=seconds) if is_bare else problem.helper_limits,
    )


def _without_conversations(problem: Problem) -> Problem:
    """A statement's samples show what was said, and are not what an interactor reads."""
    prose = problem.prose
    if problem.kind != "folder" or prose is None or any(test.input.path for test in problem.tests):
        return problem
    fault = (
        f"the samples of {prose.name} are conversations, and --interactor needs the hidden inputs: "
        "name a folder of them as the problem, with --statement for this"
    )
    return replace(problem, tests=(), test_faults=(fault,))


def _unbuffered(source: Source) -> Source:
    """A flush that the interactor lacks would look like the program's fault."""
    return unbuffered(source) if source.language.family == "python" else source
