"""From the scores of single runs to ranks, pairs, and the inputs on which programs differ most."""

import math
import statistics
from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from ojharness.commands.compare.significance import holm, sign_flip_p
from ojharness.results import Goal, Scoreboard, ScoreGap, ScorePair, Standing, SubmissionResult
from ojharness.suites.run.totals import Entry, entries_of, scores_in, sum_of, totals

_LEVEL = 0.05  # The chance that any pair of equally good programs is called clear.
_MOST_FOR_ALL_PAIRS = 12  # With more programs, only the leader is paired with each.
_MOST_GAPS = 10
_LEADING_FAILURES = 2  # More would crowd out the gaps between scores.
_ROUNDING = 1e-12


def scoreboard(results: Sequence[SubmissionResult], names: Sequence[str], goal: Goal) -> Scoreboard:
    """Compares the programs on the named tests."""
    rows = [entries_of(result, names) for result in results]
    columns = list(zip(*rows, strict=True))
    best = [(max if goal == "max" else min)(scores_in(column), default=None) for column in columns]
    # A program without any score would leave the others nothing to share.
    scoring = [row for row in rows if scores_in(row)]
    shared = [at for at in range(len(names)) if not any(isinstance(row[at], str) for row in scoring)]
    standings = [
        _standing(result.path, row, best, total, shared)
        for result, row, total in zip(results, rows, totals(rows, goal == "min"), strict=True)
    ]
    order = sorted(range(len(rows)), key=lambda index: _merit(standings[index]), reverse=True)
    paths, rows = [results[index].path for index in order], [rows[index] for index in order]
    return Scoreboard(
        goal=goal,
        tests=list(names),
        best=best,
        shared_tests=len(shared),
        standings=_ranked([standings[index] for index in order]),
        pairs=_pairs(paths, rows, goal),
        gaps=_gaps(paths, rows, names, goal),
    )


def _is_tie(first: float, second: float) -> bool:
    """Whole numbers must be equal. Others may differ as sums in another order do."""
    if first % 1 == 0 and second % 1 == 0:
        return first == second
    return math.isclose(first, second, rel_tol=_ROUNDING)


def _ratio(first: float, second: float) -> float:
    """How near two scores are, from 0 to 1: the smaller size over the larger, or 0 if their signs differ."""
    if _is_tie(first, second):
        return 1.0
    if (first < 0) != (second < 0):
        return 0.0
    smaller, larger = sorted((abs(first), abs(second)))
    return smaller / larger


def _lead(ours: Entry, theirs: Entry, goal: Goal) -> float:
    """How far a judged run is ahead of another, from -1 to 1. Any score is 1 ahead of a failure."""
    if isinstance(ours, str):
        return 0.0 if isinstance(theirs, str) else -1.0
    if isinstance(theirs, str):
        return 1.0
    gap = 1 - _ratio(ours, theirs)
    is_better = ours > theirs if goal == "max" else ours < theirs
    return gap if is_better else -gap


def _relative(entry: Entry, best: float | None) -> float | None:
    if entry == "unjudged":
        return None
    return 0.0 if isinstance(entry, str) or best is None else _ratio(entry, best)


def _standing(
    path: str, row: Sequence[Entry], best: Sequence[float | None], total: float | None, shared: Sequence[int]
) -> Standing:
    relatives = list(map(_relative, row, best))
    known = [relative for relative in relatives if relative is not None]
    shared_scores = scores_in([row[at] for at in shared])
    return Standing(
        path=path,
        rank=None,
        total=total,
        shared_total=sum_of(shared_scores) if shared_scores else None,
        relative=statistics.fmean(known) if known else None,
        best_on=relatives.count(1.0),
        failed=row.count("failed"),
        unjudged=row.count("unjudged"),
        scores=[None if isinstance(entry, str) else entry for entry in row],
        relatives=relatives,
    )


def _merit(standing: Standing) -> tuple[bool, float, int]:
    return not standing.unjudged, standing.relative or 0.0, -standing.failed


def _ranked(standings: Sequence[Standing]) -> list[Standing]:
    """Numbers standings that are in order. Equal ones share a rank."""
    ranked: list[Standing] = []
    for place, one in enumerate(standings, 1):
        if one.unjudged or one.failed == len(one.scores):
            ranked.append(one)
        elif ranked and _merit(ranked[-1]) == _merit(one):
            ranked.append(replace(one, rank=ranked[-1].rank))
        else:
            ranked.append(replace(one, rank=place))
    return ranked


def _pairs(paths: Sequence[str], rows: Sequence[Sequence[Entry]], goal: Goal) -> list[ScorePair]:
    """Of the programs that have a score. They come in the order of their ranks."""
    scoring = [index for index, row in enumerate(rows) if scores_in(row)]
    if len(scoring) <= _MOST_FOR_ALL_PAIRS:
        chosen = list(combinations(scoring, 2))
    else:
        chosen = [(scoring[0], other) for other in scoring[1:]]
    leads = [
        [_lead(*runs, goal) for runs in zip(rows[first], rows[second], strict=True) if "unjudged" not in runs]
        for first, second in chosen
    ]
    # The leader was picked by these same scores, so every possible pair counts as a comparison.
    comparisons = math.comb(len(scoring), 2)
    p_values = holm(list(map(sign_flip_p, leads)), comparisons)
    return [
        ScorePair(
            first=paths[first],
            second=paths[second],
            wins=sum(lead > 0 for lead in own),
            losses=sum(lead < 0 for lead in own),
            ties=own.count(0),
            lead=statistics.fmean(own) if own else 0.0,
            p_value=p_value,
            is_clear=p_value < _LEVEL,
            has_too_few=p_value >= _LEVEL and _is_beyond_proof(len(own) - own.count(0), comparisons),
        )
        for (first, second), own, p_value in zip(chosen, leads, p_values, strict=True)
    ]


def _is_beyond_proof(differing: int, comparisons: int) -> bool:
    """Whether even winning on all of so many inputs could be chance."""
    return math.ldexp(2 * comparisons, -differing) >= _LEVEL


def _gaps(
    paths: Sequence[str], rows: Sequence[Sequence[Entry]], names: Sequence[str], goal: Goal
) -> list[ScoreGap]:
    """The inputs with the widest gap between two scores, after a few on which only some programs fail."""
    scoring = [(path, row) for path, row in zip(paths, rows, strict=True) if scores_in(row)]
    failures: list[ScoreGap] = []
    spreads: list[tuple[float, ScoreGap]] = []
    for at, name in enumerate(names):
        scores = {path: entry for path, row in scoring if not isinstance(entry := row[at], str)}
        if not scores:
            continue
        order = sorted(scores, key=scores.__getitem__, reverse=goal == "max")
        best, worst = order[0], order[-1]
        failing = next((path for path, row in scoring if row[at] == "failed"), None)
        gap = _lead(scores[best], scores[worst], goal)
        if failing and (len(failures) < _LEADING_FAILURES or not gap):
            failures.append(ScoreGap(test=name, best=best, worst=failing, gap=1.0))
        elif gap:
            distance = abs(scores[best] - scores[worst])
            spreads.append((distance, ScoreGap(test=name, best=best, worst=worst, gap=gap)))
    spreads.sort(key=lambda spread: (spread[1].gap, spread[0]), reverse=True)
    widest = [gap for _, gap in spreads]
    return [*failures[:_LEADING_FAILURES], *widest, *failures[_LEADING_FAILURES:]][:_MOST_GAPS]
