"""The nodes of a graph that its queries should aim at."""

from collections import Counter, defaultdict
from functools import cached_property


class Landmarks:
    """Each is worked out when a query first asks for it. Nodes are counted from 0."""

    def __init__(self, tails: list[int], heads: list[int]) -> None:
        self._tails, self._heads = tails, heads

    @cached_property
    def hub(self) -> int:
        return Counter(self._tails + self._heads).most_common(1)[0][0]

    @cached_property
    def deepest(self) -> int:
        """As seen from the first node, which is the root that programs choose."""
        return self._farthest_from(0 if 0 in self._neighbours else self._tails[0])

    @cached_property
    def opposite(self) -> int:
        """In a tree, a longest path leads from the deepest node to this one."""
        return self._farthest_from(self.deepest)

    @cached_property
    def _neighbours(self) -> dict[int, list[int]]:
        neighbours = defaultdict(list)
        for tail, head in zip(self._tails, self._heads, strict=True):
            neighbours[tail].append(head)
            neighbours[head].append(tail)
        return neighbours

    def _farthest_from(self, start: int) -> int:
        reached, seen = [start], {start}
        for node in reached:
            for other in self._neighbours[node]:
                if other not in seen:
                    seen.add(other)
                    reached.append(other)
        return reached[-1]
