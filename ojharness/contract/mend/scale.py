"""The legal values of one name, seen as a range of whole numbers."""

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.drawer import ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.tree import Array, Field

DrawerOf = Callable[[Field | Array], ValueDrawer]


class Scale:
    """The values of one name that its domain and its pin allow. Steps ascend with the numbers."""

    def __init__(self, node: Field | Array, drawer: DrawerOf) -> None:
        self.domain, self.drawer = node.domain, drawer(node)
        self.complain = node.domain.complaint_function()
        self.is_number = node.domain.symbol.kind != "word"
        self.is_plain = isinstance(node.domain, Integers)  # Its values are their own steps.
        self.options: list[Any] = []
        self.to_steps: Callable[[Any], int] = node.domain.to_steps
        self.from_steps: Callable[[int], Any] = node.domain.from_steps
        if isinstance(node.domain, Choices):
            self.options = sorted(node.domain.allowed_by(self.drawer.pin))
            self.to_steps, self.from_steps = self.options.index, self.options.__getitem__

    def bounds(self, env: Env) -> tuple[int, int]:
        """The bounds of the steps, or of a word's length."""
        return (0, len(self.options) - 1) if self.options else self.drawer.bounds(env)

    def allows(self, value: Any, env: Env) -> bool:
        if not self.domain.length:
            return self.drawer.allows(value, env)
        (low, high), pin = self.bounds(env), self.drawer.pin
        is_pinned_away = pin and pin.words and value not in pin.words
        return low <= len(value) <= high and not is_pinned_away and not self.complain(value, env)
