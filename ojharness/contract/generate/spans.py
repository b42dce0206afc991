"""The least and the most that each name has in some cases, under the name that pins it."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, assert_never

from ojharness.contract.generate.pins import count_name, length_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Contract,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)

Number = int | Decimal
Spans = dict[str, tuple[Number, Number]]
_Path = tuple[str | None, ...]  # From a case to some values. A name is a key, and None is each row of a list.


class _Column(NamedTuple):
    """Where the values of one name lie in a case."""

    name: str
    path: _Path
    is_length: bool


def spans_in(contract: Contract, cases: Sequence[Case]) -> Spans:
    """Measure the cases of one file. A name that has no value in it is left out."""
    counter, columns = _columns_of(contract)
    spans: Spans = {counter: (len(cases), len(cases))} if counter else {}
    for name, path, is_length in columns:
        values: Sequence[Any] = cases
        for key in path:
            if key is None:
                values = values[0] if len(values) == 1 else list(chain.from_iterable(values))
            else:
                values = [record[key] for record in values if key in record]
        if not values:
            continue
        if is_length:
            values = list(map(len, values))
        if name in spans:
            values = [*values, *spans[name]]
        spans[name] = min(values), max(values)
    return spans


def extend(spans: Spans, others: Spans) -> None:
    """Stretch `spans` to hold `others` too."""
    for name, (low, high) in others.items():
        least, most = spans.setdefault(name, (low, high))
        if low < least or high > most:
            spans[name] = min(low, least), max(high, most)


def with_long_numbers_as_decimals(spans: Spans) -> Spans:
    """The same spans, for a message that holds no integer of more than 64 bits."""
    return {
        name: (low, high) if low >= -(2**63) and high < 2**63 else (Decimal(low), Decimal(high))
        for name, (low, high) in spans.items()
    }


@lru_cache(maxsize=64)
def _columns_of(contract: Contract) -> tuple[str | None, tuple[_Column, ...]]:
    inventory, counter = Inventory(contract.body), count_name(contract)
    uncounted = {node.name for node in inventory.lists if not node.extent.count}
    columns = dict.fromkeys(_columns(contract.body, (), False, uncounted))
    return counter, tuple(column for column in columns if column.name != counter)


def _columns(
    nodes: Iterable[Item | Part], record: _Path, is_single: bool, uncounted: set[str]
) -> Iterator[_Column]:
    """The columns of one record. With `is_single`, the record is no dict but its only value."""
    for node in nodes:
        match node:
            case Word():
                pass
            case Line():
                yield from _columns(node.parts, record, is_single, uncounted)
            case Tagged():
                yield from _columns(node.variants, record, False, uncounted)
            case Conditional():
                yield from _columns(node.body, record, is_single, uncounted)
            case Field():
                yield from _of_values(node, record if is_single else (*record, node.name), uncounted)
            case Array() | Repeat():
                path = record if is_single else (*record, node.name)
                if not node.extent.count:
                    yield _Column(length_name(node.name), path, True)
                if isinstance(node, Array):
                    yield from _of_values(node, (*path, None), uncounted)
                else:
                    yield from _columns(node.body, (*path, None), bool(node.single), uncounted)
            case _:
                assert_never(node)


def _of_values(node: Field | Array, path: _Path, uncounted: set[str]) -> Iterator[_Column]:
    """Where `len(s)` is the length of a list, that of its words goes by `s`."""
    if node.domain.length:
        yield _Column(node.name if node.name in uncounted else length_name(node.name), path, True)
    elif node.domain.symbol.kind != "word":
        yield _Column(node.name, path, False)
