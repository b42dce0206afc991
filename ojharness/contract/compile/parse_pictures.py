"""A line with a list in brackets or with commas, taken apart into plain lines and their pictures."""

import re
from typing import NamedTuple

from ojharness.base.yamlnodes import Node
from ojharness.contract.compile.parse_domain import NAME
from ojharness.contract.language.faults import quote
from ojharness.contract.language.pictured_lines import values_of
from ojharness.contract.language.pictures import PUNCTUATION, Picture, cut_line, join_line
from ojharness.contract.language.tree import Line, Repeat

_VALUE = rf'(?:"{NAME.pattern}"|{NAME.pattern})'
_COUNT = r"\[([^\[\]]*)\]"
_ARRAY = rf"({_VALUE})(?:{_COUNT})?(, ?)\.\.\."
_BARE = re.compile(_ARRAY)
_BRACKETED = re.compile(rf"\[{_ARRAY}\]")
_RECORD = re.compile(rf"\[{_VALUE}(?:(, ?){_VALUE})*\]")
_NESTED = re.compile(rf"\[({NAME.pattern})(?:{_COUNT})?: ?(\[(?:[^\[\]]|\[[^\[\]]*\])*\])(, ?)\.\.\.\]")
_SINGLE = re.compile(_VALUE)
_FIXED = re.compile(r"""'([^']+)'|([^\w\[\]'".])""")
_QUOTED_OR_DOTS = re.compile(r"""'[^']*'|"[^"]*"|(, ?\.\.\.)""")
_FORMS = '[a,...], a,..., ["s"[n],...], [edges:[u,v],...] or [grid:[row,...],...]'


class Piece(NamedTuple):
    """One value or list of the line."""

    picture: Picture
    names: tuple[str, ...]  # Of its values.
    length: str | None = None  # The count of the array, if the values form one.
    rows: str = ""  # The name of a list of lists.
    row_count: str = ""

    @property
    def plain(self) -> str:
        """The plain line that has the same values, or those of one row."""
        return " ".join(self.names) if self.length is None else f"{self.names[0]}[{self.length}]"

    @property
    def counts(self) -> dict[str, str]:
        """The text of each count, under what it measures."""
        count = (self.length or "").strip()
        return {"length": self.row_count.strip(), "width": count} if self.rows else {"length": count}


def has_punctuated_list(text: str) -> bool:
    return any(_QUOTED_OR_DOTS.findall(text))


def pieces_of(node: Node) -> list[Piece]:
    text, at, fixed = " ".join(node.text().split()), 0, ""
    pieces: list[Piece] = []
    while at < len(text):
        if found := _piece_at(text, at):
            piece, at = found
            pieces.append(piece._replace(picture=piece.picture._replace(before=fixed)))
            fixed = ""
        elif (match := _FIXED.match(text, at)) and match[0].isprintable():
            fixed, at = fixed + (match[1] or match[2]), match.end()
        else:
            raise node.error(f"expected a value or a list such as {_FORMS}, found {quote(text[at:])}")
    for piece in pieces:
        if piece.picture.is_bare and (fixed or piece is not pieces[-1]):
            raise node.error(f"without brackets, '{piece.names[0]}' takes the rest of its line")
    pieces[-1] = pieces[-1]._replace(picture=pieces[-1].picture._replace(after=fixed))
    _refuse_unclear_cuts(pieces, node)
    return pieces


def _piece_at(text: str, at: int) -> tuple[Piece, int] | None:
    """The value or list that begins at an offset, and where it ends."""
    if nested := _NESTED.match(text, at):
        rows, row_count, row, separator = nested.groups("")
        if array := _BRACKETED.fullmatch(row):
            piece = _piece([array[1]], (separator, array[3]), array[2] or "")
        elif record := _RECORD.fullmatch(row):
            piece = _piece(_SINGLE.findall(row), (separator, record[1] or separator))
        else:
            return None
        return piece._replace(rows=rows, row_count=row_count), nested.end()
    if array := _BRACKETED.match(text, at) or _BARE.match(text, at):
        return _piece([array[1]], (array[3],), array[2] or "", is_bare=array.re is _BARE), array.end()
    single = _SINGLE.match(text, at)
    return (_piece([single[0]], ()), single.end()) if single else None


def _piece(
    values: list[str], separators: tuple[str, ...], count: str | None = None, *, is_bare: bool = False
) -> Piece:
    quoted = tuple(value.startswith('"') for value in values)
    picture = Picture(separators=separators, quoted=quoted, is_bare=is_bare)
    return Piece(picture, tuple(value.strip('"') for value in values), count)


def _refuse_unclear_cuts(pieces: list[Piece], node: Node) -> None:
    """Refuses a line in which a value would run into the text beside it."""
    pictures = [piece.picture for piece in pieces]
    values = [("0", ["0"], [["0"]])[len(picture.separators)] for picture in pictures]
    try:
        cut_line(join_line(values, pictures), pictures)
    except ValueError:
        raise node.error("beside a list with commas, values are set apart by spaces, ',' or '='") from None


def refuse_punctuation(item: Line | Repeat, picture: Picture, node: Node) -> None:
    """Refuses a value that a reader could not tell from the punctuation around it."""
    for value, is_quoted in zip(values_of(item), picture.quoted, strict=True):
        if value.domain.ends_line:
            raise node.error(f"'{value.name}' may be empty or hold spaces, so it needs a line of its own")
        for char in '"' if is_quoted else PUNCTUATION:
            if value.domain.may_continue_with(char):
                raise node.error(f"'{value.name}' may hold {quote(char)}, which is punctuation on this line")
