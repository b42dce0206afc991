"""Some of the integers of a range, such as its primes."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

from ojharness.contract.language.domains.domain import Complaint, ParseColumn
from ojharness.contract.language.domains.drawer import RangeDrawer, Role
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.faults import InputFault, show
from ojharness.contract.language.sampling.state import DeadEnd, DrawState


class SparseIntegers(Integers, frozen=True):
    """A range narrowed by a rule. As a domain, the rule is met by every value that is drawn or shrunk."""

    @property
    @abstractmethod
    def member(self) -> str:
        """What a message calls one of them, such as "prime"."""

    @property
    def quality(self) -> str:
        """What a message says that another value is not."""
        return f"a {self.member}"

    @abstractmethod
    def has(self, value: int) -> bool:
        """Whether a value is of the kind, in the range or not."""

    @abstractmethod
    def near(self, value: int, low: int, high: int) -> int | None:
        """The largest member in `low..high` up to `value`, or else the smallest one."""

    def complaint_function(self) -> Complaint:
        out_of_range = super().complaint_function()
        return lambda value, env: (
            out_of_range(value, env) or (None if self.has(value) else f"{show(value)} is not {self.quality}")
        )

    def spellings(self) -> dict[bytes, Any]:
        return {text: value for text, value in super().spellings().items() if self.has(value)}

    def column_parser(self, checked: bool) -> ParseColumn:
        parse_integers = super().column_parser(checked)

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            values = parse_integers(tokens, env)
            return values if not checked or (values and all(map(self.has, values))) else None

        return parse_all

    @property
    def simplest_steps(self) -> int:
        return self.near(0, *self.widest_steps) or 2

    def attainable(self, bound: int, env: Env) -> int:
        return self.nearest(bound, env)

    def all_nearest(self, values: list[int], env: Env) -> list[int]:
        low, high = evaluator(self.low)(env), evaluator(self.high)(env)
        members = [found for value in values if (found := self.near(value, low, high))]
        if len(members) < len(values):
            raise InputFault("domain", f"{self.range_text} holds no {self.member}")
        return members


class SparseDrawer(RangeDrawer):
    """Random members of a sparse domain. A step stands for the member next below it."""

    is_sparse = True

    def __init__(self, role: Role, domain: SparseIntegers) -> None:
        super().__init__(role, domain.low, domain.high)
        self.domain = domain

    def steps_within(self, low: Any, high: Any) -> tuple[int, int]:
        first, last = self.domain.near(low, low, high), self.domain.near(high, low, high)
        if not first or not last:
            raise DeadEnd(f"no {self.domain.member} is left for {self.name}")
        return first, last

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        low, high = self.bounds(env)
        return [self.domain.near(step, low, high) for step in steps]

    def allows(self, value: Any, env: Env) -> bool:
        return super().allows(value, env) and self.domain.has(value)

    def allows_all(self, values: list[Any], env: Env) -> bool:
        return super().allows_all(values, env) and all(map(self.domain.has, values))
