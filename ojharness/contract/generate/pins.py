"""Pins: a user's demand that a name take one value, a narrower range, or one of its bounds."""

from collections.abc import Iterable

from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.drawer import Pin, parse_span
from ojharness.contract.language.extents.open import OpenExtent
from ojharness.contract.language.faults import quote
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Contract
from ojharness.errors import UsageError, did_you_mean

CASES = "cases"


def parse_pins(contract: Contract, pins: Iterable[tuple[str, str]]) -> dict[str, Pin]:
    """The pin of each name, from `name=text` pairs. Raises UsageError for one that its domain rules out."""
    domains: dict[str, list[Domain]] = {}
    inventory = Inventory(contract.body)
    for node in inventory.values_and_tags:
        domains.setdefault(node.name, []).append(node.domain)
    counts = {node.name: node.extent.text for node in inventory.lists}
    lengths = {
        length_name(node.name): node.extent for node in inventory.lists if isinstance(node.extent, OpenExtent)
    }
    words = {length_name(name): name for name, (domain, *_) in domains.items() if domain.length}
    parsed = {}
    for name, text in pins:
        problem = f"cannot pin {quote(f'{name}={text}')}"
        if name not in domains and length_name(name) in lengths:
            name = length_name(name)
        if name in lengths:
            parsed[name] = _length_pin(lengths[name], text.strip(), problem)
            continue
        if name in words:
            parsed[words[name]] = _word_length_pin(domains[words[name]], text.strip(), problem)
            continue
        if name in counts and name not in domains:
            raise UsageError(f"{problem}: it is a list of {counts[name]} rows; pin its count or a field")
        if name not in domains:
            known = [*domains, *lengths, *words, *([CASES] if contract.multi_case else [])]
            raise UsageError(f"{problem}: unknown name{did_you_mean(name, known)}")
        if not (pin := next(filter(None, (domain.pin(text.strip()) for domain in domains[name])), None)):
            raise UsageError(f"{problem}: {name} is {domains[name][0].describe()}")
        parsed[name] = pin
    return parsed


def length_name(list_name: str) -> str:
    """The name by which the length of a word, or of a list without a count, is pinned."""
    return f"len({list_name})"


def count_name(contract: Contract) -> str | None:
    """The name by which the number of cases is pinned. None if a value has taken it, or there is one case."""
    if counter := contract.frame.counter:
        return counter.name
    return CASES if contract.multi_case and not declares(contract, CASES) else None


def declares(contract: Contract, name: str) -> bool:
    """Whether a value has this name, which then has no other meaning in a pin."""
    return any(node.name == name for node in Inventory(contract.body).values)


def _word_length_pin(domains: list[Domain], text: str, problem: str) -> Pin:
    """The pin `len(s)=101`. Unlike `s=101`, it is a length even where it could be the word."""
    for domain in domains:
        if isinstance(domain, Ranged) and (pin := Ranged.pin(domain, text)):
            return pin
    raise UsageError(f"{problem}: the word is {domains[0].describe()}")


def _length_pin(extent: OpenExtent, text: str, problem: str) -> Pin:
    if text in ("min", "max"):
        return Pin(end=text)
    span = parse_span(text, ("integer",))
    if not span or span[1] < extent.least or (extent.highs and span[0] > extent.most):
        allowed = f"{extent.least}..{extent.most}" if extent.highs else f"at least {extent.least}"
        raise UsageError(f"{problem}: the length is {allowed}")
    return Pin(span=span)
