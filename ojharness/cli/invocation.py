"""What the flags that commands share come to."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.problems.overrides import customised
from ojharness.suites.build.scripted import with_scripted_tests

if TYPE_CHECKING:
    from ojharness.commands.stress.watching import Watcher
    from ojharness.problems.contests import Named
    from ojharness.results import StressResult


class Invocation:
    """One use of the command line: its options, and the problems that it loads, for their drawing styles."""

    def __init__(self, arguments: Namespace, listener: Callable[[Any], None] | None) -> None:
        self.arguments = arguments
        self.problems: list[Problem] = []
        self.needs_only_samples = False  # A package's other tests may take minutes to build.
        self.on_found: Callable[[StressResult], None] | None = None  # It shows a counterexample early.
        self.watcher: Watcher | None = None
        self.options = Options(
            jobs=arguments.jobs,
            time_limit=arguments.time_limit,
            memory_limit=arguments.memory_limit,
            output_limit=arguments.output_limit,
            no_sandbox=bool(arguments.no_sandbox),
            scheduler=arguments.scheduler,
            tolerance=arguments.float,
            ignore_case=bool(arguments.ignore_case),
            checker=arguments.checker,
            interactor=arguments.interactor,
            function=arguments.function,
            input_file=arguments.input_file,
            output_file=arguments.output_file,
            include=arguments.include or (),
            python=arguments.python,
            statement=arguments.statement,
            no_statement=bool(arguments.no_statement),
            constraints=arguments.constraints,
            listener=listener,
            owns_process=arguments.owns_process,
        )

    def problem(self, name: Named | None = None) -> Problem:
        given = self.arguments
        submission = given.submission or next(iter(given.submissions or given.solutions or ()), None)
        named: Any = given.problem if name is None else name
        loaded = load_problem(named, given.contract, submission=submission)
        problem = customised(loaded, self.options, keeps_contract=given.command != "infer")
        self.problems.append(with_scripted_tests(problem, self.options, only_samples=self.needs_only_samples))
        return self.problems[-1]
