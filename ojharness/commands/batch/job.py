"""The job that judges one request, from its text to its result."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from ojharness.base.blobs import Blob
from ojharness.base.text import decode
from ojharness.commands.batch.requests import Request
from ojharness.execution.programs.assemble import STEM
from ojharness.execution.programs.families import endings_of
from ojharness.execution.programs.sources import source_from_bytes
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Stop
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.context import WorkerContext
from ojharness.model import MIB, Language, Problem, Solution, Test, Verdict
from ojharness.problems.formats.solutions import ACCEPTED
from ojharness.results import BatchResult, TestResult, TestWithOutput
from ojharness.session import InlineSession, known_to_workers
from ojharness.suites.run.grader import grade
from ojharness.suites.run.jobs import TestOutcome
from ojharness.suites.run.progress import EVERY_TEST, FIRST_FAILURE
from ojharness.suites.run.submissions import submitted
from ojharness.suites.run.summary import summary

MAX_OUTPUTS_BYTES = 16 * MIB  # Of one request.


class Judged(Struct, frozen=True):
    """A request's result, which has no id yet."""

    result: BatchResult
    is_doubtful: bool  # Whether other runs on the machine could have caused a timeout in it.
    notes: list[str]


class _Outputs:
    """What a program printed on each test, as far as there is room."""

    def __init__(self) -> None:
        self._by_test: dict[str, tuple[bytes, bool]] = {}
        self._room = MAX_OUTPUTS_BYTES

    def keep(self, test: Test, output: Output) -> None:
        if test.name not in self._by_test:  # A later run is only for evidence.
            data = output.read(min(self._room, output.size))
            self._room -= len(data)
            self._by_test[test.name] = data, len(data) < output.size

    def added_to(self, tests: list[TestResult]) -> list[TestResult]:
        kept = (self._by_test.get(test.name, (b"", False)) for test in tests)
        return [
            TestWithOutput(**asdict(test), output=decode(data), truncated=is_cut)
            for test, (data, is_cut) in zip(tests, kept, strict=True)
        ]


def judge_request(
    context: WorkerContext, problem: Problem, language: Language, request: Request, precompiles: bool
) -> Judged:
    """Raises MissingToolchain. With `precompiles`, more programs in this language are to be expected."""
    if request.tests:
        tests = (
            Test(one.name, Blob.of(one.input, f"the input of test {one.name}"), _answer(one.answer, one.name))
            for one in request.tests
        )
        problem = replace(problem, tests=tuple(tests))
    outputs, runners = _Outputs(), context.runners
    runners.keeps_builds = False
    runners.hide(known_to_workers(problem, ())[1])
    on_output = outputs.keep if request.wants_outputs else None
    session = InlineSession(replace(context, problem=problem, memo={}, on_output=on_output))
    name = STEM + next(iter(endings_of(language)), "")
    source = submitted(problem, source_from_bytes(name, request.source, language), session.diagnostics)
    if precompiles:
        from ojharness.execution.precompiled.background import make_shared

        make_shared([source], context.sandbox, least_users=1)
    try:
        skip_rule = EVERY_TEST if request.every_test else FIRST_FAILURE
        [progress] = grade(session, [Solution(source, (ACCEPTED,))], problem.tests, skip_rule)
    finally:
        runners.end_verdicts()
    if progress.missing_toolchain:
        raise MissingToolchain(progress.missing_toolchain)
    result = BatchResult(**asdict(summary(session, problem.tests, [progress])["submissions"][0]))
    if request.wants_outputs:
        result = replace(
            result, tests=outputs.added_to(result.tests), advisories=outputs.added_to(result.advisories)
        )
    return Judged(result, any(_is_doubtful(outcome) for _, outcome in progress.counted()), session.notes)


def _answer(data: bytes | None, name: str) -> Blob | None:
    return None if data is None else Blob.of(data, f"the answer of test {name}")


def _is_doubtful(outcome: TestOutcome) -> bool:
    """A timeout stands if the program had a core to itself, and was far enough over to be stopped."""
    if outcome.verdict != Verdict.TLE:
        return False
    return outcome.stop == Stop.EXITED or (outcome.was_crowded and outcome.stop != Stop.WALL)
