"""Quick proofs, with numpy, that a rule holds. False means only that there is no proof."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ojharness.contract.language.packed.columns import Column

Integers = NDArray[np.int64]

_MIXER = 0x61C8864680B583EB
_MOST_ROUNDS = 64


def are_distinct(keys: list[Column]) -> bool:
    return _hashes_differ(zip(*map(_codes, keys), strict=True), len(keys[0]))


def is_simple(ends: list[Column]) -> bool:
    if not all(end.arrays for end in ends) or any((u == v).any() for u, v in _edges(ends)):
        return False
    return _hashes_differ(((np.minimum(u, v), np.maximum(u, v)) for u, v in _edges(ends)), len(ends[0]))


def connects(ends: list[Column], base: int, nodes: int) -> bool:
    """Each node's leader is a node that it is joined to. In each round, parts follow a lesser neighbour."""
    if not all(end.arrays for end in ends) or not 0 < nodes < 2**31 or abs(base) > 2**62:
        return False
    if any(int(one.min()) < base or int(one.max()) >= base + nodes for end in ends for one in _codes(end)):
        return False
    leader = np.arange(nodes, dtype=np.int32)
    for _ in range(_MOST_ROUNDS):
        joined = leader.copy()
        for u, v in _edges(ends):
            a, b = leader[u - base], leader[v - base]
            np.minimum.at(joined, np.maximum(a, b), np.minimum(a, b))
        if np.array_equal(joined, leader):
            break
        leader = joined
        while not np.array_equal(joined := leader[leader], leader):
            leader = joined
        del joined  # No more than two such arrays are held at a time.
        if not leader.any():
            return True
    return False


def _codes(column: Column) -> Iterator[Integers]:
    """Numbers that are equal where the values are. Machine integers stand for themselves."""
    if arrays := column.arrays:
        return (np.asarray(piece).astype(np.int64) for piece in arrays)
    return (np.fromiter(map(hash, piece), np.int64, len(piece)) for piece in column.pieces())


def _edges(ends: list[Column]) -> Iterator[tuple[Integers, Integers]]:
    return zip(_codes(ends[0]), _codes(ends[1]), strict=True)


def _hashes_differ(pieces: Iterable[Sequence[Integers]], count: int) -> bool:
    hashes, start = np.empty(count, np.int64), 0
    for mixed, *others in pieces:
        for codes in others:
            mixed = mixed * _MIXER + codes  # It wraps around.
        hashes[start : start + len(mixed)] = mixed
        start += len(mixed)
    hashes.sort()
    return not (hashes[1:] == hashes[:-1]).any()
