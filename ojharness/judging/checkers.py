"""Ruling on an output: by a function, by checker programs, or by comparison with the answer."""

from ojharness.execution.streams import Output
from ojharness.judging.attempt import NO_RUN, SubmittedRun
from ojharness.judging.comparison import compare, name_of
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import call_check_function, run_checker
from ojharness.judging.rulings import ACCEPTED, Ruling
from ojharness.model import LINE_MODES, FreeChoice, Problem, Test, Verdict


def has_checker(problem: Problem) -> bool:
    """Whether code of the problem's own rules on outputs, in place of a built-in comparison."""
    return bool(problem.checkers or problem.check_function)


def lack_of_checker(choice: FreeChoice) -> str:
    """Why a problem with a free choice has no wrong answers, and what would give it some."""
    return f"{choice.reason}; pass --checker PROGRAM, or --checker tokens to compare anyway"


def check_output(
    context: WorkerContext,
    test: Test,
    data: bytes,
    answer: Output | None,
    output: Output,
    run: SubmittedRun = NO_RUN,
) -> Ruling:
    """Without an answer, and with no checker to ask, any output is accepted."""
    problem = context.problem
    if problem.check_function:
        return call_check_function(problem, problem.check_function, test, data, answer or Output(), output)
    ruling = ACCEPTED
    for checker in (one for one in problem.checkers if test.checker in ("", one.name)):
        earlier = ruling
        if checker.has_convention:
            from ojharness.judging.conventions.calling import Texts, run_by_convention

            texts = Texts(Output(data), output, answer or Output())
            ruling = run_by_convention(context, checker, test, texts, run)
        else:
            ruling = run_checker(context, checker, test, data, answer or Output(), output)
        if ruling.verdict != Verdict.AC:
            break
        ruling = with_score_of(earlier, ruling)
    if problem.checkers or answer is None:
        return ruling
    comparison = problem.comparison_for(test)
    if comparison.mode in LINE_MODES:
        from ojharness.judging.line_comparisons import compare_lines

        mismatch = compare_lines(comparison, answer, output)
    else:
        mismatch = compare(comparison, answer, output)
    if mismatch and (choice := comparison.free_choice):
        if message := _beyond_choice(problem, choice, data, answer, output):
            return Ruling(Verdict.WA, message)
        message = f"the output is not the answer ({mismatch.message}), and cannot be judged: "
        return Ruling(Verdict.JE, message + lack_of_checker(choice), is_undecided=True)
    return Ruling(Verdict.WA, mismatch.message, mismatch=mismatch) if mismatch else ACCEPTED


def with_score_of(earlier: Ruling, ruling: Ruling) -> Ruling:
    """A checker that merely accepts leaves the score of an earlier checker, or of the interactor."""
    is_mere = ruling.verdict == Verdict.AC and ruling.score is None
    return earlier if is_mere and earlier.score is not None else ruling


def _beyond_choice(problem: Problem, choice: FreeChoice, data: bytes, answer: Output, output: Output) -> str:
    from ojharness.judging.cases import count_cases
    from ojharness.problems.free_choice import MOST_BYTES, unexplained_difference

    if max(answer.size, output.size) > MOST_BYTES:
        return ""
    cases = count_cases(problem.input, data) if problem.input and problem.input.multi_case else 1
    return unexplained_difference(choice, data, answer.read(), output.read(), cases)


def checker_name(problem: Problem) -> str:
    if hook := problem.check_function:
        return f"{hook.module.name}.py:{hook.name}"
    programs = {checker.source.path.rpartition("/")[2]: None for checker in problem.checkers}
    own = {name_of(problem.comparison_for(test)): None for test in problem.tests[:1000]}
    return "; ".join(programs or own or [name_of(problem.comparison)])
