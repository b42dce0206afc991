"""Every case of a contract, once each and the simplest first.

A case is a list of *choices*, one for each value, character or length that could be otherwise. Choice 0 is
the simplest. Each list has one parent, in which its last choice above 0 is one less, so the lists form a
tree. It is walked in order of cost. A choice costs about its square, so that no one value runs far ahead.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, assert_never

from ojharness.contract.language.domains.decimals import Decimals
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.expressions import TAG, Env, Expr, evaluator, holds, position_name
from ojharness.contract.language.extents.open import OpenExtent
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rule_checks import breach_function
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
        self._choose_case = _record_chooser(contract.body)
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
                case = self._choose_case(walk, {})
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


class _Walk:
    """The choices for one case, as they are used up."""

    __slots__ = ("_choices", "values", "widths")

    def __init__(self, choices: dict[int, int]) -> None:
        self._choices = choices
        self.widths: list[float] = []  # How many ways there were, at each choice that could mend the case.
        self.values = 0

    def between(self, low: int, high: float) -> int:
        """The next choice, as a number of a range. They go outward from 0, as in 0, 1, -1, 2."""
        if low > high:
            raise DeadEnd
        if low == high:
            return low
        number = self._choices.get(len(self.widths), 0)
        self.widths.append(high - low + 1)
        if low >= 0:
            return low + number
        centre = int(min(0, high))
        both_ways = min(centre - low, high - centre)
        if number <= 2 * both_ways:
            return centre + (number + 1) // 2 if number % 2 else centre - number // 2
        distance = number - int(both_ways)
        return centre + distance if centre + distance <= high else centre - distance

    def spend(self, values: int) -> None:
        self.values += max(values, 0)
        if values < 0 or self.values > _MOST_VALUES:
            raise DeadEnd


# Each raises DeadEnd as soon as what it has chosen breaks the contract.
_Choose = Callable[[_Walk, Env], Any]
_Fill = Callable[[_Walk, Case, Env], None]


def _record_chooser(nodes: Iterable[Item | Part]) -> _Choose:
    fill = _filler(nodes)

    def choose_record(walk: _Walk, env: Env) -> Case:
        record: Case = {}
        fill(walk, record, env)
        return record

    return choose_record


def _filler(nodes: Iterable[Item | Part]) -> _Fill:
    steps = [step for node in nodes for step in _steps_for(node)]

    def fill(walk: _Walk, record: Case, env: Env) -> None:
        for step in steps:
            step(walk, record, env)

    return fill


def _steps_for(node: Item | Part) -> list[_Fill]:
    match node:
        case Word():
            return []
        case Field():
            return [_storing(node.name, _value_chooser(node.domain))]
        case Array():
            return [_storing(node.name, _list_chooser(node, _value_chooser(node.domain)))]
        case Line():
            return [
                *(step for part in node.parts for step in _steps_for(part)),
                *map(_testing, node.conditions),
            ]
        case Repeat():
            choose, single = _record_chooser(node.body), node.single
            choose_row = (lambda walk, env: choose(walk, env)[single]) if single else choose
            return [_storing(node.name, _list_chooser(node, choose_row)), *map(_testing, node.conditions)]
        case Tagged():
            variants = {tag: _filler([node.variant(tag)]) for tag in node.tags.options}
            choose_tag = _storing(TAG, _value_chooser(node.tags))
            return [choose_tag, lambda walk, record, env: variants[record[TAG]](walk, record, env)]
        case Conditional():
            is_there, fill = evaluator(node.condition), _filler(node.body)
            return [lambda walk, record, env: fill(walk, record, env) if is_there(env) else None]
        case _:
            assert_never(node)


def _storing(name: str, choose: _Choose) -> _Fill:
    def store(walk: _Walk, record: Case, env: Env) -> None:
        record[name] = env[name] = choose(walk, env)

    return store


def _testing(condition: Expr) -> _Fill:
    is_true = evaluator(condition)

    def test(walk: _Walk, record: Case, env: Env) -> None:
        if not holds(is_true, env):
            raise DeadEnd

    return test


def _list_chooser(node: Array | Repeat, choose_row: _Choose) -> _Choose:
    extent, position, find_breach = node.extent, position_name(node.name), breach_function(node)
    blames_by_prefix = all(rule.BLAMES_BY_PREFIX for rule in node.rules)

    def choose_list(walk: _Walk, env: Env) -> list[Any]:
        if isinstance(extent, OpenExtent):
            longest = extent.longest(env)
            length = walk.between(extent.shortest(env), math.inf if longest is None else longest)
        else:
            length = extent.nearest(0, env)
        walk.spend(length)
        rows, ends = [], []
        for number in range(1, length + 1):
            env[position] = number
            rows.append(choose_row(walk, env))
            ends.append(len(walk.widths))
        if find_breach and (breach := find_breach(rows, env)):
            if breach[0] >= 0 and blames_by_prefix:
                del walk.widths[ends[breach[0]] :]  # No later choice can mend it.
            raise DeadEnd
        return rows

    return choose_list


def _value_chooser(domain: Domain) -> _Choose:
    complain, from_steps, widest = domain.complaint_function(), domain.from_steps, domain.widest_steps
    if not (bounds := domain.length or domain.bounds):
        return lambda walk, env: from_steps(walk.between(*widest))
    low, high = map(evaluator, bounds)
    if type(domain) is Integers:
        return lambda walk, env: walk.between(low(env), high(env))

    def choose_value(walk: _Walk, env: Env) -> Any:
        if domain.length:
            walk.spend(length := walk.between(max(low(env), 0), high(env)))
            value = "".join([from_steps(walk.between(*widest)) for _ in range(length)])
        elif isinstance(domain, Decimals):
            value = from_steps(walk.between(*domain.steps_within(low(env), high(env))))
        else:
            value = from_steps(walk.between(low(env), high(env)))
        if complain(value, env):
            raise DeadEnd
        return value

    return choose_value
