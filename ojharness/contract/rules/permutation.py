"""`permutation(p)`"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ojharness.contract.expressions import Env, Expr
from ojharness.contract.rules.distinct import check_distinct
from ojharness.contract.rules.rule import Breach, Columns, ListPlan, Rule, RuleSite
from ojharness.contract.sampling.state import DrawState


def check_permutation(keys: list[Any], base: int) -> Breach:
    last = base + len(keys) - 1
    if keys and (min(keys) < base or max(keys) > last):
        index = next(index for index, key in enumerate(keys) if not base <= key <= last)
        return index, f"it is not in {base}..{last}"
    return check_distinct(keys)


class Permutation(Rule, frozen=True):
    """The rule that the key takes each of the values from `base` on once."""

    base: int

    KEYWORD = "permutation"
    PARAMETERS = ("p",)
    HELPERS = (check_distinct,)
    BUILD_ORDER = 1

    @classmethod
    def at(cls, site: RuleSite) -> Permutation:
        if len(site.keys) != 1:
            raise site.where.node.error("permutation needs a list of integers, or one field of a list")
        keys = site.expressions(site.keys, ("integer",))
        return cls(site.text, keys, keys[0].least)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_permutation

    @property
    def check_arguments(self) -> tuple[int | Expr, ...]:
        return (self.base,)

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        values = list(range(self.base, self.base + count))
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
        rank = {value: self.base + place for place, value in enumerate(ranked)}
        return [rank[row] if single else row | {name: rank[row[name]]} for row in rows]
