"""Hints from how a wrong output differs from the answer."""

import math
import re

from ojharness.base.text import decode
from ojharness.judging.attempt import Attempt
from ojharness.judging.checkers import has_checker
from ojharness.model import MIB, Comparison, Problem

EXTRA_LINES = "the right lines are all there, with others among them: debug output? Print it to stderr"

_NUMBER = re.compile(rb"[+-]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][+-]?\d{1,3})?")
_TOLERANCES = (1e-9, 1e-6, 1e-5, 1e-4, 1e-3)  # What statements allow.

Lines = list[list[bytes]]


def output_hint(problem: Problem, attempt: Attempt) -> str:
    if problem.passes > 1 or problem.interactor:  # The answer file is then the helper's, and like no output.
        return ""
    if not attempt.answer or max(attempt.answer.size, attempt.output.size) >= MIB:
        return ""
    answer, output = attempt.answer.read(), attempt.output.read()
    expected, got, is_compared = answer.split(), output.split(), attempt.ruling.mismatch is not None
    if b"\0" in output and b"\0" not in answer:
        return "the output holds a NUL byte: is a string's terminator, or an unset char, being printed?"
    if expected == got and answer != output:
        return "only the whitespace differs"
    if got and not expected and is_compared:
        return "the expected answer is empty: is its file missing its content?"
    may_choose = is_compared and _may_lack_a_checker(problem)
    if expected != got and answer.lower().split() == output.lower().split():
        return (
            "only the letter case differs" + "; if the statement allows that, pass --ignore-case" * may_choose
        )
    if is_compared and (hint := _float_hint(problem.comparison_for(attempt.test), expected, got)):
        return hint
    wanted, printed = (
        [line.split() for line in side.splitlines() if line.strip()] for side in (answer, output)
    )
    remaining = iter(printed)
    if wanted and all(line in remaining for line in wanted):
        # A second answer also adds lines, but ones that look like the others.
        shapes = {_shape(line) for line in wanted}
        if any(_shape(line) not in shapes for line in printed):
            return EXTRA_LINES
    if expected and len(got) >= len(expected) and re.match(rb"(?i)\s*(please|enter|input)\b", output):
        return "the program prints a prompt, which counts as output"
    if may_choose and got and (sign := _sign_of_another_answer(problem, wanted, printed)):
        return f"{sign}, so this may be another right answer; if the problem has several, pass --checker"
    return ""


def _may_lack_a_checker(problem: Problem) -> bool:
    """A package would have one. So would a setter who has described the output."""
    return problem.kind in ("folder", "native") and not (has_checker(problem) or problem.output)


def _float_hint(comparison: Comparison, expected: list[bytes], got: list[bytes]) -> str:
    pairs = [pair for pair in zip(expected, got, strict=False) if pair[0] != pair[1]]
    if (
        not pairs
        or len(expected) != len(got)
        or not all(_NUMBER.fullmatch(one) for pair in pairs for one in pair)
    ):
        return ""
    if any(all(one.lstrip(b"+-").isdigit() for one in pair) for pair in pairs):
        return ""
    errors = [abs(float(ours) - float(theirs)) / max(1.0, abs(float(ours))) for ours, theirs in pairs]
    if not all(map(math.isfinite, errors)) or (error := max(errors)) > _TOLERANCES[-1]:
        return ""
    if all(ours.lstrip(b"-").isdigit() for ours, _ in pairs) and not any(b"." in one for one in expected):
        return "the answer has whole numbers, and the program prints floating-point ones"
    if comparison.tolerance:
        return (
            f"the error of {error:.1e} is only a little too large: print more digits, or compute more exactly"
        )
    enough = f"{next(one for one in _TOLERANCES if error <= one):.0e}".replace("e-0", "e-")
    differ = f"differ only by a float error of {error:.1e}" if error else "are equal, but written differently"
    return f"the numbers {differ}; if the statement allows that, pass its tolerance, as in --float {enough}"


def _sign_of_another_answer(problem: Problem, wanted: Lines, printed: Lines) -> str:
    """Lone values, such as YES or a count, are the same in every right answer, and a construction is not."""
    from ojharness.problems.formats.statements.output_rules import allows_any_answer

    if problem.statement and allows_any_answer(decode(problem.statement.read())):
        return "the statement allows a choice"
    if list(map(_shape, wanted)) != list(map(_shape, printed)):
        return ""
    differing = [(ours, theirs) for ours, theirs in zip(wanted, printed, strict=True) if ours != theirs]
    is_lone = any(len(ours) == 1 and sorted(ours[0]) != sorted(theirs[0]) for ours, theirs in differing)
    tokens = [sorted(token for line in side for token in line) for side in (wanted, printed)]
    if tokens[0] == tokens[1] and not (is_lone and len(set(tokens[0])) < len(tokens[0])):
        return "the same values come in another order"
    if (
        is_lone
        or re.search(rb"(?i)\b(?:nan|inf)\b", b" ".join(tokens[1]))
        or any(len(ours) == 1 and _shape(ours)[0] for ours, _ in differing)
    ):
        return ""
    return "the output has the answer's form"


def _shape(tokens: list[bytes]) -> tuple[bool, ...]:
    return tuple(token.lstrip(b"-").isdigit() for token in tokens)
