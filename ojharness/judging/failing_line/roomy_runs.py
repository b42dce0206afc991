"""A runtime that we stop for its memory has no time to say where it was. With more room, it does."""

from msgspec.structs import replace

from ojharness.base.text import decode
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import FailingLine
from ojharness.judging.failing_line.own_lines import OwnLines
from ojharness.judging.failing_line.traces import location_in_trace
from ojharness.judging.problem_types import type_of
from ojharness.model import MIB, Source, Test

EXTRA_BYTES = 1280 * MIB  # Go gives up on a stack at a gigabyte, and the tracer's is nearly as large.

_MOST_S = 5.0
# The first keeps the JVM from printing a trace. Without the second, unwinding a full stack takes gigabytes.
_JVM_SWAP = {"-XX:+ExitOnOutOfMemoryError": "-XX:StackReservedPages=0"}


def location_with_room(context: WorkerContext, source: Source, test: Test, data: bytes) -> FailingLine | None:
    """The runtime's own limits stay those of the problem. Raises JudgeFault."""
    runner = context.cold().runner(source, role="roomy")
    memory = context.problem.limits.memory_bytes + EXTRA_BYTES
    runner.caps = replace(runner.caps, memory_bytes=memory, cpu_s=_MOST_S, wall_s=2 * _MOST_S)
    runner.command = tuple(_JVM_SWAP.get(word, word) for word in runner.command)
    stats = type_of(context.problem).judge(context, runner, test, data, lambda: None).stats
    return location_in_trace(OwnLines(source, runner.build.folder), decode(stats.stderr))
