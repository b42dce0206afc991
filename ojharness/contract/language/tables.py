"""Lists so regular that they can be read, written and drawn a column at a time."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Expr, position_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Array, Field, Line, Repeat, ends_line


def is_uniform(array: Array) -> bool:
    """Whether all elements have the same bounds."""
    return all(position_name(array.name) not in bound.names for bound in array.domain.bounds)


@lru_cache(maxsize=256)
def table_columns(repeat: Repeat) -> tuple[Field, ...]:
    """The fields of a list whose rows are one token each for independent values, else nothing.

    Such a list can be handled a column at a time, which is several times faster than row by row.
    """
    line = repeat.body[0]
    if len(repeat.body) > 1 or not isinstance(line, Line) or line.conditions:
        return ()
    fields = tuple(part for part in line.parts if isinstance(part, Field) and not ends_line(part))
    own = {position_name(repeat.name), *(field.name for field in fields)}
    return fields if len(fields) == len(line.parts) and not own & Inventory(repeat.body).names_used else ()


class Grid(NamedTuple):
    """A list whose rows are arrays of one length and one domain."""

    row: Array
    height: Expr
    width: Expr


def grid_of(repeat: Repeat) -> Grid | None:
    line = repeat.body[0]
    if len(repeat.body) > 1 or not isinstance(line, Line) or line.conditions or len(line.parts) != 1:
        return None
    row = line.parts[0]
    if not isinstance(row, Array) or row.rules or not is_uniform(row):
        return None
    height, width = repeat.extent.count, row.extent.count
    if not height or not width or position_name(repeat.name) in Inventory(repeat.body).names_used:
        return None
    return Grid(row, height, width)


def rows_from(repeat: Repeat, names: list[str], columns: list[list[Any]]) -> list[Any]:
    """The rows of a table. Dict displays for the usual widths take a third of the time of `dict(zip())`."""
    if repeat.single:
        return columns[0]
    if len(names) == 2:
        a, b = names
        return [{a: x, b: y} for x, y in zip(*columns, strict=True)]
    if len(names) == 3:
        a, b, c = names
        return [{a: x, b: y, c: z} for x, y, z in zip(*columns, strict=True)]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


class RowsInColumns(Sequence[Any]):
    """The rows of a table with several fields, of which a dict is made only when one is asked for."""

    def __init__(self, columns: dict[str, list[Any]]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, at: Any) -> Any:
        values = {name: column[at] for name, column in self.columns.items()}
        return RowsInColumns(values) if isinstance(at, slice) else values


def integer_columns(repeat: Repeat) -> list[tuple[str, Integers]]:
    """The names and domains of a table that holds nothing but integers, else nothing."""
    fields = table_columns(repeat)
    columns = [(field.name, field.domain) for field in fields if isinstance(field.domain, Integers)]
    return columns if len(columns) == len(fields) else []


def column_of(repeat: Array | Repeat, rows: Any, name: str) -> list[Any]:
    if type(rows) is RowsInColumns:
        return rows.columns[name]
    return rows if repeat.single else list(map(itemgetter(name), rows))
