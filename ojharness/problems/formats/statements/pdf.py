"""Reads a PDF's text. The size and place of each glyph give exponents, subscripts and columns."""

import ctypes
import math
import re
from collections import Counter
from itertools import groupby
from statistics import median
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ojharness.errors import UsageError
from ojharness.problems.formats.statements.assembly import Manuscript
from ojharness.problems.formats.statements.plain_text import read_plain_text, second_heading

MOST_PAGES = 40
# These three are shares of the size of a line's type.
_SCRIPT_SIZE, _SCRIPT_REACH, _WORD_GAP = 0.86, 0.62, 0.14
_PAGE_MARGIN = 0.1  # The share of a page's height in which headers and footers lie.
_THICKEST_RULE = 3  # In points.
_SAMPLE = "Sample Input\tSample Output"
# TeX's font of large symbols codes them as letters, and hangs them from above the line.
_LARGE_FONT, _LARGE_SYMBOLS, _HANGING = (
    re.compile(rb"CMEX|MathExtension"),
    str.maketrans("PXQY", "∑∑∏∏"),
    0.75,
)
_PAGE_NUMBER = re.compile(r"(?i)(page|страница) \d+( (of|из) \d+)?|\d+( ?/ ?\d+)?")
# TeX and KaTeX draw ≠ as a stroke over =, and hyphenate with a character of their own.
_SPELLINGS = {
    "\u0338=": "≠",
    "=\u0338": "≠",
    "\ue020=": "≠",
    "=\ue020": "≠",
    "\x02": "-",
    "\ufffe": "-",
}


class _Glyph(NamedTuple):
    """A character on a page, in points from the lower left corner."""

    left: float
    right: float
    baseline: float
    size: float
    text: str


class _Line(NamedTuple):
    """The glyphs on one baseline, with those that are raised or lowered from it."""

    baseline: float
    size: float
    glyphs: list[_Glyph]
    rules_above: tuple[tuple[float, float], ...] = ()  # The ends of each rule between it and the line before.


def read_pdf(data: bytes) -> Manuscript:
    try:
        document = pypdfium2.PdfDocument(data)
        if len(document) > MOST_PAGES:
            raise UsageError(f"it has more than the limit of {MOST_PAGES} pages for a statement")
        pages = [(_with_rules(_lines(_glyphs(page)), page), page.get_height()) for page in document]
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged"
        raise UsageError(f"the PDF {cause}") from None
    text = _text_of(_without_margins(pages))
    if not re.search(r"\w", text):
        raise UsageError(
            "the PDF holds no text, only pictures, as a scan does; type the rules in --constraints"
        )
    for drawn, meant in _SPELLINGS.items():
        text = text.replace(drawn, meant)
    return read_plain_text(text, is_flattened=not re.search(r"[_^]\{", text))


def _glyphs(page: pypdfium2.PdfPage) -> list[_Glyph]:
    text, glyphs = page.get_textpage(), []
    x, y, matrix, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    font = ctypes.create_string_buffer(256)
    for index in range(text.count_chars()):
        char = chr(pdfium.FPDFText_GetUnicode(text, index))
        if char.isspace() or char in "\0\u200b":
            continue
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        size = pdfium.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d)
        if size > 0 and abs(matrix.b) <= abs(matrix.a) / 10:  # Not turned, as a picture's credit often is.
            glyph = _Glyph(x.value, box.right, y.value, size, char)
            pdfium.FPDFText_GetFontInfo(text, index, font, len(font), None)
            if _LARGE_FONT.search(font.value):
                glyph = glyph._replace(
                    baseline=y.value - _HANGING * size, text=char.translate(_LARGE_SYMBOLS)
                )
            glyphs.append(glyph)
    return glyphs


def _lines(glyphs: list[_Glyph]) -> list[_Line]:
    """From the top. The largest glyphs found the lines, and smaller ones join the nearest."""
    lines: list[_Line] = []

    def place(glyph: _Glyph) -> tuple[float, float]:
        return -round(glyph.size, 1), round(glyph.baseline, 1)

    for _, run in groupby(sorted(glyphs, key=place), place):
        alike = list(run)
        baseline, size = alike[0].baseline, alike[0].size
        nearest = min(lines, key=lambda line: abs(line.baseline - baseline), default=None)
        if nearest and abs(nearest.baseline - baseline) < _SCRIPT_REACH * nearest.size:
            nearest.glyphs.extend(alike)
        else:
            lines.append(_Line(baseline, size, alike))
    for line in lines:
        line.glyphs.sort(key=lambda glyph: glyph.left)
    return sorted(lines, key=lambda line: -line.baseline)


def _with_rules(lines: list[_Line], page: pypdfium2.PdfPage) -> list[_Line]:
    boxes = [path.get_bounds() for path in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1)]
    rules = [(bottom, (left, right)) for left, bottom, right, top in boxes if top - bottom < _THICKEST_RULE]
    ceilings = [math.inf, *(line.baseline for line in lines)]
    return [
        line._replace(rules_above=tuple(ends for height, ends in rules if line.baseline < height < ceiling))
        for line, ceiling in zip(lines, ceilings, strict=False)
    ]


def _without_margins(pages: list[tuple[list[_Line], float]]) -> list[_Line]:
    """All lines but page numbers, and the headers and footers that pages share."""

    def is_in_margin(line: _Line, height: float) -> bool:
        return not _PAGE_MARGIN < line.baseline / height < 1 - _PAGE_MARGIN

    def wording(line: _Line) -> str:
        return re.sub(r"\d", "", _spelt(line.glyphs, line))

    seen = Counter(wording(line) for lines, height in pages for line in lines if is_in_margin(line, height))
    kept = []
    for lines, height in pages:
        for at, line in enumerate(lines):
            is_apart = (
                at == len(lines) - 1 and at and lines[at - 1].baseline - line.baseline > 2.2 * line.size
            )
            is_indented = line.glyphs[0].left > height / 4  # A sample's last line is not.
            is_number = is_apart and is_indented and _PAGE_NUMBER.fullmatch(_spelt(line.glyphs, line))
            is_shared = (
                is_in_margin(line, height) and seen[wording(line)] > 1 and len(wording(line).strip()) > 5
            )
            if not (is_shared or (is_number and line.baseline < 2 * _PAGE_MARGIN * height)):
                kept.append(line)
    return kept


def _text_of(lines: list[_Line]) -> str:
    """A blank line stands for a wide gap, and a tab for the border between a sample's two columns."""
    rows: list[str] = []
    border = math.inf
    for at, line in enumerate(lines):
        if at and lines[at - 1].baseline - line.baseline > 1.75 * line.size:
            rows.append("")
        row = _spelt(line.glyphs, line)
        left = [glyph for glyph in line.glyphs if glyph.left < border]
        right = line.glyphs[len(left) :]
        if second := second_heading(row):
            border, row = _border(line, len(row[:second].replace(" ", "")), lines[at + 1 : at + 2]), _SAMPLE
        elif (
            left and right and right[0].left - left[-1].right < line.size
        ):  # Running text crosses the border.
            border = math.inf
        elif right:
            is_ruled_off = any(start < border - line.size < border < end for start, end in line.rules_above)
            if is_ruled_off and _SAMPLE not in rows[-2:]:  # One table may hold several samples.
                rows.append(_SAMPLE)
            row = f"{_spelt(left, line)}\t{_spelt(right, line)}"
        rows.append(row)
    return "\n".join(rows)


def _border(heading: _Line, second: int, following: list[_Line]) -> float:
    """Where the answer's column starts. Headings stand at the left of their columns, or in the middle."""
    first, other = heading.glyphs[:second], heading.glyphs[second:]
    if not following or abs(following[0].glyphs[0].left - first[0].left) < 1.5 * heading.size:
        return other[0].left - 1.5 * heading.size
    return (first[0].left + first[-1].right + other[0].left + other[-1].right) / 4 - heading.size / 2


def _spelt(glyphs: list[_Glyph], line: _Line) -> str:
    text, end = "", math.inf
    baseline = median(glyph.baseline for glyph in line.glyphs if glyph.size > _SCRIPT_SIZE * line.size)

    def is_script(glyph: _Glyph) -> bool:
        return glyph.size < _SCRIPT_SIZE * line.size and abs(glyph.baseline - baseline) > 0.08 * line.size

    for are_scripts, members in groupby(glyphs, is_script):
        run = list(members)
        if are_scripts:
            upper, lower = (
                "".join(one.text for one in run if (one.baseline > baseline) == up) for up in (True, False)
            )
            if upper and lower and (not text or run[0].left - end > _WORD_GAP * line.size):
                text += rf" \frac{{{upper}}}{{{lower}}}"
            else:
                text += f"_{{{lower}}}" * bool(lower) + f"^{{{upper}}}" * bool(upper)
            end = max(one.right for one in run)
            continue
        for glyph in run:
            text += " " * (glyph.left - end > _WORD_GAP * glyph.size) + glyph.text
            end = glyph.right
    return text
