"""The last word on a draft is the contract's own: it must compile, and read the examples."""

from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.contract.codec.reader import read
from ojharness.contract.faults import InputError
from ojharness.errors import UsageError
from ojharness.inference.draft import Bound, Draft, Kind, Values
from ojharness.inference.spec_text import contract_of


def sound(draft: Draft, examples: Sequence[bytes]) -> Draft:
    """The draft, or one with fewer guesses where the language cannot say them. Raises UsageError."""
    plain = {name: _without_formulas(values) for name, values in draft.values.items()}
    for candidate in (draft, replace(draft, rules=()), replace(draft, rules=(), values=plain)):
        try:
            contract = contract_of(candidate)
            for data in examples:
                read(contract, data, strict=False)
        except (UsageError, InputError) as error:
            cause = str(error).removeprefix("the inferred contract:").lstrip("0123456789: ")
        else:
            return candidate
    raise UsageError(cause)


def _without_formulas(values: Values) -> Values:
    if values.kind is Kind.WORD and values.low == values.high:
        return replace(values, low=Bound(values.seen[0]), high=Bound(values.seen[1]))
    return replace(values, low=Bound(values.low.constant), high=Bound(values.high.constant))
