"""Which programs give the answers, where no contract says that an input has any."""

from collections.abc import Iterator, Sequence

from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError
from ojharness.execution.toolchains import MissingToolchain
from ojharness.grading.submissions import own_solutions, reference_of
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.session import Session

WITNESSES = 2

_VETTING_TESTS, _VETTING_BYTES = 3, 10_000
_MOST_CANDIDATES = 5
_SLOW_TO_START = ("java", "kotlin", "scala")


def candidates_of(problem: Problem, submission: Source | None) -> list[Source]:
    """The reference first, then the other right solutions. No program is its own judge if another can be."""
    others = [one.source for one in own_solutions(problem, []) if one.is_meant_to_pass]
    others.sort(key=lambda source: source.language.id in _SLOW_TO_START)
    distinct = {_texts(source): source for source in reversed([reference_of(problem), *others]) if source}
    ordered = [
        source for source in (reference_of(problem), *others) if source and source in distinct.values()
    ]
    rest = [
        source for source in dict.fromkeys(ordered) if not submission or _texts(source) != _texts(submission)
    ]
    return rest[:_MOST_CANDIDATES] or ordered[:1]


def _texts(source: Source) -> tuple[str, ...]:
    return tuple(blob.digest for _, blob in source.files)


def vetted(session: Session, candidates: Sequence[Source], wanted: int) -> Iterator[tuple[Source, str]]:
    """Each with why it cannot serve, or nothing, until so many can."""
    answered = [test for test in session.problem.tests if test.answer and not test.advisory]
    tests = sorted(answered, key=lambda test: test.input.size)[:_VETTING_TESTS]
    tests = [test for test in tests if test.input.size <= _VETTING_BYTES]
    waiting = list(candidates)
    while waiting and wanted:
        batch, waiting = waiting[:wanted], waiting[wanted:]
        faults = list(session.pool.map(_fault_of, ((source, tests) for source in batch)))
        wanted -= faults.count("")
        yield from zip(batch, faults, strict=True)


def _fault_of(context: WorkerContext, source: Source, tests: Sequence[Test]) -> str:
    try:
        program = JudgedProgram(context.warm(), source)
        for test in tests:
            attempt = program.judge(test, input_of(context.problem, test), answer_of(context.problem, test))
            if attempt.verdict in (Verdict.WA, Verdict.RTE):  # A brute force may be slow even here.
                return f"{source.path} gets {attempt.verdict} on {test.name}: {attempt.ruling.message}"
    except CompileError:
        return f"{source.path} does not compile"
    except MissingToolchain as missing:
        return f"{source.path}: {missing}"
    except JudgeFault:
        pass  # The checker's fault shows again where it can be reported.
    return ""
