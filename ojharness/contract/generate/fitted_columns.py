"""Fitting the columns that a list's rules build to the bounds and conditions of its rows."""

from collections.abc import Sequence
from functools import lru_cache

from ojharness.contract.generate.constrained_graph import ConstrainedGraph
from ojharness.contract.generate.legal_rows import LegalRows
from ojharness.contract.language.expressions import Env, Expr
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.graphs import (
    Acyclic,
    GraphRule,
    check_acyclic,
)
from ojharness.contract.language.rules.rule import Columns, ListPlan
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.series import list_and_field
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Contract, Line, Repeat


@lru_cache(maxsize=64)
def constant_names(contract: Contract) -> frozenset[str]:
    """The lists and columns of which a rule says `max(a) == min(a)`."""
    conditions = [one.term for one in Inventory(contract.body).promises if isinstance(one, Expr)]
    names = set()
    for relation in (relation for term in conditions for relation in relations_in(term)):
        match relation:
            case "==", ("largest", whole), ("smallest", same) if whole == same:
                name, field = list_and_field(whole)
                names.add(field or name)
    return frozenset(names)


class ColumnFitter:
    """Makes the columns that a list's rules have built keep the bounds and conditions of its rows."""

    def __init__(self, node: Array | Repeat, plan: ListPlan) -> None:
        self._node, self._plan = node, plan
        self._graph_rule = next((one for one in node.rules if isinstance(one, GraphRule)), None)
        self._rows: dict[tuple[str, ...], LegalRows] = {}
        self._independent = _independent_names(node, plan)

    def fitted(self, built: Columns, draw: DrawState, env: Env, count: int) -> Columns:
        """`built` if its rows are legal. Or else a graph made of legal rows, or no columns at all."""
        plan, rule = self._plan, self._graph_rule
        if not plan.is_filtered and plan.free.issuperset(built):
            outside = [name for name in built if not plan.drawers[name].allows_all(built[name], env)]
            if not outside:
                return built
            if rule and not {*outside} <= {*rule.key_names}:
                raise DeadEnd(f"a rule needs a value of {outside[0]} that its domain lacks")
        rows = self._legal_rows(built)
        if not rows.is_decidable or not all(name in built for name in rows.names):
            return built
        legal = self._legal_prefix(rows, built, env)
        if len(legal) < count or (rule and _has_forbidden_cycle(plan, legal)):
            if rule is None:
                return {}
            legal = [*ConstrainedGraph(rule, rows, draw, env, count).edges()]
        return built | {name: [row[side] for row in legal] for side, name in enumerate(rows.names)}

    def settles_rows(self, fitted: Columns) -> bool:
        """Whether these columns leave only independent ones, so that no row need be drawn by itself."""
        if self._independent is None or fitted.keys() != {*self._legal_rows(fitted).names}:
            return False
        return self._plan.drawers.keys() - fitted.keys() <= self._independent

    def _legal_rows(self, built: Columns) -> LegalRows:
        rule = self._graph_rule
        names = tuple(rule.key_names if rule else (name for name in self._plan.drawers if name in built))
        if names not in self._rows:
            self._rows[names] = LegalRows(self._node, self._plan, names)
        return self._rows[names]

    def _legal_prefix(self, rows: LegalRows, built: Columns, env: Env) -> list[Sequence[int]]:
        """The rows up to the first that is illegal. An edge is turned round where that helps."""
        legal: list[Sequence[int]] = []
        for position, row in enumerate(zip(*(built[name] for name in rows.names), strict=True), 1):
            if rows.fits(env, position, row):
                legal.append(row)
            elif self._graph_rule and rows.fits(env, position, row[::-1]):
                legal.append(row[::-1])
            else:
                break
        return legal


def _independent_names(node: Array | Repeat, plan: ListPlan) -> frozenset[str] | None:
    """The fields that no bound or condition ties to another. None unless a row is one line of fields."""
    if not (isinstance(node, Repeat) and len(node.body) == 1 and isinstance(line := node.body[0], Line)):
        return None
    inside = Inventory([line])
    if inside.lists:
        return None
    return plan.free - {name for test in line.conditions for name in test.names} - inside.bounding_names


def _has_forbidden_cycle(plan: ListPlan, legal: list[Sequence[int]]) -> bool:
    """Whether edges that were turned round have made a cycle in a graph that may have none."""
    return any(isinstance(one, Acyclic) for one in plan.rules) and check_acyclic(legal) is not None
