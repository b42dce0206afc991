"""Expressions about the values of an input, as typed trees that print in the contract language."""

from __future__ import annotations

import ast
import json
import operator
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from msgspec import Struct

from ojharness.contract.language.expressions import OPERATIONS
from ojharness.inference.rounding import Number, number_text


class Name(Struct, frozen=True):
    """A value or a list of the input."""

    name: str


class Word(Struct, frozen=True):
    """Literal text."""

    text: str


class Call(Struct, frozen=True):
    """An operator or a function of the contract language. `neg` is a minus sign, and `cell` is `a[i]`."""

    function: str
    operands: tuple[Term, ...] = ()


Term = int | Decimal | Name | Word | Call

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

# The precedence of each operator: a higher one binds more tightly.
_BINDING = {
    "or": 1,
    "and": 2,
    "not": 3,
    **dict.fromkeys((*COMPARISONS, "in", "not in"), 4),
    **dict.fromkeys(("+", "-"), 5),
    **dict.fromkeys(("*", "//", "%"), 6),
    "neg": 7,
    "**": 8,
}
_TIGHTEST = 9
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{
        name: OPERATIONS[name] for name in ("+", "-", "*", "//", "%", "**", "abs", "gcd", "not", *COMPARISONS)
    },
    "neg": operator.neg,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
}
_AST_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "neg",
}


def call(function: str, *operands: Term) -> Call:
    return Call(function, operands)


def term(template: str, **terms: Term) -> Term:
    """Parse a template of ours, such as `term("n*(n-1)//2", n=nodes)`. Other names stand for themselves."""

    def convert(tree: ast.expr) -> Term:
        match tree:
            case ast.Constant(value=str(text)):
                return Word(text)
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name):
                return terms.get(name, Name(name))
            case ast.UnaryOp(op=sign, operand=operand):
                return call(_AST_OPERATORS[type(sign)], convert(operand))
            case ast.BinOp(left, infix, right) | ast.Compare(left, [infix], [right]):
                return call(_AST_OPERATORS[type(infix)], convert(left), convert(right))
            case ast.BoolOp(op=connective, values=values):
                return call(_AST_OPERATORS[type(connective)], *map(convert, values))
            case ast.Subscript(value=whole, slice=position):
                return call("cell", convert(whole), convert(position))
            case ast.Call(func=ast.Name(id=function), args=arguments):
                return call(function, *map(convert, arguments))
        raise ValueError(f"not a term: {template}")

    return convert(ast.parse(template, mode="eval").body)


def text_of(whole: Term, names: Mapping[str, str] | None = None) -> str:
    """Print a term in the contract language. `names` gives what each name is called there."""

    def within(part: Term, binding: int) -> str:
        text = text_of(part, names)
        return f"({text})" if _binding_of(part) < binding else text

    match whole:
        case Name(name):
            return names.get(name, name) if names else name
        case Word(text):
            return json.dumps(text)
        case Call("cell", (values, position)):
            return f"{within(values, _TIGHTEST)}[{text_of(position, names)}]"
        case Call("neg" | "not" as sign, (operand,)):
            return ("-" if sign == "neg" else "not ") + within(operand, _BINDING[sign])
        case Call("**", (base, exponent)):
            return f"{within(base, _TIGHTEST)}**{within(exponent, _TIGHTEST)}"
        case Call(infix, (first, *others)) if infix in _BINDING:
            binding = _BINDING[infix]
            operator_text = f" {infix} " if binding < _BINDING["+"] or infix == "%" else infix
            return operator_text.join(
                [within(first, binding), *(within(other, binding + 1) for other in others)]
            )
        case Call(function, operands):
            return f"{function}({', '.join(text_of(operand, names) for operand in operands)})"
        case _:
            return number_text(whole)


def _binding_of(part: Term) -> int:
    if isinstance(part, Call):
        return _BINDING.get(part.function, _TIGHTEST)
    if isinstance(part, Name | Word):
        return _TIGHTEST
    if part < 0:
        return _BINDING["neg"]
    return _BINDING["+"] if "**" in number_text(part) else _TIGHTEST


def parts_of(whole: Term) -> Iterator[Term]:
    """The term and all the terms inside it."""
    yield whole
    for operand in whole.operands if isinstance(whole, Call) else ():
        yield from parts_of(operand)


def names_in(whole: Term) -> list[str]:
    """The names that a term uses, each once, in their order."""
    return list(dict.fromkeys(part.name for part in parts_of(whole) if isinstance(part, Name)))


def substituted(whole: Term, replacements: Mapping[Term, Term]) -> Term:
    """The term with some of its parts replaced. A replacement is not searched again."""
    if whole in replacements:
        return replacements[whole]
    if isinstance(whole, Call):
        return Call(whole.function, tuple(substituted(operand, replacements) for operand in whole.operands))
    return whole


def value_of(whole: Term, known: Mapping[Term, Any]) -> Any:
    """Compute a term from the values of its parts. None if it has no value, or a part is not known."""
    if isinstance(whole, int | Decimal):
        return whole
    if whole in known:
        return known[whole]
    if not isinstance(whole, Call) or whole.function not in _FUNCTIONS:
        return None
    operands = [value_of(operand, known) for operand in whole.operands]
    try:
        return None if None in operands else _FUNCTIONS[whole.function](*operands)
    except (ArithmeticError, TypeError):
        return None


def shifted(whole: Term, offset: Number) -> Term:
    """The term plus a number, as a person writes it: `n-1` and 1 give `n`."""
    match whole:
        case int() | Decimal():
            return whole + offset
        case Call("+" | "-" as sign, (rest, int(number))):
            return shifted(rest, offset + (number if sign == "+" else -number))
    if offset < 0:
        return call("-", whole, -offset)
    return call("+", whole, offset) if offset else whole
