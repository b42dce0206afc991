"""A compiled contract: immutable records that every tool walks.

A tool matches on `Item` or `Part` and ends in `assert_never`, so mypy names each place that a new node needs.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from msgspec import Struct

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.expressions import Expr
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.extents.line_end import LineEnd
from ojharness.contract.language.pictures import Picture
from ojharness.contract.language.rules.rule import Rule

Case = dict[str, Any]
Check = Callable[[Case], str | None]
Accepts = Callable[[Sequence[Case]], bool]  # The check, asked about all the cases of a file at once.


class Word(Struct, frozen=True):
    """A fixed word on a line."""

    text: str


class Field(Struct, frozen=True):
    """One named value on a line."""

    name: str
    domain: Domain


class Array(Struct, frozen=True):
    """A list of values on one line."""

    name: str
    extent: Extent
    domain: Domain
    rules: tuple[Rule, ...] = ()

    @property
    def single(self) -> str:
        """The name that stands for one element."""
        return self.name


Part = Word | Field | Array


class Line(Struct, frozen=True):
    """One line of a file, with the conditions that can be decided once it is read."""

    parts: tuple[Part, ...]
    conditions: tuple[Expr, ...] = ()
    unspaced: tuple[int, ...] = ()  # The positions of the parts that have no space in front, as in `h:m`.
    picture: Picture | None = None  # If it is one value or array on a line such as `a = [1,2], k = 3`.

    @property
    def words(self) -> list[tuple[Part, ...]]:
        """The parts as spaces group them. In a group of several, fields and fixed words alternate."""
        starts = [at for at in range(len(self.parts)) if at not in self.unspaced]
        return [self.parts[start:stop] for start, stop in pairwise([*starts, len(self.parts)])]


class Tagged(Struct, frozen=True):
    """A line whose first token picks the layout of the rest."""

    tags: Choices
    variants: tuple[Line, ...]

    def variant(self, tag: Any) -> Line:
        return self.variants[self.tags.options.index(tag)]


class Conditional(Struct, frozen=True):
    """Lines that are there only if a condition holds."""

    condition: Expr
    body: tuple[Item, ...]


class Repeat(Struct, frozen=True, cache_hash=True):
    """A list of rows. With `single`, a row is the value of that name instead of a dict."""

    name: str
    extent: Extent
    body: tuple[Item, ...]
    single: str | None
    rules: tuple[Rule, ...] = ()
    conditions: tuple[Expr, ...] = ()
    picture: Picture | None = None  # If its rows are on one line, as in `[[1,2],[3,4]]`.


Item = Line | Tagged | Conditional | Repeat


class Label(Struct, frozen=True):
    """The text around a case's number."""

    before: str
    after: str
    own_line: bool

    def of(self, number: int) -> str:
        return f"{self.before}{number}{self.after}"


class Total(Struct, frozen=True):
    """A limit on the sum of an expression over the cases of a file."""

    term: Expr
    limit: int


class Framing(Enum):
    """How a reader learns that another case follows."""

    SINGLE = auto()  # None does.
    COUNTED = auto()  # Their number comes first, or is in the header.
    CLOSED = auto()  # A closing line comes last.
    EOF = auto()
    ANSWERS = auto()  # There is one for each case of an input.


class Frame(Struct, frozen=True):
    """How the cases of a file are set apart."""

    kind: Framing = Framing.SINGLE
    min_cases: int = 1
    max_cases: int | None = 1
    closing: str = ""
    blank_line: str | None = None  # before, between or after.
    label: Label | None = None
    totals: tuple[Total, ...] = ()
    counter: Field | None = None  # The value of the header that is the number of cases.

    def blank_before(self, number: int) -> bool:
        return self.blank_line == "before" or (self.blank_line == "between" and number > 1)


class Contract(Struct, frozen=True, cache_hash=True):
    """The form of a whole file: the frame around its cases, the layout of one case, and the `check` hook.

    A case holds the values of the header too, so `body` begins with the items of `header`.
    """

    frame: Frame
    body: tuple[Item, ...]
    check: Node | None = None
    largest_size: int = 0  # A bound on the biggest count or length that can vary.
    header: tuple[Item, ...] = ()
    shared: tuple[str, ...] = ()  # The keys that the header may give a case, but for the counter.

    @property
    def own_lines(self) -> tuple[Item, ...]:
        """What the file repeats for each case."""
        return self.body[len(self.header) :]

    def items_of(self, index: int) -> tuple[Item, ...]:
        """What a walk over a file visits for a case. The header goes with the first, so it is met once."""
        return self.own_lines if index else self.body

    def header_of(self, case: Case) -> Case:
        return {name: case[name] for name in self.shared if name in case}

    @property
    def has_layout(self) -> bool:
        return bool(self.body)

    @property
    def min_cases(self) -> int:
        return self.frame.min_cases

    @property
    def max_cases(self) -> int | None:
        return self.frame.max_cases

    @property
    def multi_case(self) -> bool:
        return self.frame.max_cases != 1


def ends_line(part: Part) -> bool:
    return isinstance(part, Field) and part.domain.ends_line


def may_be_blank(part: Part | None) -> bool:
    """Whether a line that begins with this part may have nothing on it."""
    if isinstance(part, Array):
        return isinstance(part.extent, LineEnd) and part.extent.least < 1
    return isinstance(part, Field) and part.domain.may_be_empty
