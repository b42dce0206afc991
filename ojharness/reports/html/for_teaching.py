"""The teacher's page on a class, and a student's page of feedback."""

import functools
import os
from collections.abc import Iterator, Mapping

import jinja2

from ojharness.base.text import clip, decode
from ojharness.classroom.feedback.disclosure import Feedback
from ojharness.model import Source
from ojharness.reports import class_figures, feedback_wording
from ojharness.reports.html.render import new_environment
from ojharness.reports.wording import Styles
from ojharness.results import GradeResult

_SOURCE_CHARS, _MOST_FILES = 20_000, 8


def render_class_page(
    result: GradeResult, title: str, sources: Mapping[str, Source], styles: Styles
) -> bytes:
    template = new_environment({result.problem: styles}).get_template("class.html")
    return template.render(
        report=result,
        title=title or result.problem,
        figures=class_figures,
        verdict_names=feedback_wording.NAMES,
        listings=lambda path: _listings(sources[path]),
    ).encode()


def render_feedback_page(feedback: Feedback, styles: Styles) -> bytes:
    template = _feedback_template(feedback.problem, styles)
    return template.render(feedback=feedback, say=feedback_wording).encode()


@functools.lru_cache(maxsize=1)
def _feedback_template(problem: str, styles: Styles) -> jinja2.Template:
    return new_environment({problem: styles}).get_template("feedback.html")


def _listings(source: Source) -> Iterator[tuple[str, str]]:
    """Each file's name, and its text with the lines numbered. The entry point is first."""
    for name, blob in sorted(source.files, key=lambda file: file[0] != source.main)[:_MOST_FILES]:
        with blob.open() as stream:
            lines = clip(decode(stream.read(4 * _SOURCE_CHARS)), _SOURCE_CHARS).rstrip().split("\n")
        is_renamed = name == source.main and not source.works_among_its_files
        text = "\n".join(f"{number:>3}  {line}" for number, line in enumerate(lines, 1))
        yield os.path.basename(source.path) if is_renamed else blob.name, text
