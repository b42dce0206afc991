"""Lists without a count: how their elements begin, and where in a layout they can stand."""

from collections.abc import Sequence

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.extents.file_end import FileEnd
from ojharness.contract.language.extents.open import OpenExtent, Opening
from ojharness.contract.language.inventory import Inventory, first_part
from ojharness.contract.language.parse_expression import NUMBERS
from ojharness.contract.language.pictured_lines import picture_in
from ojharness.contract.language.tree import (
    Array,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Word,
    ends_line,
    may_be_blank,
)


def extent_of_array(extent: Extent, domain: Domain, node: Node) -> Extent:
    if not isinstance(extent, OpenExtent):
        return extent
    opening = Opening(
        has_numbers=domain.symbol.kind in NUMBERS, may_be_sentinel=_may_hold(domain, extent.closing)
    )
    return extent.of_elements(opening, node)


def extent_of_rows(extent: Extent, body: tuple[Item, ...], node: Node) -> Extent:
    if takes_rest_of_file(body):
        raise node.error("a list that runs until EOF cannot be inside another list")
    if not isinstance(extent, OpenExtent):
        return extent
    if (part := first_part(body)) is None:
        raise node.error("without a count, each row must begin with a line of values")
    first = body[0]
    on_first_line = Inventory([first]).values_and_tags
    is_plain = not isinstance(first, Repeat) and not (isinstance(first, Line) and 1 in first.unspaced)
    is_plain = is_plain and not picture_in(first)
    opening = Opening(
        is_row=True,
        width=_width(first),
        has_numbers=any(value.domain.symbol.kind in NUMBERS for value in on_first_line),
        may_be_blank=may_be_blank(part),
        may_be_sentinel=not is_plain or _may_begin_with(part, extent.closing.partition(" ")[0]),
    )
    return extent.of_elements(opening, node)


def takes_rest_of_file(items: Sequence[Item]) -> bool:
    return any(isinstance(node.extent, FileEnd) for node in Inventory(items).lists)


def _width(item: Item) -> int | None:
    if not isinstance(item, Line) or item.picture:
        return None
    if any(isinstance(part, Array) or ends_line(part) for part in item.parts):
        return None
    return len(item.words)


def _may_begin_with(part: Part, word: str) -> bool:
    if isinstance(part, Word):
        return word.startswith(part.text)
    return not isinstance(part, Field) or _may_hold(part.domain, word)


def _may_hold(domain: Domain, word: str) -> bool:
    """Whether a value of the domain may be spelled as this word. It errs toward yes."""
    symbol = domain.symbol
    if symbol.kind not in NUMBERS:
        return not symbol.options or word in symbol.options
    try:
        return symbol.least <= float(word) <= symbol.most or abs(float(word)) > 2**53
    except ValueError:
        return any(map(str.isdigit, word))
