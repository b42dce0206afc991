"""What the merger makes of the facts about one name: its spelling and the two ends of its range."""

import re
from enum import Enum, auto

from msgspec import Struct

from ojharness.inference.facts import Bound, Choices, Decimals, Form, Integers, Letters, Side, Spelling
from ojharness.inference.rounding import Number
from ojharness.inference.terms import Name, Term, value_of

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")


class Kind(Enum):
    """What the range of a domain bounds."""

    SIZE = auto()  # An integer that counts something.
    INTEGER = auto()
    DECIMAL = auto()
    WORD = auto()  # Its length.
    LIST = auto()  # The length of a list that has no count.
    FIXED = auto()  # Nothing: the spelling is all there is.


class End(Struct, frozen=True):
    """One end of a range."""

    constant: Bound
    formulas: tuple[Bound, ...] = ()

    @property
    def bounds(self) -> tuple[Bound, ...]:
        """The bounds in force. A spare constant is not among them while a formula stands."""
        if self.formulas and self.constant.is_spare:
            return self.formulas
        return (*self.formulas, self.constant)

    @property
    def limits(self) -> tuple[Term, ...]:
        return tuple(bound.limit for bound in self.bounds)

    @property
    def number(self) -> Number:
        """The value of the constant, whether it is in force or not."""
        number: Number = value_of(self.constant.limit, {})
        return number

    @property
    def is_stated(self) -> bool:
        return self.bounds[0].origin.source.is_stated


class Domain(Struct, frozen=True):
    """The values that a name may hold, or the lengths that a list without a count may have."""

    form: Form
    kind: Kind
    ends: dict[Side, End] = {}  # Both, unless the kind is FIXED.
    seen: tuple[Number, ...] = ()  # The least and the most in the tests.

    @property
    def name(self) -> str:
        return self.form.name

    @property
    def subject(self) -> Term:
        """What the range bounds: the value, or its length."""
        return self.ends["low"].constant.subject

    @property
    def pin(self) -> Term:
        """What a pin on the range is called. A word's length goes by the word's own name."""
        return self.subject if self.kind is Kind.LIST else Name(self.name)

    @property
    def is_exact(self) -> bool:
        """Whether both ends are the same, as for the rows of a grid."""
        return bool(self.ends) and self.ends["low"].limits == self.ends["high"].limits


def kind_of(spelling: Spelling, *, is_size: bool = False) -> Kind:
    """The kind of range that values of this spelling have."""
    match spelling:
        case Integers():
            return Kind.SIZE if is_size else Kind.INTEGER
        case Decimals():
            return Kind.DECIMAL
        case Letters():
            return Kind.WORD
    return Kind.FIXED


def is_integer(spelling: Spelling) -> bool:
    """Whether its values are whole numbers, from a range or from a few choices."""
    if isinstance(spelling, Choices):
        return all(map(_INTEGER.fullmatch, spelling.options))
    return isinstance(spelling, Integers)
