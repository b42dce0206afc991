"""A contract in the form from which legal cases are drawn most readily.

The files that a seed gives are a stored format. So a contract that an earlier release could hold is drawn as
it is written, and tightened only where that fails.
"""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from ojharness.contract.compile.tightening.tighten import Contradiction, Tighten
from ojharness.contract.language.domains.powers import Powers
from ojharness.contract.language.expressions import Expr, subterms
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.graphs import Forest
from ojharness.contract.language.rules.intervals import IntervalRule
from ojharness.contract.language.tree import Contract

_NEW_FUNCTIONS = ("gcd", "gcd_of", "power_of", "symmetric", "diagonal", "all_distinct", "neighbours_differ")


def forms_to_draw(contract: Contract, divides_products: bool) -> Iterator[Contract]:
    """The contract in each form that a generator is to try, in order.

    With `divides_products`, `n*m <= 1e5` bounds m by `1e5 // n`. Then the largest n leaves only thin grids.
    """
    if not (contract.constructs_first or _is_new(contract)):
        yield contract
    yield _tightened(contract, divides_products)


@lru_cache(maxsize=64)
def _tightened(contract: Contract, divides_products: bool) -> Contract:
    """One that admits the same inputs, has the implied bounds in its domains, and never waits for chance."""
    tighten = Tighten((), contract.frame.totals, is_thorough=True, divides_products=divides_products)
    try:
        # Twice, since what a later value's rules leave of it may narrow an earlier one.
        body = tighten.body(tighten.body(contract.body, {}), {})
    except Contradiction:
        body = contract.body  # It may lie under an `if`. If not, the generator names the rule.
    header, largest = body[: len(contract.header)], Inventory(body).largest_size
    return replace(contract, body=body, header=header, largest_size=largest, constructs_first=True)


@lru_cache(maxsize=64)
def _is_new(contract: Contract) -> bool:
    """Whether it says something that no release with stored files could."""
    inventory = Inventory(contract.body)
    tests = [test for one in inventory.promises for test in ([one] if isinstance(one, Expr) else one.keys)]
    return (
        any(term[0] in _NEW_FUNCTIONS for test in tests for term in subterms(test.term))
        or any(isinstance(promise, Forest | IntervalRule) for promise in inventory.promises)
        or any(isinstance(value.domain, Powers) for value in inventory.values)
    )
