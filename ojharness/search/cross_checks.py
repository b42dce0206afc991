"""Signs that an input of our own making is not legal, where no validator can say so.

Both programs were written for legal inputs. So an input is no evidence if one of them reads past its end, or
if the right solution does something undefined on it, or prints what is no answer. A sign that a sample shows
too means nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ojharness.base.text import decode
from ojharness.errors import JudgeFault
from ojharness.execution.debugging.variants import has_debug_build
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.oracle import OracleFailed
from ojharness.model import Source, Test, Verdict
from ojharness.search.candidate import Doubt
from ojharness.search.matchup import CrossChecks
from ojharness.search.tuning import TUNING

if TYPE_CHECKING:
    from ojharness.judging.failing_line.culprit import Culprit
    from ojharness.search.differential import DifferentialTest

# Numbers for a program that reads a little too far, and a word to upset one that always reads to the end.
_JUNK = b"3 1 2 1000003 1 2 3 1\n" * 8 + b"junk\n"
_REPEATS = 3  # Runs that must agree, since uninitialised memory changes a result too.

_NO_VALUE = re.compile(rb"(?i)\b(?:inf|infinity|nan|none|null)\b|\A\s*\Z")
_NEGATIVE = re.compile(rb"(?<!\S)-0*\.?0*[1-9]")
# What programs start a minimum with: 1e9, 1e18, 0x3f3f3f3f, 2^30, 2^31-1, 2^60 and the like.
_INFINITIES = {
    str(sign * (number + more)).encode()
    for number in (
        10**9,
        2 * 10**9,
        10**18,
        0x3F3F3F3F,
        0x3F3F3F3F3F3F3F3F,
        2**30,
        2**31 - 1,
        2**60,
        2**62,
        2**63 - 1,
    )
    for sign in (1, -1)
    for more in (0, 7)
}
_LONG_NUMBER = re.compile(rb"[0-9]{5}")

# Given an input and its answer, it says what would have to be so for the input to be legal, or nothing.
_Sign = Callable[[bytes, bytes], str]


class CrossChecker:
    """Looks for the signs with the programs of a differential test."""

    def __init__(self, differential: DifferentialTest, checks: CrossChecks) -> None:
        self._differential, self._checks = differential, checks

    def doubt(self, data: bytes, answer: Output | None, verdict: Verdict) -> Doubt | None:
        """Why the submission's failure on this input is no evidence, if it is none."""
        text = b"?" if answer is None else answer.read(TUNING.quick_bytes)
        for name, sign in self._signs(data, answer is not None, verdict):
            if (assumption := sign(data, text)) and not self._is_shown_by_a_sample(name, sign):
                return Doubt(verdict, name, assumption)
        return None

    def _signs(self, data: bytes, has_answer: bool, verdict: Verdict) -> Iterator[tuple[str, _Sign]]:
        """The cheap ones first. A misread layout shows on small inputs, so large ones are not run again."""
        oracle, is_small = self._differential.oracle, len(data) < TUNING.quick_bytes
        if has_answer:
            yield from (("no value", _no_value), ("negative", _negative), ("infinity", _infinity))
        if is_small and verdict in (Verdict.WA, Verdict.RTE):  # Any other failure is too slow to repeat.
            path = self._differential.program.source.path
            yield "submission reads on", partial(_reads_past_end, path, self._submissions_behaviour)
        if oracle and is_small and has_answer:
            yield "oracle reads on", partial(_reads_past_end, oracle.source.path, self._answer)
        if oracle and self._checks.debugs_oracle and has_debug_build(oracle.source):
            yield "undefined", self._undefined_behaviour

    def _is_shown_by_a_sample(self, name: str, sign: _Sign) -> bool:
        differential, samples = self._differential, self._checks.samples
        oracle = differential.oracle.source if differential.oracle else None
        key, memo = (name, differential.program.source, oracle, samples), differential.context.memo
        if key not in memo:
            memo[key] = any(sign(data, self._answer(data)) for data in samples)
        return bool(memo[key])

    def _answer(self, data: bytes) -> bytes:
        """What the oracle prints, or that it fails."""
        oracle = self._differential.oracle
        try:
            return oracle.solve(self._differential.test, data, hasty=True).read() if oracle else b"?"
        except OracleFailed:
            return b"(a failure)"

    def _submissions_behaviour(self, data: bytes) -> bytes:
        """What it prints, or how it fails."""
        program = self._differential.program
        attempt = program.judge_ending(self._differential.test, data)
        if attempt.verdict == Verdict.AC:
            return attempt.output.read()
        error = program.runner.build.last_words(attempt.stats.stderr).partition(":")[0]
        return f"({attempt.verdict} {error})".encode(errors="replace")

    def _undefined_behaviour(self, data: bytes, _: bytes) -> str:
        differential = self._differential
        assert differential.oracle
        source = differential.oracle.source
        culprits = debug_culprits(differential.context, source, differential.test, data)
        return f"{source.path} is wrong there too ({culprits[0].cause})" if culprits else ""


def debug_culprits(context: WorkerContext, source: Source, test: Test, data: bytes) -> list[Culprit]:
    """The faults that a program's debug build shows on an input. There are none if that cannot be run."""
    from ojharness.judging.failing_line.debug_runs import Debugger

    try:
        run = Debugger(context, source).run(test, data, None, 0.0, TUNING.debug_run_s)
    except JudgeFault:
        return []
    return run.culprits_behind(Verdict.AC) if run else []


def _reads_past_end(path: str, behaviour: Callable[[bytes], bytes], data: bytes, _: bytes) -> str:
    """A program does if more text after the input changes what it does, and always in the same way."""
    followed = behaviour(data + _JUNK)
    for _turn in range(_REPEATS):
        if behaviour(data) == followed or behaviour(data + _JUNK) != followed:
            return ""
    return f"the input is complete ({path} reads past its end)"


def _no_value(data: bytes, answer: bytes) -> str:
    match = _NO_VALUE.search(answer)
    if not match or (match[0].strip() and match[0] in data):
        return ""
    return f"the answer may be {decode(match[0]).strip() or 'empty'} (it is in no sample)"


def _negative(data: bytes, answer: bytes) -> str:
    """Samples nearly always show the -1 of "no answer", where that can be."""
    is_odd = b"-" not in data and _NEGATIVE.search(answer)
    return "the answer may be negative (it is in no sample)" if is_odd else ""


def _infinity(data: bytes, answer: bytes) -> str:
    if _LONG_NUMBER.search(data) or not (odd := _INFINITIES.intersection(answer.split())):
        return ""
    return f"the answer may be {decode(min(odd))} (it seems to stand for none)"
