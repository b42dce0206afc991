"""`n: 1..100`"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import msgspec

from ojharness.contract.language.domains.domain import ParseColumn, Ranged, SpellColumn
from ojharness.contract.language.domains.drawer import RangeDrawer, Role, ValueDrawer
from ojharness.contract.language.domains.spelling import parse_integer, spell_column, spell_integer
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.symbols import Symbol

_TABLE_LIMIT = 1024
# JSON spells integers as strict input does, but for -0, and this decoder is far faster than int().
_decode_integers = msgspec.json.Decoder(list[int]).decode


class Integers(Ranged, frozen=True):
    """The whole numbers of a range."""

    @classmethod
    def from_text(cls, where: Declaration) -> Integers:
        return Integers(*where.range(where.node))

    def describe(self) -> str:
        return self.range_text

    @property
    def symbol(self) -> Symbol:
        return Symbol("integer", self.low.least, self.high.most, declared=(self.low, self.high))

    @property
    def noun(self) -> str:
        return "an integer"

    def may_continue_with(self, char: str) -> bool:
        return char.isdigit()

    def parse(self, tokens: list[bytes], at: int) -> int | None:
        return parse_integer(tokens, at)

    def spellings(self) -> dict[bytes, Any]:
        low, high = self.low.least, self.high.most
        if self.low.names or self.high.names or high - low >= _TABLE_LIMIT:
            return {}
        return {b"%d" % value: value for value in range(low, high + 1)}

    def column_parser(self, checked: bool) -> ParseColumn:
        low, high = evaluator(self.low), evaluator(self.high)

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            joined = b",".join(tokens)
            try:
                values = _decode_integers(b"[%s]" % joined)
            except msgspec.DecodeError:
                return None
            if len(values) != len(tokens) or b"-0" in joined:
                return None
            return values if not checked or (low(env) <= min(values) and max(values) <= high(env)) else None

        return parse_all

    def spell(self, value: Any, path: str) -> str:
        return spell_integer(value, path)

    def column_speller(self) -> SpellColumn:
        return spell_column(int, self.spellings())

    def validator_call(self, name: str) -> str:
        return f"file.integer({name!r}, {self.range_source})"

    def drawer(self, role: Role) -> ValueDrawer:
        return _IntegerDrawer(role, self.low, self.high)

    def to_steps(self, value: int) -> int:
        return value

    def from_steps(self, steps: int) -> int:
        return steps

    @property
    def widest_steps(self) -> tuple[int, int]:
        return self.reach

    def offsets(self, values: Iterable[int], simplest: int) -> list[int]:
        return [value - simplest for value in values]

    def nearest(self, value: int | None, env: Env) -> int:
        return self.all_nearest([value or 0], env)[0]

    def all_nearest(self, values: list[int], env: Env) -> list[int]:
        low, high = evaluator(self.low)(env), evaluator(self.high)(env)
        if low <= min(values) and max(values) <= high:
            return values
        return [low if value < low else high if value > high else value for value in values]


class _IntegerDrawer(RangeDrawer):
    """Random integers, which are their own steps."""

    one = RangeDrawer.one_step

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        return steps
