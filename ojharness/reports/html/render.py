"""One HTML file that needs nothing else."""

import re
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

import jinja2
from markupsafe import Markup

from ojharness.base.text import clip, count_of, printable
from ojharness.base.units import show_bytes, show_seconds
from ojharness.reports import wording
from ojharness.reports.wording import Styles
from ojharness.results import Report, RunResult, StressResult, VerifyResult

_HERE = Path(__file__).parent


def render_html(report: Report, styles: Mapping[str, Styles], replay: str = "") -> bytes:
    kind = next(
        name
        for name, record in (("run", RunResult), ("verify", VerifyResult), ("stress", StressResult))
        if isinstance(report, record)
    )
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
        "runs_of": lambda problem, picture: _runs(picture, styles.get(problem)),
    }
    return environment


def _runs(picture: str, styles: Styles | None) -> list[tuple[str, str]]:
    """The drawing in pieces, each with the classes that stand for its rich style."""
    classes = [""] * len(picture)
    for start, end, style in styles(picture) if styles else ():
        names = " ".join(f"s-{word}" for word in re.findall(r"[a-z]+", style))
        classes[start:end] = [names] * len(classes[start:end])
    return [
        ("".join(char for char, _ in run), name)
        for name, run in groupby(zip(picture, classes, strict=True), key=lambda pair: pair[1])
    ]
