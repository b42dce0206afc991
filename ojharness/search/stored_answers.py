"""Whether a helper that leads the program needs a test's answer file. A new input has only an empty one."""

from collections.abc import Sequence

from ojharness.errors import JudgeError
from ojharness.execution.builds import CompileError
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import answer_of, input_of, legal_tests
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.search.tuning import TUNING
from ojharness.session import Session


def needs_stored_answers(session: Session, program: Source) -> bool:
    """Tries a program, which should be a right one, on the smallest tests with and without their answers."""
    problem = session.problem
    if type_of(problem).has_answers:
        return False
    answered = [test for test in legal_tests(problem) if test.answer and test.answer.size]
    tests = sorted(answered, key=lambda test: test.input.size)[: TUNING.tests_without_answers]
    return bool(tests) and session.here.call(_fails_without_them, program, tests)


def why_only_stored_tests(problem: Problem) -> str:
    """What to tell the user where `needs_stored_answers` holds."""
    helper = "interactor" if problem.interactor else "output validator"
    return f"the {helper} seems to need the answer file of a test, and another input has none"


def _fails_without_them(context: WorkerContext, source: Source, tests: Sequence[Test]) -> bool:
    def verdict_on(test: Test, answer: Output | None) -> Verdict:
        try:
            return JudgedProgram(context, source).judge(test, input_of(context.problem, test), answer).verdict
        except (CompileError, JudgeError):
            return Verdict.JE

    usual = [verdict_on(test, answer_of(context.problem, test)) for test in tests]
    passed = [test for test, verdict in zip(tests, usual, strict=True) if verdict == Verdict.AC]
    if not passed:  # Then nothing can be told. Beside a user's own interactor, answers are mostly samples.
        return context.problem.is_package
    # A program that plays at random may fail once by chance.
    return any(all(verdict_on(test, Output()) != Verdict.AC for _ in range(2)) for test in passed)
