"""A walk over a legal case beside its layout."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from ojharness.contract.expressions import evaluator
from ojharness.contract.tree import (
    TAG,
    Array,
    Case,
    Conditional,
    Env,
    Field,
    Integers,
    Item,
    Line,
    Repeat,
    Tagged,
    Word,
    position_name,
    table_columns,
)

# A value is `holder[key]`. The last member holds all the items that fill the same record.
Place = tuple[Field | Array | Repeat, Any, str | int, tuple[Item, ...]]


def places(items: tuple[Item, ...], record: Case, env: Env, enter_tables: bool = True) -> Iterator[Place]:
    """Every field, array and list of rows, in reading order. `env` is current at each of them.

    Without `enter_tables`, the fields of a list that has `integer_columns` are left to the caller.
    """
    return _places(items, items, record, None, env, enter_tables)


def integer_columns(repeat: Repeat) -> list[tuple[str, Integers]]:
    """The names and domains of a table that holds nothing but integers, else nothing."""
    fields = table_columns(repeat)
    columns = [(field.name, field.domain) for field in fields if isinstance(field.domain, Integers)]
    return columns if len(columns) == len(fields) else []


def column_of(repeat: Repeat, rows: list[Any], name: str) -> list[Any]:
    return rows if repeat.single else list(map(itemgetter(name), rows))


def _places(
    items: tuple[Item, ...], siblings: tuple[Item, ...], holder: Any, index: int | None, env: Env, enter: bool
) -> Iterator[Place]:
    """With `index`, the record is a row of a single value, which is `holder[index]`."""
    for item in items:
        if isinstance(item, Line):
            for part in item.parts:
                if not isinstance(part, Word):
                    key = part.name if index is None else index
                    yield part, holder, key, siblings
                    env[part.name] = holder[key]
        elif isinstance(item, Repeat):
            key = item.name if index is None else index
            yield item, holder, key, siblings
            rows, position = holder[key], position_name(item.name)
            for number, row in enumerate(rows if enter or not integer_columns(item) else ()):
                env[position] = number + 1
                if item.single:
                    yield from _places(item.body, item.body, rows, number, env, enter)
                else:
                    yield from _places(item.body, item.body, row, None, env, enter)
            env[item.name] = rows
        elif isinstance(item, Tagged):
            yield Field(TAG, item.tags), holder, TAG, siblings
            variant = (item.variant(holder[TAG]),)
            yield from _places(variant, variant, holder, None, env, enter)
        elif evaluator(item.condition)(env):
            yield from _places(item.body, siblings, holder, index, env, enter)


def lists_in(items: tuple[Item, ...], record: Case) -> Iterator[Array | Repeat]:
    """The lists that the record itself holds, not those inside its rows."""
    for item in items:
        if isinstance(item, Conditional):
            yield from lists_in(item.body, record)
        elif isinstance(item, Tagged):
            yield from lists_in((item.variant(record[TAG]),), record)
        else:
            nodes = [item] if isinstance(item, Repeat) else item.parts
            yield from (node for node in nodes if isinstance(node, Array | Repeat) and node.name in record)
