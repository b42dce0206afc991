"""A validator as a list of steps, whatever its language.

Terms here are over the validator's own variables. Beside the functions of a contract they may call:
`div` and `rem`, which round toward zero; `int` and `real`, which convert; `text`, which joins its operands;
`sized(n)`, a new list of n elements; `unique(a, ...)` of arrays; and `fresh(set, key, ...)`, which adds to a
set and says whether the key was new. Positions in `cell` are the validator's own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct

from ojharness.inference.terms import Call, Term

UNKNOWN = Call("unknown")


class Unreadable(Exception):
    """The text is no script that can be followed, or is too large."""


class NumberToken(Struct, frozen=True):
    """A number within bounds."""

    low: Term = UNKNOWN
    high: Term = UNKNOWN
    is_integer: bool = True
    places: tuple[Term, Term] = (UNKNOWN, UNKNOWN)


class Dialect(Enum):
    """How the pattern of a word is written."""

    REGEX = auto()
    TESTLIB = auto()
    ALPHABET = auto()  # The characters that it may hold.
    LITERAL = auto()


class Ending(Enum):
    """Where the reading of a word stops."""

    SPACE = auto()
    LINE = auto()
    MATCH = auto()  # Where its pattern does.


class WordToken(Struct, frozen=True):
    """Text that matches a pattern. Its length may be bounded apart from that."""

    pattern: Term
    dialect: Dialect
    ending: Ending
    length: tuple[Term, Term] = (UNKNOWN, UNKNOWN)


class Read(Struct, frozen=True):
    """Reads one value into a variable."""

    variable: str
    title: str  # What the validator calls the value, if anything.
    token: NumberToken | WordToken
    quote: str
    promises: tuple[str, ...] = ()  # About its list: any of "distinct", "rising" and "falling".


class Gap(Enum):
    """Reads one character of white space."""

    SPACE = auto()
    NEWLINE = auto()


class Assign(Struct, frozen=True):
    """Sets a variable, or one element of it."""

    variable: str
    value: Term = UNKNOWN
    position: Term | None = None


class Require(Struct, frozen=True):
    """Refuses the input unless a condition holds."""

    condition: Term
    quote: str


class Loop(Struct, frozen=True):
    """Repeats its body `count` times, or with None up to the end of the file."""

    count: Term | None
    body: tuple[Step, ...]
    counter: str = ""  # A variable that rises by one each time.
    start: Term = 0
    between: tuple[Step, ...] = ()
    is_of_cases: bool = False  # The validator says so.


class Branch(Struct, frozen=True):
    """Takes one of two ways."""

    condition: Term
    then: tuple[Step, ...]
    otherwise: tuple[Step, ...] = ()
    quote: str = ""


class Function(Struct, frozen=True):
    """The body of a function, in the place of a call."""

    body: tuple[Step, ...]


class Jump(Enum):
    """Passes over the rest of something, without refusing the input."""

    LOOP = auto()
    FUNCTION = auto()
    PROGRAM = auto()


class Skip(Struct, frozen=True):
    """Reads input in a way that is not understood."""


Step = Read | Gap | Assign | Require | Loop | Branch | Function | Jump | Skip

REFUSAL = Require(0, "")


def perhaps(steps: Sequence[Step]) -> list[Step]:
    """Steps of which any may or may not be taken."""
    return [Branch(UNKNOWN, tuple(steps))] if steps else []


def inner_steps(step: Step) -> tuple[Step, ...]:
    match step:
        case Loop():
            return step.body + step.between
        case Branch():
            return step.then + step.otherwise
        case Function():
            return step.body
    return ()


def all_steps(steps: Sequence[Step]) -> Iterator[Step]:
    """These steps and all those inside them, in no particular order."""
    waiting = list(steps)
    while waiting:
        step = waiting.pop()
        yield step
        waiting += inner_steps(step)


def variables_set_by(steps: Sequence[Step]) -> Counter[str]:
    """The variables that these steps set, with the number of steps that set each."""
    setters = [step for step in all_steps(steps) if isinstance(step, Read | Assign | Loop)]
    return Counter(
        filter(None, (step.counter if isinstance(step, Loop) else step.variable for step in setters))
    )


def reads_input(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, Read | Gap | Skip) for step in all_steps(steps))


def jumps_out_of(steps: Sequence[Step]) -> set[Jump]:
    """The jumps that may leave these steps."""
    jumps: set[Jump] = set()
    for step in steps:
        inner = {step} if isinstance(step, Jump) else jumps_out_of(inner_steps(step))
        if isinstance(step, Loop | Function):
            inner.discard(Jump.LOOP if isinstance(step, Loop) else Jump.FUNCTION)
        jumps |= inner
    return jumps
