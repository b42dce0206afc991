"""`minute: {integer: 0..59, digits: 2}`"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.domain import ParseColumn, SpellColumn
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.spelling import MAX_DIGITS
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.form import Declaration

_MOST_DIGITS = 100


def read_padded(file: Any, name: str, low: int, high: int, digits: int) -> int:
    word = file.word(name)
    is_number = len(word) <= MAX_DIGITS and re.fullmatch(r"-?[0-9]+", word)
    is_padded = is_number and word == f"{int(word):0{digits + (int(word) < 0)}}"
    file.require(is_padded, f"{name}: expected an integer padded to {digits} digits, found {word[:40]!r}")
    file.require(low <= int(word) <= high, f"{name}: {word[:40]} is out of range")
    return int(word)


class PaddedIntegers(Integers, frozen=True):
    """Whole numbers with as many leading zeros as make up `digits`. A minus sign is no digit."""

    digits: int

    KEYS = (("integer", "digits"),)
    HELPERS = (read_padded,)

    @classmethod
    def from_mapping(cls, fields: dict[str, Node], where: Declaration) -> PaddedIntegers:
        return cls(*where.range(fields["integer"]), fields["digits"].integer(1, _MOST_DIGITS))

    def describe(self) -> str:
        return f"{self.range_text}, padded with zeros to {self.digits} digits"

    def _padded(self, value: int) -> str:
        return str(value).zfill(self.digits + (value < 0))

    def parse(self, tokens: list[bytes], at: int) -> int | None:
        if (value := super().parse(tokens, at)) is not None:
            tokens[at] = self._padded(value).encode()
        return value

    def spellings(self) -> dict[bytes, Any]:
        return {self._padded(value).encode(): value for value in super().spellings().values()}

    def column_parser(self, checked: bool) -> ParseColumn:
        parse_plain = super().column_parser(checked)

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            if set(map(len, tokens)) != {self.digits} or not b"".join(tokens).isdigit():
                return None
            return parse_plain([token.lstrip(b"0") or b"0" for token in tokens], env)

        return parse_all

    def spell(self, value: Any, path: str) -> str:
        return self._padded(int(super().spell(value, path)))

    def column_speller(self) -> SpellColumn:
        spell_plain = Integers(self.low, self.high).column_speller()

        def spell_all(values: Sequence[Any]) -> list[str] | None:
            texts = spell_plain(values)
            return texts and [text.zfill(self.digits + (text[0] == "-")) for text in texts]

        return spell_all

    def validator_call(self, name: str) -> str:
        return f"read_padded(file, {name!r}, {self.range_source}, {self.digits})"
