"""A problem's statement in each of its languages."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node as YamlNode
from ojharness.base.yamlnodes import parse_yaml
from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.package_paths import note_on_link_out
from ojharness.problems.formats.statements.conversion import convert_image
from ojharness.problems.formats.statements.files import Image, find_file, find_image, is_within, read_text
from ojharness.problems.formats.statements.markdown import read_markdown
from ojharness.problems.formats.statements.polygon import LANGUAGE_CODES, polygon_statements, whole_statement
from ojharness.problems.formats.statements.tex import read_tex
from ojharness.problems.formats.statements.tree import DocNode, Document

_CODE = r"(?:\.([a-z]{2,3})(?:[-_]([a-z]{2}))?)?"
_FORMATS = (".md", ".tex", ".pdf")  # The best first.
_DEEPEST = 40  # Nodes within nodes. Every walk over the tree is recursive.


class Edition(Struct, frozen=True):
    """The statement in one language."""

    language: str  # Such as "en" or "pt-BR".
    path: Path
    root: Path  # Nothing outside this folder is read for it.
    kind: str  # That of its problem.

    @property
    def format(self) -> str:
        return self.path.suffix.lower()

    @property
    def name(self) -> str:
        """For messages."""
        return f"{self.path.parent.name}/{self.path.name}" if self.kind == "polygon" else self.path.name

    def title(self, problem: Problem) -> str:
        """As plain text on one line: the problem's name, unless this is a translation with its own."""
        names = self.setting("name")
        given = names.fields().get(self.language) if names and isinstance(names.value, dict) else None
        title = given.text() if given else ""
        is_markup = self.format == ".tex" and re.search(r"[\\$]", problem.name)
        is_named = problem.name not in ("", problem.id) and not is_markup
        if not title and not (self.language == "en" and is_named):
            with suppress(UsageError):
                plain = (
                    re.search(r"(?m)^%%\s*plainproblemname:(.*)", self.text(Diagnostics()))
                    if self.format == ".tex"
                    else None
                )
                title = plain[1] if plain else (self.read(Diagnostics()).title or DocNode("group")).plain_text
        return " ".join((title or problem.name or problem.id).split())

    def text(self, diagnostics: Diagnostics) -> str:
        """Its source, with a package's constants filled in."""
        if self.kind == "polygon":
            return whole_statement(self.path, lambda name: self._load(name, diagnostics))
        text = read_text(Blob(self.path.name, str(self.path)), diagnostics)
        if self.kind == "library-checker":
            from ojharness.problems.formats.library_checker.task import in_language

            return in_language(text, self.language, self.root)
        constants = Constants(self.setting("constants"))
        return constants.in_statement(Blob.of(text.encode(), self.path.name)).read().decode()

    def read(self, diagnostics: Diagnostics) -> Document:
        """Raises UsageError, with the cause, if it cannot be read at all."""
        if self.format == ".pdf":
            raise UsageError("it is a PDF")
        text = self.text(diagnostics)
        try:
            if self.format == ".md":
                document = read_markdown(text, has_title=self.kind not in ("kattis", "library-checker"))
            else:
                is_polygons = self.kind == "polygon"
                document = read_tex(
                    text,
                    self.language,
                    lambda name: self._load(name, diagnostics),
                    diagnostics,
                    is_polygons=is_polygons,
                )
            if max(document.body.depth, document.title.depth if document.title else 0) <= _DEEPEST:
                return document
        except RecursionError:
            pass
        raise UsageError(f"it is nested more than {_DEEPEST} deep")

    def image(self, name: str, kinds: Sequence[str]) -> Image:
        """In one of those kinds, or else UsageError."""
        image = find_image(name, self.path.parent, self.root, kinds)
        return image if image.kind in kinds else convert_image(image)

    def setting(self, key: str) -> YamlNode | None:
        """From the problem.yaml of a Kattis package."""
        spec = self.root / "problem.yaml"
        if self.kind != "kattis" or not spec.is_file():
            return None
        root = parse_yaml(Blob.file(spec).read(), str(spec))
        return root.fields().get(key) if isinstance(root.value, dict) else None

    def _load(self, name: str, diagnostics: Diagnostics) -> str:
        return read_text(Blob(name, str(find_file(name, self.path.parent, self.root, ["tex"]))), diagnostics)


def find_editions(
    problem: Problem, diagnostics: Diagnostics, endings: Sequence[str] = _FORMATS
) -> list[Edition]:
    """English comes first. A file that names no language is taken to be in English."""
    if not problem.folders:
        return []
    root = Path(problem.folders[0])
    if problem.kind == "kattis":
        paths = _by_language([root / "statement", root / "problem_statement"], "problem", endings)
    elif problem.kind == "polygon":
        paths = polygon_statements(root, diagnostics)
    elif problem.kind == "cms":
        paths = _of_cms_task(root, problem)
    elif problem.kind == "library-checker" and problem.statement:
        from ojharness.problems.formats.library_checker.task import languages_of

        paths = dict.fromkeys(languages_of(read_text(problem.statement, Diagnostics())), root / "task.md")
    elif problem.statement and problem.statement.path:
        main = Path(problem.statement.path)
        paths = _by_language([main.parent], main.stem, endings) | {"en": main}
    else:
        is_lone_spec = any(path.stem == problem.id for path in root.glob("*.y*ml"))
        paths = _by_language([root], problem.id if is_lone_spec else "statement", endings)
    if problem.is_package and not paths:
        paths = _by_language([root], "statement", endings)
    editions = []
    for language in sorted(paths, key=lambda code: (code.partition("-")[0] != "en", code)):
        # The loader has vouched for the main one, which may be a link to another part of a workspace.
        is_main = problem.statement and problem.statement.path == str(paths[language])
        if is_main or is_within(paths[language], root):
            editions.append(Edition(language, paths[language], root, problem.kind))
        else:
            diagnostics.note(note_on_link_out(paths[language]))
    return editions


def _candidates(folders: list[Path], endings: Sequence[str] = _FORMATS) -> list[Path]:
    paths = [path for folder in folders for path in sorted(folder.glob("*")) if path.is_file()]
    return [path for ending in endings for path in paths if path.suffix.lower() == ending]


def _of_cms_task(root: Path, problem: Problem) -> dict[str, Path]:
    """Each is named after its language, or `testo` or `statement`."""
    codes = LANGUAGE_CODES | {"statement": "en", "testo": "it"}
    folders = [path for path in sorted(root.glob("*")) if path.name.lower() in ("statement", "testo")]
    named = [path for path in _candidates(folders) if path.stem.lower() in codes]
    if sources := [path for path in named if path.suffix.lower() != ".pdf"]:
        named = sources  # The PDFs were built from them.
    elif problem.statement and problem.statement.path:
        return {"en": Path(problem.statement.path)}
    return {codes[path.stem.lower()]: path for path in reversed(named)}


def _by_language(folders: list[Path], stem: str, endings: Sequence[str]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in _candidates(folders, endings):
        if match := re.fullmatch(re.escape(stem) + _CODE, path.stem, re.IGNORECASE):
            region = f"-{match[2].upper()}" if match[2] else ""
            found.setdefault((match[1] or "en").lower() + region, path)
    return found
