"""`show`: a problem's statement, contract and samples, or the cases of a file."""

from ojharness.base.blobs import Blob, PathName
from ojharness.base.encodings import to_unix
from ojharness.base.text import decode
from ojharness.contract import describe, write
from ojharness.errors import UsageError
from ojharness.judging.cases import MAX_DRAWINGS, cases_in, describe_cases, join_output, split_output
from ojharness.judging.evidence import KEPT_BYTES
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.judging.scoring import walk
from ojharness.judging.testdata import answer_of, input_of, is_sample
from ojharness.model import Group, Problem, Test
from ojharness.problems.formats.statements.display import prose_text
from ojharness.results import Description, Example, SubtaskEntry
from ojharness.suites.inputs.generators import DEFAULT, generator_functions


def describe_problem(problem: Problem, file: PathName | None = None) -> Description:
    generators = {name: function.summary for name, function in generator_functions(problem).items()}
    if problem.input and not problem.check:
        generators.setdefault(DEFAULT, "Random cases from the contract.")
    statement = problem.statement
    if problem.prose and not statement:
        statement = Blob.of(prose_text(problem.prose).encode(), "statement.txt")
    return Description(
        problem=problem.id,
        name=problem.name,
        source=problem.origin,
        statement=decode(to_unix(statement.read())) if statement else "",
        statement_format=statement.name.rpartition(".")[2] if statement else "",
        input_contract=describe(problem.input) if problem.input else [],
        output_contract=describe(problem.output) if problem.output else [],
        checker=type_of(problem).judge_name(),
        time_limit_s=None if problem.time_inference else problem.limits.time_s,
        memory_limit_bytes=problem.limits.memory_bytes,
        output_limit_bytes=problem.limits.output_bytes,
        tests=len(problem.tests),
        generators=generators,
        samples=[_sample(problem, test) for test in problem.tests if is_sample(test)],
        author=problem.author,
        license=problem.license,
        subtasks=_subtasks(problem),
        cases=None if file is None else _cases_of(problem, Blob.snapshot(file)),
        notes=[*problem.notes, *problem.note_on_unused],
    )


def _subtasks(problem: Problem) -> list[SubtaskEntry]:
    groups = walk(problem.scoring) if problem.scoring else ()
    scored = {
        one.name: one
        for one in groups
        if one.points and not any(isinstance(inner, Group) and inner.points for inner in one.members)
    }
    constraints = {one.name: one.constraints for one in problem.subtasks}
    return [
        SubtaskEntry(
            name=name,
            points=scored[name].points if name in scored else None,
            constraints=list(constraints.get(name, ())),
            needs=list(scored[name].needs) if name in scored else [],
        )
        for name in dict.fromkeys([*scored, *constraints])
    ]


def _sample(problem: Problem, test: Test) -> Example:
    data, answer = input_of(problem, test)[:KEPT_BYTES], answer_of(problem, test)
    cases = cases_in(problem, data)
    return Example(
        name=test.name,
        input=decode(data),
        answer=decode(answer.read(KEPT_BYTES)) if answer else None,
        drawings=describe_cases(problem, "draw", cases[:MAX_DRAWINGS]),
    )


def _cases_of(problem: Problem, blob: Blob) -> list[Example]:
    """A case that breaks the check is drawn all the same: that is when a drawing helps."""
    if problem.input is None:
        raise UsageError(f"{problem.id} has no contract, so {blob.name} cannot be cut into cases")
    legality = Legality.of_any_group(problem)
    if objection := legality.relaxed().contracts_objection(blob.read(), strict=False):
        raise UsageError(objection.at(blob.name))
    cases = cases_in(problem, blob.read())
    stored = next((test for test in problem.tests if test.input.digest == blob.digest), None)
    answer = stored and answer_of(problem, stored)
    pieces = (
        (split_output(problem, cases, answer.read()) if len(cases) > 1 else [answer.read()]) if answer else []
    )
    examples = []
    for index, (case, cause) in enumerate(zip(cases, legality.causes(cases), strict=True)):
        data = write(problem.input, [case])
        piece = join_output(problem, [pieces[index]]) if len(pieces) == len(cases) else b""
        examples.append(
            Example(
                name=f"case {index + 1} of {len(cases)}",
                input=decode(data),
                answer=decode(piece) or None,
                drawings=describe_cases(problem, "draw", [case]),
                explanation="" if cause else "".join(describe_cases(problem, "explain", [case])),
                message=cause or "",
            )
        )
    return examples
