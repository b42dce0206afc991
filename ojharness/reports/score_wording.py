"""The words and figures of a scoreboard, which every format shows alike."""

import math
from collections.abc import Mapping

from ojharness.base.text import count_of
from ojharness.results import CompareResult, Scoreboard, ScorePair

_EXACT = 2**53  # Whole numbers below this are held exactly.
_LEAST_P = 0.001


def number(score: float | None) -> str:
    """A score with all its digits if it is whole, and else with ten."""
    if score is None:
        return "-"
    if score % 1 == 0 and abs(score) < _EXACT:
        return f"{int(score):,}"
    return f"{score:,.1f}" if 1e9 <= abs(score) < _EXACT else f"{score:,.10g}"


def percent(share: float | None) -> str:
    """With two decimals. Only the whole shows as 100%."""
    if share is None:
        return "-"
    return "99.99%" if 0.9999 < share < 1 else f"{share:.2%}"


def margin(share: float) -> str:
    """A lead or a gap, with its first digits showing however small it is."""
    if not share:
        return "0%"
    decimals = max(2, 1 - math.floor(math.log10(abs(share) * 100)))
    return f"{share:.{decimals}%}" if decimals <= 6 else f"{share * 100:.1e}%"


def direction(board: Scoreboard) -> str:
    return f"{count_of(len(board.tests), 'input')}, {'higher' if board.goal == 'max' else 'lower'} is better"


def p_value(pair: ScorePair) -> str:
    return f"p < {_LEAST_P}" if pair.p_value < _LEAST_P else f"p = {pair.p_value:.2g}"


def chance(pair: ScorePair) -> str:
    """Whether the difference could be chance."""
    if not (pair.wins or pair.losses):
        return "no difference" if pair.ties else "no input in common"
    if pair.has_too_few:
        return "too few inputs to tell"
    return f"{'clear' if pair.is_clear else 'could be chance'}, {p_value(pair)}"


def conclusion(board: Scoreboard, names: Mapping[str, str]) -> str:
    """Who is best, and how sure that is."""
    leader = board.standings[0]
    name = names[leader.path]
    if all(score is None for score in board.best):
        return "no run has a score"
    if unjudged := [one for one in board.standings if one.unjudged]:
        count = count_of(sum(one.unjudged for one in unjudged), "run")
        return f"the ranking is incomplete: {count} could not be scored"
    if len(board.standings) == 1:
        return f"{name} scores {number(leader.total)}" if leader.total is not None else f"{name} has no total"
    if len(tied := [one for one in board.standings if one.rank == 1]) > 1:
        who = " and ".join(names[one.path] for one in tied) if len(tied) == 2 else f"{len(tied)} programs"
        return f"{who} tie for first"
    own = [pair for pair in board.pairs if pair.first == leader.path]
    if not own:
        return f"only {name} has a score"
    if doubtful := next((pair for pair in own if not (pair.is_clear and pair.lead > 0)), None):
        why = "too few inputs differ to rule out chance" if doubtful.has_too_few else "that could be chance"
        return f"{name} is ahead of {names[doubtful.second]}, but {why}"
    return f"{name} is clearly the best"


def needs_shared_totals(board: Scoreboard) -> bool:
    """Whether a program lacks a total, and the inputs that all have a score on can stand in."""
    return any(one.total is None and one.shared_total is not None for one in board.standings)


def legend(board: Scoreboard) -> list[str]:
    lines = []
    if len(board.standings) > 1:
        lines.append("relative: the mean share of the best score on each input; a failed run has 0")
    if any(one.total is None and one.failed for one in board.standings):
        lines.append("a program with a failed run has no total, since leaving it out would flatter")
    if needs_shared_totals(board):
        lines.append(
            f"shared: the total on the {count_of(board.shared_tests, 'input')} where all have a score"
        )
    return lines


def cells(result: CompareResult) -> dict[str, dict[str, str]]:
    """For each program and test, the score, or else the verdict."""
    found = {}
    for one in result.submissions:
        ran = {test.name: test.verdict if test.score is None else number(test.score) for test in one.tests}
        found[one.path] = {name: ran.get(name, one.verdict) for name in result.test_names}
    return found
