"""`stress`: search for an input that breaks a submission, and make it as small as it can be."""

import math
from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.errors import UsageError
from ojharness.judging.cases import situation_names
from ojharness.judging.legality import Legality
from ojharness.model import Problem
from ojharness.options import Options, require_within
from ojharness.problems.overrides import with_own_statement
from ojharness.results import Slowest, StressResult
from ojharness.search.account import figures_of, notes_on, why_nothing_was_judged
from ojharness.search.compiling import Compiling
from ojharness.search.finder import SHRINK_S, CounterexampleFinder
from ojharness.search.grounds import Grounds, with_time_limit
from ojharness.search.stages import Stages
from ojharness.search.strategy import ENDLESS
from ojharness.search.tally import SLOWEST_KEPT, Budget, Tally
from ojharness.session import Session
from ojharness.suites.inputs.generators import (
    WHAT_TO_SUPPLY,
    GeneratorCall,
    default_mix,
    find_generator,
    inferred_generator,
    needs_inference,
    new_seed,
)
from ojharness.suites.run.submissions import load_program

DEFAULT_S = 10.0
_MOST_REFUNDS = 10
_WITHOUT_ORACLE = Budget(6.0, 800)  # The user may only have forgotten --against, and should hear so soon.


def stress(
    problem: Problem,
    submission: PathName,
    options: Options,
    *,
    against: PathName | None = None,
    generator: str | None = None,
    args: Mapping[str, object] | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    files: int | None = None,
    shrink_seconds: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
    slowest: bool = False,
) -> StressResult:
    require_within("--time", seconds)
    require_within("--files", files)
    problem = with_own_statement(problem, options)
    notes = Diagnostics()
    source = load_program(problem, submission, lang, notes)
    brute = load_program(problem, against, None, notes) if against else None
    pins, is_free, infers = args or {}, not (generator or args), needs_inference(problem, generator)
    seed = new_seed() if seed is None else seed
    problem = with_time_limit(problem, options, for_now=infers)
    grounds = Grounds(problem, source, brute, Legality.of_any_group(problem))
    finder = CounterexampleFinder(grounds, shrink_seconds)
    grounds.pair = replace(grounds.pair, only_timed=slowest)
    if infers and not problem.tests:
        raise UsageError(_lack(grounds, lacks_inputs=True))
    calls = [] if infers else default_mix(problem) if is_free else [find_generator(problem, generator, pins)]
    finder.is_generated = not infers
    if calls and calls[0].legality.subtask:
        grounds.legality = calls[0].legality  # A counterexample stays in the group as it shrinks.
    programs = [call.program for call in calls if call.program]
    sources = grounds.sources + programs
    with Session(problem, options, sources, units=files, generates=True, is_urgent=True) as session:
        session.diagnostics.extend(notes)
        situations, stages, timed = situation_names(problem), None, None
        try:
            compiling = Compiling(session, grounds, programs)
            if infers:
                grounds.begin_inference(session).read_examples()
            compiling.await_others(may_replace_oracle=infers)
            if not (infers or compiling.has_failed):
                grounds.prefer_quicker_oracle(session)
            if infers and not compiling.has_failed:
                calls = _inferred_calls(session, grounds, pins)
            progress = partial(_show_progress, session, situations) if options.listener else None
            planned = Stages(session, finder, calls, seed, is_free=is_free, on_progress=progress)
            if finder.compiles(compiling):
                stages = planned
                is_brief = grounds.lacks_oracle and not slowest
                stages.run(_budget(seconds, files, bool(calls) and calls[0].finite, is_brief))
                timed = _slowest(session, finder, stages, save) if slowest else None
                finder.find_line(session)
        except KeyboardInterrupt:
            finder.salvage(session)
        if stages is None:
            return finder.result(session, save, "nothing found in 0 cases in 0 files", seed=seed)
        session.note(*notes_on(stages, grounds, found=finder.found is not None))
        if not (finder.found or finder.interrupted):
            _require_a_search(stages, grounds, calls)
        tally = stages.tally
        tried = f"{count_of(tally.cases, 'case')} in {count_of(tally.files, 'file')}"
        complete = bool(
            stages.draws
            and stages.searching.is_complete
            and not (stages.draws.unanswered or stages.draws.starvation or finder.found or slowest)
        )
        return finder.result(
            session,
            save,
            f"all that {calls[0].name} makes has passed: {tried}"
            if complete
            else f"nothing found in {tried}",
            seed=seed,
            complete=complete,
            slowest=timed,
            situations=dict.fromkeys(situations, 0) | tally.situations,
            **figures_of(stages),
        )


def _inferred_calls(session: Session, grounds: Grounds, pins: Mapping[str, object]) -> list[GeneratorCall]:
    grounds.choose_oracle(session)
    grounds.infer(session, pins)
    if grounds.inference and grounds.inference.obstacle:
        session.note(f"no contract could be inferred: {grounds.inference.obstacle}")
    return [inferred_generator(grounds.legality, pins)] if grounds.legality.contract else []


def _slowest(session: Session, finder: CounterexampleFinder, stages: Stages, save: bool) -> Slowest | None:
    from ojharness.search.slowest import slowest_of

    runs = sorted([*stages.tally.slowest, *stages.replaying.tally.slowest], key=lambda run: run.cpu_s)
    return slowest_of(session, finder, runs[-SLOWEST_KEPT:], save)


def _lack(grounds: Grounds, lacks_inputs: bool) -> str:
    """What the user must supply before new inputs can be tried."""
    lacks = []
    if grounds.lacks_oracle and not grounds.pair.only_timed:
        lacks.append(grounds.why_no_answers)
    if lacks_inputs and (grounds.problem.is_package or grounds.problem.prose) and grounds.problem.test_faults:
        lacks.append(grounds.problem.test_faults[0])
    elif lacks_inputs:
        cause = grounds.inference.obstacle if grounds.inference else "it has no test to learn them from"
        lacks.append(f"{grounds.problem.id} has no way to make inputs, since {cause}: {WHAT_TO_SUPPLY}")
    return "; and ".join(lacks)


def _require_a_search(stages: Stages, grounds: Grounds, calls: list[GeneratorCall]) -> None:
    """A search that judged no new file must not pass for one that found nothing."""
    replayed = stages.replaying.tally.files
    stored = count_of(replayed, "stored test")
    if not replayed:
        passed = ""
    elif stages.replaying.tally.answered < replayed:
        passed = f" (the submission does not crash or time out on the {stored} that it was run on)"
    else:
        passed = f" (the submission passes the {stored} that it was run on)"
    if not calls:
        raise UsageError(_lack(grounds, bool(grounds.inference and grounds.inference.obstacle)) + passed)
    tally = stages.tally
    if not tally.files and stages.draws and stages.draws.starvation:
        raise UsageError(stages.draws.starvation)
    if not tally.files:
        raise UsageError(f"no new input was judged{passed}: {why_nothing_was_judged(stages)}")
    if not (tally.answered or grounds.pair.only_timed):
        raise UsageError(
            f"no crash or timeout showed in {count_of(tally.files, 'new file')} of up to "
            f"{tally.largest_bytes:,} bytes{passed}, but no output was checked: "
            + (_lack(grounds, lacks_inputs=False) or "; ".join(notes_on(stages, grounds, found=True)))
        )


def _budget(seconds: float | None, files: int | None, is_finite: bool, is_brief: bool) -> Budget:
    if seconds is None and files is None and is_brief:
        return _WITHOUT_ORACLE
    if seconds is None and files is None and not is_finite:
        # Nobody asked for this budget, so it need not pay for learning the brute force's limits.
        return Budget(DEFAULT_S, refunds=_MOST_REFUNDS)
    return Budget(seconds or math.inf, files or ENDLESS)


def _show_progress(session: Session, situations: list[str], tally: Tally, budget: Budget) -> None:
    rate = tally.cases / max(tally.seconds, 0.001)
    detail = f"{tally.files:,} files, {tally.cases:,} cases, {rate:,.0f} cases/s"
    if known := {*situations, *tally.situations}:
        detail += f", {len(tally.situations)} of {len(known)} situations"
    share = tally.share_of(budget)
    session.report("searching", share, 1 if share > 1e-9 else None, detail)
