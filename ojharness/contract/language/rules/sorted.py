"""`sorted(a)`, `sorted(x, y)`"""

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.rules.rule import Breach, Rule


def check_sorted(keys: list[Any]) -> Breach:
    if keys != sorted(keys):
        index = next(index for index in range(1, len(keys)) if keys[index] < keys[index - 1])
        return index, "it belongs before the previous element"
    return None


class Sorted(Rule, frozen=True):
    """The rule that the keys never decrease."""

    KEYWORD = "sorted"
    COMPARES_LISTS = BLAMES_BY_PREFIX = True

    @property
    def check(self) -> Callable[..., Breach]:
        return check_sorted

    def arrange(self, rows: list[Any], keys: Callable[[], list[Any]]) -> list[Any]:
        return [rows[index] for index in sorted(range(len(rows)), key=keys().__getitem__)]
