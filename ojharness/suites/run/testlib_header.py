"""A missing testlib.h, which fails every test of every program for one reason."""

from ojharness.errors import JudgeFault
from ojharness.judging.context import advice_on_testlib, lacks_testlib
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
    if paths := [path for path, built in zip(sources, builds, strict=True) if lacks_testlib(built.message)]:
        raise JudgeFault(advice_on_testlib(paths))
