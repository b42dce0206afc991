"""What a user's pins say of a problem that the examples did not."""

from collections.abc import Mapping

from msgspec.structs import replace

from ojharness.contract.domains.drawer import parse_span
from ojharness.inference.draft import Draft, Kind
from ojharness.inference.spec_text import named


def reaching(draft: Draft, pins: Mapping[str, object]) -> Draft:
    """With each guessed range stretched to hold its pin, since `n=1000` says that 1,000 is legal."""
    values = dict(draft.values)
    for mark, old in draft.values.items():
        span = parse_span(str(pins.get(named(draft, mark), "")), ("integer",))
        if span and old.kind is not Kind.FIXED:
            low = replace(old.low, constant=min(old.low.constant, span[0]))
            values[mark] = replace(
                old, low=low, high=replace(old.high, constant=max(old.high.constant, span[1]))
            )
    return replace(draft, values=values)
