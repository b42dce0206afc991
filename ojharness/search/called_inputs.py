"""Whether a contract that was inferred from a function's tests can be trusted to make more of them.

Inference knows lines and words, and not JSON. It reads numbers, and lists of numbers or words, but
takes any other value for a string of characters, of which it would draw nonsense.
"""

from collections.abc import Sequence

from ojharness.contract import Contract
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.padded import PaddedIntegers
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Array, Field, Item, Line, Repeat
from ojharness.model import Source


def obstacle_to_calls(contract: Contract, called: Sequence[Source]) -> str:
    """Why the contract's inputs may not be arguments for these programs, or nothing."""
    if any(b"TreeNode" in dict(one.files)[one.own_main].read() for one in called):
        return "a function's arguments hold a tree, and nothing says which trees are legal"
    if contract.multi_case or not all(map(_is_one_argument, contract.body)):
        return "a function's arguments can be inferred only as numbers, and lists of numbers or words"
    return ""


def _is_one_argument(item: Item) -> bool:
    """Whether it always writes valid JSON, and the same number of values."""
    if isinstance(item, Repeat):
        is_in_brackets = item.picture is not None and not item.picture.is_bare
        return is_in_brackets and all(_is_number(one.domain) for one in Inventory(item.body).values)
    if not isinstance(item, Line):
        return False
    values = [part for part in item.parts if isinstance(part, Field | Array)]
    if item.picture is None:
        return not item.unspaced and all(isinstance(one, Field) and _is_number(one.domain) for one in values)
    if item.picture.is_bare:
        return False
    is_quoted = all(item.picture.quoted)
    return all(_is_number(one.domain) or (is_quoted and _needs_no_escape(one.domain)) for one in values)


def _is_number(domain: Domain) -> bool:
    return domain.symbol.kind in ("integer", "decimal") and not isinstance(domain, PaddedIntegers)


def _needs_no_escape(domain: Domain) -> bool:
    letters = domain.symbol.letters or "".join(map(str, domain.symbol.options))
    return bool(letters) and letters.isprintable() and set(letters).isdisjoint('"\\')
