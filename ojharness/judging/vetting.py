"""Checks on a verdict before it stands. Where it may be the judge's doing, it becomes JE with the cause."""

import re

from msgspec.structs import replace

from ojharness.base.encodings import is_utf8
from ojharness.errors import JudgeFault
from ojharness.execution.programs.legacy_text import guessed_encoding_doubt, kept_bytes_doubt
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.checkers import has_checker
from ojharness.judging.comparison import compare
from ojharness.judging.context import WorkerContext
from ojharness.judging.printed_scores import printed_score
from ojharness.judging.problem_types.problem_type import ProblemType
from ojharness.judging.rulings import Ruling
from ojharness.model import Comparison, Problem, Source, Verdict

_NONSENSE = (b"-987654321 #?! nonsense \x01\n" * 3, b"")
_HAS_REJECTED = "the checker has rejected an output"


def vetted(context: WorkerContext, problem_type: ProblemType, source: Source, attempt: Attempt) -> Attempt:
    """The attempt as it is, as JE, or as WA if its score is only the checker's way to reject."""
    if attempt.verdict == Verdict.AC and context.problem.compares_scores:
        rejection = _rejection_by_score(context, problem_type, attempt)
        return replace(attempt, ruling=Ruling(Verdict.WA, rejection)) if rejection else attempt
    cause = ""
    if attempt.verdict == Verdict.AC:
        cause = _checker_fault(context, problem_type, attempt)
    elif attempt.verdict in (Verdict.WA, Verdict.RTE):
        cause = _encoding_fault(context.problem, source, attempt)
    return replace(attempt, ruling=Ruling(Verdict.JE, cause)) if cause else attempt


def _rejection_by_score(context: WorkerContext, problem_type: ProblemType, attempt: Attempt) -> str:
    """Why a score stands for an invalid output: contest scorers give those 0 or -1, and exit with 0."""
    score, words = attempt.ruling.score, attempt.ruling.message
    if score is None or score > 0:
        return ""
    complaint = "\n".join(line for line in words.splitlines() if not printed_score(line, is_expected=True))
    if score == 0 and not (context.problem.lower_is_better or complaint):
        return ""  # It gains nothing, and may be honestly earned.
    try:
        nonsense = problem_type.rule_on_text(
            context, attempt.test, attempt.data, attempt.answer, _NONSENSE[0]
        )
    except JudgeFault:
        return ""
    if nonsense.score != score:
        return ""
    reason = f"the {problem_type.judged_by} gives it {score:g}, as it does nonsense"
    return f"{reason}: {complaint}" if complaint else reason


def _checker_fault(context: WorkerContext, problem_type: ProblemType, attempt: Attempt) -> str:
    """Why an AC means nothing: the checker or interactor accepts nonsense, and no output at all, as well."""
    problem = context.problem
    if not problem.vets_checker or _HAS_REJECTED in context.memo or _is_plausible(problem, attempt):
        return ""
    try:
        rulings = (
            problem_type.rule_on_text(context, attempt.test, attempt.data, attempt.answer, text)
            for text in _NONSENSE
        )
        # One that gives scores may accept everything, and tell outputs apart by those.
        accepts_all = all(ruling.verdict == Verdict.AC and ruling.score is None for ruling in rulings)
    except JudgeFault:  # A checker that crashes on nonsense has at least read it.
        accepts_all = False
    if not accepts_all:
        context.memo[_HAS_REJECTED] = True
        return ""
    name = problem.interactor.source.path if problem.interactor else problem_type.judge_name()
    advice = _advice(problem)
    if printed_score(attempt.ruling.message):
        advice += ". If its number is a score, use `judge compare` with --score max or --score min"
    return f"the {problem_type.judged_by} {name} accepts nonsense, and an empty output too; {advice}"


def _is_plausible(problem: Problem, attempt: Attempt) -> bool:
    """Whether the output is the answer itself, or the interactor has taken part in a conversation."""
    if problem.interactor:
        return any(line.startswith("<") for line in attempt.conversation)
    return attempt.answer is not None and compare(Comparison(), attempt.answer, attempt.output) is None


def _advice(problem: Problem) -> str:
    if problem.check_function:
        return "to reject, it must return a reason or False"
    helper = problem.interactor or problem.checkers[0]
    text = dict(helper.source.files)[helper.source.main].read().decode(errors="replace")
    if not problem.interactor and (function := re.search(r"(?m)^def (\w+)\([^,()]+,[^,()]+,[^,()]+\)", text)):
        return f"did you mean {helper.source.path}:{function[1]}?"
    return f"to reject, it must exit with {43 if helper.protocol == 'kattis' else 1}"


def _encoding_fault(problem: Problem, source: Source, attempt: Attempt) -> str:
    """Why a failure may come from the encoding of the program, or of the code that judges it."""
    rulers = [helper.source for helper in (*problem.checkers, problem.interactor) if helper]
    guess = guessed_encoding_doubt(source)
    doubt = guess or kept_bytes_doubt(source) or next(filter(None, map(guessed_encoding_doubt, rulers)), "")
    if not doubt:
        return ""
    test_is_ascii = attempt.data.isascii() and (attempt.answer is None or _is_ascii(attempt.answer))
    output_is_ascii = _is_ascii(attempt.output) and all(map(str.isascii, attempt.conversation))
    if not test_is_ascii:
        # A test in the same old encoding is a fair one for a program that keeps its bytes.
        answer = attempt.answer.read() if attempt.answer else b""
        return doubt if guess or is_utf8(attempt.data + answer) else ""
    if output_is_ascii:  # A guess may still have changed the length of a literal.
        return guess
    # Such an output differs from an ASCII answer in any encoding, but a checker may want it.
    return doubt if has_checker(problem) or problem.interactor else ""


def _is_ascii(text: Output) -> bool:
    return all(chunk.isascii() for chunk in text.chunks())
