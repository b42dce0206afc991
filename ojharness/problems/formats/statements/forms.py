"""Tells which form a statement is in, by its content and then by its name, and chooses the reader."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError
from ojharness.problems.formats.statements.assembly import Manuscript, manuscript_of
from ojharness.problems.formats.statements.files import (
    MAX_PAGE_BYTES,
    MAX_TEXT_BYTES,
    as_text,
    find_file,
    read_text,
)
from ojharness.problems.formats.statements.parts import role_of

_WHOLE_PAGE = re.compile(r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*+<(!doctype\s+html|html|head|body)\b")
_WEB_ARCHIVE = re.compile(rb"(?im)^content-type:\s*multipart/related")
_TAG = re.compile(r"(?i)</(p|div|h[1-6]|pre|li|td)>|<br ?/?>")
_LATEX = re.compile(r"\\(section\*?\{|problemname\b|InputFile\b|begin\{(document|problem|Input)\})")
_MARKDOWN_HEADING = re.compile(r"(?m)^ {0,3}(?:#{1,6} (.+)|\*\*([^*\n]+)\*\*)")
_FENCE = re.compile(r"(?m)^ *(```|~~~)")
_SOURCE_CODE = re.compile(
    r"(?m)^[ \t]*(#\s*include\s*[<\"]|#!/|using namespace |(int|void|fn|func|fun) main\("
    r"|public (static|class) |def \w+\(.*\):"
    r"|import [\w.]+[\w.*, ]*;?$|from [\w.]+ import |print\(|[\w, ]+= *\S.*input\(\))"
)
_OLYMP_HEADER = re.compile(r"\\begin\{problem\}" + r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}" * 5)


def reader_for(
    data: bytes, name: str, diagnostics: Diagnostics, folder: Path | None
) -> Callable[[], Manuscript]:
    """The work of parsing, not yet begun, so that the caller can put limits on it."""
    _require_at_most(len(data), MAX_PAGE_BYTES, "a saved page or a PDF")
    if b"%PDF-" in data[:1024]:
        from ojharness.problems.formats.statements.pdf import read_pdf

        return partial(read_pdf, data)
    if _WEB_ARCHIVE.search(data[:2048]):
        data = _page_in_archive(data)
    data, ending = to_unix(data), Path(name).suffix.lower()
    if b"\0" in data[:4096]:
        raise UsageError("it is a binary file; a statement is a saved page, Markdown, LaTeX, a PDF or text")
    if not (text := as_text(data, name, diagnostics)).strip():
        raise UsageError("it is empty")
    is_markdown = any(role_of(one[1] or one[2]) for one in _MARKDOWN_HEADING.finditer(text[:MAX_TEXT_BYTES]))
    has_tags = bool(_TAG.search(text))
    if _WHOLE_PAGE.match(text) or (has_tags and not is_markdown and ending not in (".md", ".tex")):
        from ojharness.problems.formats.statements.web_page import read_page

        return partial(read_page, text)
    _require_at_most(len(data), MAX_TEXT_BYTES, "a statement")
    if not is_markdown and (ending == ".tex" or _LATEX.search(text)):
        return partial(_read_latex, text, folder)
    if is_markdown or has_tags or _FENCE.search(text):
        return partial(_read_markdown, text, is_flattened=not has_tags and "$" not in text)
    return partial(_read_plain_text, text)


def _require_at_most(size: int, most: int, what: str) -> None:
    if size > most:
        raise UsageError(f"it is larger than the limit of {show_bytes(most)} for {what}")


def _page_in_archive(data: bytes) -> bytes:
    """The page of an .mhtml file, which is its first part."""
    from email.parser import BytesHeaderParser

    parse = BytesHeaderParser().parsebytes
    boundary = parse(data[:2048]).get_boundary("").encode(errors="replace")
    parts = data.split(b"--" + boundary + (b"\r\n" if b"\r\n" in data[:2048] else b"\n"), 2)
    page = parse(parts[1]).get_payload(decode=True) if len(parts) > 1 else None
    if not isinstance(page, bytes):
        raise UsageError("it is a web archive without a page")
    return page


def _read_markdown(text: str, *, is_flattened: bool) -> Manuscript:
    """Without formulas or tags, it may be copied text to which someone has added the headings."""
    from ojharness.problems.formats.statements.flattened import unflattened
    from ojharness.problems.formats.statements.markdown import read_markdown

    manuscript = manuscript_of(read_markdown(text, has_html=True))
    diagnostics = Diagnostics()
    pieces = unflattened(manuscript.pieces, diagnostics) if is_flattened else manuscript.pieces
    return manuscript._replace(pieces=pieces, diagnostics=tuple(diagnostics))


def _read_latex(text: str, folder: Path | None) -> Manuscript:
    from ojharness.problems.formats.statements.tex import read_tex

    def load(name: str) -> str:
        if folder is None:
            raise UsageError("it is not at hand")
        return read_text(Blob(name, str(find_file(name, folder, folder, ["tex"]))), Diagnostics())

    manuscript = manuscript_of(read_tex(text, "en", load, Diagnostics(), is_polygons=r"\InputFile" in text))
    if header := _OLYMP_HEADER.search(text):
        labels = ("input", "output", "time limit", "memory limit")
        lines = [f"{label}: {value}" for label, value in zip(labels, header.groups()[1:], strict=True)]
        return manuscript._replace(margin="\n".join(lines))
    return manuscript


def _read_plain_text(text: str) -> Manuscript:
    from ojharness.problems.formats.statements.plain_text import read_plain_text

    if _SOURCE_CODE.search(text) and not any(role_of(line) == "input" for line in text.split("\n")):
        raise UsageError("it is a program, and no statement")
    return read_plain_text(text)
