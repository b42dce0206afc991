"""`verify`, `validate`, `list`, `show`, `doctor` and the commands that write files, in a terminal."""

from collections.abc import Sequence

from rich.text import Text

from ojharness.base.text import count_of
from ojharness.base.units import show_bytes, show_seconds
from ojharness.model import Problem
from ojharness.reports.terminal.failure import block, boards, show_failure
from ojharness.reports.terminal.matrix import show_figures, show_subtasks
from ojharness.reports.terminal.screen import Screen, table, text
from ojharness.reports.wording import judged_by
from ojharness.results import (
    Checkup,
    Description,
    Example,
    FilesWritten,
    ProblemCheck,
    ProblemList,
    ValidateResult,
    VerifyResult,
)

_LEVEL_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "dim"}
_STATUS_STYLES = {"ok": "green", "missing": "yellow", "broken": "bold red"}


def show_verify(screen: Screen, result: VerifyResult) -> None:
    for number, check in enumerate(result.problems):
        if number:
            screen.line()
        counts = (
            f"{count_of(check.tests, 'test')}, {count_of(check.cases, 'case')}, isolation: {result.isolation}"
        )
        screen.line((check.problem, "bold"), ("" if check.broken else f"  {counts}", "dim"))
        if check.run:
            screen.line()
            show_figures(screen, check.run)
            show_subtasks(screen, check.run)
        _show_coverage(screen, check)
        _show_mutants(screen, check)
        screen.line()
        for finding in check.findings:
            screen.line((f"{finding.level}: ", _LEVEL_STYLES[finding.level]), finding.message)
        errors, warnings = (
            sum(finding.level == level for finding in check.findings) for level in ("error", "warning")
        )
        outcome = ("passed", "bold green") if check.ok else ("failed", "bold red")
        screen.line(
            f"{check.problem} ", outcome, f": {count_of(errors, 'error')}, {count_of(warnings, 'warning')}"
        )


def _show_coverage(screen: Screen, check: ProblemCheck) -> None:
    if check.situations:
        screen.line()
        cells = [
            text((f"{count:>6,} ", "bold" if count else "bold red"), name)
            for name, count in check.situations.items()
        ]
        columns = max(1, screen.width // (max(cell.cell_len for cell in cells) + 2))
        height = -(-len(cells) // columns)
        screen.line(("cases that show each situation", "dim"))
        screen.side_by_side(
            [Text("\n").join(cells[start : start + height]) for start in range(0, len(cells), height)], gap=2
        )
    if check.unreached_bounds:
        screen.line()
        screen.line(("bounds that no test reaches", "dim"))
        screen.line("\n".join(f"  {bound}" for bound in check.unreached_bounds))


def _show_mutants(screen: Screen, check: ProblemCheck) -> None:
    if (mutants := check.mutants) is None:
        return
    for hole in mutants.holes:
        screen.line()
        screen.line(("the suite misses this mutant", "bold red"))
        diff = text("\n".join(hole.diff.splitlines()[2:]))
        diff.highlight_regex(r"(?m)^-.*", "green")
        diff.highlight_regex(r"(?m)^\+.*", "red")
        screen.verbatim(diff)
        show_failure(screen, check.problem, hole.counterexample, assumes=hole.assumes)
    screen.line()
    screen.line(
        (f"{count_of(mutants.total, 'mutant')}: ", "bold"),
        f"{mutants.killed} killed, {mutants.missed} missed, {mutants.undistinguished} undistinguished",
    )


def show_validate(screen: Screen, result: ValidateResult) -> None:
    for file in result.files:
        place = f"{file.path}:{file.line}:{file.column}" if file.line else file.path
        if file.fixed:
            screen.verbatim(f"{place}: ", ("fixed", "bold green"), f" ({file.message})")
        elif not file.ok:
            screen.verbatim(
                (f"{place}: ", "bold red"),
                file.message,
                (" (--fix mends this)" if file.fixable else "", "cyan"),
            )
        elif len(result.files) <= 10:
            screen.verbatim(f"{place}: ", ("valid", "green"), (_fits(file.fits), "dim"))
    if len(result.files) > 1:
        screen.line(f"{sum(file.ok for file in result.files):,} of {len(result.files):,} files are valid")


def _fits(groups: list[str] | None) -> str:
    return (
        "" if groups is None else f"  keeps the constraints of {', '.join(groups) or 'no group that has any'}"
    )


def show_list(screen: Screen, result: ProblemList) -> None:
    grid = table("id", "name", "source", ">tests", ">solutions")
    for entry in result.problems:
        counts = ("", "") if entry.error else (f"{entry.tests:,}", f"{entry.solutions:,}")
        grid.add_row(
            text((entry.id, "bold")),
            text(("does not load", "red") if entry.error else entry.name),
            text(entry.source),
            *counts,
        )
    screen.show(grid)
    for entry in result.problems:
        if entry.error:
            screen.line(("error: ", "bold red"), entry.error)


def show_description(screen: Screen, result: Description, problems: Sequence[Problem]) -> None:
    if result.cases is not None:
        for number, example in enumerate(result.cases):
            if number:
                screen.line()
            _show_example(screen, result.problem, example)
        return
    time = show_seconds(result.time_limit_s) if result.time_limit_s else "time limit inferred"
    details = [
        result.source,
        time,
        show_bytes(result.memory_limit_bytes),
        f"output {show_bytes(result.output_limit_bytes)}",
    ]
    details += [judged_by(result.checker), count_of(result.tests, "test")]
    screen.line(
        (f"{result.problem}: {result.name}", "bold"), ("  " + ", ".join(filter(None, details)), "dim")
    )
    from ojharness.reports.terminal.statement import read_statement, show_statement

    if document := next((read_statement(one) for one in problems if one.id == result.problem), None):
        show_statement(screen, document)
    elif result.statement:
        screen.line()
        screen.verbatim(result.statement)
    for title, lines in (
        ("Input contract", result.input_contract),
        ("Output contract", result.output_contract),
    ):
        if lines:
            screen.line()
            screen.line((title, "bold"), "\n", "\n".join(lines))
    if result.subtasks:
        grid = table("group", ">points", "constraints", "needs")
        for group in result.subtasks:
            points = "" if group.points is None else f"{group.points:g}"
            grid.add_row(
                text(group.name), points, text(", ".join(group.constraints)), text(", ".join(group.needs))
            )
        screen.line()
        screen.line(("Subtasks", "bold"))
        screen.show(grid)
    if result.generators:
        grid = table("", "")
        for name, summary in result.generators.items():
            grid.add_row(text(name), text((summary, "dim")))
        screen.line()
        screen.line(("Generators", "bold"))
        screen.show(grid)
    for sample in result.samples:
        screen.line()
        _show_example(screen, result.problem, sample, with_text=True)


def _show_example(screen: Screen, problem: str, example: Example, with_text: bool = False) -> None:
    screen.line((example.name, "bold"))
    blocks = [block("input", example.input, 60)] if with_text or not example.drawings else []
    blocks += [] if example.answer is None else [block("answer", example.answer, 60)]
    drawings = boards(screen, problem, example.drawings)
    screen.side_by_side(blocks + drawings if with_text else drawings + blocks)
    if example.explanation:
        screen.line(("why: ", "bold"), example.explanation)
    if example.message:
        screen.line(("not legal: ", "bold red"), example.message)


def show_checkup(screen: Screen, result: Checkup) -> None:
    level = result.isolation or "not available"
    screen.line(
        "isolation: ", (level, "bold green" if result.isolation not in (None, "none") else "bold red")
    )
    for advice in result.advice:
        screen.line(f"  {advice}")
    screen.verbatim(f"jobs: {result.jobs}\ncache: {result.cache}")
    if result.languages:
        grid = table("--lang", "", "")
        for language in result.languages:
            words = "; ".join(filter(None, (language.version, language.message)))
            grid.add_row(
                text(language.id), Text(language.status, _STATUS_STYLES[language.status]), text(words)
            )
        screen.line()
        screen.show(grid)


def show_written(screen: Screen, result: FilesWritten) -> None:
    counts = [f"wrote {count_of(len(result.written), 'file')} in {result.folder}"]
    counts += [f"{result.unchanged:,} unchanged"] if result.unchanged else []
    counts += [f"{len(result.removed):,} removed"] if result.removed else []
    details = [f"seed {result.seed}"] if result.seed is not None else []
    details += [f"isolation: {result.isolation}"] if result.isolation else []
    screen.verbatim(
        (f"{result.problem}: ", "bold"),
        ", ".join(counts),
        ("  " + ", ".join(details) if details else "", "dim"),
    )
