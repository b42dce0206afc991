"""A verdict with its reason, and the verdicts that follow from how a run ended."""

import re
import signal

from msgspec import Struct

from ojharness.base.text import decode
from ojharness.base.units import show_bytes, show_seconds
from ojharness.errors import JudgeFault
from ojharness.execution.runner import SCRATCH_BYTES, Runner
from ojharness.execution.supervisors.protocol import MAX_THREADS, RunStats, Stop
from ojharness.judging.comparison import Mismatch
from ojharness.model import Language, Limits, Verdict

MESSAGE_BYTES = 2000  # Of what a checker, an interactor or a validator says.
_SIGNALS = {
    "SIGSEGV": "invalid memory access",
    "SIGABRT": "aborted",
    "SIGFPE": "arithmetic error, such as division by zero",
    "SIGILL": "illegal instruction",
    "SIGBUS": "invalid memory access",
    "SIGSYS": "a system call that the sandbox does not allow",
}
_THROWN = (
    rb'(?m)^Exception in thread "[^"\n]*" ([\w.$]{1,80})'  # Java
    rb"|^terminate called after throwing an instance of '([\w:]{1,80})"  # C++
    rb"|^(\w{0,60}Error)\b[^\n]*\n +at "  # JavaScript
)


class Ruling(Struct, frozen=True):
    """A verdict with its reason."""

    verdict: Verdict
    message: str = ""
    score: float | None = None  # Only where a checker gave one.
    mismatch: Mismatch | None = None
    is_undecided: bool = False  # Of a JE: the output is not the answer, and may be right all the same.


ACCEPTED = Ruling(Verdict.AC)


def rule_on_ending(stats: RunStats, limits: Limits, language: Language) -> Ruling | None:
    """None if the program ended well within its limits, so that its output decides."""
    if stats.stop == Stop.OUTPUT:
        return Ruling(Verdict.OLE, f"printed more than the output limit of {show_bytes(limits.output_bytes)}")
    if stats.stop == Stop.DISK or stats.exit_code == -signal.SIGXFSZ:
        return Ruling(
            Verdict.OLE, f"wrote more than {show_bytes(max(SCRATCH_BYTES, limits.output_bytes))} of files"
        )
    if stats.memory_bytes > limits.memory_bytes:
        return Ruling(Verdict.MLE, f"used more than the memory limit of {show_bytes(limits.memory_bytes)}")
    # A runtime that was refused memory dies small, and only its last words tell.
    if stats.exit_code and language.out_of_memory and re.search(language.out_of_memory, decode(stats.stderr)):
        return Ruling(
            Verdict.MLE, f"asked for more than the memory limit of {show_bytes(limits.memory_bytes)}"
        )
    if stats.cpu_s > limits.time_s or stats.stop == Stop.CPU or stats.exit_code == -signal.SIGXCPU:
        return Ruling(Verdict.TLE, f"used more than the CPU time limit of {show_seconds(limits.time_s)}")
    if stats.stop == Stop.WALL or (limits.counts_sleep and stats.own_s > limits.time_s):
        waited = f"{show_seconds(stats.wall_s)}, with {show_seconds(stats.cpu_s)} of CPU time"
        return Ruling(Verdict.TLE, f"hit the wall-clock limit: asleep or blocked after {waited}")
    if stats.stop == Stop.ENDLESS:
        talked = f"{show_seconds(stats.wall_s)}, with {show_seconds(stats.cpu_s)} of CPU time"
        return Ruling(
            Verdict.TLE, f"hit the wall-clock limit: the conversation was still going after {talked}"
        )
    if stats.stop == Stop.THREADS:
        return Ruling(Verdict.RTE, f"started more than {MAX_THREADS} threads")
    if not stats.exit_code:
        return None
    thrown = uncaught_exception(stats.stderr)
    return Ruling(Verdict.RTE, describe_exit(stats.exit_code) + (f", after {thrown}" if thrown else ""))


def require_within_limits(runner: Runner, stats: RunStats, culprit: str) -> None:
    """Raises JudgeFault if one of a problem's own programs has passed a limit."""
    ending = rule_on_ending(stats, runner.limits, runner.build.source.language)
    if ending and (ending.verdict != Verdict.RTE or stats.stop != Stop.EXITED):
        raise JudgeFault(with_words(f"{culprit} {ending.message}", last_words(stats.stderr)))


def with_words(message: str, words: str) -> str:
    return f"{message}: {words}" if words else message


def last_words(stderr: bytes) -> str:
    return decode(stderr.strip()[-MESSAGE_BYTES:])


def rule_on_all_output(stats: RunStats, limits: Limits) -> Ruling | None:
    """For problems whose output limit also covers standard error."""
    if stats.output_bytes + stats.stderr_bytes <= limits.output_bytes:
        return None
    limit = show_bytes(limits.output_bytes)
    return Ruling(Verdict.OLE, f"printed more than the output limit of {limit}, counting standard error")


def uncaught_exception(stderr: bytes) -> str:
    """The name of the exception that ended a program, where its runtime's report has a known form."""
    if traceback := stderr.partition(b"Traceback (most recent call last):\n")[2]:
        last = traceback.rpartition(b"Traceback (most recent call last):\n")[2]
        named = re.search(rb"(?m)^([A-Za-z_][\w.]{0,79})(?::|$)", last)
    else:
        named = re.search(_THROWN, stderr)
    return decode(named[named.lastindex or 0]) if named else ""


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"exit code {code}"
    try:
        name = signal.Signals(-code).name
    except ValueError:
        name = f"signal {-code}"
    return f"killed by {name}" + (f" ({_SIGNALS[name]})" if name in _SIGNALS else "")
