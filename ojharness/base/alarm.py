"""A time limit on work in this very process."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class Alarm(BaseException):
    """The time is up. Not an Exception, so that no handler on the way can swallow it."""


@contextlib.contextmanager
def alarm_after(seconds: float) -> Iterator[None]:
    """Raise Alarm in the block if it takes longer. Only the main thread may use it, and not within itself."""
    handler = signal.signal(signal.SIGALRM, _ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)


def can_alarm() -> bool:
    """Whether this is the main thread, and the program that has called us is not using the alarm itself."""
    is_free = signal.getsignal(signal.SIGALRM) is not None and not signal.getitimer(signal.ITIMER_REAL)[0]
    return is_free and threading.current_thread() is threading.main_thread()


def _ring(*_: object) -> None:
    raise Alarm
