"""A walk over a legal case beside its layout."""

from collections.abc import Iterable, Iterator
from typing import Any, assert_never

from ojharness.contract.language.expressions import TAG, Env, evaluator, position_name
from ojharness.contract.language.tables import integer_columns
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)

# (node, holder, key, siblings): the node's value is `holder[key]`, and the siblings are all the items that
# fill the same record. It is a plain tuple because a large case has millions of them.
Place = tuple[Field | Array | Repeat, Any, str | int, tuple[Item, ...]]


def places(items: tuple[Item, ...], record: Case, env: Env, enter_tables: bool = True) -> Iterator[Place]:
    """Every field, array and list of rows, in reading order. `env` is current at each of them.

    Without `enter_tables`, the fields of a list that has `integer_columns` are left to the caller.
    """
    return _places(items, items, record, None, env, enter_tables)


def _places(
    items: tuple[Item, ...], siblings: tuple[Item, ...], holder: Any, index: int | None, env: Env, enter: bool
) -> Iterator[Place]:
    """Walk one record. With `index`, the record is a row of a single value, which is `holder[index]`."""
    for item in items:
        match item:
            case Line():
                for part in item.parts:
                    if not isinstance(part, Word):
                        key = part.name if index is None else index
                        yield part, holder, key, siblings
                        env[part.name] = holder[key]
            case Repeat():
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
            case Tagged():
                yield Field(TAG, item.tags), holder, TAG, siblings
                variant = (item.variant(holder[TAG]),)
                yield from _places(variant, variant, holder, None, env, enter)
            case Conditional():
                if evaluator(item.condition)(env):
                    yield from _places(item.body, siblings, holder, index, env, enter)
            case _:
                assert_never(item)


def lists_in(nodes: Iterable[Item | Part], record: Case) -> Iterator[Array | Repeat]:
    """The lists that the record itself holds, not those inside its rows."""
    for node in nodes:
        match node:
            case Array() | Repeat():
                if node.name in record:
                    yield node
            case Line():
                yield from lists_in(node.parts, record)
            case Tagged():
                yield from lists_in(node.variant(record[TAG]).parts, record)
            case Conditional():
                yield from lists_in(node.body, record)
            case Word() | Field():
                pass
            case _:
                assert_never(node)
