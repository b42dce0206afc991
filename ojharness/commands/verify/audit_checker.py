"""`verify` on the checker: does it reject junk, and outputs that are nearly right?

Where several answers are right, any one of those outputs may be right too. So a kind of edit is suspicious
only if it passes on every test that it is tried on.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.text import clip, decode, on_one_line
from ojharness.commands.verify.near_misses import near_misses
from ojharness.errors import JudgeFault
from ojharness.judging.checkers import has_checker
from ojharness.judging.context import WorkerContext
from ojharness.judging.oracle import Oracle
from ojharness.judging.problem_types import type_of
from ojharness.judging.rulings import Ruling
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.problems.formats.statements.output_rules import allows_any_answer, output_rules
from ojharness.problems.formats.statements.prose import prose_of
from ojharness.session import Session
from ojharness.suites.run.submissions import reference_of
from ojharness.suites.run.suite import has_no_verdict

JUNK = {
    "an empty file": b"",
    "a line of words": b"this is not the answer\n",
    "random bytes": Random(0).randbytes(500),
}
_JUNK_TESTS, _AUDITED_TESTS, _CONSIDERED = 3, 6, 60
_SMALL_BYTES = 100_000
_FOREIGN = "foreign"


class _Trial(NamedTuple):
    """What the checker said of one output that is not the answer."""

    test: Test
    answer: bytes
    kind: str
    places: tuple[str, ...]  # For another test's answer, that test's name.
    output: bytes
    is_accepted: bool
    fault: str  # How it failed, if it did.

    @property
    def example(self) -> str:
        given, right = _excerpt(self.output, self.answer), _excerpt(self.answer, self.output)
        return f"on {self.test.name} it accepts `{given}` for `{right}`"


def audit_checker(session: Session, tests: Sequence[Test], findings: Diagnostics) -> None:
    problem = session.problem
    session.report("auditing the checker")
    judged = [test for test in tests if not has_no_verdict(problem, test)]
    if not (has_checker(problem) and type_of(problem).has_answers):
        _audit_junk(session, _spread(judged, _JUNK_TESTS), findings)
        return
    by_size = sorted(judged, key=_size_of)
    small = [test for test in by_size if _size_of(test) <= _SMALL_BYTES] or by_size[:2]
    chosen, reference = _varied(problem, _spread(small, _CONSIDERED)), reference_of(problem)
    outputs = session.pool.map(_right_output, ((test, reference) for test in chosen))
    # A test on which even a right output fails is reported with the solutions.
    right = {test: output for test, output in zip(chosen, outputs, strict=True) if output is not None}
    is_failing_on_junk = _audit_junk(session, _spread([*right], _JUNK_TESTS), findings)
    jobs = (
        (test, output, {one.name: other for one, other in right.items()}) for test, output in right.items()
    )
    trials = [trial for made in session.pool.map(_try_near_misses, jobs) for trial in made]
    if (failed := next((trial for trial in trials if trial.fault), None)) and not is_failing_on_junk:
        given = _excerpt(failed.output, failed.answer)
        findings.warning(
            f"on {failed.test.name}, given the wrong output `{given}`, {clip(failed.fault, 400)}"
        )
    # A checker mostly has a way of its own for a test without a solution.
    usual, offers_choice = [trial for trial in trials if not _is_none(trial.answer)], _offers_choice(problem)
    findings.warning(*_suspicions(usual or trials, offers_choice))
    swaps = [trial for trial in trials if trial.kind == "swapped"]
    if _is_habit(swaps) and not offers_choice:
        findings.note(
            f"the checker takes tokens in any order, so the order had better be free: {swaps[0].example}"
        )


def _suspicions(trials: Sequence[_Trial], offers_choice: bool) -> Iterator[str]:
    def of_kind(*kinds: str) -> list[_Trial]:
        return [trial for trial in trials if trial.kind in kinds]

    foreign = [trial for trial in of_kind(_FOREIGN) if not _is_none(trial.output)]
    if _is_habit(foreign):
        first = foreign[0]
        yield f"the checker accepts another test's answer: {first.example}, that of {first.places[0]}"
    if _is_habit(nones := [trial for trial in of_kind(_FOREIGN) if _is_none(trial.output)]):
        yield f"the checker believes an output that says there is no answer: {nones[0].example}"
    # A number at the end of its range can move only one way, so of a token's nudges an accepted one counts.
    by_token = {(one.test, one.places): one for one in of_kind("nudged")}
    by_token |= {(one.test, one.places): one for one in of_kind("nudged") if one.is_accepted}
    nudges = list(by_token.values())
    later = [trial for trial in nudges if "token 1" not in trial.places]  # That is often a count, or YES.
    is_loose = _is_habit(nudges) or (_is_habit(later) and len(later) > len(nudges) - len(later))
    # Where any answer will do, it may have room around it. But not for an absurd number, nor another test's.
    if is_loose and (not offers_choice or _is_habit(foreign) or _is_habit(of_kind("replaced"))):
        what, first = (
            ("any number or word", nudges[0]) if _is_habit(nudges) else ("any token but the first", later[0])
        )
        how = "" if any(trial.is_accepted for trial in of_kind("replaced")) else " a little, up or down"
        yield f"the checker accepts the answer with {what} changed{how}: {first.example}"
    else:
        yield from _ignored_tokens([*nudges, *of_kind("replaced")])
    if nan := next((trial for trial in of_kind("nan") if trial.is_accepted), None):
        yield f"the checker accepts nan for a number: {nan.example}"
    if _is_habit(added := of_kind("added line")) or _is_habit(added := of_kind("added token")):
        yield f"the checker does not read the output to its end: {added[0].example}"
    if _is_habit(cut := [trial for trial in of_kind("dropped") if "the last token" in trial.places]):
        yield f"the checker accepts an output that ends too soon: {cut[0].example}"


def _ignored_tokens(changes: Sequence[_Trial]) -> Iterator[str]:
    """The places at which every change passes. One that is the last in every answer is named once."""
    named = []
    for place in dict.fromkeys(place for trial in changes for place in trial.places):
        own = [trial for trial in changes if place in trial.places]
        if _is_habit(own) and own not in named:
            named.append(own)
            yield f"the checker ignores {place} of the output: {own[-1].example}"


def _is_habit(trials: Sequence[_Trial]) -> bool:
    """Whether all are accepted, and they are too many for that to be chance."""
    return len(trials) >= 2 and all(trial.is_accepted for trial in trials)


def _is_none(output: bytes) -> bool:
    """Whether it says that there is no solution."""
    return output.strip().lower() in (b"-1", b"no", b"impossible", b"none", b"no solution")


def _offers_choice(problem: Problem) -> bool:
    """Whether the statement says that several answers may be right."""
    if prose := prose_of(problem, Diagnostics()):
        return bool(output_rules(prose).free_choice)
    return problem.statement is not None and allows_any_answer(decode(problem.statement.read()))


def _size_of(test: Test) -> int:
    return test.input.size + (test.answer.size if test.answer else 0)


def _spread(tests: Sequence[Test], count: int) -> list[Test]:
    return list(tests[:: max(1, len(tests) // count)][:count])


def _varied(problem: Problem, tests: Sequence[Test]) -> list[Test]:
    """A few tests with different answers, and among them one that has no solution, if any has none."""
    answers = {test: answer.read() if (answer := answer_of(problem, test)) else b"" for test in tests}
    different = {tuple(answer.split()) or test.name: test for test, answer in reversed(answers.items())}
    nones = [test for test in different.values() if _is_none(answers[test])]
    others = [test for test in tests if test in different.values() and test not in nones]
    return [*_spread(others, _AUDITED_TESTS), *nones[:1]]


def _excerpt(text: bytes, other: bytes) -> str:
    """An output on one line, from a little before where it differs from another."""
    same = next(
        (at for at, pair in enumerate(zip(text, other, strict=False)) if pair[0] != pair[1]),
        min(len(text), len(other)),
    )
    start = max(same - 30, 0) if len(text) > 70 else 0
    return "…" * bool(start) + clip(on_one_line(text[start : start + 200]), 70)


def _audit_junk(session: Session, tests: Sequence[Test], findings: Diagnostics) -> bool:
    """Says whether the checker or the interactor failed."""
    role, has_failed = type_of(session.problem).judged_by, False
    for name, junk in JUNK.items():
        rulings = list(session.pool.map(_ruling_on, ((test, junk) for test in tests)))
        accepted = [test.name for test, one in zip(tests, rulings, strict=True) if one.verdict == Verdict.AC]
        # Printing nothing is sometimes right.
        if accepted and (junk or len(accepted) == len(tests)):
            report = findings.error if junk else findings.warning
            report(f"the {role} accepts {name} as the output for {accepted[0]}")
        for test, ruling in zip(tests, rulings, strict=True):
            if ruling.verdict == Verdict.JE and not has_failed:
                findings.error(
                    f"on {test.name}, given {name} as the output, {ruling.message}", code=Code.JUDGE_FAULT
                )
                has_failed = True
    return has_failed


def _ruling_on(context: WorkerContext, test: Test, output: bytes) -> Ruling:
    problem = context.problem
    try:
        return type_of(problem).rule_on_text(
            context, test, input_of(problem, test), answer_of(problem, test), output
        )
    except JudgeFault as fault:
        return Ruling(Verdict.JE, str(fault))


def _right_output(context: WorkerContext, test: Test, reference: Source | None) -> bytes | None:
    """One that the checker accepts: the answer, or where that is only a hint, the reference's."""
    context, answer = context.warm(), answer_of(context.problem, test)
    if answer is not None and _ruling_on(context, test, answer.read()).verdict == Verdict.AC:
        return answer.read()
    if reference is None:
        return None
    try:
        output = Oracle(context, reference).solve(test, input_of(context.problem, test)).read()
    except JudgeFault:
        return None
    return output if _ruling_on(context, test, output).verdict == Verdict.AC else None


def _try_near_misses(
    context: WorkerContext, test: Test, answer: bytes, answers: dict[str, bytes]
) -> list[_Trial]:
    """`answers` are right outputs, by the names of their tests. One that scores less is not accepted."""
    context = context.warm()
    others = {
        name: other for name, other in answers.items() if other.lower().split() != answer.lower().split()
    }
    words = [word for other in others.values() for word in other.split()[:20]]
    misses = [*near_misses(answer, words), *((_FOREIGN, (name,), other) for name, other in others.items())]
    score, trials = _ruling_on(context, test, answer).score, []
    for kind, places, output in misses:
        ruling = _ruling_on(context, test, output)
        is_accepted = ruling.verdict == Verdict.AC and ruling.score == score
        fault = ruling.message if ruling.verdict == Verdict.JE else ""
        trials.append(_Trial(test, answer, kind, places, output, is_accepted, fault))
    return trials
