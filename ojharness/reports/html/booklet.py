"""Statements as one HTML file that prints: a page for one problem, and a booklet with a cover for several."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError
from ojharness.judging.cases import drawing_styles
from ojharness.model import Problem
from ojharness.problems.formats.statements.display import prose_document
from ojharness.problems.formats.statements.editions import Edition, find_editions
from ojharness.problems.formats.statements.headings import part_named
from ojharness.problems.formats.statements.outline import outline
from ojharness.problems.formats.statements.scoring import add_subtasks, place_of_samples, section_end
from ojharness.problems.formats.statements.tree import DocNode, Document, text_node
from ojharness.reports.html.render import styled_runs
from ojharness.reports.html.samples import ShownSample, find_samples
from ojharness.reports.html.statement import StatementWriter, as_text

_LICENSES = {
    "public domain": "Public domain",
    "cc0": "CC0",
    "cc by": "CC BY",
    "cc by-sa": "CC BY-SA",
    "educational": "Free for educational use",
    "permission": "Used with permission",
}


class _Page(NamedTuple):
    """One problem, ready for the template."""

    problem: Problem
    letter: str
    title: str
    language: str
    body: Markup
    footnotes: list[Markup]

    @property
    def time_limit(self) -> str:
        seconds = self.problem.limits.time_s
        return "" if self.problem.time_inference else f"{seconds:g} second{'s' * (seconds != 1)}"

    @property
    def memory_limit(self) -> str:
        return show_bytes(self.problem.limits.memory_bytes).replace(".0 ", " ")

    @property
    def points(self) -> str:
        scoring = self.problem.scoring
        return f"{scoring.points:g}" if scoring and scoring.points else ""

    @property
    def license(self) -> str:
        return _LICENSES.get(self.problem.license, "")


def render_booklet(problems: Sequence[Problem], diagnostics: Diagnostics) -> bytes:
    """What cannot be shown is named in `diagnostics`, and costs no other problem anything."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else Markup(as_text(str(value))),
    )
    styles = {problem.id: drawing_styles(problem) for problem in problems}
    environment.globals["runs_of"] = lambda problem, picture: styled_runs(picture, styles[problem])
    pages = []
    for index, problem in enumerate(problems):
        own = Diagnostics()
        letter = _letter(index) if len(problems) > 1 else ""
        try:
            pages.append(_page(problem, letter, environment, own))
        except (UsageError, OSError) as error:
            own.note(f"its page is left empty: {error}")
            pages.append(_Page(problem, letter, problem.name or problem.id, "en", Markup(), []))
        diagnostics.extend(own.about(problem.id))
    origins = Counter(problem.origin for problem in problems)
    contest = next((origin for origin, count in origins.items() if 2 * count > len(problems)), "")
    return environment.get_template("booklet.html").render(pages=pages, contest=contest).encode()


def _letter(index: int) -> str:
    """After Z comes AA."""
    rounds, place = divmod(index, len(ascii_uppercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_uppercase[place]


def _page(problem: Problem, letter: str, environment: jinja2.Environment, diagnostics: Diagnostics) -> _Page:
    edition = next(iter(find_editions(problem, diagnostics)), None)
    document = _document(problem, edition, diagnostics)
    language = edition.language if edition else "en"
    add_subtasks(document.body, problem, language, diagnostics)
    _mark_samples(document.body.children)
    try:
        samples = find_samples(problem, document, diagnostics)
    except UsageError as error:
        diagnostics.note(f"the samples are left out: {error}")
        samples = []
    waiting: list[tuple[int, ShownSample]] = list(enumerate(samples, 1))

    def next_samples(count: int | None) -> str:
        shown = waiting[:count]
        del waiting[:count]
        return environment.get_template("samples.html").render(samples=shown, problem=problem)

    if problem.time_inference:
        diagnostics.note("its package states no time limit, so the page shows none")
    writer = StatementWriter(edition, next_samples, diagnostics)
    body = Markup(writer.write(document.body))
    title = edition.title(problem) if edition else problem.name or problem.id
    return _Page(problem, letter, title, language, body, [Markup(note) for note in writer.footnotes])


def _document(problem: Problem, edition: Edition | None, diagnostics: Diagnostics) -> Document:
    if problem.prose and (edition is None or edition.format == ".pdf"):
        return prose_document(problem.prose)
    if edition is None:
        diagnostics.note("there is no statement, so its page shows what the problem's settings tell")
        return outline(problem)
    try:
        return edition.read(diagnostics)
    except UsageError as error:
        diagnostics.note(f"{edition.name} is not shown: {error}")
        document = outline(problem)
        apology = DocNode(
            "emph", [text_node(f"The statement is in {edition.name}, which cannot be shown here.")]
        )
        document.body.children.insert(0, DocNode("paragraph", [apology]))
        return document


def _mark_samples(blocks: list[DocNode]) -> None:
    """Those that the statement does not place itself go before its notes, or under its heading for them."""
    at = place_of_samples(blocks)
    if any(node.kind in ("next_sample", "other_samples") for block in blocks for node in block.walk()):
        at = len(blocks)
    elif at < len(blocks) and part_named(blocks[at].plain_text) == "examples":
        at = section_end(blocks, at)
    blocks.insert(at, DocNode("other_samples"))
