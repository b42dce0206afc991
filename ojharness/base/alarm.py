"""A time limit on work in this very process."""

import contextlib
import signal
from collections.abc import Iterator


class Alarm(BaseException):
    """The time is up. Not an Exception, so that no handler on the way can swallow it."""


@contextlib.contextmanager
def alarm_after(seconds: float) -> Iterator[None]:
    """Raise Alarm in the block if it takes longer. Only the main thread may use it, and not within itself."""
    signal.signal(signal.SIGALRM, _ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _ring(*_: object) -> None:
    raise Alarm
