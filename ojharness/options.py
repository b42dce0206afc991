"""The options that commands share, and the progress that they report to a listener."""

import math
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.errors import UsageError
from ojharness.model import MIB, Limits, Problem, Verdict

MAX_JOBS = 1024
SHRINK_S = 20.0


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
    interactor: PathName | None = None
    function: str | None = None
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
        if self.interactor is not None and (flags := self._flags_for_outputs()):
            raise UsageError(
                f"--interactor talks to the program and judges it alone, so leave out {' and '.join(flags)}"
            )
        require_within("jobs", self.jobs, MAX_JOBS)
        require_within("the time limit", self.time_limit, MAX_SECONDS)
        require_within("the memory limit", self.memory_limit, MAX_BYTES // MIB)
        require_within("the output limit", self.output_limit, MAX_BYTES // MIB)

    def _flags_for_outputs(self) -> list[str]:
        given = {
            "--checker": self.checker,
            "--float": self.tolerance,
            "--ignore-case": self.ignore_case or None,
            "--input-file": self.input_file,
            "--output-file": self.output_file,
        }
        return [flag for flag, value in given.items() if value is not None]


def require_within(name: str, value: float | None, most: float = math.inf) -> None:
    if value is not None and not (0 < value <= most and math.isfinite(value)):
        bound = "" if most == math.inf else f" and at most {most:,.0f}"
        raise UsageError(f"{name} must be above zero{bound}, and is {value:g}")


def with_limits(problem: Problem, options: Options) -> Problem:
    """The problem under the limits that flags set. They replace those of single tests too."""
    limits = _flagged(problem.limits, options)
    if options.time_limit:
        problem = replace(problem, time_inference=None)
    if options.time_limit and options.memory_limit:
        problem = replace(
            problem, diagnostics=tuple(Diagnostics(problem.diagnostics).without(Code.NO_LIMITS))
        )
    if not any(test.limits for test in problem.tests):
        return replace(problem, limits=limits)
    own = [_flagged(test.limits or limits, options) for test in problem.tests]
    return replace(problem, limits=limits).with_test_limits(own)


def _flagged(limits: Limits, options: Options) -> Limits:
    if options.memory_limit:
        limits = replace(limits, memory_bytes=int(options.memory_limit * MIB))
    if options.output_limit:
        limits = replace(limits, output_bytes=int(options.output_limit * MIB))
    if options.time_limit:
        limits = replace(limits, time_s=options.time_limit)
    return limits
