"""A user's pins as a source of facts: `n=1000` says that 1,000 is legal."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from ojharness.contract.language.domains.drawer import parse_span
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Source
from ojharness.inference.merge import merge
from ojharness.inference.spec_text import named


def widen_to_include_pins(draft: Draft, pins: Mapping[str, object]) -> Draft:
    """Stretch each guessed range to hold its pin. A stated bound stays as it is."""
    draft = _named_as_pinned(draft, pins)
    for domain in merge(draft).ranges if pins else ():
        pin = pins.get(named(draft, domain.pin), "")
        span = parse_span(str(pin), ("integer",))
        if not span:
            continue
        low, high = domain.ends["low"], domain.ends["high"]
        if span[0] < low.number and not low.is_stated:
            draft = draft.with_guessed_constant(low.constant, span[0], Source.PINS)
        if span[1] > high.number and not high.is_stated:
            draft = draft.with_guessed_constant(high.constant, span[1], Source.PINS)
    return draft


def _named_as_pinned(draft: Draft, pins: Mapping[str, object]) -> Draft:
    """Rename values to the case of their pins: `n` means the statement's `N`, unless it has an `n`."""
    unknown = {name for pin in pins for name in re.findall(r"\w+", pin)} - set(draft.names.values())
    pinned = {name.lower(): name for name in unknown}
    return replace(draft, names={slot: pinned.get(name.lower(), name) for slot, name in draft.names.items()})
