"""A graph whose edges must keep conditions of their own, such as `v == u + 1`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ojharness.contract.generate.legal_rows import LegalRows
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.rules.graphs import (
    Acyclic,
    Connected,
    Forest,
    GraphRule,
    Simple,
)
from ojharness.contract.language.sampling.state import DeadEnd, DrawState

Edge = tuple[int, int]

_NARROW = 8  # Up to so many second ends are all tried.
_IDLE_ROUNDS, _IDLE_ROWS = 30, 2000  # What may be tried without a new edge, before it is hopeless.


class ConstrainedGraph:
    """Edges drawn from the legal rows, each kept if the graph's rules allow it."""

    def __init__(self, rule: GraphRule, rows: LegalRows, draw: DrawState, env: Env, count: int) -> None:
        self._env = env
        self._tried = 0  # Rows looked at since the last new edge.
        self._rows, self._draw, self._rng, self._count = rows, draw, draw.rng, count
        rules = rows.plan.rules
        spanning = next((one.nodes for one in rules if isinstance(one, Connected)), None)
        self._nodes = range(rule.base, rule.base + (evaluator(spanning)(env) if spanning else 0))
        self._is_simple = any(isinstance(one, Simple) for one in rules)
        self._is_acyclic = any(isinstance(one, Acyclic) for one in rules)
        self._is_forest = any(isinstance(one, Forest) for one in rules)
        self._leaders = {node: node for node in self._nodes}
        self._parts = len(self._nodes)
        self._edges: list[Edge] = []
        self._taken: set[Edge] = set()
        self._points_up: bool | None = None  # All edges one way make no cycle.

    def edges(self) -> list[Edge]:
        if self._rows.is_placed:
            for position in range(1, self._count + 1):
                self._until(partial(self._has, position), partial(self._candidates, position))
        else:
            self._until(lambda: self._parts <= 1, self._joining)
            self._until(partial(self._has, self._count), partial(self._candidates, 1))
            if self._rng.random() < 0.5:
                self._rng.shuffle(self._edges)
            else:
                self._edges.sort()
        if len(self._edges) != self._count:
            raise DeadEnd(f"{self._count} edges cannot connect {len(self._nodes)} nodes")
        return self._edges

    def _fits(self, position: int, edge: Edge) -> bool:
        self._tried += 1
        return self._rows.fits(self._env, position, edge)

    def _span(self, position: int, *earlier: int) -> range:
        self._tried += 1
        return self._rows.span(self._env, position, *earlier)

    def _has(self, count: int) -> bool:
        return len(self._edges) >= count

    def _until(self, is_done: Callable[[], bool], candidates: Callable[[], Iterator[Edge]]) -> None:
        rows, idle = self._rows, 0
        self._tried = 0
        while not is_done():
            idle += 1
            for edge in candidates():
                if self._add(*edge):
                    idle = self._tried = 0
                    if is_done():
                        return
            if idle > _IDLE_ROUNDS or self._tried > _IDLE_ROWS + 2 * self._count:
                self._draw.spent += self._tried  # So that the generator knows how much was in vain.
                texts = " and ".join(rule.text for rule in rows.plan.rules)
                raise DeadEnd(f"the edges that the constraints leave cannot keep {texts}")

    def _candidates(self, position: int) -> Iterator[Edge]:
        """Some legal rows, by their first ends."""
        rows, firsts = self._rows, self._span(position)
        few = _NARROW if rows.is_placed else self._count - len(self._edges) + _NARROW
        width = max(firsts.stop - firsts.start, 1)
        for u in self._some(firsts, few):
            seconds = self._span(position, u)
            legal = [v for v in self._some(seconds, max(2, few // width)) if self._fits(position, (u, v))]
            if rows.is_placed or not legal:  # A root is often at an end of its range.
                legal += [v for v in (*seconds[:1], *seconds[-1:]) if self._fits(position, (u, v))]
            yield from ((u, v) for v in legal[: 1 if width > few else None])

    def _joining(self) -> Iterator[Edge]:
        """Legal rows at each node: at first all, and then those outside the part of some node."""
        firsts = self._span(1)
        main = self._leader(self._rng.choice(self._nodes)) if self._edges else None
        apart = [node for node in self._nodes if self._leader(node) != main]
        self._rng.shuffle(apart)
        has_few_firsts = firsts.stop - firsts.start <= _NARROW
        for node in apart:
            edges = [(node, v) for v in self._some(self._span(1, node), 2)] if node in firsts else []
            if has_few_firsts or main is not None:
                edges += [(u, node) for u in self._some(firsts, 1)]
            for u, v in edges:
                if (
                    v in self._nodes
                    and u in self._nodes
                    and self._leader(u) != self._leader(v)
                    and self._fits(1, (u, v))
                ):
                    yield u, v
        yield from self._candidates(1)

    def _some(self, span: range, few: int) -> Sequence[int]:
        if span.stop - span.start > max(few, _NARROW):
            return [self._rng.randrange(span.start, span.stop) for _ in range(few)]
        return self._rng.sample(span, len(span)) if len(span) > 1 else span

    def _add(self, u: int, v: int) -> bool:
        if self._nodes and not (u in self._nodes and v in self._nodes):
            return False
        joins = bool(self._nodes) and self._leader(u) != self._leader(v)
        spare = self._count - len(self._edges) - max(self._parts - 1, 0)
        if not joins and (spare <= 0 or (self._parts > 1 and not self._rows.is_placed)):
            return False
        pair = (u, v) if u < v else (v, u)
        if (self._is_simple and pair in self._taken) or (u == v and (self._is_simple or self._is_acyclic)):
            return False
        if self._is_acyclic and self._points_up not in (None, u < v):
            return False
        if self._is_forest and self._leader(u) == self._leader(v):
            return False
        if joins or self._is_forest:
            self._leaders[self._leader(u)] = self._leader(v)
            self._parts -= joins
        self._points_up = u < v
        self._taken.add(pair)
        self._edges.append((u, v))
        return True

    def _leader(self, node: int) -> int:
        leaders = self._leaders
        while leaders.setdefault(node, node) != node:
            leaders[node] = node = leaders[leaders[node]]
        return node
