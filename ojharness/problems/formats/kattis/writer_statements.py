"""The statement folder of an exported package. It is LaTeX in both versions: BAPCtools builds no other."""

import re
import unicodedata
from contextlib import suppress

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import is_litter
from ojharness.model import Problem
from ojharness.problems.formats.kattis.latex import LatexWriter, escape
from ojharness.problems.formats.statements.editions import Edition, find_editions
from ojharness.problems.formats.statements.files import Image, is_within
from ojharness.problems.formats.statements.headings import example_table, word_for
from ojharness.problems.formats.statements.interactions import find_interactions
from ojharness.problems.formats.statements.outline import outline
from ojharness.problems.formats.statements.scoring import add_subtasks, place_of_samples
from ojharness.problems.formats.statements.tree import DocNode, Document, heading_node

_LATEX_IMAGES = ("png", "jpg", "pdf")
_PACKAGE_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
_LANGUAGES_OF_BAPCTOOLS = ("da", "de", "en", "es", "fr", "id", "is", "nl")
# What a package's own LaTeX may use, and the class of problemtools or of BAPCtools does not have.
_NOT_IN_LEGACY = r"\\begin\{(tikzpicture|Explanation|tabularx)\}|\\(timelimit|num|SI|qty|multirow|epigraph)\b"
_NOT_IN_MODERN = r"\\begin\{(longtable|Verbatim)\}|\\(ifplastex|includesample|subfigure|multirow|epigraph)\b"
_IN_NEITHER = r"\\displaysample|\\(input|include\w*|\w+input\w*|illustration\{.*\})(\[.*\])?\{(\.\.)?/"
_OLD_FONTS = {"rm": "rmfamily", "sf": "sffamily", "tt": "ttfamily", "bf": "bfseries", "it": "itshape"}
_NOT_IN_BAPCTOOLS = {
    "sout": r"\providecommand{\sout}[1]{\leavevmode\rlap{\raisebox{1ex}{\underline{\hphantom{#1}}}}#1}",
    **{
        name: rf"\def\{name}{{\csname @fontswitch\endcsname\{switch}\math{name}}}"
        for name, switch in _OLD_FONTS.items()
    },
    "cal": r"\def\cal{\csname @fontswitch\endcsname\relax\mathcal}",
    "sc": r"\def\sc{\scshape}",
}
# Without it, pdfLaTeX stops at the first character that its fonts lack.
_FOR_ANY_CHARACTER = r"\expandafter\def\csname UTFviii@undefined@err\endcsname#1{?}"
_BEYOND_PDFLATEX = re.compile("[^\0-\u017f\u0218-\u021b–—‘’‚“”„†‡•…‰‹›€№™]")


def titles(problem: Problem) -> dict[str, str]:
    """The title in each language that `statement_files` writes."""
    found = {edition.language: edition.title(problem) for edition in find_editions(problem, Diagnostics())}
    return found or {"en": problem.name or problem.id}


def statement_files(problem: Problem, version: str, diagnostics: Diagnostics) -> dict[str, bytes]:
    """Every file of the folder, by its path in the package. `version` is "legacy" or "2025-09"."""
    folder = _StatementFolder(problem, is_legacy=version == "legacy")
    editions = find_editions(problem, diagnostics)
    if not editions:
        told = "the contract" if problem.input else "little but the title"
        diagnostics.note(f"there is no statement, so the package's holds {told}")
        folder.add_outline("en", problem.name or problem.id, diagnostics)
    for edition in editions:
        own = Diagnostics()
        folder.add(edition, own)
        diagnostics.extend(own.about(edition.name))
    if folder.is_legacy:
        return {f"problem_statement/{name}": data for name, data in folder.files.items()}
    for language in (one.language for one in editions if one.language not in _LANGUAGES_OF_BAPCTOOLS):
        diagnostics.note(
            f"to print the statement in '{language}', BAPCtools needs your latex/lang/{language}.tex"
        )
    return {f"statement/{name}": data for name, data in folder.files.items()}


class _StatementFolder:
    """Collects the statements and what they need."""

    def __init__(self, problem: Problem, *, is_legacy: bool) -> None:
        self._problem = problem
        self.is_legacy = is_legacy
        self.files: dict[str, bytes] = {}

    def add(self, edition: Edition, diagnostics: Diagnostics) -> None:
        title = edition.title(self._problem)
        try:
            if edition.format == ".pdf":
                self._add_pdf(edition, title, diagnostics)
            elif not (
                edition.kind == "kattis"
                and edition.format == ".tex"
                and self._copy(edition, title, diagnostics)
            ):
                self._convert(edition.read(diagnostics), edition, edition.language, title, diagnostics)
        except UsageError as error:
            diagnostics.note(f"it is left out: {error}")
            self.add_outline(edition.language, title, diagnostics)

    def add_outline(self, language: str, title: str, diagnostics: Diagnostics) -> None:
        self._convert(outline(self._problem), None, language, title, diagnostics)

    def _add_pdf(self, edition: Edition, title: str, diagnostics: Diagnostics) -> None:
        self.files[f"problem.{edition.language}.pdf"] = Blob.file(edition.path).read()
        if self.is_legacy:
            diagnostics.note("it stays a PDF; problemtools needs LaTeX, so that holds little but the title")
            self.add_outline(edition.language, title, diagnostics)
        else:
            diagnostics.note("it stays a PDF, which the format allows and BAPCtools does not")

    def _copy(self, edition: Edition, title: str, diagnostics: Diagnostics) -> bool:
        """A package's own LaTeX stays as it is, unless the other version's tool could not set it."""
        text = edition.text(diagnostics)
        lacking = f"{_NOT_IN_LEGACY if self.is_legacy else _NOT_IN_MODERN}|{_IN_NEITHER}"
        if found := re.search(lacking, re.sub(r"(?<!\\)%.*", "", text)):
            diagnostics.note(f"it is rewritten in plainer LaTeX, since it uses {found[0]}")
            return False
        if self.is_legacy:  # There the samples always come last.
            text = re.sub(r"\\(nextsample|remainingsamples)\b(\{\})?", "", text)
        text = re.sub(r"(?m)^%%\s*plainproblemname:.*\n", "", text)
        text = re.sub(r"\\problemname\{\s*(\\problemyamlname)?\s*\}", "", text)
        has_name = r"\problemname" in text
        self._add_latex(edition.language, title, text, diagnostics, has_name=has_name)
        for path in sorted(edition.path.parent.rglob("*")):
            relative = path.relative_to(edition.path.parent)
            is_statement = re.fullmatch(r"(problem|solution|problem-slide)(\..+)?\.(tex|md)", path.name)
            is_built = re.fullmatch(r"(problem|solution|problem-slide)\.[\w-]+\.pdf", path.name)
            if not path.is_file() or is_statement or is_built or any(map(is_litter, relative.parts)):
                continue
            if is_within(path, edition.root) and all(map(_PACKAGE_NAME.fullmatch, relative.parts)):
                self.files[relative.as_posix()] = Blob.file(path).read()
            else:
                diagnostics.note(
                    f"{relative} is left out: a package allows neither such a name nor a link out of it"
                )
        return True

    def _convert(
        self, document: Document, edition: Edition | None, language: str, title: str, diagnostics: Diagnostics
    ) -> None:
        def include(node: DocNode) -> str:
            assert edition, "an outline has no images"
            try:
                image = edition.image(node.target, _LATEX_IMAGES)
            except UsageError as error:
                diagnostics.note(f"the image {node.target} is left out: {error}")
                with suppress(UsageError):  # Whoever mends the package will want it.
                    self._add_image(edition.image(node.target, ("svg", "gif", "webp", "bmp", "eps")))
                return ""
            width = min(max(node.width or image.width or 0.6, 0.01), 0.95)
            size = rf"width={width:.2f}\textwidth" + r",height=0.8\textheight,keepaspectratio" * image.is_tall
            return rf"\includegraphics[{size}]{{{self._add_image(image)}}}"

        add_subtasks(document.body, self._problem, language, diagnostics)
        if self._problem.interactor and len(document.examples) > len(find_interactions(self._problem)):
            blocks = document.body.children  # No file of the package can hold them.
            at = place_of_samples(blocks)
            tables = [example_table(given, answer, language) for given, answer in document.examples]
            blocks[at:at] = [heading_node(word_for("examples", language)), *tables]
        body = LatexWriter(include, diagnostics, places_samples=not self.is_legacy).write(document.body)
        self._add_latex(language, title, body, diagnostics, has_name=False)

    def _add_latex(
        self, language: str, title: str, body: str, diagnostics: Diagnostics, *, has_name: bool
    ) -> None:
        lines = [] if has_name else [rf"\problemname{{{escape(title)}}}"]
        if self.is_legacy and f"\\problemname{{{title}}}\n" not in "\n".join([*lines, body]):
            lines.append(f"%% plainproblemname: {title}")  # problemtools takes the name from here.
        if not self.is_legacy:
            lines[:0] = [line for name, line in _NOT_IN_BAPCTOOLS.items() if re.search(rf"\\{name}\b", body)]
            if re.search(r"[%#{}\\]", title):
                diagnostics.note("BAPCtools cannot print a problem whose name has one of % # { } \\")
        if lacking := "".join(dict.fromkeys(_BEYOND_PDFLATEX.findall("".join([*lines, body]))))[:8]:
            if self.is_legacy:
                diagnostics.note(
                    f"problemtools prints characters such as {lacking} only if its fonts have them"
                )
            else:
                lines.insert(0, _FOR_ANY_CHARACTER)
                diagnostics.note(f"pdfLaTeX, which BAPCtools runs, prints ? for characters such as {lacking}")
        text = "\n".join([*lines, "", body]).strip() + "\n"
        self.files[f"problem.{language}.tex"] = text.encode()

    def _add_image(self, image: Image) -> str:
        """Under a name that packages and LaTeX allow, and that no other picture has."""
        unaccented = unicodedata.normalize("NFKD", image.path.stem).encode("ascii", "ignore").decode()
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", unaccented).strip("-")[:100]
        stem = "image" if stem in ("", "problem") else stem
        name, number = f"{stem}.{image.kind}", 1
        while self.files.setdefault(name, image.data) != image.data:
            number += 1
            name = f"{stem}-{number}.{image.kind}"
        return name
