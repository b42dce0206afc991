"""The largest sizes at which a shaped file still has room."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import suppress
from random import Random
from typing import assert_never

from ojharness.contract.generate.shapes.builder import ShapeBuilder
from ojharness.contract.language.domains.strings import CHARACTERS_PER_VALUE
from ojharness.contract.language.expressions import Env, evaluator, position_name
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import (
    Array,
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


def fitting_size(
    contract: Contract, builder: ShapeBuilder, size: int | None, cases: int, room: int
) -> int | None:
    """The cap on sizes under which so many cases have at most `room` values, and keep the totals.

    Sizes inside a list give way first: many short rows stay many. That cap goes into the builder's shaping.
    """
    shaping, top = builder.shaping, size or max(contract.largest_size, 1)
    walk = _Walk(builder)

    def fits(outer: int | None, inner: int | None) -> bool:
        env: Env = {}
        walk.draw.size, shaping.inner_size = outer, inner
        header, case = walk.values_in(contract.header, env), walk.values_in(contract.own_lines, env)
        shares = [
            (total, evaluator(total.term)(env))
            for total in contract.frame.totals
            if env.keys() >= {*total.term.names}
        ]
        return header + cases * case <= room and all(cases * share <= total.limit for total, share in shares)

    if fits(size, None):
        return size
    if fits(size, 1):
        shaping.inner_size = _largest(top, lambda inner: fits(size, inner))
        return size
    size = _largest(top, lambda outer: fits(outer, None))
    shaping.inner_size = None
    return size


def _largest(top: int, fits: Callable[[int], bool]) -> int:
    return max(bisect_left(range(1, min(top, 2**40) + 1), True, key=lambda size: not fits(size)), 1)


class _Walk:
    """Estimates a case's values. It draws only single numbers, and takes each row to be like the last."""

    def __init__(self, builder: ShapeBuilder) -> None:
        self._builder = builder
        self.draw = DrawState(Random(0), 0)

    def values_in(self, nodes: Iterable[Item | Part], env: Env) -> int:
        values = 0
        for node in nodes:
            with suppress(DeadEnd, InputFault, KeyError, TypeError):  # It may depend on the values of a list.
                values += self._values_of(node, env)
        return values

    def _values_of(self, node: Item | Part, env: Env) -> int:
        match node:
            case Word():
                return 0
            case Field():
                return self._value(node, env)
            case Line():
                return self.values_in(node.parts, env)
            case Tagged():
                return 1 + max(self.values_in([variant], env) for variant in node.variants)
            case Conditional():
                return self.values_in(node.body, env)
            case Array() | Repeat():
                length = self._builder.list_drawer(node, lambda *_: None).length(self.draw, env)
                env[position_name(node.name)] = length
                each = self._value(node, env) if isinstance(node, Array) else self.values_in(node.body, env)
                env[node.name] = range(length)
                return length * max(each, 1)
            case _:
                assert_never(node)

    def _value(self, node: Field | Array, env: Env) -> int:
        shaper = self._builder.shaper(node)
        [steps] = shaper.steps(
            shaper.drawer.window(self.draw, env), 1, "max" if shaper.shape == "random" else ""
        )
        env[node.name] = range(steps) if shaper.is_word else shaper.drawer.values([steps], self.draw, env)[0]
        return 1 + steps // CHARACTERS_PER_VALUE if shaper.is_word else 1
