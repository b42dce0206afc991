"""A problem under the flags that stand in for a spec: statement, checker, interactor, files and set-up."""

import math
import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.errors import UsageError, nearest_spelling
from ojharness.execution.programs.languages import in_setup, load_languages
from ojharness.execution.programs.own_setup import read_setup
from ojharness.execution.programs.sources import load_source
from ojharness.model import Comparison, Helper, OwnSetup, Problem, Tolerance, UnreadSetting
from ojharness.options import Options
from ojharness.problems.formats.native.reader import MODES, file_name_fault, function_name_fault, load_hook
from ojharness.problems.own_interactor import with_interactor, with_interactor_settled
from ojharness.problems.testlib_stand_in import with_testlib_stand_in

_BLANK_BYTES = 16


def customised(problem: Problem, options: Options, *, keeps_contract: bool = True) -> Problem:
    """Without `keeps_contract`, the command sets a written contract aside and infers one."""
    if options.interactor is not None:
        problem = with_interactor(problem, options.interactor)
    problem = _with_rules(problem, options, is_described=keeps_contract and problem.input is not None)
    if options.include or options.python is not None:
        folders = [options.include] if isinstance(options.include, str | os.PathLike) else options.include
        problem = _with_setup(problem, read_setup(folders, options.python))
    if options.checker is not None or options.tolerance is not None or options.ignore_case:
        problem = _with_checker(problem, options)
    if options.input_file is not None or options.output_file is not None:
        problem = _with_files(problem, options.input_file, options.output_file)
    if options.function is not None or problem.function:
        problem = _with_function(problem, options)
    if problem.is_from_a_site:
        problem = with_testlib_stand_in(problem)
    return problem if options.interactor is None else with_interactor_settled(problem, options.time_limit)


def with_own_statement(problem: Problem, options: Options) -> Problem:
    """For a search, which must not accuse a program of what the statement in its folder allows.

    A search goes on where the statement that was named could not be read.
    """
    binding = tuple(one for one in problem.unread_settings if one.stops_a_search)
    problem = _without_blank_answers(replace(problem, unread_settings=binding))
    if problem.prose or problem.input or not problem.unstated:
        return problem
    from ojharness.problems.formats.statements.prose import prose_of

    diagnostics = Diagnostics()
    prose = prose_of(problem, diagnostics)
    problem = replace(problem, prose=prose, reads_own_statement=False).with_diagnostics(diagnostics)
    return _with_statements_settings(problem, options)


def _without_blank_answers(problem: Problem) -> Problem:
    """Where every answer file of a plain folder is blank, nobody has filled them in."""
    answers = [test.answer for test in problem.tests if test.answer]
    if problem.kind != "folder" or problem.interactor or problem.checkers or problem.check_function:
        return problem
    if not answers or any(answer.size > _BLANK_BYTES or answer.read().strip() for answer in answers):
        return problem
    tests = tuple(replace(test, answer=None) for test in problem.tests)
    return replace(problem, tests=tests).with_notes(
        "every answer file is empty, so the search leaves them out"
    )


def _with_rules(problem: Problem, options: Options, *, is_described: bool) -> Problem:
    """Applies --statement, --no-statement and --constraints."""
    if options.constraints and is_described:
        raise UsageError(
            f"--constraints cannot apply, since a contract describes the inputs of {problem.id}: "
            "change the contract, or pin values as in n=5"
        )
    if options.statement is not None:
        problem = _with_named_statement(problem, options.statement)
        if is_described:
            note = f"the contract of {problem.id} describes its inputs, so --statement has no bearing on them"
            problem = problem.with_notes(note)
    problem = _with_statements_settings(problem, options)
    if options.no_statement:
        problem = replace(problem, prose=None, reads_own_statement=False)
    if not options.constraints:
        return problem
    from ojharness.problems.formats.statements.pieces import plain_characters

    return replace(problem, constraints=plain_characters(options.constraints))


def _with_named_statement(problem: Problem, given: PathName) -> Problem:
    """One that cannot be read bars verdicts and marks. All else goes on from the tests, if there are any."""
    from ojharness.problems.formats.statements.files import is_url
    from ojharness.problems.formats.statements.named import read_named, with_prose

    if not (given == "-" or is_url(given) or os.path.exists(given)):
        raise UsageError(f"--statement {clip(os.fspath(given), 80)}: no such file")
    diagnostics = Diagnostics()
    try:
        return with_prose(problem, read_named(given, diagnostics), diagnostics)
    except UsageError as error:
        if not (problem.tests or problem.script):
            raise
        diagnostics.note(f"going on from the tests, without the statement {error}")
        unread = UnreadSetting(f"nothing is judged without the statement {error}", (), stops_a_search=False)
        return replace(problem, unread_settings=(*problem.unread_settings, unread)).with_diagnostics(
            diagnostics
        )


def _with_statements_settings(problem: Problem, options: Options) -> Problem:
    if problem.prose is None:
        return problem
    from ojharness.problems.formats.statements.settings import with_settings_of

    flags = {
        "time": options.time_limit,
        "memory": options.memory_limit,
        "files": options.input_file or options.output_file,
        "checker": options.checker,
        "tolerance": options.tolerance,
    }
    return with_settings_of(problem.prose, problem, [one for one in problem.unstated if flags[one] is None])


def _with_setup(problem: Problem, setup: OwnSetup) -> Problem:
    """A package's programs were written for its own judge. A spec's are as much the user's as any."""
    from ojharness.execution.programs.hidden_files import with_tests_hidden

    setup = replace(setup, languages_file=problem.own_setup.languages_file)
    problem = with_tests_hidden(replace(problem, own_setup=setup))
    if problem.is_package and not problem.is_from_a_site:
        return problem
    # A site has headers of its own, such as testlib.h, so its problems do not bring them.
    fitted = partial(in_setup, setup=replace(setup, python=None) if problem.is_package else setup)
    return replace(
        problem,
        reference=problem.reference and fitted(problem.reference),
        solutions=tuple(replace(one, source=fitted(one.source)) for one in problem.solutions),
        plan=tuple(replace(one, program=one.program and fitted(one.program)) for one in problem.plan),
    ).with_each_helper(lambda one: replace(one, source=fitted(one.source)))


def _with_checker(problem: Problem, options: Options) -> Problem:
    if problem.interactor:
        raise UsageError(
            f"{problem.id} is interactive, so its interactor judges: "
            "leave out --checker, --float and --ignore-case"
        )
    if problem.checkers or problem.check_function:
        note = f"the flags replace the checker of {problem.id}, which may know other right answers"
        problem = replace(problem, checkers=(), check_function=None, vets_checker=False).with_notes(note)
    if options.checker is not None:
        problem = replace(problem, unstated=tuple(one for one in problem.unstated if one != "checker"))
    tests = tuple(replace(test, checker="", checker_args=()) for test in problem.tests)
    name = "" if options.checker is None else os.fspath(options.checker)
    if options.checker is None or name in MODES:
        tests = tuple(
            replace(test, comparison=test.comparison and _comparison(test.comparison, name, options))
            for test in tests
        )
        return replace(problem, tests=tests, comparison=_comparison(problem.comparison, name, options))
    if options.tolerance is not None or options.ignore_case:
        raise UsageError(f"--float and --ignore-case do not go with --checker {name}, which decides alone")
    file, _, function = name.rpartition(":")
    is_function = file.endswith(".py") and function.isidentifier()
    if not os.path.exists(file if is_function else name):
        advice = nearest_spelling(name, MODES) or "; pass a checker's source file"
        raise UsageError(f"--checker {name}: no such file{advice}")
    problem = replace(problem, vets_checker=True)
    if is_function:
        return replace(problem, tests=tests, check_function=load_hook(problem, Path(file), function))
    source = load_source(Path(name), load_languages(problem.own_setup), trusted=True)
    return replace(problem, tests=tests, checkers=(Helper(source, "testlib"),))


def _comparison(own: Comparison, mode: str, options: Options) -> Comparison:
    """The problem's own, with what the flags change. Naming a mode starts afresh."""
    chosen = Comparison(MODES[MODES.index(mode)]) if mode else own
    if (error := options.tolerance) is not None:
        if not (math.isfinite(error) and 0 <= error < 1):
            raise UsageError(f"--float is the error allowed, from 0 to below 1 as in 1e-6, and is {error:g}")
        if mode not in ("", "tokens"):
            raise UsageError(f"--float compares tokens, so it does not go with --checker {mode}")
        chosen = replace(chosen, mode="tokens", tolerance=Tolerance(error, error))
    return replace(chosen, ignore_case=chosen.ignore_case or options.ignore_case)


def _with_function(problem: Problem, options: Options) -> Problem:
    """Applies --function, and refuses what cannot go with a call, whether a flag or the spec asks for it."""
    name = problem.function if options.function is None else options.function
    if fault := function_name_fault(name):
        raise UsageError(f"--function: {fault}")
    if problem.bar_to_calls:
        raise UsageError(f"{problem.id} {problem.bar_to_calls}, so its tests cannot call {name}")
    if options.checker in ("lines", "exact"):
        raise UsageError(
            f"the results of {name} are compared as JSON, so leave out --checker {options.checker}"
        )
    return replace(problem, function=name)


def _with_files(problem: Problem, reads: str | None, writes: str | None) -> Problem:
    if problem.interactor:
        raise UsageError(f"{problem.id} is interactive, so it has no --input-file or --output-file")
    names = list(problem.io_files)
    for at, (flag, name, stream) in enumerate((("input", reads, "stdin"), ("output", writes, "stdout"))):
        if name is not None:
            if fault := file_name_fault(name):
                raise UsageError(f"--{flag}-file: {fault}")
            names[at] = "" if name == stream else name
    if names[0] and names[0] == names[1]:
        raise UsageError(f"the input and the output cannot both be {names[0]}")
    return replace(problem, io_files=(names[0], names[1]), io_files_are_optional=False)
