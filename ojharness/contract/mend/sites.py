"""For each line or list that has conditions, the values that may change to meet them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import assert_never

from msgspec import Struct

from ojharness.contract.language.expressions import Expr, Term, conjuncts_of, names_in
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import (
    Array,
    Conditional,
    Contract,
    Field,
    Item,
    Line,
    Repeat,
    Tagged,
    Word,
)


class Site(Struct, frozen=True):
    """A line or a list, with the items that fill the same record before it."""

    items: tuple[Item, ...]  # Its own is the last.
    held: frozenset[str] = frozenset()  # The names by which an `if` around it was decided.
    totals: tuple[Term, ...] = ()  # Each says that a sum over it is within the case's share of a total.

    @property
    def terms(self) -> list[Term]:
        return [*_terms_of(self.items[-1]), *self.totals]

    @property
    def earlier_terms(self) -> list[Term]:
        return [term for item in self.items[:-1] for term in _terms_of(item)]

    def nodes(self) -> dict[str, tuple[int, Field | Array | Repeat]]:
        """What the record holds, each with the position of its item."""
        return {
            node.name: (at, node)
            for at, item in enumerate(self.items)
            for node in _nodes_of(item)
            if node.name not in self.held
        }

    def relied_on(self) -> set[str]:
        """The names on which some value here depends, other than by the items' own conditions."""
        inventory = Inventory(self.items)
        names = inventory.bounding_names | inventory.steering_names
        for node in inventory.lists:
            for rule in node.rules:
                used = [*rule.keys, *(one for one in rule.check_arguments if isinstance(one, Expr))]
                names.update(name for one in used for name in one.names)
        for item in self.items:
            if isinstance(item, Repeat | Conditional):
                names |= Inventory(item.body).names_used
        return names


def share_name(total: Expr) -> str:
    """The name under which a case's share of a total is kept; no declared name can clash with it."""
    return f"#total of {total.text}"


@lru_cache(maxsize=64)
def sites_of(contract: Contract) -> Mapping[Line | Repeat, Site]:
    """The site of each item with conditions. A case cannot change its header, so the two are apart."""
    sums = [total.term for total in contract.frame.totals if total.term.term[0] == "sum"]
    sites: dict[Line | Repeat, Site] = {}
    for item, site in [*_sites(contract.header, Site(()), []), *_sites(contract.own_lines, Site(()), sums)]:
        # Equal items in two places can rely only on what they have in common.
        sites[item] = Site((item,)) if item in sites else site
    return sites


def _sites(items: tuple[Item, ...], site: Site, sums: list[Expr]) -> Iterator[tuple[Line | Repeat, Site]]:
    for item in items:
        match item:
            case Line() | Repeat():
                own = {node.name for node in _nodes_of(item)}
                totals = tuple(
                    ("<=", total.term, ("name", share_name(total)))
                    for total in sums
                    if own.issuperset(names_in(total.term))
                )
                if item.conditions or totals:
                    yield item, Site((*site.items, item), site.held, totals)
                if isinstance(item, Repeat):
                    yield from _sites(item.body, Site(()), [])
            case Tagged():
                for variant in item.variants:
                    yield from _sites((variant,), Site(()), [])
            case Conditional():
                yield from _sites(item.body, Site(site.items, site.held | set(item.condition.names)), [])
            case _:
                assert_never(item)
        site = Site((*site.items, item), site.held)


def _terms_of(item: Item) -> list[Term]:
    conditions = item.conditions if isinstance(item, Line | Repeat) else ()
    return [term for condition in conditions for term in conjuncts_of(condition.term)]


def _nodes_of(item: Item) -> list[Field | Array | Repeat]:
    if isinstance(item, Line):
        return [part for part in item.parts if not isinstance(part, Word)]
    return [item] if isinstance(item, Repeat) else []
