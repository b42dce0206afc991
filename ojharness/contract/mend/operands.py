"""The operands of a function that takes single values and lists alike, each seen as a list."""

from typing import Any

from ojharness.contract.language.expressions import Env, Term, evaluator, position_name, term_function
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.series import Series, list_and_field
from ojharness.contract.language.tree import Array, Field, Repeat
from ojharness.contract.mend.scale import DrawerOf, Scale

Nodes = dict[str, Field | Array | Repeat]  # Those that may change, by name.


class Operand:
    """A single value, a list or a field. It has a `scale` if its values can be replaced."""

    def __init__(self, term: Term, nodes: Nodes, drawer: DrawerOf) -> None:
        self._compute = term_function(term)
        self.name, field = list_and_field(term)
        node = nodes.get(self.name)
        self.series = Series(node, field) if isinstance(node, Array | Repeat) else None
        element = self.series.element if self.series else node
        inside = Inventory(node.body if isinstance(node, Repeat) else ())
        is_single = isinstance(element, Field) or element is node
        self.scale: Scale | None = None
        if is_single and isinstance(element, Field | Array) and element.name not in inside.steering_names:
            self.scale = Scale(element, drawer)
        self._row_names = {position_name(self.name), *(value.name for value in inside.values)}

    @property
    def is_integer_range(self) -> bool:
        return bool(self.scale and self.scale.is_plain and not self.scale.drawer.is_sparse)

    def values(self, env: Env) -> list[Any]:
        value = self._compute(env)
        return list(value) if isinstance(value, list) else [value]

    def bounds(self, env: Env) -> tuple[int, int]:
        """The bounds of any one value. A bound that differs from row to row is taken at its widest."""
        assert self.scale
        if not self.series or self.series.is_uniform:
            return self.scale.bounds(env)
        low, high = self.scale.domain.bounds
        return (
            evaluator(low)(env) if self._row_names.isdisjoint(low.names) else low.least,
            evaluator(high)(env) if self._row_names.isdisjoint(high.names) else high.most,
        )

    def put(self, values: list[Any], changes: Env, env: Env) -> None:
        """Add new values to `changes`, which may already hold another field of the same list."""
        if self.series:
            rows = (changes if self.name in changes else env)[self.name]
            changes[self.name] = self.series.with_values(rows, values)
        else:
            changes[self.name] = values[0]
