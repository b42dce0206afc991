"""Solutions against tests, one line for each solution, at any width."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from ojharness.base.text import clip, count_of
from ojharness.base.units import show_bytes, show_seconds
from ojharness.model import MIB, Verdict
from ojharness.reports.terminal.run import strip
from ojharness.reports.terminal.screen import Screen, badge, text
from ojharness.reports.wording import passed, score_of, short_names
from ojharness.results import GroupScore, RunResult, SubmissionResult

_LEAST_NAME, _LEAST_TESTS = 20, 14  # Columns of the terminal.
_FEW_SOLUTIONS = 40  # So few can be listed twice.

Columns = dict[str, list[Text]]


def show_figures(screen: Screen, result: RunResult) -> None:
    _show(screen, result, _columns(screen, result, 0), [], [])


def show_subtasks(screen: Screen, result: RunResult) -> None:
    """What each solution scores in each group that has points: the table that a setter plans by."""
    rows = [{group.name: group for group in one.scores[:-1] if group.max_score} for one in result.submissions]
    groups = [
        name for name in max(rows, key=len) if not any(other.startswith(f"{name}/") for other in rows[0])
    ]
    columns = {
        heading: [_score_cell(row.get(name)) for row in rows] for name, heading in short_names(groups).items()
    }
    if len(columns) > 1 and _span(columns) + _LEAST_NAME <= screen.width:
        screen.line()
        _show(screen, result, columns, [], [])


def _score_cell(group: GroupScore | None) -> Text:
    if group is None:
        return Text()
    return Text(
        f"{group.score:g}", "green" if group.score == group.max_score else "yellow" if group.score else "dim"
    )


def show_matrix(screen: Screen, result: RunResult, telling: list[str]) -> None:
    """Every test beside the figures if they fit, else in a table of its own, else the telling ones."""
    total = len(result.test_names)
    columns = _columns(screen, result, min(total, _LEAST_TESTS))
    room = screen.width - _span(columns) - 2
    shown: Sequence[int] = range(total)
    if total + _LEAST_NAME <= room:
        _show(screen, result, columns, shown, telling)
    elif total + _LEAST_NAME + 2 <= screen.width and len(result.submissions) <= _FEW_SOLUTIONS:
        show_figures(screen, result)
        screen.line()
        _show(screen, result, {}, shown, telling)
    else:
        failed = {test.name for one in result.submissions for test in one.tests if test.verdict != Verdict.AC}
        ranks = [(name not in telling, name not in failed) for name in result.test_names]
        longest = max(map(cell_len, _names(result)), default=0)
        fitting = max(room - longest, min(len(telling), room - _LEAST_NAME), min(_LEAST_TESTS, room // 2), 1)
        shown = sorted(sorted(shown, key=ranks.__getitem__)[:fitting])
        _show(screen, result, columns, shown, telling)
    _show_legend(screen, result, telling, len(shown))


def _names(result: RunResult) -> list[str]:
    names = short_names([submission.path for submission in result.submissions])
    return [names[submission.path] for submission in result.submissions]


def _columns(screen: Screen, result: RunResult, tests: int) -> Columns:
    """The figures that say something, less those for which a narrow terminal has no room."""
    rows = [_figures(submission) for submission in result.submissions]
    columns = {heading: [row[heading] for row in rows] for heading in (rows[0] if rows else ())}
    if all(submission.expected == "AC" for submission in result.submissions):
        columns.pop("expected", None)
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    for optional in ("memory", "cpu", "passed"):
        if screen.width - _span(columns) < _LEAST_NAME + tests + 2:
            columns.pop(optional, None)
    return columns


def _figures(submission: SubmissionResult) -> dict[str, Text]:
    ran, memory = bool(submission.tests), submission.memory_bytes
    surprise = "" if submission.as_expected or submission.expected == "AC" else "!"
    return {
        "expected": text((clip(submission.expected, 10), "dim")),
        "got": text((surprise, "bold red"), badge(submission.verdict)),
        "score": Text(score_of(submission.score, None)),
        "passed": Text(f"{'*' * any(test.reused for test in submission.tests)}{passed(submission)}" * ran),
        "cpu": Text(show_seconds(submission.cpu_s) * ran),
        "memory": Text(show_bytes(max(1, round(memory / MIB)) * MIB) * ran),
    }


def _width(heading: str, cells: list[Text]) -> int:
    return 1 + max(len(heading), *(cell.cell_len for cell in cells))


def _span(columns: Columns) -> int:
    return sum(_width(heading, cells) for heading, cells in columns.items())


def _show(
    screen: Screen, result: RunResult, columns: Columns, shown: Sequence[int], telling: list[str]
) -> None:
    names, tests = _names(result), [result.test_names[index] for index in shown]
    widths = {heading: _width(heading, cells) for heading, cells in columns.items()}
    name_width = max(
        8, min(max(map(cell_len, names), default=0), screen.width - _span(columns) - 2 - len(shown))
    )
    headings = f"{'solution':<{name_width}}" + "".join(
        heading.rjust(width) for heading, width in widths.items()
    )
    digits = len(str(shown[-1] + 1)) if shown else 1
    names, lines = fitted(names, name_width), []
    for place in range(digits):  # The tests' numbers read downward.
        line = Text((headings if place == digits - 1 else " " * len(headings)) + "  ", "dim")
        for index, name in zip(shown, tests, strict=True):
            line.append(f"{index + 1:>{digits}}"[place], "bold not dim" if name in telling else "")
        lines.append(line)
    for at, submission in enumerate(result.submissions):
        line = Text(names[at])
        for heading, cells in columns.items():
            line.append(" " * (widths[heading] - cells[at].cell_len)).append_text(cells[at])
        verdicts = {test.name: test.verdict for test in submission.tests + submission.advisories}
        lines.append(line.append("  ").append_text(strip([verdicts.get(name) for name in tests])))
    for line in lines:
        line.rstrip()
    screen.verbatim(Text("\n").join(lines))


def fitted(names: list[str], width: int) -> list[str]:
    """Cut in the way that keeps the most of them apart: what differs may lie anywhere in a path."""
    folders = [name.rpartition("/")[0] or name for name in names]
    tails = (4, width // 2, width - 1)
    ways = [[_cut(name, width, tail) for name in form] for form in (names, folders) for tail in tails]
    return max(ways, key=lambda way: len(set(way)))


def _cut(name: str, width: int, kept_at_the_end: int) -> str:
    if cell_len(name) > width:
        head, tail = name[:-kept_at_the_end], name[-kept_at_the_end:]
        while cell_len(name := f"{head}…{tail}") > width:
            head, tail = (head[:-1], tail) if head else (head, tail[1:])
    return name + " " * (width - cell_len(name))


def _show_legend(screen: Screen, result: RunResult, telling: list[str], shown: int) -> None:
    total = len(result.test_names)
    legend = [
        f"{shown} of {total:,} tests fit here (--html has all)" if shown < total else count_of(total, "test")
    ]
    legend.append(". passed, a letter is a verdict, blank was not run")
    if any(not one.as_expected and one.expected != "AC" for one in result.submissions):
        legend.append("! is not as expected")
    if any(test.reused for one in result.submissions for test in one.tests):
        legend.append("* has reused results (--fresh runs them again)")
    screen.line(("; ".join(legend), "dim"))
    if telling:
        numbered = [f"{index} {name}" for index, name in enumerate(result.test_names, 1) if name in telling]
        screen.line(("these tell the solutions apart: ", "dim"), ", ".join(numbered))
