"""Every case of a contract, once each and the simplest first.

A case is a list of *choices*, one for each value, character or length that could be otherwise. Choice 0 is
the simplest. Each list has one parent, in which its last choice above 0 is one less, so the lists form a
tree. It is walked in order of cost. A choice costs about its square, so that no one value runs far ahead.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import Any, assert_never

from ojharness.contract.language.domains.decimals import Decimals
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.expressions import TAG, Env, evaluator, holds, position_name
from ojharness.contract.language.extents.open import OpenExtent
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rule_checks import FindBreach, breach_function
from ojharness.contract.language.sampling.state import DeadEnd
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Contract,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)

_MOST_VALUES = 500  # In a case, characters included. A larger one is not tiny.
_MOST_WAITING = 40_000  # Branches of the tree. With more, it will not be finished, and memory must stay flat.

_Choices = tuple[tuple[int, int], ...]  # The place and the number of each choice above 0.


class Enumeration:
    """The cases that keep a contract's domains and rules. Its frame and its check are left to the caller."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._turns = count()
        # The cost, a tie-breaker, the choices, and the place before which the last one may move on.
        self._waiting: list[tuple[int, int, _Choices, int]] = [(0, next(self._turns), (), 0)]
        self._misses_some = not all(_is_listable(one.domain) for one in Inventory(contract.body).values)

    @property
    def is_complete(self) -> bool:
        """Whether every case that the contract allows has been given."""
        return not (self._waiting or self._misses_some)

    def attempts(self) -> Iterator[Case | None]:
        """Each case, and None for each list of choices that gives none, so that the caller can stop."""
        while 0 < len(self._waiting) <= _MOST_WAITING:
            cost, _, choices, stop = heapq.heappop(self._waiting)
            walk, case = _Walk(dict(choices)), None
            try:
                case = walk.record(self._contract.body, {})
            except (DeadEnd, InputFault):
                self._misses_some |= walk.values > _MOST_VALUES
            self._branch(cost, choices, stop, walk.widths)
            yield case
        self._misses_some |= bool(self._waiting)
        self._waiting = []

    def _branch(self, cost: int, choices: _Choices, stop: int, widths: list[float]) -> None:
        """Queue the children. Those that raise a later choice to 1 cost the same, so one stands for all."""
        place, number = choices[-1] if choices else (-1, 0)
        if place + 1 < stop:
            self._queue(cost, (*choices[:-1], (place + 1, 1)), stop)
        if place + 1 < len(widths):
            self._queue(cost + 1, (*choices, (place + 1, 1)), len(widths))
        if 0 <= place < len(widths) and number + 1 < widths[place]:
            self._queue(cost + number + 1, (*choices[:-1], (place, number + 1)), 0)

    def _queue(self, cost: int, choices: _Choices, stop: int) -> None:
        heapq.heappush(self._waiting, (cost, next(self._turns), choices, stop))


def _is_listable(domain: Domain) -> bool:
    """Whether its steps give every spelling of every value."""
    if isinstance(domain, Decimals):
        return domain.min_places == domain.max_places
    return not isinstance(domain, Patterns) or domain.is_bounded


@lru_cache(maxsize=256)
def _complaint_function(domain: Domain) -> Callable[[Any, Env], str | None]:
    return domain.complaint_function()


@lru_cache(maxsize=256)
def _breach_function(node: Array | Repeat) -> FindBreach | None:
    return breach_function(node)


class _Walk:
    """Builds the case that some choices stand for. Raises DeadEnd as soon as it breaks the contract."""

    def __init__(self, choices: dict[int, int]) -> None:
        self._choices = choices
        self.widths: list[float] = []  # How many ways there were, at each choice that could mend the case.
        self.values = 0

    def record(self, items: tuple[Item, ...], env: Env) -> Case:
        record: Case = {}
        self._fill(items, record, env)
        return record

    def _fill(self, nodes: Iterable[Item | Part], record: Case, env: Env) -> None:
        for node in nodes:
            match node:
                case Field():
                    record[node.name] = env[node.name] = self._value(node.domain, env)
                case Line():
                    self._fill(node.parts, record, env)
                case Array() | Repeat():
                    record[node.name] = env[node.name] = self._list(node, env)
                case Tagged():
                    record[TAG] = self._value(node.tags, env)
                    self._fill([node.variant(record[TAG])], record, env)
                case Conditional():
                    self._fill(node.body if evaluator(node.condition)(env) else (), record, env)
                case Word():
                    pass
                case _:
                    assert_never(node)
            conditions = node.conditions if isinstance(node, Line | Repeat) else ()
            if not all(holds(evaluator(condition), env) for condition in conditions):
                raise DeadEnd

    def _list(self, node: Array | Repeat, env: Env) -> list[Any]:
        if isinstance(extent := node.extent, OpenExtent):
            longest = extent.longest(env)
            length = self._between(extent.shortest(env), math.inf if longest is None else longest)
        else:
            length = extent.nearest(0, env)
        self._spend(length)
        rows, ends, position = [], [], position_name(node.name)
        for env[position] in range(1, length + 1):
            if isinstance(node, Array):
                rows.append(self._value(node.domain, env))
            else:
                row = self.record(node.body, env)
                rows.append(row[node.single] if node.single else row)
            ends.append(len(self.widths))
        if (find_breach := _breach_function(node)) and (breach := find_breach(rows, env)):
            if breach[0] >= 0 and all(rule.BLAMES_BY_PREFIX for rule in node.rules):
                del self.widths[ends[breach[0]] :]  # No later choice can mend it.
            raise DeadEnd
        return rows

    def _value(self, domain: Domain, env: Env) -> Any:
        if domain.length:
            shortest, longest = (evaluator(bound)(env) for bound in domain.length)
            self._spend(length := self._between(max(shortest, 0), longest))
            value = "".join(domain.from_steps(self._between(*domain.widest_steps)) for _ in range(length))
        elif domain.bounds:
            low, high = (evaluator(bound)(env) for bound in domain.bounds)
            steps = domain.steps_within(low, high) if isinstance(domain, Decimals) else (low, high)
            value = domain.from_steps(self._between(*steps))
        else:
            value = domain.from_steps(self._between(*domain.widest_steps))
        if _complaint_function(domain)(value, env):
            raise DeadEnd
        return value

    def _between(self, low: int, high: float) -> int:
        """The next choice, as a number of a range. They go outward from 0, as in 0, 1, -1, 2."""
        if low > high:
            raise DeadEnd
        if low == high:
            return low
        number = self._choices.get(len(self.widths), 0)
        self.widths.append(high - low + 1)
        centre = int(min(max(0, low), high))
        both_ways = min(centre - low, high - centre)
        if number <= 2 * both_ways:
            return centre + (number + 1) // 2 if number % 2 else centre - number // 2
        distance = number - int(both_ways)
        return centre + distance if centre + distance <= high else centre - distance

    def _spend(self, values: int) -> None:
        self.values += max(values, 0)
        if values < 0 or self.values > _MOST_VALUES:
            raise DeadEnd
