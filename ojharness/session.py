"""What every command starts from: the options, a pool to run jobs on, and the notes gathered on the way."""

from __future__ import annotations

import contextlib
import copy
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.errors import UsageError
from ojharness.execution.head_starts import most_precompiled_bytes
from ojharness.execution.isolation.levels import COMMAND_LEVEL, LEVELS, find_sandbox, requested_level
from ojharness.hooks.process import close_hosts
from ojharness.judging.context import WorkerContext, WorkerSetup
from ojharness.model import MIB, Problem, Source, Verdict
from ojharness.scheduling.pool import InlinePool, Pool, usable_cores

MAX_JOBS = 1024


class Progress(Struct, frozen=True):
    """How far a command has come, for a live display."""

    stage: str
    done: float = 0
    total: float | None = None
    detail: str = ""
    failing: tuple[Verdict, bytes] | None = None  # The smallest failing input so far.


class Options(Struct, frozen=True, kw_only=True):
    """The flags that commands share."""

    jobs: int | None = None
    time_limit: float | None = None  # Seconds.
    memory_limit: float | None = None  # MiB.
    output_limit: float | None = None  # MiB.
    no_sandbox: bool = False
    scheduler: str | None = None
    tolerance: float | None = None
    ignore_case: bool = False
    checker: PathName | None = None
    input_file: str | None = None
    output_file: str | None = None
    include: PathName | Sequence[PathName] = ()
    python: PathName | None = None
    statement: PathName | None = None  # A file, a URL, or "-" for standard input.
    no_statement: bool = False
    constraints: str | None = None
    listener: Callable[[Progress], None] | None = None
    owns_process: bool = False  # Whether no other program's threads or state are in it, so that it may fork.

    def __post_init__(self) -> None:
        if self.statement is not None and self.no_statement:
            raise UsageError("--statement and --no-statement do not go together")
        require_within("jobs", self.jobs, MAX_JOBS)
        require_within("the time limit", self.time_limit, MAX_SECONDS)
        require_within("the memory limit", self.memory_limit, MAX_BYTES // MIB)
        require_within("the output limit", self.output_limit, MAX_BYTES // MIB)


def require_within(name: str, value: float | None, most: float = math.inf) -> None:
    if value is not None and not (0 < value <= most and math.isfinite(value)):
        bound = "" if most == math.inf else f" and at most {most:,.0f}"
        raise UsageError(f"{name} must be above zero{bound}, and is {value:g}")


def with_limits(problem: Problem, options: Options) -> Problem:
    limits = problem.limits
    if options.memory_limit:
        limits = replace(limits, memory_bytes=int(options.memory_limit * MIB))
    if options.output_limit:
        limits = replace(limits, output_bytes=int(options.output_limit * MIB))
    if options.time_limit:
        return replace(problem, limits=replace(limits, time_s=options.time_limit), time_inference=None)
    return replace(problem, limits=limits)


@contextlib.contextmanager
def one_command(*, no_sandbox: bool) -> Iterator[None]:
    """Encloses all of a command, from loading to reporting: sets its isolation, and ends its hook hosts."""
    token = COMMAND_LEVEL.set(requested_level(no_sandbox))
    try:
        yield
    finally:
        COMMAND_LEVEL.reset(token)
        close_hosts()


class Session:
    """One command's work on one problem: the pool that runs its jobs, its progress, and its notes."""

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
        """`units` bounds the jobs that can run at once. One that `generates` always has workers, whose
        main thread can put a time limit on the contract's generator.

        Workers of one that `is_urgent` are forks, which start sooner but carry all that this process holds.
        """
        self.problem, self.options = problem, options
        self.notes: list[str] = list(problem.notes)
        for program in filter(None, (problem.reference, *(helper.source for helper in problem.helpers))):
            self.note(*program.notes)
        self.failing: tuple[Verdict, bytes] | None = None  # Every report of progress shows it.
        self._sources = list(sources)
        self._wants_head_starts = bool(self._sources and most_precompiled_bytes())
        secrets = (*problem.folders, *problem.own_setup.hidden, *_folders_of(self._sources))
        level = requested_level(options.no_sandbox)
        runs_programs |= problem.has_hooks
        sandbox = find_sandbox(level, secrets) if runs_programs and not options.scheduler else None
        self._setup = WorkerSetup(replace(problem, tests=(), solutions=()), level, secrets, sandbox)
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

            self.pool = LocalPool(self._setup, size)
            self.pool.warm_up(usable_cores(), forked=is_urgent and self._may_fork)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        try:
            for pool in (*self._aside, self.pool):
                pool.close()
        finally:
            if self._here and self._here is not self.pool:
                self._here.close()
        if self._setup.sandbox and self._wants_head_starts and not error:
            from ojharness.execution.head_starts.background import order_head_starts

            order_head_starts(self._sources, self._setup.sandbox)

    def seeing(self, problem: Problem) -> Session:
        """The same workers, for work that is to know less of the problem. Its notes are its own."""
        view = copy.copy(self)
        view.problem, view.notes, view._here = problem, [], self.here
        return view

    def stop_all(self) -> None:
        """After an interrupt, which may have caught a jail in the middle of a message."""
        self._wants_head_starts = False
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
                pool.submit(job, *arguments)

    def builds_too(self, sources: Iterable[Source]) -> None:
        """Debug builds that were needed, and may be again after the next edit."""
        self._sources += sources

    def report(self, stage: str, done: float = 0, total: float | None = None, detail: str = "") -> None:
        if self.options.listener:
            self.options.listener(Progress(stage, done, total, detail, self.failing))

    def note(self, *messages: str) -> None:
        for message in messages:
            if message not in self.notes:
                self.notes.append(message)


def _folders_of(sources: Iterable[Source]) -> list[str]:
    folders = sorted({os.path.dirname(os.path.abspath(source.path)) for source in sources})
    return folders if len(folders) <= 16 else [os.path.commonpath(folders)]
