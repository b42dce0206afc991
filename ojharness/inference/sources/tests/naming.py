"""The names that a person would give: `n` for a size, `a` for an array, `u v w` for an edge."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count

from ojharness.inference.domains import Kind, is_integer
from ojharness.inference.draft import Cases
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import Layout, ListShape, Rest, TaggedShape, lists_in
from ojharness.inference.outline import Place
from ojharness.inference.sources.tests.guess import Guess
from ojharness.inference.terms import Name


class Namer:
    """Chooses a different name for each slot of a layout. They are in `names`."""

    def __init__(
        self,
        layout: Layout,
        places: Sequence[Place],
        cases: Cases | None,
        values: Mapping[str, Guess],
        edges: Mapping[str, tuple[str, str]],
        permutations: Collection[str],
    ) -> None:
        self.names: dict[str, str] = {}
        self._values, self._edges, self._permutations = values, edges, permutations
        lists = [node for node in lists_in(layout) if isinstance(node, ListShape)]
        if cases:
            self._give(cases.counter or cases.rows.name, "t")
        for u, v in edges.values():
            self._give_all((u, v), ("uv", "ab", "xy"))
        listed = [values[place.name] for place in places if place.holder and place.name in values]
        tops = {name for one in listed for name in one.high.bounding_names}
        for place in places:
            is_first_top = place.name in tops and place is places[0]
            if not place.holder and (self._kind(place.name) is Kind.SIZE or is_first_top):
                is_queries = any(
                    _is_tagged(rows) and rows.extent == Formula.of(Name(place.name)) for rows in lists
                )
                self._give(place.name, "qmk" if is_queries and "n" in self.names.values() else "nmkq")
        for place in places:
            if place.in_array:
                self._give(place.name, self._array_names(place, lists))
        for rows in lists:
            self._name_rows(rows)
        for place in places:
            self._give(place.name, self._single_names(place))
        for slot in values:
            self._give(slot, "abcdefgh")

    def _kind(self, slot: str) -> Kind:
        if (guess := self._values.get(slot)) is None:
            return Kind.INTEGER
        return Kind.INTEGER if guess.kind is Kind.FIXED and is_integer(guess.spelling) else guess.kind

    def _give(self, slot: str, candidates: Iterable[str]) -> None:
        """Give a slot the first free candidate, unless it has a name already."""
        if slot not in self.names:
            wanted = list(candidates)
            taken = set(self.names.values())
            numbered = (f"{wanted[0]}{number}" for number in count(2))
            self.names[slot] = next(name for name in chain(wanted, numbered) if name not in taken)

    def _give_all(self, slots: Sequence[str], groups: Sequence[Sequence[str]]) -> None:
        """Name several slots from the first group of names that is wholly free, such as `u v`."""
        taken = set(self.names.values())
        fitting = [group for group in groups if len(group) >= len(slots)]
        free = next((group for group in fitting if taken.isdisjoint(group[: len(slots)])), fitting[0])
        for slot, name in zip(slots, free, strict=False):
            self._give(slot, [name])

    def _array_names(self, place: Place, lists: Sequence[ListShape]) -> Sequence[str]:
        if place.name in self._permutations:
            return "pab"
        if self._kind(place.name) in (Kind.WORD, Kind.FIXED):
            return ("words", "names")
        is_row = any(rows.row and rows.row.run == place.run and not rows.row.head for rows in lists)
        return ("row", "line") if is_row else "abcd"

    def _name_rows(self, rows: ListShape) -> None:
        row = rows.row
        if rows.name in self._edges:
            self._give(rows.name, ("edges", "pairs"))
            for slot in row.head[2:] if row else ():
                self._give(slot, "wcd")
        elif row is None:
            self._give(rows.name, ["queries" if _is_tagged(rows) else "blocks"])
        elif row.run and row.run.is_array:
            self._give(
                rows.name,
                ("lists", "rows") if row.head or row.run.extent is Rest.VALUES else ("grid", "table"),
            )
        elif len(row.singles) == 1:
            self._name_column(rows, row.singles[0])
        elif not all(self._kind(slot) in (Kind.INTEGER, Kind.DECIMAL) for slot in row.singles):
            self._give(rows.name, ("rows", "items"))
        elif len(row.head) == 2 and (last := self._values.get(row.head[1])) and last.low.using(row.head[0]):
            self._give(rows.name, ("ranges", "pairs"))
            self._give_all(row.head, ("lr", "ab", "xy"))
        else:
            self._give(rows.name, ("rows", "items"))
            self._give_all(row.head, ("xyz", "abcdefghijop", "uvw"))

    def _name_column(self, rows: ListShape, slot: str) -> None:
        values = self._values.get(slot)
        if values and values.kind is Kind.WORD and values.is_exact and values.seen[1] > 1:
            self._give(rows.name, ("grid", "table"))
            self._give(slot, ("row", "line"))
        elif values and values.kind in (Kind.INTEGER, Kind.DECIMAL):
            self._give(rows.name, "pab" if slot in self._permutations else "abcd")
        else:
            self._give(rows.name, ("words", "names"))

    def _single_names(self, place: Place) -> Sequence[str]:
        kind = self._kind(place.name)
        if kind in (Kind.WORD, Kind.FIXED):
            return ("s", "t", "word")
        if kind is Kind.SIZE:
            return "kmc"
        return "xyzijcd" if place.holder or kind is Kind.DECIMAL else "nkxyzcdefgh"


def _is_tagged(rows: ListShape) -> bool:
    return isinstance(rows.body[0], TaggedShape)
