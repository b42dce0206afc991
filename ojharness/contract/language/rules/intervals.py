"""`disjoint(l, r)`, `ordered(l, r)`"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.parse_expression import NUMBERS
from ojharness.contract.language.rules.rule import Breach, Columns, ListPlan, Rule, RuleSite
from ojharness.contract.language.sampling.numbers import pick_many
from ojharness.contract.language.sampling.state import DeadEnd, DrawState

_LONGEST_DEMANDED = 3  # How long an interval is made, at most, to meet a condition such as `l < r`.


def check_ordered(intervals: Any, overhang: int) -> Breach:
    end = None
    for index, (left, right) in enumerate(intervals):
        if end is not None and left <= end:
            return index, "it does not begin after the previous element ends"
        end = right + overhang
    return None


def check_disjoint(intervals: list[Any], overhang: int) -> Breach:
    """An interval that ends before it begins holds no point."""
    filled = [index for index, (left, right) in enumerate(intervals) if left <= right + overhang]
    filled.sort(key=intervals.__getitem__)
    if breach := check_ordered(map(intervals.__getitem__, filled), overhang):
        earlier, later = sorted(filled[breach[0] - 1 : breach[0] + 1])
        return later, f"it overlaps element {earlier}"
    return None


class IntervalRule(Rule, frozen=True):
    """A rule on a list of closed intervals. Its keys are their two ends."""

    overhang: int  # How far an interval reaches past its second key: -1 in `disjoint(l, r-1)`.

    PARAMETERS = ("l", "r")
    BLAMES_BY_PREFIX = True
    BUILD_ORDER = 0

    @classmethod
    def at(cls, site: RuleSite) -> IntervalRule:
        left, right = site.expressions(site.keys, NUMBERS)
        (first, before), (second, after) = _name_and_offset(left), _name_and_offset(right)
        if first and second:
            return cls(site.text, site.expressions([first, second], NUMBERS), after - before)
        return cls(site.text, (left, right), 0)

    @property
    def check_arguments(self) -> tuple[int, ...]:
        return (self.overhang,)

    @property
    def gap(self) -> int:
        """The least distance from the second key of an interval to the first of the next."""
        return max(self.overhang + 1, 0)

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        """The intervals in order: packed tight, and then moved apart by a random share of the room."""
        names = self.key_names
        if len(plan.integers & {*names}) < 2 or names[0] not in plan.free:
            return {}
        left, right = (plan.drawers[name] for name in names)
        env = plan.with_last_row(env, count)
        length = self._shortest(plan, env)
        needed = count * (length + self.gap) - self.gap
        low, high = left.window(draw, env, needed + 1)
        env[left.name] = max(high - length, low)
        room = min(right.bounds(env)[1], high + length) - low - needed
        if room < 0:
            raise DeadEnd(f"the ranges have no room for {count:,} rows under {self.text}")
        shifts = sorted(pick_many(draw.rng, 0, room, 2 * count))
        starts = [low + at * (length + self.gap) for at in range(count)]
        lefts = [start + shift for start, shift in zip(starts, shifts[::2], strict=True)]
        rights = []
        for begin, start, shift in zip(lefts, starts, shifts[1::2], strict=True):
            env[left.name] = begin
            rights.append(min(start + length + shift, right.bounds(env)[1]))
        return {left.name: lefts, right.name: rights}

    def _shortest(self, plan: ListPlan, env: Env) -> int:
        """The least `r - l` that the bounds and the conditions of a row allow."""
        left, right = self.key_names
        env[left] = start = plan.drawers[left].bounds(env)[0]
        least = max(plan.drawers[right].bounds(env)[0] - start, 0)
        tests = [evaluator(test) for test in plan.conditions if {*test.names} == {left, right}]
        for length in range(least, least + _LONGEST_DEMANDED + 1):
            env[right] = start + length
            with suppress(ArithmeticError):
                if all(holds(env) for holds in tests):
                    return length
        return least


class Ordered(IntervalRule, frozen=True):
    """The rule that each interval begins after the one before it ends."""

    KEYWORD = "ordered"

    @property
    def check(self) -> Callable[..., Breach]:
        return check_ordered

    def arrange(self, rows: list[Any], keys: Callable[[], list[Any]]) -> list[Any]:
        return [rows[index] for index in sorted(range(len(rows)), key=keys().__getitem__)]


class Disjoint(IntervalRule, frozen=True):
    """The rule that no two intervals share a point."""

    KEYWORD = "disjoint"
    HELPERS = (check_ordered,)

    @property
    def check(self) -> Callable[..., Breach]:
        return check_disjoint

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        order = draw.rng.sample(range(count), count)
        in_order = super().build(plan, draw, env, count)
        return {name: [column[at] for at in order] for name, column in in_order.items()}


def _name_and_offset(key: Expr) -> tuple[str | None, int]:
    """`r-1` gives r and -1. There is no name for any longer expression."""
    match key.term:
        case "+" | "-" as sign, ("name", name), ("const", int(offset)) if not name.startswith("#"):
            return name, offset if sign == "+" else -offset
    return (None if key.name and key.name.startswith("#") else key.name), 0
