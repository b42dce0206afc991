"""The evidence for one failure, in a terminal."""

from collections.abc import Sequence

from rich.text import Text

from ojharness.base.text import clip, count_of
from ojharness.model import NOT_ADMITTED, Verdict
from ojharness.reports.terminal.screen import Screen, badge, table, text
from ojharness.reports.wording import condition, left_out, visible
from ojharness.results import Diff, Failure, Location

_TEST_LINES, _LINE_CHARS = 12, 200


def show_failure(
    screen: Screen,
    problem: str,
    failure: Failure,
    input_lines: int = _TEST_LINES,
    input_chars: int = _LINE_CHARS,
    *,
    assumes: Sequence[str] = (),
) -> None:
    first, _, rest = failure.message.partition("\n")
    if failure.verdict == Verdict.CE and not failure.message.startswith(NOT_ADMITTED):
        first, rest = "it does not compile", failure.message
    place = ", ".join(
        filter(None, [failure.test, f"case {failure.case} of {failure.cases}" if failure.case else ""])
    )
    doubt = (f"{condition(assumes)} " if assumes else "", "bold yellow")
    screen.line(badge(failure.verdict), " ", doubt, (f"{place}: " if place else "", "bold"), first)
    if rest:
        screen.verbatim(rest)
    if failure.drawings or failure.input:
        screen.line()
        _show_input(screen, problem, failure, input_lines, input_chars)
    show_assumptions(screen, assumes)
    if failure.explanation:
        screen.line()
        screen.line(("why: ", "bold"), failure.explanation)
    # A board with one short answer is all said in the first line.
    if failure.diff and not (
        failure.drawings
        and max(len(failure.expected), len(failure.got)) <= 12
        and failure.got.split() != failure.expected.split()
    ):
        screen.line()
        _show_diff(screen, failure.diff)
    if failure.conversation:
        screen.line()
        screen.line(("the end of the conversation (> from the solution, < to it)", "dim"))
        screen.verbatim("\n".join(failure.conversation))
    if failure.stderr:
        screen.line()
        screen.verbatim(block("stderr", failure.stderr, 15, from_end=True))
    show_causes(screen, failure)


def show_causes(screen: Screen, failure: Failure) -> None:
    """Where in the program it fails, and what may be behind that."""
    if failure.location:
        _show_location(screen, failure.location, "", "bold red")
    for warning in failure.warnings:
        _show_location(screen, warning, "warning: ", "bold yellow")
    if failure.diagnosis or failure.hint:
        screen.line()
    if failure.diagnosis:
        screen.line((failure.diagnosis, "bold yellow"))
    if failure.hint:
        screen.line(("hint: ", "bold cyan"), failure.hint)


def show_assumptions(screen: Screen, assumes: Sequence[str]) -> None:
    """What must be so for the input above to be legal."""
    if assumes:
        screen.line()
        screen.labelled(("legal if", "bold yellow"), *assumes)


def block(title: str, content: str, most: int, chars: int = _LINE_CHARS, *, from_end: bool = False) -> Text:
    """Some lines under a title, and how many were left out."""
    lines = content.removesuffix("\n").split("\n")
    if len(lines) <= most + 1:
        return text(
            (title, "dim"),
            "\n",
            "\n".join(clip(line, chars) for line in lines) if content else ("(empty)", "dim"),
        )
    gap = (f"… {count_of(len(lines) - most, 'more line')}", "dim")
    shown = "\n".join(clip(line, chars) for line in (lines[-most:] if from_end else lines[:most]))
    return text((title, "dim"), "\n", *((gap, "\n", shown) if from_end else (shown, "\n", gap)))


def _show_location(screen: Screen, location: Location, label: str, style: str) -> None:
    """As `path:line:`, which editors and terminals make a link of."""
    screen.line()
    screen.line(
        (f"{location.path}:{location.line}: ", "bold"),
        (label, style),
        (location.message, "" if label else style),
    )
    screen.verbatim((f"{location.line:>5} | ", "dim"), location.code)


def boards(screen: Screen, problem: str, drawings: Sequence[str]) -> list[Text]:
    """A block for each case's drawing. Several have their numbers."""
    return [
        text((f"case {number}\n" if drawings[1:] else "", "dim"), screen.drawing(problem, picture))
        for number, picture in enumerate(drawings, 1)
    ]


def _show_input(screen: Screen, problem: str, failure: Failure, lines: int, chars: int) -> None:
    blocks = boards(screen, problem, failure.drawings)
    # Under a drawing, the text is worth showing only if it is short enough to copy.
    if not blocks or len(failure.input) < 200:
        blocks.append(
            block("input (its start)" if failure.truncated else "input", failure.input, lines, chars)
        )
    screen.side_by_side(blocks)


def _show_diff(screen: Screen, diff: Diff) -> None:
    grid = table(">line", "expected", ">line", "got")
    for index, row in enumerate(diff.rows):
        cells: list[Text] = []
        sides = (
            (row.expected_line, row.expected, diff.expected_lines, "green"),
            (row.got_line, row.got, diff.got_lines, "red"),
        )
        for number, line, total, style in sides:
            shown = (
                Text("(empty)", "dim")
                if not total and not index
                else Text(visible(line), style if row.differs else "")
            )
            shown.highlight_regex("[·↵]", "dim")
            cells += [Text(str(number or ""), "dim"), shown]
        cells[2] = Text.assemble(("≠ " if row.differs else "", "bold red"), cells[2])
        grid.add_row(*cells)
    screen.show(grid)
    if rest := left_out(diff):
        screen.line((rest, "dim"))
