"""What every command starts from: a pool to run jobs on, and the diagnostics gathered on the way."""

from __future__ import annotations

import contextlib
import copy
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Self

from msgspec.structs import replace

from ojharness.base.alarm import can_alarm
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.execution.isolation.levels import COMMAND_LEVEL, LEVELS, find_sandbox, requested_level
from ojharness.execution.precompiled import most_precompiled_bytes
from ojharness.judging.context import WorkerContext, WorkerSetup
from ojharness.model import Problem, Source, Verdict
from ojharness.options import MAX_JOBS, Options, Progress
from ojharness.problems.hooks.process import close_hosts, rest_hosts, resume_hosts
from ojharness.scheduling.pool import InlinePool, Pool, usable_cores

_SETTLING_S = 0.15  # A job that takes longer costs its worker, which is quicker to replace than to wait for.


@contextlib.contextmanager
def one_command(*, no_sandbox: bool, may_be_repeated: bool = False) -> Iterator[None]:
    """Encloses all of a command, from loading to reporting: sets its isolation, and ends its hook hosts.

    Those of one that `may_be_repeated` wait a moment for the next such command.
    """
    token = COMMAND_LEVEL.set(requested_level(no_sandbox))
    try:
        if may_be_repeated:
            resume_hosts()
        yield
        if may_be_repeated:
            rest_hosts()
    finally:
        COMMAND_LEVEL.reset(token)
        close_hosts()


class Session:
    """One command's work on one problem: the pool that runs its jobs, its progress, and its diagnostics."""

    def __init__(
        self,
        problem: Problem,
        options: Options,
        sources: Iterable[Source] = (),
        *,
        units: int | None = None,
        generates: bool = False,
        runs_programs: bool = True,
        is_urgent: bool = False,
    ) -> None:
        """`units` bounds the jobs that can run at once. The jobs of one that `generates` need a main
        thread, which can put a time limit on the contract's generator, and can be left at a deadline.

        Workers start only once there has been enough work for them. Those of one that `is_urgent` start at
        once if it generates, or if they can be forks, which are quick but carry all that this process holds.
        """
        self.begin(problem, options, sources)
        for_workers, secrets = known_to_workers(problem, self._sources)
        level = requested_level(options.no_sandbox)
        runs_programs |= problem.has_hooks
        sandbox = find_sandbox(level, secrets) if runs_programs and not options.scheduler else None
        self._setup = WorkerSetup(for_workers, level, secrets, sandbox)
        self._here: Pool[WorkerContext] | None = None
        self._aside: list[Pool[WorkerContext]] = []
        self._may_fork = options.owns_process and sys.platform == "linux" and not options.scheduler
        self.pool: Pool[WorkerContext]
        size = min(options.jobs or usable_cores(), max(1, MAX_JOBS if units is None else units))
        if options.scheduler:
            from ojharness.scheduling.cluster import ClusterPool

            self.pool = self._here = ClusterPool(self._setup, options.scheduler, options.jobs)
        elif size == 1 and not generates:
            self.pool = self.here
        else:
            from ojharness.scheduling.local import LocalPool

            if (is_urgent and self._may_fork) or (generates and (is_urgent or not can_alarm())):
                self.pool = LocalPool(self._setup, size)
                self.pool.warm_up(usable_cores(), forked=is_urgent and self._may_fork)
            else:
                self._here = here = InlinePool(self._setup.open_here())
                self.pool = LocalPool(self._setup, size, here, may_fork=self._may_fork)

    def begin(self, problem: Problem, options: Options, sources: Iterable[Source]) -> None:
        """Start a piece of work. After a `rest`, what is `known_to_workers` must be as it was."""
        self.problem, self.options = problem, options
        self.diagnostics = Diagnostics(problem.diagnostics).without(Code.UNUSED)
        for program in filter(None, (problem.reference, *(helper.source for helper in problem.helpers))):
            self.note(*program.notes)
        self.failing: tuple[Verdict, bytes] | None = None  # Every report of progress shows it.
        self._sources = list(sources)
        self._wants_precompiled = bool(self._sources and most_precompiled_bytes())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.close()
        if not error:
            self._order_precompiled()

    def close(self) -> None:
        try:
            for pool in (*self._aside, self.pool):
                pool.close()
        finally:
            if self._here and self._here is not self.pool:
                self._here.close()

    def rest(self) -> None:
        """End one piece of work, and keep the workers for the next. Jobs under way are dropped."""
        while self._aside:
            self._aside.pop().close()
        self.pool.settle(_SETTLING_S)
        self._order_precompiled()

    def _order_precompiled(self) -> None:
        if self._setup.sandbox and self._wants_precompiled:
            from ojharness.execution.precompiled.background import order_precompiled

            order_precompiled(self._sources, self._setup.sandbox)

    def seeing(self, problem: Problem) -> Session:
        """The same workers, for work that is to know less of the problem. Its diagnostics are its own."""
        view = copy.copy(self)
        view.problem, view.diagnostics, view._here = problem, Diagnostics(), self.here
        return view

    def in_silence(self) -> Session:
        """The same workers, for work within one step of the command. It reports no progress of its own."""
        view = self.seeing(self.problem)
        view.options = replace(self.options, listener=None)
        return view

    def stop_all(self) -> None:
        """After an interrupt, which may have caught a jail in the middle of a message."""
        self._wants_precompiled = False
        self.pool.abandon()
        if isinstance(self._here, InlinePool):
            self._here.abandon()
            self._here.close()  # It opens new jails when it is used again.

    @property
    def here(self) -> Pool[WorkerContext]:
        """For one job at a time: this process, unless programs run on a cluster."""
        if self._here is None:
            self._here = InlinePool(self._setup.open_here())
        return self._here

    @property
    def isolation(self) -> str:
        """The weakest level that any job ran under."""
        if self._setup.sandbox:
            return self._setup.sandbox.level
        return next((level for level in reversed(LEVELS) if level in self.pool.levels), "not needed")

    def start_aside(self, job: Callable[..., object], *arguments: object) -> None:
        """For a job that only fills the cache. It gets a fork beside the pool, or else is left out."""
        if self._may_fork and self.pool.size > 1:
            from ojharness.scheduling.local import LocalPool

            self._aside.append(pool := LocalPool[WorkerContext](self._setup, 1))
            with contextlib.suppress(OSError):
                pool.warm_up(1, forked=True)
                pool.submit(_politely, job, *arguments)

    def builds_too(self, sources: Iterable[Source]) -> None:
        """Debug builds that were needed, and may be again after the next edit."""
        self._sources += sources

    def report(self, stage: str, done: float = 0, total: float | None = None, detail: str = "") -> None:
        if self.options.listener:
            self.options.listener(Progress(stage, done, total, detail, self.failing))

    def note(self, *messages: str) -> None:
        self.diagnostics.note(*messages)

    @property
    def notes(self) -> list[str]:
        """The messages of its diagnostics so far, for a result record. Later ones do not join this list."""
        return self.diagnostics.messages()


class InlineSession(Session):
    """For a job that takes a command's steps itself: they run in its process, and in its jails."""

    def __init__(self, context: WorkerContext) -> None:
        self.begin(context.problem, Options(), ())
        self._setup = WorkerSetup(context.problem, None, (), context.sandbox)
        self.pool = self._here = InlinePool(context)
        self._aside, self._may_fork = [], False


def _politely(context: WorkerContext, job: Callable[..., object], *arguments: object) -> None:
    """Do a job at the lowest priority, which the process keeps."""
    os.nice(19)
    job(context, *arguments)


def known_to_workers(problem: Problem, sources: Iterable[Source]) -> tuple[Problem, tuple[str, ...]]:
    """The problem as each worker gets it when it starts, and the folders that it hides from programs."""
    secrets = (*problem.folders, *problem.own_setup.hidden, *_folders_of(sources))
    return replace(problem, tests=(), solutions=(), script_lines=()), secrets


def _folders_of(sources: Iterable[Source]) -> list[str]:
    folders = sorted({os.path.dirname(os.path.abspath(source.path)) for source in sources})
    return folders if len(folders) <= 16 else [os.path.commonpath(folders)]
