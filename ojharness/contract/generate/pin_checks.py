"""Whether a stored file can have been drawn under some pins.

It errs toward yes, since a no makes `build` replace the file. So it looks only at what every version of the
generator keeps to: values, ranges and lengths, and a declared bound that no rule can hold back.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ojharness.contract.bounds.drawing import tightened_for_drawing
from ojharness.contract.generate.case_counts import pinned_counts, value_pins
from ojharness.contract.generate.pins import length_name, parse_pins
from ojharness.contract.generate.shapes.recipe import pinned_shapes
from ojharness.contract.language.domains.drawer import Pin
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import Expr
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Array, Case, Contract, Field, Repeat


def keeps_pins(contract: Contract, cases: Sequence[Case], pins: Mapping[str, str]) -> bool:
    """Raises UsageError for a pin that is wrong in itself."""
    inventory = Inventory(contract.body)
    uses = Counter(node.name for node in inventory.values_and_tags)
    pinned_shapes(contract, pins)
    parsed = parse_pins(contract, value_pins(contract, pins).items())
    if (counts := pinned_counts(contract, pins)) and len(cases) not in counts:
        return False
    for node in inventory.values_and_tags:
        pin = parsed.get(node.name) if uses[node.name] == 1 else None
        if pin and not _keeps_pin(contract, node, pin, list(_values_of(node.name, contract, cases))):
            return False
    for whole in inventory.lists:
        if (pin := parsed.get(length_name(whole.name))) and pin.span:
            lengths = (len(case[whole.name]) for case in cases if whole.name in case)
            if not all(pin.span[0] <= length <= pin.span[1] for length in lengths):
                return False
    return True


def _keeps_pin(contract: Contract, node: Field | Array, pin: Pin, values: list[Any]) -> bool:
    domain = node.domain
    if pin.words and not pin.end:
        return all(value in pin.words for value in values)
    if isinstance(domain, Patterns):  # Not every length has a match.
        return True
    measures = [len(value) for value in values] if domain.length else values
    if pin.span:
        return all(pin.span[0] <= measure <= pin.span[1] for measure in measures)
    if type(domain) not in (Integers, Strings) or _may_be_held_back(contract, node.name):
        return True
    bound = domain.bounds[0] if pin.end == "min" else domain.bounds[1]
    return bool(bound.names) or all(measure == bound.least for measure in measures)


def _may_be_held_back(contract: Contract, name: str) -> bool:
    """Whether a rule or a total may keep the name from its declared bound."""
    conditions = [one for one in Inventory(contract.body).promises if isinstance(one, Expr)]
    conditions += [total.term for total in contract.frame.totals]
    is_named = any(name in condition.names for condition in conditions)
    return is_named or name in tightened_for_drawing(contract).reasons


def _values_of(name: str, contract: Contract, cases: Sequence[Case]) -> Iterator[Any]:
    """All single values of a name, at any depth."""
    lists = Inventory(contract.body).lists
    holders = {name}  # A list of rows with one name holds that name's values, or lists of them.
    for node in reversed(lists):
        if isinstance(node, Repeat) and node.single in holders:
            holders.add(node.name)

    def within(value: Any, is_held: bool) -> Iterator[Any]:
        if isinstance(value, dict):
            for key, inner in value.items():
                if isinstance(inner, (dict, list)):
                    yield from within(inner, key in holders)
                elif key in holders:
                    yield inner
        elif isinstance(value, list):
            for inner in value:
                yield from within(inner, is_held)
        elif is_held:
            yield value

    return within(list(cases), False)
