"""What the extents without a count share: the length is the list's own, within what the rules allow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.sampling.state import DeadEnd, DrawState

USUAL_MOST = 1000  # How long a generated list gets if no rule bounds it.


class Opening(Struct, frozen=True):
    """How an element of a list begins, which is all that a reader has to tell it from the list's end."""

    is_row: bool = False
    width: int | None = 1  # The words of its first line, if they are always as many.
    has_numbers: bool = False
    may_be_blank: bool = False
    may_be_sentinel: bool = True  # Its first word may be that of the closing words.


class OpenExtent(Extent, frozen=True):
    """The extent of a list whose end is seen in the file.

    `lows` and `highs` repeat what rules say of the length, for the generator and the shrinker. It is the
    rules that a reader checks, so without `highs` a list may be longer than `most`.
    """

    lows: tuple[Expr, ...] = ()
    highs: tuple[Expr, ...] = ()
    opening: Opening = Opening()

    def within(self, lows: tuple[Expr, ...], highs: tuple[Expr, ...]) -> Self:
        least = max([0, *(low.least for low in lows)])
        most = min((high.most for high in highs), default=max(USUAL_MOST, 2 * least))
        return replace(self, least=least, most=most, lows=lows, highs=highs)

    def of_elements(self, opening: Opening, node: Node) -> Self:
        """The extent for elements that begin so. It raises if it cannot end a list of them."""
        return replace(self, opening=opening)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for bound in self.lows + self.highs for name in bound.names)

    def shortest(self, env: Env) -> int:
        return int(max([0, *(evaluator(low)(env) for low in self.lows)]))

    def longest(self, env: Env) -> int | None:
        return min((evaluator(high)(env) for high in self.highs), default=None)

    def complaint_function(self) -> Callable[[int, Env], str | None]:
        return lambda length, env: None

    def length_drawer(self, role: Role) -> Callable[[DrawState, Env], int]:
        return _LengthDrawer(role, self).one_step

    def nearest(self, length: int, env: Env) -> int:
        longest = self.longest(env)
        return max(length if longest is None else min(length, longest), self.shortest(env))


class _LengthDrawer(ValueDrawer):
    """Random lengths of a list."""

    def __init__(self, role: Role, extent: OpenExtent) -> None:
        super().__init__(role)
        self.extent = extent

    def bounds(self, env: Env) -> tuple[int, int]:
        low, high = self.extent.shortest(env), self.extent.longest(env)
        if self.pin and self.pin.span:
            first, last = map(int, self.pin.span)
            low, high = max(low, first), last if high is None else min(high, last)
        if high is None:
            high = max(self.extent.most, low)
        if low > high:
            raise DeadEnd(f"no length is left for {self.name}")
        if self.pin and self.pin.end:
            return (low, low) if self.pin.end == "min" else (high, high)
        return low, high

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        return steps
