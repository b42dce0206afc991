"""A condition that holds for every element, such as `a != 0`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.rules.rule import Breach, Columns, Rule, RuleSite


def check_each(truths: list[Any]) -> Breach:
    return None if all(truths) else (truths.index(False), "it does not hold here")


class Each(Rule, frozen=True):
    """The rule that a condition, its only key, is true of every element."""

    BLAMES_BY_PREFIX = True

    @classmethod
    def at(cls, site: RuleSite) -> Each:
        return cls(site.text, site.expressions(site.keys, ("truth",)))

    @property
    def check(self) -> Callable[..., Breach]:
        return check_each

    def screens_rows(self, built: Columns) -> bool:
        return True

    def admits(self, key: tuple[Any, ...], earlier: set[tuple[Any, ...]]) -> bool:
        return bool(key[0])

    @property
    def defeats_building(self) -> bool:
        return True
