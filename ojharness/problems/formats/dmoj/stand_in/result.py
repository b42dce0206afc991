"""What a checker returns, what it is told of a run, and the helpers for text that checkers import."""


class CheckerResult:
    """A checker's ruling, with the points that the test earns."""

    def __init__(
        self, passed: bool, points: float, feedback: str | None = None, extended_feedback: str | None = None
    ) -> None:
        self.passed, self.points = passed, points
        self.feedback, self.extended_feedback = feedback, extended_feedback


class Result:
    """A submission's run. `max_memory` is in KiB."""

    AC, WA, RTE, TLE, MLE, IR, SC, OLE = 0, 1, 2, 4, 8, 16, 32, 64

    def __init__(self, verdict: str, execution_time: float, max_memory: int, proc_output: bytes) -> None:
        self.result_flag: int = getattr(Result, verdict)
        self.execution_time, self.max_memory, self.proc_output = execution_time, max_memory, proc_output


class InternalError(Exception):
    """A fault of the problem."""


def utf8bytes(text: str | bytes | None) -> bytes | None:
    return text.encode() if isinstance(text, str) else text


def utf8text(data: str | bytes | None, errors: str = "strict") -> str | None:
    return data.decode(errors=errors) if isinstance(data, bytes) else data
