"""One HTML file that needs nothing else."""

import math
import re
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

import jinja2
from markupsafe import Markup

from ojharness.base.text import clip, count_of, printable
from ojharness.base.units import show_bytes, show_seconds
from ojharness.reports import hardening_wording, score_wording, wording
from ojharness.reports.html import score_plot
from ojharness.reports.wording import Styles
from ojharness.results import (
    Description,
    HardenResult,
    Report,
    RunResult,
    StressResult,
    TestResult,
    VerifyResult,
)

_HERE = Path(__file__).parent
_KINDS = {
    "run": RunResult,
    "verify": VerifyResult,
    "stress": StressResult,
    "harden": HardenResult,
    "cases": Description,
}
_TESTS_BESIDE_FIGURES, _TESTS_IN_A_TABLE = 14, 50  # So many fit in a window of 1,000 pixels.


def render_html(report: Report, styles: Mapping[str, Styles], replay: str = "") -> bytes:
    kind = next(name for name, record in _KINDS.items() if isinstance(report, record))
    template = new_environment(styles).get_template("report.html")
    return template.render(kind=kind, report=report, replay=replay).encode()


def new_environment(styles: Mapping[str, Styles]) -> jinja2.Environment:
    """For templates that keep users' text as text, and draw in the styles of these problems."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: (
            printable(value, keep="\n\t")
            if isinstance(value, str) and not isinstance(value, Markup)
            else value
        ),
    )
    environment.filters |= {"seconds": show_seconds, "size": show_bytes, "clip": clip, "counted": count_of}
    environment.globals |= {
        "words": wording,
        "hardening": hardening_wording,
        "scoring": score_wording,
        "score_plot": score_plot,
        "tests_in_tables": _tests_in_tables,
        "runs_of": lambda problem, picture: styled_runs(picture, styles.get(problem)),
    }
    return environment


def _tests_in_tables(result: RunResult) -> list[dict[str, dict[str, TestResult]]]:
    """For each table of the matrix, its tests with each program's result. The first has the figures too."""
    results: dict[str, dict[str, TestResult]] = {name: {} for name in result.test_names}
    for submission in result.submissions:
        for test in (*submission.tests, *submission.advisories):
            results[test.name][submission.path] = test
    if len(results) <= _TESTS_BESIDE_FIGURES:
        return [results]
    columns = list(results.items())
    size = math.ceil(len(columns) / math.ceil(len(columns) / _TESTS_IN_A_TABLE))
    return [{}, *(dict(columns[start : start + size]) for start in range(0, len(columns), size))]


def styled_runs(picture: str, styles: Styles | None) -> list[tuple[str, str]]:
    """The drawing in pieces, each with the classes that stand for its rich style."""
    classes = [""] * len(picture)
    for start, end, style in styles(picture) if styles else ():
        names = " ".join(f"s-{word}" for word in re.findall(r"[a-z]+", style))
        classes[start:end] = [names] * len(classes[start:end])
    return [
        ("".join(char for char, _ in run), name)
        for name, run in groupby(zip(picture, classes, strict=True), key=lambda pair: pair[1])
    ]
