"""The pin `cases`, which says how many cases a file has."""

from collections.abc import Mapping
from random import Random

from ojharness.contract.generate.pins import CASES, declares
from ojharness.contract.generate.shapes.recipe import is_shape_pin
from ojharness.contract.language.domains.drawer import parse_span
from ojharness.contract.language.expressions import Expr
from ojharness.contract.language.faults import quote
from ojharness.contract.language.tree import Contract
from ojharness.errors import UsageError


def value_pins(contract: Contract, pins: Mapping[str, str]) -> dict[str, str]:
    """The pins on the contract's own names: all but shapes, `size` and `cases`."""
    others = [name for name in ("size", CASES) if not declares(contract, name)]
    return {
        name: text for name, text in pins.items() if name not in others and not is_shape_pin(contract, name)
    }


def pinned_counts(contract: Contract, pins: Mapping[str, str]) -> range | None:
    """The numbers of cases that keep the pin and fit the totals. Raises UsageError if there are none."""
    if CASES not in pins or declares(contract, CASES):
        return None
    text, least = pins[CASES].strip(), max(contract.min_cases, 1)
    problem, most = f"cannot pin {quote(f'{CASES}={text}')}", contract.max_cases
    allowed = f"at least {least}" if most is None else str(most) if least == most else f"{least}..{most}"
    for total in contract.frame.totals:
        share = least_share(total.term, pins)
        if share > 0 and (most is None or total.limit // share < most):
            most = total.limit // share
            allowed = f"at most {most}, since the total of {total.term.text} is at most {total.limit:,}"
    if text == "max" and most is None:
        raise UsageError(f"{problem}: nothing bounds the cases in a file")
    span = parse_span({"min": str(least), "max": str(most)}.get(text, text), ("integer",))
    low, high = map(int, span or (1, 0))
    if counts := range(max(low, least), (high if most is None else min(high, most)) + 1):
        return counts
    raise UsageError(f"{problem}: a file holds {allowed}")


def least_share(term: Expr, pins: Mapping[str, str]) -> int:
    """Of a total, the least that each case takes under a pin on what is summed."""
    pin = pins.get(term.name or term.text, "")
    span = parse_span(pin, ("integer",))
    return term.most if pin == "max" else max(term.least, int(span[0])) if span else term.least


def count_among(counts: range, rng: Random, style: str | None) -> int:
    """The number of cases for one file. `style` is the shape of its cases, if it has one."""
    if style:
        return counts[-1] if style in ("many", "packed") else counts[0]
    return rng.choice((counts[0], counts[-1], min(round(counts[-1] ** rng.random()) + counts[0], counts[-1])))
