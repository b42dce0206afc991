"""A walk that gives each value of a layout a new domain."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import assert_never

from msgspec.structs import replace

from ojharness.contract.bounds.arithmetic import reach
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.expressions import Expr, position_name
from ojharness.contract.language.extents.counted import Counted
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.scopes import scope_after
from ojharness.contract.language.symbols import Scope, Symbol
from ojharness.contract.language.tree import Array, Conditional, Field, Item, Line, Repeat, Tagged, Word


class Rewrite(ABC):
    """Copies a layout in reading order, and asks for the new domain of each value.

    Rules stay as they are: `tree` and `permutation` take their meaning from the contract's own domains.
    """

    @abstractmethod
    def domain(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Domain:
        """`rest` is what remains of its row or case, beginning with the remainder of its own line."""

    @abstractmethod
    def tags(self, tagged: Tagged, scope: Scope) -> Choices:
        """The kinds of row that stay."""

    def body(self, items: Sequence[Item], scope: Scope) -> tuple[Item, ...]:
        done: list[Item] = []
        for at, item in enumerate(items):
            done.append(self._item(item, scope | scope_after(done), items[at + 1 :]))
        return tuple(done)

    def _item(self, item: Item, scope: Scope, following: Sequence[Item]) -> Item:
        match item:
            case Line():
                return self._line(item, scope, following)
            case Repeat():
                extent = _refreshed_extent(item.extent, scope)
                return replace(
                    item, extent=extent, body=self.body(item.body, _inside(item.name, extent, scope))
                )
            case Tagged():
                tags = self.tags(item, scope)
                return Tagged(tags, tuple(self._line(item.variant(tag), scope, ()) for tag in tags.options))
            case Conditional():
                return replace(item, body=self.body(item.body, scope))
            case _:
                assert_never(item)

    def _line(self, line: Line, scope: Scope, following: Sequence[Item]) -> Line:
        parts = list(line.parts)
        for at, part in enumerate(parts):
            if isinstance(part, Word):
                continue
            known = scope | scope_after(parts[:at])
            if isinstance(part, Array):
                part = replace(part, extent=_refreshed_extent(part.extent, known))
                known = _inside(part.name, part.extent, known)
            if isinstance(domain := part.domain, Ranged):
                low, high = (_refreshed(bound, known) for bound in domain.bounds or domain.length or ())
                part = replace(part, domain=replace(domain, low=low, high=high))
            rest = (Line(line.parts[at + 1 :], line.conditions), *following)
            parts[at] = replace(part, domain=self.domain(part, known, rest))
        return replace(line, parts=tuple(parts))


def is_in_list(scope: Scope) -> bool:
    """Whether the value that is read next belongs to a row or an array, whose position is then in scope."""
    return any(name.startswith("#") for name in scope)


def _inside(name: str, extent: Extent, scope: Scope) -> Scope:
    return scope | {position_name(name): Symbol("integer", 1, max(extent.most, 1))}


def _refreshed(bound: Expr, scope: Scope) -> Expr:
    """The bound with its range computed again, since the names in it may have been narrowed."""
    symbol = reach(bound.term, scope)
    return replace(bound, least=symbol.least, most=symbol.most) if symbol else bound


def _refreshed_extent(extent: Extent, scope: Scope) -> Extent:
    if not isinstance(extent, Counted):
        return extent
    count = _refreshed(extent.count, scope)
    return Counted(count.text, count.least, count.most, count)
