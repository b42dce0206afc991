"""A block of edges made ready to go, so that the rest still connect their graph."""

from collections.abc import Sequence

from ojharness.contract.language.tree import Case


def with_needed_edges_outside(rows: list[Case], ends: list[str], block: Sequence[int]) -> list[Case] | None:
    """Reorder edges so that those outside `block` connect the graph, and the block can go.

    Edges in the block that the graph needs trade places with redundant ones outside it. None if no trade is
    needed, or there are too few redundant edges.
    """
    leader: dict[int, int] = {}  # A union-find forest of the nodes.

    def root(node: int) -> int:
        while (above := leader.get(node, node)) != node:
            leader[node] = leader.get(above, above)
            node = leader[node]
        return node

    def joins(at: int) -> bool:
        """Add an edge to the forest. Returns whether it joined two components."""
        u, v = root(rows[at][ends[0]]), root(rows[at][ends[1]])
        leader[u] = v
        return u != v

    inside = set(block)
    spare = [at for at in range(len(rows)) if at not in inside and not joins(at)]
    needed = [at for at in block if at < len(rows) and joins(at)]
    if not needed or len(needed) > len(spare):
        return None
    traded = list(rows)
    for first, second in zip(needed, spare, strict=False):
        traded[first], traded[second] = rows[second], rows[first]
    return traded
