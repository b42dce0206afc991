"""Which parts of a contract can take which shapes."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import assert_never

from msgspec import Struct

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.generate.pins import length_name
from ojharness.contract.generate.shapes import graphs, numbers
from ojharness.contract.generate.shapes.grids import GRIDS
from ojharness.contract.generate.shapes.words import BRACKETS, VOCABULARIES, WORDS
from ojharness.contract.language.domains.brackets import Brackets
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import position_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.convex import Convex
from ojharness.contract.language.rules.graphs import Connected, Forest, GraphRule, Tree
from ojharness.contract.language.rules.parents import Parents
from ojharness.contract.language.tables import grid_of
from ojharness.contract.language.tree import (
    Array,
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

CASES = "cases"
OF_CASES = ("one", "many", "large-first", "packed")
OF_QUERIES = ("random", "alternating", "phases")
ONLY = "only-"  # With a tag after it, a shape of queries.
_HASHED_WIDTH = 10_000  # A narrower range has no room for colliding keys.


class Kind(Enum):
    """What a subject is."""

    SIZE = auto()  # A count or a length.
    VALUE = auto()  # Any other number outside the lists.
    ELEMENTS = auto()  # The numbers or words of one name.
    GRAPH = auto()
    ROWS = auto()  # A list of ranges, or of queries.
    CASES = auto()


class Subject(Struct, frozen=True):
    """A name with the shapes that it can take. Without one it gets the first."""

    name: str
    kind: Kind
    shapes: tuple[str, ...]
    lists: tuple[str, ...] = ()  # Those that it lies in.
    pairs: tuple[str, ...] = ()  # The names whose own shapes give way to that of a range or a graph.


@lru_cache(maxsize=64)
def subjects_of(contract: Contract) -> tuple[Subject, ...]:
    styles = OF_CASES[::-1] if contract.header else OF_CASES  # Under a header, cases are mostly queries.
    found = [Subject(CASES, Kind.CASES, styles)] if contract.multi_case else []
    found += _Finder(contract).among(contract.body, ())
    by_name: dict[str, Subject] = {}
    for subject in found:  # A name that is read in several places is one subject.
        by_name.setdefault(subject.name, subject)
    return tuple(by_name.values())


def graph_rule(node: Array | Repeat) -> GraphRule | None:
    return next((rule for rule in node.rules if isinstance(rule, GraphRule)), None)


def parent_name(node: Array | Repeat) -> str | None:
    """The name that is each node's parent, by a rule or because it points to an earlier position."""
    for rule in node.rules:
        if isinstance(rule, Parents):
            return rule.key_names[0]
    values: Iterable[Field | Array] = [node] if isinstance(node, Array) else Inventory(node.body).fields[:1]
    for value in values:
        if type(value.domain) is Integers and position_name(node.name) in value.domain.high.names:
            return value.name
    return None


def pair_in(line: Line) -> tuple[Field, Field] | None:
    """Two neighbours that are the ends of a range or of an edge: `l r`, or `u v`."""
    fields = [part for part in line.parts if isinstance(part, Field)]
    for first, second in pairwise(fields):
        if type(one := first.domain) is Integers and type(other := second.domain) is Integers:
            are_indices = one.high.names and one.high.names == other.high.names
            if are_indices or first.name in other.low.names + other.high.names:
                return first, second
    return None


def is_grid(node: Repeat) -> bool:
    values = Inventory(node.body).values
    if len(node.body) > 1 or len(values) > 1 or not node.single:
        return False
    length = values[0].domain.length
    if isinstance(values[0], Field) and type(values[0].domain) is Strings and length:
        return length[0] == length[1] and position_name(node.name) not in length[0].names
    return grid_of(node) is not None and not length


class _Finder:
    """One walk over a layout."""

    def __init__(self, contract: Contract) -> None:
        self.contract, self.sizes = contract, sizes_of(contract)
        self.has_graph = any(graph_rule(node) or parent_name(node) for node in Inventory(contract.body).lists)

    def among(self, nodes: Iterable[Item | Part], lists: tuple[Array | Repeat, ...]) -> Iterator[Subject]:
        for node in nodes:
            match node:
                case Word():
                    pass
                case Field():
                    yield from self.values(node, lists)
                case Array():
                    yield from self.length(node, lists)
                    yield from self.values(node, (*lists, node))
                case Line():
                    yield from self.among(node.parts, lists)
                case Tagged():
                    yield from self.among(node.variants, lists)
                case Conditional():
                    yield from self.among(node.body, lists)
                case Repeat():
                    yield from self.length(node, lists)
                    yield from self.rows(node, _names(lists))
                    yield from self.among(node.body, (*lists, node))
                case _:
                    assert_never(node)

    def length(self, node: Array | Repeat, lists: tuple[Array | Repeat, ...]) -> Iterator[Subject]:
        if not node.extent.count:
            yield _size(length_name(node.name), lists)

    def rows(self, node: Repeat, lists: tuple[str, ...]) -> Iterator[Subject]:
        if graph_rule(node):
            is_tree = any(isinstance(rule, Tree | Forest) for rule in node.rules)
            is_connected = any(isinstance(rule, Connected) for rule in node.rules)
            shapes = graphs.TREES if is_tree else graphs.CONNECTED if is_connected else graphs.GRAPHS
            yield Subject(node.name, Kind.GRAPH, ("shuffled-random", *shapes), lists)
            return
        first, shapes = node.body[0], ()
        pairs = [*filter(None, map(pair_in, Inventory(node.body).lines))]
        if isinstance(first, Tagged):
            shapes += (*OF_QUERIES[1:], *(f"{ONLY}{tag}" for tag in first.tags.options))
        if pairs:
            shapes += (*numbers.OF_A_RANGE, *(numbers.OF_A_ROUTE if self.has_graph else ()))
        if (
            pairs
            and isinstance(first, Line)
            and pairs[0][1].name in self.sizes.indexed
            and not self.has_graph
        ):
            shapes += tuple(shape for shape in graphs.GRAPHS if shape != "random")
        if shapes:
            yield Subject(
                node.name,
                Kind.ROWS,
                ("random", *shapes),
                lists,
                tuple(one.name for pair in pairs for one in pair),
            )

    def values(self, node: Field | Array, lists: tuple[Array | Repeat, ...]) -> Iterator[Subject]:
        name, domain, counter = node.name, node.domain, self.contract.frame.counter
        builders = [rule for one in lists for rule in one.rules if isinstance(rule, GraphRule | Convex)]
        if any(name in rule.key_names for rule in builders) or node == counter:
            return
        in_grid = any(isinstance(one, Repeat) and is_grid(one) for one in lists)
        if domain.length:
            if domain.length[0] != domain.length[1]:
                yield _size(length_name(name), lists)
            shapes = (*WORDS, *(GRIDS if in_grid else ())) if type(domain) is Strings else ("random",)
            shapes += (*BRACKETS,) if isinstance(domain, Brackets) else ()
            if lists and not any(bound.names for bound in domain.length):
                shapes += (*VOCABULARIES,)
            if len(shapes) > 1:
                yield Subject(name, Kind.ELEMENTS, shapes, _names(lists))
        elif name in self.sizes.names:
            yield _size(name, lists)
        elif lists or (self.contract.header and node not in Inventory(self.contract.header).values):
            yield self.elements(node, lists, in_grid)
        else:
            aims = numbers.AT_LANDMARKS if self.has_graph and name in self.sizes.indexed else ()
            yield Subject(name, Kind.VALUE, (*numbers.OF_A_VALUE, *aims))

    def elements(self, node: Field | Array, lists: tuple[Array | Repeat, ...], in_grid: bool) -> Subject:
        if lists and parent_name(lists[-1]) == node.name:
            is_free = any(isinstance(rule, Parents) for rule in lists[-1].rules)
            return Subject(
                node.name, Kind.GRAPH, graphs.TREES if is_free else graphs.ORDERED_TREES, _names(lists)
            )
        low, high = node.domain.widest_steps
        shapes = (
            *numbers.OF_A_LIST,
            *(GRIDS if in_grid else ()),
            *(numbers.AT_LANDMARKS if self.has_graph and node.name in self.sizes.indexed else ()),
            *(numbers.AGAINST_HASHES if type(node.domain) is Integers and high - low > _HASHED_WIDTH else ()),
        )
        return Subject(node.name, Kind.ELEMENTS, shapes, _names(lists))


def _size(name: str, lists: tuple[Array | Repeat, ...]) -> Subject:
    return Subject(
        name,
        Kind.SIZE,
        tuple(dict.fromkeys(("max", *numbers.OF_ANY_NUMBER, "root", "sparse", "complete"))),
        _names(lists),
    )


def _names(lists: tuple[Array | Repeat, ...]) -> tuple[str, ...]:
    return tuple(node.name for node in lists)
