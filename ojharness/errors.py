"""The errors that reach a user. Each carries one message that names its cause."""

from collections.abc import Iterable


class JudgeError(Exception):
    """The base of every error that this package raises on purpose."""


class UsageError(JudgeError):
    """Wrong usage, an unreadable file or a bad spec (exit code 2)."""


class JudgeFault(JudgeError):
    """A fault of the judge or of a problem's own code, never of a submission (JE, exit code 3)."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The tail of an "unknown name" message: the nearest spelling, or else the choices."""
    import difflib

    choices = list(known)
    if nearest := difflib.get_close_matches(word, choices, n=1):
        return f"; did you mean '{nearest[0]}'?"
    return f"; expected one of: {', '.join(choices)}" if 0 < len(choices) <= 20 else ""


def unexpected(error: Exception) -> JudgeFault:
    """An error that nobody planned for, as JE, with the place where it arose."""
    if isinstance(error, OSError):
        return JudgeFault(f"{error.filename or 'the system'}: {error.strerror or error}")
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return JudgeFault(f"internal error at {place.filename}:{place.lineno}: {type(error).__name__}: {error}")
