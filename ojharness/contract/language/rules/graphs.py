"""`simple(edges)`, `connected(edges, n)`, `tree(edges, n)`, `forest(edges)`, `acyclic(edges)`"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.rules.distinct import check_distinct
from ojharness.contract.language.rules.rule import Breach, Columns, ListPlan, Rule, RuleSite
from ojharness.contract.language.sampling.graphs import random_ends, random_forest
from ojharness.contract.language.sampling.state import DeadEnd, DrawState


def check_no_loops(edges: Any) -> Breach:
    for index, (u, v) in enumerate(edges):
        if u == v:
            return index, "it joins a node to itself"
    return None


def check_simple(edges: list[Any]) -> Breach:
    return check_no_loops(edges) or check_distinct([(u, v) if u < v else (v, u) for u, v in edges])


def check_connected(edges: Any, base: int, nodes: int, acyclic: bool = False, table: Any = list) -> Breach:
    if len(edges) < nodes - 1:  # This also keeps a huge number of nodes from being allocated.
        return -1, f"{nodes} nodes need {nodes - 1} edges, but there are {len(edges)}"
    leader = table(range(max(nodes, 0)))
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


def check_tree(edges: list[Any], base: int, nodes: int) -> Breach:
    return check_connected(edges, base, nodes, acyclic=True)


def check_forest(edges: Any) -> Breach:
    leader: dict[int, int] = {}  # A root has no entry.

    def root(node: int) -> int:
        while node in leader:
            leader[node] = node = leader.get(leader[node], leader[node])
        return node

    for index, (u, v) in enumerate(edges):
        u, v = root(u), root(v)
        if u == v:
            return index, "it closes a cycle"
        leader[u] = v
    return None


def check_acyclic(edges: Any) -> Breach:
    following: dict[int, list[int]] = {}
    waiting: dict[int, int] = {}  # For each node, its edges from nodes that are not yet in order.
    for u, v in edges:
        following.setdefault(u, []).append(v)
        waiting[v] = waiting.get(v, 0) + 1
    in_order = [node for node in following if node not in waiting]
    for node in in_order:
        for other in following.get(node, ()):
            waiting[other] -= 1
            if not waiting[other]:
                in_order.append(other)
    return (-1, "its edges form a cycle") if any(waiting.values()) else None


class GraphRule(Rule, frozen=True):
    """A rule on a list of edges. Its keys are the two ends of an edge."""

    base: int  # The first node.
    nodes: Expr | None  # How many there are, if the rule says so.

    TAKES_ROWS = True
    BLAMES_BY_PREFIX = True
    BUILD_ORDER = 0

    @classmethod
    def at(cls, site: RuleSite) -> GraphRule:
        ends = [field for field, symbol in site.row.items() if symbol.kind == "integer"][:2]
        if len(ends) < 2:
            raise site.where.node.error(
                f"{cls.KEYWORD} needs a list of rows with two nodes, as in edges[m]: u v"
            )
        nodes = site.where.expression(site.arguments[1]) if site.arguments[1:] else None
        keys = site.expressions(ends, ("integer",))
        return cls(site.text, keys, min(key.least for key in keys), nodes)

    @property
    def sizes(self) -> tuple[str, ...]:
        return self.nodes.names if self.nodes else ()

    @property
    def check_arguments(self) -> tuple[int | Expr, ...]:
        return (self.base, self.nodes) if self.nodes else ()

    @property
    def interchangeable(self) -> list[str]:
        return self.key_names

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        """One graph that keeps all the graph rules of the list."""
        spanning = next((rule.nodes for rule in plan.rules if isinstance(rule, Connected)), None)
        nodes = evaluator(spanning)(env) if spanning else self._reachable_nodes(plan, env, count)
        if any(isinstance(rule, Forest) for rule in plan.rules):
            return dict(zip(self.key_names, random_forest(draw.rng, self.base, nodes, count), strict=True))
        simple = any(isinstance(rule, Simple | Acyclic) for rule in plan.rules)
        acyclic = any(isinstance(rule, Acyclic) for rule in plan.rules)
        ends = random_ends(
            draw.rng, self.base, nodes, count, connected=spanning is not None, simple=simple, acyclic=acyclic
        )
        return dict(zip(self.key_names, ends, strict=True))

    def _reachable_nodes(self, plan: ListPlan, env: Env, count: int) -> int:
        """How many nodes the domains of the ends allow. One may depend on the other, as in `v: u+1..n`."""
        u, v = self.key_names
        env = plan.with_last_row(env, count)
        lowest, last = plan.drawers[u].bounds(env)
        for first_end in (lowest, last):
            with suppress(DeadEnd):
                last = max(last, plan.drawers[v].bounds(env | {u: first_end})[1])
        return last - self.base + 1


class Simple(GraphRule, frozen=True):
    """The rule that no edge is a loop or a repeat."""

    KEYWORD = "simple"
    PARAMETERS = ("edges",)
    HELPERS = (check_no_loops, check_distinct)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_simple


class Acyclic(GraphRule, frozen=True):
    """The rule that no path along the edges, each from its first end to its second, comes back."""

    KEYWORD = "acyclic"
    PARAMETERS = ("edges",)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_acyclic


class Forest(GraphRule, frozen=True):
    """The rule that the edges close no cycle, whatever their directions."""

    KEYWORD = "forest"
    PARAMETERS = ("edges",)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_forest


class Connected(GraphRule, frozen=True):
    """The rule that the edges join all the nodes."""

    KEYWORD = "connected"
    PARAMETERS = ("edges", "n")

    @classmethod
    def implied_lengths(cls, arguments: list[str]) -> list[tuple[str, str]]:
        return [(">=", f"{arguments[1]}-1")]

    @property
    def check(self) -> Callable[..., Breach]:
        return check_connected


class Tree(Connected, frozen=True):
    """The rule that the edges join all the nodes without a cycle."""

    KEYWORD = "tree"
    HELPERS = (check_connected,)

    @classmethod
    def implied_lengths(cls, arguments: list[str]) -> list[tuple[str, str]]:
        return [("==", f"{arguments[1]}-1")]

    @property
    def check(self) -> Callable[..., Breach]:
        return check_tree
