"""A missing testlib.h, which fails every test of every program for one reason."""

from ojharness.errors import JudgeFault
from ojharness.judging.context import advice_on_testlib, lacks_testlib
from ojharness.model import Verdict
from ojharness.session import Session
from ojharness.suites.run.jobs import compile_source


def require_testlib(session: Session) -> None:
    """Raise one JudgeFault for all of the problem's own programs that cannot be compiled for want of it."""
    problem = session.problem
    own = [
        *(helper.source for helper in problem.helpers),
        *(one.program for one in problem.plan if one.program),
    ]
    sources = {source.path: source for source in own if source.language.family == "c"}
    builds = session.pool.map(compile_source, ((source,) for source in sources.values()))
    failures = [
        (source, built.message)
        for source, built in zip(sources.values(), builds, strict=True)
        if built.verdict == Verdict.CE and lacks_testlib(source, built.message)
    ]
    if failures:
        raise JudgeFault(advice_on_testlib(failures))
