"""Finding a problem's right solutions, and vetting them before they may give or confirm an answer."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ojharness.base.blobs import fingerprint
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError, build_state
from ojharness.execution.programs.languages import OPTIONAL_LANGUAGES
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of, legal_tests
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.search.tuning import TUNING
from ojharness.session import Session
from ojharness.suites.run.submissions import own_solutions, reference_of

_QUICKEST_TO_START = ("c", "rust")
_SLOW_TO_START = ("java", "scala", *OPTIONAL_LANGUAGES)


def candidates_of(problem: Problem, submission: Source | None) -> list[Source]:
    """The reference first, then the other right solutions. No program is its own judge if another can be."""
    others = [one.source for one in own_solutions(problem, Diagnostics()) if one.is_meant_to_pass]
    others.sort(key=lambda source: not starts_quickly(source))
    distinct = {texts_of(source): source for source in reversed([reference_of(problem), *others]) if source}
    ordered = [
        source for source in (reference_of(problem), *others) if source and source in distinct.values()
    ]
    rest = [
        source
        for source in dict.fromkeys(ordered)
        if not submission or texts_of(source) != texts_of(submission)
    ]
    if problem.kind == "kattis":  # It names no reference, so ours is only the first of its solutions.
        rest.sort(key=lambda source: source.language.family not in _QUICKEST_TO_START)
    return rest[: TUNING.most_right_solutions] or ordered[:1]


def starts_quickly(source: Source) -> bool:
    return source.language.id not in _SLOW_TO_START


def texts_of(source: Source) -> tuple[str, ...]:
    return tuple(blob.digest for _, blob in source.files)


class Vetted(NamedTuple):
    """How a right solution did on some small tests."""

    source: Source
    fault: str = ""  # Why it cannot serve.
    seconds: float = 0.0  # Its mean CPU time.
    verdict: Verdict | None = None  # On the test that it failed.


def vetting_tests(problem: Problem) -> list[Test]:
    """A few small tests that have answers."""
    answered = [test for test in legal_tests(problem) if test.answer]
    small = sorted(
        (test for test in answered if test.input.size <= TUNING.vetting_bytes),
        key=lambda test: test.input.size,
    )
    return small[:: math.ceil(len(small) / TUNING.vetting_tests) or 1]


def vetted(session: Session, candidates: Sequence[Source], wanted: int) -> Iterator[Vetted]:
    """Try the candidates in order on a few small tests, until so many can serve."""
    tests, waiting = vetting_tests(session.problem), list(candidates)
    while waiting and wanted:
        batch, waiting = waiting[:wanted], waiting[wanted:]
        results = _vet_unless_known(session, batch, tests)
        wanted -= sum(not one.fault for one in results)
        yield from results


def _vet_unless_known(session: Session, sources: Sequence[Source], tests: Sequence[Test]) -> list[Vetted]:
    """Vet those that an earlier search has not found sound."""
    from ojharness.suites.run.kept_results import KeptResults

    def key(source: Source) -> str:
        return fingerprint(source, tests, build_state(source, unconfined=session.isolation == "none"))

    with contextlib.closing(KeptResults(session.problem, "vetting", reuse=True)) as kept:
        times = [kept.get(key(source), float) for source in sources]
        new = [source for source, seconds in zip(sources, times, strict=True) if seconds is None]
        tried: list[Vetted] = list(session.pool.map(_vet, ((source, tests) for source in new)))
        kept.put((key(source), one.seconds) for source, one in zip(new, tried, strict=True) if not one.fault)
    return [
        tried.pop(0)._replace(source=source) if seconds is None else Vetted(source, "", seconds)
        for source, seconds in zip(sources, times, strict=True)
    ]


def by_speed(session: Session, candidates: Sequence[Source]) -> list[Vetted]:
    """Vet up to the first that can serve. If that one is slow, vet them all, and put the quickest first."""
    tried = list(vetted(session, candidates, 1))
    if tried[-1].seconds > TUNING.slow_oracle_s:
        tried += vetted(session, candidates[len(tried) :], len(candidates))
    return sorted(tried, key=_speed_class)


def _speed_class(one: Vetted) -> int:
    """A rank in steps of four times, so that noise seldom changes which solution is chosen."""
    return math.floor(math.log(max(one.seconds / TUNING.slow_oracle_s, 1 / 4), 4))


def _vet(context: WorkerContext, source: Source, tests: Sequence[Test]) -> Vetted:
    times = []
    try:
        program = JudgedProgram(context.warm(), source, is_right=True)
        for test in tests:
            attempt = program.judge(test, input_of(context.problem, test), answer_of(context.problem, test))
            if attempt.verdict in (Verdict.WA, Verdict.RTE):  # A brute force may be slow even here.
                fault = f"{source.path} gets {attempt.verdict} on {test.name}: {attempt.ruling.message}"
                return Vetted(source, fault, verdict=attempt.verdict)
            times.append(attempt.stats.cpu_s)
    except CompileError:
        return Vetted(source, f"{source.path} does not compile")
    except MissingToolchain as missing:
        return Vetted(source, f"{source.path}: {missing}")
    except JudgeFault:
        pass  # The checker's fault shows again where it can be reported.
    return Vetted(source, "", sum(times) / max(len(times), 1))
