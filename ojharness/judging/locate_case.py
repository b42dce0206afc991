"""Which case of a failed test is the first wrong one. Where that is not certain, the whole file is shown."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.errors import JudgeError
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import cases_in, join_output, split_output
from ojharness.judging.checkers import check_output
from ojharness.judging.comparison import compare
from ojharness.judging.describe_failure import describe_failure
from ojharness.judging.evidence import Evidence
from ojharness.judging.hints.of_outputs import EXTRA_LINES
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.oracle import Oracle
from ojharness.model import MIB, Verdict

if TYPE_CHECKING:
    from ojharness.contract import Case

LEAK = "State leaks between cases: {} passes alone, and fails after {}."
BADLY_JOINED = "Each case is right alone, but not together: check line breaks, blank lines and case numbers."

_SPLIT_BYTES = 16 * MIB  # Larger files are not cut into cases.
_LOCATE_S = 3.0
_NUMBERED = re.compile(rb"(\D+)([0-9]+)")

Solver = Callable[[int, int], bytes]  # The answer to the file of the cases from one index to another.


def explain_test(program: JudgedProgram, attempt: Attempt) -> Evidence:
    whole = replace(describe_failure(program, attempt), test=attempt.test.name)
    problem = program.problem
    if attempt.verdict not in (Verdict.WA, Verdict.RTE) or not problem.input or not problem.input.multi_case:
        return whole
    if (
        not program.problem_type.has_answers
        or not attempt.answer
        or max(len(attempt.data), attempt.answer.size) > _SPLIT_BYTES
    ):
        return whole
    cases = cases_in(problem, attempt.data)
    if len(cases) == 1:
        return replace(whole, case=1, cases=1)
    try:
        found = _Locator(program, attempt, cases).first_wrong_case() if cases else None
    except _Unsure:
        return whole
    if found is None:
        return whole
    index, shown, diagnosis = found
    evidence = describe_failure(program, shown)
    hint = evidence.hint
    if not hint.text and whole.hint.text != EXTRA_LINES:
        hint = whole.hint
    if diagnosis == BADLY_JOINED:
        return replace(evidence, test=whole.test, diagnosis=diagnosis)
    return replace(
        evidence, test=whole.test, case=index + 1, cases=len(cases), diagnosis=diagnosis, hint=hint
    )


def is_only_joined(together: Attempt, parts: Sequence[Attempt]) -> bool:
    """Whether a program prints the same for some cases together as apart, whitespace aside."""
    apart = b"".join(part.output.read(_SPLIT_BYTES) for part in parts)
    return b"".join(together.output.read(_SPLIT_BYTES).split()) == b"".join(apart.split())


def _label_of(lines: Sequence[bytes]) -> bytes:
    """What stands before the number, if the lines are numbered from 1."""
    labels = [_NUMBERED.match(line) for line in lines]
    prefix = labels[0][1] if labels and labels[0] else b""
    in_order = all(label and label[0] == b"%s%d" % (prefix, at) for at, label in enumerate(labels, 1))
    return prefix if in_order else b""


class _Unsure(Exception):
    """The answer cannot be cut into cases."""


class _Locator:
    """Finds the shortest run of leading cases that fails, by running them.

    Cutting the output is only a first guess: one missing or extra line shifts the blame to a later case.
    """

    def __init__(self, program: JudgedProgram, attempt: Attempt, cases: list[Case]) -> None:
        assert attempt.answer
        self.program, self.attempt, self.cases = program, attempt, cases
        self.problem = program.problem
        self.comparison = self.problem.comparison_for(attempt.test)
        self.answers = split_output(self.problem, cases, attempt.answer.read())
        self.by_lines = False
        self.solve = self._solver(attempt.answer)

    def first_wrong_case(self) -> tuple[int, Attempt, str] | None:
        """Its index, the attempt to show, and a diagnosis."""
        assert self.problem.input
        if self.problem.input.min_cases > 1:  # A shorter file is illegal, so a run on it proves nothing.
            return self._by_cutting()
        passes, fails, failing = 0, len(self.cases), self.attempt
        deadline = time.monotonic() + _LOCATE_S + 3 * self.attempt.stats.wall_s
        probes = [guess := self._guess(), guess + 1]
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
        if self._judge(0, fails).verdict != self.attempt.verdict:
            return None  # It does not repeat itself, so our runs say nothing about the one that failed.
        before = self._judge(0, index)
        if failing.verdict == Verdict.WA and is_only_joined(failing, [before, alone]):
            pair = self._judge(index - 1, fails)
            return index, pair if pair.verdict == Verdict.WA else failing, BADLY_JOINED
        printed, earlier = failing.output.read(_SPLIT_BYTES), before.output.read(_SPLIT_BYTES)
        if printed.startswith(earlier):
            own = printed.removeprefix(earlier)
        else:
            own = b"".join(self._pieces(failing)[index:])
        diagnosis = LEAK.format("this case", "the ones before it")
        return index, self._with_output(alone, failing, own, index), diagnosis

    def _solver(self, answer: Output) -> Solver:
        """By the output's contract, else by the reference, else as a line for each case."""
        problem, test = self.problem, self.attempt.test
        if problem.output is None and problem.reference:
            try:
                oracle = Oracle(self.program.context, problem.reference)
                again = oracle.solve(test, self.attempt.data)
                ruling = check_output(self.program.context, test, self.attempt.data, answer, again)
                if ruling.verdict == Verdict.AC:
                    return lambda start, stop: oracle.solve(test, self._file(start, stop)).read()
            except JudgeError:
                pass  # A reference that cannot run here must not cost the verdict its evidence.
        self.by_lines = problem.output is None
        if len(self.answers) != len(self.cases):
            raise _Unsure
        if self.by_lines and compare(self.comparison, answer, Output(b"".join(self.answers))):
            raise _Unsure
        return lambda start, stop: self._joined(self.answers[start:stop], start)

    def _joined(self, pieces: list[bytes], start: int) -> bytes:
        """Lines that are numbered, as in `Case #3: 53`, are numbered again from 1."""
        if self.problem.output is None and (prefix := _label_of(self.answers)):
            pieces = [
                piece.replace(b"%s%d" % (prefix, start + at), b"%s%d" % (prefix, at), 1)
                for at, piece in enumerate(pieces, 1)
            ]
        return join_output(self.problem, pieces)

    def _pieces(self, attempt: Attempt) -> list[bytes]:
        return split_output(self.problem, self.cases, attempt.output.read(_SPLIT_BYTES))

    def _guess(self) -> int:
        pairs = zip_longest(self.answers[: len(self.cases)], self._pieces(self.attempt), fillvalue=b"")
        wrong = (index for index, pair in enumerate(pairs) if compare(self.comparison, *map(Output, pair)))
        return min(next(wrong, len(self.cases)), len(self.cases) - 1)

    def _file(self, start: int, stop: int) -> bytes:
        from ojharness.contract import write

        assert self.problem.input
        return write(self.problem.input, self.cases[start:stop])

    def _judge(self, start: int, stop: int) -> Attempt:
        tried = self.program.judge(
            self.attempt.test, self._file(start, stop), Output(self.solve(start, stop))
        )
        # The right number of lines in all, but not for these cases, shows that lines are not cases.
        is_whole = self.attempt.verdict == Verdict.WA and len(self._pieces(self.attempt)) == len(self.cases)
        if self.by_lines and is_whole and len(self._pieces(tried)) != stop - start:
            raise _Unsure
        return tried

    def _by_cutting(self) -> tuple[int, Attempt, str] | None:
        pieces = self._pieces(self.attempt)
        if not self.attempt.ruling.mismatch or not len(pieces) == len(self.answers) == len(self.cases):
            return None
        index = self._guess()
        answer = Output(self._joined([self.answers[index]], index))
        alone = replace(self.attempt, data=self._file(index, index + 1), answer=answer)
        return index, self._with_output(alone, self.attempt, pieces[index], index), ""

    def _with_output(self, alone: Attempt, failing: Attempt, printed: bytes, index: int) -> Attempt:
        """The case alone, with what the program printed for it in company."""
        output, ruling = Output(self._joined([printed], index) if printed.strip() else b""), failing.ruling
        if ruling.mismatch and alone.answer:
            ruling = replace(ruling, mismatch=compare(self.comparison, alone.answer, output))
        return replace(alone, ruling=ruling, stats=failing.stats, output=output)
