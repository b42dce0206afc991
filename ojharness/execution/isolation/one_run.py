"""Running a tool once, confined at the level of the command under way."""

from collections.abc import Mapping, Sequence

from ojharness.execution.isolation.jail import Jail
from ojharness.execution.isolation.levels import command_level, find_sandbox
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Caps, RunStats


def run_once(
    command: Sequence[str],
    caps: Caps,
    data: bytes,
    readable: Sequence[str],
    environment: Mapping[str, str] | None = None,
    flags: int = 0,
) -> tuple[RunStats, Output]:
    """Like a compiler, the tool may start processes. It sees only the system and what is `readable`."""
    sandbox = find_sandbox(command_level())
    with Jail(sandbox, toolchain=readable, environment=environment, processes=True, is_runtime=True) as jail:
        return jail.run(command, caps, data, flags)
