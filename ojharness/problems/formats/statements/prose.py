"""Reads a statement, in whichever form it is held, as a `Prose`.

Every search asks for its problem's statement, and many have none, so the readers are imported when needed.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ojharness.base.blobs import start_of
from ojharness.base.bounded import call_bounded
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.model import MIB, Problem, Prose
from ojharness.problems.formats.statements.files import ENDINGS, MAX_PAGE_BYTES

if TYPE_CHECKING:
    from ojharness.problems.formats.statements.editions import Edition

_MOST_SECONDS, _MOST_BYTES = 2.0, 1024 * MIB
_Reading = Callable[[], tuple[Prose, Diagnostics]]  # It gives a statement, and notes on it.


def read_prose(data: bytes, name: str, diagnostics: Diagnostics, folder: Path | None = None) -> Prose:
    """Raises UsageError, with the name and the cause, for what is no statement.

    LaTeX may take in files from `folder`, and from nowhere else.
    """
    from ojharness.problems.formats.statements.assembly import assemble
    from ojharness.problems.formats.statements.forms import reader_for

    try:
        read = reader_for(data, name, diagnostics, folder)
        return _bounded(lambda: assemble(read(), name), diagnostics)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None


def read_prose_file(path: Path, diagnostics: Diagnostics) -> Prose:
    return read_prose(start_of(path, MAX_PAGE_BYTES + 1), str(path), diagnostics, path.parent)


def prose_of(problem: Problem, diagnostics: Diagnostics) -> Prose | None:
    """The statement that was named, or else the problem's own. One that cannot be read only gives a note."""
    if problem.prose or not problem.reads_own_statement:
        return problem.prose
    if problem.kind == "folder" and not any(map(_has_statement_file, problem.folders[:1])):
        return None
    from ojharness.problems.formats.statements.editions import find_editions

    try:
        edition = next(iter(find_editions(problem, diagnostics, ENDINGS)), None)
        if edition is None:
            return None
        if problem.is_package and edition.format in (".tex", ".md", ".json"):
            return _of_package(edition)
        shown = os.path.relpath(edition.path) if edition.path.is_relative_to(Path.cwd()) else edition.path
        return read_prose_file(Path(shown), diagnostics)
    except UsageError as error:
        diagnostics.note(f"the statement was not read: {error}")
        return None


def _has_statement_file(folder: str) -> bool:
    return any(path.name.lower().startswith("statement.") for path in Path(folder).glob("*"))


def _of_package(edition: Edition) -> Prose:
    """A package's source may need its constants and its other files."""
    from ojharness.problems.formats.statements.assembly import assemble, manuscript_of

    unheard = Diagnostics()
    try:
        return _bounded(lambda: assemble(manuscript_of(edition.read(unheard)), edition.name), unheard)
    except UsageError as error:
        raise UsageError(f"{edition.name}: {error}") from None


def _bounded(read: _Reading, diagnostics: Diagnostics) -> Prose:
    prose, of_reading = call_bounded(partial(_unless_too_deep, read), _MOST_SECONDS, _MOST_BYTES)
    diagnostics.extend(of_reading)
    return prose


def _unless_too_deep(read: _Reading) -> tuple[Prose, Diagnostics]:
    try:
        return read()
    except RecursionError:
        raise UsageError("it is nested too deeply for a statement") from None
