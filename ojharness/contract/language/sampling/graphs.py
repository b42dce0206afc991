"""Random trees and graphs on the nodes 0..n-1."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import TYPE_CHECKING

from ojharness.contract.language.sampling.bulk import BULK, require_numpy
from ojharness.contract.language.sampling.graph_shapes import IN_ORDER, Shape, pick_shape
from ojharness.contract.language.sampling.numbers import between, pick_different
from ojharness.contract.language.sampling.state import DeadEnd

if TYPE_CHECKING:
    from random import Random

Edge = tuple[int, int]


def _parent_rule(rng: Random, nodes: int) -> Callable[[int], int]:
    """A shape, as the choice of an earlier node for each node."""
    random, (shape, spine) = rng.random, pick_shape(rng, nodes)
    shapes: dict[Shape, Callable[[int], int]] = {
        "random": lambda node: int(random() * node),
        "deep": lambda node: max(0, node - 1 - int(random() * 3)),
        "path": lambda node: node - 1,
        "star": lambda node: 0,
        "caterpillar": lambda node: node - 1 if node <= spine else int(random() * spine),
        "binary": lambda node: (node - 1) // 2,
    }
    return shapes[shape]


def random_ends(
    rng: Random, base: int, nodes: int, count: int, *, connected: bool, simple: bool, acyclic: bool
) -> tuple[list[int], list[int]]:
    """The first and the second ends of the edges of a graph whose nodes count from `base`."""
    if count >= BULK and nodes < 2**31 and abs(base) < 2**62:
        _require_room(nodes, count, connected, simple)
        require_numpy()
        from ojharness.contract.language.sampling import bulk_graphs

        u, v = bulk_graphs.random_graph(
            rng, nodes, count, connected=connected, simple=simple, acyclic=acyclic
        )
        return (u + base).tolist(), (v + base).tolist()
    edges = random_graph(rng, nodes, count, connected, simple)
    if acyclic:
        edges = directed_without_cycles(rng, edges)
    return [edge[0] + base for edge in edges], [edge[1] + base for edge in edges]


def random_forest(rng: Random, base: int, nodes: int, count: int) -> tuple[list[int], list[int]]:
    """The ends of some of the edges of a tree. The smaller that tree is, the fewer parts they form."""
    if count >= nodes:
        raise DeadEnd(f"{nodes} nodes cannot carry {count} edges without a cycle")
    spanned = between(rng, count + 1, min(nodes, 3 * count + 1))
    tree = random_graph(rng, spanned, spanned - 1, connected=True, simple=True)
    edges = [tree[at] for at in sorted(rng.sample(range(len(tree)), count))]
    labels = sorted(pick_different(rng, nodes, spanned))
    return [base + labels[u] for u, _ in edges], [base + labels[v] for _, v in edges]


def _require_room(nodes: int, count: int, connected: bool, simple: bool) -> None:
    if connected and count < nodes - 1:
        raise DeadEnd(f"{count} edges cannot connect {nodes} nodes")
    if (simple and count > max(nodes, 0) * (nodes - 1) // 2) or (count and nodes < 1):
        raise DeadEnd(f"{nodes} nodes cannot carry {count} edges")


def random_graph(rng: Random, nodes: int, count: int, connected: bool, simple: bool) -> list[Edge]:
    _require_room(nodes, count, connected, simple)
    pairs = nodes * (nodes - 1) // 2
    edges: list[Edge] = []
    if connected:
        parent = _parent_rule(rng, nodes)
        edges = [(parent(node), node) for node in range(1, nodes)]
    if not simple:
        edges += [(rng.randrange(nodes), rng.randrange(nodes)) for _ in range(count - len(edges))]
    elif count > len(edges):
        edges += _new_edges(rng, nodes, count - len(edges), set(edges), dense=count * 3 > pairs)
    if connected and rng.random() < IN_ORDER:
        return edges
    if connected:
        labels = list(range(nodes))
        rng.shuffle(labels)
        edges = [(labels[u], labels[v]) for u, v in edges]
    rng.shuffle(edges)
    random = rng.random
    return [edge if random() < 0.5 else edge[::-1] for edge in edges]


def random_parents(rng: Random, nodes: int) -> list[int]:
    """The parents of the nodes from 1 on, in a tree whose root is 0."""
    parent, labels = _parent_rule(rng, nodes), [0, *rng.sample(range(1, nodes), nodes - 1)]
    by_label = {labels[node]: labels[parent(node)] for node in range(1, nodes)}
    return [by_label[label] for label in range(1, nodes)]


def directed_without_cycles(rng: Random, edges: list[Edge]) -> list[Edge]:
    rank = {node: rng.random() for edge in edges for node in edge}
    return [(u, v) if rank[u] < rank[v] else (v, u) for u, v in edges]


def _new_edges(rng: Random, nodes: int, count: int, taken: set[Edge], dense: bool) -> list[Edge]:
    if dense:
        return rng.sample([edge for edge in combinations(range(nodes), 2) if edge not in taken], count)
    edges: list[Edge] = []
    while len(edges) < count:
        u, v = between(rng, 0, nodes - 1), between(rng, 0, nodes - 1)
        edge = (u, v) if u < v else (v, u)
        if u != v and edge not in taken:
            taken.add(edge)
            edges.append(edge)
    return edges
