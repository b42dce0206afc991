"""Sending a record where the flags say, and the exit code that it stands for."""

import contextlib
import io
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness import results
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.report_paths import require_writable
from ojharness.base.text import printable
from ojharness.cli import FAILED, INTERRUPTED, JUDGE_ERROR, OK, USAGE, tell
from ojharness.errors import describe_os_error
from ojharness.judging.cases import drawing_styles
from ojharness.model import Problem, Verdict
from ojharness.reports.wording import Styles
from ojharness.results import Report

_FILE_FORMATS = ("html", "junit", "csv")
_MOST_NOTES = 30


def check_destinations(arguments: Namespace) -> None:
    for kind in _FILE_FORMATS:
        if (name := getattr(arguments, kind)) is not None:
            require_writable(kind, name)


def show_ahead(result: results.StressResult, problems: Sequence[Problem], replay: str) -> None:
    """Show a counterexample while its failing line is still being sought. A hint waits for that."""
    from ojharness.reports.terminal.run import show_stress
    from ojharness.reports.terminal.screen import Screen

    assert result.counterexample
    _tell_notes(result.notes)
    bare = replace(result, counterexample=replace(result.counterexample, hint="", warnings=[]))
    with contextlib.suppress(OSError, SystemExit):  # It shows again when the rest is written.
        show_stress(Screen(sys.stdout, _styles_of(problems)), bare, replay)
        sys.stdout.flush()


def deliver(
    report: Report,
    arguments: Namespace,
    problems: Sequence[Problem],
    replay: str,
    shown: results.StressResult | None = None,
) -> int:
    """`shown` is what `show_ahead` has been given of this report."""
    booklet, has_cases = None, isinstance(report, results.Description) and report.cases is not None
    wants_booklet = arguments.command == "show" and not has_cases
    if wants_booklet and arguments.html and problems:
        from ojharness.reports.html.booklet import render_booklet

        diagnostics = Diagnostics()
        booklet = render_booklet(problems, diagnostics)
        report.notes.extend(diagnostics.messages())
    notes = [] if isinstance(report, results.Listened) else list(report.notes)  # It tells them as it goes.
    if isinstance(report, results.Generated) and arguments.seed is None and not arguments.json:
        notes.append(f"--seed {report.seed} gives this input again")
    _tell_notes([note for note in notes if not (shown and note in shown.notes)])
    errors = list(report.write_errors)
    errors += _write(Path(arguments.html), booklet) if booklet else []
    for kind in _FILE_FORMATS if not wants_booklet and arguments.command != "grade" else ():
        if (name := getattr(arguments, kind)) is not None:
            errors += _write(Path(name), _render(kind, report, problems, replay))
    try:
        if shown and isinstance(report, results.StressResult):
            _show_rest(report)
        else:
            _print(replace(report, write_errors=errors), arguments, problems, replay)
    except (BrokenPipeError, SystemExit):  # rich answers a closed pipe with the latter.
        pass  # A reader that has seen enough changes no verdict.
    except OSError as error:
        errors.append(f"cannot write to standard output: {describe_os_error(error)}")
    for message in errors:
        tell(f"judge: error: {printable(message)}")
    code = exit_code(report)
    return USAGE if errors and code != INTERRUPTED else code


def _tell_notes(notes: Sequence[str]) -> None:
    for note in notes[:_MOST_NOTES]:
        tell(f"note: {printable(note, keep='')}")
    if len(notes) > _MOST_NOTES:
        tell(f"note: and {len(notes) - _MOST_NOTES:,} more; --json has them all")


def _show_rest(result: results.StressResult) -> None:
    from ojharness.reports.terminal.failure import show_causes
    from ojharness.reports.terminal.screen import Screen

    assert result.counterexample
    show_causes(Screen(sys.stdout, {}), replace(result.counterexample, diagnosis=""))
    sys.stdout.flush()


def _print(report: Report, arguments: Namespace, problems: Sequence[Problem], replay: str) -> None:
    if arguments.json:
        from ojharness.reports.as_json import render_json

        sys.stdout.write(render_json(report))
    elif isinstance(report, results.Listened):
        sys.stdout.writelines(
            f"{printable(one.folder)}\n" for one in report.problems if not sys.stdout.isatty()
        )
    elif isinstance(report, results.InferResult) and report.written:
        tell(f"wrote {printable(report.written)}; pass it as --contract, or copy it into the problem's spec")
    elif isinstance(report, results.Generated | results.InferResult):
        if isinstance(sys.stdout, io.TextIOWrapper):  # This is a file's text, so the locale has no say.
            sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
        sys.stdout.write(report.input if isinstance(report, results.Generated) else report.spec)
    else:
        _show(report, arguments, problems, replay)
    sys.stdout.flush()


def exit_code(report: Report) -> int:
    if isinstance(report, results.Listened):
        return INTERRUPTED if report.interrupted else OK
    if isinstance(report, results.StressResult | results.HardenResult) and report.interrupted:
        return INTERRUPTED
    if isinstance(report, results.StressResult):
        is_ours = report.counterexample is not None and report.counterexample.verdict == Verdict.JE
    elif isinstance(report, results.RunResult):
        is_ours = any(map(results.judge_errors, report.submissions))
    elif isinstance(report, results.HardenResult):
        is_ours = not report.has_judged_any
    elif isinstance(report, results.GradeResult):
        is_ours = not report.ok
    elif isinstance(report, results.VerifyResult):
        if any(check.broken and not check.judge_error for check in report.problems):
            return USAGE
        is_ours = any(check.judge_error for check in report.problems)
    elif isinstance(report, results.ContestResult):
        if any(one.error and not one.judge_error for one in report.problems):
            return USAGE
        is_ours = not report.ok
    else:
        is_ours = False
    return JUDGE_ERROR if is_ours else OK if getattr(report, "ok", True) else FAILED


def _styles_of(problems: Sequence[Problem]) -> dict[str, Styles]:
    return {problem.id: drawing_styles(problem) for problem in problems}


def _render(kind: str, report: Report, problems: Sequence[Problem], replay: str) -> bytes:
    if kind == "html":
        from ojharness.reports.html.render import render_html

        return render_html(report, _styles_of(problems), replay)
    if kind == "junit":
        from ojharness.reports.as_junit import render_junit

        return render_junit(report)
    from ojharness.reports.as_csv import render_csv

    return render_csv(report)


def _write(path: Path, data: bytes) -> list[str]:
    """Returns why it could not."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        return [f"{path}: cannot write it: {describe_os_error(error)}"]
    return []


def _show(report: Report, arguments: Namespace, problems: Sequence[Problem], replay: str) -> None:
    from ojharness.reports.terminal import run
    from ojharness.reports.terminal.screen import Screen

    screen = Screen(sys.stdout, _styles_of(problems))
    if isinstance(report, results.StressResult):
        return run.show_stress(screen, report, replay)
    if type(report) is results.RunResult:
        return run.show_run(screen, report)
    from ojharness.reports.terminal import compare, contest, grade, harden, setter

    match report:
        case results.CompareResult():
            compare.show_compare(screen, report)
        case results.GradeResult():
            grade.show_grades(screen, report)
        case results.HardenResult():
            harden.show_harden(screen, report)
        case results.VerifyResult():
            setter.show_verify(screen, report)
            if len(report.problems) > 1:
                screen.line()
                contest.show_checks(screen, report.problems)
        case results.ContestResult():
            for one in report.problems if not arguments.html else ():
                if isinstance(one.result, results.Description):
                    setter.show_description(screen, one.result, problems)
                    screen.line()
            contest.show_outcomes(screen, report)
        case results.ValidateResult():
            setter.show_validate(screen, report)
        case results.ProblemList():
            setter.show_list(screen, report)
        case results.Description():
            setter.show_description(screen, report, problems)
        case results.Checkup():
            setter.show_checkup(screen, report)
        case results.FilesWritten():
            setter.show_written(screen, report)
            if arguments.command == "new":
                spec = Path(report.folder, "problems", report.problem, "problem.yaml")
                screen.verbatim(
                    f"Edit {spec}, then run `judge build {report.problem}` "
                    f"and `judge verify {report.problem}`."
                )
    return None
