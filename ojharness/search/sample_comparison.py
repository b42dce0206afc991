"""The comparison that the samples and a right solution call for, where nobody has set one."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.checker_stub import offer_of_stub
from ojharness.judging.checkers import lack_of_checker
from ojharness.judging.comparison import compare
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.rounding import FINE_PLACES, most_places
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Comparison, FreeChoice, Problem, Rounding, Source, Test, Tolerance, Verdict
from ojharness.problems.free_choice import (
    MOST_BYTES,
    free_choice_in,
    is_yes_or_no,
    small_answers,
    unexplained_difference,
)
from ojharness.search.right_solutions import Vetted, vetting_tests
from ojharness.session import Session

_ERROR = 10.0**-FINE_PLACES
_NO_BREAK_SPACE = "\xa0".encode()
_STRICTLY = "--checker tokens compares to the letter"


class Fit(NamedTuple):
    """How to compare outputs with a right solution's, or why it cannot serve."""

    comparison: Comparison
    note: str = ""
    fault: str = ""


class _Sample(NamedTuple):
    """A test, and what the right solution printed for it."""

    name: str
    data: bytes
    answer: bytes
    output: bytes

    def mismatch(self, comparison: Comparison) -> str:
        found = compare(comparison, Output(self.answer), Output(self.output))
        return found.message if found else ""


def fit_to_samples(session: Session, oracle: Vetted, *, explains_marks: bool) -> Fit:
    """A search that `explains_marks` keeps the comparison that gave them, unless the oracle fails it."""
    problem = session.problem
    if not problem.leaves_comparison_open or oracle.source.call:
        return Fit(problem.comparison, fault=oracle.fault)
    if not (oracle.fault or problem.free_choice):
        return Fit(problem.comparison) if explains_marks else _for_decimals(problem)
    if oracle.fault and oracle.verdict != Verdict.WA:
        return Fit(problem.comparison, fault=oracle.fault)
    samples, fault = session.here.call(_run_on, oracle.source, vetting_tests(problem))
    if fault or (oracle.fault and not samples):
        return Fit(problem.comparison, fault=fault or oracle.fault)
    if problem.free_choice:
        return _with_free_choice(problem, oracle, samples)
    if not (fit := _with_other_printing(problem.comparison, oracle.source, samples)):
        return _with_free_choice(problem, oracle, samples)
    is_overridden = problem.comparison.tolerance not in (None, fit.comparison.tolerance)
    return Fit(problem.comparison, fault=oracle.fault) if is_overridden else fit


def what_is_unchecked(choice: FreeChoice) -> str:
    """Why a search cannot check the outputs of a problem with a free choice, and what would let it."""
    return lack_of_checker(choice) + offer_of_stub()


def _run_on(context: WorkerContext, source: Source, tests: Sequence[Test]) -> tuple[list[_Sample], str]:
    """What it prints on the tests that it finishes, and the fault if it crashes on one."""
    program, samples = JudgedProgram(context.warm(), source, is_right=True), []
    for test in tests:
        data, answer = input_of(context.problem, test), answer_of(context.problem, test) or Output()
        attempt = program.judge_ending(test, data)
        if attempt.verdict == Verdict.JE:
            raise JudgeFault(attempt.ruling.message)
        if attempt.verdict == Verdict.RTE:
            return [], f"{source.path} gets RTE on {test.name}: {attempt.ruling.message}"
        if attempt.verdict == Verdict.AC and max(answer.size, attempt.output.size) <= MOST_BYTES:
            samples.append(_Sample(test.name, data, answer.read(), attempt.output.read()))
    return samples, ""


def _for_decimals(problem: Problem) -> Fit:
    """The oracle prints as the samples do. Another right program may still print other places."""
    own, places = problem.comparison, most_places(small_answers(problem.tests))
    if own.tolerance or not places:
        return Fit(own)
    return Fit(
        replace(own, tolerance=_other_places(places)),
        "the answers have decimals, so the search lets a number be printed to other places, much as with "
        f"{_float_flag(places)}; {_STRICTLY}",
    )


def _other_places(places: int) -> Tolerance | None:
    """For samples with so many places, if nothing shows that right programs differ in the last of them."""
    return Tolerance(_ERROR, _ERROR, Rounding(places, places, FINE_PLACES - 1)) if places else None


def _with_other_printing(own: Comparison, oracle: Source, samples: Sequence[_Sample]) -> Fit | None:
    """The least that must be ignored for the oracle to pass, if rounding and letter case are all."""
    stated = most_places(one.answer for one in samples)
    printed = most_places(one.output for one in samples)
    # Whole numbers say nothing of how many places the others have.
    places = stated or FINE_PLACES
    rounding = Rounding(min(places, printed or FINE_PLACES), places)
    rounded = replace(own, tolerance=Tolerance(_ERROR, _ERROR, rounding))

    def passes(comparison: Comparison) -> bool:
        """As in the search, the oracle gives the answer."""
        return not any(compare(comparison, Output(one.output), Output(one.answer)) for one in samples)

    differs_in_places = not passes(replace(own, ignore_case=True))
    if differs_in_places and not ((stated or printed) and passes(replace(rounded, ignore_case=True))):
        return None
    differs_in_case = not passes(rounded if differs_in_places else own)
    allows_rounding = differs_in_places or (stated > 0 and not own.tolerance)
    tolerance = rounded.tolerance if differs_in_places else own.tolerance or _other_places(stated)
    comparison = replace(own, ignore_case=own.ignore_case or differs_in_case, tolerance=tolerance)
    ways = ["how it prints decimals"] * differs_in_places + ["letter case"] * differs_in_case
    flags = ["--ignore-case"] * differs_in_case
    if allows_rounding:
        while places > 1 and not passes(Comparison("tokens", True, Tolerance(10.0**-places, _ERROR))):
            places = min(places - 1, FINE_PLACES - 1)
        flags.insert(0, _float_flag(places))
    return Fit(
        comparison,
        f"{oracle.path} differs from the samples only in {' and '.join(ways)}, so the search compares "
        f"{'much ' * allows_rounding}as with {' '.join(flags)}, which `judge run` needs too; {_STRICTLY}",
    )


def _float_flag(places: int) -> str:
    return f"--float 1e-{min(places, FINE_PLACES)}"


def _with_free_choice(problem: Problem, oracle: Vetted, samples: Sequence[_Sample]) -> Fit:
    """The oracle gives other answers than the samples. It must still agree on which inputs have one."""
    own, path = problem.comparison, oracle.source.path
    differing = [one for one in samples if one.mismatch(replace(own, ignore_case=True))]
    reason = problem.free_choice or (
        f"{path} differs from the answer of {differing[0].name} ({differing[0].mismatch(own)}), "
        f"so either several answers are right, or {path} is wrong"
    )
    choice = free_choice_in(reason, [*small_answers(problem.tests), *(one.output for one in samples)])
    for one in differing:
        if one.answer.replace(_NO_BREAK_SPACE, b" ").split() == one.output.split():
            cause = "its answer was copied with a no-break space, which must be replaced by a plain one"
            return Fit(own, fault=f"{path} gets WA on {one.name}: {cause}")
        if is_yes_or_no(one.answer) or not one.output.strip():
            return Fit(own, fault=f"{path} gets WA on {one.name}: {one.mismatch(own)}")
        if message := unexplained_difference(
            choice, one.data, one.answer, one.output, _likely_cases(one.data)
        ):
            return Fit(own, fault=f"{path} gets WA on {one.name}: {message}")
    return Fit(replace(own, free_choice=choice))


def _likely_cases(data: bytes) -> int:
    """What a lone number on the first line may count. No contract has been inferred yet."""
    first, *rest = data.splitlines() or [b""]
    count = int(first) if first.strip().isdigit() and len(first) < 10 else 1
    return count if count <= len(rest) else 1
