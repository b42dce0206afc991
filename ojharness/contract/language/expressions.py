"""Expressions over the names of a contract: their record, their value, and their Python source."""

import math
import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from ojharness.contract.language.faults import InputFault, show
from ojharness.contract.language.list_functions import LIST_FUNCTIONS
from ojharness.contract.language.list_functions import TAG as TAG
from ojharness.contract.language.list_memory import WHOLE_LIST_OPERATIONS, current_memory, recall
from ojharness.contract.language.primality import is_prime

MAX_BITS = 4096

Env = dict[str, Any]  # The latest value of every name read so far, those of the current row included.


Term = tuple[Any, ...]  # ("const", value), ("name", name) or (operator, *terms).


class Expr(Struct, frozen=True, cache_hash=True):
    """An expression, with the names it uses and bounds on its value over all legal inputs."""

    text: str
    term: Term
    names: tuple[str, ...]
    least: int
    most: int

    @property
    def name(self) -> str | None:
        """The name, if the expression is nothing else."""
        return self.term[1] if self.term[0] == "name" else None


def names_in(term: Term) -> tuple[str, ...]:
    if term[0] in ("const", "name"):
        return term[1:] if term[0] == "name" else ()
    return tuple(name for operand in term[1:] for name in names_in(operand))


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for operand in term[1:] if term[0] not in ("const", "name") else ():
        yield from subterms(operand)


def conjuncts_of(term: Term) -> list[Term]:
    """The parts of a condition that must all hold."""
    return leaves_of(term, ("and",))


def leaves_of(term: Term, operators: tuple[str, ...]) -> list[Term]:
    """The operands of nested uses of these operators: a, b and c for `a or (b or c)`."""
    if term[0] not in operators:
        return [term]
    return [leaf for operand in term[1:] for leaf in leaves_of(operand, operators)]


def position_name(list_name: str) -> str:
    """The name under which `index(list_name)` is kept; no declared name can clash with it."""
    return f"#{list_name}"


Evaluator = Callable[[Env], Any]


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError("a negative exponent")
    if abs(base) > 1 and (abs(base).bit_length() - 1) * exponent > MAX_BITS:
        raise ArithmeticError(f"a power beyond the limit of 2**{MAX_BITS}")
    return int(base**exponent)


def power_of(number: int, base: int) -> bool:
    """Whether a number is 1, base, base**2 and so on. The base is at least 2."""
    while number > 1 and number % base == 0:
        number //= base
    return number == 1


def count(values: Any, wanted: Any) -> int:
    """How many elements, characters or tags equal `wanted`."""
    if isinstance(values, str) and isinstance(wanted, str) and len(wanted) == 1:
        return values.count(wanted)
    return sum((value[TAG] if isinstance(value, dict) else value) == wanted for value in values)


def count_cells(rows: Any, wanted: Any) -> int:
    """How many cells of a grid equal `wanted`."""
    return sum(row.count(wanted) for row in rows)


_LIST_FUNCTIONS = {function.__name__: function for function in LIST_FUNCTIONS}

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": power,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "min": min,
    "max": max,
    "abs": abs,
    "len": len,
    "sum": sum,
    "count": count,
    "count_cells": count_cells,
    "prime": is_prime,
    "gcd": math.gcd,
    "power_of": power_of,
    **_LIST_FUNCTIONS,
}


@lru_cache(maxsize=1024)
def evaluator(expr: Expr) -> Evaluator:
    """The expression as a function of the names read so far. It raises `InputFault` where it has no value."""
    compute = term_function(expr.term)
    if expr.term[0] in ("const", "name"):
        return compute

    def guarded(env: Env) -> Any:
        try:
            return compute(env)
        except ArithmeticError as error:
            raise InputFault("domain", f"{expr.text} cannot be computed: {failure_of(error)}") from None

    return guarded


def holds(test: Evaluator, env: Env) -> bool:
    """Whether a condition is true. One that has no value, as after a division by zero, is not."""
    try:
        return bool(test(env))
    except ArithmeticError:
        return False


def failure_of(error: ArithmeticError) -> str:
    return "a division by zero" if isinstance(error, ZeroDivisionError) else str(error)


def term_function(term: Term) -> Evaluator:
    """It raises `ArithmeticError` where the term has no value."""
    kind, first = term[:2]
    if kind == "const":
        return lambda env: first
    if kind == "name":
        return operator.itemgetter(first)
    if kind in WHOLE_LIST_OPERATIONS:
        return _whole_list_function(term)
    left = term_function(first)
    if len(term) == 2:
        unary = OPERATIONS[kind]
        return lambda env: unary(left(env))
    right = term_function(term[2])
    if kind == "and":
        return lambda env: left(env) and right(env)
    if kind == "or":
        return lambda env: left(env) or right(env)
    binary = OPERATIONS[kind]
    return lambda env: binary(left(env), right(env))


def _whole_list_function(term: Term) -> Evaluator:
    function, index, place = OPERATIONS[term[0]], WHOLE_LIST_OPERATIONS[term[0]], object()
    whole, wanted = term_function(term[1]), term_function(term[2]) if term[2:] else None

    def compute(env: Env) -> Any:
        operands = (whole(env), wanted(env)) if wanted else (whole(env),)
        if (memory := current_memory.get()) is None:
            return function(*operands)
        return recall(memory, place, function, index, *operands)

    return compute


def show_range(low: Expr, high: Expr, env: Env) -> str:
    """A range with its present values, such as `1..5 (1..n)`."""
    values = f"{show(evaluator(low)(env))}..{show(evaluator(high)(env))}"
    return f"{values} ({low.text}..{high.text})" if low.names or high.names else values


def show_failure(condition: Expr, env: Env) -> str:
    names = dict.fromkeys(names_in(condition.term))
    known = [name for name in names if not isinstance(env[name], list) and name[0] != "#"]
    values = ", ".join(f"{name} = {show(env[name])}" for name in known)
    return f"{condition.text} does not hold" + (f" for {values}" if values else "")


def python_source(expr: Expr) -> str:
    """Python made from the checked term, so that nothing of the user's text becomes code."""
    return _term_source(expr.term, nested=False)


def _term_source(term: Term, nested: bool = True) -> str:
    kind = term[0]
    if kind in ("const", "name"):
        return repr(term[1]) if kind == "const" else f"v[{term[1]!r}]"
    if kind in WHOLE_LIST_OPERATIONS:
        index = WHOLE_LIST_OPERATIONS[kind]
        operands = [_term_source(operand, nested=False) for operand in term[1:]]
        place = f"{kind} of {', '.join(operands)}"
        return f"recall(MEMORY, {place!r}, {kind}, {index and index.__name__}, {', '.join(operands)})"
    if kind in ("min", "max", "abs", "len", "prime", "gcd", "power_of", "**", *_LIST_FUNCTIONS):
        arguments = ", ".join(_term_source(argument, nested=False) for argument in term[1:])
        return f"{'power' if kind == '**' else kind}({arguments})"
    text = (
        f"not {_term_source(term[1])}"
        if kind == "not"
        else f"{_term_source(term[1])} {kind} {_term_source(term[2])}"
    )
    return f"({text})" if nested else text
