"""Reads a statement, in whichever form it is held, as a `Prose`."""

import re
from collections.abc import Callable
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.formats.statements.editions import find_editions
from ojharness.formats.statements.files import read_text
from ojharness.formats.statements.pieces import pieces_of, spelt
from ojharness.formats.statements.sections import passages_of, samples_of, sections_of
from ojharness.formats.statements.tree import Document
from ojharness.model import Problem, Prose


def read_prose(data: bytes, name: str, notes: list[str]) -> Prose:
    """Raises UsageError, with the cause, for what is no statement."""
    text = read_text(Blob.of(data, name), notes)
    return _of_document(_reader_for(name, text)(text), name)


def _reader_for(name: str, text: str) -> Callable[[str], Document]:
    from ojharness.formats.statements.html import read_html
    from ojharness.formats.statements.markdown import read_markdown
    from ojharness.formats.statements.tex import read_tex

    if name.endswith(".tex"):
        return lambda text: read_tex(text, "en", lambda _: "", [])
    if re.search(r"\.html?$", name):
        return read_html
    return lambda text: read_markdown(text, has_html=True)


def _of_document(document: Document, name: str) -> Prose:
    sections = sections_of(pieces_of(document.body.children))
    title = spelt([document.title]) if document.title else ""
    return Prose(name, title, tuple(passages_of(sections)), tuple(document.examples or samples_of(sections)))


def prose_of(problem: Problem, notes: list[str]) -> Prose | None:
    """The statement that was named, or else the problem's own. One that cannot be read only gives a note."""
    if problem.prose or not problem.reads_own_statement or not problem.folders:
        return problem.prose
    try:
        for path in sorted(Path(problem.folders[0]).glob("statement.*")):
            return read_prose(path.read_bytes(), str(path), notes)
        for edition in find_editions(problem, notes):
            return _of_document(edition.read([]), edition.name)
    except UsageError as error:
        notes.append(f"the statement was not read: {error}")
    return None
