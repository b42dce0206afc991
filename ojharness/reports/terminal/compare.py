"""`compare` in a terminal: the groups, the disagreements, the matrix, the scores and the speeds."""

from ojharness.base.text import clip, count_of
from ojharness.base.units import show_seconds
from ojharness.model import Verdict
from ojharness.reports.score_wording import conclusion
from ojharness.reports.terminal.failure import block, show_assumptions, show_failure
from ojharness.reports.terminal.matrix import show_matrix
from ojharness.reports.terminal.run import tally
from ojharness.reports.terminal.scoreboard import show_scoreboard
from ojharness.reports.terminal.screen import Screen, badge, table, text
from ojharness.reports.wording import against_fastest, condition, conditions, doubts, first_line, short_names
from ojharness.results import CompareResult

_LISTED = 12  # Names under one group or side.
_DISAGREEMENTS = 3


def show_compare(screen: Screen, result: CompareResult) -> None:
    """The matrix and the scores come last, so that they are what stays on the screen."""
    names = short_names([submission.path for submission in result.submissions])
    _show_groups(screen, result, names)
    _show_disagreements(screen, result, names)
    screen.line((result.problem, "bold"), (f"  {conditions(result)}", "dim"))
    screen.line()
    if result.scoreboard is None:
        show_matrix(screen, result, result.telling_tests)
    else:
        if any(
            one.verdict != Verdict.AC or one.advisories or not one.as_expected for one in result.submissions
        ):
            show_matrix(screen, result, result.telling_tests)
            screen.line()
        show_scoreboard(screen, result, names)
    _show_timings(screen, result, names)
    screen.line()
    _show_unexplained(screen, result, names)
    missed = sum(not submission.as_expected for submission in result.submissions)
    outcome = (f"{missed} not as expected", "bold red") if missed else ("all as expected", "bold green")
    if result.disagreements:
        outcome = f"they disagree on {count_of(len(result.disagreements), 'input')}", "bold red"
    screen.line(tally(result.submissions), "; ", outcome)
    if result.scoreboard:
        screen.line((conclusion(result.scoreboard, names), "bold"))


def _show_unexplained(screen: Screen, result: CompareResult, names: dict[str, str]) -> None:
    """A line for each CE and JE. Beside a scoreboard, also for a failure that no group has shown."""
    grouped = {path for group in result.groups for path in group.submissions}
    for one in result.submissions:
        failures = []
        if result.scoreboard:
            unshown = one.tests if one.path not in grouped else []
            failed = [test for test in unshown if test.verdict not in (Verdict.AC, Verdict.JE)]
            errors = [test for test in one.tests if test.verdict == Verdict.JE]
            failures = failed[:1] + errors[:1]
        for test in failures:
            screen.line(badge(test.verdict), f" {names[one.path]} on {test.name}: ", _gist(test.message))
        if not failures and one.verdict in (Verdict.CE, Verdict.JE):
            screen.line(badge(one.verdict), f" {names[one.path]}: ", _gist(one.message))


def _gist(message: str) -> str:
    return clip(first_line(message), 200)


def _show_timings(screen: Screen, result: CompareResult, names: dict[str, str]) -> None:
    if result.timings:
        screen.line()
        screen.line(
            ("speed", "bold"),
            (
                f"  CPU time on {count_of(len(result.timed_tests), 'test')}, "
                f"in {len(result.timings[0].runs_s)} interleaved rounds",
                "dim",
            ),
        )
        grid = table("solution", ">median", ">quartiles", "")
        for timing in result.timings:
            spread = f"{show_seconds(timing.low_s)} to {show_seconds(timing.high_s)}"
            grid.add_row(
                text(names[timing.path]),
                show_seconds(timing.median_s),
                spread,
                against_fastest(timing, result.timings[0]),
            )
        screen.show(grid)
    if result.time_limit_advice:
        seconds = result.suggested_time_limit_s
        screen.line()
        screen.line(
            (f"suggested time limit: {show_seconds(seconds) if seconds else 'none'}", "bold"),
            (f"  {result.time_limit_advice}", "dim"),
        )


def _listed(paths: list[str], names: dict[str, str]) -> str:
    rest = f" and {len(paths) - _LISTED} more" if len(paths) > _LISTED else ""
    return ", ".join(names[path] for path in paths[:_LISTED]) + rest


def _show_groups(screen: Screen, result: CompareResult, names: dict[str, str]) -> None:
    """The largest comes last, next to the matrix."""
    for number, group in reversed(list(enumerate(result.groups, 1))):
        size = f", shared by {len(group.submissions)}" if len(group.submissions) > 1 else ""
        screen.line(
            (f"fault {number} of {len(result.groups)}{size}: ", "bold"), _listed(group.submissions, names)
        )
        if group.counterexample:
            show_failure(screen, result.problem, group.counterexample, assumes=group.assumes)
        for doubt in doubts(group):
            screen.line((doubt, "yellow"))
        screen.line()


def _show_disagreements(screen: Screen, result: CompareResult, names: dict[str, str]) -> None:
    for split in result.disagreements[:_DISAGREEMENTS]:
        screen.line(
            (f"{split.test}: ", "bold"),
            "they split " + " to ".join(str(len(side.submissions)) for side in split.sides),
            (f" {condition(split.assumes)}" if split.assumes else "", "bold yellow"),
        )
        screen.verbatim(block("input", split.input, 8))
        show_assumptions(screen, split.assumes)
        screen.side_by_side([block(_listed(side.submissions, names), side.output, 8) for side in split.sides])
        screen.line()
    if rest := result.disagreements[_DISAGREEMENTS:]:
        screen.line(("they also disagree on ", "bold"), clip(", ".join(split.test for split in rest), 400))
        screen.line()
