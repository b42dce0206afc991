"""What a validator's source says of an input, in its own names."""

from msgspec import Struct

from ojharness.inference.facts import Fact
from ojharness.inference.layout.shapes import Layout


class Variable(Struct, frozen=True):
    """A name that a text gives to a value of the input."""

    name: str
    is_listed: bool | None = None  # Whether it is an element or a field of a list, if the text shows that.


class Reading(Struct, frozen=True):
    """Facts whose names are not yet tied to the places of a layout.

    A range may be given as `Bound`s or as plain `Rule`s such as `k <= n`. `rows(x)` stands for the list that
    holds x, as in `tree(rows(u), n)` and `index(rows(x))`.
    """

    variables: tuple[Variable, ...]  # In the order of the input.
    facts: tuple[Fact, ...]
    layouts: tuple[Layout, ...] = ()  # What the text says of the layout, in its names; the likeliest first.
    case_counter: str = ""  # The variable that counts the cases of a file.
