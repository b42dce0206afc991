"""The problems that requests are judged under, each made ready once."""

import functools
import os
import threading

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.batch.requests import Settings
from ojharness.execution.programs.languages import Languages, load_languages
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem, problems_in_reach
from ojharness.problems.overrides import customised
from ojharness.session import Session, one_command
from ojharness.suites.build.scripted import with_scripted_tests
from ojharness.suites.run.suite import account_for_missing_answers, prepare_tests, select_tests
from ojharness.suites.run.time_limit import settle_limits

_KEPT = 64


class Assignment(Struct, frozen=True):
    """A problem with its limits settled and its tests ready to run. It has none if requests bring them."""

    problem: Problem
    languages: Languages


class Named:
    """What a request names as its problem, as a key. A loaded problem is too large to compare."""

    def __init__(self, given: Problem | str | None) -> None:
        """A path or an id means what it does in the current folder, now."""
        self.given = given
        self._key: object = id(given)
        if isinstance(given, str):
            is_path = os.path.exists(given) and (os.sep in given or given not in problems_in_reach())
            self.given = os.path.abspath(given) if is_path else given
            self._key = self.given, os.getcwd()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Named) and self._key == other._key


class Assignments:
    """Those that were asked for lately. Any thread may ask."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.diagnostics = Diagnostics()
        self._lock = threading.Lock()
        self._loaded = functools.lru_cache(_KEPT)(self._load)
        self._settled = functools.lru_cache(_KEPT)(self._settle)

    def get(self, named: Named, settings: Settings) -> Assignment:
        """Raises JudgeError."""
        if named.given is None:  # It runs nothing, and need not wait for one that does.
            return self._settled(named, settings)
        with self._lock:
            return self._settled(named, settings)

    def _load(self, named: Named) -> Assignment:
        given = Problem("batch", kind="folder") if named.given is None else named.given
        problem = given if isinstance(given, Problem) else load_problem(given)
        problem = with_scripted_tests(customised(problem, self._options), self._options)
        return Assignment(problem, load_languages(problem.own_setup))

    def _settle(self, named: Named, settings: Settings) -> Assignment:
        options = replace(
            self._options,
            time_limit=self._options.time_limit if settings.time_limit is None else settings.time_limit,
            memory_limit=(
                self._options.memory_limit if settings.memory_limit is None else settings.memory_limit
            ),
            function=settings.function,
            tolerance=settings.float,
            include=(),
            python=None,
        )
        with one_command(no_sandbox=options.no_sandbox):
            loaded = self._loaded(named)
            problem = settle_limits(customised(loaded.problem, options), options)
            if named.given is not None:
                with Session(problem, options, units=1) as session:
                    tests = prepare_tests(session, select_tests(problem, ()))
                    account_for_missing_answers(session, tests)
                    self.diagnostics.extend(session.diagnostics)
                problem = replace(problem, tests=tuple(tests))
        return replace(loaded, problem=problem)
