"""The items of a layout that share one line with brackets or commas."""

from collections.abc import Iterable, Iterator, Sequence

from ojharness.contract.language.pictures import Picture, declaration
from ojharness.contract.language.tree import Array, Field, Item, Line, Repeat


class PicturedLine:
    """Each of `items` has a picture, and is one value, one array, or a list of rows of one plain line."""

    def __init__(self, items: Sequence[Line | Repeat]) -> None:
        self.items = items
        self.pictures = [item.picture for item in items if item.picture]

    @property
    def text(self) -> str:
        """The line as a spec declares it."""
        return "".join(map(_declaration, self.items, self.pictures))


def picture_in(item: Item) -> Picture | None:
    return item.picture if isinstance(item, Line | Repeat) else None


def has_pictured_line(items: Iterable[Item]) -> bool:
    """Whether one of these very items has a picture, so that its line is not just tokens between spaces."""
    return any(map(picture_in, items))


def by_lines(items: Iterable[Item]) -> Iterator[Item | PicturedLine]:
    """The items, with those that share a line taken together.

    They may be a slice of a layout. A count that it parts from its list is a plain line.
    """
    shared: list[Line | Repeat] = []
    for item in items:
        if isinstance(item, Line | Repeat) and item.picture:
            shared.append(item)
            if item.picture.after is not None:
                yield PicturedLine(shared)
                shared = []
        else:
            yield item
    counts: list[Item] = []
    while shared and (picture := shared[-1].picture) and picture.measures:
        counts.insert(0, shared.pop())
    if shared:
        yield PicturedLine(shared)
    yield from counts


def values_of(item: Line | Repeat) -> list[Field | Array]:
    """The values of a pictured item, or of each of its rows."""
    line = item.body[0] if isinstance(item, Repeat) else item
    assert isinstance(line, Line)
    return [part for part in line.parts if isinstance(part, Field | Array)]


def _declaration(item: Line | Repeat, picture: Picture) -> str:
    values = values_of(item)
    count = values[0].extent.text if isinstance(values[0], Array) else None
    rows = f"{item.name}[{item.extent.text}]" if isinstance(item, Repeat) else ""
    return declaration(picture, [value.name for value in values], count, rows)
