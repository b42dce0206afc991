"""`harden` in a terminal: each new test with the programs that it kills, and then what became of the rest."""

from collections import Counter

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ojharness.base.text import clip, count_of
from ojharness.model import Verdict
from ojharness.reports import hardening_wording as words
from ojharness.reports.terminal.failure import block, boards, show_assumptions
from ojharness.reports.terminal.screen import Screen, text
from ojharness.reports.wording import condition, doubts
from ojharness.results import SHOWN_LINES, Dispute, HardenedProgram, HardenResult, NewTest

_LISTED = 30  # Rows under one test, or of one outcome.
_COPIED_BYTES = 200  # Under a drawing, the text is worth showing only if it is short enough to copy.
_STYLES = {"broken": "bold red", "caught": "dim", "survived": "green", "skipped": "yellow"}


def show_harden(screen: Screen, result: HardenResult) -> None:
    names = words.names_of(result)
    screen.line((result.problem, "bold"), (f"  {words.conditions(result)}", "dim"))
    for index, test in enumerate(result.tests):
        screen.line()
        _show_test(screen, result, index, test)
        screen.line()
        _show_rows(screen, result, words.fallen_to(result, index), names)
    for dispute in result.disputes:
        screen.line()
        _show_dispute(screen, result, dispute, names)
    _show_others(screen, result, names)
    screen.line()
    counts = Counter[str](program.outcome for program in result.programs)
    tally = [text((f"{counts[name]:,} {name}", style)) for name, style in _STYLES.items() if counts[name]]
    screen.line(f"{count_of(len(result.programs), 'program')}: ", Text(", ").join(tally))
    screen.line((words.conclusion(result), "bold green" if result.ok else "bold red"))


def _show_test(screen: Screen, result: HardenResult, index: int, test: NewTest) -> None:
    doubt = f" {condition(test.assumes)}" if test.assumes else ""
    screen.line((words.title(result, index), "bold"), (doubt, "bold yellow"))
    screen.line()
    blocks = boards(screen, result.problem, test.drawings)
    if not blocks or len(test.input) < _COPIED_BYTES:
        blocks.append(block("input", test.input, SHOWN_LINES if not test.kept else 12))
    if test.answer:
        blocks.append(block("answer", test.answer, 2 * len(test.drawings) + 12))
    screen.side_by_side(blocks)
    show_assumptions(screen, test.assumes)
    for line in doubts(test):
        screen.line((line, "yellow"))
    if place := words.place(test):
        screen.verbatim((place, "dim"))


def _show_dispute(screen: Screen, result: HardenResult, dispute: Dispute, names: dict[str, str]) -> None:
    found = dispute.counterexample
    screen.line(("suspect: ", "bold yellow"), words.suspicion(dispute))
    screen.line()
    blocks = [*boards(screen, result.problem, found.drawings), block("input", found.input, 12)]
    if found.verdict != Verdict.JE:
        blocks += [block("the reference", found.expected, 12), block("the others", found.got, 12)]
    screen.side_by_side(blocks)
    if dispute.programs:
        screen.line(("against it: ", "dim"), clip(", ".join(names[path] for path in dispute.programs), 600))
    if dispute.kept:
        screen.verbatim((f"the input is in {dispute.kept}", "dim"))


def _show_others(screen: Screen, result: HardenResult, names: dict[str, str]) -> None:
    for outcome in ("caught", "skipped", "survived"):
        programs = [one for one in result.programs if one.outcome == outcome and not one.diff]
        if programs:
            screen.line()
            screen.line((words.HEADINGS[outcome], "bold"))
            _show_rows(screen, result, programs, names)
    if mutants := words.mutants(result):
        screen.line()
        screen.line(mutants)


def _show_rows(
    screen: Screen, result: HardenResult, programs: list[HardenedProgram], names: dict[str, str]
) -> None:
    rows = [
        (names[one.path], words.change(one, result.max_score), words.reason(one))
        for one in programs[:_LISTED]
    ]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for program, (name, change, reason) in zip(programs, rows, strict=False):
        name, change = set_cell_size(name, widths[0]), set_cell_size(change, widths[1])
        screen.verbatim(f"  {name}  ", (change, "bold"), (f"  {reason}", "dim"))
        for line in words.changed_lines(program.diff):
            screen.verbatim((f"    {line}", "red" if line[0] == "+" else "green"))
    if programs[_LISTED:]:
        screen.line((f"and {len(programs) - _LISTED:,} more; --json and --html have them all", "dim"))
