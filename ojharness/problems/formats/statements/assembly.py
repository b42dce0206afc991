"""Makes a `Prose` of what a reader found, or says why that is no statement."""

import re
from typing import NamedTuple

from ojharness.base.diagnostics import Diagnostic, Diagnostics
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError
from ojharness.model import Prose
from ojharness.problems.formats.statements.files import MAX_TEXT_BYTES
from ojharness.problems.formats.statements.limits import files_in, is_about_limits, limits_in
from ojharness.problems.formats.statements.pieces import Piece, pieces_of, spelt
from ojharness.problems.formats.statements.sections import Section, passages_of, samples_of, sections_of
from ojharness.problems.formats.statements.tree import Document

_SAVE_IT = "open the problem in a browser, and save the page or copy its text"
# What stands in a statement's place, by its words. The first that fits is named.
_IMPOSTORS = {
    r"just a moment|checking (if the site|your browser)|browser is being checked|are (a )?human|captcha": (
        f"it is a site's check of the browser, and no statement; {_SAVE_IT}"
    ),
    r"\b404\b|not found|no such problem|找不到": "it is a page that says 'not found', and no statement",
    r"password|пароль|密码|パスワード|(log|sign) ?in to\b|please (log|sign) ?in": (
        f"it is a login page, and no statement; {_SAVE_IT}"
    ),
    r"(enable|requires?|need) javascript": f"its text is loaded by a script, which is not run; {_SAVE_IT}",
}
_LIKE_A_RULE = re.compile(r"(?i)[\w}$] ?(≤|≦|⩽|<=|\\leq?(?![a-z])) ?[-−\w$|\\]|(first|only|single) line\b")
_ASKS_FOR_OUTPUT = re.compile(r"(?i)(print|output)\b")


class Manuscript(NamedTuple):
    """What a reader found in a statement's source."""

    pieces: list[Piece]
    title: str = ""
    margin: str = ""  # Text around the statement, which may give its limits.
    examples: tuple[tuple[str, str], ...] = ()  # Samples that the source marks as such.
    diagnostics: tuple[Diagnostic, ...] = ()  # On what was guessed or left out.


def manuscript_of(document: Document) -> Manuscript:
    title = spelt([document.title]) if document.title else ""
    return Manuscript(list(pieces_of(document.body.children)), title, examples=tuple(document.examples))


def assemble(manuscript: Manuscript, name: str) -> tuple[Prose, Diagnostics]:
    """The statement, and notes on how it was read."""
    text = "\n".join([manuscript.margin, *(piece.text for piece in manuscript.pieces)])
    if len(text) > MAX_TEXT_BYTES:
        raise UsageError(f"its text is larger than the limit of {show_bytes(MAX_TEXT_BYTES)} for a statement")
    sections = sections_of(piece for piece in manuscript.pieces if not is_about_limits(piece.text))
    samples = samples_of(sections, manuscript.examples)
    roles = {section.role for section in sections if section.pieces}
    if not samples and roles.isdisjoint(("input", "output", "constraints", "interaction")):
        sections = _without_headings(sections, f"{manuscript.title}\n{text}")
    _require_one_problem(sections)
    diagnostics = Diagnostics(manuscript.diagnostics)
    prose = Prose(
        name,
        manuscript.title or _leading_heading(manuscript.pieces, sections),
        tuple(passages_of(sections)),
        tuple(samples),
        *limits_in(text, diagnostics),
        files_in(text),
    )
    return prose, diagnostics.about(name)


def _without_headings(sections: list[Section], text: str) -> list[Section]:
    """A few sentences that someone copied describe the input, if they look like it."""
    pieces = [piece for section in sections for piece in section.pieces]
    if not any(_LIKE_A_RULE.search(piece.text) for piece in pieces):
        causes = (cause for words, cause in _IMPOSTORS.items() if re.search(words, text, re.IGNORECASE))
        raise UsageError(
            next(causes, "it is no statement: it has no Input or Constraints part, and no samples")
        )
    return [Section("output" if _ASKS_FOR_OUTPUT.match(one.text) else "input", "", [one]) for one in pieces]


def _require_one_problem(sections: list[Section]) -> None:
    """Each problem of a set describes its input, and then shows a sample of its own."""
    first_samples = set()
    is_described = False
    for section in (one for one in sections if one.pieces):
        if section.role == "sample_input" and is_described:
            first_samples.add(section.pieces[0].text)
        if section.role in ("input", "sample_input"):
            is_described = section.role == "input"
    if len(first_samples) > 1:
        raise UsageError(f"it holds {len(first_samples)} problems; save or copy one of them")


def _leading_heading(pieces: list[Piece], sections: list[Section]) -> str:
    is_title = (
        pieces and pieces[0].kind == "heading" and all(one.heading != pieces[0].text for one in sections)
    )
    return pieces[0].text if is_title else ""
