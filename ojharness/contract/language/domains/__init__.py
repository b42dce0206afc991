"""Domains: the values that a name may take. There is one file for each kind, listed in `DOMAINS`."""

from collections.abc import Callable

from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.decimals import Decimals
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.padded import PaddedIntegers
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.domains.powers import Powers
from ojharness.contract.language.domains.primes import Primes
from ojharness.contract.language.domains.strings import Strings

# A declaration is offered to each in turn. Integers come last: they take any text, and word its errors.
DOMAINS: list[type[Domain]] = [Choices, Strings, Decimals, Patterns, PaddedIntegers, Integers]

# A rule such as `prime(p)` narrows the domain of its name, if that is of the kind that the function takes.
# Each has the number of constants that follow the name, as 2 does in `power_of(n, 2)`.
NARROWINGS: dict[tuple[str, int], Callable[..., Domain | None]] = {
    ("prime", 0): Primes.among,
    ("power_of", 1): Powers.among,
}
