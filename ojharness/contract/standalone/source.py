"""A contract as the source of a strict validator that needs nothing but Python 3.9."""

import inspect
from collections.abc import Callable
from typing import Any

from ojharness.contract import expressions, structure
from ojharness.contract.analysis.description import describe, describe_line
from ojharness.contract.codec.reader import require_layout
from ojharness.contract.codec.tokens import MAX_DIGITS
from ojharness.contract.rules import element_name
from ojharness.contract.standalone import strict_file
from ojharness.contract.tree import (
    TAG,
    Array,
    Choices,
    Conditional,
    Contract,
    Decimals,
    Expr,
    Field,
    Frame,
    Integers,
    Item,
    Line,
    Repeat,
    Tagged,
    Term,
    Word,
    position_name,
)

_HEAD = """\
#!/usr/bin/env python3
# A strict input validator, made from the problem's contract.
# It reads standard input and exits with 42 if that is valid, or else with a message and 43.
#
{contract}

from __future__ import annotations

import re
import sys
from decimal import Decimal
{hook}
MAX_BITS = {bits}
MAX_DIGITS = {digits}
TAG = {tag!r}"""

_MAIN = """\
def main():
    file = StrictFile(sys.stdin.buffer.read())
    try:
        read_file(file)
    except (Invalid, ArithmeticError) as error:
        print(f"line {file.number}: {error}".encode("ascii", "backslashreplace").decode(), file=sys.stderr)
        return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
"""

# In an order where each comes after those that use it.
_HELPERS: tuple[Callable[..., Any], ...] = (
    structure.check_tree,
    structure.check_connected,
    structure.check_simple,
    structure.check_permutation,
    structure.check_distinct,
    structure.check_sorted,
    structure.check_each,
    strict_file.each,
    expressions.power,
    expressions.count,
)


def validator_source(contract: Contract, check: tuple[str, str] | None) -> str:
    """With `check=(module, function)`, the validator imports that function and calls it on each case."""
    require_layout(contract)
    head = _HEAD.format(
        contract="\n".join(f"# {' '.join(line.splitlines())}" for line in describe(contract)),
        hook=f"\nfrom {check[0]} import {check[1]} as check_case\n" if check else "",
        bits=expressions.MAX_BITS,
        digits=MAX_DIGITS,
        tag=TAG,
    )
    case = [
        "v = {}  # The latest value of each name.",
        "case = {}",
        *_body(contract.body, "case", 1),
        "return case",
    ]
    parts = [
        "\n".join(["def read_file(file):", *_indent(_file(contract.frame, check is not None))]),
        "\n".join(["def read_case(file):", *_indent(case)]),
    ]
    for helper in _HELPERS:
        if any(f"{helper.__name__}(" in part for part in parts):
            parts.append(inspect.getsource(helper).rstrip())
    classes = [inspect.getsource(kind).rstrip() for kind in (strict_file.Invalid, strict_file.StrictFile)]
    return "\n\n\n".join([head, *parts, *classes, _MAIN])


def _indent(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _file(frame: Frame, has_check: bool) -> list[str]:
    lines, loop = ["cases = []"], []
    if frame.kind == "counted":
        lines += [f"total = file.integer('the number of cases', {frame.min_cases}, {frame.max_cases})"]
        lines += ["file.end_line()", "for _ in range(total):"]
    elif frame.kind != "single":
        lines += [
            f"while file.peek() != {frame.closing!r}:" if frame.closing else "while file.peek() is not None:"
        ]
    if frame.blank_line in ("before", "between"):
        loop += ["file.end_line()"] if frame.blank_line == "before" else ["if cases:", "    file.end_line()"]
    if frame.closing:
        words = frame.closing.split()
        loop += [f"file.require((file.peek() or '').split() != {words!r}, 'a misplaced closing line')"]
    if frame.label:
        loop += [f"file.literal({frame.label.before!r} + str(len(cases) + 1) + {frame.label.after!r})"]
        loop += ["file.end_line()"] if frame.label.own_line else []
    loop += ["cases.append(read_case(file))"]
    loop += ["file.end_line()"] if frame.blank_line == "after" else []
    lines += loop if frame.kind == "single" else _indent(loop)
    if frame.closing:
        lines += [f"file.literal({frame.closing!r})", "file.end_line()"]
    lines += ["file.end_file()"]
    if frame.kind in ("closed", "eof"):
        upper = "" if frame.max_cases is None else f" <= {frame.max_cases}"
        lines += [
            f"file.require({frame.min_cases} <= len(cases){upper}, 'the number of cases is out of range')"
        ]
    for total in frame.totals:
        message = f"the total of {total.term.text} is too large"
        lines += [f"file.require(sum({_source(total.term)} for v in cases) <= {total.limit}, {message!r})"]
    if has_check:
        lines += ["for number, case in enumerate(cases, 1):", "    cause = check_case(case)"]
        lines += ["    file.require(cause is None, f'case {number}: {cause}')"]
    return lines


def _body(items: tuple[Item, ...], record: str, depth: int) -> list[str]:
    lines: list[str] = []
    for item in items:
        if isinstance(item, Line):
            lines += _line(item, record, depth)
        elif isinstance(item, Conditional):
            lines += [f"if {_source(item.condition)}:", *_indent(_body(item.body, record, depth))]
        elif isinstance(item, Tagged):
            lines += [f"{record}[TAG] = file.choice(TAG, {item.tags.options!r})"]
            for tag in item.tags.options:
                lines += [f"if {record}[TAG] == {tag!r}:", *_indent(_line(item.variant(tag), record, depth))]
        else:
            row = f"row{depth}"
            element = f"{row}[{item.single!r}]" if item.single else row
            reading = [f"{row} = {{}}", *_body(item.body, row, depth + 1)]
            lines += _list(item, record, depth, reading, element) + _conditions(item)
    return lines


def _line(line: Line, record: str, depth: int) -> list[str]:
    lines = [f"# {describe_line(line) or 'A blank line.'}"]
    for part in line.parts:
        if isinstance(part, Word):
            lines += [f"file.literal({part.text!r})"]
        elif isinstance(part, Field):
            lines += [f"{record}[{part.name!r}] = v[{part.name!r}] = {_value(part)}"]
        else:
            lines += _list(part, record, depth, [], _value(part))
    return [*lines, *_conditions(line), "file.end_line()"]


def _conditions(item: Line | Repeat) -> list[str]:
    return [f"file.require({_source(test)}, {test.text + ' does not hold'!r})" for test in item.conditions]


def _list(node: Array | Repeat, record: str, depth: int, reading: list[str], element: str) -> list[str]:
    name, position, rows = node.name, position_name(node.name), f"list{depth}"
    lines = [f"{rows} = []", f"for v[{position!r}] in file.positions({name!r}, {_source(node.count)}):"]
    lines += _indent([*reading, f"{rows}.append({element})"])
    for rule in node.rules:
        keys = [_source(key) for key in rule.keys]
        key = keys[0] if len(keys) == 1 else f"({', '.join(keys)})"
        if rule.kind in ("distinct", "sorted") and isinstance(node, Repeat) and _holds_lists(node):
            key = f"tuple(tuple(x) if isinstance(x, list) else x for x in [{', '.join(keys)}])"
        extra = f", {rule.base}" if rule.nodes or rule.kind == "permutation" else ""
        extra += f", {_source(rule.nodes)}" if rule.nodes else ""
        lines += [f"keys = [{key} for v in each(v, {position!r}, {rows}, {element_name(node)!r})]"]
        lines += [f"file.obey({rule.text!r}, check_{rule.kind}(keys{extra}))"]
    return [*lines, f"{record}[{name!r}] = v[{name!r}] = {rows}"]


def _holds_lists(repeat: Repeat) -> bool:
    return not all(isinstance(item, Line) and Array not in map(type, item.parts) for item in repeat.body)


def _value(part: Field | Array) -> str:
    name, domain = repr(part.name), part.domain
    if isinstance(domain, Choices):
        return f"file.choice({name}, {domain.options!r})"
    bounds = f"{_source(domain.low)}, {_source(domain.high)}"
    if isinstance(domain, Integers):
        return f"file.integer({name}, {bounds})"
    if isinstance(domain, Decimals):
        return f"file.decimal({name}, {bounds}, {domain.min_places}, {domain.max_places})"
    rest = ", rest_of_line=True" if domain.ends_line else ""
    return f"file.string({name}, {domain.alphabet!r}, {bounds}{rest})"


def _source(expr: Expr) -> str:
    """Python made from the checked term, so that nothing of the user's text becomes code."""
    return _term(expr.term, nested=False)


def _term(term: Term, nested: bool = True) -> str:
    kind = term[0]
    if kind in ("const", "name"):
        return repr(term[1]) if kind == "const" else f"v[{term[1]!r}]"
    if kind in ("min", "max", "abs", "len", "sum", "count", "**"):
        arguments = ", ".join(_term(argument, nested=False) for argument in term[1:])
        return f"{'power' if kind == '**' else kind}({arguments})"
    text = f"not {_term(term[1])}" if kind == "not" else f"{_term(term[1])} {kind} {_term(term[2])}"
    return f"({text})" if nested else text
