"""A compiled contract: immutable records that every tool walks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from ojharness.base.yamlnodes import Node

Case = dict[str, Any]
Check = Callable[[Case], str | None]
Env = dict[str, Any]  # The latest value of every name read so far, those of the current row included.
Term = tuple[Any, ...]  # ("const", value), ("name", name) or (operator, *terms).

TAG = "type"


class Expr(Struct, frozen=True, cache_hash=True):
    """An expression, with the names it uses and bounds on its value over all legal inputs."""

    text: str
    term: Term
    names: tuple[str, ...]
    least: int
    most: int

    @property
    def name(self) -> str | None:
        """The name, if the expression is nothing else."""
        return self.term[1] if self.term[0] == "name" else None


class Integers(Struct, frozen=True):
    low: Expr
    high: Expr


class Decimals(Struct, frozen=True):
    low: Expr
    high: Expr
    min_places: int
    max_places: int


class Choices(Struct, frozen=True):
    options: tuple[int, ...] | tuple[str, ...]


class Strings(Struct, frozen=True):
    """Strings over an alphabet; `low` and `high` bound the length. Free text has a space in its alphabet."""

    alphabet: str
    spelling: str  # The alphabet as it was declared.
    low: Expr
    high: Expr

    @property
    def ends_line(self) -> bool:
        """Whether the value is the rest of its line: spaces cannot delimit free text or an empty string."""
        return " " in self.alphabet or self.low.least <= 0


Domain = Integers | Decimals | Choices | Strings


class Rule(Struct, frozen=True):
    """A rule on one list. `keys` are evaluated for each element; a graph's keys are the ends of an edge."""

    kind: str  # distinct, sorted, permutation, each, tree, simple or connected.
    text: str
    keys: tuple[Expr, ...]
    base: int = 1  # The first node of a graph, or the least value of a permutation.
    nodes: Expr | None = None


GRAPH_RULES = ("tree", "simple", "connected")


class Word(Struct, frozen=True):
    text: str


class Field(Struct, frozen=True):
    name: str
    domain: Domain


class Array(Struct, frozen=True):
    name: str
    count: Expr
    domain: Domain
    rules: tuple[Rule, ...] = ()


Part = Word | Field | Array


class Line(Struct, frozen=True):
    parts: tuple[Part, ...]
    conditions: tuple[Expr, ...] = ()


class Tagged(Struct, frozen=True):
    """A line whose first token picks the layout of the rest."""

    tags: Choices
    variants: tuple[Line, ...]

    def variant(self, tag: Any) -> Line:
        return self.variants[self.tags.options.index(tag)]


class Conditional(Struct, frozen=True):
    condition: Expr
    body: tuple[Item, ...]


class Repeat(Struct, frozen=True, cache_hash=True):
    """A list of rows. With `single`, a row is the value of that name instead of a dict."""

    name: str
    count: Expr
    body: tuple[Item, ...]
    single: str | None
    rules: tuple[Rule, ...] = ()
    conditions: tuple[Expr, ...] = ()


Item = Line | Tagged | Conditional | Repeat


class Label(Struct, frozen=True):
    """The text around a case's number."""

    before: str
    after: str
    own_line: bool

    def of(self, number: int) -> str:
        return f"{self.before}{number}{self.after}"


class Total(Struct, frozen=True):
    term: Expr
    limit: int


class Frame(Struct, frozen=True):
    """How the cases of a file are set apart."""

    kind: str = "single"  # single, counted, closed, eof, or answers (one for each case of an input).
    min_cases: int = 1
    max_cases: int | None = 1
    closing: str = ""
    blank_line: str | None = None  # before, between or after.
    label: Label | None = None
    totals: tuple[Total, ...] = ()

    def blank_before(self, number: int) -> bool:
        return self.blank_line == "before" or (self.blank_line == "between" and number > 1)


class Contract(Struct, frozen=True, cache_hash=True):
    frame: Frame
    body: tuple[Item, ...]
    check: Node | None = None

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

    @property
    def largest_size(self) -> int:
        """A bound on the biggest count or length that can vary, or 0."""
        sizes = [0]
        for node in descend(self.body):
            if isinstance(node, Array | Repeat) and node.count.least < node.count.most:
                sizes.append(node.count.most)
            if isinstance(node, Array | Field) and isinstance(text := node.domain, Strings):
                sizes.append(text.high.most if text.low.least < text.high.most else 0)
        return max(sizes)


def descend(items: tuple[Item, ...]) -> Iterator[Item | Part]:
    """Every item and every part of a line, in reading order."""
    for item in items:
        yield item
        if isinstance(item, Line):
            yield from item.parts
        else:
            yield from descend(item.variants if isinstance(item, Tagged) else item.body)


def first_part(items: tuple[Item, ...]) -> Part | None:
    """What every case begins with, unless that may be a blank line or differ from case to case."""
    item = items[0]
    if isinstance(item, Tagged):
        return Field(TAG, item.tags)
    if isinstance(item, Repeat):
        return first_part(item.body) if item.count.least > 0 else None
    part = item.parts[0] if isinstance(item, Line) and item.parts else None
    return None if isinstance(part, Array) and part.count.least < 1 else part


def bounds_of(domain: Domain) -> tuple[Expr, ...]:
    return () if isinstance(domain, Choices) else (domain.low, domain.high)


def names_used(items: tuple[Item, ...]) -> set[str]:
    """The names on which some count, bound or condition among `items` depends."""
    used: list[Expr] = []
    for node in descend(items):
        if isinstance(node, Field | Array):
            used += bounds_of(node.domain)
        if isinstance(node, Array | Repeat):
            used += [node.count, *(key for rule in node.rules for key in rule.keys)]
        if isinstance(node, Line | Repeat):
            used += node.conditions
        if isinstance(node, Conditional):
            used.append(node.condition)
    return {name for expr in used for name in expr.names}


def position_name(list_name: str) -> str:
    """The name under which `index(list_name)` is kept; no declared name can clash with it."""
    return f"#{list_name}"


def ends_line(part: Part) -> bool:
    return isinstance(part, Field) and isinstance(part.domain, Strings) and part.domain.ends_line


def is_uniform(array: Array) -> bool:
    """Whether all elements have the same bounds."""
    return all(position_name(array.name) not in bound.names for bound in bounds_of(array.domain))


@lru_cache(maxsize=256)
def table_columns(repeat: Repeat) -> tuple[Field, ...]:
    """The fields of a list whose rows are one token each for independent values, else nothing.

    Such a list can be handled a column at a time, which is several times faster than row by row.
    """
    line = repeat.body[0]
    if len(repeat.body) > 1 or not isinstance(line, Line) or line.conditions:
        return ()
    fields = tuple(part for part in line.parts if isinstance(part, Field) and not ends_line(part))
    own = {position_name(repeat.name), *(field.name for field in fields)}
    return fields if len(fields) == len(line.parts) and not own & names_used(repeat.body) else ()


def grid_row(repeat: Repeat) -> Array | None:
    """The array of a list whose rows are arrays of one length and one domain."""
    line = repeat.body[0]
    if len(repeat.body) > 1 or not isinstance(line, Line) or line.conditions or len(line.parts) != 1:
        return None
    row = line.parts[0]
    if not isinstance(row, Array) or row.rules or not is_uniform(row):
        return None
    return None if position_name(repeat.name) in names_used(repeat.body) else row


def rows_from(repeat: Repeat, names: list[str], columns: list[list[Any]]) -> list[Any]:
    """The rows of a table. Dict displays for the usual widths take a third of the time of `dict(zip())`."""
    if repeat.single:
        return columns[0]
    if len(names) == 2:
        a, b = names
        return [{a: x, b: y} for x, y in zip(*columns, strict=True)]
    if len(names) == 3:
        a, b, c = names
        return [{a: x, b: y, c: z} for x, y, z in zip(*columns, strict=True)]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
