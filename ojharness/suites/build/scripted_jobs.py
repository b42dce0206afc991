"""The steps that make a package's missing tests. They run in workers, and return a fault as its message."""

import os
import re

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.blobs import MAX_FILE_BYTES
from ojharness.base.encodings import to_unix
from ojharness.base.text import clip
from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.machine_trouble import lack_of_room
from ojharness.execution.runner import SCRATCH_BYTES, Runner
from ojharness.execution.streams import Output
from ojharness.judging.checkers import check_output
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle
from ojharness.judging.problem_types import type_of
from ojharness.judging.rulings import Ruling, rule_on_ending
from ojharness.model import MIB, Files, Limits, ScriptLine, Source, Test, Verdict

Made = dict[str, bytes] | str  # Files for the cache, or why there are none.
INPUT, ANSWER = "input", "answer"

_GENERATOR_LIMITS = Limits(60.0, 2048 * MIB, MAX_FILE_BYTES)


def title_of(line: ScriptLine) -> str:
    return clip(" ".join((os.path.basename(line.generator.path), *line.args)), 80)


def generate(context: WorkerContext, line: ScriptLine, resources: Files) -> Made:
    """The line's inputs, under their places in `line.makes`."""
    runner = context.helper(line.generator, "generator", _GENERATOR_LIMITS)
    stats, printed = runner.run(b"", line.args, resources)
    if stats.wrote_files and (full := lack_of_room(SCRATCH_BYTES)):
        raise MachineFault(f"{full}, which may have spoiled what `{title_of(line)}` wrote")
    if ending := rule_on_ending(stats, runner.limits, line.generator.language):
        words = clip(runner.build.last_words(stats.stderr), 200)
        return f"the generator failed: {ending.message}" + (f" ({words})" if words else "")
    made = {}
    for place, (name, file) in enumerate(line.makes):
        # Early Polygon packages do not say that a generator writes files, which then bear the tests' numbers.
        written = _written(runner, file or os.path.basename(name)) if file or not printed.size else None
        if file and written is None:
            return f"the generator wrote no file called {file}"
        made[str(place)] = to_unix((written or printed).read())
    return made


def _written(runner: Runner, name: str) -> Output | None:
    """A number may be padded with zeros."""
    spellings = [name, *(f"{int(name):0{width}}" for width in (1, 2, 3) if re.fullmatch("[0-9]{1,9}", name))]
    return next(filter(None, (runner.left_behind(os.path.basename(one)) for one in spellings)), None)


def complete(context: WorkerContext, test: Test, solution: Source | None, tidies: bool) -> Made:
    """Validates an input. Gives its answer, and the input itself if that had to be changed."""
    stored = test.input.read()
    data, legality = to_unix(stored), Legality.of_test(context.problem, test)
    try:
        if objection := legality.validators_objection(context, data):
            tidy = _well_formed(data) if tidies else data
            if tidy == data or legality.validators_objection(context, tidy):
                return f"{objection.message}; the input is kept in {keep_input(data)}"
            data = tidy
        made = {} if data == stored else {INPUT: data}
        return made | ({ANSWER: _answer(context, test, data, solution)} if solution else {})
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
        answer = attempt.output if problem.second_run == "batch" else report or Output()
    else:
        answer, name = oracle.solve(test, data), problem.io_files[1]
        if name and not answer.size and oracle.runner.left_behind(name) is None:
            raise JudgeFault(f"the reference {solution.path} wrote no {name}")
    ruling = check_output(context, test, data, answer, answer)
    _require_right(ruling, f"the checker refuses the answer of {solution.path}")
    return answer.read()


def _require_right(ruling: Ruling, otherwise: str) -> None:
    """Even the jury need not get full marks."""
    if ruling.verdict != Verdict.AC and ruling.score is None:
        raise JudgeFault(f"{otherwise}: {ruling.message}")
