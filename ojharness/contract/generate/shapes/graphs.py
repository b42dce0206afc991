"""Shapes of trees and graphs on the nodes 0..n-1: a spanning tree, and then further edges."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations, cycle, islice
from random import Random

Edge = tuple[int, int]
Parents = Callable[[Random, int], list[int]]  # Of the nodes from 1 on. Each is an earlier node.
Extras = Callable[[Random, int], Iterator[Edge]]  # All pairs in some order, with the lower node first.

LABELLINGS = ("", "shuffled-", "reversed-")


def _side(nodes: int) -> int:
    return max(math.isqrt(nodes), 1)


def _path(rng: Random, nodes: int) -> list[int]:
    return list(range(nodes - 1))


def _nearest_first(rng: Random, nodes: int) -> Iterator[Edge]:
    return ((low, low + gap) for gap in range(1, nodes) for low in range(nodes - gap))


def _hubs_first(rng: Random, nodes: int) -> Iterator[Edge]:
    return ((low, high) for low in range(nodes) for high in range(low + 1, nodes))


def _clique_first(rng: Random, nodes: int) -> Iterator[Edge]:
    return ((low, high) for high in range(nodes) for low in range(high))


def _grid_first(rng: Random, nodes: int) -> Iterator[Edge]:
    side = _side(nodes)
    yield from ((node - 1, node) for node in range(nodes) if node % side)
    yield from _nearest_first(rng, nodes)


def _at_random(rng: Random, nodes: int) -> Iterator[Edge]:
    random = rng.random
    for _ in range(nodes * nodes):  # The last pairs of a nearly complete graph are not worth waiting for.
        low, high = int(random() * nodes), int(random() * nodes)
        if low != high:
            yield (low, high) if low < high else (high, low)
    yield from _nearest_first(rng, nodes)


_SHAPES: dict[str, tuple[Parents, Extras]] = {
    "random": (lambda rng, nodes: [int(rng.random() * node) for node in range(1, nodes)], _at_random),
    "path": (_path, _nearest_first),
    "star": (lambda rng, nodes: [0] * (nodes - 1), _hubs_first),
    "caterpillar": (lambda rng, nodes: [(node - 1) // 2 * 2 for node in range(1, nodes)], _nearest_first),
    "broom": (lambda rng, nodes: [min(node, nodes // 2) for node in range(nodes - 1)], _at_random),
    "binary": (lambda rng, nodes: [node // 2 for node in range(nodes - 1)], _at_random),
    "spider": (lambda rng, nodes: [max(node - _side(nodes), 0) for node in range(1, nodes)], _at_random),
    "thin": (lambda rng, nodes: [max(n - rng.getrandbits(2), 0) for n in range(nodes - 1)], _nearest_first),
    "dense": (_path, _clique_first),
    "grid": (
        lambda rng, nodes: [n - _side(nodes) if n >= _side(nodes) else n - 1 for n in range(1, nodes)],
        _grid_first,
    ),
}
_WITH_CYCLES = ("dense", "grid")
ORDERED_TREES = tuple(name for name in _SHAPES if name not in _WITH_CYCLES)
TREES = tuple(labels + name for labels in LABELLINGS for name in ORDERED_TREES)
CONNECTED = (*TREES, *(labels + name for labels in LABELLINGS for name in _WITH_CYCLES))
_IN_PARTS = {"cliques": 1 << 30, "small-cliques": 6, "pairs": 2}  # The most nodes of a part.
GRAPHS = (*CONNECTED, *(labels + name for labels in LABELLINGS for name in _IN_PARTS))


def without_labelling(shape: str) -> str:
    return shape.removeprefix("shuffled-").removeprefix("reversed-")


def graph(shape: str, rng: Random, nodes: int, count: int, *, directed: bool) -> list[Edge]:
    """So many edges. They repeat only where there are too few pairs.

    A `directed` graph has no cycle.
    """
    if (name := without_labelling(shape)) in _IN_PARTS:
        edges, extras = _cliques(nodes, count, _IN_PARTS[name]), _SHAPES["path"][1]
    else:
        (parents, extras), spanned = _SHAPES[name], min(nodes, count + 1)
        edges = list(zip(parents(rng, spanned), range(1, spanned), strict=True))
    if count > len(edges):
        taken = dict.fromkeys(edges)
        for edge in extras(rng, nodes):
            taken[edge] = None
            if len(taken) == count:
                break
        edges = list(islice(cycle(taken or [(0, 0)]), count))
    if shape.startswith("reversed-"):
        return [(nodes - 1 - low, nodes - 1 - high) for low, high in reversed(edges)]
    if not shape.startswith("shuffled-"):
        return edges
    used = sorted({node for edge in edges for node in edge})
    label, random = dict(zip(used, rng.sample(used, len(used)), strict=True)), rng.random
    rng.shuffle(edges)
    return [(label[u], label[v]) if directed or random() < 0.5 else (label[v], label[u]) for u, v in edges]


def _cliques(nodes: int, count: int, largest: int) -> list[Edge]:
    edges: list[Edge] = []
    start = 0
    while (size := min(largest, nodes - start, (1 + math.isqrt(1 + 8 * (count - len(edges)))) // 2)) > 1:
        edges += combinations(range(start, start + size), 2)
        start += size
    return edges


def parents_in(shape: str, rng: Random, nodes: int) -> list[int]:
    """The parents of the nodes from 1 on, in a tree whose root is 0."""
    parents, labels = _SHAPES[without_labelling(shape)][0](rng, nodes), list(range(1, nodes))
    if shape.startswith("shuffled-"):
        rng.shuffle(labels)
    elif shape.startswith("reversed-"):
        labels.reverse()
    by_label = {
        label: labels[parent - 1] if parent else 0 for label, parent in zip(labels, parents, strict=True)
    }
    return [by_label[label] for label in range(1, nodes)]
