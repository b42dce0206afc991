"""Every value as a whole number of steps, and the simplest value of a domain."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ojharness.contract.codec.tokens import spell_decimal
from ojharness.contract.tree import Choices, Decimals, Domain, Strings


def to_steps(value: Any, domain: Domain) -> int:
    """A number in units of its last place, or the position of a choice or of one character."""
    if isinstance(domain, Choices):
        return domain.options.index(value)
    if isinstance(domain, Strings):
        return domain.alphabet.index(value)
    return int(Fraction(value) * 10**domain.max_places if isinstance(domain, Decimals) else value)


def from_steps(steps: int, domain: Domain) -> Any:
    if isinstance(domain, Choices):
        return domain.options[steps]
    if isinstance(domain, Strings):
        return domain.alphabet[steps]
    if isinstance(domain, Decimals):
        text = spell_decimal(Decimal(f"{steps}e-{domain.max_places}"), domain)
        whole, _, places = text.partition(".")
        places = places.rstrip("0").ljust(domain.min_places, "0")
        return Decimal(f"{whole}.{places}")
    return steps


def step_bounds(low: int | Decimal, high: int | Decimal, domain: Decimals) -> tuple[int, int]:
    scale = 10**domain.max_places
    return math.ceil(Fraction(low) * scale), math.floor(Fraction(high) * scale)


def widest_steps(domain: Domain) -> tuple[int, int]:
    """The steps that a value can have in any case."""
    if isinstance(domain, Choices | Strings):
        return 0, len(domain.options if isinstance(domain, Choices) else domain.alphabet) - 1
    low = domain.low.least if domain.low.names else domain.low.term[1]
    high = domain.high.most if domain.high.names else domain.high.term[1]
    return step_bounds(low, high, domain) if isinstance(domain, Decimals) else (low, high)


def simplest_steps(domain: Domain) -> int:
    """The first choice or character, or the number nearest zero."""
    low, high = widest_steps(domain)
    return min(max(0, low), high)
