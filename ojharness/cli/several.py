"""`show`, `build`, `verify` and `export`, which take one problem, several, or all in the workspace."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems import contests as contest
from ojharness.problems.formats.load import problems_in_reach
from ojharness.problems.formats.native.reader import is_spec
from ojharness.results import Description, FilesWritten, Report

if TYPE_CHECKING:
    from ojharness.cli.invocation import Invocation

_PROBLEM_ENDINGS = (".yaml", ".yml", ".xml", ".zip", ".kpp", ".prob")


def show(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.show import describe_problem

    call.needs_only_samples = True
    if len(given.problems) == 2 and _is_an_input(file := given.problems[1]):
        return describe_problem(call.problem(given.problems[0]), file)
    return _on_each(call, lambda problem, _: describe_problem(problem))


def build(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.build import build

    is_alone = contest.is_alone(given.problems, contest.require_members(given.problems))
    return _on_each(call, partial(build, fresh=given.fresh, may_have_no_plan=not is_alone))


def verify(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.verify.command import verify

    return verify(given.problems, call.problem, call.options, mutants=given.mutants, save=given.save)


def export(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.export import export
    from ojharness.reports.html.booklet import render_booklet
    from ojharness.suites.build.build_history import notes_on_staleness

    if given.out is None:
        raise UsageError("export needs --out: the folder that becomes the package, or a name in .zip")
    out, named = Path(given.out), contest.require_members(given.problems)

    def write(problem: Problem, place: Path, options: Options) -> FilesWritten:
        problem = problem.with_notes(*notes_on_staleness(problem, options))
        return export(problem, place, options, given.format, render_booklet)

    if contest.is_alone(given.problems, named):
        return write(call.problem(named[0]), out, call.options)
    from ojharness.commands.export.contest import export_each

    return export_each(contest.load_each(named, call.problem), out, call.options, write)


def _on_each(call: Invocation, work: Callable[[Problem, Options], FilesWritten | Description]) -> Report:
    named = contest.require_members(call.arguments.problems)
    if contest.is_alone(call.arguments.problems, named):
        return work(call.problem(named[0]), call.options)
    problems = contest.load_each(named, call.problem)
    return contest.contest_result(contest.work_on_each(problems, call.options, work))


def _is_an_input(word: str) -> bool:
    """Of `show`'s second argument. What does not exist is a misspelt id, unless it looks like a path."""
    if word.lower().endswith(_PROBLEM_ENDINGS) or os.path.isdir(word):
        return False
    if not os.path.exists(word):
        return word not in problems_in_reach() and ("." in word or os.sep in word)
    return not is_spec(Path(word))
