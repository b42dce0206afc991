"""Tokens to values: one at a time with full messages, or a whole column at once when all is well."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.domains.domain import Domain, ParseColumn
from ojharness.contract.language.domains.spelling import MAX_DIGITS, parse_word
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.faults import InputFault, quote, stray_in


class Depth(IntEnum):
    """How much is checked while reading."""

    COUNTS = 0  # Only the values on which the layout depends.
    SYNTAX = 1
    DOMAINS = 2
    RULES = 3


Convert = Callable[[Cursor, int, Env], Any]


def converter(name: str, domain: Domain, depth: Depth) -> Convert:
    """A function from the token at an index to its value."""
    complain = domain.complaint_function() if depth >= Depth.DOMAINS else None
    parse, wanted = (parse_word, "a value") if depth == Depth.COUNTS else (domain.parse, domain.noun)

    def convert(cursor: Cursor, at: int, env: Env) -> Any:
        if at >= len(cursor.tokens):
            raise InputFault("syntax", f"expected {wanted}, but the file ends", at, name)
        value = parse(cursor.tokens, at)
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


def column_converter(domain: Domain, depth: Depth) -> ParseColumn:
    """A function from tokens to values. It gives None on anything unusual, for `converter` to deal with."""
    if depth == Depth.COUNTS:
        return lambda tokens, env: tokens
    if table := domain.spellings():
        look_up = table.__getitem__

        def by_table(tokens: list[bytes], env: Env) -> list[Any] | None:
            try:
                return list(map(look_up, tokens))
            except KeyError:
                return None

        return by_table
    return domain.column_parser(checked=depth >= Depth.DOMAINS)
