"""Large random graphs with numpy. Step for step they are those of `graphs.py`, from the same draws."""

from random import Random

import numpy as np

from ojharness.contract.language.sampling.bulk_numbers import (
    Integers,
    below,
    randoms,
    sample,
    scaled,
    shuffled,
)
from ojharness.contract.language.sampling.graph_shapes import pick_shape

Ends = tuple[Integers, Integers]


def random_graph(rng: Random, nodes: int, count: int, connected: bool, simple: bool) -> Ends:
    u = v = np.empty(0, np.int64)
    if connected:
        v = np.arange(1, nodes, dtype=np.int64)
        u = _parents(rng, nodes, v)
    if missing := count - len(u):
        if simple:
            dense = count * 3 > nodes * (nodes - 1) // 2
            codes = (_sampled_pairs if dense else _new_pairs)(rng, nodes, missing, u * nodes + v)
            more_u, more_v = np.divmod(codes, nodes)
        else:
            more_u, more_v = below(rng, nodes, 2 * missing).reshape(-1, 2).T
        u, v = np.concatenate([u, more_u]), np.concatenate([v, more_v])
    if connected and rng.random() < 0.15:
        return u, v
    if connected:
        labels = shuffled(rng, nodes)
        u, v = labels[u], labels[v]
    order = shuffled(rng, count)
    u, v, stays = u[order], v[order], randoms(rng, count) < 0.5
    return np.where(stays, u, v), np.where(stays, v, u)


def directed_without_cycles(rng: Random, u: Integers, v: Integers) -> Ends:
    # A node gets a new rank each time that it is met, and keeps the last.
    met, ranks = np.column_stack([u, v]).ravel()[::-1], randoms(rng, 2 * len(u))[::-1]
    _, last, node = np.unique(met, return_index=True, return_inverse=True)
    rank = ranks[last][node][::-1]
    stays = rank[::2] < rank[1::2]
    return np.where(stays, u, v), np.where(stays, v, u)


def _parents(rng: Random, nodes: int, children: Integers) -> Integers:
    shape, spine = pick_shape(rng, nodes)
    match shape:
        case "random":
            return scaled(rng, children, len(children))
        case "deep":
            return (children - 1 - scaled(rng, 3, len(children))).clip(min=0)
        case "path":
            return children - 1
        case "star":
            return np.zeros_like(children)
        case "caterpillar":
            return np.concatenate([children[:spine] - 1, scaled(rng, spine, len(children[spine:]))])
        case "binary":
            return (children - 1) // 2


def _sampled_pairs(rng: Random, nodes: int, count: int, taken: Integers) -> Integers:
    """A pair of nodes u < v has the code `u * nodes + v`."""
    is_free = np.triu(np.ones((nodes, nodes), bool), 1).ravel()
    is_free[taken] = False
    free = np.flatnonzero(is_free).astype(np.int64)
    return free[sample(rng, len(free), count)]


def _new_pairs(rng: Random, nodes: int, count: int, taken: Integers) -> Integers:
    found, taken = [], np.sort(np.append(taken, nodes * nodes))  # The last is past every search.
    while count:
        u, v = scaled(rng, nodes, 2 * count).reshape(-1, 2).T
        codes = (np.minimum(u, v) * nodes + np.maximum(u, v))[u != v]
        different, first = np.unique(codes, return_index=True)
        places = np.searchsorted(taken, different)
        is_new = taken[places] != different
        found.append(codes[np.sort(first[is_new])])
        taken = np.insert(taken, places[is_new], different[is_new])
        count -= len(found[-1])
    return np.concatenate(found)
