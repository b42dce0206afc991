"""A gradebook: one row for each submission."""

import csv
import io
import unicodedata
from collections.abc import Iterator

from ojharness.base.text import clip, printable
from ojharness.reports.wording import first_line, passed
from ojharness.results import CompareResult, Report, RunResult, Scoreboard, StressResult, VerifyResult

Row = dict[str, str | float | None]


def render_csv(report: Report) -> bytes:
    """With a byte order mark, without which Excel garbles names that are not ASCII."""
    rows = list(_rows(report))
    columns = list({name: None for row in rows for name in row}) or ["submission"]
    writer = csv.writer(table := io.StringIO())
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return table.getvalue().encode("utf-8-sig")


def _rows(report: Report) -> Iterator[Row]:
    if isinstance(report, RunResult):
        yield from _submissions(report, with_tests=True)
    elif isinstance(report, VerifyResult):
        for check in report.problems:
            yield from _submissions(check.run, with_tests=False) if check.run else ()
    elif isinstance(report, StressResult):
        found = report.counterexample
        yield {
            "submission": report.submission,
            "verdict": found.verdict if found else "",
            "message": first_line(report.message),
            "seed": report.seed,
            "files": report.files,
            "cases": report.cases,
            "seconds": report.seconds,
            **{name: clip(getattr(found, name, ""), 1000) for name in ("input", "expected", "got")},
            "problem": report.problem,
            "isolation": report.isolation,
            "assumes": "; ".join(report.assumes),
        }


def _submissions(result: RunResult, with_tests: bool) -> Iterator[Row]:
    groups = result.groups if isinstance(result, CompareResult) else []
    faults = {path: number for number, group in enumerate(groups, 1) for path in group.submissions}
    board = result.scoreboard if isinstance(result, CompareResult) else None
    has_scores = any(test.score is not None for one in result.submissions for test in one.tests)
    has_groups = any(one.scores for one in result.submissions)
    for one in result.submissions:
        row: Row = {
            "submission": one.path,
            "language": one.language,
            "verdict": one.verdict,
            "expected": one.expected,
            "score": one.score,
            "max_score": result.max_score,
            "passed": passed(one),
            "tests": len(result.test_names),
            "cpu_s": round(one.cpu_s, 4),
            "memory_bytes": one.memory_bytes,
            "failed_test": one.failure.test if one.failure else None,
            "message": clip(first_line(one.message), 300),
            "fault_group": faults.get(one.path),
            "reused": sum(test.reused for test in one.tests),
            "problem": result.problem,
            "isolation": result.isolation,
        }
        if board:
            row |= _standing(board, one.path)
        if with_tests:
            verdicts = {test.name: test.verdict for test in one.tests + one.advisories}
            row |= {f"score {group.name}": group.score for group in one.scores[:-1]}
            row |= {f"test {name}": verdicts.get(name) for name in result.test_names}
            if has_scores and not has_groups:
                scores = {test.name: test.score for test in one.tests}
                row |= {f"score {name}": scores.get(name) for name in result.test_names}
        yield row


def _standing(board: Scoreboard, path: str) -> Row:
    standing = next(one for one in board.standings if one.path == path)
    names = ("rank", "relative", "best_on", "failed", "unjudged", "shared_total")
    row: Row = {name: getattr(standing, name) for name in names}
    row |= dict.fromkeys(("wins_against_leader", "losses_against_leader", "p_against_leader"))
    for pair in board.pairs:
        if (pair.first, pair.second) == (board.standings[0].path, path):
            row["wins_against_leader"], row["losses_against_leader"] = pair.losses, pair.wins
            row["p_against_leader"] = pair.p_value
    return row


def _cell(value: str | float | None) -> str | float | None:
    return as_inert_text(printable(value, keep="")) if isinstance(value, str) else value


def as_inert_text(text: str) -> str:
    """A quote in front keeps a spreadsheet from running text as a formula."""
    # Where the list separator is a semicolon, one inside a name starts a new cell.
    parts = [
        f"'{part}"
        if unicodedata.normalize("NFKC", part).lstrip(' "\t\r\n')[:1] in ("=", "+", "-", "@")
        else part
        for part in text.split(";")
    ]
    return ";".join(parts)
