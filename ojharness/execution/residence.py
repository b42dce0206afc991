"""Which runs a resident gets. Whatever is large, slow or unusual runs cold, so that no fault is hidden."""

import functools
from collections.abc import Sequence
from itertools import accumulate

from ojharness.execution.isolation.jail import Jail, SupervisorDied
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import LENGTH, NEW_RESIDENT, Caps, RunStats

_MOST_BYTES = (
    1 << 16
)  # On more, a cold start is the smaller part, and a warmed-up runtime may hide a timeout.
_LONGEST_REST = 255
_well_within = functools.lru_cache(maxsize=64)(Caps.well_within)


class Residence:
    """One program's resident. The more runs it declines, the longer it rests before the next try."""

    def __init__(self, command: tuple[str, ...], quick_s: float) -> None:
        self._command, self._quick_s = command, quick_s
        self._call: tuple[tuple[str, ...], int] | None = None  # The arguments and flags that it serves.
        self._last_call: tuple[tuple[str, ...], int] | None = None
        self._is_new = False
        self._rest = self._next_rest = 0
        self.served = 0

    def takes(self, data: bytes | Output, files: Contents, args: Sequence[str], flags: int) -> bool:
        """Other arguments need another process, so they must come twice in a row. A seed never does."""
        call = tuple(args), flags
        if call != self._call and self._last_call in (None, call):
            self._call, self._is_new = call, True
        self._last_call = call
        size = len(data) if isinstance(data, bytes) else data.size
        if call != self._call or size > _MOST_BYTES or any(file.size > _MOST_BYTES for _, file in files):
            return False
        is_resting, self._rest = self._rest > 0, max(self._rest - 1, 0)
        return not is_resting

    def start(self, jail: Jail, data: bytes | Output, caps: Caps) -> None:
        args, flags = self._next_call()
        data = data if isinstance(data, bytes) else data.read()
        jail.start_resident(self._command + args, _well_within(caps, self._quick_s), data, flags)

    def finish(self, jail: Jail) -> tuple[RunStats, Output] | None:
        """None if the run must be made again, cold."""
        try:
            result = jail.finish_resident()
        except SupervisorDied:
            result = None
        self._count(served=bool(result), has_declined=not result)
        return result

    def run_series(self, jail: Jail, inputs: Sequence[bytes], caps: Caps) -> list[tuple[float, bytes]]:
        """The CPU time and the output for some of the leading inputs. The program succeeded on each."""
        args, flags = self._next_call()
        fitting = sum(total <= _MOST_BYTES for total in accumulate(len(one) + LENGTH.size for one in inputs))
        try:
            runs, has_declined = jail.run_series(
                self._command + args, _well_within(caps, self._quick_s), inputs[:fitting], flags
            )
        except SupervisorDied:
            runs, has_declined = [], True
        self._count(len(runs), has_declined=has_declined)
        return runs

    def _next_call(self) -> tuple[tuple[str, ...], int]:
        assert self._call
        args, flags = self._call
        flags, self._is_new = flags | NEW_RESIDENT * self._is_new, False
        return args, flags

    def _count(self, served: int, *, has_declined: bool) -> None:
        self.served += served
        self._next_rest >>= served
        if has_declined:
            self._rest, self._next_rest = self._next_rest, min(2 * self._next_rest + 1, _LONGEST_REST)
