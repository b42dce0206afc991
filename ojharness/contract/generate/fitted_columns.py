"""The columns that a list's rules build, where a group's constraints leave few of the usual ones legal."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.each import Each
from ojharness.contract.language.rules.graphs import (
    Acyclic,
    Connected,
    Forest,
    GraphRule,
    Simple,
    check_acyclic,
)
from ojharness.contract.language.rules.rule import Columns, ListPlan
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Contract, Line, Repeat

Edge = tuple[int, int]

_NARROW = 8  # Up to so many second ends are all tried.
_IDLE_ROUNDS, _IDLE_ROWS = 30, 2000  # What may be tried without a new edge, before it is hopeless.


def constant_names(contract: Contract) -> frozenset[str]:
    """The lists and columns of which a rule says `max(a) == min(a)`."""
    conditions = [one.term for one in Inventory(contract.body).promises if isinstance(one, Expr)]
    return frozenset(
        left[1][1] if left[1][0] == "name" else left[1][2][1]
        for sign, left, right in (relation for term in conditions for relation in relations_in(term))
        if sign == "=="
        and left[0] == "largest"
        and right == ("smallest", left[1])
        and left[1][0] in ("name", "column")
    )


def fitted_columns(
    node: Array | Repeat, plan: ListPlan, built: Columns, draw: DrawState, env: Env, count: int
) -> Columns:
    """`built` if its rows are legal. Or else a graph made of legal rows, or none, to leave them to chance."""
    rule = next((one for one in node.rules if isinstance(one, GraphRule)), None)
    names = rule.key_names if rule else list(built)
    rows = LegalRows(node, plan, names, env)
    if not names or not all(name in built for name in names) or not rows.is_decidable:
        return built
    legal: list[Sequence[int]] = []
    for at, row in enumerate(zip(*(built[name] for name in names), strict=True), 1):
        if not (
            way := next((way for way in (row, row[::-1])[: 2 if rule else 1] if rows.fits(at, way)), None)
        ):
            break
        legal.append(way)
    if len(legal) < count or (rule and _has_forbidden_cycle(plan, legal)):
        if rule is None:
            return {}
        legal = [*_Graph(rule, rows, draw, count).edges()]
    return built | {name: [row[side] for row in legal] for side, name in enumerate(names)}


def is_settled(node: Array | Repeat, plan: ListPlan, built: Columns) -> bool:
    """Whether a graph's fitted ends leave only free columns, so that no row need be drawn by itself."""
    rule = next((one for one in node.rules if isinstance(one, GraphRule)), None)
    if not (
        rule and isinstance(node, Repeat) and len(node.body) == 1 and isinstance(line := node.body[0], Line)
    ):
        return False
    others = plan.drawers.keys() - {*rule.key_names}
    used = {name for test in line.conditions for name in test.names} | Inventory([line]).bounding_names
    is_plain = all(isinstance(one, GraphRule) for one in node.rules) and not Inventory([line]).lists
    return is_plain and {*rule.key_names} <= built.keys() and others <= plan.free - used


def _has_forbidden_cycle(plan: ListPlan, legal: list[Sequence[int]]) -> bool:
    """Edges that were turned round may have made one."""
    return any(isinstance(one, Acyclic) for one in plan.rules) and check_acyclic(legal) is not None


class LegalRows:
    """Which values a few fields may have together in a row."""

    def __init__(self, node: Array | Repeat, plan: ListPlan, names: list[str], env: Env) -> None:
        self.plan, self.names, self.env = plan, names, env
        inside = Inventory(node.body if isinstance(node, Repeat) else ())
        values = [node] if isinstance(node, Array) else inside.values
        others = {value.name for value in values} - {*names}
        tests = [one for one in inside.promises if isinstance(one, Expr)]
        tests += [rule.keys[0] for rule in node.rules if isinstance(rule, Each)]
        tests = [test for test in tests if others.isdisjoint(test.names)]
        bounds = [bound for value in values if value.name in names for bound in value.domain.bounds]
        self.is_decidable = all(others.isdisjoint(bound.names) for bound in bounds)
        self.is_placed = any(plan.position in one.names for one in (*tests, *bounds))
        self._tests = list(map(evaluator, tests))
        self.tried = 0

    def fits(self, position: int, row: Sequence[int]) -> bool:
        env = self.env
        self.tried += 1
        env[self.plan.position] = position
        try:
            for name, env[name] in zip(self.names, row, strict=True):
                if not self.plan.drawers[name].allows(env[name], env):
                    return False
            return all(holds(env) for holds in self._tests)
        except (DeadEnd, InputFault):
            return False

    def span(self, position: int, *earlier: int) -> range:
        """What the bounds leave for the next field."""
        self.env.update(zip(self.names, earlier, strict=False), **{self.plan.position: position})
        self.tried += 1
        drawer = self.plan.drawers[self.names[len(earlier)]]
        try:
            low, high = drawer.bounds(self.env)
        except (DeadEnd, InputFault):
            return range(0)
        return range(low, high + 1)


class _Graph:
    """Edges drawn from the legal rows, each kept if the graph's rules allow it."""

    def __init__(self, rule: GraphRule, rows: LegalRows, draw: DrawState, count: int) -> None:
        self._rows, self._draw, self._rng, self._count = rows, draw, draw.rng, count
        rules = rows.plan.rules
        spanning = next((one.nodes for one in rules if isinstance(one, Connected)), None)
        self._nodes = range(rule.base, rule.base + (evaluator(spanning)(rows.env) if spanning else 0))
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
            self._rng.shuffle(self._edges) if self._rng.random() < 0.5 else self._edges.sort()
        if len(self._edges) != self._count:
            raise DeadEnd(f"{self._count} edges cannot connect {len(self._nodes)} nodes")
        return self._edges

    def _has(self, count: int) -> bool:
        return len(self._edges) >= count

    def _until(self, is_done: Callable[[], bool], candidates: Callable[[], Iterator[Edge]]) -> None:
        rows, idle = self._rows, 0
        rows.tried = 0
        while not is_done():
            idle += 1
            for edge in candidates():
                if self._add(*edge):
                    idle = rows.tried = 0
                    if is_done():
                        return
            if idle > _IDLE_ROUNDS or rows.tried > _IDLE_ROWS + 2 * self._count:
                self._draw.spent += rows.tried  # So that the generator knows how much was in vain.
                texts = " and ".join(rule.text for rule in rows.plan.rules)
                raise DeadEnd(f"the edges that the constraints leave cannot keep {texts}")

    def _candidates(self, position: int) -> Iterator[Edge]:
        """Some legal rows, by their first ends."""
        rows, firsts = self._rows, self._rows.span(position)
        few = _NARROW if rows.is_placed else self._count - len(self._edges) + _NARROW
        width = max(firsts.stop - firsts.start, 1)
        for u in self._some(firsts, few):
            seconds = rows.span(position, u)
            legal = [v for v in self._some(seconds, max(2, few // width)) if rows.fits(position, (u, v))]
            if rows.is_placed or not legal:  # A root is often at an end of its range.
                legal += [v for v in (*seconds[:1], *seconds[-1:]) if rows.fits(position, (u, v))]
            yield from ((u, v) for v in legal[: 1 if width > few else None])

    def _joining(self) -> Iterator[Edge]:
        """Legal rows at each node: at first all, and then those outside the part of some node."""
        rows, firsts = self._rows, self._rows.span(1)
        main = self._leader(self._rng.choice(self._nodes)) if self._edges else None
        apart = [node for node in self._nodes if self._leader(node) != main]
        self._rng.shuffle(apart)
        has_few_firsts = firsts.stop - firsts.start <= _NARROW
        for node in apart:
            edges = [(node, v) for v in self._some(rows.span(1, node), 2)] if node in firsts else []
            if has_few_firsts or main is not None:
                edges += [(u, node) for u in self._some(firsts, 1)]
            for u, v in edges:
                if (
                    v in self._nodes
                    and u in self._nodes
                    and self._leader(u) != self._leader(v)
                    and rows.fits(1, (u, v))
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
