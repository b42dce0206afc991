"""The steps that make a package's missing tests. They run in workers, and return a fault as its message."""

from collections.abc import Callable

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.encodings import to_unix
from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.streams import Output
from ojharness.judging.checkers import check_output
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle
from ojharness.judging.problem_types import type_of
from ojharness.judging.rulings import Ruling
from ojharness.model import ScriptLine, Source, Test, Verdict
from ojharness.suites.inputs.script_lines import GeneratorFailed, run_line

Made = dict[str, bytes] | str  # Files for the cache, or why there are none.
INPUT, ANSWER = "input", "answer"


def generate(context: WorkerContext, line: ScriptLine) -> Made:
    """The line's inputs, under their places in `line.makes`, and the answer if it gives one."""
    try:
        made = run_line(context, line, line.seed)
    except GeneratorFailed as failure:
        return str(failure)
    inputs = {str(place): data for place, data in enumerate(made.inputs)}
    return inputs if made.answer is None else inputs | {ANSWER: made.answer}


def validate(context: WorkerContext, test: Test, tidies: bool) -> Made:
    """Has the validators accept an input. Gives the input if it had to be changed for that."""
    stored = test.input.read()
    data, legality = to_unix(stored), Legality.of_test(context.problem, test)

    def accepted() -> Made:
        if not (objection := legality.validators_objection(context, data)):
            return {} if data == stored else {INPUT: data}
        tidy = _well_formed(data) if tidies else data
        if tidy == data or legality.validators_objection(context, tidy):
            raise JudgeFault(objection.message)
        return {INPUT: tidy}

    return _unless_faulty(accepted, data)


def answer(context: WorkerContext, test: Test, solution: Source) -> Made:
    data = test.input.read()
    return _unless_faulty(lambda: {ANSWER: _answer(context, test, data, solution)}, data)


def _unless_faulty(step: Callable[[], Made], data: bytes) -> Made:
    """What a step makes, or else its fault, with the input kept for the user to look at."""
    try:
        return step()
    except MachineFault:
        raise
    except JudgeFault as fault:
        return f"{fault}; the input is kept in {keep_input(data)}"


def _well_formed(data: bytes) -> bytes:
    return b"\n".join(b" ".join(line.split()) for line in data.strip().split(b"\n")) + b"\n"


def _answer(context: WorkerContext, test: Test, data: bytes, solution: Source) -> bytes:
    problem = context.problem
    oracle = Oracle(context, solution)
    if problem.interactor:
        unchecked = replace(context, problem=replace(problem, checkers=()))
        attempt = type_of(unchecked.problem).finish(unchecked, oracle.runner, test, data, None)
        _require_right(attempt.ruling, f"the reference {solution.path} failed")
        report = context.helper(problem.interactor.source, "interactor").left_behind("output")
        solved = attempt.output if problem.second_run == "batch" else report or Output()
    else:
        solved, name = oracle.solve(test, data), problem.io_files[1]
        if name and not solved.size and oracle.runner.left_behind(name) is None:
            raise JudgeFault(f"the reference {solution.path} wrote no {name}")
    ruling = check_output(context, test, data, solved, solved)
    _require_right(ruling, f"the checker refuses the answer of {solution.path}")
    return solved.read()


def _require_right(ruling: Ruling, otherwise: str) -> None:
    """Even the jury need not get full marks."""
    if ruling.verdict != Verdict.AC and ruling.score is None:
        raise JudgeFault(f"{otherwise}: {ruling.message}")
