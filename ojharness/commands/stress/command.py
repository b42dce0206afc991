"""`stress`: search for an input that breaks a submission, and make it as small as it can be."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.commands.stress.result import figures_of, result_of, with_line
from ojharness.errors import UsageError
from ojharness.judging.cases import situation_names
from ojharness.judging.testdata import legal_tests
from ojharness.model import Problem
from ojharness.options import SHRINK_S, Options, require_within
from ojharness.problems.overrides import with_own_statement
from ojharness.results import StressResult
from ojharness.search import Budget, Goal, Plan, SearchSetup, SearchState, find
from ojharness.search.candidate import ENDLESS
from ojharness.search.history import History
from ojharness.search.setup import right_programs, with_time_limit
from ojharness.search.shortfall import notes_on, require_a_search, what_is_lacking
from ojharness.search.tally import Tally
from ojharness.search.time_allowed import TimeAllowed
from ojharness.session import Session
from ojharness.suites.inputs.generators import (
    default_mix,
    find_generator,
    needs_inference,
    new_seed,
    script_generators,
)
from ojharness.suites.run.submissions import load_program

if TYPE_CHECKING:
    from ojharness.commands.stress.watching import Watcher

DEFAULT_S = 10.0
_MOST_REFUNDS = 20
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
    fresh: bool = False,
    on_found: Callable[[StressResult], None] | None = None,
    watcher: Watcher | None = None,
) -> StressResult:
    """`on_found` gets the result early, where further builds must be waited for to add the failing line."""
    require_within("--time", seconds)
    require_within("--files", files)
    require_within("--shrink-time", shrink_seconds)
    time_allowed = TimeAllowed(seconds or math.inf)
    problem, diagnostics = with_own_statement(problem, options), Diagnostics()
    source = load_program(problem, submission, lang, diagnostics)
    right = [load_program(problem, against, None, diagnostics)] if against else []
    pins, is_chosen, infers = args or {}, bool(generator or args), needs_inference(problem, generator)
    repeats, seed = seed is not None, new_seed() if seed is None else seed
    problem = with_time_limit(problem, options, for_now=infers or time_allowed.is_bounded)
    calls = []
    if not infers:
        calls = [find_generator(problem, generator, pins)] if is_chosen else default_mix(problem)
    sources = [
        source,
        *right_programs(problem, right, source),
        *(one.program for one in calls if one.program),
    ]
    with (
        watcher.session(problem, options, sources)
        if watcher
        else Session(problem, options, sources, units=files, generates=True, is_urgent=True)
    ) as session:
        session.diagnostics.extend(diagnostics)
        # A counterexample from a group's generator stays in that group as it shrinks.
        in_group = calls[0].legality if calls and calls[0].legality.subtask else None
        setup = SearchSetup(session, right, accused=source, legality=in_group, time_allowed=time_allowed)
        state = SearchState(is_shown=True)
        if infers and not problem.tests:
            raise UsageError(what_is_lacking(setup, needs_answers=not slowest, lacks_inputs=True))
        situations, timed, is_finite = situation_names(problem), None, bool(calls) and calls[0].finite
        choice = [(call.name, call.program) for call in calls] if is_chosen else [], repr(pins)
        tests = [] if is_chosen else legal_tests(problem)
        plan = Plan(
            seed=seed,
            repeats=repeats,
            budget=_budget(seconds, files, is_finite),
            budget_without_oracle=None if seconds or files or slowest else _WITHOUT_ORACLE,
            generators=calls,
            script_generators=script_generators(problem, tests),
            pins=pins,
            is_chosen=is_chosen,
            tests=tests,
            goal=Goal(is_slowest=slowest),
            shrink_seconds=shrink_seconds,
            history=None if slowest else History(problem, choice, is_ignored=fresh),
            on_last_failure=watcher.on_last_failure if watcher else None,
            on_progress=partial(_show_progress, session, situations) if session.options.listener else None,
        )
        with state.outlasting_interrupt(setup, source):
            find(setup, source, plan, state)
            if slowest and state.scheduler:
                from ojharness.commands.stress.slowest import slowest_of

                timed = slowest_of(setup, source, state, save)
        state.diagnostics.note(*notes_on(setup, state))
        if state.scheduler and not (state.best or state.was_interrupted):
            require_a_search(setup, state, needs_answers=not slowest)
        tally = state.scheduler.tally if state.scheduler else Tally()
        whole = _all_that_has_passed(state, is_finite and not slowest)
        figures = figures_of(tally, state.replays)
        figures |= {"seed": seed, "complete": bool(whole), "slowest": timed}
        if state.scheduler:
            figures["situations"] = dict.fromkeys(situations, 0) | tally.situations
        result = result_of(
            setup, source, state, save, whole or f"nothing found in {_files_of(tally)}", **figures
        )
        try:
            return with_line(result, setup, source, state, on_found)
        finally:  # Writing it down takes longer than showing it.
            if plan.history and state.best and state.best.blames_submission:
                plan.history.add(source, state.best)


def _all_that_has_passed(state: SearchState, is_finite: bool) -> str:
    """The message for a search that has left no input untried, or nothing."""
    scheduler = state.scheduler
    if state.best or not (scheduler and state.corpus):
        return ""
    if scheduler.all_inputs:
        # Each counts a little too much: one any input that was run twice, and one those that were refused.
        count = min(scheduler.all_inputs, state.corpus.passed)
        return f"all {count:,} inputs pass" if count > 1 else "the only input passes"
    tally = scheduler.tally
    if is_finite and scheduler.is_complete and not (tally.misses.total() or tally.discarded.total()):
        return f"all that {state.generators[0].name} makes has passed: {_files_of(tally)}"
    return ""


def _files_of(tally: Tally) -> str:
    return f"{count_of(tally.cases, 'case')} in {count_of(tally.files, 'file')}"


def _budget(seconds: float | None, files: int | None, is_finite: bool) -> Budget:
    if seconds is None and files is None and not is_finite:
        # Nobody asked for this budget, so it need not pay for learning the brute force's limits,
        # nor for runs that show a timeout to be near.
        return Budget(DEFAULT_S, refunds=_MOST_REFUNDS)
    return Budget(seconds or math.inf, files or ENDLESS)


def _show_progress(session: Session, situations: list[str], tally: Tally, budget: Budget) -> None:
    rate = tally.cases / max(tally.seconds, 0.001)
    detail = f"{tally.files:,} files, {tally.cases:,} cases, {rate:,.0f} cases/s"
    if known := {*situations, *tally.situations}:
        detail += f", {len(tally.situations)} of {len(known)} situations"
    share = tally.share_of(budget)
    session.report("searching", share, 1 if share > 1e-9 else None, detail)
