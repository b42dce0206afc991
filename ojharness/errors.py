"""The errors that reach a user. Each carries one message that names its cause."""

import errno
from collections.abc import Iterable

_BEHIND_ERRNO = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk is full",
    errno.EFBIG: "see `ulimit -f`",
    errno.EMFILE: "see `ulimit -n`",
    errno.ENOMEM: "see `ulimit -v`",
    errno.EAGAIN: "see `ulimit -u`",
}


class JudgeError(Exception):
    """The base of every error that this package raises on purpose."""


class UsageError(JudgeError):
    """Wrong usage, an unreadable file or a bad spec (exit code 2)."""


class JudgeFault(JudgeError):
    """A fault of the judge or of a problem's own code, never of a submission (JE, exit code 3)."""


class MachineFault(JudgeFault):
    """The machine lacks the time, room or memory for a fair run."""


def describe_os_error(error: OSError) -> str:
    """The system's words, and what to look at if it has run out of something."""
    behind = _BEHIND_ERRNO.get(error.errno or 0)
    return f"{error.strerror or error}" + (f" ({behind})" if behind else "")


def nearest_spelling(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """The tail of an "unknown name" message that suggests a near spelling, or "" if there is none."""
    import difflib

    nearest = difflib.get_close_matches(word, list(known), n=1, cutoff=likeness)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The tail of an "unknown name" message: the nearest spelling, or else the choices."""
    choices = list(known)
    if nearest := nearest_spelling(word, choices):
        return nearest
    return f"; expected one of: {', '.join(choices)}" if 0 < len(choices) <= 20 else ""


def unexpected(error: Exception) -> JudgeFault:
    """An error that nobody planned for, as JE, with the place where it arose."""
    if isinstance(error, OSError):
        return MachineFault(f"{error.filename or 'the system'}: {describe_os_error(error)}")
    if isinstance(error, MemoryError):
        return MachineFault("the judge itself ran out of memory (see `ulimit -v`)")
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return JudgeFault(f"internal error at {place.filename}:{place.lineno}: {type(error).__name__}: {error}")
