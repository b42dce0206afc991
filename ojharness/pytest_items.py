"""The tests that `pytest --judge` adds: one for each solution of each problem."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import printable
from ojharness.commands.verify.command import check_solution
from ojharness.errors import JudgeError
from ojharness.execution.programs.languages import find_workspace
from ojharness.execution.toolchains import MissingToolchain
from ojharness.model import Problem, Solution
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem, problems_in
from ojharness.session import one_command
from ojharness.suites.run.submissions import own_solutions
from ojharness.suites.run.time_limit import settle_limits


class ProblemFile(pytest.File):
    """A problem.yaml as a pytest collector."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            self._loaded = load_problem(self.path.parent)
        except JudgeError as error:
            raise self.CollectError(printable(str(error))) from None
        for solution in own_solutions(self._loaded, Diagnostics()):
            path = Path(solution.source.path)
            name = path.name if path.parent.name == self._loaded.id else f"{path.parent.name}/{path.name}"
            yield SolutionItem.from_parent(self, name=name, solution=solution)

    @functools.cached_property
    def problem(self) -> Problem:
        return settle_limits(self._loaded, Options())


class SolutionItem(pytest.Item):
    """The pytest test that one solution gets its expected verdict."""

    def __init__(self, *, solution: Solution, **options: Any) -> None:
        super().__init__(**options)
        self.solution = solution

    def runtest(self) -> None:
        assert isinstance(self.parent, ProblemFile)
        try:
            with one_command(no_sandbox=False):
                complaint = check_solution(self.parent.problem, self.solution, Options())
        except MissingToolchain as error:
            pytest.skip(str(error))
        except JudgeError as error:
            complaint = str(error)
        if complaint:
            pytest.fail(printable(complaint), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """With no path on the command line, the workspace's problems are collected whatever `testpaths` says."""
    config = session.config
    if config.args_source == pytest.Config.ArgsSource.ARGS:
        return
    workspace = find_workspace(config.invocation_params.dir)
    if workspace is None or not problems_in(workspace):
        raise pytest.UsageError("--judge needs a workspace: a folder with problems/<id>/problem.yaml")
    if not any((workspace / "problems").is_relative_to(Path(arg).absolute()) for arg in config.args):
        config.args.append(str(workspace / "problems"))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name in ("problem.yaml", "problem.xml") and file_path.parent.parent.name == "problems":
        return ProblemFile.from_parent(parent, path=file_path)
    return None
