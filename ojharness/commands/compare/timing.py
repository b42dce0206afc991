"""Which right solution is fastest: repeated runs, one at a time, in turns, so that drift hits all alike."""

import statistics
from collections.abc import Sequence

from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Source, Test
from ojharness.results import Timing
from ojharness.session import Session
from ojharness.suites.run.progress import SubmissionProgress

ROUNDS = 7
MOST_SOLUTIONS = 12  # More are timed only on request.
_MOST_TESTS = 5
_ROUND_S = 3.0  # No further test is added to a round that takes this long.
_LEAST_RATIO = 1.1
_LEAST_GAP_S = 0.001  # For each test: starting a process varies by about this much.


def time_solutions(
    session: Session, graded: Sequence[SubmissionProgress], tests: Sequence[Test], repeat: int | None
) -> tuple[list[Timing], list[str]]:
    """The timings, fastest first, and the names of the tests that they cover."""
    right = [progress for progress in graded if progress.outcomes and progress.first_failure is None]
    if repeat == 0 or len(right) < (2 if repeat is None else 1):
        return [], []
    if repeat is None and len(right) > MOST_SOLUTIONS:
        session.note(
            f"speed is not compared for more than {MOST_SOLUTIONS} right solutions; --repeat {ROUNDS} does it"
        )
        return [], []
    chosen = [tests[index] for index in _heaviest(right, tests)]
    session.report("timing")
    # One job, so that on a cluster all runs share a machine.
    runs = session.pool.call(_take_times, [progress.source for progress in right], chosen, repeat or ROUNDS)
    return summarize([progress.source.path for progress in right], runs, len(chosen)), [
        test.name for test in chosen
    ]


def summarize(paths: Sequence[str], runs: Sequence[list[float]], tests: int) -> list[Timing]:
    fastest = min(runs, key=statistics.median)
    _, best, best_high = statistics.quantiles(fastest, method="inclusive")
    timings = []
    for path, times in zip(paths, runs, strict=True):
        low, median, high = statistics.quantiles(times, method="inclusive")
        rounds_lost = sum(ours > theirs for ours, theirs in zip(times, fastest, strict=True))
        is_apart = low > best_high and median > max(best * _LEAST_RATIO, best + _LEAST_GAP_S * tests)
        timings.append(
            Timing(
                path=path,
                runs_s=times,
                median_s=median,
                low_s=low,
                high_s=high,
                ratio=round(median / best, 3) if best else 1.0,
                clearly_slower=is_apart and rounds_lost >= 0.85 * len(times),
            )
        )
    return sorted(timings, key=lambda timing: timing.median_s)


def _heaviest(graded: Sequence[SubmissionProgress], tests: Sequence[Test]) -> list[int]:
    """Each solution's slowest test, then the slowest overall."""
    usable = [index for index, test in enumerate(tests) if not test.advisory] or list(range(len(tests)))
    cost = {index: sum(progress.outcomes[index].cpu_s for progress in graded) for index in usable}
    worst = {max(usable, key=lambda index: progress.outcomes[index].cpu_s) for progress in graded}
    chosen: list[int] = []
    for index in sorted(usable, key=lambda index: (index not in worst, -cost[index]))[:_MOST_TESTS]:
        if sum(map(cost.__getitem__, chosen)) < _ROUND_S:
            chosen.append(index)
    return sorted(chosen)


def _take_times(
    context: WorkerContext, sources: Sequence[Source], tests: Sequence[Test], rounds: int
) -> list[list[float]]:
    problem = context.problem
    loaded = [(test, input_of(problem, test), answer_of(problem, test)) for test in tests]
    runs: list[list[float]] = [[] for _ in sources]
    for turn in range(rounds):
        for step in range(len(sources)):
            which = (turn + step) % len(sources)  # Each takes every place in the order.
            program = JudgedProgram(context, sources[which])
            runs[which].append(round(sum(program.judge(*test).stats.cpu_s for test in loaded), 6))
    return runs
