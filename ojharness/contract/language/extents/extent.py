"""The interface of an extent."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable

from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.domains.drawer import Role
from ojharness.contract.language.expressions import Env, Expr
from ojharness.contract.language.form import Declaration, Form
from ojharness.contract.language.sampling.state import DrawState


class Extent(Form, frozen=True):
    """Where a list ends: the part of `a[...]` between the brackets.

    A list without a `count` has a length of its own, which the shrinker may lower directly.
    """

    text: str
    least: int  # Bounds on the length over all legal inputs.
    most: int

    # Declaring.

    @classmethod
    @abstractmethod
    def from_text(cls, text: str, where: Declaration) -> Extent | None:
        """The extent that `text` declares, if it is of this kind."""

    @property
    def count(self) -> Expr | None:
        """The length, if it follows from the names that are read before the list."""
        return None

    @property
    def names(self) -> tuple[str, ...]:
        """The names on which the length depends."""
        return self.count.names if self.count else ()

    @property
    def name(self) -> str | None:
        """The name that holds the length, if one does."""
        return self.count.name if self.count else None

    # Reading and writing.

    @property
    def closing(self) -> str:
        """The words after the last element: on the line of an array, or on a line of their own."""
        return ""

    def is_closing(self, text: str) -> bool:
        """Whether a value of an array, or the first line of a row, would be taken for the `closing`."""
        return text.split() == self.closing.split()

    @property
    def may_be_mistaken(self) -> bool:
        """Whether an element within its domains can be taken for the `closing`."""
        return bool(self.closing)

    @property
    def needs_lines(self) -> bool:
        """Whether finding the end takes a `Cursor` that knows on which line each token is."""
        return False

    @abstractmethod
    def measurer(self, name: str, width: int) -> Callable[[Cursor, Env], int]:
        """A function that gives the length of the list at the cursor, if an element is `width` tokens."""

    @abstractmethod
    def row_counter(self, name: str) -> Callable[[Cursor, Env], Iterable[int]]:
        """A function that gives 1, 2, ... for rows of any layout. A row is read after each number."""

    def rows_ahead(self, cursor: Cursor, width: int | None, room: int) -> int:
        """How many rows of one line can be read from the next `room` tokens without asking `row_counter`.

        Each has `width` tokens, if that is known. It serves large files, for lists without a `count`.
        """
        return 0

    @abstractmethod
    def complaint_function(self) -> Callable[[int, Env], str | None]:
        """A function that says why a list of some length cannot be written."""

    @abstractmethod
    def validator_positions(self, name: str) -> str:
        """Python for what `row_counter` gives, with `file` a `StrictFile` and `v` the names so far."""

    # Drawing and shrinking.

    @abstractmethod
    def length_drawer(self, role: Role) -> Callable[[DrawState, Env], int]:
        """A function that gives the length of a random list."""

    @abstractmethod
    def nearest(self, length: int, env: Env) -> int:
        """The length that a list must take after an edit elsewhere in its case."""
