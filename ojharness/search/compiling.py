"""The start of a search: every program compiles side by side, and the problem's own get ready meanwhile."""

import contextlib
import importlib
from collections.abc import Sequence

from ojharness.errors import JudgeError, JudgeFault, UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.oracle import Oracle
from ojharness.judging.testdata import input_of, legal_tests
from ojharness.model import Limits, Source, Test
from ojharness.search.matchup import Matchup
from ojharness.search.setup import SearchSetup
from ojharness.search.tuning import TUNING
from ojharness.suites.run.jobs import CompileOutcome, compile_source

_NEEDED_AT_A_FAILURE = ("ojharness.judging.describe_failure", "ojharness.search.reduction.pipeline")


class Compiling:
    """Compilations under way. The submission is the one that was just edited, so it starts first."""

    def __init__(self, setup: SearchSetup, submission: Source, generators: Sequence[Source] = ()) -> None:
        setup.session.report("compiling")
        self._setup, self._source, self._pool = setup, submission, setup.session.pool
        problem = setup.problem
        self._own = [*filter(None, [setup.oracle]), *generators]
        helpers = [*problem.checkers, *filter(None, [problem.interactor]), *setup.legality.validators]
        sources = [submission, *self._own, *(helper.source for helper in helpers)]
        self._submission, *self._others = (self._pool.submit(compile_source, one) for one in sources)

    def await_others(self, *, may_replace_oracle: bool) -> None:
        """Wait for all but the submission. A checker or validator that fails is reported when it is used."""
        outcomes: list[CompileOutcome] = list(map(self._pool.result_of, self._others))
        for source, compiled in zip(self._own, outcomes, strict=False):
            is_oracle = source is self._setup.oracle
            if is_oracle and may_replace_oracle and not self._setup.is_brute:
                continue
            if compiled.missing:
                raise UsageError(f"{source.path}: {compiled.message}")
            if compiled.verdict:
                role = "reference" if is_oracle else "generator"
                raise JudgeFault(f"the {role} {source.path} does not compile:\n{compiled.message}")

    @property
    def has_failed(self) -> bool:
        """Whether the submission is known by now not to compile."""
        compiled = self._pool.peek(self._submission)
        return isinstance(compiled, CompileOutcome) and compiled.verdict is not None

    def submissions_failure(self) -> Evidence | None:
        """Wait for the submission, and start the other programs meanwhile. None if it compiles."""
        setup, session = self._setup, self._setup.session
        tests = [test for test in legal_tests(setup.problem) if test.input.size <= TUNING.vetting_bytes]
        if tests and not session.options.scheduler and self._pool.peek(self._submission) is None:
            session.here.call(_start_helpers, setup.matchup(self._source), tests[0])
        session.report("compiling")
        compiled: CompileOutcome = self._pool.result_of(self._submission)
        if compiled.missing:
            raise UsageError(f"{self._source.path}: {compiled.message}")
        if compiled.verdict is None and not session.options.scheduler:
            session.here.call(_open_jails, self._source, setup.problem.limits)
        return compiled.evidence()


def _open_jails(context: WorkerContext, submission: Source, limits: Limits) -> None:
    """A failure needs a warm run and a cold one. Their jails open side by side."""
    with contextlib.suppress(JudgeError):
        for starting in (context.warm(), context.cold()):
            starting.runner(submission, limits).jail.open()


def _start_helpers(context: WorkerContext, matchup: Matchup, test: Test) -> None:
    """Open the jails and start the runtimes, by one run. What goes wrong shows again when it counts."""
    for module in _NEEDED_AT_A_FAILURE:
        importlib.import_module(module)
    with contextlib.suppress(JudgeError):
        data = input_of(context.problem, test)
        if oracle := matchup.programs.oracle:
            Oracle(context.warm(), oracle, brute=matchup.trust.is_brute).solve(test, data, hasty=True)
        matchup.trust.legality.validators_objection(context.warm(), data, hasty=True)
