"""Weighs each invariant against every occurrence of its list, and drops those that fail."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from ojharness.inference.layout.shapes import Layout, LineShape, ListShape
from ojharness.inference.layout.walk import FILE, Table
from ojharness.inference.sources.tests.invariants import Invariant, Occurrence, invariants_about
from ojharness.inference.sources.tests.word_invariants import word_invariants_about

_SINGLES_BESIDE = 10  # Of a record's values, so many are set against each of its lists.
_MOST_REMEMBERED = 200  # So many short lists are known if they come again.
_LONGEST_REMEMBERED = 100  # Rows.


class Evidence(NamedTuple):
    """How unlikely it is that an invariant held by chance, and on how many occasions that showed."""

    bits: float = 0.0
    occasions: int = 0

    def supports(self, invariant: Invariant) -> bool:
        return self.bits >= invariant.BITS and self.occasions >= invariant.OCCASIONS


class Invariants:
    """For each table of a layout, the invariants that no example has refuted."""

    def __init__(self, layout: Layout) -> None:
        self._standing: dict[str, dict[Invariant, Evidence]] = {}
        self._empties: dict[str, dict[str, set[int]]] = {}
        self._inner: dict[str, list[str]] = defaultdict(list)  # The lists in the rows of each table.
        self._waiting: dict[str, list[Occurrence]] = {}  # Until the record around each has been read.
        self._remembered: set[tuple[object, ...]] = set()
        self._note_lists(layout, FILE)

    def _note_lists(self, layout: Layout, parent: str) -> None:
        for shape in layout:
            if isinstance(shape, ListShape):
                self._note_lists(shape.body, shape.name)
                self._inner[parent].append(shape.name)
            elif isinstance(shape, LineShape) and shape.run and shape.run.is_array:
                self._inner[parent].append(shape.run.name)
        self._waiting |= {name: [] for name in self._inner[parent]}

    def see(self, table: Table, integers: Mapping[str, list[int]], lengths: Mapping[str, list[int]]) -> None:
        """Take the tables of a file in the order in which they end, inner ones first."""
        inner = []
        for name in self._inner[table.name]:
            inner.append(self._waiting[name])
            self._waiting[name] = []
            for row, seen in enumerate(inner[-1]):
                seen.beside = {one: values[row] for one, values in islice(integers.items(), _SINGLES_BESIDE)}
                seen.lengths_beside = {one: own[row] for one, own in islice(lengths.items(), _SINGLES_BESIDE)}
                self._weigh(name, seen)
        seen = Occurrence(table, integers, lengths, inner)
        if table.name in self._waiting:
            self._waiting[table.name].append(seen)
        else:
            self._weigh(table.name, seen)

    def standing(self, table: str) -> dict[Invariant, Evidence]:
        """The invariants of a table that nothing has refuted, with the evidence for each."""
        invariants, empties = self._standing.get(table, {}), self._empties.get(table)
        return {
            one: invariants[one] for one in invariants if empties is None or one.holds_when_empty(empties)
        }

    def _weigh(self, table: str, seen: Occurrence) -> None:
        if not seen.rows:
            empties = self._empties.setdefault(table, {})
            for name, value in (seen.before | seen.beside).items():
                empties.setdefault(name, set()).add(max(-1, min(value, 2)))  # Only 0 and 1 are told apart.
            return
        if table not in self._standing:
            candidates = chain(invariants_about(seen), word_invariants_about(seen))
            self._standing[table] = dict.fromkeys(candidates, Evidence())
        kept, is_repeat = {}, self._is_repeat(table, seen)
        for invariant, old in self._standing[table].items():
            with suppress(KeyError):
                if (bits := invariant.weigh(seen)) is not None:
                    is_news = bits > 0 and not is_repeat
                    kept[invariant] = Evidence(old.bits + bits, old.occasions + 1) if is_news else old
        self._standing[table] = kept

    def _is_repeat(self, table: str, seen: Occurrence) -> bool:
        """Whether the same list came before, as when samples differ only in k. It is no further evidence."""
        if len(self._remembered) >= _MOST_REMEMBERED or seen.rows > _LONGEST_REMEMBERED or seen.inner:
            return False
        key = (table, *map(tuple, seen.tokens.values()))
        is_known = key in self._remembered
        self._remembered.add(key)
        return is_known
