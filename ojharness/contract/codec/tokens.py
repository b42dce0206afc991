"""Tokens to values: one at a time with full messages, or a whole column at once when all is well."""

import re
from collections.abc import Callable
from decimal import Decimal
from enum import IntEnum
from typing import Any

import msgspec

from ojharness.base.text import clip, count_of
from ojharness.contract.cursor import Cursor
from ojharness.contract.expressions import evaluator, show_range
from ojharness.contract.faults import InputFault, quote, show
from ojharness.contract.tree import Choices, Decimals, Domain, Env, Integers, Strings

MAX_DIGITS = 4000  # Python's int() refuses little more than this.

_TABLE_LIMIT = 1024
_INTEGER = re.compile(rb"[+-]?[0-9]+")
_DECIMAL = re.compile(rb"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")
_STRAYS = {
    "\u00a0": "a no-break space",
    "\u202f": "a no-break space",
    "\u3000": "a full-width space",
    "\u200b": "a zero-width space",
    "\ufeff": "a byte order mark (BOM)",
    "\u2212": "a typographic minus sign",
    "\u2013": "a dash in place of a minus sign",
    "\x1a": "a Ctrl-Z character",
    "\0": "a NUL byte",
}
# JSON spells integers as strict input does, but for -0, and this decoder is far faster than int().
_decode_integers = msgspec.json.Decoder(list[int]).decode


class Depth(IntEnum):
    """How much is checked while reading."""

    COUNTS = 0  # Only the values on which the layout depends.
    SYNTAX = 1
    DOMAINS = 2
    RULES = 3


Convert = Callable[[Cursor, int, Env], Any]
ConvertAll = Callable[[list[bytes], Env], list[Any] | None]


def stray_in(token: bytes) -> str:
    """The tail of a message about a token that holds an invisible or look-alike character."""
    return next((f" (it holds {name})" for char, name in _STRAYS.items() if char.encode() in token), "")


def spell_decimal(value: Decimal, domain: Decimals) -> str:
    """The strict spelling: zeros are added or dropped to meet the places, but nothing is rounded."""
    whole, _, places = format(value if value else value.copy_abs(), "f").partition(".")
    places = places[: domain.max_places] + places[domain.max_places :].rstrip("0")
    places = places.ljust(domain.min_places, "0")
    return f"{whole}.{places}" if places else whole


def spellings(domain: Domain) -> dict[bytes, Any]:
    """All values of a small constant domain by their strict spelling: one look-up both parses and checks."""
    if isinstance(domain, Choices):
        return {str(option).encode(): option for option in domain.options}
    if isinstance(domain, Integers) and not domain.low.names and not domain.high.names:
        low, high = domain.low.least, domain.high.most
        if high - low < _TABLE_LIMIT:
            return {b"%d" % value: value for value in range(low, high + 1)}
    return {}


def converter(name: str, domain: Domain, depth: Depth) -> Convert:
    """A function from the token at an index to its value."""
    complain = complaint_function(domain) if depth >= Depth.DOMAINS else None
    parse: Callable[[Cursor, int], Any]
    if depth == Depth.COUNTS:
        parse, wanted = _word, "a value"
    elif isinstance(domain, Decimals):
        parse, wanted = lambda cursor, at: _decimal(cursor, at, domain), "a number"
    elif holds_integers(domain):
        parse, wanted = _integer, "an integer"
    else:
        parse, wanted = _word, "a word"

    def convert(cursor: Cursor, at: int, env: Env) -> Any:
        if at >= len(cursor.tokens):
            raise InputFault("syntax", f"expected {wanted}, but the file ends", at, name)
        value = parse(cursor, at)
        if value is None:
            token = cursor.tokens[at]
            cause = f"expected {wanted}, found {quote(token)}{stray_in(token)}"
            if len(token) > MAX_DIGITS:
                cause = f"{quote(token)} is longer than the limit of {MAX_DIGITS:,} digits"
            raise InputFault("syntax", cause, at, name)
        if complain and (cause_found := complain(value, env)):
            raise InputFault("domain", cause_found, at, name)
        return value

    return convert


def holds_integers(domain: Domain) -> bool:
    return isinstance(domain, Integers) or (
        isinstance(domain, Choices) and isinstance(domain.options[0], int)
    )


def _word(cursor: Cursor, at: int) -> str:
    return cursor.tokens[at].decode(errors="surrogateescape")


def _integer(cursor: Cursor, at: int) -> int | None:
    token = cursor.tokens[at]
    if len(token) > MAX_DIGITS:
        return None
    if token.isdigit() and not token.startswith(b"0"):
        return int(token)
    if not _INTEGER.fullmatch(token):
        return None
    value = int(token)
    cursor.tokens[at] = b"%d" % value
    return value


def _decimal(cursor: Cursor, at: int, domain: Decimals) -> Decimal | None:
    token = cursor.tokens[at]
    if len(token) > MAX_DIGITS or not _DECIMAL.fullmatch(token):
        return None
    text = spell_decimal(Decimal(token.decode()), domain)
    cursor.tokens[at] = text.encode()
    return Decimal(text)


def complaint_function(domain: Domain) -> Callable[[Any, Env], str | None]:
    """A function that says why a value of the right type is outside the domain."""
    if isinstance(domain, Choices):
        options, listed = set(domain.options), clip(" | ".join(map(str, domain.options)), 80)
        return lambda value, env: (
            None if value in options else f"{show(value)} is not one of {listed}{_stray(value)}"
        )
    low, high = evaluator(domain.low), evaluator(domain.high)

    def number(value: Any, env: Env) -> str | None:
        if low(env) <= value <= high(env):
            return None
        return f"{show(value)} is not in {show_range(domain.low, domain.high, env)}"

    if isinstance(domain, Integers):
        return number
    if isinstance(domain, Decimals):
        most = domain.max_places
        return lambda value, env: (
            f"{show(value)} has more than {count_of(most, 'decimal place')}"
            if -value.as_tuple().exponent > most
            else number(value, env)
        )
    alphabet, spelling = frozenset(domain.alphabet), quote(domain.spelling)

    def string(value: str, env: Env) -> str | None:
        if not alphabet.issuperset(value):
            at, char = next((at, char) for at, char in enumerate(value, 1) if char not in alphabet)
            return f"character {at}, {quote(char)}, is not in {spelling}{_stray(char)}"
        if low(env) <= len(value) <= high(env):
            return None
        if domain.low == domain.high:
            return f"its length is {len(value)}, not {show(low(env))}"
        return f"its length {len(value)} is not in {show_range(domain.low, domain.high, env)}"

    return string


def _stray(value: object) -> str:
    return stray_in(value.encode(errors="surrogateescape")) if isinstance(value, str) else ""


def column_converter(domain: Domain, depth: Depth) -> ConvertAll:
    """A function from tokens to values. It gives None on anything unusual, for `converter` to deal with."""
    if depth == Depth.COUNTS:
        return lambda tokens, env: tokens
    if table := spellings(domain):
        look_up = table.__getitem__

        def by_table(tokens: list[bytes], env: Env) -> list[Any] | None:
            try:
                return list(map(look_up, tokens))
            except KeyError:
                return None

        return by_table
    if not isinstance(domain, Integers | Strings):
        return lambda tokens, env: None
    low, high = evaluator(domain.low), evaluator(domain.high)
    alphabet = domain.alphabet.encode() if isinstance(domain, Strings) and domain.alphabet.isascii() else b""

    def integers(tokens: list[bytes], env: Env) -> list[Any] | None:
        joined = b",".join(tokens)
        try:
            values = _decode_integers(b"[%s]" % joined)
        except msgspec.DecodeError:
            return None
        if len(values) != len(tokens) or b"-0" in joined:
            return None
        return (
            values
            if depth < Depth.DOMAINS or (low(env) <= min(values) and max(values) <= high(env))
            else None
        )

    def strings(tokens: list[bytes], env: Env) -> list[Any] | None:
        if b"".join(tokens).translate(None, alphabet):
            return None
        if depth >= Depth.DOMAINS and (min(map(len, tokens)) < low(env) or max(map(len, tokens)) > high(env)):
            return None
        return list(map(bytes.decode, tokens))

    return integers if isinstance(domain, Integers) else strings
