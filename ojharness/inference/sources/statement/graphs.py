"""Which list a promise about "the graph" is about, and the rules that keep it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ojharness.contract.language.rules.graphs import check_simple
from ojharness.contract.language.rules.parents import check_parents
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import ListShape
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.terms import Call, Name, Term, call, names_in, parts_of, shifted, term


class _Graph(NamedTuple):
    """A list whose rows begin with two nodes."""

    edges: ListShape
    u: str
    v: str
    nodes: str
    first: int  # The number of the first node.

    def conditions(self, *templates: str) -> list[Term]:
        """The ranges of both ends, then these templates filled in with the graph's names."""
        last = shifted(Name(self.nodes), self.first - 1)
        names = {"edges": Name(self.edges.name), "u": Name(self.u), "v": Name(self.v), "n": Name(self.nodes)}
        ranges = ("first <= u", "u <= last", "first <= v", "v <= last")
        return [term(one, first=self.first, last=last, **names) for one in (*ranges, *templates)]

    @property
    def is_one_short(self) -> bool:
        """Whether it has one edge fewer than nodes, as a tree does."""
        extent = self.edges.extent
        return isinstance(extent, Formula) and extent.term == shifted(Name(self.nodes), -1)


def graph_conditions(kind: str, samples: Samples, stated: Sequence[Term]) -> list[Term]:
    """The rules for a promise about the graph, such as "connected".

    Raises NotUnderstood if no list looks like the graph. `stated` are the statement's other conditions.
    """
    graphs = list(_graphs(samples, stated))
    trees = [graph for graph in graphs if graph.is_one_short]
    if kind == "tree" and not trees:
        return _tree_of_parents(samples, stated)
    if kind == "tree" or (trees and kind in ("connected", "acyclic") and graphs[0] in trees):
        return [one for graph in trees for one in graph.conditions("tree(edges, n)")]
    if not graphs:
        raise NotUnderstood
    graph = graphs[0]
    if kind == "no repeats" and len(_node_counts(stated, graph.u, graph.v)) > 1:  # Its ends are of two kinds.
        return [call("distinct", Name(graph.u), Name(graph.v))]
    ends = zip(samples.columns(graph.u), samples.columns(graph.v), strict=True)
    is_simple = not any(check_simple([*zip(map(int, us), map(int, vs), strict=True)]) for us, vs in ends)
    # A directed graph may have an edge each way. Where no sample does, leaving that out is safe.
    templates = {
        "connected": ["connected(edges, n)"],
        "forest": ["forest(edges)"],
        "acyclic": ["acyclic(edges)"],
        "no loops": ["u != v"],
        "no repeats": ["simple(edges)"] if is_simple else ["distinct(u, v)"],
        "simple": ["simple(edges)"] if is_simple else ["distinct(u, v)", "u != v"],
    }
    return graph.conditions(*templates[kind])


def _graphs(samples: Samples, stated: Sequence[Term]) -> Iterator[_Graph]:
    """Each list whose rows could be edges, with the value that counts its nodes."""
    for edges in dict.fromkeys(position.holder for position in samples.positions.values()):
        if not isinstance(edges, ListShape) or not edges.row or len(edges.row.head) < 2:
            continue
        u, v = edges.row.head[:2]
        us, vs = samples.integers(u), samples.integers(v)
        if us is None or vs is None:
            continue
        first = 0 if 0 in us + vs or any(call("<=", 0, Name(end)) in stated for end in (u, v)) else 1
        singles = [slot for slot in samples.positions if samples.is_known_at(slot, u)]
        limits = [one for end in (u, v) for one in _limits(stated, end) if not {u, v} & set(names_in(one))]
        candidates = _node_counts(stated, u, v) if limits else singles
        candidates = [slot for slot in candidates if slot in singles]
        graphs = [
            _Graph(edges, u, v, nodes, first) for nodes in candidates if samples.integers(nodes) is not None
        ]
        fitting = [graph for graph in graphs if all(map(samples.satisfy, graph.conditions()))]
        yield from sorted(fitting, key=lambda graph: not graph.is_one_short)[:1]


def _limits(stated: Sequence[Term], slot: str) -> Iterator[Term]:
    """The upper bounds that the statement gives a value."""
    for condition in stated:
        match condition:
            case Call("<" | "<=", (Name(name), limit)) if name == slot:
                yield limit


def _node_counts(stated: Sequence[Term], u: str, v: str) -> list[str]:
    names = (name for end in (u, v) for limit in _limits(stated, end) for name in names_in(limit))
    return [name for name in dict.fromkeys(names) if name not in (u, v)]


def _tree_of_parents(samples: Samples, stated: Sequence[Term]) -> list[Term]:
    """The rules for a tree that is given as one parent for each node but the root."""
    for slot, position in samples.positions.items():
        extent = position.holder.extent if position.holder else None
        values = samples.integers(slot)
        nodes = shifted(extent.term, 1) if isinstance(extent, Formula) else None
        if not isinstance(nodes, Name) or values is None:
            continue
        limits = _limits(stated, slot)
        if any(
            isinstance(part, Call) and part.function == "index" for one in limits for part in parts_of(one)
        ):
            return []  # Each parent comes before its child, which makes a tree already.
        root = 0 if 0 in values else 1
        if not any(check_parents([*map(int, column)], root) for column in samples.columns(slot)):
            templates = ("root <= p", "p <= last", "parents(p)")
            return [term(one, p=Name(slot), root=root, last=shifted(nodes, root - 1)) for one in templates]
    raise NotUnderstood
