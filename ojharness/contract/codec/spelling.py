"""Values to tokens: one at a time with full messages, or a whole column at once when all is well."""

import numbers
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from ojharness.contract.codec.tokens import holds_integers, spell_decimal, spellings
from ojharness.contract.faults import InputFault, quote, show
from ojharness.contract.tree import Decimals, Domain, Strings

_MAX_BITS = 13_000  # Below the reader's limit on digits.


def speller(domain: Domain) -> Callable[[Any, str], str]:
    """A function from a value and its path to its text. It checks the type, not the domain."""
    if isinstance(domain, Decimals):
        return lambda value, path: _decimal(value, path, domain)
    if holds_integers(domain):
        return _integer
    return _text if isinstance(domain, Strings) and domain.ends_line else _word


def column_speller(domain: Domain) -> Callable[[Sequence[Any]], list[str] | None]:
    """A function from values to their texts. It gives None on anything unusual, for `speller` to name."""
    if isinstance(domain, Decimals):
        return lambda values: None
    table = {value: text.decode() for text, value in spellings(domain).items()}
    kinds = {int if holds_integers(domain) else str}
    spell: Callable[[Any], str] = table.__getitem__ if table else str

    def spell_all(values: Sequence[Any]) -> list[str] | None:
        if set(map(type, values)) != kinds:
            return None
        try:
            texts = list(map(spell, values))
        except (KeyError, ValueError):
            return None
        if not table and str in kinds and not (all(texts) and _is_word("".join(texts))):
            return None
        return texts

    return spell_all


def _wrong_type(wanted: str, value: object, path: str) -> InputFault:
    return InputFault("syntax", f"expected {wanted}, found {type(value).__name__} {show(value)}", path=path)


def _integer(value: Any, path: str) -> str:
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, numbers.Integral):
            raise _wrong_type("an integer", value, path)
        value = int(value)
    if value.bit_length() > _MAX_BITS:
        raise InputFault("domain", "the number is too large to write", path=path)
    return str(value)


def _decimal(value: Any, path: str, domain: Decimals) -> str:
    if isinstance(value, bool) or not isinstance(value, Decimal | int | float):
        raise _wrong_type("a number", value, path)
    number = Decimal(f"{value:.{domain.max_places}f}" if isinstance(value, float) else value)
    if not number.is_finite():
        raise _wrong_type("a finite number", value, path)
    return spell_decimal(number, domain)


def _is_word(text: str) -> bool:
    return " " not in text and text.isprintable()


def _word(value: Any, path: str) -> str:
    if not isinstance(value, str):
        raise _wrong_type("a string", value, path)
    if not value or not _is_word(value):
        raise InputFault("syntax", f"expected one word, found {quote(value)}", path=path)
    return value


def _text(value: Any, path: str) -> str:
    if not isinstance(value, str):
        raise _wrong_type("a string", value, path)
    if value.endswith(" ") or not value.isprintable():
        raise InputFault(
            "syntax", f"expected one line with no trailing space, found {quote(value)}", path=path
        )
    return value
