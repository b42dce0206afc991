"""Values held in a few bytes each, and unpacked a piece at a time."""

from __future__ import annotations

import pickle
from array import array
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, repeat
from operator import itemgetter
from typing import Any


class Column:
    """The values of one name in every row. Integers of up to 64 bits are held as arrays."""

    def __init__(self, pieces: Iterable[list[Any]] = ()) -> None:
        self.packed: list[array[int] | str | bytes] = []
        self.length = 0
        for piece in pieces:
            self.add(piece)

    def add(self, values: list[Any]) -> None:
        self.packed.append(_pack(values))
        self.length += len(values)

    def pieces(self) -> Iterator[list[Any]]:
        """The values as they were added, but that a truth comes back as 0 or 1."""
        return map(_unpack, self.packed)

    @property
    def arrays(self) -> list[array[int]] | None:
        """The pieces, if they are all machine integers."""
        arrays = [piece for piece in self.packed if isinstance(piece, array)]
        return arrays if len(arrays) == len(self.packed) else None

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.pieces())


def _pack(values: list[Any]) -> array[int] | str | bytes:
    for code in "bhiq":
        try:
            return array(code, values)
        except OverflowError:
            continue
        except TypeError:
            break
    if set(map(type, values)) == {Decimal}:
        return " ".join(map(str, values))
    return pickle.dumps(values)


def _unpack(piece: array[int] | str | bytes) -> list[Any]:
    if isinstance(piece, array):
        return piece.tolist()
    return list(map(Decimal, piece.split()) if isinstance(piece, str) else pickle.loads(piece))


class PackedList:
    """A long list, of which only some names are kept. It serves `len`, `sum` and `count` in expressions."""

    def __init__(self, names: Iterable[str], single: str | None) -> None:
        self.columns = {name: Column() for name in names}
        self.single = single
        self.sizes: list[int] = []  # Of the pieces, which all columns share.
        self.length = 0

    def add_columns(self, count: int, columns: dict[str, list[Any]]) -> None:
        for name, column in self.columns.items():
            column.add(columns[name])
        self.sizes.append(count)
        self.length += count

    def add_rows(self, rows: list[Any]) -> None:
        if rows:
            columns = {
                name: rows if self.single else list(map(itemgetter(name), rows)) for name in self.columns
            }
            self.add_columns(len(rows), columns)

    def pieces(self) -> Iterator[tuple[int, dict[str, list[Any]]]]:
        """The size and the columns of each."""
        for size, *values in zip(self.sizes, *(one.pieces() for one in self.columns.values()), strict=True):
            yield size, dict(zip(self.columns, values, strict=True))

    def count(self, wanted: Any) -> int:
        assert self.single
        return sum(piece.count(wanted) for piece in self.columns[self.single].pieces())

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        if self.single:
            return iter(self.columns[self.single])
        rows = zip(*self.columns.values(), strict=True) if self.columns else repeat((), self.length)
        return (dict(zip(self.columns, row, strict=True)) for row in rows)
