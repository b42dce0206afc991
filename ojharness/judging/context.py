"""What a job is given: the problem, and the means to run programs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError
from ojharness.execution.isolation.jail import Level, Sandbox
from ojharness.execution.isolation.levels import COMMAND_LEVEL
from ojharness.execution.launchers import COLD, warm_launcher
from ojharness.execution.open_runners import OpenRunners
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.model import Limits, Problem, Source, Test
from ojharness.problems.hooks.process import close_hosts
from ojharness.problems.testlib_stand_in import has_testlib_stand_in


class WorkerSetup(Struct, frozen=True):
    """What all the jobs of one pool share. It is sent once to each process, which opens a context from it."""

    problem: Problem  # Without its tests: each job brings its own.
    level: Level | None  # None for the strongest that confines.
    secrets: tuple[str, ...]
    sandbox: Sandbox | None = None  # Where it is known already.

    def open(self) -> WorkerContext:
        """For a worker process, which serves this command alone."""
        COMMAND_LEVEL.set(self.level)
        return replace(self.open_here(), owns_hosts=True)

    def open_here(self) -> WorkerContext:
        """For the command's own process."""
        return WorkerContext(self.problem, OpenRunners(self.level, self.secrets, self.sandbox), {}, False)


class WorkerContext(Struct, frozen=True):
    """What one process keeps from job to job. It also decides whether programs start cold or warm."""

    problem: Problem
    runners: OpenRunners
    memo: dict[Any, Any]  # For jobs that carry work over to the next one.
    starts_warm: bool
    owns_hosts: bool = False  # Whether the hook hosts of its process end with it.
    on_output: Callable[[Test, Output], None] | None = None  # It is shown each output on a stored test.

    def warm(self) -> WorkerContext:
        """The same, but each program that has a warm launcher is started by it."""
        return replace(self, starts_warm=True)

    def cold(self) -> WorkerContext:
        return replace(self, starts_warm=False)

    def under_limits(self, limits: Limits | None) -> WorkerContext:
        """The same, under a test's own limits if it has any."""
        return replace(self, problem=replace(self.problem, limits=limits)) if limits else self

    @property
    def sandbox(self) -> Sandbox:
        return self.runners.sandbox

    @property
    def isolation(self) -> str | None:
        """The level that its programs run under, once that is known."""
        return self.runners.used_sandbox.level if self.runners.used_sandbox else None

    def runner(self, source: Source, limits: Limits | None = None, role: str = "") -> Runner:
        """Raises CompileError."""
        launcher = warm_launcher(source.language) if self.starts_warm else COLD
        return self.runners.get(source, limits or self.problem.limits, launcher, role)

    def helper(self, source: Source, role: str, limits: Limits | None = None) -> Runner:
        """A program of the problem's own, whose failure is never the submission's."""
        try:
            return self.runner(source, limits or self.problem.helper_limits, role)
        except CompileError as error:
            if lacks_testlib(source, str(error)):
                raise JudgeFault(advice_on_testlib([(source, str(error))])) from None
            raise JudgeFault(f"the {role} {source.path} does not compile:\n{error}") from None

    def close(self) -> None:
        self.runners.close()
        if self.owns_hosts:
            close_hosts()


def lacks_testlib(source: Source, compilers_words: str) -> bool:
    """Whether the real header may be all that a program needs which has failed to compile."""
    is_missing = re.search(r"fatal error: '?[\w./]*testlib\.h\b", compilers_words)
    return bool(is_missing) or has_testlib_stand_in(source)


def advice_on_testlib(failures: Sequence[tuple[Source, str]]) -> str:
    """What to do about some programs that lack testlib.h. Each comes with its compiler's words."""
    paths = ", ".join(source.path for source, _ in failures)
    advice = (
        f"testlib.h is missing, and {paths} cannot be compiled without it: get it from "
        f"github.com/MikeMirzayanov/testlib, and put it beside {'them' if failures[1:] else 'that file'}, "
        "or pass its folder with --include"
    )
    return advice + "".join(
        f"\nwith our stand-in, which has only a part of testlib, {source.path} does not compile:\n{words}"
        for source, words in failures
        if has_testlib_stand_in(source)
    )
