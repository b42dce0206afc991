"""An expression evaluated for many rows at once, with Python's own exact numbers."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import repeat
from typing import Any

from ojharness.contract.language.expressions import OPERATIONS, Env, Expr, Term, evaluator, names_in
from ojharness.contract.language.faults import InputFault

ColumnValues = Mapping[str, Iterable[Any]]
# It gives None if some row has no value, and the rows must then be taken one by one.
ColumnEvaluator = Callable[[ColumnValues, int, Env], list[Any] | None]
_Values = Callable[[ColumnValues, int, Env], Iterable[Any]]

_BY_ROW = ("+", "-", "*", "//", "%", "**", "==", "!=", "<", "<=", ">", ">=", "not", "min", "max", "abs")
_OPERATIONS = {name: OPERATIONS[name] for name in (*_BY_ROW, "len", "sum", "prime", "gcd", "power_of")} | {
    "and": operator.and_,
    "or": operator.or_,
}


def column_evaluator(expr: Expr, own: Collection[str]) -> ColumnEvaluator | None:
    """`own` are the names that differ from row to row. None if an operation on them is not known here."""
    if not (values := _values_function(expr.term, own)):
        return None

    def evaluate(columns: ColumnValues, count: int, env: Env) -> list[Any] | None:
        try:
            return list(values(columns, count, env))
        except (ArithmeticError, InputFault):  # Row by row, `and` and `or` may never come to that operand.
            return None

    return evaluate


def _values_function(term: Term, own: Collection[str]) -> _Values | None:
    kind, names = term[0], names_in(term)
    if not any(name in own for name in names):
        fixed = evaluator(Expr("", term, names, 0, 0))
        return lambda columns, count, env: repeat(fixed(env), count)
    if kind == "name":
        return lambda columns, count, env: columns[term[1]]
    operands = [values for operand in term[1:] if (values := _values_function(operand, own))]
    if kind not in _OPERATIONS or len(operands) < len(term) - 1:
        return None
    operation = _OPERATIONS[kind]
    return lambda columns, count, env: map(operation, *[values(columns, count, env) for values in operands])
