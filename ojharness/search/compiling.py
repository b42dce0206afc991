"""The start of a search: every program compiles side by side, and the problem's own get ready meanwhile."""

import contextlib
import importlib
from collections.abc import Sequence

from ojharness.errors import JudgeError, JudgeFault, UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle
from ojharness.judging.testdata import input_of, legal_tests
from ojharness.model import Source, Test
from ojharness.search.differential import ProgramPair
from ojharness.search.grounds import Grounds
from ojharness.session import Session
from ojharness.suites.run.jobs import CompileOutcome, compile_source

_SMALL_BYTES = 1000
_NEEDED_AT_A_FAILURE = ("ojharness.judging.describe_failure", "ojharness.search.descent")


class Compiling:
    """Compilations under way. The submission is the one that was just edited, so it starts first."""

    def __init__(self, session: Session, grounds: Grounds, generators: Sequence[Source]) -> None:
        session.report("compiling")
        self._session, self._grounds = session, grounds
        problem, pair = session.problem, grounds.pair
        self._own = [*filter(None, [pair.oracle]), *generators]
        helpers = [*problem.checkers, *filter(None, [problem.interactor]), *grounds.legality.validators]
        sources = [pair.submission, *self._own, *(helper.source for helper in helpers)]
        self._submission, *self._others = (session.pool.submit(compile_source, one) for one in sources)

    def await_others(self, *, may_replace_oracle: bool = False) -> None:
        """A checker or validator that does not compile is reported where it is first needed."""
        outcomes: list[CompileOutcome] = list(map(self._session.pool.result_of, self._others))
        pair = self._grounds.pair
        for source, compiled in zip(self._own, outcomes, strict=False):
            if source is pair.oracle and may_replace_oracle and not pair.brute:
                continue
            if compiled.missing:
                raise UsageError(f"{source.path}: {compiled.message}")
            if compiled.verdict:
                role = "reference" if source is pair.oracle else "generator"
                raise JudgeFault(f"the {role} {source.path} does not compile:\n{compiled.message}")

    @property
    def has_failed(self) -> bool:
        """Whether the submission is known by now not to compile."""
        compiled = self._session.pool.peek(self._submission)
        return isinstance(compiled, CompileOutcome) and compiled.verdict is not None

    def submissions_failure(self) -> Evidence | None:
        session, grounds = self._session, self._grounds
        tests = [test for test in legal_tests(session.problem) if test.input.size <= _SMALL_BYTES]
        if tests and not session.options.scheduler and session.pool.peek(self._submission) is None:
            session.here.call(_start_helpers, grounds.pair, grounds.legality, tests[0])
        session.report("compiling")
        compiled: CompileOutcome = session.pool.result_of(self._submission)
        if compiled.missing:
            raise UsageError(f"{grounds.pair.submission.path}: {compiled.message}")
        return compiled.evidence()


def _start_helpers(context: WorkerContext, pair: ProgramPair, legality: Legality, test: Test) -> None:
    """One run opens their jails and starts their runtimes. What goes wrong shows again when it counts."""
    for module in _NEEDED_AT_A_FAILURE:
        importlib.import_module(module)
    with contextlib.suppress(JudgeError):
        data = input_of(context.problem, test)
        if pair.oracle:
            Oracle(context.warm(), pair.oracle, brute=pair.brute).solve(test, data, hasty=True)
        legality.validators_objection(context.warm(), data, hasty=True)
