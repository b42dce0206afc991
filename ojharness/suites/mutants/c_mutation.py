"""Small changes to a C or C++ program, each the kind of slip that a contestant makes.

They are made on the text, with no knowledge of types, so some of them do not compile.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ojharness.base.cpp_syntax import Node, parse_cpp

Change = tuple[Node, bytes]  # A node, and the text that replaces it.

_OPERATORS = {
    b"<": b"<= >",
    b"<=": b"< >=",
    b">": b">= <",
    b">=": b"> <=",
    b"==": b"!= >= <=",
    b"!=": b"== > <",
    b"+": b"-",
    b"-": b"+",
    b"*": b"+ /",
    b"/": b"* %",
    b"%": b"/",
    b"<<": b">>",
    b">>": b"<<",
    b"&": b"|",
    b"|": b"&",
    b"^": b"|",
    b"&&": b"||",
    b"||": b"&&",
    b"and": b"or",
    b"or": b"and",
    b"++": b"--",
    b"--": b"++",
    b"+=": b"-= =",
    b"-=": b"+=",
    b"*=": b"+=",
    b"|=": b"&=",
    b"&=": b"|=",
    b"^=": b"|=",
}
_PAIRS = "min max, lower_bound upper_bound, min_element max_element, front back, floor ceil, true false"
_OPPOSITES = {
    a.encode(): b.encode() for pair in _PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])
}
_WIDE = rb"(?:un)?(?:signed )?long(?: long)?(?: int)?|u?int64_t|__int128"
# They change only the speed, or say nothing of the answer.
_IDLE = rb"(?:std::)?(?:ios(?:_base)?::|cin\.tie|cout\.tie|cerr\b|assert\b)|(?:static_)?assert\b|return 0;"
_STREAMS = rb"(?:std::)?(?:cin|cout|cerr)\b"
_LARGE = 1000  # A constant from here on is a capacity, an infinity or a modulus.


def mutate(text: str) -> list[str]:
    """The text of each mutant. It keeps the lines where they are."""
    data = text.encode()
    changes = _Changes(data).under(parse_cpp(data))
    mutants = (
        data[: node.start_byte]
        + new
        + b"\n" * data.count(b"\n", node.start_byte, node.end_byte)
        + data[node.end_byte :]
        for node, new in sorted(changes, key=lambda change: change[0].start_byte)
        if new != node.text
    )
    return [mutant.decode() for mutant in dict.fromkeys(mutants)]


class _Changes:
    """Finds them in one file."""

    def __init__(self, data: bytes) -> None:
        self._uses = Counter(re.findall(rb"\w+", data))
        aliases = (
            rb"(?:typedef\s+(?:%s)\s+|using\s+(?=\w+\s*=\s*(?:%s)\s*;)|#define\s+(?=\w+\s+(?:%s)\s*\n))(\w+)"
        )
        self._wide_names = set(re.findall(aliases % ((_WIDE,) * 3), data)) - {b"int"}

    def under(self, root: Node) -> Iterator[Change]:
        pending = [root]
        while pending:
            if not self._is_idle(node := pending.pop()):
                yield from self._of(node, _text(node))
                pending += node.children

    def _is_idle(self, node: Node) -> bool:
        """Also a function of the author's template that nothing calls."""
        if node.type == "function_definition":
            name = re.match(rb"[\s*&]*(\w+)\s*\(", _text(node.child_by_field_name("declarator")))
            inside = re.findall(rb"\w+", _text(node)).count(name[1]) if name else 0
            return name is not None and name[1] != b"main" and self._uses[name[1]] == inside
        return node.type.endswith("_statement") and bool(re.match(_IDLE, _text(node)))

    def _of(self, node: Node, text: bytes) -> Iterator[Change]:
        match node.type:
            case "binary_expression" | "update_expression" | "assignment_expression":
                yield from _of_operation(node)
            case "unary_expression" if text[:1] in b"!-":
                yield node, _text(node.child_by_field_name("argument"))
            case "number_literal":
                yield from ((node, new) for new in _other_numbers(text))
            case "identifier" | "field_identifier" | "true" | "false" if text in _OPPOSITES:
                yield node, _OPPOSITES[text]
            case "sized_type_specifier" | "primitive_type" | "type_identifier":
                if text in self._wide_names or re.fullmatch(_WIDE, text):
                    yield node, b"int"
            case "preproc_arg" if re.fullmatch(_WIDE, text.strip()):
                yield node, b"signed"
            case "preproc_arg":
                yield from ((node, new) for new in _other_numbers(text.strip()))
            case "if_statement" | "conditional_expression" | "while_statement":
                truths = [b"(0)"] if node.type == "while_statement" else [b"(1)", b"(0)"]
                yield from (
                    (condition, truth)
                    for condition in node.children_by_field_name("condition")
                    for truth in truths
                )
            case "break_statement" | "continue_statement":
                yield node, b"continue;" if node.type == "break_statement" else b"break;"
                yield node, b";"
            case "expression_statement" if text.endswith(b";"):
                yield node, b";"
            case "return_statement" if node.named_child_count == 0:
                yield node, b";"


def _of_operation(node: Node) -> Iterator[Change]:
    operator, left, right = map(node.child_by_field_name, ("operator", "left", "right"))
    if operator is None or re.match(_STREAMS, _text(node)):
        return
    yield from ((operator, other) for other in _OPERATORS.get(_text(operator), b"").split())
    if node.type == "binary_expression" and _text(operator) in (b"&&", b"||", b"and", b"or", b"%"):
        yield node, _text(left).replace(b"\n", b" ")
        if _text(operator) != b"%":
            yield node, _text(right).replace(b"\n", b" ")


def _other_numbers(text: bytes) -> Iterator[bytes]:
    if not (found := re.fullmatch(rb"(0|[1-9][0-9']{0,30})(?:[eE]([0-9]{1,2}))?([uUlL]*)", text)):
        return
    digits, power, suffix = int(found[1].replace(b"'", b"")), found[2], found[3]
    if power:
        yield b"%de%d" % (digits, max(int(power) - 1, 0))
    elif digits >= _LARGE:
        yield b"%d%s" % (digits // 10, suffix)
    else:
        # A space keeps `a-0` from becoming `a--1`.
        yield from (
            b"%d%s" % (digits + 1, suffix),
            b"%d%s" % (digits - 1, suffix) if digits else b" -1" + suffix,
        )
    if suffix.lower().endswith(b"l"):
        yield text[: -len(suffix)]


def _text(node: Node | None) -> bytes:
    return (node and node.text) or b""
