"""A block of edges made ready to go, so that the rest still connect their graph."""

from collections.abc import Sequence

from ojharness.contract.language.tree import Case


def with_needed_edges_outside(rows: list[Case], ends: list[str], block: Sequence[int]) -> list[Case] | None:
    """Edges that the graph needs trade places with some that it does not. None if there are none."""
    leader: dict[int, int] = {}

    def root(node: int) -> int:
        while (above := leader.get(node, node)) != node:
            leader[node] = node = leader.get(above, above)
        return node

    def joins(at: int) -> bool:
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
