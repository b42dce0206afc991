"""From a failed attempt to what a person needs to see: the one wrong case, drawn and explained."""

from __future__ import annotations

import time
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.checking.cases import MAX_DRAWINGS, cases_in, describe_cases, join_output, split_output
from ojharness.checking.comparison import Mismatch, compare, show_token
from ojharness.checking.diff import excerpt
from ojharness.checking.hints import run_hint
from ojharness.checking.referee import Attempt, Referee
from ojharness.execution.streams import Output
from ojharness.model import MIB, Problem, Verdict
from ojharness.results import Failure
from ojharness.text import decode

if TYPE_CHECKING:
    from ojharness.contract import Case

KEPT_BYTES = 64 * 1024
_SPLIT_BYTES = 16 * MIB  # Larger files are not cut into cases.
_LOCATE_S = 3.0
_STDERR_CHARS = 2000

LEAK = "State leaks between cases: {} passes alone, and fails after {}."


def describe_failure(
    referee: Referee, attempt: Attempt, *, whole_input: bool = False, drawn: bool = True
) -> Failure:
    """The attempt as it stands, with every case that it holds."""
    problem, ruling = referee.problem, attempt.ruling
    answer = attempt.answer or Output()
    cases = (
        cases_in(problem, attempt.data) if drawn and problem.rules and len(attempt.data) < KEPT_BYTES else []
    )
    cases = cases if len(cases) <= MAX_DRAWINGS else []
    stderr = referee.runner.build.in_users_words(decode(attempt.facts.stderr)).rstrip()
    if len(stderr) > _STDERR_CHARS:  # A stack trace names its cause first (Java) or last (Python).
        stderr = stderr.partition("\n")[0][:200] + "\n…\n" + stderr[-_STDERR_CHARS:].split("\n", 1)[-1]
    mismatch = ruling.mismatch
    if ruling.verdict == Verdict.WA and not mismatch and not problem.interactor:
        mismatch = Mismatch(0, 0, "")  # A checker program does not say where, so show both from the top.
    comparison = attempt.test.comparison or problem.comparison
    data = attempt.data if whole_input else attempt.data[:KEPT_BYTES]
    confined = referee.bench.sandbox.level != "none"
    return Failure(
        verdict=ruling.verdict,
        input=decode(data),
        expected=decode(answer.read(None if whole_input else KEPT_BYTES)),
        got=decode(attempt.output.read(KEPT_BYTES)),
        truncated=attempt.output.size > KEPT_BYTES
        or (not whole_input and max(len(attempt.data), answer.size) > KEPT_BYTES),
        message=_contrast(answer, attempt.output, ruling.message) if ruling.mismatch else ruling.message,
        drawings=describe_cases(problem, "draw", cases),
        explanation="".join(describe_cases(problem, "explain", cases[-1:])),
        hint=run_hint(referee.source, attempt, confined=confined, uses_files=any(problem.io_files)),
        stderr=stderr,
        conversation=list(attempt.conversation),
        diff=excerpt(comparison, answer, attempt.output, mismatch) if mismatch else None,
    )


def explain_test(referee: Referee, attempt: Attempt) -> Failure:
    """A failed test, narrowed down to its first wrong case where the contract allows."""
    whole = replace(describe_failure(referee, attempt), test=attempt.test.name)
    problem = referee.problem
    if attempt.verdict not in (Verdict.WA, Verdict.RTE) or not problem.input or not problem.input.multi_case:
        return whole
    if problem.interactor or not attempt.answer or max(len(attempt.data), attempt.answer.size) > _SPLIT_BYTES:
        return whole
    cases = cases_in(problem, attempt.data)
    answers = split_output(problem, cases, attempt.answer.read()) if cases else []
    if not cases or len(answers) != len(cases):
        return whole
    found = _Locator(referee, attempt, cases, answers).first_wrong_case()
    if found is None:
        return whole
    index, alone, diagnosis = found
    failure = describe_failure(referee, alone)
    hint = failure.hint or (whole.hint if "debug" not in whole.hint else "")
    return replace(failure, test=whole.test, case=index + 1, cases=len(cases), diagnosis=diagnosis, hint=hint)


class _Locator:
    """Finds the shortest run of leading cases that fails, by running them.

    Cutting the output is only a first guess: one missing or extra line shifts the blame to a later case.
    """

    def __init__(self, referee: Referee, attempt: Attempt, cases: list[Case], answers: list[bytes]) -> None:
        self.referee, self.attempt, self.cases, self.answers = referee, attempt, cases, answers
        self.problem = referee.problem

    def first_wrong_case(self) -> tuple[int, Attempt, str] | None:
        """Its index, the attempt to show, and a diagnosis."""
        passes, fails, failing = 0, len(self.cases), self.attempt
        deadline = time.monotonic() + _LOCATE_S + 3 * self.attempt.facts.wall_s
        guess = self._guess(failing, fails)
        probes = [guess, guess + 1]
        while fails - passes > 1:
            if time.monotonic() > deadline:
                return None
            probes = [length for length in probes if passes < length < fails]
            length = probes.pop(0) if probes else (passes + fails) // 2
            tried = self._judge(0, length)
            if tried.verdict == self.attempt.verdict:
                fails, failing = length, tried
            else:
                passes = length
        index = fails - 1
        alone = failing if index == 0 else self._judge(index, fails)
        if alone.verdict == self.attempt.verdict:
            return index, alone, ""
        again = self._judge(0, fails)
        if again.verdict != self.attempt.verdict:
            return (
                None  # The program does not repeat itself, so our runs say nothing about the one that failed.
            )
        diagnosis = LEAK.format("this case", "the ones before it")
        return index, self._cut(failing, alone, index), diagnosis

    def _guess(self, attempt: Attempt, count: int) -> int:
        pieces = split_output(self.problem, self.cases[:count], attempt.output.read(_SPLIT_BYTES))
        comparison = attempt.test.comparison or self.problem.comparison
        for index, (expected, got) in enumerate(zip_longest(self.answers[:count], pieces, fillvalue=b"")):
            if compare(comparison, Output(expected), Output(got)):
                return index
        return count - 1

    def _judge(self, start: int, stop: int) -> Attempt:
        data, answer = frame(self.problem, self.cases[start:stop], self.answers[start:stop])
        return self.referee.judge(self.attempt.test, data, Output(answer))

    def _cut(self, failing: Attempt, alone: Attempt, index: int) -> Attempt:
        """The case alone, with what the program printed for it in company."""
        pieces = split_output(self.problem, self.cases[: index + 1], failing.output.read(_SPLIT_BYTES))
        output = Output(join_output(self.problem, [b"".join(pieces[index:])]) if pieces[index:] else b"")
        ruling = failing.ruling
        if ruling.mismatch and alone.answer:
            comparison = alone.test.comparison or self.problem.comparison
            ruling = replace(ruling, mismatch=compare(comparison, alone.answer, output))
        return replace(alone, ruling=ruling, facts=failing.facts, output=output)


def frame(problem: Problem, cases: list[Case], answers: list[bytes]) -> tuple[bytes, bytes]:
    """Some cases and their answers as files of their own."""
    from ojharness.contract import write

    assert problem.input
    return write(problem.input, cases), join_output(problem, answers)


def _contrast(answer: Output, output: Output, otherwise: str) -> str:
    """Short answers read best whole: `expected 1 / 3 2, got 0`."""
    if max(answer.size, output.size) > 30 or answer.read().split() == output.read().split():
        return otherwise
    expected, got = (b" / ".join(side.read().strip().split(b"\n")) for side in (answer, output))
    wanted, printed = (show_token(side) if side else "no output" for side in (expected, got))
    return f"expected {wanted}, got {printed}"
