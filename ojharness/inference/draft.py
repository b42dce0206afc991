"""A contract in the making: a layout, and the facts about its values that all sources have given."""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ojharness.inference.facts import Bound, Fact, Form, Origin, Rule, Source, Total
from ojharness.inference.layout.shapes import Layout, LineShape, ListShape
from ojharness.inference.rounding import Number
from ojharness.inference.terms import Term

_F = TypeVar("_F", Form, Bound, Rule, Total)


class Cases(Struct, frozen=True):
    """The list that is the cases of a file."""

    rows: ListShape
    counter: str = ""  # The name that counts them, unless they run to a closing line or the end of the file.
    blank_line: str = ""


class Draft(Struct, frozen=True):
    """A layout with its facts, which may overlap or disagree until they are merged."""

    layout: Layout  # Of one case.
    cases: Cases | None = None
    facts: tuple[Fact, ...] = ()
    names: dict[str, str] = {}  # What a spec calls each name of the layout, if not by that name.
    seen: dict[Term, tuple[Number, ...]] = {}  # The least and the most of each subject in the tests.
    sizes: tuple[str, ...] = ()  # Names that the tests show to count something, such as a graph's nodes.
    characters: dict[str, str] = {}  # Those that the tests have under each name, in the order of their codes.
    habits: tuple[Term, ...] = ()  # Conditions that all tests keep, perhaps by chance. No spec has them.

    @property
    def file_layout(self) -> Layout:
        """The layout of a whole file."""
        if self.cases is None:
            return self.layout
        return (
            (LineShape((self.cases.counter,)), self.cases.rows) if self.cases.counter else (self.cases.rows,)
        )

    @property
    def sources(self) -> set[Source]:
        return {fact.origin.source for fact in self.facts}

    def adding(self, *facts: Fact) -> Draft:
        return replace(self, facts=(*self.facts, *facts))

    def without(self, facts: Collection[Fact]) -> Draft:
        return replace(self, facts=tuple(fact for fact in self.facts if fact not in facts))

    def with_guessed_constant(self, old: Bound, limit: Number, source: Source) -> Draft:
        """Replace the guessed constant on one side of a range by `limit`, from another source."""
        rivals = [
            one
            for one in self.guesses(Bound)
            if (one.subject, one.side) == (old.subject, old.side) and one.is_constant
        ]
        return self.without(rivals).adding(replace(old, limit=limit, origin=Origin(source)))

    def guesses(self, kind: type[_F]) -> list[_F]:
        """The facts of one kind that nobody stated."""
        return [fact for fact in self.facts if isinstance(fact, kind) and not fact.origin.source.is_stated]
