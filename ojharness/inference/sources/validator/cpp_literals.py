"""The values of C++ literals and of the standard library's pure functions, as terms."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ojharness.base.cpp_syntax import Node, operands_of, source_of
from ojharness.inference.sources.validator.script import UNKNOWN
from ojharness.inference.sources.validator.words import unescaped
from ojharness.inference.terms import Call, Term, Word, call

CONSTANTS: dict[str, Term] = {
    **dict.fromkeys(("INT_MAX", "INT32_MAX"), 2**31 - 1),
    **dict.fromkeys(("INT_MIN", "INT32_MIN"), -(2**31)),
    **dict.fromkeys(("LLONG_MAX", "INT64_MAX"), 2**63 - 1),
    **dict.fromkeys(("LLONG_MIN", "INT64_MIN"), -(2**63)),
}
_INTEGER = re.compile(r"(-?)(0x[0-9a-f]{1,16}|0b[01]{1,64}|[0-9]{1,22})[ulz]{0,3}")
_REAL = re.compile(r"(-?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:e[+-]?[0-9]{1,2})?)l?")
_INTEGER_TYPE = re.compile(
    r"(?:std::)?(?:(?:(?:un)?signed|long|short|int) ?)+|(?:std::)?(?:u?int\d+_t|size_t)|ll|i64"
)
_REAL_TYPE = re.compile(r"(?:long )?double|float")
_FUNCTIONS = {
    **{name: name for name in ("min", "max", "abs", "gcd")},
    "llabs": "abs",
    "labs": "abs",
    "fabs": "abs",
    "__gcd": "gcd",
    "pow": "**",
    **dict.fromkeys(("to_string", "toString", "vtos"), "text"),
    **dict.fromkeys(("make_pair", "make_tuple", "minmax"), "tuple"),
}


def literal(node: Node) -> Term | None:
    """The value of a literal. None if the node is no literal."""
    text = source_of(node)
    match node.type:
        case "number_literal":
            return _number(text.lower().replace("'", "").removeprefix("+"))
        case "string_literal" | "char_literal":
            is_plain = text[0] in "\"'" and not re.search(r"(?<!\\)\\[xuU]", text)
            return Word(unescaped(text[1:-1])) if is_plain else UNKNOWN
        case "raw_string_literal":
            return Word(text[3:-2]) if text.startswith('R"(') else UNKNOWN
        case "concatenated_string":
            return call("text", *(literal(part) or UNKNOWN for part in operands_of(node)))
        case "true" | "false":
            return int(node.type == "true")
    return None


def _number(text: str) -> Term:
    if match := _INTEGER.fullmatch(text):
        is_octal = re.fullmatch(r"0[0-7]+", match[2])
        if not is_octal and re.fullmatch(r"0[0-9]+", match[2]):
            return UNKNOWN
        return int(match[1] + match[2], 8 if is_octal else 0)
    match = _REAL.fullmatch(text)
    return Decimal(match[1]) if match else UNKNOWN


def converted(value: Term, type_name: str) -> Term:
    """The value as a variable of that type holds it."""
    type_name = " ".join(word for word in type_name.split() if word != "const")
    if _INTEGER_TYPE.fullmatch(type_name):
        return call("int", value)
    if type_name in ("bool", "char"):
        return value if isinstance(value, Word) else UNKNOWN
    return call("real", value) if _REAL_TYPE.fullmatch(type_name) else value


def pure_call(function: str, arguments: Sequence[Term]) -> Term | None:
    """The term for a call of a library function. None unless it is known to change nothing."""
    match function, arguments:
        case "min" | "max", [Call("tuple", operands)]:
            return call(function, *operands)
        case "format", [Word(template), *values]:
            pieces = re.split(r"%(?:l{0,2}[du]|s)", template)
            if len(pieces) != len(values) + 1 or "%" in "".join(pieces):
                return call("unknown", Word(template))
            parts = [
                part for piece, value in zip(pieces, values, strict=False) for part in (Word(piece), value)
            ]
            return call("text", *parts, Word(pieces[-1]))
        case "string" | "pattern", [text]:
            return text
        case _, [value] if _INTEGER_TYPE.fullmatch(function) or _REAL_TYPE.fullmatch(function):
            return converted(value, function)
    return call(_FUNCTIONS[function], *arguments) if function in _FUNCTIONS else None
