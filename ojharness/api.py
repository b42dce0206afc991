"""The public functions. Each returns the record that its command's JSON is made from, and prints nothing.

A command is imported when it is first called, since a small call is mostly start-up time.
"""

import builtins
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, ParamSpec, TypedDict, TypeVar, Unpack

from ojharness.base.blobs import PathName
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from ojharness.model import CaseCount, Problem
from ojharness.options import SHRINK_S, Options
from ojharness.problems.formats import load
from ojharness.problems.overrides import customised
from ojharness.results import (
    CompareResult,
    Generated,
    Goal,
    GradeResult,
    HardenResult,
    InferResult,
    RunResult,
    StressResult,
    VerifyResult,
)
from ojharness.session import one_command
from ojharness.suites.build.scripted import with_scripted_tests

P = ParamSpec("P")
T = TypeVar("T")


class Common(TypedDict, total=False):
    """The keywords that every function takes, named after their flags."""

    jobs: int | None
    time_limit: builtins.float | None
    memory_limit: builtins.float | None
    output_limit: builtins.float | None
    no_sandbox: bool
    scheduler: str | None
    float: builtins.float | None
    ignore_case: bool
    checker: PathName | None
    interactor: PathName | None
    function: str | None
    input_file: str | None
    output_file: str | None
    include: PathName | Sequence[PathName]
    python: PathName | None
    statement: PathName | None
    no_statement: bool
    constraints: str | Sequence[str] | None


def _command(function: Callable[P, T]) -> Callable[P, T]:
    """Makes each call of a public function one command, under its `no_sandbox`."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        with one_command(no_sandbox=bool(keywords.get("no_sandbox"))):
            return function(*arguments, **keywords)

    return call


@_command
def load_problem(problem: PathName, *, contract: PathName | None = None) -> Problem:
    """An id, a spec, a folder of tests, a package or a statement. Only its `id` and `name` are public."""
    return load.load_problem(problem, contract)


@_command
def run(
    problem: Problem | PathName,
    submissions: PathName | Iterable[PathName],
    *,
    all: bool = False,
    strict: bool = False,
    test: str | Iterable[str] = (),
    lang: str | None = None,
    debug: bool = False,
    gradescope: PathName | None = None,
    against: PathName | None = None,
    **common: Unpack[Common],
) -> RunResult:
    """Verdicts on the stored tests."""
    from ojharness.commands import run as running

    paths = _paths(submissions)
    judge = partial(
        running.run,
        _loaded(problem, common, *paths[:1]),
        paths,
        _options(common),
        every_test=all,
        strict=strict,
        globs=_globs(test),
        lang=lang,
        debug=debug,
        against=against,
    )
    if gradescope is None:
        return judge()
    from ojharness.commands.grade.teaching import with_gradescope

    return with_gradescope(gradescope, judge)


@_command
def grade(
    problem: Problem | PathName,
    download: PathName,
    *,
    roster: PathName | None = None,
    csv: PathName | None = None,
    column: str | None = None,
    feedback: PathName | None = None,
    html: PathName | None = None,
    layout: str | None = None,
    against: PathName | None = None,
    strict: bool = False,
    test: str | Iterable[str] = (),
    lang: str | None = None,
    fresh: bool = False,
    groups: bool = True,
    **common: Unpack[Common],
) -> GradeResult:
    """One result for each student of a class, which is a folder or a zip."""
    from ojharness.commands.grade import teaching

    return teaching.grade(
        _loaded(problem, common),
        download,
        _options(common),
        roster=roster,
        csv=csv,
        column=column,
        feedback=feedback,
        html=html,
        layout=layout,
        against=against,
        strict=strict,
        globs=_globs(test),
        lang=lang,
        fresh=fresh,
        groups=groups,
    )


@_command
def compare(
    problem: Problem | PathName,
    solutions: PathName | Iterable[PathName] = (),
    *,
    all: bool = False,
    strict: bool = False,
    test: str | Iterable[str] = (),
    lang: str | None = None,
    fresh: bool = False,
    repeat: int | None = None,
    groups: bool = True,
    score: Goal | None = None,
    generator: PathName | None = None,
    files: int | None = None,
    seed: int | None = None,
    **common: Unpack[Common],
) -> CompareResult:
    """Solutions side by side; the problem's own if none is named. With `score`, ranked by their scores."""
    from ojharness.commands.compare import command as comparing

    paths = _paths(solutions)
    return comparing.compare(
        _loaded(problem, common, *paths[:1]),
        paths,
        _options(common),
        every_test=all,
        strict=strict,
        globs=_globs(test),
        lang=lang,
        fresh=fresh,
        repeat=repeat,
        groups=groups,
        score=score,
        generator=None if generator is None else os.fspath(generator),
        files=files,
        seed=seed,
    )


def generate(
    problem: Problem | PathName,
    generator: PathName | None = None,
    args: Mapping[str, object] | None = None,
    *,
    seed: int | None = None,
    cases: CaseCount | None = None,
    **common: Unpack[Common],
) -> Generated:
    """One legal input."""
    from ojharness.commands import gen as generating

    name = None if generator is None else os.fspath(generator)
    # A loaded problem is likely to be used again, and its hooks' host takes far longer to start than a draw.
    with one_command(no_sandbox=bool(common.get("no_sandbox")), may_be_repeated=isinstance(problem, Problem)):
        return generating.generate(_loaded(problem, common), name, args or {}, _options(common), seed, cases)


@_command
def infer(
    problem: Problem | PathName, *, out: PathName | None = None, **common: Unpack[Common]
) -> InferResult:
    """A spec whose contract is inferred from the stored inputs."""
    from ojharness.commands import infer as inferring

    return inferring.infer(_loaded(problem, common, keeps_contract=False), _options(common), out)


@_command
def stress(
    problem: Problem | PathName,
    submission: PathName,
    *,
    against: PathName | None = None,
    generator: PathName | None = None,
    args: Mapping[str, object] | None = None,
    seed: int | None = None,
    time: float | None = None,
    files: int | None = None,
    shrink_time: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
    slowest: bool = False,
    fresh: bool = False,
    watch: Callable[[StressResult], object] | None = None,
    **common: Unpack[Common],
) -> StressResult:
    """Search for a failing input, and shrink it. With `slowest`, for the input that takes longest.

    With `watch` it searches again on each save, and calls that with each result, until it returns true.
    """
    from ojharness.commands.stress import command as stressing
    from ojharness.commands.stress.watching import Watcher, watched_paths
    from ojharness.execution.programs.saves import Saves

    options = _options(common)

    def search(watcher: Watcher | None = None) -> StressResult:
        return stressing.stress(
            _loaded(problem, common, submission),
            submission,
            options,
            against=against,
            generator=None if generator is None else os.fspath(generator),
            args=args,
            seed=seed,
            seconds=time,
            files=files,
            slowest=slowest,
            shrink_seconds=shrink_time,
            lang=lang,
            save=save,
            fresh=fresh,
            watcher=watcher,
        )

    if watch is None:
        return search()
    paths = watched_paths(problem, submission, against, generator)
    languages = load_languages(_loaded(problem, common, submission).own_setup)
    included = [os.fspath(folder) for folder in _paths(options.include)]
    with Watcher() as watcher:
        while True:
            saves = Saves(paths, included, languages)
            result = watcher.until_saved(partial(search, watcher), saves)
            if result and (watch(result) or result.interrupted):
                return result
            saves.wait()


@_command
def shrink(
    problem: Problem | PathName,
    submission: PathName,
    file: PathName,
    *,
    against: PathName | None = None,
    shrink_time: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
    **common: Unpack[Common],
) -> StressResult:
    """Shrink an input that is known to fail."""
    from ojharness.commands.stress import shrink as shrinking

    return shrinking.shrink(
        _loaded(problem, common, submission),
        submission,
        file,
        _options(common),
        against=against,
        shrink_seconds=shrink_time,
        lang=lang,
        save=save,
    )


@_command
def harden(
    problem: Problem | PathName,
    programs: PathName | Iterable[PathName] = (),
    *,
    against: PathName | None = None,
    time: float | None = None,
    seed: int | None = None,
    mutants: bool = False,
    save: bool = False,
    lang: str | None = None,
    fresh: bool = False,
    **common: Unpack[Common],
) -> HardenResult:
    """The wrong programs that the tests accept, and the fewest new tests that stop them."""
    from ojharness.commands.harden import command as hardening

    paths = _paths(programs)
    return hardening.harden(
        _loaded(problem, common, *paths[:1]),
        paths,
        _options(common),
        against=against,
        seconds=time,
        seed=seed,
        mutants=mutants,
        save=save,
        lang=lang,
        fresh=fresh,
    )


@_command
def verify(
    problems: Problem | PathName | Iterable[Problem | PathName] = (),
    *,
    mutants: bool = False,
    save: bool = False,
    **common: Unpack[Common],
) -> VerifyResult:
    """The setter's check; of every problem in the workspace if none is named."""
    from ojharness.commands.verify import command as verifying

    named = [problems] if isinstance(problems, Problem | str | os.PathLike) else list(problems)
    return verifying.verify(
        named,
        lambda one: _loaded(one, common),
        _options(common),
        mutants=mutants,
        save=save,
    )


def _options(common: Common) -> Options:
    keywords: dict[str, Any] = dict(common)
    if not isinstance(statement := keywords.get("statement"), str | os.PathLike | None):
        raise UsageError(f"statement must be a path or a URL, and is of type {type(statement).__name__}")
    keywords["constraints"] = _rules(keywords.get("constraints"))
    return Options(tolerance=keywords.pop("float", None), **keywords)


def _rules(given: object) -> str | None:
    """One rule or several, as --constraints takes them."""
    if given is None or isinstance(given, str):
        return given
    rules: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    for rule in rules:
        if not isinstance(rule, str):
            raise UsageError(f'constraints must be a string such as "n<=3" or a list of them, not {rule!r}')
    return ", ".join(rules)


def _loaded(
    problem: Problem | PathName,
    common: Common,
    submission: PathName | None = None,
    *,
    keeps_contract: bool = True,
) -> Problem:
    loaded = problem if isinstance(problem, Problem) else load.load_problem(problem, submission=submission)
    options = _options(common)
    return with_scripted_tests(customised(loaded, options, keeps_contract=keeps_contract), options)


def _globs(test: str | Iterable[str]) -> list[str]:
    return [test] if isinstance(test, str) else list(test)


def _paths(given: PathName | Iterable[PathName]) -> list[PathName]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)
