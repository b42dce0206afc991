"""`a[n]`, `edges[n-1]`"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ojharness.base.text import count_of
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.domains.drawer import Role
from ojharness.contract.language.expressions import Env, Expr, evaluator, python_source
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.faults import InputFault, show
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.sampling.state import DrawState


class Counted(Extent, frozen=True):
    """The extent of a list whose length is an expression."""

    expression: Expr

    @classmethod
    def from_text(cls, text: str, where: Declaration) -> Counted:
        count = where.expression(text)
        if count.most < 0:
            raise where.node.error(f"the count {count.text} is negative")
        return cls(count.text, count.least, count.most, count)

    @property
    def count(self) -> Expr:
        return self.expression

    def measurer(self, name: str, width: int) -> Callable[[Cursor, Env], int]:
        evaluate: Callable[[Env], int] = evaluator(self.count)

        def measure(cursor: Cursor, env: Env) -> int:
            if (length := evaluate(env)) < 0:
                raise InputFault("domain", f"its count {self.text} is {show(length)}", cursor.at, name)
            return length

        return measure

    def row_counter(self, name: str) -> Callable[[Cursor, Env], Iterable[int]]:
        measure = self.measurer(name, 1)
        return lambda cursor, env: range(1, measure(cursor, env) + 1)

    def complaint_function(self) -> Callable[[int, Env], str | None]:
        evaluate = evaluator(self.count)

        def complain(length: int, env: Env) -> str | None:
            if length == (count := evaluate(env)):
                return None
            wanted = f"{self.text} is {show(count)}" if self.names else f"needs {count}"
            return f"it has {count_of(length, 'element')}, but {wanted}"

        return complain

    def validator_positions(self, name: str) -> str:
        return f"file.positions({name!r}, {python_source(self.count)})"

    def length_drawer(self, role: Role) -> Callable[[DrawState, Env], int]:
        evaluate = evaluator(self.count)
        return lambda draw, env: evaluate(env)

    def nearest(self, length: int, env: Env) -> int:
        return int(evaluator(self.count)(env))
