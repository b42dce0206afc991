"""Large random graphs, drawn with numpy. They come in the same kinds as the small ones of `graphs.py`."""

from random import Random

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from ojharness.contract.language.sampling.bulk import bulk_generator
from ojharness.contract.language.sampling.graph_shapes import IN_ORDER, pick_shape

Integers = NDArray[np.int64]
Ends = tuple[Integers, Integers]


def random_graph(
    rng: Random, nodes: int, count: int, *, connected: bool, simple: bool, acyclic: bool
) -> Ends:
    """The first and the second ends of `count` edges on the nodes 0..nodes-1, which must have room."""
    bulk = bulk_generator(rng)
    u = v = np.empty(0, np.int64)
    if connected:
        v = np.arange(1, nodes, dtype=np.int64)
        u = _parents(rng, bulk, v)
    if missing := count - len(u):
        if simple:
            is_dense = count * 3 > nodes * (nodes - 1) // 2
            draw_pairs = _sampled_pairs if is_dense else _new_pairs
            more_u, more_v = np.divmod(draw_pairs(bulk, nodes, missing, u * nodes + v), nodes)
        else:
            more_u, more_v = bulk.randint(nodes, size=(2, missing), dtype=np.int64)
        u, v = np.concatenate([u, more_u]), np.concatenate([v, more_v])
    if not connected or rng.random() >= IN_ORDER:
        if connected:
            labels = _permutation(bulk, nodes)
            u, v = labels[u], labels[v]
        order = _permutation(bulk, count)
        u, v = _turned(u[order], v[order], bulk.random_sample(count) < 0.5)
    if acyclic:  # Each edge leads from the lower to the higher of two random ranks.
        used, places = np.unique(np.concatenate([u, v]), return_inverse=True)
        ranks = _permutation(bulk, len(used))[places]
        u, v = _turned(u, v, ranks[:count] > ranks[count:])
    return u, v


def _permutation(bulk: RandomState, size: int) -> Integers:
    return bulk.permutation(np.arange(size, dtype=np.int64))


def _turned(u: Integers, v: Integers, which: NDArray[np.bool_]) -> Ends:
    return np.where(which, v, u), np.where(which, u, v)


def _parents(rng: Random, bulk: RandomState, children: Integers) -> Integers:
    """An earlier node for each node but the first."""
    count = len(children)
    shape, spine = pick_shape(rng, count + 1)
    match shape:
        case "random":
            return (bulk.random_sample(count) * children).astype(np.int64)
        case "deep":
            return (children - 1 - bulk.randint(3, size=count, dtype=np.int64)).clip(min=0)
        case "path":
            return children - 1
        case "star":
            return np.zeros_like(children)
        case "caterpillar":
            return np.where(children <= spine, children - 1, bulk.randint(spine, size=count, dtype=np.int64))
        case "binary":
            return (children - 1) // 2


def _sampled_pairs(bulk: RandomState, nodes: int, count: int, taken: Integers) -> Integers:
    """So many of all the pairs that are not `taken`. A pair of nodes u < v has the code `u * nodes + v`."""
    is_free = np.triu(np.ones((nodes, nodes), bool), 1).ravel()
    is_free[taken] = False
    return bulk.permutation(np.flatnonzero(is_free).astype(np.int64))[:count]


def _new_pairs(bulk: RandomState, nodes: int, count: int, taken: Integers) -> Integers:
    """As `_sampled_pairs`, where there are too many pairs to list and few draws repeat."""
    codes, wanted = taken, len(taken) + count
    while (missing := wanted - len(codes)) > 0:
        u, v = bulk.randint(nodes, size=(2, 3 * missing // 2 + 8), dtype=np.int64)
        codes = np.concatenate([codes, (np.minimum(u, v) * nodes + np.maximum(u, v))[u != v]])
        _, first_places = np.unique(codes, return_index=True)
        codes = codes[np.sort(first_places)]
    return codes[len(taken) : wanted]
