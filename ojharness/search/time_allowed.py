"""The time that the user has allowed a whole search, its preparation included."""

import contextlib
import math
import time
from collections.abc import Iterator

from ojharness.search.tuning import TUNING


class TimeAllowed:
    """A countdown, which stands still for compiling and shrinking. By default it never ends."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds + TUNING.free_start_s

    @property
    def is_bounded(self) -> bool:
        return self.seconds < math.inf

    def part(self, share: float) -> float:
        """The seconds that one part of the work may take."""
        return share * (self.seconds + TUNING.free_start_s)

    def leave_some(self) -> None:
        """Make sure of a moment for new inputs, however long it took to get to them."""
        self.deadline = max(self.deadline, time.monotonic() + min(self.seconds, TUNING.least_search_s))

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.deadline += time.monotonic() - started
