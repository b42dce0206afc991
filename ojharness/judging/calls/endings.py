"""What ends a function test before any result is compared: a failed call, or a file that is not JSON."""

import re

from ojharness.base.text import clip, decode, printable
from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.calls.arguments import for_driver, read_arguments
from ojharness.judging.calls.json_text import NotJson, read_result
from ojharness.judging.rulings import Ruling
from ojharness.model import Call, Test, Verdict

_FAILURE = re.compile(r"!(WA|RTE) (.*)")  # As the driver writes it in place of a result.
_REASON_CHARS = 300


def driver_input(test: Test, data: bytes) -> bytes:
    """Raises JudgeFault for an input that is not a call's arguments."""
    try:
        return for_driver(read_arguments(data))
    except NotJson as error:
        name = test.input.name or f"the input of test {test.name}"
        raise JudgeFault(f"{name} is not a function's arguments in JSON: {error}") from None


def require_json_answer(test: Test, answer: Output) -> None:
    try:
        read_result(answer.read())
    except NotJson as error:
        name = (test.answer and test.answer.name) or f"the answer of test {test.name}"
        raise JudgeFault(f"{name} is not a function's result in JSON: {error}") from None


def rule_on_call(call: Call, ending: Ruling | None, output: Output) -> tuple[Ruling | None, Output]:
    """The ruling on how a run ended, in the terms of a call, and the result if there is one."""
    if ending is None and not output.size:
        return Ruling(Verdict.RTE, f"it exits before {call.function} has returned"), output
    if ending and ending.verdict == Verdict.OLE:
        return Ruling(Verdict.OLE, ending.message.replace("printed", "returned", 1)), output
    if not (failure := _FAILURE.match(decode(output.read(4 * _REASON_CHARS)))):
        return ending, output
    if ending is None or ending.verdict == Verdict.RTE:
        ending = Ruling(Verdict(failure[1]), clip(printable(failure[2]), _REASON_CHARS))
    return ending, Output()
