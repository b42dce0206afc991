"""The checks of rules for keys in columns. Each finds the very breach that the rule's own check does."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import eq
from typing import Any

from ojharness.base.numpy_loading import load_numpy
from ojharness.contract.language.packed.columns import Column
from ojharness.contract.language.rules.distinct import check_distinct
from ojharness.contract.language.rules.each import check_each
from ojharness.contract.language.rules.graphs import (
    check_acyclic,
    check_connected,
    check_forest,
    check_no_loops,
    check_simple,
    check_tree,
)
from ojharness.contract.language.rules.intervals import check_ordered
from ojharness.contract.language.rules.parents import check_parents
from ojharness.contract.language.rules.permutation import check_permutation, check_span
from ojharness.contract.language.rules.rule import Breach
from ojharness.contract.language.rules.sorted import check_sorted

Check = Callable[..., Breach]

_BUCKETS = 61  # A search for repeats has only one of them unpacked at a time.


def breach_in_columns(check: Check, keys: list[Column], arguments: list[Any]) -> Breach:
    """What a check that `has_packed_form` says of these keys."""
    return _PACKED[check](keys, *arguments)


def has_packed_form(check: Check) -> bool:
    return check in _PACKED


def _is_proven(proof: str, *arguments: Any) -> bool:
    """Most lists keep their rules, and numpy shows that many times faster than a search for the breach."""
    if not load_numpy():
        return False
    from ojharness.contract.language.packed import proofs

    try:
        return bool(getattr(proofs, proof)(*arguments))
    except MemoryError:
        return False


def _pieces(keys: list[Column]) -> Iterator[list[Any]]:
    """As a check gets them: values, or tuples of several."""
    if len(keys) == 1:
        return keys[0].pieces()
    return (list(zip(*piece, strict=True)) for piece in zip(*(key.pieces() for key in keys), strict=True))


class _Edges:
    """Two columns as the pairs that the checks of graphs count and loop over."""

    def __init__(self, ends: list[Column]) -> None:
        self.ends = ends

    def __len__(self) -> int:
        return len(self.ends[0])

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return zip(*self.ends, strict=True)


def _each(keys: list[Column]) -> Breach:
    start = 0
    for piece in _pieces(keys):
        if found := check_each(piece):
            return start + found[0], found[1]
        start += len(piece)
    return None


def _sorted(keys: list[Column]) -> Breach:
    start, last = 0, list[Any]()
    for piece in _pieces(keys):
        if found := check_sorted(last + piece):
            return start - len(last) + found[0], found[1]
        start, last = start + len(piece), piece[-1:]
    return None


def _distinct(keys: list[Column]) -> Breach:
    # Values too short to differ for long would take far more room as hashes than they do in the file.
    if found := check_distinct(next(_pieces(keys), [])):
        return found
    return None if _is_proven("are_distinct", keys) else _first_repeat(_pieces(keys))


def _first_repeat(pieces: Iterable[list[Any]]) -> Breach:
    """Equal keys fall into the same bucket, so each bucket can be searched alone."""
    buckets, starts = [(Column(), Column()) for _ in range(_BUCKETS)], [0]
    for piece in pieces:
        spread: list[list[int]] = [[] for _ in buckets]
        for place, code in enumerate(map(hash, zip(piece))):
            spread[code % _BUCKETS].append(place)
        for (places, keys), chosen in zip(buckets, spread, strict=True):
            places.add(chosen)
            keys.add([piece[place] for place in chosen])
        starts.append(starts[-1] + len(piece))
        if len(set(piece)) < len(piece):
            break
    repeats = []
    for places, keys in buckets:
        if len(set(keys)) < len(keys):
            indices = (
                start + at for start, some in zip(starts, places.pieces(), strict=False) for at in some
            )
            repeats.append(_repeat_among(zip(indices, keys, strict=True)))
    return min(repeats, default=None)


def _repeat_among(keys: Iterable[tuple[int, Any]]) -> tuple[int, str]:
    first: dict[Any, int] = {}
    index, key = next((index, key) for index, key in keys if first.setdefault(key, index) != index)
    return index, f"it repeats element {first[key]}"


def _permutation(keys: list[Column], base: int, *end: int) -> Breach:
    return check_span(keys[0], base, *end) or _distinct(keys)


def _simple(ends: list[Column]) -> Breach:
    if _is_proven("is_simple", ends):
        return None
    if any(map(eq, *ends)):
        return check_no_loops(_Edges(ends))
    return _first_repeat([(u, v) if u < v else (v, u) for u, v in piece] for piece in _pieces(ends))


def _connected(ends: list[Column], base: int, nodes: int, acyclic: bool = False) -> Breach:
    edges = len(ends[0])
    if (edges == nodes - 1 if acyclic else edges >= nodes - 1) and _is_proven("connects", ends, base, nodes):
        return None
    return check_connected(_Edges(ends), base, nodes, acyclic, partial(array, "I"))


def _parents(keys: list[Column], root: int) -> Breach:
    children = Column()
    for piece in keys[0].pieces():
        first = root + 1 + len(children)
        children.add(list(range(first, first + len(piece))))
    return _connected([children, keys[0]], root, len(children) + 1, acyclic=True)


def _acyclic(ends: list[Column]) -> Breach:
    """Nodes are taken away once no edge leads to them. The edges from each form a linked list."""
    edges, low = len(ends[0]), min(map(min, ends))
    nodes = max(map(max, ends)) - low + 1
    if nodes > 4 * edges:  # Too sparse for arrays.
        return check_acyclic(_Edges(ends))
    latest, waiting = array("i", [-1]) * nodes, array("I", [0]) * nodes
    earlier, heads = array("i"), array("I")
    for edge, (u, v) in enumerate(_Edges(ends)):
        earlier.append(latest[u - low])
        heads.append(v - low)
        latest[u - low] = edge
        waiting[v - low] += 1
    ready = array("I", (node for node in range(nodes) if not waiting[node]))
    while ready:
        edge = latest[ready.pop()]
        while edge >= 0:
            waiting[head := heads[edge]] -= 1
            if not waiting[head]:
                ready.append(head)
            edge = earlier[edge]
    return (-1, "its edges form a cycle") if any(waiting) else None


_PACKED: dict[Check, Check] = {
    check_each: _each,
    check_sorted: _sorted,
    check_distinct: _distinct,
    check_permutation: _permutation,
    check_simple: _simple,
    check_connected: _connected,
    check_tree: partial(_connected, acyclic=True),
    check_parents: _parents,
    check_acyclic: _acyclic,
    check_forest: lambda ends: check_forest(_Edges(ends)),
    check_ordered: lambda ends, overhang: check_ordered(_Edges(ends), overhang),
}
