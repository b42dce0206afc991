"""A gradebook: one row for each submission."""

import csv
import io
import unicodedata
from collections.abc import Iterator

from ojharness.base.text import clip, printable
from ojharness.reports.wording import first_line, passed
from ojharness.results import CompareResult, Report, RunResult, StressResult, VerifyResult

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
        if with_tests:
            verdicts = {test.name: test.verdict for test in one.tests + one.advisories}
            row |= {f"score {group.name}": group.score for group in one.scores[:-1]}
            row |= {f"test {name}": verdicts.get(name) for name in result.test_names}
        yield row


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
