"""`parents(p)`"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.expressions import Env
from ojharness.contract.language.rules.graphs import check_connected
from ojharness.contract.language.rules.rule import Breach, Columns, ListPlan, Rule, RuleSite
from ojharness.contract.language.sampling.graphs import random_parents
from ojharness.contract.language.sampling.state import DrawState


def check_parents(keys: list[Any], root: int) -> Breach:
    return check_connected(list(enumerate(keys, root + 1)), root, len(keys) + 1, acyclic=True)


class Parents(Rule, frozen=True):
    """The rule that a list holds the parent of each node but the first, and that they form a tree."""

    root: int

    KEYWORD = "parents"
    PARAMETERS = ("p",)
    HELPERS = (check_connected,)
    BLAMES_BY_PREFIX = True
    BUILD_ORDER = 1

    @classmethod
    def at(cls, site: RuleSite) -> Parents:
        if len(site.keys) != 1:
            raise site.where.node.error("parents needs a list of integers, or one field of a list")
        keys = site.expressions(site.keys, ("integer",))
        return cls(site.text, keys, keys[0].least)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_parents

    @property
    def check_arguments(self) -> tuple[int, ...]:
        return (self.root,)

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        return {self.key_names[0]: [self.root + node for node in random_parents(draw.rng, count + 1)]}
