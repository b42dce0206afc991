"""The last check of a draft: its contract must compile, and read the examples."""

from collections.abc import Sequence

from ojharness.contract.io.reader import read
from ojharness.contract.language.faults import InputError
from ojharness.errors import UsageError
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Bound, Rule
from ojharness.inference.spec_text import contract_of


def sound(draft: Draft, examples: Sequence[bytes]) -> Draft:
    """Check that a draft's contract compiles and reads the examples, and return a draft that does.

    If it fails, its guessed rules are dropped, and then its guessed formulas. Raises UsageError if it still
    does.
    """
    without_rules = draft.without(draft.guesses(Rule))
    formulas = [bound for bound in draft.guesses(Bound) if not bound.is_constant]
    for candidate in (draft, without_rules, without_rules.without(formulas)):
        try:
            contract = contract_of(candidate)
            for data in examples:
                read(contract, data, strict=False)
        except (UsageError, InputError) as error:
            cause = str(error).removeprefix("the inferred contract:").lstrip("0123456789: ")
        else:
            return candidate
    raise UsageError(cause)
