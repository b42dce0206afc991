"""`x: 0.00..1.00`, or `x: {decimal: 0..1, places: 0..6}`"""

from __future__ import annotations

import math
import re
from decimal import MAX_PREC, Context, Decimal
from typing import Any

from ojharness.base.text import count_of
from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.domain import Complaint, ParseColumn, Ranged
from ojharness.contract.language.domains.drawer import RangeDrawer, Role, ValueDrawer
from ojharness.contract.language.domains.spelling import MAX_DIGITS, wrong_type
from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.faults import show
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.parse_expression import NUMBERS, constant_range
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.symbols import Symbol

MAX_PLACES = 18

_EXACT = Context(prec=MAX_PREC)
_DECIMAL = re.compile(rb"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")


class Decimals(Ranged, frozen=True):
    """The numbers of a range that have a bounded number of decimal places."""

    min_places: int
    max_places: int

    KEYS = (("decimal", "places"),)

    @classmethod
    def from_mapping(cls, fields: dict[str, Node], where: Declaration) -> Decimals:
        least, most = constant_range(fields["places"], 0)
        _limit_places(most, fields["places"])
        return cls(*where.range(fields["decimal"], NUMBERS), least, most)

    @classmethod
    def from_text(cls, where: Declaration) -> Decimals | None:
        low, high = where.range(where.node, NUMBERS)
        places = max(_places(low), _places(high))
        _limit_places(places, where.node)
        return cls(low, high, places, places) if places else None

    def describe(self) -> str:
        least, most = self.min_places, self.max_places
        return f"{self.range_text}, decimal places: {most if least == most else f'{least}..{most}'}"

    @property
    def symbol(self) -> Symbol:
        return Symbol("decimal", self.low.least, self.high.most)

    @property
    def noun(self) -> str:
        return "a number"

    def may_continue_with(self, char: str) -> bool:
        return char.isdigit() or char == "."

    def parse(self, tokens: list[bytes], at: int) -> Decimal | None:
        token = tokens[at]
        if len(token) > MAX_DIGITS or not _DECIMAL.fullmatch(token):
            return None
        text = self._strict_text(Decimal(token.decode()))
        tokens[at] = text.encode()
        return Decimal(text)

    def complaint_function(self) -> Complaint:
        most, out_of_range = self.max_places, super().complaint_function()
        return lambda value, env: (
            f"{show(value)} has more than {count_of(most, 'decimal place')}"
            if -value.as_tuple().exponent > most
            else out_of_range(value, env)
        )

    def column_parser(self, checked: bool) -> ParseColumn:
        low, high, least, most = evaluator(self.low), evaluator(self.high), self.min_places, self.max_places
        places = rf"(\.[0-9]{{{max(least, 1)},{most}}}){'' if least else '?'}" if most else ""
        is_strict = re.compile(rf"(?!-[0.]*\Z)-?(0|[1-9][0-9]{{0,99}}){places}".encode()).fullmatch

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            if not all(map(is_strict, tokens)):
                return None
            values = list(map(Decimal, map(bytes.decode, tokens)))
            return values if not checked or (low(env) <= min(values) and max(values) <= high(env)) else None

        return parse_all

    def spell(self, value: Any, path: str) -> str:
        if isinstance(value, bool) or not isinstance(value, Decimal | int | float):
            raise wrong_type("a number", value, path)
        number = Decimal(f"{value:.{self.max_places}f}" if isinstance(value, float) else value)
        if not number.is_finite():
            raise wrong_type("a finite number", value, path)
        return self._strict_text(number)

    def _strict_text(self, value: Decimal) -> str:
        """Zeros are added or dropped to meet the places, but nothing is rounded."""
        whole, _, places = format(value if value else value.copy_abs(), "f").partition(".")
        places = places[: self.max_places] + places[self.max_places :].rstrip("0")
        places = places.ljust(self.min_places, "0")
        return f"{whole}.{places}" if places else whole

    def validator_call(self, name: str) -> str:
        return f"file.decimal({name!r}, {self.range_source}, {self.min_places}, {self.max_places})"

    def drawer(self, role: Role) -> ValueDrawer:
        return _DecimalDrawer(role, self)

    def to_steps(self, value: int | Decimal) -> int:
        return int(self._scaled(value))

    def from_steps(self, steps: int) -> Decimal:
        whole, _, places = self._strict_text(Decimal(f"{steps}e-{self.max_places}")).partition(".")
        return Decimal(f"{whole}.{places.rstrip('0').ljust(self.min_places, '0')}")

    def steps_within(self, low: int | Decimal, high: int | Decimal) -> tuple[int, int]:
        return math.ceil(self._scaled(low)), math.floor(self._scaled(high))

    def _scaled(self, value: int | Decimal) -> Decimal:
        return Decimal(value).scaleb(self.max_places, _EXACT)

    @property
    def widest_steps(self) -> tuple[int, int]:
        return self.steps_within(*self.reach)

    def nearest(self, value: Decimal | None, env: Env) -> Decimal:
        low, high = evaluator(self.low)(env), evaluator(self.high)(env)
        if value is not None and low <= value <= high:
            return value
        low, high = self.steps_within(low, high)
        return self.from_steps(min(max(self.to_steps(value or 0), low), high))


class _DecimalDrawer(RangeDrawer):
    """Random decimals, drawn in units of their last place."""

    def __init__(self, role: Role, domain: Decimals) -> None:
        super().__init__(role, domain.low, domain.high)
        self.domain = domain
        self.steps_per_unit = 10**domain.max_places

    def steps_within(self, low: Any, high: Any) -> tuple[int, int]:
        return self.domain.steps_within(low, high)

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        return list(map(self.domain.from_steps, steps))

    def allows(self, value: Any, env: Env) -> bool:
        return super().allows(self.domain.to_steps(value), env)


def _limit_places(places: int, node: Node) -> None:
    if places > MAX_PLACES:
        raise node.error(f"more decimal places than the limit of {MAX_PLACES}")


def _places(bound: Expr) -> int:
    value = bound.term[1]
    return max(0, -int(value.as_tuple().exponent)) if isinstance(value, Decimal) else 0
