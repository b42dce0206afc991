"""The guess at one domain while the guessers still refine it, and the facts that it ends up as."""

from collections.abc import Iterator

from msgspec import Struct

from ojharness.inference.domains import Kind
from ojharness.inference.facts import FROM_TESTS, SIDES, Bound, Integers, Rule, Spelling
from ojharness.inference.rounding import Number
from ojharness.inference.terms import Call, Name, Term, names_in, parts_of, term


class Limit(Struct):
    """One end of a guessed range."""

    constant: Number | None = None
    formulas: tuple[Term, ...] = ()
    caps: bool = False  # Whether the constant counts beside the formulas.
    is_sure: bool = False  # Whether nearly every input that breaks the formulas is illegal.

    def using(self, name: str) -> tuple[Term, ...]:
        """The formulas that have this name in them."""
        return tuple(formula for formula in self.formulas if name in names_in(formula))

    @property
    def bounding_names(self) -> list[str]:
        """The n of each formula that is `n` or `n-1`."""
        names = [name for formula in self.formulas for name in names_in(formula)]
        return [n for n in names if Name(n) in self.formulas or term("n-1", n=Name(n)) in self.formulas]


class Guess(Struct):
    """A guessed spelling, with a range unless the kind is FIXED."""

    kind: Kind
    spelling: Spelling
    low: Limit
    high: Limit
    seen: tuple[Number, ...] = ()  # The least and the most in the tests.

    @property
    def is_plain_integer(self) -> bool:
        return self.spelling == Integers()

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def bounds(self, subject: Term) -> Iterator[Bound]:
        for side, end in zip(SIDES, (self.low, self.high), strict=True):
            for formula in end.formulas:
                yield Bound(subject, side, formula, FROM_TESTS, is_sure=end.is_sure)
            if end.constant is not None:
                yield Bound(subject, side, end.constant, FROM_TESTS, is_spare=not end.caps)


def guessed_rule(condition: Term, *weaker: Term, is_sure: bool = False) -> Rule:
    """A rule from the tests, with what may still hold if it is withdrawn."""
    return Rule(condition, FROM_TESTS, weaker, is_sure)


def uses_position(*formulas: Term) -> bool:
    """Whether any of them has an `index(rows)` in it."""
    return any(
        isinstance(part, Call) and part.function == "index" for one in formulas for part in parts_of(one)
    )
