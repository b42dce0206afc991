"""Pins: a user's wish that a name take one value, a narrower range, or one of its bounds."""

from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from ojharness.base.yamlnodes import Node
from ojharness.contract.analysis.description import describe_domain
from ojharness.contract.compile.parse_domain import parse_range
from ojharness.contract.faults import quote
from ojharness.contract.parse_expression import NUMBERS
from ojharness.contract.tree import (
    TAG,
    Array,
    Choices,
    Contract,
    Decimals,
    Domain,
    Field,
    Repeat,
    Strings,
    Tagged,
    descend,
)
from ojharness.errors import UsageError, did_you_mean


class Pin(Struct, frozen=True):
    """One of: an end of the domain, a range of numbers or lengths, or a list of values."""

    end: str | None = None
    span: tuple[int | Decimal, int | Decimal] | None = None
    words: tuple[int | str, ...] = ()


def parse_pins(contract: Contract, pins: Iterable[tuple[str, str]]) -> dict[str, Pin]:
    domains: dict[str, list[Domain]] = {}
    counts = {}
    for node in descend(contract.body):
        if isinstance(node, Field | Array):
            domains.setdefault(node.name, []).append(node.domain)
        elif isinstance(node, Tagged):
            domains.setdefault(TAG, []).append(node.tags)
        elif isinstance(node, Repeat):
            counts[node.name] = node.count.text
    parsed = {}
    for name, text in pins:
        problem = f"cannot pin {quote(f'{name}={text}')}"
        if name in counts and name not in domains:
            raise UsageError(f"{problem}: it is a list of {counts[name]} rows; pin its count or a field")
        if name not in domains:
            raise UsageError(f"{problem}: unknown name{did_you_mean(name, domains)}")
        if not (pin := next(filter(None, (_pin(text.strip(), domain) for domain in domains[name])), None)):
            raise UsageError(f"{problem}: {name} is {describe_domain(domains[name][0])}")
        parsed[name] = pin
    return parsed


def _pin(text: str, domain: Domain) -> Pin | None:
    if isinstance(domain, Choices):
        return _choice_pin(text, domain)
    if text in ("min", "max"):
        return Pin(end=text)
    least, most = _reach(domain)
    if isinstance(domain, Strings):
        spelled = set(text) <= set(domain.alphabet) and least <= len(text) <= most
        if spelled and ".." not in text.strip("."):
            return Pin(words=(text,))
    span = _span(text, isinstance(domain, Decimals))
    return Pin(span=span) if span and span[0] <= most and span[1] >= least else None


def _reach(domain: Domain) -> tuple[int | Decimal, int | Decimal]:
    assert not isinstance(domain, Choices)
    low, high = domain.low, domain.high
    return low.least if low.names else low.term[1], high.most if high.names else high.term[1]


def _choice_pin(text: str, domain: Choices) -> Pin | None:
    by_text = {str(option): option for option in domain.options}
    wanted = [word.strip() for word in text.split("|")]
    if all(word in by_text for word in wanted):
        return Pin(words=tuple(by_text[word] for word in wanted))
    numbers = [option for option in domain.options if isinstance(option, int)]
    if text in ("min", "max"):
        ordered = sorted(numbers) or domain.options
        return Pin(words=(ordered[0 if text == "min" else -1],))
    span = _span(text, decimal=False)
    within = tuple(number for number in numbers if span and span[0] <= number <= span[1])
    return Pin(words=within) if within else None


def _span(text: str, decimal: bool) -> tuple[int | Decimal, int | Decimal] | None:
    try:
        low, high = parse_range(Node(text, "", 1, 1), {}, NUMBERS if decimal else ("integer",))
    except UsageError:
        return None
    return low.term[1], high.term[1]
