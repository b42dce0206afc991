"""The built-in rules, on plain lists. Each returns None, or the index of the culprit and what is wrong.

Exported validators carry a copy of these functions, so they use nothing newer than Python 3.9.
"""

from __future__ import annotations

from typing import Any


def check_distinct(keys: list[Any]) -> tuple[int, str] | None:
    if len(set(keys)) < len(keys):
        first: dict[Any, int] = {}
        for index, key in enumerate(keys):
            if first.setdefault(key, index) != index:
                return index, f"it repeats element {first[key]}"
    return None


def check_sorted(keys: list[Any]) -> tuple[int, str] | None:
    if keys != sorted(keys):
        index = next(index for index in range(1, len(keys)) if keys[index] < keys[index - 1])
        return index, "it belongs before the previous element"
    return None


def check_each(truths: list[Any]) -> tuple[int, str] | None:
    return None if all(truths) else (truths.index(False), "it does not hold here")


def check_permutation(keys: list[Any], base: int) -> tuple[int, str] | None:
    last = base + len(keys) - 1
    if keys and (min(keys) < base or max(keys) > last):
        index = next(index for index, key in enumerate(keys) if not base <= key <= last)
        return index, f"it is not in {base}..{last}"
    return check_distinct(keys)


def check_simple(edges: list[Any]) -> tuple[int, str] | None:
    for index, (u, v) in enumerate(edges):
        if u == v:
            return index, "it joins a node to itself"
    return check_distinct([(u, v) if u < v else (v, u) for u, v in edges])


def check_connected(edges: list[Any], base: int, nodes: int, acyclic: bool = False) -> tuple[int, str] | None:
    """An index of -1 blames the list as a whole."""
    if len(edges) < nodes - 1:  # This also keeps a huge number of nodes from being allocated.
        return -1, f"{nodes} nodes need {nodes - 1} edges, but there are {len(edges)}"
    leader = list(range(max(nodes, 0)))
    parts = nodes
    for index, (u, v) in enumerate(edges):
        u, v = u - base, v - base
        if not (0 <= u < nodes and 0 <= v < nodes):
            return index, f"it has an end outside {base}..{base + nodes - 1}"
        while leader[u] != u:
            leader[u] = u = leader[leader[u]]
        while leader[v] != v:
            leader[v] = v = leader[leader[v]]
        if u != v:
            leader[u] = v
            parts -= 1
        elif acyclic:
            return index, "it closes a cycle"
    return (-1, f"the graph falls into {parts} parts") if parts > 1 else None


def check_tree(edges: list[Any], base: int, nodes: int) -> tuple[int, str] | None:
    return check_connected(edges, base, nodes, acyclic=True)
