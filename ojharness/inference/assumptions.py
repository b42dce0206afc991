"""The ways in which an input can go beyond what the tests show, and the plain words for each."""

from collections.abc import Callable
from decimal import Decimal

from msgspec import Struct

from ojharness.base.text import count_of, printable
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.facts import Bound, Rule, Side, Total
from ojharness.inference.rounding import Number, number_text
from ojharness.inference.terms import Call, Name, Term, call

Guess = Bound | Rule | Total  # As a bound, it is a formula.
Namer = Callable[[Term], str]

_LONGEST_NUMBER = 30  # Digits. A longer one is told by its length.
_SHOWN_CHARACTERS = 12
# What it means that a comparison does not hold.
_OPPOSITES = {
    "<=": "be above",
    "<": "be as large as",
    ">=": "be below",
    ">": "be as small as",
    "==": "differ from",
    "!=": "equal",
}


class OutOfRange(Struct, frozen=True):
    """A value or a length goes past one end of the range that the tests have."""

    subject: Term
    side: Side
    value: Number

    def covers(self, other: "Assumption") -> bool:
        if not isinstance(other, OutOfRange) or (other.subject, other.side) != (self.subject, self.side):
            return False
        return self.value <= other.value if self.side == "low" else self.value >= other.value


class NewCharacters(Struct, frozen=True):
    """A word has characters that no test has there."""

    name: str
    characters: str

    def covers(self, other: "Assumption") -> bool:
        if not isinstance(other, NewCharacters) or other.name != self.name:
            return False
        return set(other.characters) <= set(self.characters)


class BrokenGuess(Struct, frozen=True):
    """A relation or a promise that all the tests keep does not hold."""

    guess: Guess

    def covers(self, other: "Assumption") -> bool:
        return other == self


Assumption = OutOfRange | NewCharacters | BrokenGuess


def range_in_words(one: OutOfRange, domain: Domain, name: str, noun: str) -> str:
    """`name` is empty for the number of cases, and `noun` is what the tests are called, as in "sample"."""
    low, high = map(_figure, domain.seen)
    value, is_high = _figure(one.value), one.side == "high"
    if not name:
        claim = f"a file may have {count_of(int(one.value), 'case')}"
    elif domain.kind is Kind.WORD:
        claim = f"{name} may have length {value}"
    elif domain.kind is Kind.LIST:
        claim = f"{name} may have {count_of(int(one.value), 'element')}"
    else:
        claim = f"{name} may be as large as {value}" if is_high else f"{name} may be {value}"
    if low == high:
        return f"{claim} (the {noun}s have only {low})"
    return f"{claim} (the {noun}s reach {high})" if is_high else f"{claim} (the {noun}s have {low}..{high})"


def characters_in_words(one: NewCharacters, name: str, noun: str) -> str:
    shown = ", ".join(f"'{printable(char)}'" for char in one.characters[:_SHOWN_CHARACTERS])
    more = " and more" if one.characters[_SHOWN_CHARACTERS:] else ""
    return f"{name} may hold {shown}{more} (it does in no {noun})"


def guess_in_words(guess: Guess, named: Namer, noun: str) -> str:
    if isinstance(guess, Total):
        amount, limit = named(guess.amount), _figure(guess.limit)
        return f"the sum of {amount} over a file may be above {limit} (it is in no {noun})"
    if isinstance(guess, Rule):
        condition = guess.condition
    else:
        condition = call(">=" if guess.side == "low" else "<=", guess.subject, guess.limit)
    match condition:
        case Call("sorted", (Call("neg", (values,)) | values,)):
            return f"{named(values)} may be in any order (every {noun} has it sorted)"
        case Call("distinct", (Name() as values,)):
            return f"{named(values)} may have repeats (no {noun} has any)"
        case Call("distinct", fields):
            return f"two rows may have the same {' and '.join(map(named, fields))} (no {noun} has such)"
        case Call("<=", (Call("count", (word, _)), 1)):
            return f"{named(word)} may have a character twice that no {noun} repeats in it"
        case Call("==", (Call("%", (value, 2)), parity)):
            usual, other = ("odd", "even") if parity else ("even", "odd")
            return f"{named(value)} may be {other} (it is {usual} in every {noun})"
        case Call(sign, (left, right)) if sign in _OPPOSITES:
            return (
                f"{named(left)} may {_OPPOSITES[sign]} {named(right)} (every {noun} has {named(condition)})"
            )
    return f"{named(condition)} need not hold (it does in every {noun})"


def no_promise_in_words(noun: str) -> str:
    """What is still assumed of a new input that has all that the tests have in common."""
    return f"the statement promises nothing more than the {noun}s show, such as that an answer exists"


def _figure(number: Number) -> str:
    if isinstance(number, Decimal):
        return number_text(number)
    digits = len(str(abs(number)))
    return f"{number:,}" if digits <= _LONGEST_NUMBER else f"a number of {digits:,} digits"
