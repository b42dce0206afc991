"""Which names of a contract are sizes, and which values are indices into them."""

from functools import lru_cache

from msgspec import Struct

from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import position_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Contract, Repeat

# An upper bound of the values in a list, like n in `u v: 1..n`, is taken for a size up to this value.
_LARGEST_IMPLIED_SIZE = 2_000_000


class Sizes(Struct, frozen=True):
    """The names of a contract that count something, and those that point into something."""

    names: frozenset[str]
    indexed: dict[str, frozenset[str]]  # For each name that is an index, the sizes that bound it.


@lru_cache(maxsize=64)
def sizes_of(contract: Contract) -> Sizes:
    """Find the sizes of a contract, and the indices into them.

    A size is a single integer that counts a list, bounds a word's length, is named as a size by a rule, or is
    a modest upper bound of the values in a list.
    """
    inventory = Inventory(contract.body)
    values, lists = inventory.values, inventory.lists
    numbers = {node.name: node.domain for node in values if isinstance(node.domain, Integers)}
    lengths = [node.domain.length for node in values if node.domain.length]
    names = {name for node in lists for name in node.extent.names}
    names |= {name for node in lists for rule in node.rules for name in rule.sizes}
    names |= {name for low, high in lengths for name in low.names + high.names}
    for outer in lists:
        inside = Inventory(outer.body).values if isinstance(outer, Repeat) else [outer]
        for domain in (node.domain for node in inside if isinstance(node.domain, Integers)):
            if domain.high.least >= 0 and domain.high.most <= _LARGEST_IMPLIED_SIZE:
                names |= set(domain.high.names) - {node.name for node in inside}
    names &= {node.name for node in inventory.fields if node.domain.symbol.kind == "integer"}
    counted_by = {position_name(node.name): node.extent.names for node in lists}
    indexed = {}
    for name, domain in numbers.items():
        limits = {size for bound in domain.high.names for size in counted_by.get(bound, (bound,))} & names
        if limits and name not in names and domain.low.least >= 0:
            indexed[name] = frozenset(limits)
    return Sizes(frozenset(names), indexed)
