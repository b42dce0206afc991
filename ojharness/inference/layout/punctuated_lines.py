"""The layout of lines with lists in brackets or with commas, such as `nums = [2,7], target = 9`.

Such a line becomes one shape for each value and list, each with a `Picture`. A list that no earlier number
counts gets a count that is not written, so its length is guessed and varied as any other size.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ojharness.base.encodings import is_utf8
from ojharness.contract.language.pictures import Picture, cut_line
from ojharness.inference.layout.formulas import LESS_ONE, NAME, Formula, Numbers, formulas, is_position
from ojharness.inference.layout.line_shapes import NUMBER
from ojharness.inference.layout.shapes import Layout, LineShape, ListShape, Rest, Run, Shape
from ojharness.inference.layout.walk import note_integers

_LINE = 0.65  # The cost of such a line, which is just below that of one word.
_ANY_ROW = 2.2  # For rows of any number of values with commas, which fit a lone number too.

_WORD = r'"[^\s"]+"|[\w.+#*-]+'
_ROW = rf"\[ ?(?:(?:{_WORD})(?: ?, ?(?:{_WORD}))* ?)?\]"
_PIECE = re.compile(
    r"(?P<before>(?:, ?| )?(?:[A-Za-z_]\w* ?= ?)?)"
    rf"(?:(?P<rows>\[ ?{_ROW}(?: ?, ?{_ROW})* ?\])|(?P<list>{_ROW})|(?P<value>{_WORD}))",
    re.ASCII,
)
_BARE = re.compile(rf"(?P<before>(?:[A-Za-z_]\w* ?= ?)?)(?P<list>(?:{_WORD})(?:, ?(?:{_WORD}))*)", re.ASCII)
_MARK = re.compile(rb"[\[,=]")
_QUOTED = re.compile(r'"[^"]*"')
_MOST_PIECES = 12
_WIDEST_RECORD = 4  # Wider rows of one width are arrays.
_MOST_JOINED = 6  # So many values with commas are one joined word, each with a range of its own.
_SHORTEST_LONE = 3  # On a line that is seen only once, so many values with commas are a list.


def punctuated_layout(
    lines: Sequence[bytes],
    numbers: Sequence[Numbers],
    place: str,
    *,
    is_repeated: bool,
    has_twin: bool = False,
) -> tuple[float, Layout] | None:
    """The cost and the shapes that all these lines share, if they are punctuated alike.

    `numbers` are the integers that come before each line. `is_repeated` says that a file may have more such
    lines than these, and `has_twin` that a line next to them has as many commas.
    """
    if not any(map(_MARK.search, lines)) or not all(map(is_utf8, lines)):
        return None
    texts = [line.decode().strip() for line in lines]
    for pictures in filter(None, (_bare_pictures(texts), _pictures(texts))):
        try:
            pieces = [cut_line(text, pictures) for text in texts]
        except ValueError:
            continue
        builder = _Builder(numbers, place)
        first = pictures[0]
        if first.is_bare and not builder.is_bare_list(
            first, [line[0] for line in pieces], is_repeated, has_twin
        ):
            continue
        for picture, values in zip(pictures, zip(*pieces, strict=True), strict=True):
            builder.add(picture, values)
        is_any_row = is_repeated and first.is_bare and len(builder.shapes) > 1
        return _LINE + _ANY_ROW * is_any_row, tuple(builder.shapes)
    return None


def _bare_pictures(texts: Sequence[str]) -> list[Picture]:
    match = _BARE.fullmatch(max(texts, key=lambda text: text.count(",")))
    if not match or "," not in match["list"]:
        return []
    return [Picture(match["before"], "", (_separator(match["list"]),), (match["list"][0] == '"',), True)]


def _pictures(texts: Sequence[str]) -> list[Picture]:
    """A picture for each piece, after the line in which that piece shows the most."""
    lines = [_pieces(text) for text in texts]
    if len(set(map(len, lines))) > 1 or not lines[0]:
        return []
    pictures, is_telling = [], False
    for matches in zip(*lines, strict=True):
        match = max(matches, key=lambda one: (one["rows"] is not None, one[0].count(","), len(one[0])))
        text = match["rows"] or match["list"] or match["value"]
        rows = [_QUOTED.sub('""', row) for row in re.findall(_ROW, text, re.ASCII)]
        widest = max(rows, key=lambda row: (row.count(","), len(row)), default=text)
        separators: tuple[str, ...] = (_separator(widest),) if rows else ()
        if match["rows"]:
            between = re.search(r"\] ?(, ?)\[", text)
            outer = between[1] if between else separators[0]
            separators = outer, separators[0] if "," in widest else outer
        quoted = [word.strip("[ ").startswith('"') for word in (widest.split(",") if rows else [text])]
        is_mixed = bool(match["rows"]) and len(set(quoted)) > 1
        pictures.append(Picture(match["before"], None, separators, tuple(quoted if is_mixed else quoted[:1])))
        # Words such as `[]` and `[a]` may be a text in their own right.
        is_telling |= "=" in match["before"] or (bool(rows) and bool(re.search(r'[0-9,"]', text)))
    return [*pictures[:-1], pictures[-1]._replace(after="")] if is_telling and _are_writable(pictures) else []


def _are_writable(pictures: Sequence[Picture]) -> bool:
    """Whether a spec can say them. On a line without a list, each value must have its label."""
    return any(one.separators for one in pictures) or all("=" in one.before for one in pictures)


def _pieces(text: str) -> list[re.Match[str]]:
    """The values and lists of a line, each with the text before it. None if it is not made of those."""
    matches: list[re.Match[str]] = []
    at = 0
    while at < len(text):
        match = _PIECE.match(text, at)
        if not match or len(matches) == _MOST_PIECES or bool(at) != match["before"].startswith((",", " ")):
            return []
        matches.append(match)
        at = match.end()
    return matches


def _separator(text: str) -> str:
    return ", " if ", " in text else ","


class _Builder:
    """Makes the shapes of one line. Each `values` has what one piece holds in each of the lines."""

    def __init__(self, numbers: Sequence[Numbers], place: str) -> None:
        self.shapes: list[Shape] = []
        self._numbers, self._place = [dict(one) for one in numbers], place

    def is_bare_list(
        self, picture: Picture, values: Sequence[list[str]], is_repeated: bool, has_twin: bool
    ) -> bool:
        """Whether values with commas are a list, and neither a sentence nor a record such as `x,y`."""
        lengths = [*map(len, values)]
        kinds = {bool(NUMBER.fullmatch(word.encode())) for words in values for word in words}
        is_spaced = picture.separators != (",",)
        if len(kinds) > 1 and not picture.quoted[0]:
            return False
        if len(set(lengths)) > 1 or lengths[0] > _MOST_JOINED or picture.before:
            return True
        if is_spaced and kinds == {True}:
            return True
        is_lone = len(values) == 1 and lengths[0] >= _SHORTEST_LONE and not has_twin
        return not is_repeated and (is_lone or self._known_count(lengths) is not None)

    def add(self, picture: Picture, values: Sequence[Any]) -> None:
        if not picture.separators:
            name = self._name()
            self.shapes.append(LineShape((name,), picture=picture))
            for known, word in zip(self._numbers, values, strict=True):
                note_integers([name], [word.encode()], known)
            return
        lengths = [*map(len, values)]
        is_constant = picture.is_bare and len(values) > 1 and len(set(lengths)) == 1
        fixed = Formula.of(lengths[0]) if is_constant else None
        count = self._known_count(lengths) or fixed or self._implied_count("length", lengths)
        if len(picture.separators) == 1:
            self.shapes.append(LineShape((), Run(self._name(), count), picture=picture))
            return
        row = self._row(picture, values)
        quoted = picture.quoted * len(row.head) if row.head and len(picture.quoted) == 1 else picture.quoted
        self.shapes.append(ListShape(self._name(), count, (row,), picture._replace(quoted=quoted)))

    def _row(self, picture: Picture, values: Sequence[list[list[str]]]) -> LineShape:
        """The shape of the rows of a list of lists: records, the rows of a grid, or arrays of any length."""
        name = f"{self._name()}_0"
        widths = [{len(row) for row in rows} for rows in values]
        every = set[int]().union(*widths)
        if len(picture.quoted) > 1:
            return LineShape(tuple(f"{name}_{at}" for at in range(len(picture.quoted))))
        if any(len(own) > 1 for own in widths) or every == {0}:
            return LineShape((), Run(f"{name}r", Rest.VALUES))
        width = max(every)
        may_be_square = width > 2 and all(len(rows) == width for rows in values)
        if len(every) == 1 and 1 < width <= _WIDEST_RECORD and not may_be_square:
            return LineShape(tuple(f"{name}_{at}" for at in range(width)))
        sizes = [max(own, default=None) for own in widths]
        return LineShape((), Run(f"{name}r", self._known_count(sizes) or self._implied_count("width", sizes)))

    def _name(self) -> str:
        return f"{self._place}p{len(self.shapes)}"

    def _known_count(self, lengths: Sequence[int | None]) -> Formula | None:
        """A count such as `n` or `n-1` that gives these lengths. One line is too few to show the latter."""
        names = [name for name in self._numbers[0] if not is_position(name)]
        templates = (NAME, LESS_ONE) if len(set(lengths)) > 1 else (NAME,)
        fitting: Iterator[Formula] = (
            count
            for count in formulas(templates, names)
            if all(n in (None, count.value(known)) for n, known in zip(lengths, self._numbers, strict=True))
        )
        return next(fitting, None)

    def _implied_count(self, measures: str, sizes: Sequence[int | None]) -> Formula:
        name = self._name()
        self.shapes.append(LineShape((name,), picture=Picture(measures=measures)))
        for known, size in zip(self._numbers, sizes, strict=True):
            if size is not None:
                known[name] = size
        return Formula(NAME, (name,))
