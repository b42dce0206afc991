"""Integers and words as tokens, for the domains that hold them."""

import numbers
import re
from collections.abc import Callable, Sequence
from typing import Any

from ojharness.contract.language.faults import InputFault, quote, show

MAX_DIGITS = 4000  # Python's int() refuses little more than this.

_MAX_BITS = 13_000  # Below the limit on digits.
_INTEGER = re.compile(rb"[+-]?[0-9]+")


def parse_word(tokens: list[bytes], at: int) -> str:
    return tokens[at].decode(errors="surrogateescape")


def parse_integer(tokens: list[bytes], at: int) -> int | None:
    token = tokens[at]
    if len(token) > MAX_DIGITS:
        return None
    if token.isdigit() and not token.startswith(b"0"):
        return int(token)
    if not _INTEGER.fullmatch(token):
        return None
    value = int(token)
    tokens[at] = b"%d" % value
    return value


def wrong_type(wanted: str, value: object, path: str) -> InputFault:
    return InputFault("syntax", f"expected {wanted}, found {type(value).__name__} {show(value)}", path=path)


def spell_integer(value: Any, path: str) -> str:
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, numbers.Integral):
            raise wrong_type("an integer", value, path)
        value = int(value)
    if value.bit_length() > _MAX_BITS:
        raise InputFault("domain", "the number is too large to write", path=path)
    return str(value)


def is_word(text: str) -> bool:
    return " " not in text and text.isprintable()


def spell_word(value: Any, path: str) -> str:
    if not isinstance(value, str):
        raise wrong_type("a string", value, path)
    if not value or not is_word(value):
        raise InputFault("syntax", f"expected one word, found {quote(value)}", path=path)
    return value


def spell_column(kind: type, spellings: dict[bytes, Any]) -> Callable[[Sequence[Any]], list[str] | None]:
    """A function from values of exactly this type to their texts, by the table if there is one."""
    table = {value: text.decode() for text, value in spellings.items()}
    spell: Callable[[Any], str] = table.__getitem__ if table else str

    def spell_all(values: Sequence[Any]) -> list[str] | None:
        if set(map(type, values)) != {kind}:
            return None
        try:
            texts = list(map(spell, values))
        except (KeyError, ValueError):
            return None
        if not table and kind is str and not (all(texts) and is_word("".join(texts))):
            return None
        return texts

    return spell_all
