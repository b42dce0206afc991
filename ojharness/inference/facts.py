"""What is known or guessed about the values of an input, and who says so."""

from collections.abc import Iterable
from enum import IntEnum
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Literal, Self

from msgspec import Struct

from ojharness.contract.language.domains.strings import code_ranges
from ojharness.inference.terms import Name, Term, Word, call, value_of


class Source(IntEnum):
    """Who gives a fact, from the least sure to the surest."""

    TESTS = 1
    PROBES = 2  # A validator's answers to inputs of our making.
    PINS = 3
    STATEMENT = 4
    VALIDATOR = 5  # Its source code.
    CONSTRAINTS = 6  # What the user typed.

    @property
    def is_stated(self) -> bool:
        """Whether somebody wrote the fact down. Any other is a guess."""
        return self >= Source.STATEMENT


class Origin(Struct, frozen=True):
    """Where a fact comes from. A stated fact has the words that it was read from."""

    source: Source
    quote: str = ""


FROM_TESTS = Origin(Source.TESTS)


class Integers(Struct, frozen=True):
    """Whole numbers, padded with zeros to `digits` if that is set."""

    digits: int = 0


class Decimals(Struct, frozen=True):
    """Numbers with so many places after the point."""

    least_places: int
    most_places: int


class Letters(Struct, frozen=True):
    """A word over an alphabet, which is written as in a spec: `a-z.#`. Text may hold spaces."""

    alphabet: str
    is_text: bool = False

    @classmethod
    def of(cls, characters: Iterable[str], *, is_text: bool = False) -> Self:
        """The alphabet of these characters, with whole runs written as `a-z`.

        The first character is the one that the shrinker prefers, and a plain hyphen must be last.
        """
        rest, alphabet = set(characters) - {" "}, ""
        for run in (ascii_lowercase, ascii_uppercase, digits):
            if rest >= set(run):
                rest, alphabet = rest - set(run), f"{alphabet}{run[0]}-{run[-1]}"
        others = sorted(rest, key=lambda char: (char != ".", char == "-", char))  # A dot goes first.
        return cls(alphabet + "".join(others), is_text)

    @property
    def characters(self) -> set[str]:
        return {chr(code) for span in code_ranges(self.alphabet) for code in span}


class Choices(Struct, frozen=True):
    """One of a few words or numbers."""

    options: tuple[str, ...]


class Pattern(Struct, frozen=True):
    """A word that a regular expression matches in full."""

    regex: str


class Joined(Struct, frozen=True):
    """A word made of fixed text and of values that have their own Forms, such as `h:m`; or one fixed word."""

    parts: tuple[Name | Word, ...]


Spelling = Integers | Decimals | Letters | Choices | Pattern | Joined
Side = Literal["low", "high"]
SIDES: tuple[Side, Side] = ("low", "high")


class Form(Struct, frozen=True):
    """What kind of value a name holds."""

    name: str
    spelling: Spelling
    origin: Origin


class Bound(Struct, frozen=True):
    """One inclusive end of a range: a number, or a formula over what is read earlier.

    Its subject is `Name(x)` for a value, or `len(x)` for the length of a word or of a list without a count.
    Where x is both, `len(x)` is the list's and `width(x)` is that of its words.
    """

    subject: Term
    side: Side
    limit: Term
    origin: Origin
    is_spare: bool = False  # A constant that counts only while no formula bounds this side.
    is_sure: bool = False  # A guessed formula that so many tests meet that a validator is not asked.

    @property
    def is_constant(self) -> bool:
        return value_of(self.limit, {}) is not None


class Rule(Struct, frozen=True):
    """A condition or a promise, as under `rules` in a spec."""

    condition: Term
    origin: Origin
    weaker: tuple[Term, ...] = ()  # What may still hold if a guess does not.
    is_sure: bool = False  # A guess that chance cannot explain, so that no search breaks it.


class Total(Struct, frozen=True):
    """A limit on the sum of an amount over the cases of a file."""

    amount: Term
    limit: int
    origin: Origin


Fact = Form | Bound | Rule | Total


def length_of(name: str) -> Term:
    return call("len", Name(name))
