"""The interface of a domain, and the part that domains with a range share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.drawer import Pin, Role, ValueDrawer, parse_span
from ojharness.contract.language.expressions import Env, Expr, evaluator, python_source, show_range
from ojharness.contract.language.faults import show
from ojharness.contract.language.form import Declaration, Form
from ojharness.contract.language.parse_expression import NUMBERS
from ojharness.contract.language.symbols import Symbol

Complaint = Callable[[Any, Env], str | None]
ParseColumn = Callable[[list[bytes], Env], list[Any] | None]
SpellColumn = Callable[[Sequence[Any]], list[str] | None]


class Domain(Form, frozen=True):
    """The values that a name may take, and how they are declared, read, written, drawn and shrunk.

    The generator and the shrinker see a value as a whole number of *steps*: an integer itself, a decimal in
    units of its last place, the position of a choice. A value with a `length` has steps for each character.
    """

    # Declaring.

    KEYS: ClassVar[tuple[tuple[str, ...], ...]] = ()  # Each set of keys with which a mapping declares it.

    @classmethod
    def from_mapping(cls, fields: dict[str, Node], where: Declaration) -> Domain:
        """The domain that a mapping with one of the sets of `KEYS` declares."""
        raise NotImplementedError

    @classmethod
    def from_text(cls, where: Declaration) -> Domain | None:
        """The domain that a plain text declares, if it is of this kind."""
        return None

    @abstractmethod
    def describe(self) -> str: ...

    @property
    @abstractmethod
    def symbol(self) -> Symbol:
        """What an expression may assume of a value."""

    @property
    def bounds(self) -> tuple[Expr, ...]:
        """The lower and the upper bound of a value, or of its length; or nothing."""
        return ()

    @property
    def length(self) -> tuple[Expr, Expr] | None:
        """The bounds of the length, if values are strings whose characters can change one by one."""
        return None

    @property
    def notable(self) -> tuple[Any, ...]:
        """The values, or characters, that a thorough suite holds besides the bounds."""
        return ()

    def attainable(self, bound: Any, env: Env) -> Any:
        """The value, or the length, that comes closest to one of the `bounds`."""
        return bound

    # Reading.

    @property
    def holds_spaces(self) -> bool:
        return False

    @property
    def may_be_empty(self) -> bool:
        return False

    @property
    def ends_line(self) -> bool:
        """Whether a value is the rest of its line: spaces cannot delimit free text or an empty string."""
        return self.holds_spaces or self.may_be_empty

    def may_continue_with(self, char: str) -> bool:
        """Whether a value may hold this character anywhere after its first. It errs toward yes."""
        return True

    @property
    @abstractmethod
    def noun(self) -> str:
        """What a message says was expected, such as "an integer"."""

    @abstractmethod
    def parse(self, tokens: list[bytes], at: int) -> Any:
        """The value of a token, or None if it is of another type. An odd spelling is corrected in place."""

    @abstractmethod
    def complaint_function(self) -> Complaint:
        """A function that says why a value of the right type is outside the domain."""

    def spellings(self) -> dict[bytes, Any]:
        """All values by their strict spelling, if they are few and fixed: one look-up parses and checks."""
        return {}

    def column_parser(self, checked: bool) -> ParseColumn:
        """A fast path from many tokens to values. It gives None on anything unusual, for `parse` to name."""
        return lambda tokens, env: None

    # Writing.

    @abstractmethod
    def spell(self, value: Any, path: str) -> str:
        """The strict text of a value, which may come from a user's generator. Only its type is checked."""

    def column_speller(self) -> SpellColumn:
        """A fast path from many values to texts. It gives None on anything unusual, for `spell` to name."""
        return lambda values: None

    @abstractmethod
    def validator_call(self, name: str) -> str:
        """Python that reads and checks one value, with `file` a `StrictFile` and `v` the names so far."""

    # Drawing.

    @abstractmethod
    def pin(self, text: str) -> Pin | None:
        """What `name=text` asks for; None if the domain has no such value."""

    @abstractmethod
    def drawer(self, role: Role) -> ValueDrawer: ...

    # Shrinking.

    @abstractmethod
    def to_steps(self, value: Any) -> int:
        """The steps of a value, or of one character."""

    @abstractmethod
    def from_steps(self, steps: int) -> Any: ...

    @property
    @abstractmethod
    def widest_steps(self) -> tuple[int, int]:
        """The fewest and the most steps that a value has in any case."""

    @property
    def simplest_steps(self) -> int:
        """The first choice or character, or the number nearest zero."""
        low, high = self.widest_steps
        return min(max(0, low), high)

    def offsets(self, values: Iterable[Any], simplest: int) -> list[int]:
        """How many steps each value, or each character, lies above the simplest."""
        return [self.to_steps(value) - simplest for value in values]

    @abstractmethod
    def nearest(self, value: Any, env: Env) -> Any:
        """The legal value nearest to one whose bounds have moved. For None, the simplest one."""


class Ranged(Domain, frozen=True):
    """A domain whose values, or their lengths, lie between two expressions."""

    low: Expr
    high: Expr

    @property
    def bounds(self) -> tuple[Expr, ...]:
        return self.low, self.high

    @property
    def range_text(self) -> str:
        return self.low.text if self.low == self.high else f"{self.low.text}..{self.high.text}"

    @property
    def range_source(self) -> str:
        return f"{python_source(self.low)}, {python_source(self.high)}"

    @property
    def reach(self) -> tuple[Any, Any]:
        """The widest that the range is in any case. A constant bound is exact, and may be a decimal."""
        low, high = self.low, self.high
        return low.least if low.names else low.term[1], high.most if high.names else high.term[1]

    def complaint_function(self) -> Complaint:
        low, high = evaluator(self.low), evaluator(self.high)

        def complain(value: Any, env: Env) -> str | None:
            if low(env) <= value <= high(env):
                return None
            return f"{show(value)} is not in {show_range(self.low, self.high, env)}"

        return complain

    def pin(self, text: str) -> Pin | None:
        if text in ("min", "max"):
            return Pin(end=text)
        least, most = self.reach
        span = parse_span(text, NUMBERS if self.symbol.kind == "decimal" else ("integer",))
        return Pin(span=span) if span and span[0] <= most and span[1] >= least else None
