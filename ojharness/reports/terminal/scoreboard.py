"""A scoreboard in a terminal: the standings, the pairs, and the inputs on which programs differ most."""

from collections.abc import Mapping

from ojharness.base.text import count_of
from ojharness.base.units import show_seconds
from ojharness.reports import score_wording as words
from ojharness.reports.terminal.matrix import fitted
from ojharness.reports.terminal.screen import Screen, table, text
from ojharness.results import CompareResult, Scoreboard

_PAIRS = 10  # With more, only the leader's are shown.
_GAPS = 5
_LEAST_NAME, _BESIDE_NAMES = 16, 44  # Columns of the terminal. A row may have two names.


def show_scoreboard(screen: Screen, result: CompareResult, names: Mapping[str, str]) -> None:
    board = result.scoreboard
    assert board
    width = max(_LEAST_NAME, (screen.width - _BESIDE_NAMES) // 2)
    names = {
        path: name.rstrip() for path, name in zip(names, fitted(list(names.values()), width), strict=True)
    }
    screen.line(("scores", "bold"), (f"  {words.direction(board)}", "dim"))
    _show_standings(screen, result, board, names)
    if board.pairs:
        screen.line()
        _show_pairs(screen, board, names)
    if board.gaps:
        screen.line()
        _show_gaps(screen, result, board, names)


def _show_standings(
    screen: Screen, result: CompareResult, board: Scoreboard, names: Mapping[str, str]
) -> None:
    standings, cpu = board.standings, {one.path: one.cpu_s for one in result.submissions if one.tests}
    columns = {
        ">rank": [str(one.rank or "-") for one in standings],
        "solution": [names[one.path] for one in standings],
        ">total": [words.number(one.total) for one in standings],
    }
    if words.needs_shared_totals(board):
        columns[">shared"] = [words.number(one.shared_total) for one in standings]
    if len(standings) > 1:
        columns[">relative"] = [words.percent(one.relative) for one in standings]
        columns[">best on"] = [f"{one.best_on:,}" for one in standings]
    if any(one.failed for one in standings):
        columns[">failed"] = [f"{one.failed:,}" for one in standings]
    if any(one.unjudged for one in standings):
        columns[">unjudged"] = [f"{one.unjudged:,}" for one in standings]
    columns[">cpu"] = [show_seconds(cpu[one.path]) if one.path in cpu else "" for one in standings]
    if sum(2 + max(map(len, [heading, *cells])) for heading, cells in columns.items()) > screen.width:
        del columns[">cpu"]
    grid = table(*columns)
    for one, row in zip(standings, zip(*columns.values(), strict=True), strict=True):
        grid.add_row(*map(text, row), style="bold" if one.rank == 1 else "")
    screen.show(grid)
    for line in words.legend(board):
        screen.line((line, "dim"))
    if reused := sum(test.reused for one in result.submissions for test in one.tests):
        screen.line((f"reused {count_of(reused, 'earlier result')}; --fresh runs them again", "dim"))


def _show_pairs(screen: Screen, board: Scoreboard, names: Mapping[str, str]) -> None:
    pairs = board.pairs
    if len(pairs) > _PAIRS:
        pairs = [pair for pair in pairs if pair.first == pairs[0].first][:_PAIRS]
    grid = table("pair", ">wins", ">losses", ">ties", ">lead", "")
    grid.columns[-1].no_wrap = True
    for pair in pairs:
        grid.add_row(
            text(names[pair.first], (" vs ", "dim"), names[pair.second]),
            *(f"{count:,}" for count in (pair.wins, pair.losses, pair.ties)),
            words.margin(pair.lead),
            text((words.chance(pair), "green" if pair.is_clear else "yellow")),
        )
    screen.show(grid)
    if rest := len(board.pairs) - len(pairs):
        screen.line((f"and {rest:,} more in --html and --json", "dim"))


def _show_gaps(screen: Screen, result: CompareResult, board: Scoreboard, names: Mapping[str, str]) -> None:
    gaps, cells = board.gaps[:_GAPS], words.cells(result)
    grid = table("differ most", ">best", "", ">worst", "", ">gap")
    for gap in gaps:
        grid.add_row(
            text(gap.test),
            cells[gap.best][gap.test],
            text((names[gap.best], "dim")),
            cells[gap.worst][gap.test],
            text((names[gap.worst], "dim")),
            words.margin(gap.gap),
        )
    screen.show(grid)
    for gap in gaps if result.seed is not None else ():
        screen.verbatim((f"{gap.test} is {gap.file}", "dim"))
