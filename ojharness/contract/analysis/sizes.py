"""Which names of a contract are sizes, and which values are indices into them."""

from functools import lru_cache

from msgspec import Struct

from ojharness.contract.codec.tokens import holds_integers
from ojharness.contract.tree import (
    Array,
    Contract,
    Field,
    Integers,
    Repeat,
    Strings,
    bounds_of,
    descend,
    position_name,
)

# An upper bound of the values in a list, like n in `u v: 1..n`, is taken for a size up to this value.
_LARGEST_IMPLIED_SIZE = 2_000_000


class Sizes(Struct, frozen=True):
    names: frozenset[str]
    indexed: dict[str, frozenset[str]]  # For each name that is an index, the sizes that bound it.


@lru_cache(maxsize=64)
def sizes_of(contract: Contract) -> Sizes:
    nodes = list(descend(contract.body))
    values = [node for node in nodes if isinstance(node, Field | Array)]
    lists = [node for node in nodes if isinstance(node, Array | Repeat)]
    numbers = {node.name: node.domain for node in values if isinstance(node.domain, Integers)}
    counts = [node.count for node in lists] + [
        rule.nodes for node in lists for rule in node.rules if rule.nodes
    ]
    counts += [end for node in values if isinstance(node.domain, Strings) for end in bounds_of(node.domain)]
    names = {name for count in counts for name in count.names}
    for outer in lists:
        members = descend(outer.body) if isinstance(outer, Repeat) else [outer]
        inside = [node for node in members if isinstance(node, Field | Array)]
        for domain in (node.domain for node in inside if isinstance(node.domain, Integers)):
            if domain.high.least >= 0 and domain.high.most <= _LARGEST_IMPLIED_SIZE:
                names |= set(domain.high.names) - {node.name for node in inside}
    names &= {node.name for node in values if isinstance(node, Field) and holds_integers(node.domain)}
    counted_by = {position_name(node.name): node.count.names for node in lists}
    indexed = {}
    for name, domain in numbers.items():
        limits = {size for bound in domain.high.names for size in counted_by.get(bound, (bound,))} & names
        if limits and name not in names and domain.low.least >= 0:
            indexed[name] = frozenset(limits)
    return Sizes(frozenset(names), indexed)
