"""A contract in the making: a layout, and the guesses about its values, each of which can be taken back."""

from decimal import Decimal
from enum import Enum, auto

from msgspec import Struct

from ojharness.inference.layout.shapes import Layout, ListShape

RANGE = "\0"  # Where the range goes in the form of a domain.

Number = int | Decimal


class Kind(Enum):
    """What the range of a name bounds."""

    SIZE = auto()  # An integer that counts something.
    INTEGER = auto()
    DECIMAL = auto()
    WORD = auto()  # Its length.
    LIST = auto()  # The length of a list that has no count.
    FIXED = auto()  # Nothing: the form is all there is.


class Bound(Struct, frozen=True):
    """One end of a range. Beside formulas, the constant counts only if it `caps` them."""

    constant: Number = 0
    formulas: tuple[str, ...] = ()
    caps: bool = False
    is_sure: bool = False  # Many tests meet the formulas, so a validator that ignores them is just lax.


class Values(Struct, frozen=True):
    """The domain of a name."""

    kind: Kind
    form: str = RANGE
    low: Bound = Bound()
    high: Bound = Bound()
    seen: tuple[Number, ...] = ()  # The least and the most in the examples.


class Rule(Struct, frozen=True):
    """A rule as a spec has it."""

    text: str
    is_confirmed: bool = False  # Whether a validator refused inputs for breaking it.
    weaker: tuple[str, ...] = ()  # What may still hold if it does not.


class Cases(Struct, frozen=True):
    """The list that is the cases of a file."""

    rows: ListShape
    count: str  # The name whose range is that of their number.
    blank_line: str = ""
    totals: tuple[tuple[str, int], ...] = ()


class Draft(Struct, frozen=True):
    """Every text in it calls values by their marks, which `names` replaces in the end."""

    layout: Layout  # Of one case.
    cases: Cases | None
    values: dict[str, Values]
    joined: dict[str, str]  # For a word that is several values, its text in a line.
    rules: tuple[Rule, ...]
    names: dict[str, str]
