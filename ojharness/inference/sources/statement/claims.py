"""A condition that a sentence gave, before it is known which values are words.

Claims have a notation of their own beside the contract language:

| term | meaning |
|---|---|
| `bars(x)` | a length or an absolute value |
| `total(x)` | a sum over the cases of a file |
| `one_of(x, ...)`, `letters(x, ...)` | x is one of these, or is made of them |
| `letter(s)`, `char(s, i)`, `prefix(s, text)` | any character of a word, one of them, and its start |
| `places(x, least, most)` | x is a decimal |
| `word(x)`, `unpadded(x)` | its digits are a string; it has no leading zeros |
| `graph(kind)` | a promise about whichever list is the edges |
"""

from typing import NamedTuple

from ojharness.inference.facts import Origin
from ojharness.inference.terms import Term


class Claim(NamedTuple):
    """A condition, with the sentence that it came from."""

    condition: Term
    origin: Origin
    is_binding: bool  # Whether the user must be told if it cannot be kept. Any other is only a hint.
