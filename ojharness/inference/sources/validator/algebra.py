"""Arithmetic on terms over the values of an input, as a validator's language does it."""

import math
from decimal import Decimal
from itertools import islice
from typing import Literal

from ojharness.contract.language.expressions import MAX_BITS
from ojharness.contract.language.symbols import HUGE, Symbol, combined_bounds
from ojharness.inference.sources.validator.script import UNKNOWN
from ojharness.inference.terms import COMPARISONS, Call, Name, Term, Word, call, parts_of, shifted, value_of

Kind = Literal["integer", "decimal", "word", "truth"]

_MOST_PARTS = 60
_EXACT_IN_A_DOUBLE = 2**53
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_ARITHMETIC = ("+", "-", "*", "neg", "min", "max", "abs")
_ANY_INTEGER = Symbol("integer", -HUGE, HUGE)


class Algebra:
    """Applies functions to terms. Where the contract language would differ, the result is UNKNOWN."""

    def __init__(self) -> None:
        self._symbols: dict[str, Symbol] = {}

    def declare(self, name: str, kind: Kind, low: Term = UNKNOWN, high: Term = UNKNOWN) -> None:
        """Note the type and the bounds of a value that has been read."""
        self._symbols[name] = Symbol(kind, self._range_of(low).least, self._range_of(high).most)

    def kind(self, term: Term) -> Kind | None:
        """The type of a term, or None if it is not known."""
        match term:
            case int():
                return "integer"
            case Decimal():
                return "decimal"
            case Word() | Call("text"):
                return "word"
            case Name(name) if (symbol := self._symbols.get(name)) and symbol.kind != "list":
                return symbol.kind if symbol.kind != "record" else None
            case Call("cell" | "previous" | "sum" | "total", (whole, *_)):
                return self.kind(whole)
            case Call("len" | "index" | "before" | "//" | "%" | "**" | "gcd"):
                return "integer"
            case Call(function, operands) if function in _ARITHMETIC:
                return "decimal" if "decimal" in map(self.kind, operands) else "integer"
            case Call(function) if function in (*COMPARISONS, "and", "or", "in", "not in"):
                return "truth"
        return None

    def apply(self, function: str, *operands: Term) -> Term:
        """Apply a function and simplify. The result is UNKNOWN if it cannot be stated, or is too large."""
        try:
            result = self._apply(function, operands)
        except (ArithmeticError, ValueError):
            return UNKNOWN
        if isinstance(result, int | Decimal):
            return result if abs(result) < 2**MAX_BITS else UNKNOWN
        parts = list(islice(parts_of(result), _MOST_PARTS + 1))
        return UNKNOWN if len(parts) > _MOST_PARTS else result

    def truth(self, term: Term) -> Term:
        """The term as a condition: a number is true unless it is 0."""
        if self.kind(term) == "integer":
            return self.apply("!=", term, 0)
        return term if self.kind(term) == "truth" else UNKNOWN

    def _apply(self, function: str, operands: tuple[Term, ...]) -> Term:
        kinds = set(map(self.kind, operands))
        match function, operands:
            case "and" | "or", _:
                return call(function, *map(self.truth, operands))
            case "not", [condition]:
                return self._negated(self.truth(condition))
            case "text", _:
                return _joined(operands)
            case "+", _ if kinds == {"word"}:
                return _joined(operands)
            case "len", [Name() as word] if kinds == {"word"}:
                return call("len", word)
            case "==" | "!=", _ if kinds == {"word"} and not any(map(_is_joined, operands)):
                return call(function, *operands)
            case "==" | "!=", [Call("rem", remainder), 0]:  # Signs make no difference to that.
                return call(function, call("%", *remainder), 0)
        if not kinds or not kinds <= {"integer", "decimal"}:
            return UNKNOWN
        numbers = [operand for operand in operands if isinstance(operand, int | Decimal)]
        if len(numbers) == len(operands) and function not in COMPARISONS:
            return _computed(function, numbers)
        return self._of_numbers(function, operands, are_integers=kinds == {"integer"})

    def _of_numbers(self, function: str, operands: tuple[Term, ...], are_integers: bool) -> Term:
        match function, operands:
            case ("+", [rest, int(number)]) | ("+", [int(number), rest]):
                return shifted(rest, number)
            case "-", [rest, int(number)]:
                return shifted(rest, -number)
            case ("*", [1, rest]) | ("*", [rest, 1]):
                return rest
            case "int" | "real", [value]:
                return value if are_integers == (function == "int") else UNKNOWN
            case "div" | "rem", [top, bottom] if are_integers:
                if self._range_of(top).least >= 0 and self._range_of(bottom).least > 0:
                    return call("//" if function == "div" else "%", top, bottom)
                return call("rem", top, bottom) if function == "rem" else UNKNOWN
            case "**" | "gcd", [_, _] if are_integers:
                return call(function, *operands)
            case ("neg" | "abs", [_]) | ("+" | "-" | "*", [_, _]) | ("min" | "max", [_, _, *_]):
                return call(function, *operands)
        return call(function, *operands) if function in COMPARISONS else UNKNOWN

    def _negated(self, condition: Term) -> Term:
        match condition:
            case Call(sign, operands) if sign in _NEGATED:
                return call(_NEGATED[sign], *operands)
            case Call("and" | "or" as connective, operands):
                return call("or" if connective == "and" else "and", *map(self._negated, operands))
            case Call("in", operands):
                return call("not in", *operands)
        return UNKNOWN

    def _range_of(self, term: Term) -> Symbol:
        """Bounds on a number, which may be wide."""
        match term:
            case int() | Decimal():
                return Symbol("integer", math.floor(term), math.ceil(term))
            case Name(name):
                return self._symbols.get(name, _ANY_INTEGER)
            case Call("len" | "index" as function):
                return Symbol("integer", int(function == "index"), HUGE)
            case Call("*", (first, Call("-", (same, 1)))) if first == same:
                return Symbol("integer", 0, HUGE)
            case Call("+" | "-" | "*" | "//" | "%" | "min" | "max" as function, (left, right)):
                return Symbol(
                    "integer", *combined_bounds(function, self._range_of(left), self._range_of(right))
                )
        return _ANY_INTEGER


def _computed(function: str, numbers: list[int | Decimal]) -> Term:
    """Compute a function of constants as C++ does, whose division rounds toward zero."""
    match function, numbers:
        case "int", [number]:
            return int(number)
        case "real", [number]:
            return Decimal(number)
        case "div" | "rem", [int(top), int(bottom)]:
            quotient = abs(top) // abs(bottom) * (-1 if (top < 0) != (bottom < 0) else 1)
            return quotient if function == "div" else top - quotient * bottom
        case "div", [top, bottom]:
            result = Decimal(top) / bottom
        case "**", [base, exponent] if base == int(base) and exponent == int(exponent):
            result = value_of(call("**", int(base), int(exponent)), {})
        case _ if function in (*_ARITHMETIC, "gcd"):
            result = value_of(call(function, *numbers), {})
        case _:
            return UNKNOWN
    if isinstance(result, Decimal) and abs(result) > _EXACT_IN_A_DOUBLE:
        return Decimal(int(float(result)))  # In C++, 1e18 - 1 is 1e18.
    return UNKNOWN if result is None else result


def _is_joined(term: Term) -> bool:
    return isinstance(term, Call) and term.function == "text"


def _joined(operands: tuple[Term, ...]) -> Term:
    parts: list[Term] = []
    for operand in operands:
        parts += operand.operands if isinstance(operand, Call) and _is_joined(operand) else [operand]
    parts = [Word(str(part)) if isinstance(part, int) else part for part in parts]
    texts = [part.text for part in parts if isinstance(part, Word)]
    if sum(map(len, texts)) > MAX_BITS:
        return UNKNOWN
    return Word("".join(texts)) if len(texts) == len(parts) else call("text", *parts)
