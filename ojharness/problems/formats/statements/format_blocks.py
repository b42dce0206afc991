"""Finds an input's format block where the source has set its lines as ordinary paragraphs."""

import re

from ojharness.problems.formats.statements.pieces import Piece

_NAME = r"(?:[A-Za-z]{1,2}|[A-Za-z]+(?=[_\d]))[\d,]*(?:_\{[^{}]*\}+|_\w|[-−+]\d|,[A-Za-z])*"
_DOTS = r"[…⋯⋮:.]+|\\?[lcv]?dots"
_FORMAT_LINE = re.compile(rf"(?:(?>\$[^$]+\$|(?:{_NAME}|\d+)(?![A-Za-z](?![_\d]))|{_DOTS}) *)+")
_LOOSE_LINE = re.compile(r"(?a)\w+( \w+)?|(?!.*[a-z]{4}).{1,40}(…|⋯|\.\.).{1,20}")
_RELATION = re.compile(r"[≤≦⩽<>≥=≠]|\\[lg]eq?(?![a-z])|\\(lt|neq?|in)(?![a-z])")


def with_format_blocks(pieces: list[Piece]) -> list[Piece]:
    """Of the Input part: each run of paragraphs that hold only names and dots becomes a block."""
    merged: list[Piece] = []
    is_in_block = False
    for piece in pieces:
        is_announced = is_in_block or (bool(merged) and merged[-1].text.endswith(":"))
        is_line = piece.kind == "paragraph" and is_format_line(piece.text, is_announced=is_announced)
        if is_line:
            piece = Piece("block", f"{merged.pop().text}\n{piece.text}" if is_in_block else piece.text)
        merged.append(piece)
        is_in_block = is_line
    return merged


def is_format_line(line: str, *, is_announced: bool = False) -> bool:
    """Where a format `is_announced`, a word or two will do, and so will anything short around dots."""
    if _RELATION.search(line) or re.search(r"[A-Za-z$][:.]$", line):
        return False
    return bool(_FORMAT_LINE.fullmatch(line) or (is_announced and _LOOSE_LINE.fullmatch(line)))
