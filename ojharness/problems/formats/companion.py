"""The JSON of the Competitive Companion browser extension. The CPH editor extension saves the same."""

import math
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.units import MAX_BYTES, MAX_SECONDS
from ojharness.errors import UsageError
from ojharness.model import MIB, Limits
from ojharness.problems.formats.native.reader import file_name_fault

MAX_TASK_BYTES = 16 * MIB
MAX_SAMPLES = 1000

_Line = Annotated[str, Meta(max_length=2000)]


class TaskTest(Struct, frozen=True):
    """One test, as the statement shows it."""

    input: str
    output: str


class Stream(Struct, frozen=True, rename="camel"):
    """Where a program reads or writes."""

    type: str = ""
    file_name: _Line = ""


class TaskBatch(Struct, frozen=True):
    """The problems of one contest share one."""

    id: _Line = ""
    size: Annotated[int, Meta(ge=0)] = 1


class Task(Struct, frozen=True, rename="camel"):
    """One problem. A page that states no limit gives null."""

    name: _Line
    tests: Annotated[list[TaskTest], Meta(max_length=MAX_SAMPLES)]
    group: _Line = ""
    url: _Line = ""
    interactive: bool | None = False
    time_limit: float | None = None  # Milliseconds.
    memory_limit: float | None = None  # MiB.
    input: Stream = Stream()
    output: Stream = Stream()
    batch: TaskBatch = TaskBatch()
    custom_checker_path: str | None = ""  # Only from CPH.

    def limits(self, diagnostics: Diagnostics) -> Limits:
        """The usual ones stand in for any that makes no sense."""
        usual, seconds, size = Limits(), (self.time_limit or 0) / 1000, (self.memory_limit or 0) * MIB
        if not 0.001 <= seconds <= MAX_SECONDS:
            diagnostics.note(f"{self.name} has no usable time limit, so it gets {usual.time_s:g} s")
            seconds = usual.time_s
        if not MIB <= size <= MAX_BYTES:
            diagnostics.note(
                f"{self.name} has no usable memory limit, so it gets {usual.memory_bytes // MIB} MiB"
            )
            size = usual.memory_bytes
        return Limits(seconds, math.ceil(size / MIB) * MIB)

    def io_files(self, diagnostics: Diagnostics) -> tuple[str, str]:
        if self.input.type == "regex":  # The contestant runs it at home, on a download.
            diagnostics.note(f"{self.name} has no fixed name for its input, so it uses the standard streams")
            return "", ""
        reads, writes = (one.file_name if one.type == "file" else "" for one in (self.input, self.output))
        if (reads and reads == writes) or any(name and file_name_fault(name) for name in (reads, writes)):
            diagnostics.note(
                f"{self.name} names files that no program could open, so it uses the standard streams"
            )
            return "", ""
        return reads, writes


def read_task(data: bytes) -> Task:
    try:
        return msgspec.json.decode(data, type=Task)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"not a problem as Competitive Companion writes it: {error}") from None
