"""`cases: {count: t}`, where the number of cases is a value of the header."""

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.sparse import SparseIntegers
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Field, Item, Line


def counter_in(header: tuple[Item, ...], name: str) -> Field | None:
    parts = [part for item in header if isinstance(item, Line) for part in item.parts]
    return next((part for part in parts if isinstance(part, Field) and part.name == name), None)


def counter_range(counter: Field, body: tuple[Item, ...], node: Node) -> tuple[int, int]:
    """The fewest and the most cases. Files are split and shrunk, so a lower count must never be illegal."""
    name, domain = counter.name, counter.domain
    if not isinstance(domain, Integers) or isinstance(domain, SparseIntegers):
        raise node.error(f"'{name}' counts the cases, so its domain must be a range of integers")
    if domain.low.names or domain.low.least < 0:
        raise node.error(f"'{name}' counts the cases, so its lower bound must be a number, 0 or more")
    if name in Inventory(body).names_used:
        raise node.error(
            f"'{name}' counts the cases and changes when a file is split, so no count, bound or rule may "
            f"use it; bound it in its own domain, or read a list such as `rows[{name}]` in one case"
        )
    return domain.low.least, domain.high.most
