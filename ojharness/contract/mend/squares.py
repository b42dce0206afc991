"""`symmetric(grid)` and `diagonal(grid, 0)`, met by overwriting cells."""

from typing import Any

from ojharness.contract.language.expressions import Term, term_function
from ojharness.contract.language.series import Series, list_and_field
from ojharness.contract.language.tree import Array, Repeat
from ojharness.contract.mend.mending import FAILURES, Fix, Mending
from ojharness.contract.mend.operands import Nodes


def square_fix(term: Term, nodes: Nodes) -> Fix:
    name, field = list_and_field(term[1])
    if not isinstance(node := nodes.get(name), Array | Repeat):
        return lambda mending: False
    series, goal = Series(node, field), term_function(term)
    wanted = term_function(term[2]) if term[0] == "diagonal" else None

    def overwrite(mending: Mending) -> bool:
        old = mending.env[name]
        try:
            rows = series.values(old)
            rows = _with_diagonal(rows, wanted(mending.env)) if wanted else _mirrored(rows)
        except FAILURES:
            return False
        return mending.attempt({name: series.with_values(old, rows)}, goal)

    return overwrite


def _mirrored(rows: list[Any]) -> list[Any]:
    """The cells above the diagonal are copied to those below. Raises ValueError unless it is square."""
    columns = zip(*rows, strict=True)
    return [
        _like(row, column[:at]) + row[at:] for at, (row, column) in enumerate(zip(rows, columns, strict=True))
    ]


def _with_diagonal(rows: list[Any], value: Any) -> list[Any]:
    return [
        row[:at] + _like(row, (value,)) + row[at + 1 :] if at < len(row) else row
        for at, row in enumerate(rows)
    ]


def _like(row: Any, cells: tuple[Any, ...]) -> Any:
    return "".join(cells) if isinstance(row, str) else list(cells)
