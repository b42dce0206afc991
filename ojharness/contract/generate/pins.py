"""Pins: a user's wish that a name take one value, a narrower range, or one of its bounds."""

from collections.abc import Iterable

from ojharness.contract.domains.domain import Domain
from ojharness.contract.domains.drawer import Pin
from ojharness.contract.faults import quote
from ojharness.contract.inventory import Inventory
from ojharness.contract.tree import Contract
from ojharness.errors import UsageError, did_you_mean


def parse_pins(contract: Contract, pins: Iterable[tuple[str, str]]) -> dict[str, Pin]:
    domains: dict[str, list[Domain]] = {}
    inventory = Inventory(contract.body)
    for node in inventory.values_and_tags:
        domains.setdefault(node.name, []).append(node.domain)
    counts = {node.name: node.extent.text for node in inventory.lists}
    parsed = {}
    for name, text in pins:
        problem = f"cannot pin {quote(f'{name}={text}')}"
        if name in counts and name not in domains:
            raise UsageError(f"{problem}: it is a list of {counts[name]} rows; pin its count or a field")
        if name not in domains:
            raise UsageError(f"{problem}: unknown name{did_you_mean(name, domains)}")
        if not (pin := next(filter(None, (domain.pin(text.strip()) for domain in domains[name])), None)):
            raise UsageError(f"{problem}: {name} is {domains[name][0].describe()}")
        parsed[name] = pin
    return parsed
