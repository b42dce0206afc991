"""`permutation(p)`"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.rules.distinct import check_distinct
from ojharness.contract.language.rules.rule import Breach, Columns, ListPlan, Rule, RuleSite
from ojharness.contract.language.sampling.state import DrawState


def check_span(keys: Any, base: int, *end: int) -> Breach:
    last = base + len(keys) - 1
    if end and max(end[0], base - 1) != last:
        return -1, f"it has {len(keys)} values, and {base}..{end[0]} has {max(end[0] - base + 1, 0)}"
    if keys and (min(keys) < base or max(keys) > last):
        index = next(index for index, key in enumerate(keys) if not base <= key <= last)
        return index, f"it is not in {base}..{last}"
    return None


def check_permutation(keys: list[Any], base: int, *end: int) -> Breach:
    return check_span(keys, base, *end) or check_distinct(keys)


class Permutation(Rule, frozen=True):
    """The rule that the key takes each of the values from `base` on once."""

    base: int | Expr
    end: Expr | None = None  # A fixed upper bound is none: it only says how large the values can get.

    KEYWORD = "permutation"
    PARAMETERS = ("p",)
    HELPERS = (check_span, check_distinct)
    BLAMES_BY_PREFIX = True
    BUILD_ORDER = 1

    @classmethod
    def at(cls, site: RuleSite) -> Permutation:
        if len(site.keys) != 1:
            raise site.where.node.error("permutation needs a list of integers, or one field of a list")
        keys = site.expressions(site.keys, ("integer",))
        symbol = site.scope.get(keys[0].name or "")
        low, high = (
            bound if bound and bound.names and site.is_fixed_for_the_list(bound) else None
            for bound in (symbol and symbol.declared) or (None, None)
        )
        return cls(site.text, keys, low or keys[0].least, high)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_permutation

    @property
    def check_arguments(self) -> tuple[int | Expr, ...]:
        return (self.base, self.end) if self.end else (self.base,)

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        base = self.base if isinstance(self.base, int) else evaluator(self.base)(env)
        values = list(range(base, base + count))
        if (style := draw.rng.random()) < 0.85:
            draw.rng.shuffle(values)
        elif style < 0.93:
            values.reverse()
        return {self.key_names[0]: values}

    def mended(self, rows: list[Any], single: bool) -> list[Any]:
        """Each value gives way to its rank."""
        if not (name := self.keys[0].name):
            return rows
        ranked = sorted(rows if single else [row[name] for row in rows])
        base = self.base if isinstance(self.base, int) else min(ranked, default=0)
        rank = {value: base + place for place, value in enumerate(ranked)}
        return [rank[row] if single else row | {name: rank[row[name]]} for row in rows]
